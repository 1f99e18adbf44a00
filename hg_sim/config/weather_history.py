"""When the weather changed. A change blends in, since a step in the wind would stall the wing."""

from typing import Annotated, NamedTuple, Self

from pydantic import Field

from hg_common.settings import Settings
from hg_common.units import TICK_HZ
from hg_sim.config.weather import Weather

BLEND_TICKS = 10 * TICK_HZ
_MAX_BLENDS_AT_ONCE = 3


class WeatherChange(Settings):
    tick: Annotated[int, Field(ge=0)]
    """The tick of the air's clock at which the blend begins."""
    weather: Weather


class PastWind(NamedTuple):
    """All that still matters of a weather that is over: how fast it moved gusts and thermals."""

    tick: int
    gust_ms: tuple[float, float]
    thermal_ms: tuple[float, float]


class WeatherHistory(Settings):
    changes: Annotated[tuple[WeatherChange, ...], Field(min_length=1)]
    """The weathers that are in the air, oldest first. The first has fully blended in."""
    past_winds: tuple[PastWind, ...] = ()

    @classmethod
    def starting_with(cls, weather: Weather) -> Self:
        return cls(changes=(WeatherChange(tick=0, weather=weather),))

    def with_change(self, tick: int, weather: Weather, winds: list[PastWind]) -> Self:
        """Add a change and drop those that are over. `winds` has an entry for each weather so far.

        Each blend costs time at every tick, so a burst of changes waits, and its last one wins.
        """
        first, *later = self.changes
        begun = [change for change in later if change.tick < tick]
        over = sum(change.tick + BLEND_TICKS <= tick for change in begun)
        if len(begun) >= _MAX_BLENDS_AT_ONCE:
            tick = max(tick, begun[-_MAX_BLENDS_AT_ONCE].tick + BLEND_TICKS)
        changes = (first, *begun, WeatherChange(tick=tick, weather=weather))
        return self.replace(changes=changes[over:], past_winds=winds[: len(self.past_winds) + over])
