"""Circling in a thermal, and moving the circle towards its core."""

import math
from collections import deque
from typing import Final

from hg_common.scalars import clamp, wrap_angle
from hg_common.units import GRAVITY_MS2, RAD_PER_DEG
from hg_sim.pilot.autopilot.hands import Intent
from hg_sim.pilot.autopilot.senses import Senses

_BANK_RAD: Final = 27.0 * RAD_PER_DEG
_BANK_RANGE_RAD: Final = (0.0, 42.0 * RAD_PER_DEG)
_MEMORY_SAMPLES: Final = 80
_SAMPLE_S: Final = 0.5
_FORGETTING: Final = 0.975
_PREFERENCE_MS: Final = 0.45
_FELT_LATE_S: Final = 1.5
_DRIFT_SHARE: Final = 0.9
_TURN_LAG_S: Final = 2.0


class LiftMap:
    """Where the air rose lately. The places drift with the wind, as a thermal does."""

    def __init__(self) -> None:
        self._samples: Final[deque[tuple[float, float, float]]] = deque(maxlen=_MEMORY_SAMPLES)
        self._drift_east_m = 0.0
        self._drift_north_m = 0.0
        self._sampled_s = -math.inf
        self._core_m = (0.0, 0.0)

    def update(self, senses: Senses, dt_s: float) -> None:
        self._drift_east_m += _DRIFT_SHARE * senses.wind_east_ms * dt_s
        self._drift_north_m += _DRIFT_SHARE * senses.wind_north_ms * dt_s
        now = senses.now
        if now.time_s - self._sampled_s < _SAMPLE_S:
            return
        self._sampled_s = now.time_s
        east_m = now.east_m - self._drift_east_m - _FELT_LATE_S * now.air_velocity_ms[0]
        north_m = now.north_m - self._drift_north_m - _FELT_LATE_S * now.air_velocity_ms[1]
        self._samples.append((east_m, north_m, math.exp(senses.lift_ms / _PREFERENCE_MS)))
        total = east_m = north_m = 0.0
        for east, north, weight in self._samples:
            total = total * _FORGETTING + weight
            east_m = east_m * _FORGETTING + weight * east
            north_m = north_m * _FORGETTING + weight * north
        self._core_m = east_m / total, north_m / total

    @property
    def core_m(self) -> tuple[float, float]:
        return self._core_m[0] + self._drift_east_m, self._core_m[1] + self._drift_north_m


def circle(senses: Senses, centre_m: tuple[float, float], side: float) -> Intent:
    """Round a point that drifts with the air; `side` is 1 for a right turn and -1 for a left."""
    airspeed_ms = senses.safe_ms / math.sqrt(math.cos(_BANK_RAD))
    radius_m = airspeed_ms * airspeed_ms / (GRAVITY_MS2 * math.tan(_BANK_RAD))
    outside = senses.distance_m(centre_m[0], centre_m[1]) / radius_m - 1.0
    heading_rad = senses.bearing_rad(centre_m[0], centre_m[1]) - side * (
        math.pi / 2.0 - math.atan(outside)
    )
    # A heading just passed is reached by flying straight, and any other by turning on.
    behind_rad = wrap_angle(side * (heading_rad - senses.heading_rad) - 1.0) + 1.0
    turn_rads = airspeed_ms / radius_m / max(1.0, 1.0 + outside) + behind_rad / _TURN_LAG_S
    bank_rad = math.atan(turn_rads * airspeed_ms / GRAVITY_MS2)
    return Intent(airspeed_ms, side * clamp(bank_rad, _BANK_RANGE_RAD[0], _BANK_RANGE_RAD[1]))


def room_to_circle_m(senses: Senses) -> float:
    """The height over the highest ground that the next turns could drift across."""
    now = senses.now
    east_m, north_m = (
        now.east_m + 8.0 * senses.wind_east_ms,
        now.north_m + 8.0 * senses.wind_north_ms,
    )
    highest_m = now.altitude_m - now.agl_m
    for east, north in ((60.0, 0.0), (-60.0, 0.0), (0.0, 60.0), (0.0, -60.0)):
        highest_m = max(highest_m, senses.ground(east_m + east, north_m + north))
    return now.altitude_m - highest_m
