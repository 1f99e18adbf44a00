"""However a batch is cut short or spread out, its file comes out the same."""

import signal
import subprocess
import sys

import psutil
import pytest
from distributed import LocalCluster

from support.commands import HGSIM, hgsim, refusal, report
from support.sockets import free_port
from support.waiting import PATIENCE_S, wait_for

SWEEP = (
    "study",
    "sweep",
    "--weather",
    "medium",
    "--duration",
    120,
    "--wind",
    "2:5",
    "--seed",
    "1:12",
)
ROWS = 48


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    table = tmp_path_factory.mktemp("unbroken") / "sweep.csv"
    hgsim(*SWEEP, "--out", table, "--workers", 1)
    return table.read_text()


def begun(table, *where):
    words = [*HGSIM, *map(str, SWEEP), "--out", table, *where]
    batch = subprocess.Popen(words, stderr=subprocess.PIPE, text=True)
    wait_for(lambda: table.exists() and table.read_text().count("\n") > 4)
    return batch, psutil.Process(batch.pid).children()


def local_cluster(workers):
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(n_workers=workers, threads_per_worker=1, **on_loopback)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_killed_half_way_it_leaves_no_worker_and_goes_on_to_the_same_file(
    tmp_path, unbroken, number
):
    table = tmp_path / "sweep.csv"
    batch, workers = begun(table, "--workers", "2")
    batch.send_signal(number)
    assert batch.communicate(timeout=PATIENCE_S)[1] == ""
    assert len(workers) == 2
    wait_for(lambda: all(map(has_ended, workers)))
    again = report(*SWEEP, "--out", table)
    assert 4 <= again["kept"] < ROWS
    assert table.read_text() == unbroken


def test_a_worker_that_dies_ends_the_batch_with_advice(tmp_path):
    batch, workers = begun(tmp_path / "sweep.csv", "--workers", "2")
    workers[0].kill()
    (line,) = batch.communicate(timeout=PATIENCE_S)[1].splitlines()
    assert batch.returncode == 1
    assert "run this again" in line


@pytest.mark.parametrize("lost", [1, 5, 60])
def test_a_last_line_that_was_cut_short_is_computed_again(tmp_path, unbroken, lost):
    table = tmp_path / "sweep.csv"
    table.write_text(unbroken[:-lost])
    assert report(*SWEEP, "--out", table)["computed"] == 1
    assert table.read_text() == unbroken


def test_a_table_that_a_spreadsheet_sorted_and_saved_is_recognised(tmp_path, unbroken):
    table = tmp_path / "sweep.csv"
    header, *rows = unbroken.splitlines()
    table.write_text("\r\n".join([header, *sorted(rows), ",,,", ""]), encoding="utf-8-sig")
    assert report(*SWEEP, "--out", table)["computed"] == 0
    assert table.read_text() == unbroken


@pytest.mark.parametrize(
    "edit", [lambda _: "my,own\n1,2\n", lambda text: text.replace("\n", "\nMy remark\n", 1)]
)
def test_a_file_that_holds_anything_else_is_left_alone(tmp_path, unbroken, edit):
    table = tmp_path / "sweep.csv"
    table.write_text(edit(unbroken))
    assert "name another file" in refusal(*SWEEP, "--out", table)
    assert table.read_text() == edit(unbroken)


@pytest.mark.survey
def test_a_cluster_of_two_gives_the_same_file(tmp_path, unbroken):
    table = tmp_path / "sweep.csv"
    with local_cluster(2) as cluster:
        assert hgsim(*SWEEP, "--out", table, "--scheduler", cluster.scheduler_address).stderr == ""
        assert cluster.scheduler.n_tasks > ROWS
    assert table.read_text() == unbroken


@pytest.mark.survey
def test_a_cluster_that_is_lost_ends_the_batch_with_advice(tmp_path):
    with local_cluster(1) as cluster:
        batch, _ = begun(tmp_path / "sweep.csv", "--scheduler", cluster.scheduler_address)
    (line,) = batch.communicate(timeout=PATIENCE_S)[1].splitlines()
    assert batch.returncode == 1
    assert "the cluster was lost" in line


def test_a_scheduler_without_hg_sim_is_refused(tmp_path):
    address = f"tcp://127.0.0.1:{free_port()}"
    lacking = "import sys; sys.modules['hg_sim'] = None; import distributed.cli.dask_scheduler as s"
    lacking += "; s.main()"
    options = ["--host", address, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen(
        [sys.executable, "-P", "-c", lacking, *options], stderr=subprocess.PIPE
    ) as scheduler:
        try:
            assert any(b"Scheduler at" in line for line in scheduler.stderr)
            told = refusal(*SWEEP, "--out", tmp_path / "sweep.csv", "--scheduler", address)
        finally:
            scheduler.kill()
    assert "the scheduler has no hg_sim; install" in told


def test_a_scheduler_that_does_not_answer_is_refused(tmp_path):
    nobody = f"tcp://127.0.0.1:{free_port()}"
    told = refusal(*SWEEP, "--out", tmp_path / "sweep.csv", "--scheduler", nobody)
    assert "no Dask scheduler answers" in told


@pytest.mark.parametrize(
    "study",
    [
        ("audit", "--wing", "target"),
        ("penetration", "--wing", "sport", "--wind", 0, "--pitch", -1, "--duration", 3),
        ("sweep", "--air-start", 100, "--duration", 3),
    ],
    ids=lambda study: study[0],
)
def test_a_resumed_study_takes_no_row_of_another_flight_model(tmp_path, study):
    first, other, again = (
        report("study", *study, "--out", tmp_path / "table.csv", *options)
        for options in ((), ("--dynamics", "point_mass"), ("--dynamics", "two_body"))
    )
    assert (other["kept"], other["computed"]) == (0, first["computed"])
    assert (again["computed"], again["rows"]) == (0, first["rows"])
    results = [[row | {"key": "", "src_key": ""} for row in it["rows"]] for it in (first, other)]
    assert results[0] != results[1]
