"""Touchdown, its grade, and the run-out."""

import math
from typing import Final, Literal

from hg_common.rotations import Vector
from hg_common.scalars import lag_fraction, move_towards
from hg_sim.flight.aerodynamics import length, track_load
from hg_sim.flight.airframe import Airframe
from hg_sim.flight.events import Event, EventKind
from hg_sim.flight.state import FlightState, Phase
from hg_sim.flight.surroundings import Ground

Grade = Literal["soft", "hard", "crash"]

SOFT_VERTICAL_MS: Final = 5.0
SOFT_HORIZONTAL_MS: Final = 3.0
SOFT_BANK_DEG: Final = 15.0
_CRASH_VERTICAL_MS: Final = 7.0
_CRASH_HORIZONTAL_MS: Final = 12.0
CRASH_BANK_DEG: Final = 35.0
_NORMAL_SAMPLE_M: Final = 0.5
_RUN_OUT_DECELERATION_MS2: Final = 3.0
_SETTLE_LAG_S: Final = 0.5


def grade(vertical_speed_ms: float, horizontal_speed_ms: float, bank_deg: float) -> Grade:
    """The speeds are into the ground and along it."""
    if (
        vertical_speed_ms > _CRASH_VERTICAL_MS
        or horizontal_speed_ms > _CRASH_HORIZONTAL_MS
        or abs(bank_deg) > CRASH_BANK_DEG
    ):
        return "crash"
    if (
        vertical_speed_ms < SOFT_VERTICAL_MS
        and horizontal_speed_ms <= SOFT_HORIZONTAL_MS
        and abs(bank_deg) <= SOFT_BANK_DEG
    ):
        return "soft"
    return "hard"


def ground_normal(ground: Ground, east_m: float, north_m: float) -> Vector:
    step_m = _NORMAL_SAMPLE_M
    normal = (
        ground(east_m - step_m, north_m) - ground(east_m + step_m, north_m),
        ground(east_m, north_m - step_m) - ground(east_m, north_m + step_m),
        2.0 * step_m,
    )
    size = length(normal)
    return normal[0] / size, normal[1] / size, normal[2] / size


def touch_down(state: FlightState, ground: Ground) -> Event:
    east, north, up = ground_normal(ground, state.east_m, state.north_m)
    outward_ms = state.east_ms * east + state.north_ms * north + state.up_ms * up
    state.east_ms -= outward_ms * east
    state.north_ms -= outward_ms * north
    state.up_ms -= outward_ms * up
    vertical_ms = max(0.0, -outward_ms)
    horizontal_ms = length((state.east_ms, state.north_ms, state.up_ms))
    bank_deg = abs(math.degrees(state.bank_rad))
    result = grade(vertical_ms, horizontal_ms, bank_deg)

    state.phase = Phase.LANDED
    state.crashed = result == "crash"
    state.stalled = state.flaring = state.past_apex = False
    state.attached = state.feet_load = 1.0
    state.roll_rate_rads = state.step_speed_ms = 0.0
    if state.crashed:
        stop(state)
    figures = {
        "vertical_speed_ms": vertical_ms,
        "horizontal_speed_ms": horizontal_ms,
        "bank_deg": bank_deg,
        "east_m": state.east_m,
        "north_m": state.north_m,
        "altitude_m": state.altitude_m,
        "flight_time_s": state.flight_time_s,
    }
    return Event(EventKind.TOUCHDOWN, result, figures)


def stop(state: FlightState) -> None:
    state.east_ms = state.north_ms = state.up_ms = 0.0
    state.step_speed_ms = state.roll_rate_rads = 0.0


def is_at_rest(state: FlightState) -> bool:
    return state.east_ms == 0.0 and state.north_ms == 0.0


def run_out(state: FlightState, frame: Airframe, ground: Ground, dt_s: float) -> None:
    """The pilot slows to a stand, and the wing settles on his shoulders."""
    speed_ms = length((state.east_ms, state.north_ms, 0.0))
    if speed_ms > 0.0:
        kept = move_towards(speed_ms, 0.0, _RUN_OUT_DECELERATION_MS2 * dt_s) / speed_ms
        state.east_ms *= kept
        state.north_ms *= kept
        state.east_m += state.east_ms * dt_s
        state.north_m += state.north_ms * dt_s
    altitude_m = ground(state.east_m, state.north_m)
    state.up_ms = (altitude_m - state.altitude_m) / dt_s
    state.altitude_m = altitude_m

    settled = lag_fraction(dt_s, _SETTLE_LAG_S)
    state.bank_rad -= state.bank_rad * settled
    state.flare_amount -= state.flare_amount * settled
    state.pitch_rad += (frame.launch_alpha_rad - state.pitch_rad) * settled
    state.alpha_rad += (frame.launch_alpha_rad - state.alpha_rad) * settled
    track_load(state, 0.0, dt_s)
