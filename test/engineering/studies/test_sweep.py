import json
from unittest import mock

import pytest

from hg_sim import load_scenario
from hg_sim.config.catalogue import WINGS
from hg_sim.engineering.studies.sweep import Sweep, SweepGrid, Variations
from hg_sim.engineering.studies.table_file import TableFile
from support import ROOT
from support.commands import hgsim, refusal, report

ENVELOPE = ROOT / "examples" / "launch_envelope.yaml"


def swept(tmp_path, *arguments):
    return report("study", "sweep", *arguments, "--out", tmp_path / "sweep.csv")


def test_a_row_is_the_flight_that_simulate_gives(tmp_path):
    options = ("--wing", "sport", "--pilot-mass", 90, "--wind", 3, "--wind-from", 280, "--seed", 5)
    (row,) = swept(tmp_path, "first_glide", "--weather", "ridge", *options)["rows"]
    alone = report("simulate", "first_glide", "--weather", "ridge", *options)
    assert row["state_hash"] == alone["state_hash"]
    assert row["outcome"] == alone["flights"][-1]["landing"]["grade"]
    assert row["takeoff_run_m"] == round(alone["flights"][-1]["takeoff_run_m"], 3)


def test_the_launch_envelope_has_a_good_middle_and_bad_edges(tmp_path):
    picture = tmp_path / "envelope.png"
    lists = ("--wind", "2,4,15", "--wind-from", "60,270", "--seed", "1:4", "--plot", picture)
    rows = swept(tmp_path, ENVELOPE, *lists)["rows"]
    outcomes = {}
    for row in rows:
        outcomes.setdefault((row["wind_set_ms"], row["wind_from_deg"]), set()).add(row["outcome"])
    assert outcomes[2, 270] == outcomes[4, 270] == {"flying"}
    assert "blown_back" in outcomes[15, 270]
    assert "launch_failed" in outcomes[15, 60]
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_skipping_along_in_a_tailwind_is_no_take_off(tmp_path):
    """The analytic air gives such a flight, since it barely shelters this launch."""
    options = ("--air", "analytic", "--wind", 12, "--wind-from", 60, "--seed", 1)
    (row,) = swept(tmp_path, ENVELOPE, *options)["rows"]
    assert row["outcome"] == "no_takeoff"
    assert 0 < row["flight_time_s"] < 1


def test_a_fall_in_a_tailwind_is_a_failed_launch(tmp_path):
    options = ("--wing", "slavutich_ut", "--wind", 12, "--wind-from", 60)
    assert swept(tmp_path, ENVELOPE, *options)["rows"][0]["outcome"] == "launch_failed"


def test_a_student_s_own_inputs_are_flown_and_told_apart_from_others(tmp_path):
    controls, outcomes = tmp_path / "student.csv", []
    for run in (0, 1):
        controls.write_text(f"time_s,pitch,roll,run\n0,0,0,{run}\n")
        (row,) = swept(tmp_path, "--controls", controls, "--duration", 15)["rows"]
        outcomes.append(row["outcome"])
    assert outcomes == ["no_takeoff", "flying"]


def test_a_pilot_whom_the_wing_does_not_carry_is_a_row_with_a_note(tmp_path):
    rows = swept(tmp_path, ENVELOPE, "--pilot-mass", "50,80", "--wind", 3)["rows"]
    assert [(row["outcome"], row["note"]) for row in rows] == [
        ("not_flown", "not flown: training carries 64 to 100 kg"),
        ("flying", None),
    ]


def test_a_flight_that_raises_is_a_row_with_a_note(monkeypatch):
    sweep = Sweep(load_scenario(duration=1), Variations())
    monkeypatch.setattr("hg_sim.engineering.studies.sweep.fly_through", lambda *_, **__: 1 / 0)
    row = sweep.complete(next(sweep.plan()))
    assert (row.outcome, row.note) == (
        "not_flown",
        "failed, and is tried again at the next run: ZeroDivisionError('division by zero')",
    )


def test_a_longer_list_computes_only_what_is_new_and_another_scenario_all_of_it(tmp_path):
    def counts(*arguments):
        result = swept(tmp_path, *arguments)
        return result["computed"], result["kept"]

    assert counts("--duration", 5, "--wind", "1,2") == (2, 0)
    assert counts("--duration", 5, "--wind", "0:3") == (2, 2)
    assert counts("--duration", 6, "--wind", "0:3") == (4, 0)
    assert len((tmp_path / "sweep.csv").read_text().splitlines()) == 1 + 8


def test_a_flight_that_failed_by_chance_is_tried_again_and_an_impossible_one_is_not(tmp_path):
    study = Sweep(load_scenario(duration=1), Variations(pilot_masses_kg=[80, 300]))
    table = TableFile(tmp_path / "sweep.csv", study)
    usual, too_heavy = table.missing
    table.append(study.complete(too_heavy))
    with mock.patch.object(study, "fly", side_effect=MemoryError):
        table.append(study.complete(usual))
    assert TableFile(tmp_path / "sweep.csv", study).missing == [usual]


def test_a_name_stays_text_in_the_table_and_the_picture(tmp_path):
    wing = json.loads(WINGS.find("sport").read_text()) | {"name": "=1+$\\x$,\n[red]"}
    (tmp_path / "odd.json").write_text(json.dumps(wing))
    options = ("--wing", tmp_path / "odd.json", "--duration", 1, "--plot", tmp_path / "odd.png")
    assert [swept(tmp_path, *options)["computed"] for _ in range(2)] == [1, 0]
    assert ',"\'=1+$\\x$, [red]",' in (tmp_path / "sweep.csv").read_text()


@pytest.mark.parametrize(
    ("varied", "rows", "columns", "panels"),
    [
        ({}, ["0"], ["270"], ["training, 80 kg"]),
        ({"winds_ms": [1, 2], "seeds": [1, 2]}, ["1", "2"], ["270"], ["training, 80 kg"]),
        (
            {"wings": ["sport", "atlas"], "winds_ms": [1, 2]},
            ["1", "2"],
            ["sport", "atlas"],
            ["from 270"],
        ),
        (
            {"winds_ms": [1, 2], "winds_from_deg": [350, 10], "pilot_masses_kg": [70, 90]},
            ["1", "2"],
            ["350", "010"],
            ["training, 70 kg", "training, 90 kg"],
        ),
    ],
)
def test_what_varies_becomes_the_rows_and_the_columns(varied, rows, columns, panels):
    wings = [load_scenario(wing=name).wing for name in varied.get("wings", ())]
    grid = SweepGrid(list(Sweep(load_scenario(), Variations(**varied | {"wings": wings})).plan()))
    assert (grid.row_labels, grid.column_labels) == (rows, columns)
    assert [panel.title for panel in grid.panels] == panels


def test_the_terminal_shows_the_worst_of_the_seeds(tmp_path):
    lists = ("--wind", "2,15", "--wind-from", "60,270", "--seed", "1:4")
    shown = hgsim("study", "sweep", ENVELOPE, *lists, "--out", tmp_path / "sweep.csv").stdout
    assert ["15", "F", "B"] in [line.split() for line in shown.splitlines()]
    assert "16 rows computed" in shown


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (("--wind", "0:30:0.01", "--seed", "1:1000"), "the limit is 200,000"),
        (("--plot", "picture.doc"), "should end in .png"),
        (("--wing", "sprot"), "did you mean 'sport'"),
        (("--workers", 2, "--scheduler", "tcp://127.0.0.1:1"), "a cluster has its own"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, arguments, told):
    assert told in refusal("study", "sweep", *arguments, "--out", tmp_path / "sweep.csv")
    assert not (tmp_path / "sweep.csv").exists()
