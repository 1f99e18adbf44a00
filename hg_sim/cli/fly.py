"""`hgsim fly`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from hg_sim.cli import options


def fly(
    scenario: options.ScenarioName = None,
    *,
    wing: options.Wing = None,
    pilot_mass: options.PilotMass = None,
    site: options.Site = None,
    weather: options.Weather = None,
    wind: options.Wind = None,
    wind_from: options.WindFrom = None,
    seed: options.Seed = None,
    air_start: options.AirStart = None,
    duration: options.Duration = None,
    until_landed: Annotated[
        bool, Option("--until-landed", help="End once the pilot has landed and stopped.")
    ] = False,
    record: options.Record = None,
    no_record: Annotated[bool, Option("--no-record", help="Write no bag.")] = False,
    rig: Annotated[
        Path | None, Option(metavar="FILE", help="The control bar and instruments to connect.")
    ] = None,
    pilot: Annotated[
        str | None,
        Option(metavar="auto|manual", help="By default auto; manual with a bar or --lockstep."),
    ] = None,
    headless: Annotated[bool, Option("--headless", help="Start no cockpit.")] = False,
    port: Annotated[int | None, Option(metavar="N", help="The cockpit's; by default 8642.")] = None,
    listen: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Serve the cockpit beyond this machine, as with 0.0.0.0."),
    ] = None,
    speed: Annotated[float, Option(metavar="X", help="Simulated seconds per real second.")] = 1.0,
    lockstep: Annotated[
        bool, Option("--lockstep", help="One tick for each control message from `lockstep`.")
    ] = False,
    namespace: Annotated[str, Option(metavar="NS", help="Of every node and topic.")] = "/hg",
) -> None:
    """Start the node graph and the cockpit, and record the flight. Ctrl-C ends it."""
    given = {
        name: str(value) if isinstance(value, Path) else value for name, value in locals().items()
    }
    from hg_sim.cli.live import fly_live
    from hg_sim.nodes.plan import FlyOptions

    raise typer.Exit(fly_live(FlyOptions.parse(given)))
