import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hg_common.errors import collect_warnings
from hg_common.verdicts import is_go
from hg_sim import FlightModel, InputError, load_wing
from hg_sim.config.catalogue import WINGS
from hg_sim.config.wing import GROUPS, typical
from hg_sim.engineering.design.fitting import fit_wing
from hg_sim.engineering.design.wing_data import DataSheet, GivenPolar, read_polar
from hg_sim.engineering.polars import PolarSearch
from hg_sim.engineering.stability.checks import judge
from hg_sim.engineering.stability.survey import survey
from support import AWKWARD
from support.commands import hgsim, refusal, report

POINTS = [(30, 1.05), (35, 0.95), (42, 1.0), (50, 1.2), (60, 1.7), (75, 2.9)]
CLEAN = "speed_kmh,sink_ms\n" + "".join(f"{speed},{sink}\n" for speed, sink in POINTS)
ROWS = CLEAN.splitlines()[1:]
SAVED = {
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "bom_and_crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title": "Speed and sink of my wing\n\n" + CLEAN,
    "blank_rows": CLEAN.replace("\n", "\n\n,\n"),
    "unsorted": "\n".join(["speed_kmh,sink_ms", *ROWS[3:], *reversed(ROWS[:3])]),
    "negative": "\n".join(["V (km/h),Vz [m/s]", *(row.replace(",", ",-") for row in ROWS)]),
    "swapped": "\n".join(
        ["Vertical speed m/s\tAirspeed KPH", *("\t".join(row.split(",")[::-1]) for row in ROWS)]
    ),
    "camel_case": "\n".join(["SpeedKmh,SinkMs", *ROWS]),
    "only_units": "\n".join(["km/h,m/s", *ROWS]),
    "row_of_units": "\n".join(["Speed,Sink rate", "km/h,m/s", *ROWS]),
}


def fitted(given=None, **options):
    return fit_wing(DataSheet.parse({"name": "mine", "group": "kingpost"} | options), given)


def from_table(tmp_path, text, name="polar.csv", **options):
    (tmp_path / name).write_text(text, newline="")
    units = {"speed": options.get("speed_unit"), "sink": options.get("sink_unit")}
    return fitted(read_polar(tmp_path / name, units), **options)


def sink_ms(wing, speed_kmh):
    return FlightModel(wing, density_kgm3=1.225).steady_glide(speed_kmh / 3.6).sink_ms


def test_the_wing_flies_the_table(tmp_path):
    wing = from_table(tmp_path, CLEAN, total_mass=110).wing
    assert wing.wing_mass_kg + wing.pilot_mass_ref_kg == 110
    assert wing.weight_shift == load_wing("laminar").weight_shift
    for speed_kmh, given_ms in POINTS:
        assert sink_ms(wing, speed_kmh) == pytest.approx(given_ms, abs=0.002)


@pytest.mark.parametrize("form", SAVED)
def test_a_table_as_people_save_it_gives_the_same_wing(tmp_path, form):
    clean = from_table(tmp_path, CLEAN, total_mass=110)
    assert from_table(tmp_path, SAVED[form], total_mass=110) == clean


@pytest.mark.parametrize(
    ("header", "options", "kmh", "ms"),
    [
        ("Speed (knots),Sink (ft/min)", {}, 1.852, 0.00508),
        ("speed_mph,sink_fpm", {}, 1.609344, 0.00508),
        ("speed,sink", {"speed_unit": "m/s", "sink_unit": "kt"}, 3.6, 1.852 / 3.6),
    ],
)
def test_other_units(tmp_path, header, options, kmh, ms):
    text = "\n".join([header, *(f"{speed / kmh},{sink / ms}" for speed, sink in POINTS)])
    points = from_table(tmp_path, text, total_mass=110, **options).points
    found = [figure for each in points for figure in (each.airspeed_kmh, each.given_sink_ms)]
    assert found == pytest.approx([figure for point in POINTS for figure in point])


def test_a_winpilot_file(tmp_path):
    text = "* My wing, 2026\r\n\r\n 108, 0, 36,\t-0.92, 48, -1.1, 75, -3.0, 14.2 // measured\r\n"
    wing = from_table(tmp_path, text, "mine.PLR").wing
    assert (wing.area_m2, wing.wing_mass_kg + wing.pilot_mass_ref_kg) == (14.2, 108)
    assert [sink_ms(wing, kmh) for kmh in (36, 48, 75)] == pytest.approx([0.92, 1.1, 3], abs=0.002)


@pytest.mark.parametrize("name", WINGS.built_in())
def test_a_built_in_wing_comes_back_from_its_own_points(name):
    own = load_wing(name)
    sizes = {
        "area": own.area_m2,
        "wing_mass": own.wing_mass_kg,
        "pilot_mass": own.pilot_mass_ref_kg,
    }
    made = fitted(GivenPolar(list(own.polar.points_kmh_ms)), group=own.group, **sizes).wing
    assert made.reference.best_glide == pytest.approx(own.reference.best_glide, rel=0.02)
    assert made.reference.min_sink_ms == pytest.approx(own.reference.min_sink_ms, rel=0.02)


def test_a_data_sheet_s_figures_are_what_the_wing_flies():
    sheet = {"best_glide": 12, "best_glide_speed": 28, "min_sink": -190, "min_sink_speed": 22}
    wing = fitted(speed_unit="mph", sink_unit="fpm", stall=18, pilot_mass=75, **sheet).wing
    flown = PolarSearch(wing, 75)
    assert flown.best_glide().glide == pytest.approx(12, rel=0.005)
    assert flown.min_sink().sink_ms == pytest.approx(0.965, rel=0.005)
    assert flown.stall().airspeed_kmh == pytest.approx(29, rel=0.05)


@settings(max_examples=60)
@given(st.sampled_from(GROUPS), st.floats(4, 20), st.floats(50, 130), st.floats(12, 19))
def test_a_best_glide_is_enough_for_a_valid_wing(group, glide, pilot_kg, area_m2):
    fit = fitted(group=group, best_glide=glide, pilot_mass=pilot_kg, area=area_m2)
    assert fit.wing.reference.best_glide == pytest.approx(glide, abs=0.02)
    assert not any(each.startswith("--area") for each in fit.assumptions)
    assert any(each.startswith("--stall") for each in fit.assumptions)


@pytest.mark.parametrize("group", GROUPS)
@pytest.mark.parametrize(("glide", "pilot_kg", "area_m2"), [(5, 50, 19), (18, 130, 12)])
def test_a_new_wing_has_its_group_s_dynamics_and_limits_and_is_stable(
    group, glide, pilot_kg, area_m2
):
    wing = fitted(group=group, best_glide=glide, pilot_mass=pilot_kg, area=area_m2).wing
    assert (wing.dynamics, wing.limits) == (typical(group).dynamics, typical(group).limits)
    assert is_go(judge(survey(wing)))


def test_a_mistyped_point_is_pointed_out(tmp_path):
    with collect_warnings() as told:
        from_table(tmp_path, CLEAN.replace("1.2", "2.1"), total_mass=110)
    assert any("50.0 km/h is far from a smooth polar" in each for each in told)


@pytest.mark.parametrize("seed", range(8))
def test_scattered_measurements_do_not_flatter_the_wing(seed):
    true, noise = load_wing("magic"), random.Random(seed)
    speeds_kmh = sorted(noise.uniform(29, 75) for _ in range(60))
    points = [(kmh, sink_ms(true, kmh) * noise.gauss(1, 0.08)) for kmh in speeds_kmh]
    with collect_warnings() as told:
        wing = fitted(GivenPolar(points), area=15.4, pilot_mass=85).wing
    assert any("scatter" in each for each in told)
    assert wing.reference.best_glide == pytest.approx(true.reference.best_glide, rel=0.06)


def test_a_fast_point_that_sinks_more_than_the_next_is_not_taken_for_the_stall():
    points = [(45, 1.25), (48, 1.12), (55, 1.5), (60, 1.75), (70, 2.5)]
    with collect_warnings():
        assert fitted(GivenPolar(points), total_mass=115).wing.reference.stall_speed_kmh < 30


def test_what_is_assumed_fits_what_is_given():
    wing = fitted(group="trainer", best_glide=7, min_sink=1.0, pilot_range="50:70").wing
    assert (wing.pilot_mass_ref_kg, wing.reference.min_sink_ms) == (60, 1.0)


@pytest.mark.parametrize(
    ("text", "options", "told"),
    [
        (CLEAN.replace("_kmh", ""), {}, "--speed-unit km/h|kt|mph|m/s"),
        (CLEAN.replace("_ms", ""), {}, "--sink-unit m/s|ft/min|ft/s|kt"),
        (CLEAN.replace("_kmh", "_mph"), {"trim": 33}, "name that unit with --speed-unit"),
        (CLEAN, {"speed_unit": "kt"}, "is in km/h, but --speed-unit says kt"),
        (CLEAN, {"total_mass": None}, "--total-mass"),
        (CLEAN, {"best_glide": 12}, "leave those options out"),
        (CLEAN, {"stall": 33}, "below the stall"),
        (CLEAN, {"total_mass": 380}, "no hang glider"),
        (CLEAN.replace("_ms", "_fpm"), {}, "check the figures, their units"),
        (CLEAN.replace("1.7", "-1.7"), {}, "all above zero"),
        (CLEAN.replace("1.7", "fast"), {}, "line 6: sink: should be a valid number"),
        ("\n".join(CLEAN.splitlines()[:3]), {}, "three different speeds"),
        ("\n".join(ROWS), {}, "needs a header line"),
    ],
)
def test_what_cannot_be_used_is_refused_with_its_cause(tmp_path, text, options, told):
    with pytest.raises(InputError) as refused:
        from_table(tmp_path, text, **{"total_mass": 110} | options)
    assert told in str(refused.value)


def test_figures_that_contradict_each_other_are_refused():
    with pytest.raises(InputError, match="cannot be the least sink"):
        fitted(best_glide=10, best_glide_speed=45, min_sink=0.8, min_sink_speed=36)


def test_the_command_saves_a_wing_that_is_known_by_name_and_passes_its_flight_test(tmp_path):
    (tmp_path / "polar.csv").write_text(CLEAN)
    options = ("--group", "Kingpost", "--polar", tmp_path / "polar.csv", "--total-mass", 110)
    shown = hgsim("wing", "new", "My Wing", *options, "--plot", tmp_path / "fit.png").stdout
    assert "--area 14.5 m2" in shown
    assert (tmp_path / "fit.png").exists()
    assert report("flight-test", "--wing", "my_wing")["go"]
    assert "--force" in refusal("wing", "new", "my_wing", *options)
    assert "built-in" in refusal("wing", "new", "sport", *options)
    again = report("wing", "new", "my_wing", *options, "--area", 15, "--force")
    saved = json.loads(WINGS.find("my_wing").read_text())
    assert saved["area_m2"] == 15
    assert (saved["dynamics"]["cm0"], saved["limits"]["never_exceed_kmh"]) == (0.045, 85)
    assert len(again["fit"]) == len(POINTS)


def test_a_polar_file_with_a_comment_in_windows_1252():
    polar = read_polar(AWKWARD / "comment.plr", {})
    assert (polar.points_kmh_ms[0], polar.area_m2) == ((36, 0.95), 13.8)
