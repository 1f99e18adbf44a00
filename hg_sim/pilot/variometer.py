"""A variometer: the lagged and the averaged climb rate."""

from collections import deque
from typing import Final

from hg_common.scalars import lag_fraction

NEEDLE_LAG_S: Final = 0.7
_AVERAGE_S: Final = 25.0
_SAMPLE_S: Final = 0.25


class Variometer:
    """`climb_ms` is the needle, which lags; `average_ms` is the mean of the last 25 s."""

    def __init__(self) -> None:
        self.climb_ms = 0.0
        self.average_ms = 0.0
        self._samples: Final[deque[tuple[float, float]]] = deque([(0.0, 0.0)])
        self._time_s = 0.0
        self._gain_m = 0.0

    def update(self, climb_ms: float, dt_s: float) -> None:
        self.climb_ms += (climb_ms - self.climb_ms) * lag_fraction(dt_s, NEEDLE_LAG_S)
        self._time_s += dt_s
        self._gain_m += climb_ms * dt_s
        if self._time_s - self._samples[-1][0] >= _SAMPLE_S:
            self._samples.append((self._time_s, self._gain_m))
            while self._time_s - self._samples[1][0] >= _AVERAGE_S:
                self._samples.popleft()
        since_s, gain_then_m = self._samples[0]
        self.average_ms = (self._gain_m - gain_then_m) / (self._time_s - since_s)
