"""Land cover: from a map's file, in a site's file, and on the built-in sites."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest
import rasterio
from hypothesis import given
from hypothesis import strategies as st

from hg_sim import InputError, InputWarning
from hg_sim.config.catalogue import SITES
from hg_sim.config.site import GridLayout, Site, load_site
from hg_sim.world.obstacles.collisions import Obstacles
from hg_sim.world.obstacles.skyline import Skyline
from hg_sim.world.terrain import cover
from hg_sim.world.terrain.new_site import SiteRequest, add_site
from hg_sim.world.terrain.sites import load_grid
from support import ROOT
from support.commands import hgsim, report
from support.dems import LAUNCH, write_dem

OUT = Path("hill.yaml")
BANDS_M = [1500, 900, 300, -300, -900]  # from north to south


def banded(codes):
    return lambda east_m, north_m: np.select(
        [north_m > at - 300 for at in BANDS_M], codes, codes[-1]
    )


def cover_file(codes_at, name="cover.tif", **more):
    return write_dem(name, heights=codes_at, dtype="uint8", **more)


def added(*covers, **more):
    request = {"name": "hill", "launch": LAUNCH, "radius_km": 2, "cover": covers}
    request |= {"dem": [write_dem("dem.tif")]} | more
    add_site(SiteRequest.parse(request), OUT, replace=True)
    return load_site(OUT)


@pytest.mark.parametrize(
    ("codes", "where"),
    [
        ([10, 50, 30, 40, 80], {"crs": "EPSG:4326", "cell": 0.0003}),
        ([42, 23, 71, 82, 11], {"crs": "EPSG:5070"}),
    ],
    ids=["worldcover", "nlcd"],
)
def test_both_legends_give_the_same_cover_in_the_same_places(codes, where):
    grid = load_grid(added(cover_file(banded(codes), **where)))
    wanted = [cover.TREES, cover.BUILT_UP, cover.GRASS, cover.CROPS, cover.WATER]
    for east_m, off_m in [(-1900, 260), (1900, -260)]:
        assert [grid.cover_at(east_m, north_m + off_m) for north_m in BANDS_M] == wanted


def test_heights_given_as_cover_and_a_map_of_elsewhere_are_refused():
    with pytest.raises(InputError, match="neither those of ESA WorldCover nor those of NLCD"):
        added(write_dem("heights.tif"))
    with rasterio.open(cover_file(banded([30] * 5)), "r+") as file:
        file.crs = "EPSG:32612"
    with pytest.raises(InputError, match=r"cover.tif: .* outside this file"):
        added("cover.tif")
    assert not OUT.exists()


def test_a_map_that_ends_early_is_filled_by_the_next_and_the_rest_is_named():
    small = cover_file(banded([40] * 5), "small.tif", size=60)
    with pytest.warns(InputWarning, match="the cover of 80% of the site is unknown"):
        added(small)
    grid = load_grid(added(small, cover_file(banded([30] * 5))))
    assert (grid.cover_at(0, 0), grid.cover_at(1500, 0)) == (cover.CROPS, cover.GRASS)


def test_the_field_is_the_one_clearing_and_the_launch_is_cut_free():
    def forest(east_m, north_m):
        return np.where(np.hypot(east_m + 1350, north_m - 500) < 230, 30, 10)

    with pytest.warns(InputWarning, match="trees or buildings in front of the launch"):
        site = added(cover_file(forest))
    assert site.landing.place_m == pytest.approx((-1350, 500), abs=90)
    grid = load_grid(site)
    assert all(grid.cover_at(*corner_m) == cover.GRASS for corner_m in site.landing.edge_m)
    obstacles, launch_m = Obstacles(site, grid), grid.height_m(0, 0)
    assert min(obstacles.gap_m(-out_m, 0, launch_m - out_m / 5) for out_m in range(600)) > 8
    assert grid.cover_at(0, 60) == cover.TREES


def test_a_far_meadow_is_chosen_before_a_lake_or_the_rim_beyond_the_cover():
    def lake(east_m, north_m):
        return np.where(np.hypot(east_m + 1750, north_m - 1750) < 120, 30, 80)

    with pytest.warns(
        InputWarning, match="no level field within an easy glide|water at the launch"
    ):
        site = added(cover_file(lake), radius_km=1.99)
    assert site.landing.place_m == pytest.approx((-1750, 1750), abs=60)


def test_a_field_that_is_named_in_a_wood_gets_a_warning_and_is_cleared():
    with pytest.warns(InputWarning, match="no open ground at the landing field"):
        site = added(cover_file(banded([10, 30, 30, 30, 30])), landing="46.8635,-113.977")
    assert load_grid(site).cover_at(*site.landing.place_m) == cover.GRASS


def test_the_manuals_obstacle_can_be_pasted_into_a_new_site():
    added()
    (example,) = re.findall(
        r"```yaml\n(obstacles:.*?)```", (ROOT / "docs/files.md").read_text(), re.DOTALL
    )
    OUT.write_text(OUT.read_text() + example)
    assert [each.kind for each in load_site(OUT).obstacles] == ["power_line"]


def test_the_files_credit_is_kept_and_a_lost_cover_is_named():
    with rasterio.open(cover_file(banded([30] * 5)), "r+") as file:
        file.update_tags(copyright="A survey", license="CC BY 4.0")
    site = added("cover.tif")
    assert site.credits == ("A survey; CC BY 4.0",)
    Path("hill.cover.npy").unlink()
    with pytest.raises(InputError, match=r"hill.cover.npy: cannot be read.*keep it beside"):
        load_grid(site)


def test_a_site_with_no_cover_says_so():
    made = hgsim("site", "add", "hill", "--dem", write_dem("dem.tif"), "--launch", LAUNCH)
    assert "invented and cannot be hit" in " ".join(made.stdout.split())
    assert load_site("hill").cover is None


def test_site_show_lists_the_cover_and_the_obstacles():
    shown = report("site", "show", "paddock", "--wind", 0)
    assert {"crops", "trees", "water", "buildings"} == set(shown["cover"])
    assert shown["obstacles"][0] == "a tree line, 14 m high, 440 m long"


@pytest.mark.parametrize("name", SITES.built_in())
def test_each_built_in_site_has_woods_and_is_open_at_its_launch_and_its_field(name):
    site = load_site(name)
    grid = load_grid(site)
    assert grid.cover.shares()["trees"] > 0.05
    places_m = [site.landing.aim.place_m, *site.landing.edge_m]
    places_m += [site.launches[0].ahead_m(out_m) for out_m in range(0, 50, 10)]
    assert all(Skyline(grid).is_open(*place_m) for place_m in places_m)


def test_a_cover_that_is_sent_to_another_process_is_the_same():
    grid = load_grid(load_site("ridge"))
    assert pickle.loads(pickle.dumps(grid)).hashes == grid.hashes


_LAYOUT = GridLayout(west_m=-40, north_m=30, cell_m=10, columns=9, rows=7)
_MIXED = cover.CoverGrid(_LAYOUT, np.random.default_rng(0).choice(list(cover.NAMES), (7, 9)))


@given(st.floats(-100, 100), st.floats(-100, 100))
def test_one_place_and_a_whole_grid_read_the_same_code(east_m, north_m):
    (row,) = _MIXED.codes_at(np.array([east_m]), np.array([north_m]))
    assert row.tolist() == [_MIXED.code_at(east_m, north_m)]


def line(*places_m):
    return [{"east_m": east_m, "north_m": north_m} for east_m, north_m in places_m]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"obstacles": [{"kind": "fence", "points": line((-30, 50), (-30, -50))}]}, "on the run"),
        ({"obstacles": [{"kind": "fence", "points": line((99, 0), (20000, 0))}]}, "over the limit"),
        ({"obstacles": [{"kind": "fence", "points": line((99, 0))}]}, "points"),
        ({"obstacles": [{"kind": "hedge", "points": line((99, 0), (120, 0))}]}, "tree_line"),
        (
            {"landing": {"east_m": -99, "north_m": 0, "outline": line((0, 9), (9, 9), (9, 20))}},
            "the target lies outside the outline",
        ),
        (
            {
                "landing": {
                    "east_m": 1,
                    "north_m": 5,
                    "outline": line((0, 0), (9, 9), (9, 0), (0, 9)),
                }
            },
            "in order around the field",
        ),
        ({"obstacles": [{"kind": "fence", "points": line((99, 0), (99, 0))}]}, "in one place"),
        (
            {"obstacles": [{"kind": "fence", "points": line((6e4, 0), (6e4, 9))}]},
            "outside the grid",
        ),
    ],
)
def test_a_site_that_cannot_be_flown_as_meant_is_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        Site.parse(load_site("flat").model_dump() | change)
