"""The flight test card. Each flight yields inputs, and the caller steps once after each input."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from hg_common.control import ControlInput
from hg_common.scalars import lerp, wrap_angle
from hg_common.units import RAD_PER_DEG, TICK_HZ
from hg_sim.pilot.autopilot.estimator import Estimator
from hg_sim.pilot.autopilot.inner_loop import Setpoint, hold, weight_shift_input
from hg_sim.pilot.autopilot.pilot import Autopilot

if TYPE_CHECKING:
    from hg_sim.sim.simulation import Simulation

UPPER_AIR_M: Final = 1200.0
_ROOM_TO_CIRCLE_M: Final = 100.0
_CIRCLE_RAD: Final = 1.1 * math.tau
_CIRCLE_BANK_RAD: Final = 30.0 * RAD_PER_DEG
_STEEP_SHARE: Final = 0.8
_POLAR_POINTS: Final = 5
_SLOWEST_RATIO: Final = 1.15
_POINT_S: Final = 16
_TURN_S: Final = 7
_PUSH_OUT_S: Final = 20


def first_flight(simulation: "Simulation") -> Iterator[ControlInput]:
    """A launch, a full circle, and a landing."""
    autopilot = Autopilot(simulation)
    while simulation.telemetry.agl_m < _ROOM_TO_CIRCLE_M and not simulation.finished:
        yield autopilot.control()
    estimate, turned_rad = Estimator(simulation), 0.0
    while turned_rad < _CIRCLE_RAD and not simulation.finished:
        before_rad = estimate.heading_rad
        yield hold(estimate, Setpoint(1.2 * estimate.safe_ms, _CIRCLE_BANK_RAD))
        estimate.update(simulation.telemetry)
        turned_rad += wrap_angle(estimate.heading_rad - before_rad)
    autopilot = Autopilot(simulation)
    while not simulation.finished:
        yield autopilot.control()


def upper_air_work(simulation: "Simulation") -> Iterator[ControlInput]:
    """Steady glides from slow to fast, a steep turn each way, and a stall."""
    estimate = Estimator(simulation)

    def held(seconds: int, airspeed_ms: float, bank_rad: float = 0.0) -> Iterator[ControlInput]:
        for _ in range(seconds * TICK_HZ):
            yield hold(estimate, Setpoint(airspeed_ms, bank_rad))
            estimate.update(simulation.telemetry)

    top_ms = estimate.trim_ms * estimate.envelope.top_speed_ratio
    for point in range(_POLAR_POINTS):
        share = point / (_POLAR_POINTS - 1)
        yield from held(_POINT_S, lerp(_SLOWEST_RATIO * estimate.stall_ms, top_ms, share))
    steep_rad = _STEEP_SHARE * estimate.envelope.figures.limits.bank_deg * RAD_PER_DEG
    for bank_rad in (0.0, steep_rad, -steep_rad, 0.0):
        yield from held(_TURN_S, 1.7 * estimate.stall_ms, bank_rad)
    yield from held(_TURN_S, estimate.trim_ms)
    for tick in range(_PUSH_OUT_S * TICK_HZ):
        yield weight_shift_input(estimate, tick / (_PUSH_OUT_S * TICK_HZ), 0.0)
        estimate.update(simulation.telemetry)
        if estimate.now.stalled:
            break
    yield from held(_POINT_S, estimate.safe_ms)
