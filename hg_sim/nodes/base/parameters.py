"""The parameters of `flight_model`, and of `replay`, which can stand in for it."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from hg_common.settings import AnyCase, NameOrFile, Number, Settings, Text
from hg_sim.config.moments import Seconds
from hg_sim.config.overrides import OVERRIDES, VARIABLE
from hg_sim.config.scenario import load_scenario, overrides_model
from hg_sim.sim.pending_setup import START_KEYS, PendingSetup

Pilot = Literal["auto", "manual"]
Speed = Annotated[Number, Field(ge=0.01, le=100)]


SETTABLE = (
    "scenario",
    "wing",
    "pilot_mass_kg",
    "assist",
    "hour",
    "student",
    "site",
    "weather",
    "wind_ms",
    "wind_from_deg",
    "pilot",
    "seed",
    "air_start_m",
    *START_KEYS,
)
"""The parameters of flight_model that can be set while it runs."""


_START: dict[str, Any] = {
    key: (Number | None, Field(None, description=f"The {name} of an air start"))
    for key, name in START_KEYS.items()
}


def _overrides_and_start() -> Any:
    return create_model("Overrides", __base__=overrides_model("keys"), **_START)


class FlightParameters(_overrides_and_start()):  # type: ignore[misc]
    """All parameters of flight_model: the scenario's overrides, and these."""

    scenario: NameOrFile | None = Field(None, description="The scenario's name or file")
    student: Text | None = Field(None, description="The student's name, for the recording")
    pilot: Annotated[Pilot, AnyCase] | None = Field(None, description="auto or manual")
    resume: NameOrFile | None = Field(None, description="Start, and reset, to a moment of this bag")
    bag_namespace: Text | None = Field(
        None, description="The simulator to read, if a bag has several"
    )
    resume_at_s: Seconds = Field(0.0, description="The time in that bag to start from")
    until_landed: bool = Field(False, description="End once the pilot has landed and stopped")
    speed: Speed = Field(1.0, description="Simulated seconds per real second")
    lockstep: bool = Field(False, description="One tick for each control message from lockstep")
    publish_clock: bool | None = Field(None, description="Send /clock; by default only in /hg")
    frame_prefix: Text = Field("", description="A prefix for the name of every frame")
    wait_for: tuple[str, ...] = Field((), description="Internal: nodes to wait for at the start")
    journal_file: str | None = Field(None, description="Internal: gets the journal at the end")

    def first_setup(self) -> PendingSetup:
        given = self.model_dump(exclude_none=True)
        known = (*(each.key for each in OVERRIDES.values()), *START_KEYS)
        overrides = {key: given[key] for key in known if key in given}
        if not self.resume:
            pending = PendingSetup(load_scenario(), student=self.student or "")
            pending.change(overrides | {"scenario": self.scenario})
            return pending
        from hg_sim.offline.moments import read_moment
        from hg_sim.offline.refly import Variation
        from hg_sim.recording.bags.reader import Bag

        keys = {OVERRIDES[name].key for name in VARIABLE}
        variation = Variation({key: overrides[key] for key in overrides.keys() & keys})
        bag = Bag(Path(self.resume), self.bag_namespace)
        moment = read_moment(bag, self.resume_at_s, variation)
        return PendingSetup(moment.scenario, moment.grid, moment.snapshot, self.student or "")


class ReplayParameters(Settings):
    bag: NameOrFile = Field(description="The bag's folder, or an .mcap, .db3 or .igc file")
    site: NameOrFile | None = Field(None, description="The site to show an IGC file over")
    bag_namespace: Text | None = Field(
        None, description="The simulator to read, if a bag has several"
    )
    from_s: Seconds = Field(0.0, description="Start at this simulated time")
    speed: Speed = Field(1.0, description="Simulated seconds per real second")
    loop: bool = Field(False, description="At the end, start again")
    wait_for: tuple[str, ...] = Field((), description="Internal: nodes to wait for at the start")
