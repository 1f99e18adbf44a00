"""Surveying a hill: choosing the launch heading and the landing field."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hg_common.errors import InputError, warn
from hg_common.geodesy import LocalFrame
from hg_sim.config.site import Heights, LandingField, Launch, Position, Site, Spot
from hg_sim.world.obstacles.skyline import STEP_M, Skyline
from hg_sim.world.terrain.cover import GRASS, OPEN, TREES, UNKNOWN, CoverGrid
from hg_sim.world.terrain.grid import HeightGrid, axes_m, coordinates_m, highest_within

MIN_LAUNCH_SLOPE_DEG = 15.0  # at 10 degrees, five of the wings never lift their heaviest pilot
_GOOD_LAUNCH_SLOPE_DEG = 20.0
_RUN_M = 30.0
_SEARCH_RADIUS_M = 600.0
_FIELD_RADIUS_M = 100.0
_FIELD_GLIDE_RATIO = 4.0  # every wing reaches such a field with height to spare
_WORST_GLIDE_RATIO = 6.0
_FIELD_CANDIDATES = 2000
_FIELD_MAX_OFF_HEADING_DEG = 75.0
_LEVEL_DEG = 0.5
_APPROACH_RADIUS_M = 300.0
_OPEN_DEG = 1.5
_FIELD_MAX_SLOPE_DEG = 5.0
_DRY_RADIUS_M = 30.0
_BY_THE_WATER_COST = 8.0  # a beach is still better than a slope
_LINE_OF_GLIDE_SAMPLES = 24
_CLOSED_COSTS = {40.0: 1e5, 70.0: 6.0, 110.0: 3.0, 180.0: 1.0}
"""By a distance in metres, the cost of ground within it that is not open."""
_UNKNOWN_GROUND_COST = 8.0
_FINAL_M = 200.0
_FINAL_GLIDE_RATIO = 8.0
_LEAST_FIELD_RADIUS_M = 30.0
_SMALL_FIELD_M = 60.0
_OUTLINE_POINTS = 16


def survey_site(
    name: str,
    grid: HeightGrid,
    origin: Position,
    heading_deg: float | None,
    landing: Position | None,
) -> Site:
    """Return a site with its launch at the grid's origin, choosing any heading or field omitted."""
    frame = origin.frame
    if heading_deg is None:
        heading_deg = _downhill_deg(grid, 0.0, 0.0)
    launch = Launch.parse({"east_m": 0.0, "north_m": 0.0, "heading_deg": heading_deg})
    if (slope_deg := launch_slope_deg(grid, launch)) < MIN_LAUNCH_SLOPE_DEG:
        warn(
            f"the launch slopes {slope_deg:.0f} degrees, and below {MIN_LAUNCH_SLOPE_DEG:g} a wing "
            f"may not lift in calm air; {_steeper_spot(grid, frame)}"
        )
    if landing is None:
        east_m, north_m = _flattest_field(grid, launch)
    else:
        east_m, north_m = frame.local(landing.latitude_deg, landing.longitude_deg)
        if not grid.covers(east_m, north_m):
            raise InputError(
                f"the landing field is {math.hypot(east_m, north_m) / 1000:.1f} km from the "
                "launch, outside the site; check --landing, or raise --radius-km"
            )
    centre = Spot(east_m=round(east_m, 1), north_m=round(north_m, 1))
    field = _outlined(grid, centre, launch)
    if not Skyline(grid).is_open(*centre.place_m):
        warn("the map shows no open ground at the landing field; name another with --landing")
    elif field.radius_m < _SMALL_FIELD_M:
        warn(f"the field is only {2 * field.radius_m:.0f} m across; name another with --landing")
    if grid.cover and grid.cover.is_water(0.0, 0.0):
        warn("the map shows water at the launch, where every attempt fails; check --launch")
    return Site(
        name=name,
        origin=origin,
        launches=(launch,),
        landing=field,
        grid=grid.layout,
        heights=Heights(file=""),
    )


def _outlined(grid: HeightGrid, centre: Spot, launch: Launch) -> LandingField:
    """Return a square field along the launch's heading, cut back to where the ground is open."""
    corners, radius_m = [], _FIELD_RADIUS_M
    for off_rad in np.arange(_OUTLINE_POINTS) * math.tau / _OUTLINE_POINTS:
        ray = Launch(**dict(centre), heading_deg=(launch.heading_deg + math.degrees(off_rad)) % 360)
        most_m = _FIELD_RADIUS_M / max(abs(math.sin(off_rad)), abs(math.cos(off_rad)))
        steps_m = np.arange(_LEAST_FIELD_RADIUS_M, most_m, 2.0).tolist()
        reach_m = next(
            (at_m for at_m in steps_m if grid.cover_at(*ray.ahead_m(at_m + 8.0)) not in OPEN),
            most_m,
        )
        east_m, north_m = ray.ahead_m(reach_m)
        corners.append(Spot(east_m=round(east_m, 1), north_m=round(north_m, 1)))
        radius_m = min(radius_m, reach_m)
    return LandingField(**dict(centre), radius_m=radius_m, outline=tuple(corners))


def launch_slope_deg(grid: HeightGrid, launch: Launch) -> float:
    """Return how steeply the ground falls over the length of a launch run."""
    return _fall_deg(grid, launch.east_m, launch.north_m, launch.heading_deg)


def _fall_deg(grid: HeightGrid, east_m: float, north_m: float, heading_deg: float) -> float:
    heading_rad = math.radians(heading_deg)
    end_m = grid.height_m(
        east_m + _RUN_M * math.sin(heading_rad), north_m + _RUN_M * math.cos(heading_rad)
    )
    return math.degrees(math.atan2(grid.height_m(east_m, north_m) - end_m, _RUN_M))


def _downhill_deg(grid: HeightGrid, east_m: float, north_m: float) -> float:
    """Return the heading of the steepest descent, or north on level ground."""
    return max(range(0, 360, 5), key=lambda heading: _fall_deg(grid, east_m, north_m, heading))


def _steeper_spot(grid: HeightGrid, frame: LocalFrame) -> str:
    offsets_m = np.arange(-_SEARCH_RADIUS_M, _SEARCH_RADIUS_M + 1.0, _RUN_M).tolist()
    spots = [(east, north) for east in offsets_m for north in offsets_m if grid.covers(east, north)]
    for east_m, north_m in sorted(spots, key=lambda spot: math.hypot(*spot)):
        heading_deg = _downhill_deg(grid, east_m, north_m)
        if (slope_deg := _fall_deg(grid, east_m, north_m, heading_deg)) >= _GOOD_LAUNCH_SLOPE_DEG:
            latitude_deg, longitude_deg = frame.geographic(east_m, north_m)
            return (
                f"{math.hypot(east_m, north_m):.0f} m away it slopes {slope_deg:.0f}: "
                f"--launch {latitude_deg:.5f},{longitude_deg:.5f} --heading {heading_deg:g}"
            )
    return f"there is no steeper spot within {_SEARCH_RADIUS_M:g} m, so use --air-start"


def _flattest_field(grid: HeightGrid, launch: Launch) -> tuple[float, float]:
    """Return the nearest level, open, dry spot in front of the launch and within an easy glide."""
    east_m, north_m = coordinates_m(grid.layout)
    distance_m = np.hypot(east_m, north_m)
    heading_rad = math.radians(launch.heading_deg)
    ahead_m = east_m * math.sin(heading_rad) + north_m * math.cos(heading_rad)
    launch_m = grid.height_m(0.0, 0.0)
    drop_m = launch_m - grid.heights_m
    slope_deg = _unevenness_deg(grid, _FIELD_RADIUS_M)

    in_front = ahead_m > distance_m * math.cos(math.radians(_FIELD_MAX_OFF_HEADING_DEG))
    clear_of_launch = distance_m >= _FIELD_RADIUS_M
    # The cost is in degrees of slope. Each unit of glide ratio beyond an easy one costs 5 degrees.
    glide_ratio = distance_m / np.maximum(drop_m, 1.0)
    cost = np.maximum(slope_deg, _LEVEL_DEG) + 0.3 * glide_ratio
    cost += 0.5 * np.maximum(_unevenness_deg(grid, _APPROACH_RADIUS_M), _OPEN_DEG)
    cost += 5.0 * np.maximum(0.0, glide_ratio - _FIELD_GLIDE_RATIO)
    cost = cost + np.where(in_front, 0.0, 1e3) + np.where(clear_of_launch, 0.0, 1e6)
    cell_m, water = grid.layout.cell_m, grid.heights_m == 0.0
    is_sea = highest_within(water, max(2.0, _DRY_RADIUS_M / cell_m))  # widened to include the surf
    may_be_wet = highest_within(grid.heights_m <= 0.0, _FIELD_RADIUS_M / cell_m)
    cost += np.where(is_sea, 1e9, np.where(may_be_wet, _BY_THE_WATER_COST, 0.0))
    if grid.cover:
        cost += _closed_ground_cost(grid, grid.cover)
    spots = {
        at: (east_m.item(at), north_m.item(at))
        for at in np.argsort(cost, axis=None)[:_FIELD_CANDIDATES].tolist()
        if is_sea.all() or not is_sea.item(at)
    }
    in_sight = [at for at in spots if _in_sight(grid, *spots[at])] or list(spots)
    skyline = Skyline(grid)
    best = next((at for at in in_sight if _has_clear_final(skyline, spots[at], launch)), None)
    if best is None:
        best = in_sight[0]
        warn("found no field with a clear approach; name one with --landing LAT,LON")
    if slope_deg.item(best) > _FIELD_MAX_SLOPE_DEG or glide_ratio.item(best) > _WORST_GLIDE_RATIO:
        warn("found no level field within an easy glide; name one with --landing LAT,LON")
    return spots[best]


def _closed_ground_cost(grid: HeightGrid, cover: CoverGrid) -> NDArray[Any]:
    """Return, for each point of the heights, the cost of the woods, houses and water around it."""
    is_closed = ~np.isin(cover.codes, OPEN)
    cost = _UNKNOWN_GROUND_COST * (cover.codes_at(*axes_m(grid.layout)) == UNKNOWN)
    for distance_m, cost_within in _CLOSED_COSTS.items():
        is_near = highest_within(is_closed, distance_m / cover.layout.cell_m)
        spread = CoverGrid(cover.layout, np.where(is_near, TREES, GRASS).astype(np.uint8))
        cost += cost_within * (spread.codes_at(*axes_m(grid.layout)) != GRASS)
    return np.asarray(cost)


def _has_clear_final(skyline: Skyline, place_m: tuple[float, float], launch: Launch) -> bool:
    """Whether a final glide passes over everything, into the wind in which one would launch."""
    back_rad = math.radians(launch.heading_deg + 180.0)
    return all(
        skyline.tallest_along_m(*place_m, back_rad, away_m, away_m) <= away_m / _FINAL_GLIDE_RATIO
        for away_m in np.arange(0.0, _FINAL_M, STEP_M).tolist()
    )


def _unevenness_deg(grid: HeightGrid, radius_m: float) -> NDArray[Any]:
    """Return the height range in a square around each point, as a slope across that square."""
    reach = radius_m / grid.layout.cell_m
    range_m = highest_within(grid.heights_m, reach) + highest_within(-grid.heights_m, reach)
    return np.asarray(np.degrees(np.arctan(range_m / (2.0 * radius_m))))


def _in_sight(grid: HeightGrid, east_m: float, north_m: float) -> bool:
    """Whether no ground stands in the way of an easy glide from the launch."""
    launch_m = grid.height_m(0.0, 0.0)
    fall_m = min(
        launch_m - grid.height_m(east_m, north_m), math.hypot(east_m, north_m) / _WORST_GLIDE_RATIO
    )
    shares = np.linspace(0.1, 0.95, _LINE_OF_GLIDE_SAMPLES).tolist()
    return all(
        grid.height_m(east_m * share, north_m * share) <= launch_m - fall_m * share
        for share in shares
    )
