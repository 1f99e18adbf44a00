"""A regular grid of heights in a site's east-north frame, read bilinearly."""

import hashlib
from array import array
from typing import TYPE_CHECKING, Final

import numpy as np
from numpy.typing import NDArray

from hg_common.errors import InputError
from hg_common.scalars import clamp

if TYPE_CHECKING:
    from hg_sim.config.site import GridLayout

LOWEST_M: Final = -500.0
HIGHEST_M: Final = 9000.0


def heights_hash(heights_m: NDArray[np.float32]) -> str:
    return hashlib.sha256(heights_m.astype("<f4").tobytes()).hexdigest()[:16]


class HeightGrid:
    """Beyond the grid, the height at its edge continues."""

    def __init__(self, layout: "GridLayout", heights_m: NDArray[np.floating]) -> None:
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
        self.hash: Final = heights_hash(self.heights_m)
        self._flat: Final = array("f", self.heights_m.tobytes())
        self._west_m: Final = layout.west_m
        self._north_m: Final = layout.north_m
        self._east_m: Final = layout.east_m
        self._south_m: Final = layout.south_m
        self._cell_m: Final = layout.cell_m
        self._columns: Final = layout.columns
        self._rows: Final = layout.rows

    def covers(self, east_m: float, north_m: float) -> bool:
        return self._west_m <= east_m <= self._east_m and self._south_m <= north_m <= self._north_m

    def height_m(self, east_m: float, north_m: float) -> float:
        across = clamp((east_m - self._west_m) / self._cell_m, 0.0, self._columns - 1.0)
        down = clamp((self._north_m - north_m) / self._cell_m, 0.0, self._rows - 1.0)
        column = min(int(across), self._columns - 2)
        row = min(int(down), self._rows - 2)
        across -= column
        corner = row * self._columns + column
        north_west: float = self._flat[corner]
        north_east: float = self._flat[corner + 1]
        south_west: float = self._flat[corner + self._columns]
        south_east: float = self._flat[corner + self._columns + 1]
        north_edge = north_west + (north_east - north_west) * across
        south_edge = south_west + (south_east - south_west) * across
        return north_edge + (south_edge - north_edge) * (down - row)


def coordinates_m(layout: "GridLayout") -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """East and north of every point of a grid."""
    east_m, north_m = np.meshgrid(
        layout.west_m + layout.cell_m * np.arange(layout.columns, dtype=np.float64),
        layout.north_m - layout.cell_m * np.arange(layout.rows, dtype=np.float64),
    )
    return east_m, north_m
