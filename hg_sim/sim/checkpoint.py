"""A simulation's state as data. With the scenario and the grid, a flight can go on from it."""

import hashlib
from typing import Annotated, Any

from pydantic import Field

from hg_common.settings import Settings
from hg_sim.config.weather_history import WeatherHistory

MODEL_VERSION = 2
"""Increase this number whenever the same inputs would give a different flight."""

Ticks = Annotated[int, Field(ge=0)]


class Checkpoint(Settings):
    """The flight model's own state, which nothing but that model decodes."""

    model: str
    version: int
    state: dict[str, Any]


class Snapshot(Settings):
    tick: Ticks
    reset_tick: Ticks
    """The air's clock counts from here, so that each attempt at a lesson meets the same air."""
    air_ticks_at_reset: Ticks
    """The air's clock at that reset. It is 0 unless the flight was resumed from a recording."""
    weather_history: WeatherHistory
    checkpoint: Checkpoint

    def air_tick(self, tick: int) -> int:
        """What the air's clock reads at a tick of this flight."""
        return self.air_ticks_at_reset + max(0, tick - self.reset_tick)

    def hash(self) -> str:
        """The weather is left out of the hash, since its effect shows in the state."""
        state = self.model_dump_json(exclude={"weather_history"})
        return hashlib.sha256(state.encode()).hexdigest()[:16]
