"""Copying the part of a worldwide map that a site needs, from its tiles on a web server."""

import itertools
import math
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import rasterio
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from rasterio.io import DatasetReader
from rasterio.transform import Affine
from rasterio.windows import Window

from hg_common.errors import InputError
from hg_common.progress import tell_progress
from hg_sim.config.site import Position

ANSWER_WITHIN_S = 30
ALL_WITHIN_S = 300
"""Each map gets this long, and then no further request is made."""
_MARGIN = 1.02
_MARGIN_M = 150.0
_PIXELS_ACROSS = 2000
_ROWS_AT_ONCE = 128

_Bounds = tuple[float, float, float, float]
"""West, south, east and north, in degrees. West and east may lie beyond 180."""


@dataclass(frozen=True)
class WorldMap:
    title: str
    url: str
    tile_deg: int
    tile_path: str
    """With `{south}` and `{west}` for the tile's corner, such as N46 and W114."""
    credit: str

    def path_of(self, south_deg: int, west_deg: int) -> str:
        west_deg = (west_deg + 180) % 360 - 180
        return self.tile_path.format(
            south=f"{'S' if south_deg < 0 else 'N'}{abs(south_deg):02d}",
            west=f"{'W' if west_deg < 0 else 'E'}{abs(west_deg):03d}",
        )


GLO_30 = WorldMap(
    "Copernicus GLO-30",
    "https://copernicus-dem-30m.s3.amazonaws.com",
    1,
    "Copernicus_DSM_COG_10_{south}_00_{west}_00_DEM/"
    "Copernicus_DSM_COG_10_{south}_00_{west}_00_DEM.tif",
    "Produced using Copernicus WorldDEM-30 \N{COPYRIGHT SIGN} DLR e.V. 2010-2014 and "
    "\N{COPYRIGHT SIGN} Airbus Defence and Space GmbH 2014-2018 provided under COPERNICUS by the "
    "European Union and ESA; all rights reserved",
)
WORLDCOVER = WorldMap(
    "ESA WorldCover",
    "https://esa-worldcover.s3.eu-central-1.amazonaws.com/v200/2021/map",
    3,
    "ESA_WorldCover_10m_2021_v200_{south}{west}_Map.tif",
    "\N{COPYRIGHT SIGN} ESA WorldCover project 2021 / Contains modified Copernicus Sentinel data "
    "(2021) processed by ESA WorldCover consortium; CC BY 4.0",
)


def download(
    world: WorldMap, centre: Position, radius_m: float, folder: Path
) -> tuple[list[Path], list[str]]:
    """Write the needed window of each tile into `folder`. Returns those, and the missing tiles.

    The open sea has no tiles, so it is for the caller to say whether one should have been there.
    """
    missing = []
    west, south, east, north = bounds = _bounds_deg(centre, radius_m)
    size = world.tile_deg
    corners = list(itertools.product(_edges(south, north, size), _edges(west, east, size)))
    work, give_up_s = f"Downloading from {world.title}", time.monotonic() + ALL_WITHIN_S

    def note(tiles_done: float) -> None:
        if time.monotonic() > give_up_s:
            raise InputError(f"took over {ALL_WITHIN_S} s")
        tell_progress(work, tiles_done / len(corners))

    with rasterio.Env(
        GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR",
        GDAL_HTTP_CONNECTTIMEOUT=ANSWER_WITHIN_S,
        GDAL_HTTP_TIMEOUT=ANSWER_WITHIN_S,
        GDAL_CACHEMAX=64,
    ):
        for done, (south_deg, west_deg) in enumerate(corners):
            note(done)
            path = world.path_of(south_deg, west_deg)
            copy = folder / Path(path).name
            try:
                with _opened(f"{world.url}/{path}") as tile:
                    _copy(tile, bounds, copy, lambda share: note(done + share))  # noqa: B023
            except RasterioError as error:
                if "response code: 404" not in str(error):
                    raise InputError(f"{copy.name} {_fault(error)}") from None
                missing.append(path)
    return sorted(folder.glob("*.tif")), missing


def _opened(url: str) -> DatasetReader:
    """GDAL opens a file whose header was cut short, and leaves out what it could not read."""
    with warnings.catch_warnings(action="ignore", category=NotGeoreferencedWarning):
        tile = rasterio.open(f"/vsicurl/{url}", driver="GTiff")
    if not tile.crs or tile.transform.is_identity:
        tile.close()
        raise RasterioError
    return tile


def _copy(tile: DatasetReader, bounds: _Bounds, path: Path, note: Callable[[float], None]) -> None:
    """A large window is thinned out, for which GDAL reads the tile's coarser copies."""
    west, south, east, north = bounds
    turns_deg = 360.0 * round((tile.bounds.left - west) / 360.0)
    top, left = tile.index(west + turns_deg, north)
    bottom, right = tile.index(east + turns_deg, south)
    step = 2 ** max(0, math.ceil(math.log2((north - south) / tile.res[1] / _PIXELS_ACROSS)))
    step = math.gcd(step, tile.width, tile.height)  # so that the copies of two tiles still meet
    left, top = max(0, left // step), max(0, top // step)
    width = min(tile.width // step, right // step + 1) - left
    height = min(tile.height // step, bottom // step + 1) - top
    if width <= 0 or height <= 0:
        return
    across_deg, down_deg = step * tile.res[0], step * tile.res[1]
    corner_deg = tile.bounds.left + left * across_deg, tile.bounds.top - top * down_deg
    transform = Affine(across_deg, 0.0, corner_deg[0], 0.0, -down_deg, corner_deg[1])
    profile = {"crs": tile.crs, "dtype": tile.dtypes[0], "nodata": tile.nodata}
    with rasterio.open(
        path, "w", "GTiff", width, height, 1, transform=transform, **profile
    ) as copy:
        for row in range(0, height, _ROWS_AT_ONCE):
            rows = min(_ROWS_AT_ONCE, height - row)
            strip = Window(left * step, (top + row) * step, width * step, rows * step)
            values = tile.read(1, window=strip, out_shape=(rows, width))
            copy.write(values, 1, window=Window(0, row, width, rows))
            note((row + rows) / height)


def _fault(error: RasterioError) -> str:
    text = str(error)
    if "CURL error" in text or "response code" in text:
        return f"could not be fetched: {text.rstrip('.')}"
    return "did not arrive as a whole GeoTIFF"


def _bounds_deg(centre: Position, radius_m: float) -> _Bounds:
    frame = centre.frame
    sides_m = np.array([-1.0, 0.0, 1.0]) * (_MARGIN * radius_m + _MARGIN_M)
    latitudes, longitudes = zip(
        *itertools.starmap(frame.geographic, itertools.product(sides_m, sides_m)), strict=True
    )
    offsets = [math.remainder(each - centre.longitude_deg, 360.0) for each in longitudes]
    middle = centre.longitude_deg
    return middle + min(offsets), min(latitudes), middle + max(offsets), max(latitudes)


def _edges(low_deg: float, high_deg: float, tile_deg: int) -> range:
    return range(tile_deg * math.floor(low_deg / tile_deg), math.floor(high_deg) + 1, tile_deg)
