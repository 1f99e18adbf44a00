"""`hgsim scenario list`, and the commands that fly: `fly`, `replay` and `simulate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from hg_common.errors import InputError
from hg_common.units import clock
from hg_sim.cli import bags, options
from hg_sim.cli.output import AsJson, err, print_criteria, print_json, print_table, say
from hg_sim.cli.platforms import need_ros

if TYPE_CHECKING:
    from hg_sim.offline.runner import RunResult

scenario_app = typer.Typer(no_args_is_help=True, help="The lessons.")


@scenario_app.command("list")
def list_scenarios(*, as_json: AsJson = False) -> None:
    """List the built-in scenarios and your own."""
    from hg_sim.config.catalogue import SCENARIOS
    from hg_sim.config.scenario import load_scenario

    lessons = {name: each.description for name, each in SCENARIOS.load_all(load_scenario).items()}
    if as_json:
        entries = [{"name": name, "description": text} for name, text in lessons.items()]
        print_json({"scenarios": entries})
    else:
        print_table(("scenario", "description"), lessons.items())


@options.with_overrides()
def fly(
    scenario: options.ScenarioName = None,
    *,
    overrides: options.Overrides,
    student: options.Student = None,
    until_landed: Annotated[
        bool, Option("--until-landed", help="End once the pilot has landed and stopped.")
    ] = False,
    record: options.Record = None,
    no_record: Annotated[bool, Option("--no-record", help="Write no bag.")] = False,
    resume: Annotated[
        Path | None,
        Option(metavar="BAG", help="Start from a moment of this bag; resets return there."),
    ] = None,
    at: Annotated[
        str | None, Option(metavar="S|M:SS", help="The time in the resumed bag to start from.")
    ] = None,
    bag_namespace: bags.BagNamespace = None,
    rig: options.Rig = None,
    pilot: Annotated[
        str | None,
        Option(
            metavar="auto|manual",
            help="Who flies. By default auto, or manual with a bar or --lockstep.",
        ),
    ] = None,
    headless: options.Headless = False,
    port: options.Port = None,
    listen: options.Listen = None,
    network: options.Network = False,
    speed: options.Speed = 1.0,
    lockstep: Annotated[
        bool, Option("--lockstep", help="Step one tick per control message from `lockstep`.")
    ] = False,
    namespace: options.Namespace = "/hg",
    frame_prefix: Annotated[
        str,
        Option(
            metavar="TEXT",
            help="A prefix for the map and base_link frames, for a second simulator.",
        ),
    ] = "",
) -> None:
    """Start the node graph and the cockpit, and record the flight. Ctrl-C ends it."""
    given = options.as_text(locals())
    given |= given.pop("overrides")
    need_ros()
    from hg_sim.cli.live import run_live
    from hg_sim.launcher.options import FlyOptions
    from hg_sim.launcher.plan import plan_flight

    raise typer.Exit(run_live(FlyOptions.parse(given), plan_flight))


def replay(
    bag: bags.RecordingPath,
    *,
    site: Annotated[
        str | None, Option(metavar="NAME|FILE", help="The site to show an IGC file over.")
    ] = None,
    speed: options.Speed = 1.0,
    from_s: Annotated[str, Option("--from", metavar="S|M:SS", help="Start at this moment.")] = "0",
    loop: Annotated[bool, Option("--loop", help="At the end, start again.")] = False,
    rig: options.Rig = None,
    headless: options.Headless = False,
    port: options.Port = None,
    listen: options.Listen = None,
    network: options.Network = False,
    namespace: options.Namespace = "/hg",
    bag_namespace: bags.BagNamespace = None,
) -> None:
    """Publish a bag or an IGC file, to the cockpit and to a rig's instruments."""
    given = options.as_text(locals())
    need_ros()
    given["from_s"] = bags.from_seconds(from_s)
    from hg_sim.cli.live import run_live
    from hg_sim.launcher.options import ReplayOptions
    from hg_sim.launcher.plan import plan_replay

    raise typer.Exit(run_live(ReplayOptions.parse(given), plan_replay))


@options.with_overrides()
def simulate(
    scenario: options.ScenarioName = None,
    *,
    overrides: options.Overrides,
    student: options.Student = None,
    record: options.Record = None,
    controls: options.Controls = None,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="Write the telemetry of every tick.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Compute a flight with no ROS and no waiting.

    It ends when the pilot has landed and stopped, or at --duration, which is an hour by default.
    """
    from hg_sim.config.scenario import load_scenario
    from hg_sim.nodes.base.parameters import FlightParameters
    from hg_sim.offline.runner import fly_through
    from hg_sim.pilot.script import ControlScript
    from hg_sim.recording.bags.folders import recording_folder
    from hg_sim.sim.simulation import Simulation

    if csv and controls and csv.resolve() == controls.resolve():
        raise InputError(f"{csv}: the telemetry would overwrite the controls; name another file")
    student = FlightParameters.parse({"student": student}).student
    simulation = Simulation(load_scenario(scenario, **overrides))
    script = ControlScript(controls) if controls else None
    folder = recording_folder(record) if record else None
    with err.status("Flying...") as progress:
        ending = fly_through(
            simulation,
            script,
            student=student or "",
            csv_path=csv,
            bag_folder=folder,
            each_second=lambda now: progress.update(f"{clock(now.time_s)}, {now.agl_m:.0f} m up"),
        )
    if as_json:
        print_json(ending)
    else:
        say(options.describe(simulation.scenario))
        _print_ending(ending)


def _print_ending(ending: "RunResult") -> None:
    for attempt in sorted(ending.flights + ending.failed_launches, key=lambda each: each.start_s):
        run_m = attempt.takeoff_run_m
        start = "Started in the air" if run_m is None else f"Took off after {run_m:.0f} m"
        say(
            f"{start} and flew for {clock(attempt.duration_s)}, "
            f"up to {attempt.max_altitude_m:.0f} m above the sea, "
            f"best vario {attempt.max_climb_ms:+z.1f} m/s."
            if attempt.flew
            else f"Ran for {run_m:.0f} m."
            if attempt.outcome == "practised"
            else f"The launch failed after {run_m:.0f} m."
        )
        if attempt.landing:
            say(f"Landing {attempt.landing}.")
        for finding in attempt.findings:
            say(f"- {finding.text}")
        print_criteria(attempt)
    say(f"Ended {ending.phase} at {clock(ending.duration_s)}, in state {ending.state_hash}.")
