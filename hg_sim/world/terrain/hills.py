"""The built-in hills.

Only sums, products and interpolation are used, and the result is rounded to a centimetre, so that
a seed gives the same ground on every machine.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hg_sim.config.site import Generator, GridLayout
from hg_sim.world.terrain.grid import coordinates_m
from hg_sim.world.terrain.noise import Field, fractal, ramp

HILLS_VERSION = 1
"""Raise this with any change to the result, since cached hills go by it."""

_ROWS_IN_A_STRIP = 24


@dataclass(frozen=True)
class _Hill:
    """A ridge that runs north and south, with its launch at the origin, facing west."""

    valley_m: float
    slopes: tuple[tuple[float, float], ...]
    """Pairs of metres east of the launch, and the eastward slope there."""
    half_length_m: float
    field_east_m: float
    field_radius_m: float
    feature_m: float
    """The size of the hill's spurs and gullies."""


_HILLS: dict[Generator, _Hill] = {
    "ridge": _Hill(
        valley_m=200.0,
        slopes=(
            (-960, 0.0),
            (-840, 0.08),
            (-620, 0.38),
            (-400, 0.62),
            (-120, 0.62),
            (-50, 0.384),
            (12, 0.384),
            (70, 0.0),
            (170, -0.12),
            (350, -0.45),
            (760, -0.45),
            (1250, -0.1),
            (1700, 0.0),
        ),
        half_length_m=3400.0,
        field_east_m=-1150.0,
        field_radius_m=300.0,
        feature_m=450.0,
    ),
    "training_hill": _Hill(
        valley_m=120.0,
        slopes=(
            (-125, 0.0),
            (-95, 0.15),
            (-55, 0.375),
            (6, 0.375),
            (22, 0.0),
            (70, -0.06),
            (200, -0.12),
            (420, 0.0),
        ),
        half_length_m=620.0,
        field_east_m=-240.0,
        field_radius_m=130.0,
        feature_m=90.0,
    ),
}


def generate(generator: Generator, seed: int, layout: GridLayout) -> NDArray[np.float32]:
    east_m, north_m = coordinates_m(layout)
    heights_m = np.zeros(east_m.shape, np.float32)
    if generator != "flat":
        # Work in strips, so that the temporary arrays are small and stay in the CPU's cache.
        for top in range(0, layout.rows, _ROWS_IN_A_STRIP):
            strip = slice(top, top + _ROWS_IN_A_STRIP)
            heights_m[strip] = _heights_m(_HILLS[generator], seed, east_m[strip], north_m[strip])
    return heights_m


def _heights_m(hill: _Hill, seed: int, east_m: Field, north_m: Field) -> Field:
    size_m = hill.feature_m

    def noise(layer: int, east_scale: float, north_scale: float, octaves: int) -> Field:
        across, along = east_m / (east_scale * size_m), north_m / (north_scale * size_m)
        return fractal(seed, layer, across, along, octaves)

    # The launch run and the landing field are left as designed, whatever the seed.
    wild = ramp(np.sqrt(east_m * east_m + north_m * north_m), 0.12 * size_m, 0.9 * size_m)
    to_field_m = east_m - hill.field_east_m
    from_field_m = np.sqrt(to_field_m * to_field_m + north_m * north_m)
    wild *= ramp(from_field_m, hill.field_radius_m, 2.5 * hill.field_radius_m)
    far = ramp(np.abs(north_m), 0.2 * hill.half_length_m, 0.8 * hill.half_length_m)

    meander_m = size_m * 1.5 * far * noise(0, 9.0, 2.6, 2)
    section_m = east_m + wild * (meander_m + size_m * 0.22 * (0.35 + far) * noise(1, 2.0, 0.9, 3))
    rise_m = _cross_section_m(hill, section_m)
    height_m = _cross_section_m(hill, np.zeros(1))
    # Gullies are the creases of folded noise, deepest half-way down either flank.
    flank = np.clip(4.0 * rise_m * (height_m - rise_m) / (height_m * height_m), 0.0, 1.0)
    creases = np.clip(1.0 - 1.1 * np.abs(noise(2, 2.2, 0.85, 2)), 0.0, 1.0)
    rise_m -= wild * flank * height_m * 0.15 * (0.55 + far) * (creases * creases - 0.45)
    ends = 1.0 - ramp(
        np.abs(north_m + 0.6 * size_m * noise(3, 1.2, 2.0, 3)),
        0.35 * hill.half_length_m,
        hill.half_length_m,
    )
    summits = 1.0 + 0.45 * far * noise(4, 2.2, 1.5, 3)

    outskirts = ramp(from_field_m, 2.0 * size_m, 7.0 * size_m)
    rolling_m = height_m * (0.02 + 0.16 * outskirts) * noise(5, 2.4, 2.4, 5)
    return np.round(hill.valley_m + rise_m * ends * summits + wild * rolling_m, 2)


def _cross_section_m(hill: _Hill, east_m: Field) -> Field:
    """Return the height above the valley. The lee slope is scaled to end at valley level."""
    knots_m, slopes = np.array(hill.slopes).T
    steps_m = np.arange(knots_m[0], knots_m[-1] + 1.0)
    rises_m = np.interp(steps_m, knots_m, slopes)
    falling = rises_m < 0.0
    rises_m[falling] *= -np.cumsum(rises_m[~falling])[-1] / np.cumsum(rises_m[falling])[-1]
    return np.interp(east_m, steps_m, np.cumsum(rises_m))
