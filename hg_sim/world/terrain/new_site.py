"""Making a site from maps of heights and land cover, in files or on the web, and saving it."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace as with_fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Self

import numpy as np
import rasterio
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from hg_common.errors import InputError, quote, warn
from hg_common.settings import CompassDeg, Number, Settings
from hg_sim.config.catalogue import SITES, FileName, refuse_if_taken
from hg_sim.config.site import Position, Site
from hg_sim.world.terrain.cover import UNKNOWN, CoverGrid
from hg_sim.world.terrain.cover_files import read_cover
from hg_sim.world.terrain.dem import read_dem, read_world_dem
from hg_sim.world.terrain.dem_files import unit_m
from hg_sim.world.terrain.grid import HeightGrid
from hg_sim.world.terrain.site_summary import SiteSummary, summarise
from hg_sim.world.terrain.sites import cover_path, heights_path, save_site, with_clear_launches
from hg_sim.world.terrain.survey import survey_site
from hg_sim.world.terrain.world_tiles import GLO_30, WORLDCOVER, WorldMap, download

_ANGLE_PATTERN = r"\s*([-+\N{MINUS SIGN}]?\d+(?:[.,]\d+)?)\s*\N{DEGREE SIGN}?\s*"
_POSITION = re.compile(
    rf"{_ANGLE_PATTERN}([NS]?)\s*[,;\s]{_ANGLE_PATTERN}([EW]?)\s*", re.IGNORECASE
)

_GEOID_CELL_DEG = 0.25
_MOST_UNKNOWN_SHARE = 0.01
_SURF_CELLS = 25  # so much of a shore may lie in a missing tile


def _typed_position(text: Any) -> Any:
    """Parse `46.85,-113.96`, or the form that maps show: `46.85 N, 113.96 W`."""
    match = _POSITION.fullmatch(str(text)[:100].strip("() "))
    if not match:
        raise InputError(f"should be decimal degrees, such as 46.8524,-113.9634, not {quote(text)}")
    latitude, north_south, longitude, east_west = match.groups()
    return {
        "latitude_deg": _signed(latitude, negative=north_south.upper() == "S"),
        "longitude_deg": _signed(longitude, negative=east_west.upper() == "W"),
    }


def _signed(number: str, *, negative: bool) -> float:
    value = float(number.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    return -abs(value) if negative else value


def _known_unit(typed: str) -> str:
    if not unit_m(typed):
        raise InputError(f"should be m, dm, cm, mm or ft, not {quote(typed)}")
    return typed


def _web_address(typed: str) -> str:
    if not re.fullmatch(r"https?://[^\s?#]+", typed.strip(), re.IGNORECASE):
        raise InputError(f"should be an address that starts with https://, not {quote(typed)}")
    return typed.strip().rstrip("/")


class SiteRequest(Settings):
    name: FileName
    launch: Annotated[Position, BeforeValidator(_typed_position)]
    heading: CompassDeg | None = None
    landing: Annotated[Position, BeforeValidator(_typed_position)] | None = None
    radius_km: Annotated[Number, Field(ge=0.2, le=100)]
    crs: str | None = None
    height_unit: Annotated[str, AfterValidator(_known_unit)] | None = None
    no_sea: bool = False
    dem: tuple[Path, ...] = ()
    cover: tuple[Path, ...] = ()
    dem_source: Annotated[str, AfterValidator(_web_address)] | None = None
    cover_source: Annotated[str, AfterValidator(_web_address)] | None = None

    @property
    def radius_m(self) -> float:
        return 1000.0 * self.radius_km

    @model_validator(mode="after")
    def _one_source_each(self) -> Self:
        if (self.dem and self.dem_source) or (self.cover and self.cover_source):
            raise InputError("give each map either as a file or by its source, not both")
        if not self.dem and (self.crs or self.height_unit or self.no_sea):
            raise InputError(
                "--crs, --height-unit and --no-sea describe a file; name it with --dem"
            )
        return self


def add_site(request: SiteRequest, out: Path | None, *, replace: bool) -> tuple[Path, SiteSummary]:
    path = SITES.place_for(request.name, out, replace=replace)
    if not replace:
        refuse_if_taken(heights_path(path))
        refuse_if_taken(cover_path(path))
    grid, sources = _heights(request), [dem.name for dem in request.dem] or [GLO_30.title]
    notices = [] if request.dem else [GLO_30.credit]
    # A site that is made from the user's files asks nothing of the network.
    if request.cover or request.cover_source or not request.dem:
        cover, cover_notices = _cover(request, grid)
        grid, notices = grid.with_cover(cover), notices + cover_notices
        sources += [each.name for each in request.cover] or [WORLDCOVER.title]
    site = survey_site(request.name, grid, request.launch, request.heading, request.landing)
    made_from = textwrap.shorten(", ".join(sources), 400, placeholder=" and more")
    site = site.replace(
        description=f"Made from {made_from}.",
        geoid_separation_m=geoid_separation_m(request.launch),
        credits=[textwrap.shorten(each, 500) for each in notices[:10]],
    )
    _note_the_clearing(site, grid)
    save_site(path, site, grid)
    return path, summarise(site, grid)


def _heights(request: SiteRequest) -> HeightGrid:
    if request.dem:
        return read_dem(
            request.dem,
            request.launch,
            request.radius_m,
            crs=request.crs,
            height_unit=request.height_unit,
            may_have_sea=not request.no_sea,
        )
    world = with_fields(GLO_30, url=request.dem_source or GLO_30.url)
    with _tiles(world, request, "give an elevation file with --dem") as (tiles, missing):
        if not (tiles and (grid := read_world_dem(tiles, request.launch, request.radius_m))):
            raise _lacks_land(missing)
    return grid


def _cover(request: SiteRequest, grid: HeightGrid) -> tuple[CoverGrid, list[str]]:
    if request.cover:
        cover, notices = read_cover(request.cover, request.launch, request.radius_m, grid)
        if (share := (cover.codes == UNKNOWN).mean()) > _MOST_UNKNOWN_SHARE:
            warn(f"the cover of {share:.0%} of the site is unknown, and is taken for open ground")
        return cover, notices
    world = with_fields(WORLDCOVER, url=request.cover_source or WORLDCOVER.url)
    cure = "give a map with --cover, or make a site with no cover from a file, with --dem"
    with _tiles(world, request, cure) as (tiles, missing):
        if not tiles:
            raise _lacks_land(missing)
        cover, _ = read_cover(tiles, request.launch, request.radius_m, grid)
        if missing and (cover.codes == UNKNOWN).sum() > _SURF_CELLS:
            raise _lacks_land(missing)
    return cover, [WORLDCOVER.credit]


@contextmanager
def _tiles(
    world: WorldMap, request: SiteRequest, cure: str
) -> Iterator[tuple[list[Path], list[str]]]:
    """Yield what `download` returns. An error, in the block too, names the server and the cure."""
    with TemporaryDirectory(prefix="hg_sim_") as folder:
        try:
            yield download(world, request.launch, request.radius_m, Path(folder))
        except InputError as error:
            problem = str(error).replace(f"{folder}/", "")
            raise InputError(
                f"{world.title} at {world.url}: {problem}. No site was made; check the launch and "
                f"try again, or {cure}"
            ) from None


def _lacks_land(missing: list[str]) -> InputError:
    return InputError(
        f"lacks a tile of the land around the launch: there is no {' or '.join(missing[:4])}. "
        "The sea and a few countries have no tiles, and a mirror's address may be wrong"
    )


def _note_the_clearing(site: Site, grid: HeightGrid) -> None:
    if cover := grid.cover:
        cells = (with_clear_launches(cover.codes, cover.layout, site, grid) != cover.codes).sum()
        if cells:
            warn(
                f"the map has trees or buildings in front of the launch; "
                f"{cells * cover.layout.cell_m**2 / 1e4:.2f} hectares of them are flown as grass"
            )


def geoid_separation_m(place: Position) -> float:
    """Return the height of the sea above the WGS 84 ellipsoid.

    egm96.tif holds the 15-minute grid of the EGM96 geoid, by NASA and NIMA and in the public
    domain, rounded to decimetres.
    """
    with rasterio.open(Path(__file__).with_name("egm96.tif")) as grid:
        heights_m = grid.read(1) * grid.scales[0]
    rows, columns = heights_m.shape
    row, share = divmod((90.0 - place.latitude_deg) / _GEOID_CELL_DEG, 1.0)
    along_m = (1.0 - share) * heights_m[int(row)] + share * heights_m[min(int(row) + 1, rows - 1)]
    longitudes_deg = -180.0 + _GEOID_CELL_DEG * np.arange(columns)
    return round(float(np.interp(place.longitude_deg, longitudes_deg, along_m, period=360.0)), 1)
