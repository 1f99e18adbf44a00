"""Ridge soaring: flying beats in figures of eight in front of the launch.

Positions are metres east and north, and directions are compass radians. See docs/model.md.
"""

import math
from typing import TYPE_CHECKING, Final

from hg_common.scalars import clamp, wrap_angle
from hg_common.units import RAD_PER_DEG
from hg_sim.flight.surroundings import Ground
from hg_sim.pilot.autopilot.estimator import Estimator
from hg_sim.pilot.autopilot.fields import flattest_glide
from hg_sim.pilot.autopilot.inner_loop import Setpoint
from hg_sim.pilot.autopilot.navigation import airspeed_for_groundspeed_ms, follow_safely

if TYPE_CHECKING:
    from hg_sim.config.scenario import Scenario

_LONGEST_HALF_BEAT_M: Final = 750.0
_SHORTEST_HALF_BEAT_M: Final = 200.0
_LIFT_WORTH_GOING_ON: Final = 0.95  # of the wing's sink
_FACE_STEP_M: Final = 150.0
_MOST_WIND_OFF_LAUNCH_RAD: Final = 75.0 * RAD_PER_DEG
_OVER_GROUND_BELOW_LAUNCH_M: Final = 100.0
_OVER_GROUND_BELOW_GLIDER_M: Final = 60.0
_OUT_PER_M_ABOVE: Final = 0.5  # the band of lift leans out from the hill
_SEARCH_STEP_M: Final = 20.0
_MAX_OUT_M: Final = 1000.0
_CONVERGE_M: Final = 90.0
_MAX_TOWARDS_HILL_RAD: Final = 25.0 * RAD_PER_DEG
_MAX_TURN_RAD: Final = 100.0 * RAD_PER_DEG
_GROUNDSPEED_MS: Final = 5.0
_SCRAPING_M: Final = 8.0
_CLEARANCE_M: Final = 35.0


class RidgeBeat:
    def __init__(self, scenario: "Scenario", ground: Ground) -> None:
        launch, aim = scenario.launch_site, scenario.site.landing.aim
        altitude_m = ground(launch.east_m, launch.north_m)
        hill_m = altitude_m - ground(aim.east_m, aim.north_m)
        self._launch_m: Final = (launch.east_m, launch.north_m, altitude_m)
        self._ground: Final = ground
        self._scale: Final = clamp(hill_m / 400.0, 0.15, 1.0)
        upwind_rad = math.radians(scenario.wind_from_deg)
        self._heading_rad: Final = self._face_rad(math.radians(launch.heading_deg), upwind_rad)
        # The first beat goes to the side where the hill carries on.
        aside_m = _SHORTEST_HALF_BEAT_M * self._scale
        east_m, north_m = (
            aside_m * math.cos(self._heading_rad),
            -aside_m * math.sin(self._heading_rad),
        )
        right_m = ground(launch.east_m + east_m, launch.north_m + north_m)
        self._side = (
            1.0 if right_m >= ground(launch.east_m - east_m, launch.north_m - north_m) else -1.0
        )

    def in_front_m(self, east_m: float, north_m: float) -> float:
        """Return how far a place is in front of the launch, or a negative distance behind it."""
        east_m, north_m = east_m - self._launch_m[0], north_m - self._launch_m[1]
        return east_m * math.sin(self._heading_rad) + north_m * math.cos(self._heading_rad)

    def decide(self, estimate: Estimator) -> Setpoint:
        now = estimate.now
        out_m = self.in_front_m(now.east_m, now.north_m)
        east_m, north_m = now.east_m - self._launch_m[0], now.north_m - self._launch_m[1]
        along_m = east_m * math.cos(self._heading_rad) - north_m * math.sin(self._heading_rad)
        is_sinking = estimate.lift_ms < _LIFT_WORTH_GOING_ON * estimate.sink_ms(estimate.safe_ms)
        end_m = _SHORTEST_HALF_BEAT_M if is_sinking else _LONGEST_HALF_BEAT_M
        if self._side * along_m > end_m * self._scale:
            self._side = -self._side

        wanted_m = max(
            self._best_out_m(along_m + self._side * _CONVERGE_M, now.altitude_m),
            self._best_out_m(0.0, now.altitude_m),
        )
        if out_m < 0.5 * wanted_m:  # too far back to turn along the slope
            airspeed_ms = flattest_glide(estimate, self._heading_rad)[0]
            return follow_safely(estimate, self._heading_rad, airspeed_ms, _SCRAPING_M)
        inward_rad = _MAX_TOWARDS_HILL_RAD * clamp((out_m - wanted_m) / _CONVERGE_M, 1.0, 3.0)
        outward_rad = max(math.atan2(wanted_m - out_m, _CONVERGE_M), -inward_rad)
        from_out_rad = self._side * (math.pi / 2.0 - outward_rad)

        # Turn away from the hill at each end of the beat.
        flying_rad = wrap_angle(now.track_deg * RAD_PER_DEG - self._heading_rad)
        from_out_rad = clamp(from_out_rad, flying_rad - _MAX_TURN_RAD, flying_rad + _MAX_TURN_RAD)
        track_rad = self._heading_rad + from_out_rad
        airspeed_ms = airspeed_for_groundspeed_ms(estimate, track_rad, _GROUNDSPEED_MS)
        return follow_safely(
            estimate, track_rad, airspeed_ms, _CLEARANCE_M * math.sqrt(self._scale)
        )

    def _face_rad(self, launch_rad: float, upwind_rad: float) -> float:
        """The way that the slope faces where the wind meets it, which a spur's launch may not."""
        if abs(wrap_angle(upwind_rad - launch_rad)) > _MOST_WIND_OFF_LAUNCH_RAD:
            return launch_rad
        ground, east, north = self._ground, 0.0, 0.0
        step_m = _FACE_STEP_M * self._scale
        for steps in (2, 3, 4):
            for aside_rad in (-0.5, 0.0, 0.5):
                east_m = self._launch_m[0] + steps * step_m * math.sin(upwind_rad + aside_rad)
                north_m = self._launch_m[1] + steps * step_m * math.cos(upwind_rad + aside_rad)
                east += ground(east_m - step_m, north_m) - ground(east_m + step_m, north_m)
                north += ground(east_m, north_m - step_m) - ground(east_m, north_m + step_m)
        face_rad = math.atan2(east, north)
        off_rad = abs(wrap_angle(face_rad - launch_rad))
        is_clear = math.hypot(east, north) > step_m and off_rad < _MOST_WIND_OFF_LAUNCH_RAD
        return face_rad if is_clear else launch_rad

    def _best_out_m(self, along_m: float, altitude_m: float) -> float:
        """How far in front of the launch the lift should be best: over the steep upper slope."""
        east_m, north_m, top_m = self._launch_m
        sine, cosine = math.sin(self._heading_rad), math.cos(self._heading_rad)
        east_m, north_m = east_m + along_m * cosine, north_m - along_m * sine
        over_m = min(
            top_m - _OVER_GROUND_BELOW_LAUNCH_M * self._scale,
            altitude_m - _OVER_GROUND_BELOW_GLIDER_M * self._scale,
        )
        step_m, out_m = _SEARCH_STEP_M * self._scale, _MAX_OUT_M * self._scale
        while out_m > 0.0:  # from outside, so as to find a spur's windward side and not its lee
            if self._ground(east_m + out_m * sine, north_m + out_m * cosine) > over_m:
                break
            out_m -= step_m
        return out_m + _OUT_PER_M_ABOVE * max(0.0, altitude_m - top_m)
