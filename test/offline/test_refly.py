import csv
import json
from pathlib import Path

import pytest

from hg_common.messages import tick_of
from hg_sim import Simulation
from hg_sim.offline.moments import moment_at
from hg_sim.offline.refly import Variation, first_simulation, fly_again, refly
from hg_sim.recording.bags.reader import Bag
from hg_sim.recording.loading import read_recording
from support.commands import hgsim, refusal, report
from support.lessons import rewritten


def read(path):
    return read_recording(Bag(path))


def dropping(ticks, topics="/hg/flight/"):
    def edit(topic, message):
        stamped = topic.startswith(topics) and hasattr(message, "header")
        return None if stamped and tick_of(message) in ticks else message

    return edit


def test_a_bag_reflies_identical(bag):
    result = report("refly", bag)
    assert (result["identical"], result["first_difference"]) == (True, None)
    assert result["ticks"] == read(bag).last_tick
    assert [each["landing"]["grade"] for each in result["flights"]] == ["hard", "soft"]


@pytest.mark.parametrize("axis", [0, 1])
def test_one_altered_input_is_found_at_its_tick_or_the_next(bag, tmp_path, axis):
    def nudge(topic, message):
        if topic == "/hg/flight/control" and tick_of(message) == 100:
            message.axes = message.axes.copy()
            message.axes[axis] += 0.001
        return message

    altered = rewritten(bag, tmp_path / "altered", nudge)
    result = json.loads(hgsim("refly", altered, "--json", status=1).stdout)
    assert not result["identical"]
    assert result["first_difference"]["tick"] in (100, 101)
    assert 0 < result["largest_difference_m"] < 0.01


@pytest.mark.parametrize(
    ("missing", "cause"), [(range(200, 230), "30 of their inputs"), (range(1, 300), "began after")]
)
def test_it_goes_on_from_the_next_snapshot_and_says_what_it_left(bag, tmp_path, missing, cause):
    holed = rewritten(bag, tmp_path / "holed", dropping(missing))
    whole, result = read(bag), refly(read(holed))
    (gap,) = result.not_checked
    assert (gap.first_tick, gap.last_tick) == (missing[0], whole.setups[1].tick)
    assert result.ticks == whole.last_tick - (gap.last_tick - gap.first_tick + 1)
    assert (result.first_difference, result.identical) == (None, False)
    assert cause in hgsim("refly", holed, status=1).stdout
    assert len(report("debrief", holed)["flights"]) == 2
    refused = hgsim("refly", holed, "--from", 3, "--autopilot", status=2)
    assert "inputs are missing" in refused.stderr.splitlines()[-1]


def test_a_bag_without_events_is_not_taken_for_a_good_flight(bag, tmp_path):
    bare = rewritten(bag, tmp_path / "bare", dropping(range(9999), "/hg/flight/events"))
    result = hgsim("debrief", bare)
    assert "has no flight/events" in result.stderr
    assert "not every flight has its landing" in result.stdout


def test_a_bag_of_another_model_is_debriefed_and_refly_says_why_it_may_differ(bag, tmp_path):
    def older(topic, message):
        if topic == "/hg/flight/setup":
            setup = json.loads(message.data) | {"model_version": 0, "platform": "Darwin arm64"}
            setup["scenario"]["wing"]["area_m2"] += 0.1
            message.data = json.dumps(setup)
        return message

    other = rewritten(bag, tmp_path / "other", older)
    assert report("debrief", other)["findings"][0]["name"] == "no flare"
    told = hgsim("refly", other, status=1).stderr
    assert "version 0 of the flight model" in told
    assert "Darwin arm64" in told
    exported = hgsim("export", other, "--csv", "other.csv")
    assert "are written from the recording" in exported.stderr
    hgsim("export", bag, "--csv", "computed.csv")
    recorded, computed = (
        list(csv.DictReader(Path(name).read_text().splitlines()))
        for name in ("other.csv", "computed.csv")
    )
    assert len(recorded) == len(computed) == read(bag).last_tick
    for held, exact in zip(recorded[11:], computed[11:], strict=True):
        for name in ("time_s", "east_m", "agl_m", "airspeed_ms", "vario_ms", "wind_east_ms"):
            assert float(held[name]) == pytest.approx(float(exact[name]), abs=1e-6)
        for name in ("control_pitch", "control_run", "control_source", "latitude_deg", "utc"):
            assert held[name] == exact[name]
        if exact["phase"] == "flying" and not int(exact["stalled"]):
            for name in ("heading_deg", "bank_deg", "pitch_deg", "alpha_deg"):
                assert float(held[name]) == pytest.approx(float(exact[name]), abs=1.5)
            assert held["phase"] == "flying"


def test_a_checkpoint_that_cannot_be_decoded_stops_only_the_computing(bag, tmp_path):
    def of_a_later_model(topic, message):
        if topic == "/hg/flight/setup":
            setup = json.loads(message.data) | {"reason": "checkpoint"}
            setup["checkpoint"] |= {"model": "later", "state": {"wings": 4}}
            message.data = json.dumps(setup)
        return message

    other = rewritten(bag, tmp_path / "other", of_a_later_model)
    assert report("debrief", other)["flights"] == report("debrief", bag)["flights"]
    assert "the checkpoint is of the model 'later'" in refusal("refly", other)
    hgsim("export", other, "--csv", "second.csv", "--flight", 2)
    second = report("debrief", bag)["flights"][1]
    rows = list(csv.DictReader(Path("second.csv").read_text().splitlines()))
    assert len(rows) == round(second["duration_s"] * 120)
    assert float(rows[0]["time_s"]) == pytest.approx(second["start_s"] + 1 / 120)


@pytest.mark.parametrize("change", [{"wind_ms": 5}, {"seed": 9}, {"pilot_mass_kg": 70}])
def test_other_conditions_give_another_flight(bag, change):
    assert refly(read(bag), Variation(change)).largest_difference_m > 0.1


def test_the_recorded_conditions_given_again_change_nothing(bag):
    assert refly(read(bag), Variation({"wind_ms": 2, "seed": 0})).identical


def test_a_variation_is_shown_beside_the_flight_and_can_be_recorded(bag):
    result = report("refly", bag, "--wing", "laminar", "--record", "varied")
    assert len(result["recorded_flights"]) == len(result["flights"]) == 2
    assert [each["wing"] for each in report("debrief", "varied")["flights"]] == ["laminar"] * 2
    assert report("refly", "varied")["identical"]
    rows = [line.split()[0] for line in hgsim("refly", bag, "--wind", 0).stdout.splitlines()]
    assert rows[1:5] == ["recorded", "varied"] * 2


def test_the_autopilot_shows_that_a_soft_landing_was_still_possible(bag):
    result = report("refly", bag, "--from", 2, "--autopilot", "--record", "saved")
    assert result["recorded_flights"][0]["landing"]["grade"] == "hard"
    assert result["flights"][0]["landing"]["grade"] == "soft"
    saved = read(Path("saved"))
    assert saved.setups[0].start.position_m[0] == read(bag).odometry.rows[239][0]
    assert refly(saved).identical


def test_a_resumed_flight_meets_the_same_air_at_whatever_tick(bag):
    recording = read(bag)
    moment = moment_at(recording, 1.0)
    resumed, original = Simulation(moment.scenario, moment.grid), first_simulation(recording)
    resumed.resume(moment.snapshot)
    for done in fly_again(recording, original):
        if original.tick > 120:
            resumed.step(done.control)
        if original.tick == 400:
            break
    assert (resumed.tick, resumed.telemetry.east_m) == (280, original.telemetry.east_m)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--from", 3), "add --autopilot"),
        (("--from", 999, "--autopilot"), "it ends at"),
        (("--from", "nan", "--autopilot"), "should be 0 to"),
        (("--wind", 99), "wind"),
    ],
)
def test_bad_options_are_refused(bag, options, cause):
    assert cause in refusal("refly", bag, *options)
