"""The keel's attitude and the stall. The attitude lags, so a gust changes alpha at once."""

from typing import Final

from hg_common.scalars import clamp, lag_fraction, lerp, wrap_angle
from hg_common.units import RAD_PER_DEG
from hg_sim.flight import flare
from hg_sim.flight.airframe import Airframe
from hg_sim.flight.state import FlightState

_PHUGOID_GAIN: Final = 1.4
_PHUGOID_MAX_RAD: Final = 4.0 * RAD_PER_DEG


def pitch_in_flight(
    state: FlightState, frame: Airframe, pitch: float, path_rad: float, scale_n: float, dt_s: float
) -> None:
    """`scale_n` is the force of a unit coefficient."""
    if state.upright:
        pitch_by_hand(state, frame, pitch, path_rad, dt_s)
    elif state.flaring:
        target_rad = lerp(path_rad + frame.bar_alpha_rad(0.0), flare.PITCH_RAD, pitch)
        _relax(state, target_rad, path_rad, lag_fraction(dt_s, flare.PITCH_LAG_S))
    else:
        target_rad = path_rad + frame.bar_alpha_rad(pitch) + _damping_rad(state, frame, scale_n)
        if state.stalled and state.stall_age_s > frame.nose_drop_delay_s:
            target_rad -= frame.nose_drop_rad
        _relax(state, target_rad, path_rad, lag_fraction(dt_s, frame.pitch_lag_s))


def pitch_by_hand(
    state: FlightState, frame: Airframe, pitch: float, path_rad: float, dt_s: float
) -> None:
    """An upright pilot holds the nose at an angle to the flow."""
    target_rad = path_rad + frame.launch_alpha_rad + pitch * frame.launch_alpha_range_rad
    _relax(state, target_rad, path_rad, lag_fraction(dt_s, frame.pitch_lag_s))


def update_stall(state: FlightState, frame: Airframe, dt_s: float) -> None:
    if state.stalled:
        state.stall_age_s += dt_s
        state.stalled = (
            state.stall_age_s <= frame.min_stall_s or state.alpha_rad >= frame.recover_alpha_rad
        )
    elif state.alpha_rad > frame.stall_alpha_rad:
        state.stalled = True
        state.stall_age_s = 0.0


def _damping_rad(state: FlightState, frame: Airframe, scale_n: float) -> float:
    """Nose up while gathering speed and down while losing it, which damps the phugoid."""
    if scale_n == 0.0:
        return 0.0
    along_path_n = frame.mass_kg * state.path_acceleration_ms2
    alpha_rad = _PHUGOID_GAIN * along_path_n / (scale_n * frame.lift_slope_per_rad)
    return clamp(alpha_rad, -_PHUGOID_MAX_RAD, _PHUGOID_MAX_RAD)


def _relax(state: FlightState, target_rad: float, path_rad: float, fraction: float) -> None:
    gap_rad = wrap_angle(target_rad - state.pitch_rad)
    state.pitch_rad = wrap_angle(state.pitch_rad + gap_rad * fraction)
    state.alpha_rad = wrap_angle(state.pitch_rad - path_rad)
