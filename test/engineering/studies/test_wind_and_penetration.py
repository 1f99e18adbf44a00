import math
from itertools import pairwise

import pytest
import yaml

from hg_sim.config.site import load_site
from support.commands import hgsim, report

WIND_COLUMNS = (
    "location,start,mode,wind_set_ms,hour,offset_m,agl_m,msl_m,ground_msl_m,u_h_ms,u_along_ms,w_ms,"
    "u_profile_model_ms"
)
RUN_COLUMNS = (
    "key,series,location,start,mode,wing,pilot_mass_kg,wind_set_ms,pitch,agl0_m,duration_s,"
    "gs_into_wind_ms,airspeed_ms,vz_ms,wind_h_ms,wind_w_ms,agl_end_m,climb_m,note"
)
ANALYTIC_PROFILE = ("wind-profile", "--air", "analytic")


def rows_of(tmp_path, *arguments):
    return report("study", *arguments, "--out", tmp_path / "table.csv")["rows"]


def header_of(tmp_path):
    return (tmp_path / "table.csv").read_text().splitlines()[0]


def test_the_profile_over_an_edited_site_is_computed_again(tmp_path):
    site, ridge = tmp_path / "hill.yaml", load_site("ridge").model_dump(mode="json")
    headwinds_ms = []
    for heading_deg in (270, 310):
        ridge["launches"][0]["heading_deg"] = heading_deg
        site.write_text(yaml.safe_dump(ridge))
        options = "--site", site, "--wind", 6, "--wind-from", 250, "--height", 10
        headwinds_ms.append(rows_of(tmp_path, *ANALYTIC_PROFILE, *options)[0]["u_along_ms"])
    cosines = math.cos(math.radians(60)) / math.cos(math.radians(20))
    assert headwinds_ms[1] == pytest.approx(cosines * headwinds_ms[0], rel=0.02)


def test_the_solved_wind_is_the_set_one_over_the_launch_and_faster_than_the_undisturbed(tmp_path):
    rows = rows_of(tmp_path, "wind-profile", "--wind", 6, "--weather", "strong")
    assert header_of(tmp_path) == WIND_COLUMNS
    over_launch = {row["agl_m"]: row for row in rows if row["offset_m"] == 0}
    undisturbed_ms = over_launch[10]["u_profile_model_ms"]
    assert over_launch[10]["u_along_ms"] == pytest.approx(6, abs=0.001)
    assert undisturbed_ms < 4
    for agl_m in (1, 100):
        expected_ms = undisturbed_ms * math.log(agl_m / 0.03) / math.log(10 / 0.03)
        assert over_launch[agl_m]["u_profile_model_ms"] == pytest.approx(expected_ms, abs=0.001)
    assert all(row["w_ms"] > 1 for row in rows if row["agl_m"] == 30)


def test_the_analytic_wind_follows_its_power_law_and_rises_over_the_slope(tmp_path):
    rows = rows_of(tmp_path, *ANALYTIC_PROFILE, "--wind", 6, "--weather", "strong")
    assert header_of(tmp_path) == WIND_COLUMNS
    over_launch = {row["agl_m"]: row for row in rows if row["offset_m"] == 0}
    for agl_m in (1, 10, 100):
        expected_ms = 6 * (agl_m / 10) ** 0.24 * (1 + 0.6 * agl_m / 1000)
        for column in ("u_profile_model_ms", "u_h_ms", "u_along_ms"):
            assert over_launch[agl_m][column] == pytest.approx(expected_ms, abs=0.001)
    slope = [row for row in rows if row["agl_m"] == 30]
    assert [row["offset_m"] for row in slope] == [0, -50, -150, -300]
    assert all(a["ground_msl_m"] > b["ground_msl_m"] for a, b in pairwise(slope))
    assert all(row["w_ms"] > 1 for row in slope[1:])


def test_the_analytic_night_has_more_shear_than_the_noon(tmp_path):
    rows = rows_of(tmp_path, *ANALYTIC_PROFILE, "--wind", 2, "--hour", "0,12", "--height", 20)
    night, noon = (row["u_h_ms"] for row in rows if row["offset_m"] == 0)
    assert night > 1.3 * noon


def test_the_hour_is_the_scenario_s_unless_a_list_is_given(tmp_path):
    (tmp_path / "night.yaml").write_text("hour: 1\nair: analytic\n")
    options = ("wind-profile", tmp_path / "night.yaml", "--wind", 2, "--height", 20)
    night, noon = (rows_of(tmp_path, *options, *hour)[0] for hour in ((), ("--hour", 12)))
    assert (night["mode"], night["hour"], noon["hour"]) == ("analytic", 1, 12)
    assert night["u_h_ms"] > 1.3 * noon["u_h_ms"]


def test_a_wind_from_the_side_gets_rows_of_its_own(tmp_path):
    straight = rows_of(tmp_path, "wind-profile", "--wind", 4, "--height", 10)
    slanted = rows_of(tmp_path, "wind-profile", "--wind", 4, "--height", 10, "--wind-from", 330)
    assert (straight[0]["start"], slanted[0]["start"]) == ("west", "west@330")
    assert slanted[0]["u_along_ms"] == pytest.approx(0.5 * straight[0]["u_along_ms"], abs=0.002)


def test_headway_falls_as_the_wind_rises_until_the_wing_is_blown_back(tmp_path):
    rows = rows_of(tmp_path, "penetration", "--series", "penetration", "--wind", "0:15:3")
    assert header_of(tmp_path) == RUN_COLUMNS
    lines = {}
    for row in rows:
        lines.setdefault((row["wing"], row["pitch"]), []).append(row["gs_into_wind_ms"])
        level_ms = (row["airspeed_ms"] ** 2 - (row["vz_ms"] - row["wind_w_ms"]) ** 2) ** 0.5
        assert row["gs_into_wind_ms"] == pytest.approx(level_ms - row["wind_h_ms"], abs=0.1)
    assert len(lines) == 33
    for which, headways_ms in lines.items():
        assert headways_ms == sorted(headways_ms, reverse=True), which
    assert lines["slavutich_ut", 0][0] > 0 > lines["slavutich_ut", 0][-1]
    assert lines["sport", -1][-1] > 0


def test_the_ridge_lifts_a_sport_wing_in_wind_and_not_in_calm(tmp_path):
    calm, windy = rows_of(
        tmp_path, "penetration", "--series", "ridge", "--wing", "sport", "--wind", "0,6"
    )
    assert calm["climb_m"] < -30
    assert calm["vz_ms"] < -0.8
    assert windy["climb_m"] > 20
    assert windy["vz_ms"] > 0
    assert (windy["pitch"], windy["note"]) == (None, None)


def test_a_touchdown_ends_a_run_and_is_noted(tmp_path):
    options = ("--wing", "training", "--wind", 0, "--pitch", 0, "--site", "flat", "--height", 10)
    row, _ = rows_of(tmp_path, "penetration", *options)
    assert row["note"] == "touched down after 10 s"
    assert row["climb_m"] == pytest.approx(-10, abs=0.05)


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (("wind-profile",), "300 m upwind"),
        (("penetration", "--wing", "sport", "--wind", "0,6", "--pilot-mass", "85,200"), "carries"),
    ],
)
def test_it_is_summarised_and_drawn(tmp_path, arguments, shown):
    files = ("--out", tmp_path / "table.csv", "--plot", tmp_path / "picture.svg")
    assert shown in hgsim("study", *arguments, *files).stdout
    assert "<svg" in (tmp_path / "picture.svg").read_text()
