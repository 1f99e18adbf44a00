import gc
import subprocess
import sys

import pytest

import hg_sim
from hg_sim import ControlInput, InputError, Simulation, load_scenario
from hg_sim.config.weather import load_weather
from hg_sim.sim.checkpoint import Snapshot


def steps(simulation, count, control=None):
    for _ in range(count):
        simulation.step(control or ControlInput(-0.2, 0.3, weight_shift=True))
    return simulation


def test_another_process_computes_the_same_flight_and_needs_no_ros():
    script = (
        "import sys; from hg_sim import *\n"
        "sim = Simulation(load_scenario(wing='sport', weather='medium', air_start=800))\n"
        "for _ in range(2400): sim.step(ControlInput(pitch=-0.2, roll=0.01))\n"
        "print(sim.state_hash, 'rclpy' in sys.modules)"
    )
    output = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    here = Simulation(load_scenario(wing="sport", weather="medium", air_start=800))
    steps(here, 2400, ControlInput(pitch=-0.2, roll=0.01))
    assert output.stdout.split() == [here.state_hash, "False"]
    assert not hasattr(hg_sim, "Atmosphere")


def test_an_air_start_is_above_the_launch_and_on_its_heading():
    simulation = Simulation(load_scenario(site="ridge", air_start=120))
    now = simulation.telemetry
    assert (now.east_m, now.north_m, now.phase) == (0, 0, "flying")
    assert (now.agl_m, now.heading_deg) == pytest.approx((120, 270))


def test_the_hash_tells_flights_apart():
    def hash_of(roll):
        return steps(Simulation(load_scenario(air_start=50)), 9, ControlInput(roll=roll)).state_hash

    assert hash_of(0.1) == hash_of(0.1) != hash_of(0.1000001)


def test_time_runs_on_through_a_reset_and_the_flight_repeats():
    simulation = Simulation(load_scenario(weather="strong", air_start=100))
    first = steps(simulation, 240).telemetry
    simulation.reset()
    assert [event.kind for event in simulation.events] == ["reset", "air_start"]
    second = steps(simulation, 240).telemetry
    assert (first.time_s, second.time_s) == (2, 4)
    assert (second.east_m, second.altitude_m) == (first.east_m, first.altitude_m)


def test_a_snapshot_goes_on_identically_even_in_the_middle_of_a_change_of_weather():
    scenario = load_scenario(weather="strong", air_start=300)
    original = steps(Simulation(scenario), 200)
    original.change_weather(load_weather("medium").replace(qnh_hpa=990))
    text = steps(original, 300).snapshot().model_dump_json()
    restored = Simulation(scenario)
    restored.restore(Snapshot.model_validate_json(text))
    assert steps(restored, 1500).state_hash == steps(original, 1500).state_hash


@pytest.mark.parametrize("misspelt", [{"dynamics": "pointmas"}, {"air": "feild"}])
def test_a_reset_to_an_unknown_model_is_refused_and_changes_nothing(misspelt):
    simulation = Simulation(load_scenario(air_start=100))
    before = simulation.scenario, simulation.model
    with pytest.raises(InputError, match="did you mean"):
        simulation.reset(load_scenario(**misspelt))
    assert (simulation.scenario, simulation.model) == before


def test_leaving_the_map_is_told_once():
    site = load_scenario(site="flat").site
    small = site.replace(
        grid=site.grid.replace(west_m=-20, north_m=20, cell_m=1),
        landing={"east_m": 0, "north_m": 0},
    )
    simulation = Simulation(load_scenario(site=small, air_start=100))
    events = [event.kind for _ in range(600) for event in steps(simulation, 1).events]
    assert events == ["left_map"]


def test_inputs_are_limited_rounded_and_finite():
    assert ControlInput(3, -2, walk=0.1).axes == (1, -1, 0.10000000149011612, 0)
    with pytest.raises(InputError, match="finite"):
        ControlInput(float("nan"))


def test_memory_stays_flat_over_five_hours_of_sky():
    """Sampled every other second; bench/endurance.py flies every tick."""
    air = Simulation(load_scenario(weather="strong")).atmosphere
    blocks = []
    for hour in range(5):
        for second in range(3600 * hour, 3600 * (hour + 1), 2):
            air.set_clock(120 * second)
            air.velocity_ms(15.0 * second, 0.0, 900.0)
        gc.collect()
        blocks.append(sys.getallocatedblocks())
    assert max(blocks[2:]) < max(blocks[:2]) + 60_000  # unbounded, each hour would add 40,000
