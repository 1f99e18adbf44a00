"""The table of commands, and how errors and warnings reach the user."""

import sys
import warnings
from typing import Annotated

import typer

from hg_common.errors import BAD_INPUT, InputError, InputWarning
from hg_common.progress import progress_listeners
from hg_common.stopping import SIGNALLED, on_stop_signals
from hg_sim import __version__
from hg_sim.build import BUILD
from hg_sim.cli import (
    LIVE_COMMANDS,
    course,
    debrief,
    export,
    fly,
    logbook,
    measuring,
    refly,
    rig,
    site,
    study,
    wing,
)
from hg_sim.cli.output import ProgressLines, complain

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(fly.fly)
app.command()(fly.simulate)
app.command()(debrief.debrief)
app.command()(refly.refly)
app.command()(fly.replay)
app.command()(export.export)
app.command()(measuring.flight_test)
app.command()(measuring.polar)
app.add_typer(fly.scenario_app, name="scenario")
app.add_typer(course.app, name="course")
app.add_typer(logbook.app, name="logbook")
app.add_typer(wing.app, name="wing")
app.add_typer(site.app, name="site")
app.add_typer(rig.app, name="rig")
app.add_typer(study.app, name="study")


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"hg_sim {__version__}, {BUILD}")
        raise typer.Exit


@app.callback()
def _hgsim(
    context: typer.Context,
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and build.")
    ] = False,
) -> None:
    """A hang glider simulator with real hardware in the loop."""
    if context.invoked_subcommand not in LIVE_COMMANDS:  # unwind, so no file is half-written
        on_stop_signals(lambda number, _: sys.exit(SIGNALLED + number))


def run() -> None:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    told: set[str] = set()

    def tell_once(message: Warning | str, *_: object, **__: object) -> None:
        if str(message) not in told:
            told.add(str(message))
            complain(f"warning: {message}")

    warnings.simplefilter("always", InputWarning)
    warnings.showwarning = tell_once
    progress_listeners.append(ProgressLines())
    try:
        app(prog_name="hgsim")
    except InputError as error:
        complain(f"error: {error}")
        sys.exit(BAD_INPUT)
