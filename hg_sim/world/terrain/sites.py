"""A site's heights and land cover: loading them, and saving a site with them."""

import functools
import math
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import yaml
from numpy.typing import NDArray

from hg_common.errors import InputError
from hg_common.files import replacing
from hg_sim.config.site import Generator, GridLayout, LandingField, Site
from hg_sim.world.disk_cache import cached
from hg_sim.world.terrain.countryside import countryside
from hg_sim.world.terrain.cover import BUILT_UP, GRASS, TREES, Codes, CoverGrid
from hg_sim.world.terrain.grid import HeightGrid, coordinates_m
from hg_sim.world.terrain.hills import HILLS_VERSION, generate

_CLEARED_AROUND_M = 25.0
_CLEARED_AHEAD_M = 300.0
_CLEARING_WIDENS = 0.35  # metres to each side, for each metre ahead
_POOREST_GLIDE_RATIO = 5.0
_TREETOPS_CLEARED_M = 35.0

Grid = TypeVar("Grid")


def load_grid(site: Site) -> HeightGrid:
    """The site's heights, with its cover if it has one."""
    return _loaded(site) if site.has_files else _generated(site)


def load_cover(site: Site, grid: HeightGrid) -> CoverGrid | None:
    """The site's cover, with no tree or building in the way of a launch or on the field."""
    if not (source := site.cover):
        return None
    if source.file:
        codes = _read(source.file, "land cover", functools.partial(CoverGrid, source.grid)).codes
    else:
        codes = countryside(site, grid, source.grid, source.seed)
    codes = with_clear_launches(codes, source.grid, site, grid)
    return CoverGrid(source.grid, _with_clear_field(codes, source.grid, site.landing))


def _with_clear_field(codes: Codes, layout: GridLayout, field: LandingField) -> Codes:
    """Turn the trees and buildings on the landing field into grass, since maps are coarse."""
    easts_m, norths_m = coordinates_m(layout)
    is_near = np.hypot(easts_m - field.east_m, norths_m - field.north_m) <= field.reach_m + 1.0
    cleared = codes.copy()
    for row, column in np.argwhere(is_near & ((codes == TREES) | (codes == BUILT_UP))):
        if field.contains(easts_m.item(row, column), norths_m.item(row, column)):
            cleared[row, column] = GRASS
    return cleared


def with_clear_launches(codes: Codes, layout: GridLayout, site: Site, grid: HeightGrid) -> Codes:
    """Turn trees and buildings into grass, in a fan ahead of each launch, up to a poor glide."""
    rows, columns = np.nonzero((codes == TREES) | (codes == BUILT_UP))
    easts_m, norths_m = (each[rows, columns] for each in coordinates_m(layout))
    around_m, cleared = _CLEARED_AROUND_M + 0.7 * layout.cell_m, codes.copy()
    for launch in site.launches:
        heading_rad, launch_m = math.radians(launch.heading_deg), grid.height_m(*launch.place_m)
        # Rounded, since the last bit of a sine can differ between machines.
        east, north = round(math.sin(heading_rad), 6), round(math.cos(heading_rad), 6)
        ahead_m = (easts_m - launch.east_m) * east + (norths_m - launch.north_m) * north
        aside_m = (easts_m - launch.east_m) * north - (norths_m - launch.north_m) * east
        in_fan = np.abs(aside_m) < around_m + _CLEARING_WIDENS * np.maximum(ahead_m, 0.0)
        for at in np.flatnonzero(in_fan & (ahead_m > -around_m) & (ahead_m < _CLEARED_AHEAD_M)):
            glide_m = launch_m - ahead_m.item(at) / _POOREST_GLIDE_RATIO
            ground_m = grid.height_m(easts_m.item(at), norths_m.item(at))
            if ahead_m[at] < around_m or glide_m - ground_m < _TREETOPS_CLEARED_M:
                cleared[rows[at], columns[at]] = GRASS
    return cleared


def heights_path(site_path: Path) -> Path:
    return site_path.with_suffix(".npy")


def cover_path(site_path: Path) -> Path:
    return site_path.with_suffix(".cover.npy")


def save_site(path: Path, site: Site, grid: HeightGrid) -> None:
    """Write the site as YAML, and its heights and its cover as NumPy files beside it."""
    values = site.model_dump(mode="json", exclude_none=True)
    values = {key: value for key, value in values.items() if value != []}
    if site.landing.outline:
        del values["landing"]["radius_m"]  # editing it would change nothing
    values["heights"] = {"file": heights_path(path).name}
    arrays: dict[Path, NDArray[Any]] = {heights_path(path): grid.heights_m}
    if grid.cover:
        values["cover"] = {"file": cover_path(path).name, "grid": grid.cover.layout.model_dump()}
        arrays[cover_path(path)] = grid.cover.codes
    text = yaml.safe_dump(values, sort_keys=False, default_flow_style=None, allow_unicode=True)
    with replacing(path) as site_scratch, ExitStack() as others:
        site_scratch.write_text(text, encoding="utf-8")
        for array_path, array in arrays.items():
            with others.enter_context(replacing(array_path)).open("wb") as file:
                np.save(file, array)
    if not grid.cover:
        cover_path(path).unlink(missing_ok=True)  # of a site that this one replaces


def _loaded(site: Site) -> HeightGrid:
    source = site.heights
    if source.generator:
        grid = HeightGrid(site.grid, _generated_heights_m(source.generator, source.seed, site.grid))
    else:
        grid = _read(str(source.file), "heights", functools.partial(HeightGrid, site.grid))
    return grid.with_cover(load_cover(site, grid)) if site.cover else grid


_generated = functools.lru_cache(maxsize=4)(_loaded)


def _generated_heights_m(
    generator: Generator, seed: int, layout: GridLayout
) -> NDArray[np.float32]:
    """A hill takes half a second to generate, and every node of a graph needs it."""
    name = f"{generator}{HILLS_VERSION}_seed{seed}_{layout.label}"
    shape = layout.rows, layout.columns
    return cached("heights", name, shape, lambda: generate(generator, seed, layout)).values


def _read(file: str, what: str, as_grid: Callable[[Any], Grid]) -> Grid:
    try:
        # Mapped, so that a file of the wrong size is refused before it is read.
        return as_grid(np.lib.format.open_memmap(file, mode="r"))
    except OSError as error:
        problem = f"cannot be read: {error.strerror}; keep it beside the site's file"
    except InputError as error:
        problem = str(error)
    except (ValueError, TypeError):
        problem = f"is not a whole NumPy file of {what}; make the site again with `hgsim site add`"
    raise InputError(f"{file}: {problem}")
