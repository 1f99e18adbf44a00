import json
from pathlib import Path

import pytest

from hg_common.verdicts import is_go
from hg_sim import ControlInput, load_scenario, load_wing
from hg_sim.config.catalogue import WINGS
from hg_sim.engineering.flight_test import flight_test, fly_card
from support.commands import hgsim
from support.lessons import recorded
from support.piloted import card_result, on_every_core


def outcomes(verdicts):
    return {each.name: each.verdict for each in verdicts}


def sinking(factor):
    """The sport wing's file, with more sink at every speed."""
    values = json.loads(WINGS.find("sport").read_text())
    points = values["polar"]["points_kmh_ms"]
    values["polar"]["points_kmh_ms"] = [[speed, factor * sink] for speed, sink in points]
    Path("worn.json").write_text(json.dumps(values))
    return load_wing("worn.json")


@pytest.mark.survey
def test_every_wing_passes_its_test_card():
    for result in on_every_core(card_result, list(WINGS.entries())):
        assert set(outcomes(result.verdicts).values()) == {"pass", "no reference"}, result
        assert len(result.polar) >= 5
        assert max(abs(point.error_pct) for point in result.polar) < 3


def test_a_wing_that_sinks_two_fifths_more_than_the_file_fails():
    sinking(1.4)
    hgsim("simulate", "--wing", "worn.json", "--site", "flat", "--air-start", 40, "--record", "bag")
    assert "GO" in hgsim("flight-test", "bag").stdout
    result = json.loads(hgsim("flight-test", "bag", "--wing", "sport", "--json", status=1).stdout)
    sink = result["verdicts"][-1]
    assert (result["go"], sink["verdict"]) == (False, "fail")
    assert sink["value"] == pytest.approx(40, abs=2)


def test_a_fifth_more_sink_is_a_warning_and_a_faster_stall_fails():
    recording = fly_card(sinking(1.2), None, None)
    verdicts = flight_test(recording, load_wing("sport")).verdicts
    assert (outcomes(verdicts)["performance: sink"], is_go(verdicts)) == ("warn", True)
    assert (
        outcomes(flight_test(recording, load_wing("training")).verdicts)["stall: speed"] == "fail"
    )


def test_rising_and_gusting_air_is_corrected_for_and_what_was_not_flown_is_not_passed():
    def straight_out(now, own):
        return ControlInput(-0.3, -0.1 * now.bank_deg)

    weather = load_scenario(weather="ridge").weather.replace(turbulence=0.1)
    gusty = {"weather": weather, "air_start": 80, "duration": 60, "fault": straight_out}
    result = flight_test(recorded(gusty))
    assert result.polar
    assert max(abs(point.error_pct) for point in result.polar) < 5
    unchecked = {name for name, each in outcomes(result.verdicts).items() if each == "not checked"}
    assert unchecked >= {"first flight: launch", "first flight: landing", "stall: speed"}
