"""What a pilot could sense: the instrument, the wing's attitude, the bar, and the view."""

import math
from typing import Final, NamedTuple

from hg_common.control import ControlInput
from hg_common.plane import Place
from hg_common.rotations import length
from hg_common.scalars import lag_fraction
from hg_sim.envs.stepping import STEP_HZ
from hg_sim.flight.telemetry import Telemetry
from hg_sim.pilot.variometer import NEEDLE_LAG_S
from hg_sim.world.air.thermal import Thermal

_STEP_S: Final = 1.0 / STEP_HZ
_NEEDLE_FRACTION: Final = lag_fraction(_STEP_S, NEEDLE_LAG_S)
_TREND_FRACTION: Final = lag_fraction(_STEP_S, 1.0)
_AVERAGE_FRACTION: Final = lag_fraction(_STEP_S, 15.0)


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


def ahead_and_right(now: Telemetry, east: float, north: float) -> tuple[float, float]:
    """Turn a level vector from east and north to the directions that the pilot sees."""
    heading_rad = math.radians(now.heading_deg)
    sine, cosine = math.sin(heading_rad), math.cos(heading_rad)
    return east * sine + north * cosine, east * cosine - north * sine


def nearest_cloud_m(now: Telemetry, thermals: list[Thermal], within_m: float) -> Place | None:
    nearest_m = None
    for thermal in thermals:
        if thermal.has_cloud:
            place_m = thermal.axis_m(thermal.top_m)
            if (distance_m := _distance_m(now, place_m)) <= within_m:
                nearest_m, within_m = place_m, distance_m
    return nearest_m


def nearest_thermal(now: Telemetry, thermals: list[Thermal]) -> Thermal | None:
    """Of the thermals that pass the glider's altitude, the one whose core is nearest."""
    nearest, least_m = None, math.inf
    for thermal in thermals:
        if thermal.foot_m < now.altitude_m < thermal.top_m:
            distance_m = _distance_m(now, thermal.axis_m(now.altitude_m))
            if distance_m < least_m:
                nearest, least_m = thermal, distance_m
    return nearest


def _distance_m(now: Telemetry, place_m: Place) -> float:
    return length((place_m[0] - now.east_m, place_m[1] - now.north_m, 0.0))


class Senses:
    """The values of `OWN_MOTION` through one episode. Call `read` once for each step."""

    def __init__(self, vario_ms: float = 0.0, bank_deg: float = 0.0) -> None:
        """A compiled class can be copied only if it can be made with no arguments."""
        self._needle_ms = self._earlier_needle_ms = self._average_ms = vario_ms
        self._bank_deg = bank_deg

    def read(self, now: Telemetry, control: ControlInput) -> list[float]:
        self._needle_ms += (now.vario_ms - self._needle_ms) * _NEEDLE_FRACTION
        self._average_ms += (now.vario_ms - self._average_ms) * _AVERAGE_FRACTION
        change_ms = (self._needle_ms - self._earlier_needle_ms) * _TREND_FRACTION
        self._earlier_needle_ms += change_ms
        rolled_deg = (now.bank_deg - self._bank_deg + 180.0) % 360.0 - 180.0
        self._bank_deg = now.bank_deg
        heading_rad = math.radians(now.heading_deg)
        ahead_ms, right_ms = ahead_and_right(now, now.velocity_ms[0], now.velocity_ms[1])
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
            ahead_ms,
            right_ms,
            now.load_factor,
            now.stall_amount,
            now.bar_force_n,
            now.bar_side_force_n,
            control.pitch,
            control.roll,
        ]
