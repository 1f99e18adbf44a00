import csv
import re
import signal
import subprocess
from pathlib import Path

import pytest

import hg_sim
from support import ROOT, reference_rows
from support.commands import HGSIM, hgsim, refusal, report
from support.dems import LAUNCH, write_dem
from support.waiting import wait_for

CSV_COLUMNS = (
    "time_s,phase,east_m,north_m,altitude_m,agl_m,airspeed_ms,groundspeed_ms,vario_ms,"
    "heading_deg,bank_deg,pitch_deg,load_factor,stalled"
)


def test_there_is_one_version():
    assert hg_sim.__version__ in hgsim("--version").stdout
    assert f'version="{hg_sim.__version__}"' in (ROOT / "setup.py").read_text()
    assert f"<version>{hg_sim.__version__}<" in (ROOT / "package.xml").read_text()


def test_polar_reports_and_plots():
    table = report("polar", "laminar", "--plot", "polar.png")
    expected = [row for row in reference_rows("polar_table") if row["wing"] == "laminar"]
    assert [row["pitch"] for row in table["rows"]] == [float(row["pitch"]) for row in expected]
    assert set(table["rows"][0]) == {"pitch", "airspeed_kmh", "sink_ms", "glide", "stalled"}
    assert table["stall_kmh"] < table["trim_kmh"]
    assert Path("polar.png").read_bytes().startswith(b"\x89PNG")


def test_a_limited_mass_is_told_on_standard_error():
    result = hgsim("polar", "sport", "--pilot-mass", 200)
    assert (
        result.stderr
        == "warning: sport carries 70 to 105 kg, so the pilot's 200 kg is flown as 105 kg\n"
    )
    assert "with a pilot of 105 kg" in result.stdout


def test_wings_are_listed_by_group_then_glide_then_wind():
    names = [wing["name"] for wing in report("wing", "list")["wings"]]
    assert names[:5] == ["slavutich_ut", "apogee", "atlas", "target", "training"]
    assert names[-3:] == ["laminar", "sport", "combat"]
    assert "synthesised" in hgsim("wing", "list").stdout


def test_a_users_text_is_printed_as_text():
    text = (ROOT / "configs/wings/sport.json").read_text()
    Path("odd.json").write_text(text.replace("{", '{"name": "[/bold] :smile: \\u001b[2J",', 1))
    assert hgsim("wing", "check", "odd.json").stdout.startswith("[/bold] :smile:  [2J is a valid")


def test_simulate_flies_to_a_graded_landing_and_writes_every_tick():
    outcome = report("simulate", "--site", "flat", "--air-start", 12, "--csv", "flight.csv")
    (flight,) = outcome["flights"]
    assert outcome["phase"] == "landed"
    assert flight["landing"]["grade"] == "soft"
    assert (flight["max_altitude_m"], flight["takeoff_run_m"]) == (12, None)
    with Path("flight.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert ",".join(rows[0]).startswith(CSV_COLUMNS)
    assert len(rows) == outcome["ticks"]
    assert (float(rows[-1]["time_s"]), rows[-1]["groundspeed_ms"]) == (outcome["duration_s"], "0.0")


def test_a_lesson_is_listed_and_flown_from_a_run_to_a_landing():
    assert "first_glide" in [each["name"] for each in report("scenario", "list")["scenarios"]]
    (flight,) = report("simulate", "First Glide")["flights"]
    assert 2 < flight["takeoff_run_m"] < 10
    assert (flight["landing"]["grade"], flight["landing"]["in_field"]) == ("soft", True)


def test_simulate_follows_a_table_of_controls_until_its_duration():
    Path("turn.csv").write_text("time_s,pitch,roll\n0,0,0\n1,0,0.5\n2,0,0\n")
    options = ("simulate", "--air-start", 200, "--duration", 5, "--controls", "turn.csv")
    outcome = report(*options, "--csv", "out.csv")
    assert (outcome["ticks"], outcome["flights"][0]["landing"]) == (600, None)
    with Path("out.csv").open() as file:
        assert float(list(csv.DictReader(file))[-1]["bank_deg"]) > 15
    assert outcome["state_hash"] in hgsim(*options).stdout
    assert "would overwrite the controls" in refusal(*options, "--csv", "turn.csv")


def test_a_hang_up_leaves_no_half_written_file_and_a_finished_bag(tmp_path):
    command = [*HGSIM, "simulate", "--air-start", "6000", "--csv", "out.csv", "--record", "bag"]
    with subprocess.Popen(["env", "--default-signal=HUP", *command]) as process:
        wait_for(lambda: any(part.stat().st_size > 100_000 for part in Path("bag").glob("*.mcap")))
        process.send_signal(signal.SIGHUP)
    assert process.returncode == 128 + signal.SIGHUP
    assert [path.name for path in tmp_path.iterdir()] == ["bag"]
    assert Path("bag/metadata.yaml").exists()


def test_a_site_is_added_listed_flown_and_not_replaced_by_accident():
    add = (
        "site",
        "add",
        "Our Hill",
        "--dem",
        write_dem("hill.tif"),
        "--launch",
        LAUNCH,
        "--radius-km",
        2,
    )
    assert "hgsim fly --site our_hill" in hgsim(*add).stdout
    assert "our_hill" in [site["name"] for site in report("site", "list")["sites"]]
    outcome = report("simulate", "--site", "our_hill", "--air-start", 50, "--duration", 1)
    assert outcome["flights"][0]["max_altitude_m"] == pytest.approx(1450, abs=0.5)
    assert "exists already" in refusal(*add)
    moved = report(*add, "--force", "--heading", 280, "--landing", "46.85,-113.98")
    (launch,) = moved["launches"]
    assert (launch["heading_deg"], round(launch["field_distance_m"])) == (280, 1525)
    shown = report("site", "show", "our_hill", "--wind", 4)
    assert shown["launches"] == moved["launches"]
    assert Path(shown["map"]).read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("fly --wing sprot", "unknown wing 'sprot'; did you mean 'sport'"),
        ("fly nonsense", "unknown scenario 'nonsense'"),
        ("fly --wing broken.json", "broken.json: line 1: not valid JSON"),
        ("fly --site broken.yaml", "broken.yaml: unknown key 'devices'"),
        ("fly --rig broken.yaml", r"broken.yaml: devices\[0\].port: is missing"),
        ("fly --rig missing.yaml", "missing.yaml: cannot be read"),
        ("fly --weather stormy", "unknown weather 'stormy'"),
        ("fly --wind -3", "wind_ms: should be greater than or equal to 0"),
        ("fly --duration nan", "duration: should be a finite number"),
        ("fly --speed 0", "speed: should be greater"),
        ("fly --pilot me", "pilot: should be 'auto' or 'manual'"),
        ("fly --namespace 2nd-rig", "namespace: should be letters"),
        ("fly --record .", "never overwritten"),
        ("fly --record x --no-record", "contradict"),
        ("wing check broken.json", "not valid JSON"),
        ("polar sport --plot polar.docx", "should end in .png"),
        ("simulate --csv .", "not an ordinary file"),
        (f"simulate --csv {'x' * 300}", "cannot be written"),
        (f"site add mars --dem hill.tif --launch {LAUNCH} --crs IAU_2015:49900", "no map of the"),
        ("site add far --dem hill.tif --launch 10,10", "lies outside this file"),
        ("site add far --dem hill.tif --launch north", "should be decimal degrees"),
        (f"site add ridge --dem hill.tif --launch {LAUNCH}", "is a built-in site"),
        (f"site add ../up --dem hill.tif --launch {LAUNCH}", "name: should be letters"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing_behind(tmp_path, arguments, cause):
    Path("broken.json").write_text("{,}")
    Path("broken.yaml").write_text("devices:\n  - name: bar\n")
    write_dem("hill.tif", size=20)
    assert re.search(cause, refusal(*arguments.split()))
    assert len(list(tmp_path.iterdir())) == 3
