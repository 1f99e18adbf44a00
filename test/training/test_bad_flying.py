"""Flying badly on purpose: what a real glider would not forgive is named, for both models."""

import pytest

from hg_sim import ControlInput
from hg_sim.training.assessment import assess_all
from support.lessons import recorded

BOTH = pytest.mark.parametrize("dynamics", ["two_body", "point_mass"])
HIGH = {"site": "flat", "air_start": 600, "duration": 40}


def script(*rows, **switches):
    """Each row is a time, a pitch and a roll, and is held until the next."""

    def fault(now, _):
        _, pitch, roll = [row for row in rows if row[0] <= now.time_s][-1]
        return ControlInput(pitch, roll, **switches)

    return fault


def flown(**attempt):
    ((_, assessment),) = assess_all(recorded(attempt))
    return assessment, [each.code for each in assessment.findings]


@BOTH
def test_a_whip_stall_leads_and_the_tumble_ends_the_flight_in_the_air(dynamics):
    it, codes = flown(**HIGH, dynamics=dynamics, fault=script((0, -1, 0), (10, 1, 0), (14, 0, 0)))
    assert codes[:2] == ["whip_stall", "tumble"]
    assert (it.outcome, it.landing.cause) == ("crash", "tumble")
    assert "outside_the_field" not in codes


def test_a_stall_that_is_held_to_the_ground_leads_and_is_no_flare():
    it, codes = flown(site="flat", air_start=40, wing="sport", fault=script((0, 1, 0)))
    assert (codes[0], it.outcome, it.landing.flare) == ("stall", "hard", None)


def test_a_spiral_gets_findings_for_bank_and_load():
    spiral = script((0, 0, 1), weight_shift=True)
    assert {"steep_bank", "overload"} <= set(flown(**HIGH, assist=0, fault=spiral)[1])


@BOTH
def test_full_speed_in_rough_air_gets_findings_for_speed_and_load(dynamics):
    conditions = {"weather": "strong", "air_start": 1200, "wing": "sport", "duration": 90}
    conditions["air"] = "analytic"  # whose thermals lie across this path
    it, codes = flown(**conditions, dynamics=dynamics, fault=script((0, -1, 0), weight_shift=True))
    assert codes[:2] == ["overspeed", "overload"]
    assert "in any air is 85" in it.findings[0].text


@BOTH
def test_a_speed_that_is_safe_in_smooth_air_is_too_fast_in_rough_air(dynamics):
    def fast_and_level(now, _):
        return ControlInput(-0.6 * min(1, now.time_s / 10), -now.bank_deg / 10)

    conditions = {"weather": "medium", "air_start": 1200, "wing": "sport", "duration": 40}
    it, codes = flown(**conditions, air="analytic", dynamics=dynamics, fault=fast_and_level)
    assert "in rough air is 74" in it.findings[codes.index("overspeed")].text


@pytest.mark.parametrize(("pitch", "codes"), [(-0.75, []), (-1, ["overspeed"])])
def test_in_smooth_air_only_the_never_exceed_speed_counts(pitch, codes):
    def easing_in(now, _):
        return ControlInput(pitch * min(1, now.time_s / 20))

    assert flown(**HIGH, wing="sport", fault=easing_in)[1] == codes


@pytest.mark.parametrize(("pitch", "oscillates"), [(0, False), (-0.6, True)])
def test_a_pilot_who_corrects_late_oscillates_only_when_fast(pitch, oscillates):
    banks_deg = [10.0] * 48

    def late(now, _):
        banks_deg.append(now.bank_deg)
        return ControlInput(pitch * min(1, now.time_s / 3), -banks_deg[-49] / 30, weight_shift=True)

    assert ("oscillation" in flown(**HIGH, wing="laminar", fault=late)[1]) == oscillates


@BOTH
def test_a_low_turn_is_named_before_the_tip_strike_that_it_causes(dynamics):
    turn = script((0, 0, 0.6), weight_shift=True)
    it, codes = flown(site="flat", air_start=12, dynamics=dynamics, fault=turn)
    assert (codes, it.landing.cause) == (["low_turn", "tip_strike"], "tip")


def test_a_tailwind_is_named_before_the_fall_that_it_causes():
    run = script((0, 0, 0), run=True)
    tailwind = {"wind": 8, "wind_from": 90, "air": "analytic"}  # which has no lee to run in
    _, codes = flown(site="training_hill", **tailwind, duration=15, fault=run)
    assert codes[:2] == ["tailwind_launch", "fall_on_the_run"]


def test_a_launch_that_is_calm_only_because_it_is_in_the_lee_is_named():
    it, codes = flown(site="ridge", wind=8, wind_from=90, duration=15)
    assert it.launch.headwind_ms > -1
    assert codes[0] == "tailwind_launch"
    assert "8.0 m/s of wind came over the back" in it.findings[0].text


def test_a_run_that_lets_up_is_named_though_it_flies():
    def hesitant(now, own):
        is_resting = now.phase != "flying" and 1.6 < now.time_s < 2.1
        return ControlInput(own.pitch) if is_resting else own

    it, codes = flown(scenario="first_glide", fault=hesitant)
    assert (codes[0], it.launch.paused_s) == ("weak_run", pytest.approx(0.5, abs=0.05))


def test_a_low_nose_is_the_technique_in_a_strong_wind():
    def nose_down(now, _):
        return ControlInput(-0.5, run=now.time_s >= 2)

    assert flown(scenario="strong_wind_launch", duration=15, fault=nose_down)[1] == []
