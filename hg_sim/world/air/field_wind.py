"""The wind of one weather from a site's solved flow, with the shelter and the gusts of each lee.

Positions are metres east and north of the site's origin, and velocities are east, north and up, in
m/s. The shelter's constants were fitted to the masts of line A on Askervein (Taylor and Teunissen,
1983). The cap and the shelter do not conserve mass.
"""

import math
from bisect import bisect_right
from typing import TYPE_CHECKING, Any, Final

from hg_common.scalars import Square, bilinear, clamp, in_cell, lerp
from hg_sim.config.weather import REFERENCE_HEIGHT_M
from hg_sim.world.air.flow_cache import flow_over
from hg_sim.world.air.flow_solver import CENTRES_M, COLUMNS, LAYERS, PROFILE, lattice_of
from hg_sim.world.air.mean_wind import Flow, MeanWind, log_profile
from hg_sim.world.terrain.grid import HeightGrid

if TYPE_CHECKING:
    from hg_sim.config.scenario import Scenario
    from hg_sim.config.weather import Weather
    from hg_sim.world.air.turbulence import Gusts

PROBES_M: Final = [20.0 * 1.25**index for index in range(24)]
"""The distances at which the ground is looked at, upwind and towards the sun."""

_CARRYING_HEIGHT_M: Final = 500.0
_FREE_SPEED_UP: Final = 1.8  # beyond this it grows by at most 0.5, as 2.21 is the most measured
_LEAST_DETERMINANT: Final = 0.1
_LEAST_LAUNCH_RATIO: Final = 0.8
_SHELTER_FROM_SLOPE: Final = 0.05
_SHELTER_SLOPE_RANGE: Final = 0.3
_REVERSE_FLOW: Final = 0.25
_OPEN_GUST: Final = 0.14
_LEE_GUST: Final = 0.22
_FOLLOWS_GROUND_M: Final = 10.0
_SLOPE_SAMPLE_M: Final = 5.0
_MAX_POINTS_KEPT: Final = 16_384


class _Point:
    """The air at one layer of one column, per m/s of the undisturbed wind."""

    def __init__(self, east: float, north: float, up: float) -> None:
        self.east = east
        self.north = north
        self.up = up
        self.gust = _OPEN_GUST


class _Upwind:
    """The higher ground upwind of a column, in a wind that blows along a unit vector."""

    def __init__(
        self, grid: HeightGrid, east_m: float, north_m: float, east: float, north: float
    ) -> None:
        here_m, highest_m = grid.height_m(east_m, north_m), 0.0
        obstacles: list[tuple[float, float]] = []
        xx = xy = yy = 0.0  # a tensor of the directions in which the obstacles slope
        for distance_m in PROBES_M:
            probe_east_m, probe_north_m = east_m - east * distance_m, north_m - north * distance_m
            rise_m = grid.height_m(probe_east_m, probe_north_m) - here_m
            if rise_m > 0.0:
                obstacles.append((rise_m, distance_m))
                highest_m, weight = max(highest_m, rise_m), rise_m / distance_m
                x, y = grid.slope(probe_east_m, probe_north_m)
                xx, xy, yy = xx + weight * x * x, xy + weight * x * y, yy + weight * y * y
        if xx + yy == 0.0:
            xx, xy, yy = east * east, east * north, north * north
        self._obstacles: Final = obstacles
        self._slopes: Final = (xx, xy, yy)
        self._east: Final = east
        self._north: Final = north
        self._over_the_top: Final = log_profile(REFERENCE_HEIGHT_M + highest_m)

    def shelter(self, point: _Point, layer: int) -> None:
        """Only the flow across the higher ground is sheltered, so a valley channels the rest."""
        slope, height_m = 0.0, float(CENTRES_M[layer])
        for rise_m, distance_m in self._obstacles:
            slope = max(slope, (rise_m - height_m) / distance_m)
        shelter = min(1.0, (slope - _SHELTER_FROM_SLOPE) / _SHELTER_SLOPE_RANGE)
        if shelter <= 0.0:
            return
        xx, xy, yy = self._slopes
        reverse = _REVERSE_FLOW * self._over_the_top * min(1.0, float(PROFILE[layer]))
        u, v = point.east + reverse * self._east, point.north + reverse * self._north
        point.east -= shelter * (xx * u + xy * v) / (xx + yy)
        point.north -= shelter * (xy * u + yy * v) / (xx + yy)
        point.up *= 1.0 - shelter
        lee_gust = _LEE_GUST * self._over_the_top
        point.gust = math.sqrt(_OPEN_GUST * _OPEN_GUST + shelter * lee_gust * lee_gust)


class _Level:
    """One layer of four neighbouring columns."""

    def __init__(self, a: _Point, b: _Point, c: _Point, d: _Point) -> None:
        self.east: Final[Square] = (a.east, b.east, c.east, d.east)
        self.north: Final[Square] = (a.north, b.north, c.north, d.north)
        self.up: Final[Square] = (a.up, b.up, c.up, d.up)
        self.gust: Final[Square] = (a.gust, b.gust, c.gust, d.gust)


class _Box:
    """The air between four columns and two layers."""

    def __init__(self, column: int, row: int, layer: int, floor: _Level, ceiling: _Level) -> None:
        self.column: Final = float(column)
        self.row: Final = float(row)
        self.floor_m: Final[float] = CENTRES_M[layer]
        self.ceiling_m: Final[float] = CENTRES_M[layer + 1]
        self.floor: Final = floor
        self.ceiling: Final = ceiling

    def holds(self, x: float, y: float, agl_m: float) -> bool:
        is_between = self.floor_m <= agl_m < self.ceiling_m
        return is_between and in_cell(x, self.column) and in_cell(y, self.row)


class FieldWind(MeanWind):
    """The air is worked out where it is flown through, so a change of wind costs no time."""

    def __init__(self, grid: HeightGrid, east: float, north: float, speed_ms: float) -> None:
        """The undisturbed wind blows along the unit vector, at this speed 10 m up."""
        super().__init__(feels_the_surface=True)
        self._grid: Final = grid
        self._east: Final = east
        self._north: Final = north
        self._speed_ms: Final = speed_ms
        self._solved: Any = None
        if speed_ms > 0.0:
            solved = flow_over(grid)
            self._solved, self.flow_digest = solved.values, solved.digest
        west_m, south_m, spacing_m = lattice_of(grid.layout)
        self._west_m: Final[float] = west_m
        self._south_m: Final[float] = south_m
        self._spacing_m: Final[float] = spacing_m
        self._last_place: Final[float] = math.nextafter(COLUMNS - 1.0, 0.0)
        self._lowest_m: Final[float] = CENTRES_M[0]
        self._highest_m: Final[float] = math.nextafter(CENTRES_M[-1], 0.0)
        self._points: Final[dict[int, _Point]] = {}
        self._upwinds: Final[dict[int, _Upwind]] = {}
        calm = _Level(*[_Point(0.0, 0.0, 0.0)] * 4)
        self._newest = self._newer = self._oldest = _Box(-2, -2, 0, calm, calm)

    def add_to(
        self, flow: Flow, east_m: float, north_m: float, altitude_m: float, agl_m: float
    ) -> None:
        speed_ms = self._speed_ms
        flow.east_ms = flow.north_ms = flow.rotor_ms = 0.0
        if speed_ms == 0.0:
            return
        x, y = self._place(east_m, north_m)
        height_m = clamp(agl_m, self._lowest_m, self._highest_m)
        box = self._box(x, y, height_m)
        floor, ceiling = box.floor, box.ceiling
        x, y, z = (
            x - box.column,
            y - box.row,
            (height_m - box.floor_m) / (box.ceiling_m - box.floor_m),
        )
        east = lerp(bilinear(floor.east, x, y), bilinear(ceiling.east, x, y), z)
        north = lerp(bilinear(floor.north, x, y), bilinear(ceiling.north, x, y), z)
        up = lerp(bilinear(floor.up, x, y), bilinear(ceiling.up, x, y), z)
        gust_ms = speed_ms * lerp(bilinear(floor.gust, x, y), bilinear(ceiling.gust, x, y), z)
        if agl_m < _FOLLOWS_GROUND_M:  # the columns are too coarse for the slope that is drawn
            along_slope = self._rise_along(east_m, north_m, east, north)
            up = lerp(along_slope, up, agl_m / _FOLLOWS_GROUND_M)
        flow.east_ms, flow.north_ms = speed_ms * east, speed_ms * north
        flow.up_ms += speed_ms * up
        flow.gust_variance += gust_ms * gust_ms

    def undisturbed_ms(self, agl_m: float, altitude_m: float) -> tuple[float, float]:
        speed_ms = self._speed_ms * log_profile(agl_m)
        return speed_ms * self._east, speed_ms * self._north

    def carrying_ms(self, agl_m: float, altitude_m: float) -> tuple[float, float]:
        return self.undisturbed_ms(_CARRYING_HEIGHT_M, altitude_m)

    def unsheltered(self, east_m: float, north_m: float, *, capped: bool) -> tuple[float, float]:
        """The level wind 10 m above a place, per m/s of the undisturbed wind."""
        x, y = self._place(east_m, north_m)
        column, row, layer = int(x), int(y), bisect_right(CENTRES_M, REFERENCE_HEIGHT_M) - 1
        floor, ceiling = (
            _Level(*[self._open(column + i, row + j, k, capped) for j in (0, 1) for i in (0, 1)])
            for k in (layer, layer + 1)
        )
        box = _Box(column, row, layer, floor, ceiling)
        x, y = x - box.column, y - box.row
        z = (REFERENCE_HEIGHT_M - box.floor_m) / (box.ceiling_m - box.floor_m)
        return (
            lerp(bilinear(box.floor.east, x, y), bilinear(box.ceiling.east, x, y), z),
            lerp(bilinear(box.floor.north, x, y), bilinear(box.ceiling.north, x, y), z),
        )

    def _place(self, east_m: float, north_m: float) -> tuple[float, float]:
        """In columns from the south-west. Beyond the map, the edge's air continues."""
        return (
            clamp((east_m - self._west_m) / self._spacing_m, 0.0, self._last_place),
            clamp((north_m - self._south_m) / self._spacing_m, 0.0, self._last_place),
        )

    def _rise_along(self, east_m: float, north_m: float, east: float, north: float) -> float:
        """The vertical speed with which a level wind follows the ground."""
        speed = math.sqrt(east * east + north * north)
        if speed == 0.0:
            return 0.0
        east, north = east * _SLOPE_SAMPLE_M / speed, north * _SLOPE_SAMPLE_M / speed
        rise_m = self._grid.height_m(east_m + east, north_m + north)
        rise_m -= self._grid.height_m(east_m - east, north_m - north)
        return speed * rise_m / (2.0 * _SLOPE_SAMPLE_M)

    def _box(self, x: float, y: float, agl_m: float) -> _Box:
        """Three are kept, for the samples at the keel and at the two tips."""
        if self._newest.holds(x, y, agl_m):
            return self._newest
        if self._newer.holds(x, y, agl_m):
            return self._newer
        if self._oldest.holds(x, y, agl_m):
            return self._oldest
        column, row, layer = int(x), int(y), bisect_right(CENTRES_M, agl_m) - 1
        floor, ceiling = self._level(column, row, layer), self._level(column, row, layer + 1)
        box = _Box(column, row, layer, floor, ceiling)
        self._newest, self._newer, self._oldest = box, self._newest, self._newer
        return box

    def _level(self, column: int, row: int, layer: int) -> _Level:
        return _Level(
            self._point(column, row, layer),
            self._point(column + 1, row, layer),
            self._point(column, row + 1, layer),
            self._point(column + 1, row + 1, layer),
        )

    def _point(self, column: int, row: int, layer: int) -> _Point:
        key = (row * COLUMNS + column) * LAYERS + layer
        point = self._points.get(key)
        if point is None:
            if len(self._points) >= _MAX_POINTS_KEPT:
                self._points.clear()
                self._upwinds.clear()
            point = self._points[key] = self._open(column, row, layer, True)
            east_m = self._west_m + column * self._spacing_m
            north_m = self._south_m + row * self._spacing_m
            if self._grid.height_m(east_m, north_m) + CENTRES_M[layer] < self._grid.top_m:
                upwind = self._upwinds.get(key - layer)
                if upwind is None:
                    upwind = _Upwind(self._grid, east_m, north_m, self._east, self._north)
                    self._upwinds[key - layer] = upwind
                upwind.shelter(point, layer)
        return point

    def _open(self, column: int, row: int, layer: int, capped: bool) -> _Point:
        """The air as solved, with no shelter."""
        east, north, undisturbed = self._east, self._north, float(PROFILE[layer])
        values: list[float] = self._solved[row, column, layer].ravel().tolist()
        u = east * (values[0] + undisturbed) + north * values[3]
        v = east * values[1] + north * (values[4] + undisturbed)
        w = east * values[2] + north * values[5]
        speed_up, scale = math.sqrt(u * u + v * v + w * w) / undisturbed, 1.0
        if capped and speed_up > _FREE_SPEED_UP:
            excess = speed_up - _FREE_SPEED_UP
            scale = (_FREE_SPEED_UP + excess / math.sqrt(1.0 + 4.0 * excess * excess)) / speed_up
        return _Point(u * scale, v * scale, w * scale)


def field_wind(
    weather: "Weather", scenario: "Scenario", grid: HeightGrid, _gusts: "Gusts"
) -> FieldWind:
    """The wind that blows as the weather says 10 m above the launch, unless that lies in a lee."""
    launch = scenario.launch_site
    from_rad = math.radians(weather.wind_from(launch.heading_deg))
    east, north = -math.sin(from_rad), -math.cos(from_rad)
    if weather.wind_ms == 0.0:
        return FieldWind(grid, east, north, 0.0)

    def at_launch(east: float, north: float, *, capped: bool) -> tuple[float, float]:
        wind = FieldWind(grid, east, north, 1.0)
        return wind.unsheltered(launch.east_m, launch.north_m, capped=capped)

    (a, c), (b, d) = at_launch(1.0, 0.0, capped=False), at_launch(0.0, 1.0, capped=False)
    if a * d - b * c >= _LEAST_DETERMINANT:
        east, north = d * east - b * north, a * north - c * east
        size = math.sqrt(east * east + north * north)
        east, north = east / size, north / size
    u, v = at_launch(east, north, capped=True)
    ratio = max(_LEAST_LAUNCH_RATIO, math.sqrt(u * u + v * v))
    return FieldWind(grid, east, north, weather.wind_ms / ratio)
