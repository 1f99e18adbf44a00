"""The cache of solved flows. A cheap stand-in for the solver counts the solves."""

import os

import numpy as np
import pytest

from hg_sim.config.site import GridLayout
from hg_sim.world import disk_cache
from hg_sim.world.air import flow_cache
from hg_sim.world.air.flow_solver import SHAPE
from hg_sim.world.terrain.grid import HeightGrid


def hill(height_m, cell_m=100):
    layout = GridLayout(west_m=0, north_m=0, cell_m=cell_m, columns=2, rows=2)
    return HeightGrid(layout, np.array([[0, 0], [0, height_m]], float))


@pytest.fixture
def solves(tmp_path, monkeypatch):
    solved = []

    def solve(grid, _progress):
        solved.append(grid)
        return np.full(SHAPE, grid.heights_m.max(), np.float32)

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(flow_cache, "solve", solve)
    monkeypatch.setattr(flow_cache, "_in_memory", {})
    return solved


def in_a_new_process(grid):
    flow_cache._in_memory.clear()
    return flow_cache.flow_over(grid)


def files():
    return sorted(disk_cache.cache_folder("flow").iterdir())


def test_a_site_is_solved_once_but_again_at_another_scale_and_level_ground_never(solves):
    first, second = in_a_new_process(hill(5)), in_a_new_process(hill(5))
    assert (len(solves), first.digest, second.values[3, 2, 1, 0, 0]) == (1, second.digest, 5)
    in_a_new_process(hill(5, cell_m=200))
    assert not in_a_new_process(hill(0)).values[0, 0].any()
    assert len(solves) == 2


@pytest.mark.parametrize("damage", ["cut short", "a changed byte", "empty"])
def test_a_damaged_file_is_solved_again_and_replaced(solves, damage):
    digest = in_a_new_process(hill(5)).digest
    (path,) = files()
    data = path.read_bytes()
    path.write_bytes({"cut short": data[:-999], "empty": b""}.get(damage, b"x" + data[1:]))
    assert [in_a_new_process(hill(5)).digest for _ in range(2)] == [digest] * 2
    assert len(solves) == 2


def test_a_cache_that_cannot_be_written_costs_only_a_solve_in_each_process(solves, tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert in_a_new_process(hill(5)).values.min() == flow_cache.flow_over(hill(5)).values.max() == 5
    assert len(solves) == 1


def test_the_least_recently_used_file_makes_room(solves, monkeypatch):
    monkeypatch.setattr(disk_cache, "MAX_FOLDER_BYTES", 100_000_000)
    for height_m in (1, 2):
        in_a_new_process(hill(height_m))
    for path in files():
        os.utime(path, (0, 0))
    for height_m in (1, 3, 1):
        in_a_new_process(hill(height_m))
    assert (len(files()), len(solves)) == (2, 3)
