"""What compiling could change, and must not. `make test` runs all but the first on both builds."""

import copy
import json
import math
import os
import pickle
import struct
import sysconfig
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hg_sim import ControlInput, FlightModel, Simulation, load_scenario, load_wing
from support.commands import hgsim
from support.programs import need

ROOT = Path(__file__).parents[1]
FLIGHTS = [
    ("first_glide",),
    ("--weather", "medium", "--duration", 240),
    ("--weather", "strong", "--air-start", 600, "--duration", 240),
]
TURNING = ControlInput(-0.1, 0.3, walk=0.25, turn=-0.5, run=True, weight_shift=True)
COPIERS = [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]


def test_both_builds_fly_the_same_bits():
    need("cc", f"{sysconfig.get_path('include')}/Python.h", ROOT / "build/compiled")

    def told(home, *arguments):
        with mock.patch.dict(os.environ, PYTHONPATH=str(home)):
            return hgsim(*arguments, may_fork=False).stdout

    outcomes = []
    for build, home in (("uncompiled", ROOT), ("compiled", ROOT / "build/compiled")):
        assert told(home, "--version").endswith(f", {build}\n")
        outcomes.append([json.loads(told(home, "simulate", *each, "--json")) for each in FLIGHTS])

    assert outcomes[0] == outcomes[1]
    assert len({outcome["state_hash"] for outcome in outcomes[0]}) == len(FLIGHTS)


def flown(simulation, ticks=600):
    for _ in range(ticks):
        simulation.step(TURNING)
    return simulation


@pytest.mark.parametrize("copied", COPIERS)
def test_a_copy_of_a_simulation_flies_on_as_the_original_does_and_apart_from_it(copied):
    original = flown(Simulation(load_scenario(weather="medium", air_start=500)))
    original.change_weather(load_scenario(weather="strong").weather)
    twin = copied(flown(original))
    before = original.state_hash

    flown(twin)

    assert original.state_hash == before != twin.state_hash
    assert flown(original).state_hash == twin.state_hash


@pytest.mark.parametrize("copied", COPIERS)
def test_a_copy_of_a_bare_model_keeps_its_pilot_its_density_and_its_state(copied):
    model = FlightModel(load_wing("sport"), 92, density_kgm3=1.0)
    model.reset_in_air(300)
    twin = copied(model)
    for each in (model, twin):
        each.step(1 / 120, TURNING, lambda *_: (1, 0, 0), lambda *_: 0)

    assert twin.telemetry.time_s == 1 / 120
    assert repr(twin.telemetry) == repr(model.telemetry)


@pytest.mark.parametrize("copied", COPIERS)
def test_inputs_and_telemetry_can_be_copied(copied):
    telemetry = flown(Simulation(load_scenario(weather="medium", air_start=500))).telemetry

    assert copied(TURNING) == TURNING
    assert repr(copied(telemetry)) == repr(telemetry)
    assert copied(telemetry).orientation == telemetry.orientation


@pytest.mark.parametrize("number", [int, np.int64, np.float32, np.float64])
def test_any_kind_of_number_will_do(number):
    def flight(number):
        model = FlightModel(load_wing("sport"), number(90), density_kgm3=number(1))
        model.reset_on_ground(east_m=number(3), heading_deg=number(90))
        model.reset_in_air(number(300), north_m=number(5), heading_deg=number(45))
        control = ControlInput(number(-1), number(1), run=number(1), weight_shift=np.True_)
        model.step(1 / 120, control, lambda *_: np.array([1, 2, 0], number), lambda *_: number(9))
        return repr(model.telemetry), model.steady_glide(number(12))

    assert flight(number) == flight(float)


@given(st.floats(2.0**-126, 1.0), st.sampled_from([-1, 1]))
@example(0.5 + 2.0**-25, 1)  # half way between two float32s, from an even one and from an odd one
@example(0.5 + 3 * 2.0**-25, 1)
@example(math.nextafter(1.0, 0.0), -1)
def test_an_axis_is_rounded_as_a_joy_message_would_round_it(size, sign):
    (carried,) = struct.unpack("f", struct.pack("f", sign * size))

    assert ControlInput(sign * size).pitch == carried
