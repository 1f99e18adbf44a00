"""The site file. Positions are metres east and north of the site's origin."""

import math
from collections.abc import Callable
from itertools import pairwise, product
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, model_validator

from hg_common.documents import normal_name
from hg_common.errors import InputError, quote, suggest
from hg_common.plane import crosses_itself, distance_to_line_m, is_inside
from hg_common.settings import AnyCase, CompassDeg, Number, Settings, SettingsFile, Text
from hg_sim.config.catalogue import SITES, NameOrPath, read_named

if TYPE_CHECKING:
    from hg_common.geodesy import LocalFrame

MAX_GRID_POINTS = 1025  # a side; the whole grid travels in one message of at most 4 MB
MAX_OUTLINE_POINTS = 32
MAX_OBSTACLES_M = 10_000.0  # the length of all of a site's obstacles together
USUAL_HEIGHTS_M = {"tree_line": 15.0, "fence": 1.3, "power_line": 10.0}
_CLEAR_RUN_M = 40
_CLEAR_BESIDE_THE_RUN_M = 12.0
_CIRCLE_POINTS = 48

Seed = Annotated[int, Field(ge=0, lt=2**63)]
Generator = Literal["flat", "ridge", "training_hill"]
OffsetM = Annotated[Number, Field(ge=-200_000, le=200_000)]
_Points = Annotated[int, Field(ge=2, le=MAX_GRID_POINTS)]


class Position(Settings):
    latitude_deg: Annotated[Number, Field(ge=-85, le=85)]
    longitude_deg: Annotated[Number, Field(ge=-180, le=180)]

    def __str__(self) -> str:
        return f"{self.latitude_deg},{self.longitude_deg}"

    @property
    def frame(self) -> "LocalFrame":
        """Metres east and north of this position."""
        from hg_common.geodesy import LocalFrame  # pyproj takes 20 MB, which most nodes can spare

        return LocalFrame(self.latitude_deg, self.longitude_deg)


class Spot(Settings):
    east_m: OffsetM
    north_m: OffsetM

    @property
    def place_m(self) -> tuple[float, float]:
        return self.east_m, self.north_m


class Launch(Spot):
    name: Text = "main"
    heading_deg: CompassDeg

    def ahead_m(self, distance_m: float) -> tuple[float, float]:
        heading_rad = math.radians(self.heading_deg)
        return (
            self.east_m + distance_m * math.sin(heading_rad),
            self.north_m + distance_m * math.cos(heading_rad),
        )


class LandingField(Spot):
    radius_m: Annotated[Number, Field(gt=0, le=5000)] = 100.0
    target: Spot | None = None
    """Left out, the target is the field's centre."""
    outline: Annotated[tuple[Spot, ...], Field(max_length=MAX_OUTLINE_POINTS)] = ()
    """The corners in order. Left out, the field is the circle of `radius_m`."""

    @property
    def aim(self) -> Spot:
        return self.target or self

    @property
    def edge_m(self) -> list[tuple[float, float]]:
        """The outline, or points around the circle."""
        angles_rad = (math.tau * at / _CIRCLE_POINTS for at in range(_CIRCLE_POINTS))
        return [corner.place_m for corner in self.outline] or [
            (
                self.east_m + self.radius_m * math.sin(angle_rad),
                self.north_m + self.radius_m * math.cos(angle_rad),
            )
            for angle_rad in angles_rad
        ]

    @property
    def reach_m(self) -> float:
        """The distance from the centre to the furthest part of the field."""
        distances_m = (math.dist(self.place_m, corner.place_m) for corner in self.outline)
        return max(distances_m, default=self.radius_m)

    def contains(self, east_m: float, north_m: float) -> bool:
        if self.outline:
            return is_inside((east_m, north_m), self.edge_m)
        return math.dist((east_m, north_m), self.place_m) <= self.radius_m

    @model_validator(mode="after")
    def _outline_holds_the_target(self) -> Self:
        if self.outline and (len(self.outline) < 3 or crosses_itself(self.edge_m)):
            raise InputError("the outline needs three corners or more, in order around the field")
        if self.outline and not self.contains(*self.aim.place_m):
            raise InputError("the target lies outside the outline; move the outline, or delete it")
        return self


class Obstacle(Settings):
    """A line of something that can be hit. It follows the ground from point to point."""

    kind: Annotated[Literal["tree_line", "fence", "power_line"], AnyCase]
    points: Annotated[tuple[Spot, ...], Field(min_length=2, max_length=100)]
    height_m: Annotated[Number, Field(ge=0.5, le=60)] | None = None

    @property
    def top_m(self) -> float:
        """The height above the ground: as given, or the usual one for its kind."""
        return self.height_m or USUAL_HEIGHTS_M[self.kind]

    @property
    def stretches_m(self) -> list[tuple[tuple[float, float], tuple[float, float]]]:
        return list(pairwise(point.place_m for point in self.points))

    @property
    def length_m(self) -> float:
        return sum(math.dist(*stretch_m) for stretch_m in self.stretches_m)

    @model_validator(mode="after")
    def _has_a_length(self) -> Self:
        if self.length_m == 0.0:
            raise InputError("its points are all in one place")
        return self

    def __str__(self) -> str:
        return f"a {self.kind.replace('_', ' ')}, {self.top_m:g} m high, {self.length_m:.0f} m long"


class GridLayout(Settings):
    """Where the heights lie: the first is the north-west corner, and rows run west to east."""

    west_m: OffsetM
    north_m: OffsetM
    cell_m: Annotated[Number, Field(ge=0.5, le=10_000)]
    columns: _Points
    rows: _Points

    @property
    def east_m(self) -> float:
        return self.west_m + (self.columns - 1) * self.cell_m

    @property
    def south_m(self) -> float:
        return self.north_m - (self.rows - 1) * self.cell_m

    @property
    def label(self) -> str:
        """The whole layout, as part of a file's name."""
        return f"{self.columns}x{self.rows}x{self.cell_m!r}_{self.west_m!r}_{self.north_m!r}"

    def covers(self, east_m: float, north_m: float) -> bool:
        return self.west_m <= east_m <= self.east_m and self.south_m <= north_m <= self.north_m


class _Layer(Settings):
    """Where a grid's values come from: a NumPy file of its shape, or a built-in generator."""

    file: Annotated[str, Field(max_length=4096)] | None = None
    generator: str | None = None
    seed: Seed = 0

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.file is None) == (self.generator is None):
            raise InputError("give either a file or a generator")
        return self


class Heights(_Layer):
    generator: Annotated[Generator, AnyCase] | None = None


class Cover(_Layer):
    """The land cover, in the codes of ESA WorldCover. Each holds for the cell around its point."""

    generator: Annotated[Literal["countryside"], AnyCase] | None = None
    grid: GridLayout


class Site(SettingsFile):
    name: Text = "site"
    description: Text = ""
    origin: Position
    geoid_separation_m: Annotated[Number, Field(ge=-120, le=120)] = 0.0
    """The sea's height above the WGS 84 ellipsoid."""
    launches: Annotated[tuple[Launch, ...], Field(min_length=1, max_length=100)]
    landing: LandingField
    grid: GridLayout
    heights: Heights
    cover: Cover | None = None
    obstacles: Annotated[tuple[Obstacle, ...], Field(max_length=100)] = ()
    credits: Annotated[tuple[Text, ...], Field(max_length=10)] = ()
    """The notices that the licences of the site's data ask for."""

    @property
    def has_files(self) -> bool:
        return bool(self.heights.file or (self.cover and self.cover.file))

    def portable(self) -> Self:
        """A copy that does not name the folder of its files, which is private."""
        return self.with_files(lambda file: PurePath(file).name)

    def with_files(self, moved: Callable[[str], str]) -> Self:
        """A copy in which the path of each NumPy file has gone through `moved`."""
        changes = {
            key: layer.replace(file=moved(layer.file))
            for key, layer in {"heights": self.heights, "cover": self.cover}.items()
            if layer and layer.file
        }
        return self.replace(**changes) if changes else self

    def launch_named(self, name: str | None) -> Launch:
        """With no name, this is the site's first launch."""
        if name is None:
            return self.launches[0]
        launches = {normal_name(launch.name): launch for launch in self.launches}
        if normal_name(name) not in launches:
            raise InputError(f"{self.name} has no launch {quote(name)}; {suggest(name, launches)}")
        return launches[normal_name(name)]

    @model_validator(mode="after")
    def _places_are_on_the_grid(self) -> Self:
        if len({normal_name(launch.name) for launch in self.launches}) < len(self.launches):
            raise InputError("launches: give each a name of its own")
        spots: dict[str, Spot] = {f"launch {quote(each.name)}": each for each in self.launches}
        spots |= {"landing field": self.landing, "landing target": self.landing.aim}
        for number, obstacle in enumerate(self.obstacles):
            spots |= {
                f"point {at} of obstacles[{number}]": it for at, it in enumerate(obstacle.points)
            }
        grid = self.grid
        for what, spot in spots.items():
            if not grid.covers(spot.east_m, spot.north_m):
                raise InputError(
                    f"the {what} lies outside the grid, which covers east_m {grid.west_m:g} to "
                    f"{grid.east_m:g} and north_m {grid.south_m:g} to {grid.north_m:g}"
                )
        return self

    @model_validator(mode="after")
    def _obstacles_leave_room(self) -> Self:
        if (length_m := sum(each.length_m for each in self.obstacles)) > MAX_OBSTACLES_M:
            raise InputError(
                f"the obstacles are {length_m:.0f} m long in all, over the limit of "
                f"{MAX_OBSTACLES_M:.0f}; their points are metres from the origin"
            )
        for launch, obstacle in product(self.launches, self.obstacles):
            run_m = [launch.ahead_m(step_m) for step_m in range(0, _CLEAR_RUN_M + 1, 10)]
            if any(
                distance_to_line_m(place_m, *stretch_m) < _CLEAR_BESIDE_THE_RUN_M
                for place_m, stretch_m in product(run_m, obstacle.stretches_m)
            ):
                raise InputError(
                    f"{obstacle}, stands on the run of launch {quote(launch.name)}; keep it "
                    f"{_CLEAR_BESIDE_THE_RUN_M:g} m from the run's first {_CLEAR_RUN_M} m"
                )
        return self


def load_site(name_or_path: NameOrPath) -> Site:
    path = SITES.find(name_or_path)
    site = Site.parse(read_named(path), source=path)
    return site.with_files(lambda file: str(path.resolve().parent / file))
