"""The parameters of `flight_model`."""

from typing import Annotated, Literal

from pydantic import Field

from hg_common.settings import AnyCase, Number, Settings, Text
from hg_sim.config.scenario import Scenario, load_scenario

Pilot = Literal["auto", "manual"]
Speed = Annotated[Number, Field(ge=0.01, le=100)]
NameOrFile = Annotated[str, Field(min_length=1, max_length=4096, coerce_numbers_to_str=True)]


class LiveParameters(Settings):
    """Those that can be set while running."""

    scenario: NameOrFile | None = Field(None, description="Name or file; from the next reset")
    wing: NameOrFile | None = Field(None, description="Name or file; from the next reset")
    pilot_mass_kg: Number | None = Field(None, description="With harness; from the next reset")
    student: Text | None = Field(None, description="For the recording; from the next reset")
    pilot: Annotated[Pilot, AnyCase] | None = Field(None, description="auto or manual")


class FlightParameters(LiveParameters):
    """Those, and the ones that hold for the whole run."""

    site: NameOrFile | None = Field(None, description="The first site; later, set it on terrain")
    weather: NameOrFile | None = Field(None, description="The first; later, set it on atmosphere")
    wind_ms: Number | None = Field(None, description="The first wind, 10 m above the ground")
    wind_from_deg: Number | None = Field(None, description="The first wind's direction")
    seed: int | None = Field(None, description="Of everything random")
    air_start_m: Number | None = Field(None, description="Start this high above the launch")
    duration_s: Number | None = Field(None, description="End at this simulated time")
    until_landed: bool = Field(False, description="End once the pilot has landed and stopped")
    speed: Speed = Field(1.0, description="Simulated seconds per real second")
    lockstep: bool = Field(False, description="One tick for each control message from lockstep")
    publish_clock: bool | None = Field(None, description="Send /clock; by default only in /hg")
    frame_prefix: Text = Field("", description="Put before map and base_link")
    wait_for: tuple[str, ...] = Field((), description="Nodes that must connect before time starts")

    def first_scenario(self) -> Scenario:
        return load_scenario(
            self.scenario,
            wing=self.wing,
            pilot_mass=self.pilot_mass_kg,
            site=self.site,
            weather=self.weather,
            wind=self.wind_ms,
            wind_from=self.wind_from_deg,
            seed=self.seed,
            air_start=self.air_start_m,
            duration=self.duration_s,
        )
