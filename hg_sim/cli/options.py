"""The options that `fly` and `simulate` share, which override the scenario."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from hg_sim.config.scenario import Scenario

ScenarioName = Annotated[
    str | None, Argument(metavar="[SCENARIO]", help="A name or a file; see `hgsim scenario list`.")
]
Wing = Annotated[str | None, Option(metavar="ID|FILE", help="See `hgsim wing list`.")]
PilotMass = Annotated[float | None, Option(metavar="KG", help="The pilot with the harness.")]
Site = Annotated[str | None, Option(metavar="NAME|FILE", help="See `hgsim site list`.")]
Weather = Annotated[
    str | None, Option(metavar="NAME|FILE", help="calm, breeze, ridge, weak, medium or strong.")
]
Wind = Annotated[float | None, Option(metavar="M/S", help="The wind 10 m above the ground.")]
WindFrom = Annotated[float | None, Option(metavar="DEG", help="Where the wind comes from.")]
Seed = Annotated[int | None, Option(metavar="N", help="Of everything random.")]
AirStart = Annotated[
    float | None, Option(metavar="HEIGHT_M", help="Start in the air, this high above the launch.")
]
Duration = Annotated[float | None, Option(metavar="S", help="End at this simulated time.")]
Record = Annotated[Path | None, Option(metavar="DIR", help="Write the bag to this new folder.")]


def describe(scenario: "Scenario") -> str:
    """What the options came to."""
    weather = scenario.weather
    from_deg = weather.wind_from(scenario.launch_site.heading_deg)
    wind = f", wind {weather.wind_ms:g} m/s from {from_deg:03.0f}" if weather.wind_ms else ""
    return (
        f"Wing {scenario.wing.name} with {scenario.pilot_mass_kg:g} kg, "
        f"site {scenario.site.name}, weather {weather.name}{wind}."
    )
