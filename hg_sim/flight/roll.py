"""Roll in the air, by a commanded rate or by weight shift."""

import math
from typing import Final

from hg_common.control import ControlInput
from hg_common.scalars import clamp, lag_fraction
from hg_common.units import RAD_PER_DEG
from hg_sim.flight.airframe import Airframe
from hg_sim.flight.state import FlightState

_STEEP_BANK_RAD: Final = 45.0 * RAD_PER_DEG
_OVERBANK_FADE_RAD: Final = 10.0 * RAD_PER_DEG


def roll_in_flight(
    state: FlightState,
    frame: Airframe,
    control: ControlInput,
    airspeed_ms: float,
    air_rate_rads: float,
    dt_s: float,
) -> None:
    speed_ratio = airspeed_ms / frame.trim_speed_ms(state.density_kgm3)
    factor = _speed_factor(frame, speed_ratio, control.weight_shift)
    if control.weight_shift:
        demand_rads = control.roll * frame.shift_rate_rads * factor
        restoring_rads = _restoring_rate_rads(frame, state.bank_rad)
        lag_s = frame.shift_lag_s
    else:
        demand_rads = control.roll * frame.roll_rate_rads * factor
        restoring_rads = 0.0
        lag_s = frame.roll_lag_s

    if not state.stalled:
        demand_rads -= restoring_rads
    elif abs(state.bank_rad) > frame.wing_drop_bank_rad:
        demand_rads *= frame.stalled_roll_authority
        demand_rads += math.copysign(frame.wing_drop_rate_rads, state.bank_rad)
    else:
        demand_rads = (demand_rads - restoring_rads) * frame.stalled_roll_authority

    gap_rads = demand_rads + air_rate_rads - state.roll_rate_rads
    state.roll_rate_rads += gap_rads * lag_fraction(dt_s, lag_s)
    advance_bank(state, frame, dt_s)


def advance_bank(state: FlightState, frame: Airframe, dt_s: float) -> None:
    state.bank_rad += state.roll_rate_rads * dt_s
    if abs(state.bank_rad) > frame.max_bank_rad:
        state.bank_rad = math.copysign(frame.max_bank_rad, state.bank_rad)
        state.roll_rate_rads = 0.0


def _speed_factor(frame: Airframe, speed_ratio: float, weight_shift: bool) -> float:
    """A slow wing is sluggish; a fast one is heavy for a pilot who must move his weight."""
    heavy = weight_shift and speed_ratio > 1.0
    exponent = -frame.shift_heavy_exponent if heavy else frame.roll_speed_exponent
    return clamp(math.pow(speed_ratio, exponent), frame.roll_factor_min, frame.roll_factor_max)


def _restoring_rate_rads(frame: Airframe, bank_rad: float) -> float:
    """The wing levels itself, until it is banked so far that it spirals."""
    stable_rad = clamp(bank_rad, -frame.overbank_rad, frame.overbank_rad)
    steepness = stable_rad / _STEEP_BANK_RAD
    stability_per_s = frame.stability_per_s + frame.steep_stability_per_s * steepness * steepness
    fade = max(0.0, 1.0 - abs(bank_rad - stable_rad) / _OVERBANK_FADE_RAD)
    return stability_per_s * stable_rad * fade
