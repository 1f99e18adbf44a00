"""What a pilot could sense: the instrument, the wing's attitude, the bar, and the view."""

import math
from typing import NamedTuple

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from hg_common.control import ControlInput
from hg_common.scalars import lag_fraction
from hg_sim.envs.stepping import STEP_HZ
from hg_sim.flight.telemetry import Telemetry
from hg_sim.pilot.variometer import NEEDLE_LAG_S

Observation = NDArray[np.float32]

_STEP_S = 1.0 / STEP_HZ
_NEEDLE_FRACTION = lag_fraction(_STEP_S, NEEDLE_LAG_S)
_TREND_FRACTION = lag_fraction(_STEP_S, 1.0)
_AVERAGE_FRACTION = lag_fraction(_STEP_S, 15.0)


class Range(NamedTuple):
    """A value beyond its range is observed as the nearer end."""

    low: float
    high: float


OWN_MOTION = {
    "indicated_airspeed_ms": Range(0.0, 50.0),
    "vario_ms": Range(-15.0, 15.0),
    "vario_trend_ms2": Range(-10.0, 10.0),
    "vario_average_ms": Range(-15.0, 15.0),
    "agl_m": Range(0.0, 6000.0),
    "bank_deg": Range(-180.0, 180.0),
    "roll_rate_degs": Range(-180.0, 180.0),
    "pitch_deg": Range(-90.0, 120.0),
    "heading_east": Range(-1.0, 1.0),
    "heading_north": Range(-1.0, 1.0),
    "groundspeed_ahead_ms": Range(-60.0, 60.0),
    "groundspeed_right_ms": Range(-60.0, 60.0),
    "load_factor": Range(-3.0, 7.0),
    "stall_amount": Range(0.0, 1.0),
    "bar_force_n": Range(-500.0, 500.0),
    "bar_side_force_n": Range(-500.0, 500.0),
    "pitch_input": Range(-1.0, 1.0),
    "roll_input": Range(-1.0, 1.0),
}
"""The first values of every observation, in order."""


def space_of(ranges: dict[str, Range]) -> "Box[np.float32]":
    low, high = np.array(list(ranges.values()), np.float32).T
    return Box(low, high, dtype=np.float32)


def ahead_and_right(now: Telemetry, east: float, north: float) -> tuple[float, float]:
    """Turn a level vector from east and north to the directions that the pilot sees."""
    heading_rad = math.radians(now.heading_deg)
    sine, cosine = math.sin(heading_rad), math.cos(heading_rad)
    return east * sine + north * cosine, east * cosine - north * sine


class Senses:
    """The values of `OWN_MOTION` through one episode. Call `read` once for each step."""

    def __init__(self, start: Telemetry) -> None:
        self._needle_ms = self._earlier_needle_ms = self._average_ms = start.vario_ms
        self._bank_deg = start.bank_deg

    def read(self, now: Telemetry, control: ControlInput) -> list[float]:
        self._needle_ms += (now.vario_ms - self._needle_ms) * _NEEDLE_FRACTION
        self._average_ms += (now.vario_ms - self._average_ms) * _AVERAGE_FRACTION
        change_ms = (self._needle_ms - self._earlier_needle_ms) * _TREND_FRACTION
        self._earlier_needle_ms += change_ms
        rolled_deg = (now.bank_deg - self._bank_deg + 180.0) % 360.0 - 180.0
        self._bank_deg = now.bank_deg
        heading_rad = math.radians(now.heading_deg)
        return [
            now.indicated_airspeed_ms,
            self._needle_ms,
            change_ms / _STEP_S,
            self._average_ms,
            now.agl_m,
            now.bank_deg,
            rolled_deg / _STEP_S,
            now.pitch_deg,
            math.sin(heading_rad),
            math.cos(heading_rad),
            *ahead_and_right(now, *now.velocity_ms[:2]),
            now.load_factor,
            now.stall_amount,
            now.bar_force_n,
            now.bar_side_force_n,
            control.pitch,
            control.roll,
        ]
