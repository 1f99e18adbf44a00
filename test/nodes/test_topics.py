"""One graph, as anyone's node sees it."""

import json
import math

import pytest

from hg_common import topics
from hg_common.messages import control_of, tick_of
from hg_common.reports import reports_of
from hg_sim import ControlInput
from hg_sim.messages.terrain import values_of
from hg_sim.world.terrain.grid import heights_hash
from support.graph import flying
from support.waiting import wait_for


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    options = ("--wing", "sport", "--weather", "breeze", "--air-start", 2000)
    with flying(tmp_path_factory.mktemp("graph"), *options) as (_, probe):
        probe.status()
        yield probe


@pytest.fixture
def probe(graph):
    yield graph
    graph.held.clear()
    graph.status(lambda now: now["source"] in ("neutral", "autopilot"))


def reset(probe):
    before = probe.setup()
    assert probe.call("flight/reset").success
    return probe.setup(lambda setup: setup["reason"] == "reset" and setup != before)


@pytest.mark.parametrize(
    ("topic", "every_ticks", "frame"),
    [
        (topics.FLIGHT_ODOM, 1, "map"),
        (topics.FLIGHT_AIRFLOW, 1, "base_link"),
        (topics.FLIGHT_IMU, 2, "base_link"),
        (topics.FLIGHT_POSE, 4, "map"),
        (topics.FLIGHT_FIX, 12, "base_link"),
        (topics.FLIGHT_JOINTS, 6, ""),
        (topics.FLIGHT_BAR_FORCE, 1, "base_link"),
        (topics.ATMOSPHERE_WIND, 4, "map"),
        (topics.ATMOSPHERE_PRESSURE, 4, "base_link"),
        (topics.ATMOSPHERE_TEMPERATURE, 120, "base_link"),
        (topics.TERRAIN_CLEARANCE, 4, "nadir"),
        (topics.TERRAIN_NORMAL, 4, "map"),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_each_stream_has_its_rate_and_frame(probe, topic, every_ticks, frame):
    heard = probe.heard(topic)
    wait_for(lambda: len(heard) >= 3)
    first, second, third = heard[:3]
    assert tick_of(third) - tick_of(second) == tick_of(second) - tick_of(first) == every_ticks
    assert first.header.frame_id == frame
    probe.forget(topic)


def test_a_late_subscriber_gets_what_is_in_force(probe):
    setup = probe.setup()
    assert setup["scenario"]["wing"]["name"] == "sport"
    assert probe.latest(topics.FLIGHT_PHASE).data == "flying"
    assert json.loads(probe.latest(topics.ATMOSPHERE_WEATHER).data)["wind_ms"] == 4
    assert json.loads(probe.latest(topics.TERRAIN_SITE).data)["name"] == "ridge"
    assert heights_hash(values_of(probe.latest(topics.TERRAIN_GRID))) == setup["grid_hash"]
    assert {each.ns for each in probe.latest(topics.TERRAIN_MARKERS).markers} >= {
        "ground",
        "landing",
    }


@pytest.mark.parametrize(
    "node", ["flight_model", "atmosphere", "terrain", "landing_judge", "recorder"]
)
def test_every_node_reports_its_health(probe, node):
    assert probe.health(node).level != "ERROR"


def test_a_deliberate_movement_takes_over_and_the_sources_keep_their_order(probe):
    probe.held["keyboard"] = {"axes": [0.05]}
    assert probe.set("flight_model", "pilot", "auto").successful
    start_s = probe.status()["time_s"]
    assert probe.status(lambda now: now["time_s"] > start_s + 0.5)["source"] == "autopilot"
    for source, pitch in (("keyboard", -0.25), ("mine", -0.5), ("rig", -0.125), ("instructor", -7)):
        probe.held[source] = {"axes": [pitch], "buttons": [0, 1]}
        used = probe.next(
            topics.FLIGHT_CONTROL, lambda joy, name=source: joy.header.frame_id == name
        )
        assert control_of(used) == ControlInput(pitch, weight_shift=True)
    assert probe.get("flight_model", "pilot") == "manual"
    probe.held.clear()
    probe.next(
        topics.FLIGHT_CONTROL, lambda joy: control_of(joy) == ControlInput(weight_shift=True)
    )
    probe.forget(topics.FLIGHT_CONTROL)


def test_a_control_that_is_not_finite_is_dropped_and_counted(probe):
    probe.held["broken"] = {"axes": [0, math.nan]}
    probe.health("flight_model", lambda report: int(report.values["dropped_controls"]) > 0)
    assert probe.status()["source"] != "broken"


def test_the_single_numbers_are_the_telemetrys_in_si_units(probe):
    heard = [probe.heard(topic) for topic in topics.NUMBERS]
    wait_for(lambda: all(heard))

    def paused_on_a_tick_with_numbers():
        assert probe.call("flight/pause", data=False).success
        probe.fly_on(0.1)
        assert probe.call("flight/pause", data=True).success
        status = probe.status(lambda now: now["paused"])
        return status if round(status["time_s"] * 120) % 4 == 0 else None

    try:
        now = wait_for(paused_on_a_tick_with_numbers)
        angles_rad = math.radians(now["alpha_deg"]), math.radians(now["sideslip_deg"])
        wanted = [now["airspeed_ms"], now["vario_ms"], *angles_rad, now["load_factor"]]
        wait_for(lambda: [each[-1].data for each in heard] == pytest.approx(wanted, abs=1e-9))
    finally:
        probe.call("flight/pause", data=False)
        for topic in topics.NUMBERS:
            probe.forget(topic)
    assert 'name="hang_pitch"' in probe.latest(topics.ROBOT_DESCRIPTION).data


def test_the_seed_and_the_start_wait_for_a_reset(probe):
    wanted = {"seed": 7, "air_start_m": 1500, "start.east_m": -900, "start.heading_deg": 90}
    assert all(probe.set("flight_model", *each).successful for each in wanted.items())
    assert probe.setup()["scenario"]["seed"] == 0
    setup = reset(probe)
    assert (setup["scenario"]["seed"], probe.get("flight_model", "start.north_m")) == (7, 0)
    assert setup["start"]["position_m"] == pytest.approx([-900, 0, 594 + 1500], abs=1)
    assert probe.status()["heading_deg"] == pytest.approx(90, abs=30)

    probe.set("flight_model", "air_start_m", 1)
    probe.set("flight_model", "start.east_m", 100)
    assert "under the ground" in probe.call("flight/reset").message
    probe.set("flight_model", "air_start_m", 0)
    assert reset(probe)["start"]["phase"] == "standing"
    probe.set("flight_model", "seed", 0)
    probe.set("flight_model", "air_start_m", 2000)
    reset(probe)


def test_a_pause_stops_time_and_not_the_status(probe):
    assert probe.call("flight/pause", True).success
    first = probe.status(lambda now: now["paused"])
    assert [probe.status()["time_s"] for _ in range(3)] == [first["time_s"]] * 3
    probe.call("flight/pause", False)
    probe.status(lambda now: now["time_s"] > first["time_s"])


def test_the_run_service_holds_the_switch(probe):
    for running in (True, False):
        probe.call("flight/run", running)
        probe.next(topics.FLIGHT_CONTROL, lambda joy, on=running: joy.buttons[0] == on)
    probe.forget(topics.FLIGHT_CONTROL)


@pytest.mark.parametrize(
    ("node", "name", "value", "reason"),
    [
        ("flight_model", "wing", "sprot", "did you mean 'sport'"),
        ("flight_model", "pilot_mass_kg", -3.0, "greater than 0"),
        ("flight_model", "pilot", "dog", "'auto' or 'manual'"),
        ("flight_model", "scenario", "gone.yaml", "cannot be read"),
        ("flight_model", "speed", 2.0, "read-only"),
        ("atmosphere", "wind_ms", 99, "less than or equal to 30"),
        ("atmosphere", "wind_from_deg", "west", "valid number"),
        ("atmosphere", "wind_ms", True, "should be a number"),
        ("atmosphere", "weather", "hail", "unknown weather"),
        ("terrain", "site", "moon", "unknown site"),
    ],
)
def test_a_bad_value_is_refused_with_its_reason(probe, node, name, value, reason):
    before = probe.get(node, name)
    result = probe.set(node, name, value)
    assert not result.successful
    assert reason in result.reason
    assert probe.get(node, name) == before


def test_a_bad_request_on_a_topic_harms_nothing(probe):
    with probe.publishing(topics.ATMOSPHERE_WEATHER) as send:
        send('{"wind_ms": "gale"}')
        send("[")
        send('{"name": "mine", "wind_ms": 3}')
        probe.setup(lambda setup: setup["scenario"]["weather"]["name"] == "mine")
    wait_for(lambda: probe.get("atmosphere", "weather") == "mine")


def test_wind_blends_in_while_flying(probe):
    assert probe.set("atmosphere", "wind_ms", 6).successful
    assert probe.set("atmosphere", "wind_from_deg", 180.0).successful
    setup = probe.setup(lambda setup: setup["scenario"]["weather"]["wind_from_deg"] == 180)
    assert (setup["reason"], setup["scenario"]["weather"]["wind_ms"]) == ("weather", 6)
    wind = probe.next(topics.ATMOSPHERE_WIND, lambda each: tick_of(each) > setup["tick"] + 240)
    assert 0 < wind.vector.y < wind.vector.x
    probe.forget(topics.ATMOSPHERE_WIND)


def test_thermals_are_shown_once_the_weather_has_them(probe):
    assert probe.set("atmosphere", "weather", "strong").successful
    shown = probe.next(topics.ATMOSPHERE_THERMALS, lambda each: len(each.markers) > 1)
    assert {marker.ns for marker in shown.markers} == {"", "thermals", "clouds"}
    probe.forget(topics.ATMOSPHERE_THERMALS)
    assert probe.set("atmosphere", "wind_ms", 6).successful
    probe.setup(lambda setup: setup["scenario"]["weather"]["wind_ms"] == 6)


def test_a_mass_that_is_limited_says_so_in_its_answer(probe):
    answer = probe.set("flight_model", "pilot_mass_kg", 300.0)
    assert answer.successful
    assert "so the pilot's 300 kg is flown as" in answer.reason
    wait_for(lambda: probe.get("flight_model", "given_mass_kg") == 300)  # which the station keeps
    assert probe.set("flight_model", "pilot_mass_kg", 80.0).reason == ""


def test_wing_mass_student_and_site_wait_for_a_reset(probe):
    events = probe.heard(topics.FLIGHT_EVENTS)
    for name, value in (("wing", "atlas"), ("pilot_mass_kg", 70), ("student", "007")):
        assert probe.set("flight_model", name, value).successful
    assert probe.set("terrain", "site", "flat").successful
    probe.latest(topics.TERRAIN_SITE, lambda text: json.loads(text.data)["name"] == "flat")
    assert probe.setup()["scenario"]["wing"]["name"] == "sport"

    setup = reset(probe)
    scenario = setup["scenario"]
    assert (scenario["wing"]["name"], scenario["pilot_mass_kg"]) == ("atlas", 70)
    assert (scenario["site"]["name"], setup["student"]) == ("flat", "007")
    assert scenario["weather"]["wind_ms"] == 6
    clearance = probe.next(
        topics.TERRAIN_CLEARANCE, lambda each: tick_of(each) > setup["tick"] + 12
    )
    assert 1900 < clearance.range < 2000
    wait_for(lambda: any(report.name == "reset" for each in events for report in reports_of(each)))


def test_a_scenario_sets_everything_and_its_landing_is_judged(probe, tmp_path):
    (tmp_path / "low.yaml").write_text("wing: combat\nsite: flat\nweather: calm\nair_start_m: 1")
    assert probe.set("flight_model", "scenario", str(tmp_path / "low.yaml")).successful
    probe.set("flight_model", "pilot", "manual")
    probe.set("atmosphere", "wind_from_deg", 90)
    probe.setup(lambda setup: setup["scenario"]["weather"]["wind_from_deg"] == 90)
    assert reset(probe)["scenario"]["weather"]["wind_ms"] == 0
    wait_for(lambda: probe.get("atmosphere", "wind_ms") == 0)
    assert probe.get("flight_model", "wing") == "combat"

    (result,) = reports_of(probe.latest(topics.LANDING_RESULT))
    assert (result.level, result.message) == ("WARN", "hard")
    assert float(result.values["target_distance_m"]) == pytest.approx(
        300 + float(result.values["east_m"])
    )
    probe.latest(topics.FLIGHT_PHASE, lambda text: text.data == "landed")
