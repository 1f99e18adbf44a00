"""Finding a thermal by its cloud.

Positions are metres east and north, directions are compass radians, and speeds are m/s.
"""

import math
from collections.abc import Callable
from typing import Final

from hg_common.scalars import clamp
from hg_sim.pilot.autopilot.estimator import Estimator
from hg_sim.pilot.autopilot.fields import LandingSpot, flattest_glide
from hg_sim.pilot.autopilot.inner_loop import Setpoint
from hg_sim.pilot.autopilot.navigation import follow_safely
from hg_sim.pilot.autopilot.ridge import RidgeBeat
from hg_sim.world.air.thermal import Cloud

_SIGHT_M: Final = 1500.0
_LOOK_S: Final = 4.0
_SAME_CLOUD_M: Final = 120.0
_DRIFT_SHARE: Final = 0.95

_LEAN_S_PER_M: Final = 0.055  # a rule of thumb: metres across per metre up, per m/s of drift
_LEAD_M: Final = 90.0
_GIVE_UP_PAST_M: Final = 170.0
_MIN_ROOM_M: Final = 110.0
_IN_FRONT_M: Final = 250.0
_ROOM_BEHIND_M: Final = 300.0
_RETURN_SLOPE: Final = 0.1
_CLEARANCE_M: Final = 50.0


class CloudTracker:
    """Estimates the thermals' drift from the clouds' motion, which shows it better than the wind.

    `clouds_near(east_m, north_m, radius_m)` returns the clouds of the thermals near a place.
    """

    def __init__(self, clouds_near: Callable[[float, float, float], list[Cloud]]) -> None:
        self.clouds: list[Cloud] = []
        self.drift_ms = (0.0, 0.0)
        """The drift east and north. With no cloud in sight, it is estimated from the wind."""
        self.looked_s = -math.inf
        self._clouds_near: Final = clouds_near

    def look(self, estimate: Estimator) -> None:
        now = estimate.now
        since_s = now.time_s - self.looked_s
        if since_s < _LOOK_S:
            return
        before, self.clouds = self.clouds, self._clouds_near(now.east_m, now.north_m, _SIGHT_M)
        self.looked_s = now.time_s
        motions_ms = [
            ((cloud.east_m - then.east_m) / since_s, (cloud.north_m - then.north_m) / since_s)
            for cloud in self.clouds
            for then in before
            if then.base_m == cloud.base_m and math.dist(cloud[:2], then[:2]) < _SAME_CLOUD_M
        ]
        if motions_ms:  # take the median, since the youngest clouds do not drift yet
            motions_ms.sort(key=lambda each: math.hypot(*each))
            self.drift_ms = motions_ms[len(motions_ms) // 2]
        else:
            self.drift_ms = (
                _DRIFT_SHARE * estimate.prevailing_east_ms,
                _DRIFT_SHARE * estimate.prevailing_north_ms,
            )


class ThermalSearch:
    """Flies upwind along the line through a cloud, since its thermal lies on that line."""

    def __init__(self, home: LandingSpot, beat: RidgeBeat, cloud_tracker: CloudTracker) -> None:
        self._cloud_tracker: Final = cloud_tracker
        self._beat: Final = beat
        self._home: Final = home
        self._cloud: Cloud | None = None
        self._looked_s = -math.inf
        self._upwind_rad = 0.0

    def decide(self, estimate: Estimator, spare_m: float) -> Setpoint | None:
        """Return the setpoint towards the best cloud, or None if each costs more than `spare_m`."""
        if self._looked_s != self._cloud_tracker.looked_s:
            self._looked_s = self._cloud_tracker.looked_s
            east_ms, north_ms = self._cloud_tracker.drift_ms
            drifting = east_ms != 0.0 or north_ms != 0.0
            self._upwind_rad = math.atan2(-east_ms, -north_ms) if drifting else estimate.heading_rad
            self._cloud = self._choice(estimate, spare_m)
        if self._cloud is None:
            return None
        east_m, north_m = self._thermal_m(estimate, self._cloud)
        ahead_m = self._ahead_m(estimate, east_m, north_m)
        back_m = clamp(ahead_m, -_GIVE_UP_PAST_M, _GIVE_UP_PAST_M) - _LEAD_M
        track_rad = estimate.bearing_rad(
            east_m - back_m * math.sin(self._upwind_rad),
            north_m - back_m * math.cos(self._upwind_rad),
        )
        airspeed_ms = flattest_glide(estimate, track_rad)[0]
        return follow_safely(estimate, track_rad, airspeed_ms, _CLEARANCE_M)

    def is_close(self, estimate: Estimator) -> bool:
        """Whether the glider is near enough to the chosen cloud's thermal to be in its lift."""
        if self._cloud is None:
            return False
        east_m, north_m = self._thermal_m(estimate, self._cloud)
        return estimate.distance_m(east_m, north_m) < _GIVE_UP_PAST_M

    def _choice(self, estimate: Estimator, spare_m: float) -> Cloud | None:
        now, before = estimate.now, self._cloud
        home_m = self._home.east_m, self._home.north_m
        to_home_m = estimate.distance_m(self._home.east_m, self._home.north_m)
        best, least_m = None, spare_m
        for cloud in self._cloud_tracker.clouds:
            same = before is not None and math.dist(cloud[:2], before[:2]) < _SAME_CLOUD_M
            east_m, north_m = self._thermal_m(estimate, cloud)
            ahead_m = self._ahead_m(estimate, east_m, north_m)
            if cloud.decaying or ahead_m < (-_GIVE_UP_PAST_M if same else 0.0):
                continue
            slope = flattest_glide(estimate, estimate.bearing_rad(east_m, north_m), 0.3)[1]
            cost_m = slope * estimate.distance_m(east_m, north_m)
            room_m = now.altitude_m - cost_m - estimate.ground(east_m, north_m)
            cost_m += _RETURN_SLOPE * max(0.0, math.dist((east_m, north_m), home_m) - to_home_m)
            cost_m *= 0.5 if same else 1.5
            nearest_edge_m = min(
                self._beat.in_front_m(east_m, north_m) - _IN_FRONT_M,
                self._beat.in_front_m(now.east_m, now.north_m),
            )
            needed_m = _MIN_ROOM_M if nearest_edge_m > 0.0 else _ROOM_BEHIND_M
            if cost_m < least_m and room_m > needed_m:
                best, least_m = cloud, cost_m
        return best

    def _thermal_m(self, estimate: Estimator, cloud: Cloud) -> tuple[float, float]:
        lean_s = _LEAN_S_PER_M * (cloud.base_m - estimate.now.altitude_m)
        east_ms, north_ms = self._cloud_tracker.drift_ms
        return cloud.east_m - lean_s * east_ms, cloud.north_m - lean_s * north_ms

    def _ahead_m(self, estimate: Estimator, east_m: float, north_m: float) -> float:
        """Return how far upwind of the glider a place is."""
        off_rad = estimate.bearing_rad(east_m, north_m) - self._upwind_rad
        return estimate.distance_m(east_m, north_m) * math.cos(off_rad)
