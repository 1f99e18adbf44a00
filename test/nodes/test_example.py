"""The example controller, run as its docstring says."""

import math
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from hg_common import topics
from hg_common.messages import vector_of
from hg_sim.recording.bags.reader import Bag
from support.graph import Flight, flying, until_ctrl_c
from support.waiting import wait_for

EXAMPLE = Path(__file__).parents[2] / "examples" / "thermal_controller.py"


def newest_clock(flight):
    return max(re.findall(r"^\d:\d\d", flight.output, re.MULTILINE), default="")


@pytest.mark.survey
def test_it_finds_the_core_and_climbs(tmp_path):
    with Flight(tmp_path, "thermal_centring", "--lockstep", "--duration", 90) as flight:
        with until_ctrl_c(sys.executable, EXAMPLE, "--ros-args", "-r", f"__ns:={flight.namespace}"):
            for clock in ("0:15", "0:30", "0:45", "1:00", "1:15"):  # a busy machine takes its time
                wait_for(lambda clock=clock: newest_clock(flight) >= clock, clock)
            assert flight.wait() == 0
    places_m = np.array(
        [vector_of(odom.pose.pose.position) for _, odom in Bag(flight.bag).read(topics.FLIGHT_ODOM)]
    )
    assert places_m[-1, 2] > places_m[0, 2] + 60
    two_circles_m = places_m[-27 * 120 :, :2].mean(axis=0)
    assert math.dist(two_circles_m, (-300, 35)) < 6  # circling blindly stays 20 m from the core


def test_in_lockstep_a_reset_is_answered_at_once(tmp_path):
    with flying(tmp_path, "--lockstep", "--air-start", 100, "--no-record") as (_, probe):
        heard = probe.heard(topics.FLIGHT_ODOM)
        probe.next(topics.FLIGHT_ODOM)
        count = len(heard)
        for _ in range(30):  # left to the offer of each second, these would take half a minute
            assert probe.call(topics.RESET_SERVICE).success
        statuses = len(probe.heard(topics.FLIGHT_STATUS))
        wait_for(lambda: len(heard) >= count + 30)
        assert len(probe.heard(topics.FLIGHT_STATUS)) < statuses + 100
