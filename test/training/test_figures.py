"""The figures of flights whose answers are known, since their series are written down here."""

import math
from dataclasses import fields, replace
from itertools import islice

import numpy as np
import pytest

from hg_common.events import StallEvent
from hg_sim.config.criteria import FIGURES
from hg_sim.recording.time_series import Trace
from hg_sim.training.figures import figures_of
from hg_sim.training.manoeuvres import stalls_of
from hg_sim.training.turns import heading_error_deg
from support import ROOT
from support import course_scripts as scripts
from support.students import bar, flown

SPEED_MS = 10.0


@pytest.fixture(scope="module")
def glide():
    """A real attempt, which gives the written series a setup and a landing."""
    ((attempt, it),) = flown(scripts.flies_straight_on, site="flat", air_start=10)
    return attempt, replace(it.landing, flare=None)


@pytest.fixture
def figures(glide):
    attempt, landing = glide

    def of(air, **changes):
        end_s = float(air.time_s[-1])
        written = replace(attempt, air=air, end_s=end_s, **changes)
        return figures_of(written, None, stalls_of(written, landing), landing)

    return of


def trace(seconds, **series):
    """Each series is a constant, a function of time, or corners as {time: value}."""
    time_s = np.arange(round(30 * seconds) + 1) / 30
    usual = {"heading_deg": 270, "airspeed_ms": SPEED_MS, "density_kgm3": 1.225, "altitude_m": 100}
    values = {each.name: np.zeros_like(time_s) for each in fields(Trace)}
    for name, given in (usual | series).items():
        if isinstance(given, dict):
            values[name] = np.interp(time_s, list(given), list(given.values()))
        else:
            values[name] += given(time_s) if callable(given) else given
    heading_rad = np.radians(values["heading_deg"])
    values["east_m"] = np.cumsum(SPEED_MS * np.sin(heading_rad)) / 30
    values["north_m"] = np.cumsum(SPEED_MS * np.cos(heading_rad)) / 30
    return Trace(**values | {"time_s": time_s, "agl_m": values["altitude_m"]})


def turning(*legs):
    """From west. Each leg is its seconds, and the degrees that are turned in them."""
    times_s, turned_deg = np.cumsum([(0, 270), *legs], axis=0).T
    return trace(times_s[-1], heading_deg=dict(zip(times_s, turned_deg, strict=True)))


def test_a_spread_is_the_band_of_nine_samples_in_ten(figures):
    found = figures(trace(100, airspeed_ms={0: 10, 100: 15}, heading_deg={0: 340, 100: 380}))
    assert found["airspeed_spread_kmh"] == pytest.approx(0.9 * 18, abs=0.01)
    assert found["heading_spread_deg"] == pytest.approx(0.9 * 40)


def test_thinning_air_is_no_change_of_speed(figures):
    climb = trace(100, density_kgm3={0: 1.2, 100: 0.9})
    climb = replace(climb, airspeed_ms=SPEED_MS / np.sqrt(climb.density_kgm3))
    assert figures(climb)["airspeed_spread_kmh"] == pytest.approx(0, abs=1e-9)


def test_steadiness_leaves_out_the_launch_and_the_round_out(figures):
    air = trace(30, airspeed_ms={0: 5, 4: 10, 24: 10, 30: 5}, altitude_m={0: 28, 28: 0})
    assert figures(air, run=trace(1))["airspeed_spread_kmh"] == pytest.approx(0, abs=1e-9)
    assert figures(air)["airspeed_spread_kmh"] > 10  # an air start has no launch to leave out


@pytest.mark.parametrize(
    ("airspeed_ms", "changes"),
    [
        ({5: 9, 7: 13, 12: 13, 14: 9, 19: 9, 21: 13}, 3),
        ({5: 9, 25: 13, 30: 13, 50: 9}, 2),
        ({5: 9, 7: 11, 12: 11, 14: 9}, 0),
        (lambda time_s: 12 + 3 * np.sin(time_s * math.tau / 5), 0),
    ],
    ids=["brisk", "gradual", "too small", "pumped"],
)
def test_changes_of_speed(figures, airspeed_ms, changes):
    assert figures(trace(60, airspeed_ms=airspeed_ms))["speed_changes"] == changes


def test_fast_flight_is_the_longest_stretch(figures, glide):
    limit_ms = 1.35 * glide[0].setup.envelope.trim_ms
    slow, fast = limit_ms - 2, limit_ms + 2
    speeds = {4: slow, 6: fast, 14: fast, 16: slow, 24: slow, 26: fast, 44: fast, 46: slow}
    assert figures(trace(60, airspeed_ms=speeds))["fast_flight_s"] == pytest.approx(20, abs=0.1)


def test_turns_are_linked_by_a_prompt_reversal(figures):
    linked = (5, -90), (2, 0), (10, 180), (10, -200)
    others = (8, 0), (5, 100), (6, 0), (5, 90), (6, 0), (2, -30), (5, 0)
    found = figures(turning((5, 0), *linked, *others))
    assert (found["turns"], found["linked_turns"]) == (5, 3)
    assert found["left_turn_deg"] == pytest.approx(200, abs=8)
    assert found["right_turn_deg"] == pytest.approx(180, abs=8)


def test_headings_count_only_if_held_and_in_order():
    flight = turning((6, 0), (5, -80), (6, 0), (10, 175), (6, 0), (5, -95), (6, 0))
    assert heading_error_deg(flight, [180, 0, 270]) == pytest.approx(10)
    assert heading_error_deg(flight, [360]) == pytest.approx(5)
    assert heading_error_deg(flight, [0, 180]) == pytest.approx(90)
    assert heading_error_deg(flight, [315]) == pytest.approx(45)  # which was only passed through
    assert heading_error_deg(flight, [270] * 5) is None


@pytest.mark.parametrize("side", [1, -1])
def test_the_legs_of_a_circuit(figures, side):
    found = figures(turning((20, 0), (6, 90 * side), (8, 0), (6, 90 * side), (12, 0)))
    legs_s = [found[f"{leg}_leg_s"] for leg in ("downwind", "base", "final")]
    assert legs_s == pytest.approx([20, 8, 12], abs=0.5)
    # The final begins 20 degrees before the end of a turn at 15 degrees a second.
    assert found["final_leg_m"] == pytest.approx(SPEED_MS * (12 + 20 / 15), abs=1)


def test_a_half_turn_has_no_base_and_a_dog_leg_no_downwind(figures):
    assert figures(turning((20, 0), (12, 180), (12, 0)))["base_leg_s"] == 0
    assert figures(turning((20, 0), (6, 90), (8, 0), (6, -90), (12, 0)))["downwind_leg_s"] == 0


def test_height_is_gained_from_the_low_point_before(figures):
    found = figures(trace(100, altitude_m={0: 100, 20: 80, 70: 130, 100: 40}))
    assert found["height_gain_m"] == pytest.approx(50)
    assert found["time_above_start_s"] == pytest.approx(40, abs=0.1)


def test_circles_count_only_in_a_climb(figures):
    circling = {"seconds": 60, "heading_deg": {0: 0, 60: 1440}}
    climbing = figures(trace(**circling, altitude_m={0: 100, 60: 160}))
    assert climbing["thermal_circles"] == pytest.approx(4)
    assert figures(trace(**circling, altitude_m={0: 100, 60: 40}))["thermal_circles"] == 0


def test_turns_on_a_ridge(figures):
    beats = (2, -60), (6, 0), (6, 120), (6, 0), (6, -120), (6, 0), (10, -240), (4, 0)

    def counts(flight, climb_ms):
        found = figures(replace(flight, altitude_m=100 + climb_ms * flight.time_s))
        return found["ridge_turns"], found["turns_at_the_hill"]

    assert counts(turning(*beats), 1) == (2, 0)  # the last turn is over 200 m out
    assert counts(turning(*beats), -1) == (0, 0)
    assert counts(turning(*beats[:2], *beats[-2:]), 1) == (0, 1)


def test_nodding_is_one_stall_and_the_last_has_no_recovery(figures):
    onsets_s = (10, 13, 16, 30, 58)

    def alpha_deg(time_s):
        return np.where(np.isin(time_s.astype(int), onsets_s), 40, 15)

    stall = StallEvent(airspeed_ms=8, alpha_deg=40, bank_deg=0, agl_m=100)
    flight = trace(60, alpha_deg=alpha_deg, altitude_m={0: 200, 60: 80})
    found = figures(flight, events=[(time_s, stall) for time_s in onsets_s])
    assert found["stall_recoveries"] == 2
    assert found["stall_height_lost_m"] == pytest.approx(2 * (7 + 4), abs=0.2)


def test_the_finding_and_the_criterion_give_a_held_stall_the_same_loss():
    ((_, it),) = flown(lambda student: student.stall(held_s=6), "gentle_stalls")
    (stall,) = it.stalls
    assert it.figures["stall_height_lost_m"] == stall.height_lost_m > 12
    assert f"and lost {stall.height_lost_m:.0f} m." in it.findings[0].text


def test_a_lesson_that_only_forbids_is_not_passed_by_a_reset():
    lesson = {"site": "flat", "air_start_m": 10, "pass": [{"no_finding": ["stall"]}]}
    ((_, cut_off),) = flown(lambda student: student.keep(bar(), 2), lesson)
    ((_, landed),) = flown(scripts.flies_straight_on, lesson)
    assert (cut_off.passed, cut_off.criteria[0].advice) == (False, "no landing was flown")
    assert landed.passed
    ((_, timed),) = flown(lambda student: student.keep(bar(), 3), lesson, duration=2)
    assert (timed.outcome, timed.passed) == ("flying", True)


def test_the_figures_of_a_flown_turn_agree_with_its_telemetry():
    banks_deg = []

    def script(student):
        for control in student.turn_by(-400, 30):
            yield control
            banks_deg.append(abs(student.now.bank_deg))

    ((_, it),) = flown(script, site="flat", air_start=200)
    assert it.figures["max_bank_deg"] == pytest.approx(max(banks_deg), abs=0.1)
    assert it.figures["left_turn_deg"] == pytest.approx(400, abs=5)
    assert (it.figures["crashed"], it.figures["landing_grade"]) == (0, None)


@pytest.mark.parametrize("seconds", [0, 1 / 30, 0.5, 2.1, 3.2, 6.1])
@pytest.mark.parametrize("altitude_m", [0.5, 100])
@pytest.mark.parametrize("run", [None, trace(0)], ids=["air start", "on foot"])
def test_the_briefest_flights_have_plain_figures(figures, seconds, altitude_m, run):
    found = figures(trace(seconds, altitude_m=altitude_m), run=run)
    assert found.keys() == FIGURES.keys()
    assert all(it is None or (type(it) is float and math.isfinite(it)) for it in found.values())


def test_a_flight_of_a_few_ticks_is_assessed():
    ((_, it),) = flown(lambda student: islice(student.keep(bar()), 5), "gentle_turns")
    assert (it.passed, it.figures["heading_error_deg"], it.figures["turns"]) == (False, None, 0)


def test_only_the_touchdown_is_measured_in_a_part_of_a_flight(figures):
    found = figures(trace(60), start_s=20.0)
    assert {name for name, value in found.items() if value is not None} == {
        "landing_grade",
        "touchdown_vertical_ms",
        "touchdown_horizontal_ms",
        "target_distance_m",
    }


def test_the_manual_defines_every_figure():
    page = (ROOT / "docs" / "course.md").read_text()
    assert [name for name in FIGURES if f"`{name}`" not in page] == []
