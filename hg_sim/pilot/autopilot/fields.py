"""Judging glides, and choosing where and which way to land."""

import math
from typing import Final

from hg_common.scalars import clamp, lerp
from hg_sim.pilot.autopilot.estimator import Estimator
from hg_sim.pilot.autopilot.navigation import groundspeed_ms
from hg_sim.world.obstacles.skyline import STEP_M

_SPEEDS: Final = 6
_WIND_ON_THE_WAY_DOWN: Final = 0.8
_NO_HEADWAY_SLOPE: Final = 10.0
_PATH_SAMPLES: Final = 12
_CROSSING_CLEARANCE_M: Final = 25.0
_OBSTACLE_M: Final = 15.0
_SINK_PER_GUST: Final = 0.3  # rough air is, on the whole, sinking air
_DIRECTIONS: Final = 24
_FINAL_M: Final = (60.0, 120.0, 200.0, 300.0)
_FINAL_SLOPE: Final = 1.0 / 12.0
_FIELD_RADIUS_M: Final = 70.0
_LEVEL_M: Final = 5.0
_OVER_TOPS_M: Final = 4.0
_WIND_ON_FINAL: Final = 0.6
_TOO_TIGHT_COST: Final = 5.0
_LANDING_STRIP_M: Final = (-40.0, 0.0, 25.0, 50.0, 75.0, 100.0)
_STRIP_SLOPE: Final = 1.0 / 9.0  # a flatter glide needs a longer strip
_CLOSED_COST: Final = 200.0
_AROUND_A_FIELD: Final = ((40.0, 0.06), (85.0, 0.02), (140.0, 0.005))
_SEARCH_GLIDES: Final = (1.0, 2.0, 3.0, 4.5, 6.0)


class LandingSpot:
    def __init__(self, east_m: float, north_m: float, altitude_m: float) -> None:
        self.east_m: Final = east_m
        self.north_m: Final = north_m
        self.altitude_m: Final = altitude_m


def flattest_glide(
    estimate: Estimator, track_rad: float, wind_share: float = 1.0
) -> tuple[float, float]:
    """Return the airspeed for the best glide over the ground, and the height lost per metre."""
    best_ms, best_slope = estimate.top_ms, _NO_HEADWAY_SLOPE
    slowest_ms = min(estimate.safe_ms, best_ms)
    step_ms = (best_ms - slowest_ms) / _SPEEDS
    for step in range(_SPEEDS + 1):
        airspeed_ms = slowest_ms + step * step_ms
        ground_ms = lerp(airspeed_ms, groundspeed_ms(estimate, track_rad, airspeed_ms), wind_share)
        sink_ms = estimate.sink_ms(airspeed_ms) + _SINK_PER_GUST * estimate.gustiness_ms
        slope = sink_ms / ground_ms if ground_ms > 0.0 else math.inf
        if slope < best_slope:
            best_ms, best_slope = airspeed_ms, slope
    return best_ms, best_slope


def spare_height_m(estimate: Estimator, field: LandingSpot, caution: float) -> float:
    """Return the least height to spare in a straight glide, on arrival or over ground en route.

    `caution` multiplies the expected loss of height.
    """
    now = estimate.now
    track_rad = estimate.bearing_rad(field.east_m, field.north_m)
    distance_m = estimate.distance_m(field.east_m, field.north_m)
    loss_m = caution * flattest_glide(estimate, track_rad, _WIND_ON_THE_WAY_DOWN)[1] * distance_m
    spare_m = now.altitude_m - loss_m - field.altitude_m
    for sample in range(1, _PATH_SAMPLES):
        share = sample / _PATH_SAMPLES
        ground_m = estimate.ground_ahead_m(track_rad, share * distance_m)
        if ground_m > max(now.altitude_m - now.agl_m, field.altitude_m) + _OBSTACLE_M:
            over_m = now.altitude_m - share * loss_m - ground_m
            spare_m = min(spare_m, over_m - _CROSSING_CLEARANCE_M)
    return spare_m


def field_in_reach(estimate: Estimator, over_the_valley_m: float) -> LandingSpot:
    """Return the most open, level spot that is in no lee and is reached with height for a turn."""
    now = estimate.now
    best = LandingSpot(now.east_m, now.north_m, now.altitude_m - now.agl_m)
    best_cost = math.inf
    heights_m = [now.agl_m, *[0.5 * over_the_valley_m] * (over_the_valley_m > 3.0 * now.agl_m)]
    for height_m, glide in [(each_m, glide) for each_m in heights_m for glide in _SEARCH_GLIDES]:
        for step in range(_DIRECTIONS // 2):
            direction_rad = estimate.heading_rad + step * 2.0 * math.tau / _DIRECTIONS
            distance_m = glide * (height_m + 10.0) * 2.0
            east_m = now.east_m + distance_m * math.sin(direction_rad)
            north_m = now.north_m + distance_m * math.cos(direction_rad)
            field = LandingSpot(east_m, north_m, estimate.ground(east_m, north_m))
            cost = _unevenness_m(estimate, field) + 0.1 * _shelter_m(estimate, field) + 0.1 * glide
            if cost < best_cost:
                cost += _closed_ground_cost(estimate, field)
            if cost < best_cost:
                cost += max(0.0, 30.0 - spare_height_m(estimate, field, 1.25))
            if cost < best_cost:
                best, best_cost = field, cost
    return best


def landing_direction_rad(estimate: Estimator, field: LandingSpot, usual_rad: float) -> float:
    """Return the best direction: into wind, or else uphill, over low ground, near `usual_rad`."""
    wind_ms, upwind_rad = estimate.wind_ms, estimate.upwind_rad
    best_rad, best_cost = usual_rad, math.inf
    for step in range(_DIRECTIONS):
        direction_rad = (upwind_rad if wind_ms > 0.5 else usual_rad) + step * math.tau / _DIRECTIONS
        east, north = math.sin(direction_rad), math.cos(direction_rad)
        in_the_way_m = 0.0
        for back_m in _FINAL_M:
            ground_m = estimate.ground(field.east_m - east * back_m, field.north_m - north * back_m)
            in_the_way_m = max(in_the_way_m, ground_m - field.altitude_m - _FINAL_SLOPE * back_m)
        beyond_m = estimate.ground(field.east_m + east * 50.0, field.north_m + north * 50.0)
        cost = (
            0.25 * in_the_way_m
            + _obstacles_cost(estimate, field, direction_rad)
            + clamp(field.altitude_m - beyond_m, -2.0, 20.0)
            - 3.0 * wind_ms * math.cos(direction_rad - upwind_rad)
            - 0.5 * math.cos(direction_rad - usual_rad)
        )
        if cost < best_cost:
            best_rad, best_cost = direction_rad, cost
    return best_rad


def overshoot_m(estimate: Estimator, field: LandingSpot, direction_rad: float) -> float:
    """Return how far beyond a spot to aim, so that the final glide clears what stands before it."""
    skyline, most_m = estimate.skyline, 0.0
    east, north = math.sin(direction_rad), math.cos(direction_rad)
    back_m, slope = 0.0, flattest_glide(estimate, direction_rad, _WIND_ON_FINAL)[1]
    while back_m + most_m < (skyline.tallest_m + _OVER_TOPS_M) / slope:
        for right_m in (-STEP_M, STEP_M):
            east_m = field.east_m - east * back_m + north * right_m
            tall_m = skyline.height_m(east_m, field.north_m - north * back_m - east * right_m)
            if tall_m:
                most_m = max(most_m, (tall_m + _OVER_TOPS_M) / slope - back_m)
        back_m += STEP_M
    return most_m


def is_too_tight(estimate: Estimator, field: LandingSpot, direction_rad: float) -> bool:
    """Whether this wing, having cleared what stands before a field, would run out of it."""
    return _obstacles_cost(estimate, field, direction_rad) > _TOO_TIGHT_COST


def is_roomy(estimate: Estimator, field: LandingSpot) -> bool:
    """Whether a field is level, in easy reach, and long enough for a landing into wind."""
    return (
        _unevenness_m(estimate, field) < _LEVEL_M
        and spare_height_m(estimate, field, 1.25) > 20.0
        and not is_too_tight(estimate, field, estimate.upwind_rad)
    )


def _obstacles_cost(estimate: Estimator, field: LandingSpot, direction_rad: float) -> float:
    """The cost of landing long to clear obstacles, and of ground that is not open from there on."""
    beyond_m = overshoot_m(estimate, field, direction_rad)
    east, north = math.sin(direction_rad), math.cos(direction_rad)
    cost, slope = 0.03 * beyond_m, flattest_glide(estimate, direction_rad, _WIND_ON_FINAL)[1]
    for further_m in _LANDING_STRIP_M:
        along_m = beyond_m + further_m * max(1.0, _STRIP_SLOPE / slope)
        if not estimate.skyline.is_open(
            field.east_m + east * along_m, field.north_m + north * along_m
        ):
            cost += 2.0 + 600.0 / (20.0 + abs(further_m))
    return cost


def _closed_ground_cost(estimate: Estimator, field: LandingSpot) -> float:
    """The cost of woods, houses, wires and water on a field, around it, and under its final."""
    cost = 0.0 if estimate.skyline.is_open(field.east_m, field.north_m) else _CLOSED_COST
    for step in range(8):
        east, north = math.sin(step * math.tau / 8.0), math.cos(step * math.tau / 8.0)
        for away_m, share in _AROUND_A_FIELD:
            east_m, north_m = field.east_m + east * away_m, field.north_m + north * away_m
            cost += 0.0 if estimate.skyline.is_open(east_m, north_m) else share * _CLOSED_COST
    return cost + _obstacles_cost(estimate, field, estimate.upwind_rad)


def _unevenness_m(estimate: Estimator, field: LandingSpot) -> float:
    worst_m = 0.0
    for east, north in ((1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)):
        there_m = estimate.ground(
            field.east_m + east * _FIELD_RADIUS_M, field.north_m + north * _FIELD_RADIUS_M
        )
        worst_m = max(worst_m, abs(there_m - field.altitude_m))
    return worst_m


def _shelter_m(estimate: Estimator, field: LandingSpot) -> float:
    """Return how far the ground upwind rises above the field, scaled down in a light wind."""
    east, north = math.sin(estimate.upwind_rad), math.cos(estimate.upwind_rad)
    highest_m = 0.0
    for away_m in (200.0, 500.0, 1000.0, 1600.0):
        there_m = estimate.ground(field.east_m + east * away_m, field.north_m + north * away_m)
        highest_m = max(highest_m, there_m - field.altitude_m - 0.1 * away_m)
    return highest_m * min(1.0, estimate.wind_ms / 4.0)
