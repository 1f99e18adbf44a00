"""From what the autopilot intends to where it holds the bar."""

import math
from typing import Final

from hg_common.control import ControlInput
from hg_common.scalars import clamp, wrap_angle
from hg_common.units import GRAVITY_MS2, RAD_PER_DEG
from hg_sim.flight.flare import PUSH_THRESHOLD
from hg_sim.pilot.autopilot.senses import Senses

_BANK_GAIN_PER_RAD: Final = 3.2
_BANK_LEAD_S: Final = 0.35
_TURN_LAG_S: Final = 1.6
_TURN_LEAD_S: Final = 0.5
_STALL_MARGIN: Final = 1.1
_MOST_PUSH: Final = PUSH_THRESHOLD - 0.02


class Intent:
    """An airspeed and a bank to hold until the next decision."""

    def __init__(self, airspeed_ms: float, bank_rad: float) -> None:
        self.airspeed_ms: Final = airspeed_ms
        self.bank_rad: Final = bank_rad


def steer(senses: Senses, heading_rad: float, airspeed_ms: float, max_bank_rad: float) -> Intent:
    speed_ms = max(senses.now.airspeed_ms, senses.stall_ms)
    turning_rads = GRAVITY_MS2 * math.tan(senses.now.bank_deg * RAD_PER_DEG) / speed_ms
    error_rad = wrap_angle(heading_rad - senses.heading_rad) - _TURN_LEAD_S * turning_rads
    bank_rad = math.atan(error_rad / _TURN_LAG_S * speed_ms / GRAVITY_MS2)
    return Intent(airspeed_ms, clamp(bank_rad, -max_bank_rad, max_bank_rad))


def hold(senses: Senses, intent: Intent) -> ControlInput:
    """The bar sets the speed at one g, so in a turn it goes out, but never to the stall."""
    level_ms = intent.airspeed_ms * math.sqrt(math.cos(senses.now.bank_deg * RAD_PER_DEG))
    if senses.now.stalled:
        level_ms = max(level_ms, 1.2 * senses.trim_ms)
    pitch = bar_for(senses, max(level_ms, _STALL_MARGIN * senses.stall_ms))
    return ControlInput(pitch, roll_for(senses, intent.bank_rad))


def bar_for(senses: Senses, airspeed_ms: float) -> float:
    """Short of a flare."""
    return min(senses.frame.bar_for_speed(airspeed_ms / senses.trim_ms), _MOST_PUSH)


def roll_for(senses: Senses, bank_rad: float) -> float:
    coming_rad = senses.now.bank_deg * RAD_PER_DEG + _BANK_LEAD_S * senses.roll_rate_rads
    return _BANK_GAIN_PER_RAD * (bank_rad - coming_rad)
