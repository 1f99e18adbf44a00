import math
from types import SimpleNamespace

import numpy as np
import pytest

from hg_common import topics
from hg_common.rotations import about_x, about_z, rotate
from hg_sim import Simulation, load_scenario
from support.looking import LESSON


@pytest.fixture
def base_leg(probe, begin):
    """The flight, paused in a left turn with the field far to the right. Tests share the turn."""
    now = probe.status()
    if not (now["paused"] and now["bank_deg"] < -10):
        begin(LESSON)
        first_deg = probe.fly_on(0.1)["heading_deg"]
        probe.held["rig"] = {"axes": [0, -0.4]}
        probe.status(lambda now: 85 < (first_deg - now["heading_deg"]) % 360 < 270)
        probe.call(topics.PAUSE_SERVICE, True)
        probe.held.clear()
        now = probe.status(lambda now: now["paused"])
    assert now["bank_deg"] < -10
    simulation = Simulation(load_scenario(LESSON))
    landing = simulation.scenario.site.landing
    field_m = [landing.east_m, landing.north_m, simulation.ground(landing.east_m, landing.north_m)]
    way_m = np.subtract(field_m, [now["east_m"], now["north_m"], now["altitude_m"]])
    way_m = rotate(about_z(math.radians(now["heading_deg"] - 90)), tuple(way_m))
    forward_m, left_m, up_m = rotate(about_x(math.radians(-now["bank_deg"])), way_m)
    return SimpleNamespace(
        field_m=field_m,
        right_deg=math.degrees(math.atan2(-left_m, forward_m)),
        up_deg=math.degrees(math.atan2(up_m, math.hypot(forward_m, left_m))),
        feet_m=[now["east_m"], now["north_m"], now["altitude_m"]],
    )
