"""Each node but `flight_model` is killed in turn, in one flight that has been changed live."""

import json
import os
import signal
import urllib.request
from pathlib import Path

import pytest
import yaml
from rosbags.highlevel import AnyReader

from hg_common import topics
from hg_sim.recording.reader import Bag
from support.commands import hgsim, report
from support.graph import flying, setups_in
from support.ptys import BAR_INPUT, PtyDevice
from support.sockets import free_port
from support.waiting import wait_for

OFF_CENTRE = b"560,512,0\r\n"


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    folder = tmp_path_factory.mktemp("restarts")
    devices = [{"name": "bar", "port": str(folder / "bar"), "input": BAR_INPUT}]
    (folder / "rig.yaml").write_text(yaml.safe_dump({"devices": devices}))
    options = ("--rig", folder / "rig.yaml", "--weather", "calm", "--air-start", 2000)
    with (
        PtyDevice(folder / "bar", OFF_CENTRE),
        flying(folder, *options, port=free_port()) as (flight, probe),
    ):
        probe.status(lambda now: now["source"] == "rig")
        assert probe.set("atmosphere", "weather", "medium").successful
        assert probe.set("atmosphere", "wind_ms", 6.5).successful
        probe.setup(lambda setup: setup["scenario"]["weather"]["wind_ms"] == 6.5)
        yield flight, probe


def restart(flight, probe, name, part=""):
    """Returns once the new process has caught up, by its own report."""
    killed = flight.nodes()[name]
    os.kill(killed, signal.SIGKILL)
    wait_for(lambda: flight.nodes().get(name, killed) != killed)
    assert f"the {name} node died (Killed); starting it again" in flight.output
    probe.status()
    probe.health(name + part, lambda health: health.level == "OK")


def test_no_node_has_a_port_in_shared_memory_which_a_killed_one_could_leave_half_made(graph):
    flight, _ = graph
    mapped = {name: Path(f"/proc/{pid}/maps").read_text() for name, pid in flight.nodes().items()}
    assert "flight_model" in mapped
    assert [name for name, files in mapped.items() if "/fastdds_port" in files] == []


def test_the_atmosphere_goes_on_with_the_weather_that_was_set(graph):
    flight, probe = graph
    before = probe.setup()
    restart(flight, probe, "atmosphere")
    probe.next(topics.ATMOSPHERE_WIND)
    wait_for(lambda: probe.get("atmosphere", "weather") == "medium")
    assert probe.get("atmosphere", "wind_ms") == 6.5
    assert probe.setup()["scenario"] == before["scenario"]

    probe.set("atmosphere", "wind_from_deg", 250)
    after = probe.setup(lambda setup: setup["scenario"]["weather"]["wind_from_deg"] == 250)
    assert after["scenario"]["weather"] == before["scenario"]["weather"] | {"wind_from_deg": 250}


def test_the_bridge_keeps_a_new_centre(graph):
    flight, probe = graph
    assert probe.next(topics.FLIGHT_CONTROL).axes[0] > 0.05
    assert probe.call("rig/recenter").success
    restart(flight, probe, "serial_bridge", ": bar")
    joy = probe.next(topics.FLIGHT_CONTROL, lambda joy: joy.header.frame_id == "rig")
    assert joy.axes[0] == 0.0
    probe.forget(topics.FLIGHT_CONTROL)


def test_the_cockpit_serves_the_same_ground_again(graph):
    flight, probe = graph
    restart(flight, probe, "cockpit")
    with urllib.request.urlopen(f"{flight.url}/_ground/{probe.setup()['grid_hash']}") as answer:
        assert answer.status == 200


def test_a_site_that_waits_for_its_reset_outlives_the_terrain(graph):
    flight, probe = graph
    assert probe.set("terrain", "site", "training_hill").successful
    probe.latest(topics.TERRAIN_SITE, lambda text: "training_hill" in text.data)
    restart(flight, probe, "terrain")
    probe.next(topics.TERRAIN_CLEARANCE)
    assert probe.setup()["scenario"]["site"]["name"] == "ridge"
    probe.call("flight/reset")
    setup = probe.setup(lambda setup: setup["reason"] == "reset")
    assert setup["scenario"]["site"]["name"] == "training_hill"
    assert setup["scenario"]["weather"]["wind_ms"] == 6.5


def test_the_judge_grades_the_next_landing(graph, tmp_path):
    flight, probe = graph
    restart(flight, probe, "landing_judge")
    (tmp_path / "low.yaml").write_text("site: flat\nair_start_m: 5\n")
    assert probe.set("flight_model", "scenario", str(tmp_path / "low.yaml")).successful
    probe.call("flight/reset")
    probe.latest(topics.LANDING_RESULT)
    wait_for(lambda: "Landing " in flight.output)


def test_a_node_that_keeps_dying_is_given_up(graph):
    flight, probe = graph
    while "flying on without it" not in flight.output:
        told = flight.output.count("landing_judge node died")
        os.kill(wait_for(lambda: flight.nodes().get("landing_judge")), signal.SIGKILL)
        wait_for(lambda told=told: flight.output.count("landing_judge node died") > told)
    assert "landing_judge" not in flight.nodes()
    probe.status()


def test_the_recorder_keeps_its_file_and_begins_one_that_is_flown_again_by_itself(tmp_path):
    with flying(tmp_path, "--weather", "medium", "--air-start", 2000) as (flight, probe):
        old, new = flight.bag / "bag_0.mcap", flight.bag / "bag_1.mcap"
        probe.status(lambda now: now["time_s"] > 3)
        wait_for(lambda: next(Bag(old).read(topics.FLIGHT_ODOM), None))
        restart(flight, probe, "recorder")
        kept = old.read_bytes()
        tick = probe.setup(lambda setup: setup["reason"] == "checkpoint")["tick"]
        probe.status(lambda now: now["time_s"] * 120 > tick + 480)
    assert old.read_bytes() == kept
    assert report("refly", old)["identical"]
    by_itself = report("refly", new)
    assert by_itself["identical"]
    assert by_itself["ticks"] > 240

    both = hgsim("refly", flight.bag, "--json", status=1)
    assert json.loads(both.stdout)["first_difference"] is None
    assert len(json.loads(both.stdout)["not_checked"]) == 1
    assert "the recorder was killed" in both.stderr
    assert "cut short" not in both.stderr
    assert len(report("debrief", flight.bag)["flights"]) == 1


def test_a_reset_just_after_the_recorder_s_restart_is_kept(tmp_path):
    with flying(tmp_path, "--air-start", 2000) as (flight, probe):
        probe.status(lambda now: now["time_s"] > 1)
        restart(flight, probe, "recorder")
        probe.setup(lambda setup: setup["reason"] == "checkpoint")
        for service in ("flight/reset", "flight/checkpoint", "flight/pause"):
            since_s = probe.status()["time_s"]
            probe.status(lambda now, since_s=since_s: now["time_s"] > since_s + 1.5)
            probe.call(service, True if service == "flight/pause" else None)
    new = flight.bag / "bag_1.mcap"
    assert len(report("debrief", new)["flights"]) == 2
    assert report("refly", new)["ticks"] > 4 * 120
    hgsim("refly", flight.bag / "bag_0.mcap", "--record", tmp_path / "copy")
    with AnyReader([tmp_path / "copy"]) as reader:
        assert reader.message_count > 0


def test_a_recorder_that_is_started_again_does_not_repeat_older_setups(tmp_path):
    with flying(tmp_path, "--air-start", 2000) as (flight, probe):
        probe.status()
        probe.call(topics.RESET_SERVICE)
        restart(flight, probe, "recorder")
        probe.setup(lambda setup: setup["reason"] == "checkpoint")
        probe.set("atmosphere", "wind_ms", 7)

        def reasons():
            return [each["reason"] for each in setups_in(flight.bag / "bag_1.mcap")]

        wait_for(lambda: "weather" in reasons())
    assert "start" not in reasons()
    assert reasons().count("weather") == 1


def test_a_recorder_that_is_started_again_lists_both_finished_files(tmp_path):
    with flying(tmp_path, "--air-start", 2000) as (flight, probe):
        probe.status()
        os.kill(flight.nodes()["recorder"], signal.SIGTERM)
        probe.setup(lambda setup: setup["reason"] == "checkpoint")
    with AnyReader([flight.bag]) as reader:
        assert sum(1 for _ in reader.messages()) == reader.message_count
    metadata = yaml.safe_load((flight.bag / "metadata.yaml").read_text())
    listed = metadata["rosbag2_bagfile_information"]["relative_file_paths"]
    assert listed == ["bag_0.mcap", "bag_1.mcap"]
