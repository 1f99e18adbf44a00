"""The landing: descent over the field, S-turns, a final glide into wind, round-out and flare.

Positions are metres east and north, directions are compass radians, and speeds are m/s. The
procedure is described in docs/model.md.
"""

import math
from typing import Final

from hg_common.control import ControlInput
from hg_common.scalars import clamp, lerp, wrap_angle
from hg_common.units import GRAVITY_MS2, RAD_PER_DEG
from hg_sim.pilot.autopilot.estimator import Estimator
from hg_sim.pilot.autopilot.fields import (
    LandingSpot,
    flattest_glide,
    is_too_tight,
    landing_direction_rad,
    overshoot_m,
)
from hg_sim.pilot.autopilot.inner_loop import Setpoint, pitch_input, weight_shift_input
from hg_sim.pilot.autopilot.navigation import (
    CRUISE_BANK_RAD,
    follow,
    follow_safely,
    groundspeed_ms,
    steer_clear,
    wind_components_ms,
)

_GATE_HEIGHT_M: Final = 18.0
"""The height above the field at which the final glide starts."""
_S_TURNS_FROM_M: Final = 70.0
_LAST_TURN_M: Final = 35.0
_COMMITTED_M: Final = 11.0
_WINGS_LEVEL_M: Final = 2.5
_DESCENT_BANK_RAD: Final = 40.0 * RAD_PER_DEG
_CIRCLE_RADIUS_M: Final = 70.0
_WIDEST_S_M: Final = 45.0
_MAX_AWAY_RAD: Final = 120.0 * RAD_PER_DEG
_MAX_TURN_RAD: Final = 100.0 * RAD_PER_DEG
_SHEAR_EXPONENT: Final = 0.2
_LIFT_TO_LEAVE_MS: Final = 1.2
_CLEARANCE_M: Final = 25.0
_LOOK_AHEAD_S: Final = 4.0
_GLIDING_SINK_MS: Final = 1.5
_TWICE_GRAVITY_MS2: Final = 19.6

ROUND_OUT_M: Final = 3.6
_SKIM_M: Final = 0.6
_FLARE_WINDOW_M: Final = 0.5
_FLARE_LASTS_S: Final = 0.8
_SINK_PER_M: Final = 0.7
_RESPONSE_PER_S: Final = 4.0
_SLOWING_LOAD: Final = 0.2  # extra load factor, since a wing that is losing speed drops its nose
_MIN_LOAD: Final = 0.85
_CALM_FLARE_RATIO: Final = 1.2
_WINDY_FLARE_RATIO: Final = 1.08
_BALLOONING_RATIO: Final = 1.6  # any faster, and a flare would throw the wing back up
_WINDY_MS: Final = 4.0


class Approach:
    def __init__(self, estimate: Estimator, field: LandingSpot) -> None:
        self.field: Final = field
        self._aim = field
        """Where to touch down: on the field's spot, or beyond it to clear an obstacle."""
        self._direction_rad = estimate.bearing_rad(field.east_m, field.north_m)
        self._chosen_s = -math.inf
        self._side = 1.0
        self.is_too_tight = False

    def decide(self, estimate: Estimator) -> Setpoint:
        now = estimate.now
        is_high = now.altitude_m - self.field.altitude_m > _S_TURNS_FROM_M
        if now.time_s - self._chosen_s > 5.0 and (is_high or self._chosen_s < 0.0):
            self._choose_final(estimate)
        field = self._aim
        height_m = now.altitude_m - field.altitude_m
        airspeed_ms = approach_speed_ms(estimate)
        if now.agl_m < _COMMITTED_M and _is_over_landable_ground(estimate):
            return self._final(estimate, airspeed_ms)

        gate_m = self._reach_m(estimate, _GATE_HEIGHT_M, airspeed_ms)
        sine, cosine = math.sin(self._direction_rad), math.cos(self._direction_rad)
        gate_east_m, gate_north_m = field.east_m - gate_m * sine, field.north_m - gate_m * cosine
        to_gate_m = estimate.distance_m(gate_east_m, gate_north_m)
        east_m, north_m = now.east_m - field.east_m, now.north_m - field.north_m
        short_m, right_m = -east_m * sine - north_m * cosine, east_m * cosine - north_m * sine
        in_position = short_m > 0.3 * gate_m and abs(right_m) < _WIDEST_S_M + 0.5 * short_m
        must_turn_in = height_m < _LAST_TURN_M and short_m > 0.0 and abs(right_m) < gate_m
        in_position = in_position or must_turn_in
        if height_m < _S_TURNS_FROM_M and (in_position or to_gate_m < _CIRCLE_RADIUS_M):
            return self._s_turns(estimate, short_m, right_m, gate_m, airspeed_ms)

        # Lose height over the field, away from the ridge lift, then move back to the gate.
        over_field = clamp(height_m / _S_TURNS_FROM_M - 1.3, 0.0, 1.0)
        east_m = lerp(gate_east_m, field.east_m, over_field)
        north_m = lerp(gate_north_m, field.north_m, over_field)
        track_rad = estimate.bearing_rad(east_m, north_m)
        distance_m = estimate.distance_m(east_m, north_m)
        glide_ms, slope = flattest_glide(estimate, track_rad)
        spare_m = height_m - 1.2 * slope * distance_m - _S_TURNS_FROM_M
        hurry_ms = max(glide_ms, min(0.9 * estimate.top_ms, 2.1 * estimate.trim_ms))
        airspeed_ms = lerp(glide_ms, hurry_ms, clamp(spare_m / 50.0, 0.0, 1.0))
        if distance_m < 2.0 * _CIRCLE_RADIUS_M and now.agl_m > _S_TURNS_FROM_M:
            if estimate.wind_ms < 0.6 * airspeed_ms:
                track_rad -= math.pi / 2.0 - math.atan(2.0 * (distance_m / _CIRCLE_RADIUS_M - 1.0))
                return follow(estimate, track_rad, airspeed_ms, _DESCENT_BANK_RAD)
            if short_m > 0.0 or over_field > 0.0:
                return self._s_turns(
                    estimate, short_m, right_m, gate_m * (1.0 - over_field), airspeed_ms
                )
        return follow_safely(estimate, track_rad, airspeed_ms, min(_CLEARANCE_M, 0.4 * height_m))

    def _choose_final(self, estimate: Estimator) -> None:
        field = self.field
        self._direction_rad = landing_direction_rad(estimate, field, self._direction_rad)
        self._chosen_s = estimate.now.time_s
        self.is_too_tight = is_too_tight(estimate, field, self._direction_rad)
        beyond_m = overshoot_m(estimate, field, self._direction_rad)
        east_m = field.east_m + beyond_m * math.sin(self._direction_rad)
        north_m = field.north_m + beyond_m * math.cos(self._direction_rad)
        self._aim = LandingSpot(east_m, north_m, estimate.ground(east_m, north_m))

    def _s_turns(
        self, estimate: Estimator, short_m: float, right_m: float, gate_m: float, airspeed_ms: float
    ) -> Setpoint:
        """Fly S-turns that point further from the target the more height there is to lose."""
        now, field = estimate.now, self._aim
        height_m = now.altitude_m - field.altitude_m + estimate.spare_energy_m(airspeed_ms)
        distance_m = math.copysign(estimate.distance_m(field.east_m, field.north_m), short_m)
        spare_m = self._reach_m(estimate, height_m, airspeed_ms) - distance_m
        if self._side * right_m > min(_WIDEST_S_M, 15.0 + 0.25 * spare_m):
            self._side = -self._side
        # If slope lift would keep the glider up, hold nearer the target and fly faster.
        lift_ms = max(0.0, estimate.usual_lift_ms)
        hold_m = (gate_m + 25.0) * max(0.3, 1.0 - lift_ms / _LIFT_TO_LEAVE_MS)
        holding_rad = min(math.pi / 2.0 + (hold_m - short_m) / 60.0, _MAX_AWAY_RAD)
        away_rad = clamp(spare_m / 45.0, 0.0, max(holding_rad, 0.0))
        aim_rad = math.atan2(-right_m, max(short_m, 40.0))
        wanted_rad = lerp(aim_rad, 0.0, min(1.0, away_rad)) + self._side * away_rad

        # Every turn is made towards the field, never away from it.
        flying_rad = wrap_angle(now.track_deg * RAD_PER_DEG - self._direction_rad)
        wanted_rad = clamp(wanted_rad, flying_rad - _MAX_TURN_RAD, flying_rad + _MAX_TURN_RAD)
        track_rad = self._direction_rad + wanted_rad
        airspeed_ms = min(
            max(airspeed_ms + 3.0 * lift_ms * away_rad, estimate.wind_ms + 2.0), estimate.top_ms
        )
        if away_rad > 0.5:
            return follow_safely(estimate, track_rad, airspeed_ms, _COMMITTED_M)
        return follow(estimate, track_rad, airspeed_ms, CRUISE_BANK_RAD)

    def _final(self, estimate: Estimator, airspeed_ms: float) -> Setpoint:
        """Turn into wind and level the wings, even if that misses the target."""
        heading_rad = estimate.heading_rad
        if estimate.wind_ms > 0.7:
            heading_rad = estimate.upwind_rad
        elif abs(wrap_angle(self._direction_rad - heading_rad)) < math.pi / 2.0:
            heading_rad = self._direction_rad
        share = clamp(
            (estimate.now.agl_m - _WINGS_LEVEL_M) / (_COMMITTED_M - _WINGS_LEVEL_M), 0.0, 1.0
        )
        return steer_clear(estimate, heading_rad, airspeed_ms, CRUISE_BANK_RAD * math.sqrt(share))

    def _reach_m(self, estimate: Estimator, height_m: float, airspeed_ms: float) -> float:
        """Return the length of a final glide from a height, in a wind that weakens lower down."""
        headwind_ms = airspeed_ms - groundspeed_ms(estimate, self._direction_rad, airspeed_ms)
        lower = min(1.0, max(height_m, 1.0) / max(estimate.now.agl_m, 1.0))
        headwind_ms *= math.pow(lower, _SHEAR_EXPONENT) / (1.0 + _SHEAR_EXPONENT)
        trim_ms = estimate.trim_ms
        float_m = (airspeed_ms * airspeed_ms - trim_ms * trim_ms) / _TWICE_GRAVITY_MS2
        forward_ms = max(airspeed_ms - headwind_ms, 1.0)
        return (height_m + float_m) * forward_ms / estimate.sink_ms(airspeed_ms)


def approach_speed_ms(estimate: Estimator) -> float:
    still_air_ms = max(estimate.safe_ms, 1.12 * estimate.trim_ms)
    return min(still_air_ms + 0.25 * estimate.wind_ms, estimate.top_ms)


def _is_over_landable_ground(estimate: Estimator) -> bool:
    """False just after a launch, where the ground is near but falls faster than the glider."""
    now = estimate.now
    track_rad = now.track_deg * RAD_PER_DEG
    ahead_m = _LOOK_AHEAD_S * now.groundspeed_ms
    fall_m = now.altitude_m - now.agl_m - estimate.ground_ahead_m(track_rad, ahead_m)
    return fall_m < _LOOK_AHEAD_S * _GLIDING_SINK_MS


def closure_rate_ms(estimate: Estimator) -> float:
    """Return the rate at which the height above the ground shrinks."""
    now = estimate.now
    ahead_m = estimate.ground_ahead_m(now.track_deg * RAD_PER_DEG, now.groundspeed_ms)
    return ahead_m - (now.altitude_m - now.agl_m) - now.vario_ms


class Touchdown:
    """Skims the ground until the speed has bled off, then pushes out, and stays pushed out."""

    def __init__(self) -> None:
        self._flaring = False

    def control(self, estimate: Estimator, bank_rad: float) -> ControlInput:
        now = estimate.now
        sink_ms = closure_rate_ms(estimate)
        ground_rises_ms = max(0.0, sink_ms + now.vario_ms)
        skim_m = _SKIM_M + _FLARE_LASTS_S * ground_rises_ms
        headwind_ms = -wind_components_ms(estimate, estimate.heading_rad)[0]
        windiness = clamp(headwind_ms / _WINDY_MS, 0.0, 1.0)
        ratio = lerp(_CALM_FLARE_RATIO, _WINDY_FLARE_RATIO, windiness)
        slow = now.airspeed_ms < ratio * estimate.stall_ms
        falling = sink_ms > 0.8 and now.agl_m < 0.45 * sink_ms
        falling = falling and now.airspeed_ms < _BALLOONING_RATIO * estimate.stall_ms
        if falling or (slow and now.agl_m < skim_m + _FLARE_WINDOW_M):
            self._flaring = True
        if self._flaring:
            return weight_shift_input(estimate, 1.0, 0.0)

        wanted_sink_ms = _SINK_PER_M * (now.agl_m - skim_m)
        pull_ms2 = _RESPONSE_PER_S * (sink_ms - wanted_sink_ms)
        load = max(_MIN_LOAD, 1.0 + _SLOWING_LOAD + pull_ms2 / GRAVITY_MS2)
        level_ms = now.airspeed_ms / math.sqrt(load)
        if now.agl_m > skim_m + _FLARE_WINDOW_M:
            level_ms = max(level_ms, 1.08 * estimate.stall_ms)
        return weight_shift_input(estimate, pitch_input(estimate, level_ms), bank_rad)
