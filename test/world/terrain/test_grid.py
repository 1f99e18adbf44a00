import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hg_sim import InputError
from hg_sim.config.site import GridLayout, load_site
from hg_sim.world.terrain.grid import HeightGrid, coordinates_m, heights_hash
from hg_sim.world.terrain.hills import HILLS_VERSION, generate
from hg_sim.world.terrain.sites import load_grid, save_site
from hg_sim.world.terrain.survey import launch_slope_deg

LAYOUT = GridLayout(west_m=-40, north_m=20, cell_m=10, columns=9, rows=6)


def saddle_m(east_m, north_m):
    return 100 + 0.5 * east_m - 0.25 * north_m + east_m * north_m / 64


SADDLE = HeightGrid(LAYOUT, saddle_m(*coordinates_m(LAYOUT)))


@given(st.floats(-100, 100), st.floats(-100, 100))
def test_a_bilinear_surface_is_exact_and_its_edge_continues(east_m, north_m):
    expected_m = saddle_m(np.clip(east_m, -40, 40), np.clip(north_m, -30, 20))
    assert SADDLE.height_m(east_m, north_m) == pytest.approx(expected_m)
    assert SADDLE.covers(east_m, north_m) == (abs(east_m) <= 40 and -30 <= north_m <= 20)


@pytest.mark.parametrize(("name", "height_m"), [("ridge", 400), ("training_hill", 32)])
def test_a_hill_has_its_height_a_good_launch_and_a_level_field(name, height_m):
    site = load_site(name)
    grid, field = load_grid(site), site.landing
    assert grid.height_m(0, 0) - grid.height_m(field.east_m, 0) == pytest.approx(height_m, rel=0.06)
    assert 18 < launch_slope_deg(grid, site.launches[0]) < 25
    east_m, north_m = coordinates_m(site.grid)
    assert np.ptp(grid.heights_m[np.hypot(east_m - field.east_m, north_m) < field.radius_m]) < 0.5


def test_a_seed_gives_its_own_ridge_and_the_same_launch():
    site = load_site("ridge")
    one, other = (
        load_grid(site.replace(heights={"generator": "ridge", "seed": seed})) for seed in (1, 2)
    )
    assert one.hash != other.hash
    assert one.height_m(-20, 0) == other.height_m(-20, 0)


@pytest.mark.parametrize(
    ("name", "pinned"), [("ridge", "0004e175d5d093bd"), ("training_hill", "bb3ec2142df60863")]
)
def test_a_hill_changes_only_with_the_version_that_the_cache_goes_by(name, pinned):
    site = load_site(name)
    heights_m = generate(name, site.heights.seed, site.grid)
    assert (HILLS_VERSION, heights_hash(heights_m)) == (1, pinned)


def test_a_hill_from_the_cache_is_the_one_that_its_seed_and_layout_generate():
    for seed, layout in ((1, LAYOUT), (2, LAYOUT), (2, LAYOUT.replace(cell_m=200))):
        hill = {"heights": {"generator": "ridge", "seed": seed}, "grid": layout, "cover": None}
        site = load_site("ridge").replace(**hill, landing={"east_m": layout.west_m, "north_m": 0})
        assert np.array_equal(load_grid(site).heights_m, generate("ridge", seed, layout))


@pytest.fixture
def saved(tmp_path):
    site = load_site("flat").replace(grid=LAYOUT, landing={"east_m": 0, "north_m": 0})
    save_site(tmp_path / "here" / "saddle.yaml", site, SADDLE)
    return (tmp_path / "here").rename(tmp_path / "moved")


def test_a_saved_site_can_be_moved(saved):
    assert load_grid(load_site(saved / "saddle.yaml")).hash == SADDLE.hash


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.unlink(), "cannot be read"),
        (lambda path: path.write_bytes(path.read_bytes()[:-9]), "not a whole NumPy file"),
        (lambda path: path.write_text("heights"), "not a whole NumPy file"),
        (lambda path: np.save(path, np.zeros((3, 3))), "6 rows of 9"),
        (lambda path: np.save(path, np.full((6, 9), np.nan)), "every height must lie"),
    ],
)
def test_damaged_heights_are_refused(saved, damage, cause):
    damage(saved / "saddle.npy")
    with pytest.raises(InputError, match=f"saddle.npy: .*{cause}"):
        load_grid(load_site(saved / "saddle.yaml"))
