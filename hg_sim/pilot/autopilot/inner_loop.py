"""The inner loops: heading to bank, bank to roll input, and airspeed to pitch input.

Headings are compass radians, bank is positive to the right, and speeds are true m/s. The turn rate
is that of a coordinated turn, g tan(bank) / V. See docs/model.md.
"""

import math
from typing import Final

from hg_common.control import ControlInput
from hg_common.scalars import clamp, wrap_angle
from hg_common.units import GRAVITY_MS2, RAD_PER_DEG
from hg_sim.flight.flare import PUSH_THRESHOLD
from hg_sim.pilot.autopilot.estimator import Estimator

_BANK_GAIN_PER_RAD: Final = 4.0
_BANK_LEAD_S: Final = 0.45
_MIN_LIGHTNESS: Final = 0.6
_FULL_SHIFT_BANK_RAD: Final = 45.0 * RAD_PER_DEG
_MIN_BANK_COSINE: Final = 0.5
_TURN_PUSH: Final = 0.5
_TOO_FAST_SHARE: Final = 0.08
_ALPHA_MARGIN_DEG: Final = 3.0
_PULL_UP_LOAD: Final = 0.35
_LOAD_PER_CLIMB_RAD: Final = 1.8
_MIN_LOAD: Final = 0.7
_MAX_LOAD: Final = 2.2
_TURN_LAG_S: Final = 1.6
_TURN_LEAD_S: Final = 0.5
_STALL_MARGIN: Final = 1.1
_MAX_PUSH: Final = PUSH_THRESHOLD - 0.02


class Setpoint:
    """An airspeed and a bank to hold until the next decision."""

    def __init__(self, airspeed_ms: float, bank_rad: float) -> None:
        self.airspeed_ms: Final = airspeed_ms
        self.bank_rad: Final = bank_rad


def steer(
    estimate: Estimator, heading_rad: float, airspeed_ms: float, max_bank_rad: float
) -> Setpoint:
    speed_ms = max(estimate.now.airspeed_ms, estimate.stall_ms)
    turning_rads = GRAVITY_MS2 * math.tan(estimate.now.bank_deg * RAD_PER_DEG) / speed_ms
    error_rad = wrap_angle(heading_rad - estimate.heading_rad) - _TURN_LEAD_S * turning_rads
    bank_rad = math.atan(error_rad / _TURN_LAG_S * speed_ms / GRAVITY_MS2)
    return Setpoint(airspeed_ms, clamp(bank_rad, -max_bank_rad, max_bank_rad))


def hold(estimate: Estimator, setpoint: Setpoint) -> ControlInput:
    """Return the inputs for a setpoint. In a turn the bar goes out, but not to the stall."""
    now, bank_rad = estimate.now, estimate.now.bank_deg * RAD_PER_DEG
    cosine = max(math.cos(bank_rad), _MIN_BANK_COSINE)
    level_ms = max(setpoint.airspeed_ms * math.sqrt(cosine), _STALL_MARGIN * estimate.stall_ms)
    # The nose drops in a turn, so the bar goes further out while that is needed and safe.
    too_fast = clamp((now.airspeed_ms / setpoint.airspeed_ms - 1.0) / _TOO_FAST_SHARE, 0.0, 1.0)
    room = clamp((estimate.stall_alpha_deg - now.alpha_deg) / _ALPHA_MARGIN_DEG - 1.0, 0.0, 1.0)
    level_ms *= 1.0 - _TURN_PUSH * (1.0 - cosine) * too_fast * room
    if now.stalled:
        level_ms = max(level_ms, 1.2 * estimate.trim_ms)
    slowest_ms = no_zoom_ms(now.airspeed_ms, now.pitch_deg - now.alpha_deg, now.bank_deg)
    pitch = pitch_input(estimate, max(level_ms, slowest_ms))
    return weight_shift_input(estimate, pitch, setpoint.bank_rad)


def no_zoom_ms(airspeed_ms: float, climb_deg: float, bank_deg: float) -> float:
    """The slowest speed for which the bar may be set now, if speed is not to turn into a zoom."""
    turn_load = 1.0 / max(math.cos(bank_deg * RAD_PER_DEG), _MIN_BANK_COSINE)
    load = turn_load + _PULL_UP_LOAD - _LOAD_PER_CLIMB_RAD * climb_deg * RAD_PER_DEG
    return airspeed_ms / math.sqrt(clamp(load, _MIN_LOAD, _MAX_LOAD))


def pitch_input(estimate: Estimator, airspeed_ms: float) -> float:
    """Return the pitch input for an airspeed at 1 g, kept below the push that starts a flare."""
    return min(estimate.envelope.bar_for_speed(airspeed_ms / estimate.trim_ms), _MAX_PUSH)


def weight_shift_input(
    estimate: Estimator, pitch: float, bank_rad: float, *, run: bool = False
) -> ControlInput:
    """Return an input with this pitch, and the shift of weight that leads to a bank."""
    return ControlInput(pitch, roll_input(estimate, bank_rad), run=run, weight_shift=True)


def roll_input(estimate: Estimator, bank_rad: float) -> float:
    """A wing that levels itself has to be held in a turn. A fast one needs a lighter touch."""
    now = estimate.now
    coming_rad = now.bank_deg * RAD_PER_DEG + _BANK_LEAD_S * estimate.roll_rate_rads
    lightness = clamp(estimate.trim_ms / max(now.airspeed_ms, 1.0), _MIN_LIGHTNESS, 1.0)
    holding = estimate.assist * lightness * bank_rad / _FULL_SHIFT_BANK_RAD
    return lightness * (holding + _BANK_GAIN_PER_RAD * (bank_rad - coming_rad))
