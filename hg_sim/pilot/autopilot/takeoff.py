"""The control law for the launch run.

Directions are compass radians, angles of attack are degrees, and speeds are m/s. See docs/model.md.
"""

import math
from typing import Final

from hg_common.control import NEUTRAL, ControlInput
from hg_common.phase import Phase
from hg_common.scalars import clamp, lerp, wrap_angle
from hg_common.units import RAD_PER_DEG
from hg_sim.flight.ground_run import COMMAND_MAX_RAD
from hg_sim.pilot.autopilot.estimator import Estimator
from hg_sim.pilot.autopilot.inner_loop import weight_shift_input

_CALM_ALPHA_DEG: Final = 19.5
_WINDY_ALPHA_DEG: Final = 18.0
_WINDY_MS: Final = 3.5
_STALL_MARGIN_DEG: Final = 3.0
_READY_S: Final = 1.0
_STANDING_PITCH: Final = -0.5  # with the nose down, a crosswind can hardly lift a tip
_LOOK_M: Final = 25.0
_MIN_FALL: Final = math.tan(8.0 * RAD_PER_DEG)
_MAX_OFF_LINE_RAD: Final = 35.0 * RAD_PER_DEG
_ON_LINE_RAD: Final = 5.0 * RAD_PER_DEG
_LEVELLING_GAIN: Final = 3.0
_STEERING_GAIN: Final = 1.0


class Takeoff:
    """Faces downhill and partly into wind, then runs. On level ground, the pilot stands still."""

    def __init__(self, launch_heading_rad: float) -> None:
        self._launch_heading_rad: Final = launch_heading_rad
        self._line_rad: float | None = None
        self._since_s = 0.0

    def on_foot(self, estimate: Estimator) -> ControlInput:
        now = estimate.now
        running = now.phase is Phase.RUNNING
        if self._line_rad is None:
            self._line_rad = estimate.heading_rad if running else self._chosen_line_rad(estimate)
            self._since_s = now.time_s
        if _fall(estimate, self._line_rad) < _MIN_FALL:
            return NEUTRAL
        off_line_rad = wrap_angle(self._line_rad - estimate.heading_rad)
        coming_rad = now.bank_deg * RAD_PER_DEG + 0.5 * estimate.roll_rate_rads
        levelling = -_LEVELLING_GAIN * coming_rad / COMMAND_MAX_RAD
        ready = now.time_s - self._since_s >= _READY_S and abs(off_line_rad) < _ON_LINE_RAD
        if running or ready:
            return ControlInput(
                _launch_pitch(estimate), levelling + _STEERING_GAIN * off_line_rad, run=True
            )
        return ControlInput(_STANDING_PITCH, levelling, turn=off_line_rad / _ON_LINE_RAD)

    def just_airborne(self, estimate: Estimator) -> ControlInput:
        """Return the inputs just after lift-off, with the pilot upright and still running."""
        return weight_shift_input(estimate, _launch_pitch(estimate), 0.0, run=True)

    def _chosen_line_rad(self, estimate: Estimator) -> float:
        downhill_rad = self._launch_heading_rad
        if _fall(estimate, downhill_rad) < _MIN_FALL:
            around = [downhill_rad + step * math.tau / 24.0 for step in range(24)]
            downhill_rad = max(around, key=lambda heading_rad: _fall(estimate, heading_rad))
        # The flow on the run is the wind and the pilot's own speed together.
        flow_east_ms = 0.5 * estimate.stall_ms * math.sin(downhill_rad) - estimate.wind_east_ms
        flow_north_ms = 0.5 * estimate.stall_ms * math.cos(downhill_rad) - estimate.wind_north_ms
        off_rad = wrap_angle(math.atan2(flow_east_ms, flow_north_ms) - downhill_rad)
        line_rad = downhill_rad + clamp(off_rad, -_MAX_OFF_LINE_RAD, _MAX_OFF_LINE_RAD)
        return line_rad if _fall(estimate, line_rad) >= _MIN_FALL else downhill_rad


def _fall(estimate: Estimator, heading_rad: float) -> float:
    return (estimate.now.altitude_m - estimate.ground_ahead_m(heading_rad, _LOOK_M)) / _LOOK_M


def _launch_pitch(estimate: Estimator) -> float:
    figures = estimate.envelope.figures
    alpha_deg = lerp(_CALM_ALPHA_DEG, _WINDY_ALPHA_DEG, min(1.0, estimate.wind_ms / _WINDY_MS))
    alpha_deg = min(alpha_deg, figures.stall_alpha_deg - _STALL_MARGIN_DEG)
    return (alpha_deg - figures.launch_alpha_deg) / figures.launch_alpha_range_deg
