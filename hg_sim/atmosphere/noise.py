"""Smooth noise in three dimensions, with a variance of one at every point."""

import functools
import math
from typing import Final

import numpy as np

from hg_sim.hashing import uniform

_SIZE: Final = 1 << 16
# The lattice winds through one table, and repeats no closer than 40 cells in any direction.
_ROW: Final = 41
_LAYER: Final = 1777
_CHANNEL: Final = 9109


class Noise:
    """`move_to` a place, in cells of the lattice, then read as many channels there as needed."""

    def __init__(self, seed: int) -> None:
        self._values: Final = _lattice(seed)
        self._corner = 0
        self._x = self._y = self._z = 0.0
        self._gain = 1.0

    def move_to(self, x: float, y: float, z: float) -> None:
        column, row, layer = math.floor(x), math.floor(y), math.floor(z)
        self._corner = column + _ROW * row + _LAYER * layer
        x, y, z = x - column, y - row, z - layer
        self._x = x = x * x * (3.0 - 2.0 * x)
        self._y = y = y * y * (3.0 - 2.0 * y)
        self._z = z = z * z * (3.0 - 2.0 * z)
        # A mean of corners varies less than a corner does, by the sum of its squared weights.
        self._gain = 1.0 / math.sqrt(
            (1.0 - 2.0 * x * (1.0 - x)) * (1.0 - 2.0 * y * (1.0 - y)) * (1.0 - 2.0 * z * (1.0 - z))
        )

    def read(self, channel: int) -> float:
        values, x, y = self._values, self._x, self._y
        at = (self._corner + _CHANNEL * channel) % _SIZE
        south = values[at] + (values[at + 1] - values[at]) * x
        north = values[at + _ROW] + (values[at + _ROW + 1] - values[at + _ROW]) * x
        below = south + (north - south) * y
        at += _LAYER
        south = values[at] + (values[at + 1] - values[at]) * x
        north = values[at + _ROW] + (values[at + _ROW + 1] - values[at + _ROW]) * x
        above = south + (north - south) * y
        return (below + (above - below) * self._z) * self._gain


@functools.lru_cache(maxsize=2)
def _lattice(seed: int) -> list[float]:
    """Sums of three uniform numbers: bell-shaped, and never beyond three deviations."""
    places = np.arange(_SIZE + _LAYER + _ROW + 1) % _SIZE
    first, second, third = (uniform(seed, -1, draw, places) for draw in range(3))
    values: list[float] = (2.0 * (first + second + third) - 3.0).tolist()
    return values
