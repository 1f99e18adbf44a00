"""Each node but `flight_model` is killed in turn, in one flight that has been changed live."""

import contextlib
import os
import signal
import urllib.request
from pathlib import Path

import pytest
import yaml

from hg_common import topics
from support.graph import flying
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
    wait_for(lambda: f"the {name} node died (Killed); starting it again" in flight.output)
    probe.status()
    probe.health(name + part, lambda health: health.level == "OK")


def test_no_node_has_a_port_in_shared_memory_which_a_killed_one_could_leave_half_made(graph):
    flight, _ = graph
    mapped = {name: Path(f"/proc/{pid}/maps").read_text() for name, pid in flight.nodes().items()}
    assert "flight_model" in mapped
    assert [name for name, files in mapped.items() if "/fastdds_port" in files] == []


def thread_names(pid):
    for path in Path(f"/proc/{pid}/task").glob("*/comm"):
        with contextlib.suppress(OSError):  # the thread has just ended
            yield path.read_text()


def test_no_node_runs_the_type_lookup_service_that_can_crash_it(graph):
    flight, _ = graph
    for pid in (flight.process.pid, *flight.nodes().values()):
        threads = list(thread_names(pid))
        assert any(name.startswith("dds.") for name in threads)
        assert not any(name.startswith("dds.tls") for name in threads)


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
