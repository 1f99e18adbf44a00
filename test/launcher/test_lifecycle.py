"""Starting and ending: by itself, by Ctrl-C, and by a death."""

import os
import signal
import time

import pytest
from rosbags.highlevel import AnyReader

from hg_common import topics
from hg_common.messages import tick_of, vector_of
from hg_sim import ControlInput, Simulation, load_scenario
from hg_sim.recording.bags.reader import Bag
from support.commands import refusal, report
from support.graph import MOMENTS, Flight, flying
from support.waiting import wait_for


def assert_is_finished(bag):
    with AnyReader([bag]) as reader:
        assert sum(1 for _ in reader.messages()) == reader.message_count


def test_a_flight_to_its_landing_is_the_one_that_simulate_computes(tmp_path):
    options = ("first_glide",)
    flight = Flight(tmp_path, *options, "--until-landed", "--speed", 4)
    assert flight.wait() == 0
    outcome = report("simulate", *options)
    landing = outcome["flights"][0]["landing"]
    assert "Took off after" in flight.output
    assert f"Landing {landing['grade']}: " in flight.output
    assert f"{landing['target_distance_m']:.0f} m from the target" in flight.output
    assert flight.nodes() == {}
    assert_is_finished(flight.bag)
    assert flight.recorded_ticks() == list(range(1, outcome["ticks"] + 1))
    assert flight.recorded_ticks(topics.ATMOSPHERE_WIND)[0] == 4
    for topic in (topics.LANDING_RESULT, topics.TERRAIN_GRID, topics.ATMOSPHERE_WEATHER):
        assert len(list(Bag(flight.bag).read(topic))) == 1


def test_lockstep_takes_one_tick_for_each_message_and_ends_at_the_duration(tmp_path):
    controls = [ControlInput(-tick / 1000, 0.3) for tick in range(600)]
    with flying(tmp_path, "--lockstep", "--air-start", 300, "--duration", 5) as (flight, probe):
        assert [tick_of(probe.next(topics.FLIGHT_ODOM)) for _ in range(2)] == [0, 0]
        probe.send("rig", [1, 1])
        probe.send("lockstep", controls[0].axes)
        probe.latest(topics.FLIGHT_ODOM, lambda odom: tick_of(odom) == 1)
        assert [probe.status()["time_s"] for _ in range(5)][-1] == 1 / 120
        for control in controls[1:]:
            probe.send("lockstep", control.axes)
        assert flight.wait() == 0
    simulation = Simulation(load_scenario(air_start=300))
    for control in controls:
        simulation.step(control)
    *_, last = Bag(flight.bag).read(topics.FLIGHT_ODOM)
    now = simulation.telemetry
    assert vector_of(last.message.pose.pose.position) == (now.east_m, now.north_m, now.altitude_m)


@pytest.mark.parametrize("moment", MOMENTS)
def test_ctrl_c_ends_everything(tmp_path, moment):
    flight = Flight(tmp_path, "--air-start", 300)
    wait_for(lambda: MOMENTS[moment](flight))
    os.killpg(flight.process.pid, signal.SIGINT)
    assert flight.wait() == 0
    assert flight.nodes() == {}
    if moment in ("bag_opened", "flying"):
        assert_is_finished(flight.bag)


def test_a_node_that_dies_at_the_start_stops_the_rest(tmp_path):
    flight = Flight(tmp_path)
    os.kill(wait_for(lambda: flight.nodes().get("terrain")), signal.SIGKILL)
    assert flight.wait() == 1
    assert "error: the terrain node died" in flight.output
    assert flight.nodes() == {}


@pytest.mark.parametrize(
    ("number", "cause"), [(signal.SIGKILL, "Killed"), (signal.SIGTERM, "Terminated")]
)
def test_the_death_of_the_flight_node_is_told_and_stops_the_rest(tmp_path, number, cause):
    flight = Flight(tmp_path, "--air-start", 300)
    wait_for(lambda: "km/h" in flight.output)
    assert "already flying" in refusal("fly", "--namespace", flight.namespace)
    os.kill(flight.nodes()["flight_model"], number)
    assert flight.wait() == 1
    assert f"error: the flight_model node died ({cause}); stopping the rest" in flight.output
    assert flight.nodes() == {}
    assert_is_finished(flight.bag)


def test_stalls_cost_no_tick_and_no_node_outlives_hgsim(tmp_path):
    with flying(tmp_path, "--air-start", 1000) as (flight, probe):
        start_s = probe.status()["time_s"]
        nodes = flight.nodes()
        os.kill(nodes["recorder"], signal.SIGSTOP)
        resumed_s = probe.status(lambda now: now["time_s"] > start_s + 2)["time_s"]
        os.kill(nodes["recorder"], signal.SIGCONT)

        os.kill(nodes["flight_model"], signal.SIGSTOP)
        time.sleep(1)  # the stall itself, which waits for nothing
        os.kill(nodes["flight_model"], signal.SIGCONT)
        probe.health("flight_model", lambda health: float(health.values["slipped_s"]) > 0.5)

        wait_for(lambda: flight.recorded_ticks()[-1:] > [(resumed_s + 1) * 120])
        ticks = flight.recorded_ticks()
        assert ticks == list(range(1, len(ticks) + 1))

        flight.process.kill()
        wait_for(lambda: not flight.nodes())
