"""A regular grid of heights in a site's east-north frame, read bilinearly."""

import hashlib
from typing import TYPE_CHECKING, Any, Final, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hg_common.errors import InputError
from hg_common.scalars import Square, bilinear, clamp, in_cell
from hg_sim.world.terrain.cover import UNKNOWN, Axis, CoverGrid

if TYPE_CHECKING:
    from hg_sim.config.site import GridLayout

LOWEST_M: Final = -500.0
HIGHEST_M: Final = 9000.0
_SLOT_MASK: Final = (1 << 12) - 1


class GridHashes(NamedTuple):
    """They identify a site's heights and cover in messages. A request may leave either out."""

    grid_hash: str | None = None
    cover_hash: str | None = None


def heights_hash(heights_m: NDArray[np.float32]) -> str:
    return hashlib.sha256(np.ascontiguousarray(heights_m, "<f4").data).hexdigest()[:16]


class _GridCell:
    def __init__(self, number: int, column: int, row: int, heights_m: Square) -> None:
        self.column: Final = float(column)
        self.row: Final = float(row)
        self.number: Final = number
        self.heights_m: Final = heights_m


class HeightGrid:
    """Heights in metres, with the land cover on them. Outside, the nearest edge's height goes on.

    Recently read cells are cached, since indexing the array costs more than the interpolation.
    """

    def __init__(
        self, layout: "GridLayout", heights_m: NDArray[np.floating], cover: CoverGrid | None = None
    ) -> None:
        if heights_m.shape != (layout.rows, layout.columns):
            raise InputError(
                f"the grid has {layout.rows} rows of {layout.columns}, "
                f"but the heights have the shape {heights_m.shape}"
            )
        if not np.all((heights_m >= LOWEST_M) & (heights_m <= HIGHEST_M)):
            raise InputError(f"every height must lie between {LOWEST_M:g} and {HIGHEST_M:g} m")
        self.layout: Final = layout
        # Rounded to what an Image message carries, so that every node and bag has the same ground.
        self.heights_m: Final = np.array(heights_m, np.float32, order="C")
        self.heights_m.flags.writeable = False
        self.lowest_m: Final = float(self.heights_m.min())
        self.top_m: Final = float(self.heights_m.max())
        self.hash: Final = heights_hash(self.heights_m)
        self.cover: Final = cover
        self.hashes: Final = GridHashes(self.hash, cover.hash if cover else None)
        self._flat: Final[Any] = self.heights_m.ravel().data
        self._newest_cell = _GridCell(-1, -2, -2, (0.0, 0.0, 0.0, 0.0))
        self._cached_cells: Final = [self._newest_cell] * (_SLOT_MASK + 1)
        self._west_m: Final = layout.west_m
        self._north_m: Final = layout.north_m
        self._east_m: Final = layout.east_m
        self._south_m: Final = layout.south_m
        self._cell_m: Final = layout.cell_m
        self._columns: Final = layout.columns
        self._last_column: Final = layout.columns - 1.0
        self._last_row: Final = layout.rows - 1.0

    def covers(self, east_m: float, north_m: float) -> bool:
        return self._west_m <= east_m <= self._east_m and self._south_m <= north_m <= self._north_m

    def height_m(self, east_m: float, north_m: float) -> float:
        across = clamp((east_m - self._west_m) / self._cell_m, 0.0, self._last_column)
        down = clamp((self._north_m - north_m) / self._cell_m, 0.0, self._last_row)
        cell = self._newest_cell
        if not (in_cell(across, cell.column) and in_cell(down, cell.row)):
            cell = self._newest_cell = self._cell_at(across, down)
        return bilinear(cell.heights_m, across - cell.column, down - cell.row)

    def slope(self, east_m: float, north_m: float) -> tuple[float, float]:
        """The rise per metre east and north, over 100 m."""
        return (
            (self.height_m(east_m + 50.0, north_m) - self.height_m(east_m - 50.0, north_m)) / 100.0,
            (self.height_m(east_m, north_m + 50.0) - self.height_m(east_m, north_m - 50.0)) / 100.0,
        )

    def cover_at(self, east_m: float, north_m: float) -> int:
        return UNKNOWN if self.cover is None else self.cover.code_at(east_m, north_m)

    def highest_m(self, east_m: float, north_m: float, reach_m: float) -> float:
        """No ground is higher than this in the square that reaches so far from a place."""
        left = int(clamp((east_m - reach_m - self._west_m) / self._cell_m, 0.0, self._last_column))
        right = int(clamp((east_m + reach_m - self._west_m) / self._cell_m, 0.0, self._last_column))
        top = int(clamp((self._north_m - north_m - reach_m) / self._cell_m, 0.0, self._last_row))
        bottom = int(clamp((self._north_m - north_m + reach_m) / self._cell_m, 0.0, self._last_row))
        return float(self.heights_m[top : bottom + 2, left : right + 2].max())

    def heights_at(self, easts_m: Axis, norths_m: Axis) -> NDArray[np.float64]:
        """The heights on another grid, with a row for each of `norths_m`."""
        across = np.clip((easts_m - self._west_m) / self._cell_m, 0.0, self._last_column)
        down = np.clip((self._north_m - norths_m) / self._cell_m, 0.0, self._last_row)
        return _between_rows(_between_rows(self.heights_m, down).T, across).T

    def with_cover(self, cover: CoverGrid | None) -> "HeightGrid":
        return HeightGrid(self.layout, self.heights_m, cover)

    def __reduce__(self) -> tuple[object, ...]:
        return HeightGrid, (self.layout, self.heights_m, self.cover)

    def _cell_at(self, across: float, down: float) -> _GridCell:
        column = int(min(across, self._last_column - 1.0))
        row = int(min(down, self._last_row - 1.0))
        number = row * self._columns + column
        cell = self._cached_cells[number & _SLOT_MASK]
        if cell.number != number:
            flat, below = self._flat, number + self._columns
            heights_m = flat[number], flat[number + 1], flat[below], flat[below + 1]
            cell = _GridCell(number, column, row, heights_m)
            self._cached_cells[number & _SLOT_MASK] = cell
        return cell


def _between_rows(values: NDArray[Any], places: NDArray[np.float64]) -> NDArray[np.float64]:
    rows = np.minimum(places.astype(np.intp), len(values) - 2)
    shares = (places - rows)[:, None]
    return np.asarray(values[rows] * (1.0 - shares) + values[rows + 1] * shares)


def axes_m(layout: "GridLayout") -> tuple[Axis, Axis]:
    """Return how far east each column of a grid lies, and how far north each row."""
    return (
        layout.west_m + layout.cell_m * np.arange(layout.columns, dtype=np.float64),
        layout.north_m - layout.cell_m * np.arange(layout.rows, dtype=np.float64),
    )


def coordinates_m(layout: "GridLayout") -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the east and north coordinates of every point of a grid."""
    east_m, north_m = np.meshgrid(*axes_m(layout), copy=False)
    return east_m, north_m


def highest_within(values: NDArray[Any], cells: float) -> NDArray[Any]:
    """Return the maximum in a square that reaches `cells` from each point."""
    reach = max(1, round(cells))
    highest = np.pad(values, reach, mode="edge")
    for axis in (0, 1):
        highest = sliding_window_view(highest, 2 * reach + 1, axis=axis).max(axis=-1)
    return highest
