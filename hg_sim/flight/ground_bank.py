"""Bank on the ground: the wind's moment against the pilot's hands."""

import math
from typing import Final

from hg_common.rotations import Vector
from hg_common.scalars import clamp
from hg_common.units import GRAVITY_MS2, RAD_PER_DEG
from hg_sim.flight.aerodynamics import length
from hg_sim.flight.airframe import Airframe
from hg_sim.flight.roll import advance_bank
from hg_sim.flight.state import FlightState
from hg_sim.flight.surroundings import WING_HEIGHT_M, Ground

COMMAND_MAX_RAD: Final = 15.0 * RAD_PER_DEG
_HANDS_MAX_NM: Final = 200.0
_HANDS_RESPONSE_S: Final = 0.3
_WING_CG_HEIGHT_M: Final = 0.2
_SPAN_MASS_FRACTION: Final = 0.75
_SLIP_ROLL_PER_LIFT: Final = 0.12
_LEVEL_TIP_CLEARANCE_M: Final = 0.5


def roll_inertia_kgm2(frame: Airframe, density_kgm3: float) -> float:
    """The wing's own, and that of the air which it moves."""
    span_m = frame.span_m
    own = _SPAN_MASS_FRACTION * frame.wing_mass_kg * span_m * span_m / 12.0
    return own + math.pi / 48.0 * density_kgm3 * frame.area_m2 * frame.area_m2 * span_m


def bank_on_ground(
    state: FlightState,
    frame: Airframe,
    roll: float,
    flow: Vector,
    air_rate_rads: float,
    turn_rate_rads: float,
    dt_s: float,
) -> None:
    inertia_kgm2 = roll_inertia_kgm2(frame, state.density_kgm3)
    sail = state.density_kgm3 * frame.area_m2 * frame.span_m
    incidence_rad = state.alpha_rad - frame.zero_lift_alpha_rad
    lift = state.attached * clamp(
        frame.lift_slope_per_rad * incidence_rad, 0.0, frame.polar.lift_max
    )
    slip_nm = -0.5 * sail * _SLIP_ROLL_PER_LIFT * lift * max(0.0, flow[0]) * flow[1]
    damping_nms = sail * length(flow) * frame.span_m * frame.lift_slope_per_rad / 32.0
    air_nm = damping_nms * (air_rate_rads - state.roll_rate_rads)

    leaning_ms2 = GRAVITY_MS2 * math.sin(state.bank_rad)
    turning_ms2 = state.step_speed_ms * turn_rate_rads * math.cos(state.bank_rad)
    mass_nm = frame.wing_mass_kg * _WING_CG_HEIGHT_M * (leaning_ms2 - turning_ms2)

    gap_rads = (roll * COMMAND_MAX_RAD - state.bank_rad) / _HANDS_RESPONSE_S
    wanted_nm = inertia_kgm2 * (gap_rads - 2.0 * state.roll_rate_rads) / _HANDS_RESPONSE_S
    grip_nm = _HANDS_MAX_NM * state.feet_load
    hands_nm = clamp(wanted_nm, -grip_nm, grip_nm)

    state.roll_rate_rads += (slip_nm + air_nm + mass_nm + hands_nm) / inertia_kgm2 * dt_s
    advance_bank(state, frame, dt_s)


def tip_strikes(state: FlightState, frame: Airframe, ground: Ground) -> bool:
    """Whether the low tip meets the ground. On a cross slope a level wing is held clear of it."""
    half_span_m = 0.5 * frame.span_m
    side_m = math.copysign(half_span_m * math.cos(state.bank_rad), state.bank_rad)
    rise_m = (
        ground(
            state.east_m + side_m * math.cos(state.heading_rad),
            state.north_m - side_m * math.sin(state.heading_rad),
        )
        - state.altitude_m
    )
    tip_height_m = WING_HEIGHT_M - half_span_m * abs(math.sin(state.bank_rad))
    return tip_height_m <= min(rise_m, WING_HEIGHT_M - _LEVEL_TIP_CLEARANCE_M)
