"""How far a changing wind has carried the air, so that nothing jumps when it changes."""

from typing import Final

from hg_common.units import TICK_S
from hg_sim.atmosphere.history import BLEND_TICKS

_BLEND_S: Final = BLEND_TICKS * TICK_S


class Drift:
    """The integral of a history of winds, each blending in by a smoothstep."""

    def __init__(self, starts_s: list[float], winds_ms: list[tuple[float, float]]) -> None:
        self._starts_s: Final = starts_s
        self._winds_ms: Final = winds_ms
        # With the first n changes complete, the drift is their wind times the time, less this.
        self._lags_m: Final = [(0.0, 0.0)]
        for index in range(1, len(starts_s)):
            east_ms, north_ms = self._change_ms(index)
            middle_s = starts_s[index] + _BLEND_S / 2.0
            east_m, north_m = self._lags_m[-1]
            self._lags_m.append((east_m + east_ms * middle_s, north_m + north_ms * middle_s))

    def at(self, time_s: float) -> tuple[float, float]:
        """East and north since time 0. Before that, the first wind has always blown."""
        east_m = north_m = 0.0
        index = len(self._starts_s) - 1
        while index and time_s < self._starts_s[index] + _BLEND_S:
            share = max(0.0, time_s - self._starts_s[index]) / _BLEND_S
            blown_s = _BLEND_S * share * share * share * (1.0 - share / 2.0)
            east_ms, north_ms = self._change_ms(index)
            east_m += east_ms * blown_s
            north_m += north_ms * blown_s
            index -= 1
        wind_ms, lag_m = self._winds_ms[index], self._lags_m[index]
        return east_m + wind_ms[0] * time_s - lag_m[0], north_m + wind_ms[1] * time_s - lag_m[1]

    def _change_ms(self, index: int) -> tuple[float, float]:
        before, after = self._winds_ms[index - 1], self._winds_ms[index]
        return after[0] - before[0], after[1] - before[1]
