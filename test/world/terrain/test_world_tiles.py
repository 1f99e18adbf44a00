"""`site add` with no file. Every source here is a stand-in on loopback."""

from pathlib import Path

import numpy as np
import pytest

from hg_sim import InputError, Simulation, load_scenario
from hg_sim.config.site import load_site
from hg_sim.world.terrain import cover, world_tiles
from hg_sim.world.terrain.new_site import SiteRequest, add_site
from hg_sim.world.terrain.sites import load_grid
from support.commands import hgsim
from support.dems import hill_m
from support.piloted import flight
from support.sockets import LOOPBACK, free_port
from support.tiles import serving, write_tiles

BY_A_CORNER = 47.998, -113.997  # of four tiles of each map
OUT = Path("site/hill.yaml")


def valley(east_m, north_m):
    """Woods at the foot of the hill, a lake to their south, and grass."""
    codes = np.where((east_m < -900) & (east_m > -1250), cover.TREES, cover.GRASS)
    speckles = np.random.default_rng(0).choice([cover.GRASS, cover.CROPS], codes.shape)
    codes = np.where(east_m < -2000, speckles, codes)  # so that a tile takes several requests
    return np.where((east_m < -900) & (north_m < -500), cover.WATER, codes)


def slope_m(east_m, north_m):
    return 1000 + 0.4 * east_m + 0.05 * north_m


@pytest.fixture(scope="module")
def tiles(tmp_path_factory):
    return write_tiles(tmp_path_factory.mktemp("tiles"), BY_A_CORNER, hill_m, valley)


def added(url, launch=BY_A_CORNER):
    OUT.parent.mkdir(exist_ok=True)
    request = {"name": "hill", "launch": "{},{}".format(*launch), "radius_km": 1.8}
    request |= {"dem_source": url, "cover_source": url}
    add_site(SiteRequest.parse(request), OUT, replace=False)
    return load_grid(load_site(OUT))


def test_a_site_is_made_from_its_coordinates_and_flown_with_no_network(tiles):
    with serving(tiles) as url:
        sources = "--dem-source", url, "--cover-source", f"{url}/"
        made = hgsim(
            "site", "add", "hill", "--launch", "47.998,-113.997", "--radius-km", 1.8, *sources
        )
    assert "Downloading from Copernicus GLO-30" in made.stderr
    assert "Downloading from ESA WorldCover" in made.stderr
    site = load_site("hill")
    assert ["DLR e.V." in site.credits[0], "CC BY 4.0" in site.credits[1]] == [True, True]
    assert all(
        " ".join(credit.split()[:4]) in " ".join(made.stdout.split()) for credit in site.credits
    )
    grid = Simulation(load_scenario(site="hill")).grid
    assert [grid.cover_at(*at) for at in [(-1000, 900), (-1000, -900), (-1500, 900), (0, 0)]] == [
        cover.TREES,
        cover.WATER,
        cover.GRASS,
        cover.GRASS,
    ]
    assert site.landing.east_m < -1250 - 8 * 20  # a glide of 8 to 1 passes over the trees
    assert all(grid.cover_at(*corner_m) == cover.GRASS for corner_m in site.landing.edge_m)
    landing = flight(site="hill").landing
    assert (landing.grade, landing.in_field) == ("soft", True)


@pytest.mark.filterwarnings("ignore:found no level field")
@pytest.mark.parametrize(
    "launch",
    [BY_A_CORNER, (50.001, 9.002), (-0.003, 0.001), (-17.999, 179.998)],
    ids=["corner", "fewer_columns", "equator_and_greenwich", "date_line"],
)
def test_tiles_join_without_a_seam(tmp_path, launch):
    tiles = write_tiles(tmp_path / "tiles", launch, slope_m, lambda east_m, _: 30 + 0 * east_m)
    with serving(tiles) as url:
        grid = added(url, launch)
    east_m, north_m = np.meshgrid(*[np.arange(-1790, 1790, 7.0)] * 2)
    heights_m = grid.heights_at(east_m[0], north_m[:, 0])
    assert np.abs(heights_m - slope_m(east_m, north_m)).max() < 0.1
    assert grid.cover.shares() == {"grass": 1}


def test_where_the_ocean_has_no_tile_there_is_sea(tmp_path):
    launch = 46.5, -113.983  # the tiles' edge lies 1300 m to the west

    def coast_m(east_m, _):
        return np.clip(150 + 0.4 * east_m, 4, 200) * (east_m > -1000)

    def shore(east_m, _):
        return np.select([east_m > -1000, east_m > -1250], [cover.GRASS, cover.WATER])

    tiles = write_tiles(tmp_path / "tiles", launch, coast_m, shore)
    assert len(list(tiles.rglob("*.tif"))) == 2
    with serving(tiles) as url:
        grid = added(url, launch)
    for east_m in (-1100, -1280, -1700):
        assert (grid.height_m(east_m, 0), grid.cover_at(east_m, 0)) == (0, cover.WATER)
    assert all(grid.cover_at(*at_m) == cover.GRASS for at_m in load_site(OUT).landing.edge_m)


def test_slow_answers_give_the_same_site(tiles):
    with serving(tiles, {"W115": "slow"}) as url:
        assert added(url).height_m(-500, 900) == pytest.approx(hill_m(-500, 900), abs=0.05)


@pytest.mark.parametrize("tile", ["N48_00_W115", "N45W117"], ids=["heights", "cover"])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (404, "lacks a tile of the land around the launch"),
        (403, "could not be fetched.*403"),
        (503, "could not be fetched.*503"),
        ("silent", "could not be fetched.*timed out"),
        ("cut", "did not arrive as a whole GeoTIFF"),
        ("cut after the header", "did not arrive as a whole GeoTIFF"),
        ("page", "did not arrive as a whole GeoTIFF"),
    ],
)
def test_a_fault_is_named_with_the_cure_and_nothing_is_written(
    tiles, monkeypatch, tile, fault, cause
):
    if fault == "silent":
        monkeypatch.setattr(world_tiles, "ANSWER_WITHIN_S", 2)
    with serving(tiles, {tile: fault}) as url, pytest.raises(InputError, match=cause) as refused:
        added(url)
    assert url in str(refused.value)
    assert "--dem" in str(refused.value)
    assert not list(OUT.parent.iterdir())


def test_a_missing_tile_is_noticed_though_the_site_holds_only_a_corner_of_it(tmp_path):
    launch = 47.986, -113.979
    tiles = write_tiles(tmp_path / "tiles", launch, hill_m, valley)
    with (
        serving(tiles, {"N48W117": 404}) as url,
        pytest.raises(InputError, match=r"no ESA.*N48W117"),
    ):
        added(url, launch)


def test_a_download_that_drags_on_is_given_up(tiles, monkeypatch):
    monkeypatch.setattr(world_tiles, "ALL_WITHIN_S", 0.5)
    with (
        serving(tiles, {"DEM": "slow"}) as url,
        pytest.raises(InputError, match=r"took over.*--dem"),
    ):
        added(url)


def test_a_launch_at_sea_and_a_server_that_is_not_there(tiles):
    with (
        serving(tiles) as url,
        pytest.raises(InputError, match=r"there is no .*N29_00_W041.*The sea"),
    ):
        added(url, (30.0, -40.0))
    with pytest.raises(InputError, match=r"could not be fetched.*--dem"):
        added(f"http://{LOOPBACK}:{free_port()}")
