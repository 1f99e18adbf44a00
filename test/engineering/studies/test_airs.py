"""The studies in the two models of the air, and the tables that release 0.1.0 wrote."""

import shutil
from pathlib import Path

import pytest
from distributed import LocalCluster

from support.commands import hgsim, refusal, report

RELEASED = Path(__file__).with_name("released")
AS_RELEASED = {
    "audit": "audit --wing target",
    "penetration": "penetration --wing sport --wind 0,6 --pitch 0 --duration 3",
    "sweep": "sweep --wind 2,4 --duration 8",
    "wind_profile": "wind-profile --wind 2 --hour 7.3,24 --height 100",
}
"""The commands with which the release wrote each table in `RELEASED`. Never write them anew."""
WITH_A_MODE = [
    ("wind-profile", "--wind", 6, "--height", 100),
    ("penetration", "--wing", "sport", "--wind", 6, "--pitch", 0, "--duration", 2),
]
WINDY_SWEEP = ("study", "sweep", "--site", "training_hill", "--wind", "2:5", "--duration", 1)


@pytest.mark.parametrize("study", WITH_A_MODE, ids=lambda study: study[0])
def test_both_airs_stand_side_by_side_and_each_keeps_its_rows(study):
    field = report("study", *study)
    both = report("study", *study, "--air", "Field, analytic", "--plot", "both.svg")
    assert both["kept"] == both["computed"] == field["computed"]
    assert both["rows"][::2] == field["rows"]
    for solved, analytic in zip(both["rows"][::2], both["rows"][1::2], strict=True):
        assert (solved["mode"], analytic["mode"]) == ("field", "analytic")
        speed = "u_h_ms" if "u_h_ms" in solved else "wind_h_ms"
        assert analytic[speed] > 1.5 * solved[speed]
    assert all(f", {air}" in Path("both.svg").read_text() for air in ("field", "analytic"))
    assert "0 rows computed" in hgsim("study", *study, "--air", "analytic").stdout


def test_a_sweep_takes_no_row_of_the_other_air():
    study = ("study", "sweep", "--wind", 4, "--air-start", 100, "--duration", 2)
    field, analytic, again = (
        report(*study, *air) for air in ((), ("--air", "analytic"), ("--air", "field"))
    )
    assert (analytic["kept"], again["kept"], again["rows"]) == (0, 1, field["rows"])
    assert analytic["rows"][0]["state_hash"] != field["rows"][0]["state_hash"]


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (("sweep", "--air", "field,analytic"), "a sweep flies one model of the air"),
        (("sweep", "--air", "feild"), "did you mean 'field'"),
        (("penetration", "--air", "field,gpu"), "--air: 'gpu' is unknown"),
        (("wind-profile", "--air", ","), "--air: is empty"),
    ],
)
def test_a_wrong_air_is_refused_before_anything_is_written(arguments, told):
    assert told in refusal("study", *arguments, "--out", "table.csv")
    assert not Path("table.csv").exists()


@pytest.mark.parametrize("name", AS_RELEASED)
def test_a_table_of_the_first_release_loses_no_row_and_lends_none(name):
    table = Path(shutil.copyfile(RELEASED / f"{name}.csv", f"{name}.csv"))
    written = table.read_text()
    assert report("study", *AS_RELEASED[name].split())["kept"] == 0
    assert table.read_text().startswith(written)


def test_a_site_is_solved_once_for_all_workers_even_with_no_cache(monkeypatch, tmp_path):
    (tmp_path / "no_folder").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "no_folder"))
    assert hgsim(*WINDY_SWEEP, "--workers", 3).stderr.count("Solving the wind") == 1


def test_a_cluster_s_workers_that_share_no_cache_give_the_same_file(tmp_path):
    def own_cache(dask_worker):
        import os

        os.environ["XDG_CACHE_HOME"] = str(tmp_path / f"cache_{dask_worker.name}")

    hgsim(*WINDY_SWEEP, "--out", "here.csv")
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **on_loopback) as cluster:
        with cluster.get_client() as client:
            client.run(own_cache)
        hgsim(*WINDY_SWEEP, "--out", "there.csv", "--scheduler", cluster.scheduler_address)
    assert Path("there.csv").read_text() == Path("here.csv").read_text()
    assert list(tmp_path.glob("cache_*/hg_sim/flow/*.flow"))
