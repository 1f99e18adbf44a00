"""When the weather changed. A change blends in, since a step in the wind would stall the wing."""

from typing import Annotated

from pydantic import Field

from hg_common.settings import Settings
from hg_common.units import TICK_HZ
from hg_sim.config.weather import Weather

BLEND_TICKS = 10 * TICK_HZ
_MAX_BLENDS_AT_ONCE = 3


class WeatherChange(Settings):
    tick: Annotated[int, Field(ge=0)]
    """Of the air's clock, at which the blend begins."""
    weather: Weather


History = tuple[WeatherChange, ...]
"""Oldest first. The first entry is the weather at the start, and does not blend in."""


def with_change(history: History, tick: int, weather: Weather) -> History:
    """Each blend costs time at every tick, so a burst of changes waits, and its last one wins."""
    first, *changes = history
    begun = [change for change in changes if change.tick < tick]
    if len(begun) >= _MAX_BLENDS_AT_ONCE:
        tick = max(tick, begun[-_MAX_BLENDS_AT_ONCE].tick + BLEND_TICKS)
    return (first, *begun, WeatherChange(tick=tick, weather=weather))
