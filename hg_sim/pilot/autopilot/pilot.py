"""The autopilot's top level: it picks the launch, cruise or touchdown law at each tick."""

import math
from typing import TYPE_CHECKING, Final

from hg_common.control import NEUTRAL, ControlInput
from hg_common.phase import Phase
from hg_common.scalars import clamp
from hg_common.units import RAD_PER_DEG, TICK_HZ, TICK_S
from hg_sim.flight.telemetry import Telemetry
from hg_sim.pilot.autopilot.approach import ROUND_OUT_M, Touchdown, closure_rate_ms
from hg_sim.pilot.autopilot.estimator import Estimator
from hg_sim.pilot.autopilot.inner_loop import Setpoint, hold
from hg_sim.pilot.autopilot.strategy import Strategy
from hg_sim.pilot.autopilot.takeoff import Takeoff
from hg_sim.pilot.autopilot.thermal_search import CloudTracker
from hg_sim.world.air.thermal import Cloud, clouds_over

if TYPE_CHECKING:
    from hg_sim.sim.simulation import Simulation

DECIDE_EVERY_TICKS: Final = 24
_FORGETS_AFTER_TICKS: Final = TICK_HZ
_LOW_M: Final = 9.0
_LOW_BANK_DEG: Final = 12.0
_BANK_DEG_PER_M: Final = 5.0
_ROLL_OUT_S: Final = 1.5
_SMOOTH_BANK_DEG: Final = 47.0
_ROUGH_BANK_DEG: Final = 33.0
_BANK_DEG_PER_MS: Final = 6.0
_UPSET_BANK_DEG: Final = 52.0
_UPSET_SINK_MS: Final = 7.0
_CLIMB_OUT_S: Final = 6.0
_CLIMB_OUT_M: Final = 8.0


class Autopilot:
    """Flies a simulation: it launches, soars if the weather allows, and lands.

    It takes over afresh after a reset, and when it has not been asked for over a second.
    """

    def __init__(self, simulation: "Simulation") -> None:
        self._simulation: Final = simulation
        self._model = simulation.model
        """A reset replaces the model, so this detects one even when no tick has passed."""
        self._pilot: _Pilot | None = None
        self._asked_tick = simulation.tick
        self._control = NEUTRAL

    def control(self) -> ControlInput:
        """Return the input for this tick. Ask at every tick, or at least ten times a second."""
        simulation, pilot = self._simulation, self._pilot
        ticks = simulation.tick - self._asked_tick
        is_same_flight = simulation.model is self._model and 0 <= ticks <= _FORGETS_AFTER_TICKS
        if pilot is None or not is_same_flight:
            pilot, ticks = _Pilot(simulation), 1
            self._pilot, self._model = pilot, simulation.model
        if ticks > 0:
            self._control = pilot.control(simulation.telemetry, ticks)
        self._asked_tick = simulation.tick
        return self._control


class _Pilot:
    """What the autopilot has learnt and decided since it took over."""

    def __init__(self, simulation: "Simulation") -> None:
        scenario = simulation.scenario

        def clouds(east_m: float, north_m: float, radius_m: float) -> list[Cloud]:
            return clouds_over(simulation.atmosphere.thermals_near(east_m, north_m, radius_m))

        self._estimate: Final = Estimator(simulation)
        self._takeoff: Final = Takeoff(math.radians(scenario.launch_site.heading_deg))
        self._strategy: Final = Strategy(scenario, self._estimate, CloudTracker(clouds))
        self._touchdown: Touchdown | None = None
        self._setpoint = Setpoint(self._estimate.trim_ms, 0.0)
        self._left_ground_s = -math.inf
        self._undecided_ticks = DECIDE_EVERY_TICKS - 1  # so that the first tick decides

    def control(self, now: Telemetry, ticks: int) -> ControlInput:
        """`ticks` have passed since the last call."""
        estimate = self._estimate
        estimate.update(now, ticks * TICK_S)
        self._undecided_ticks += ticks
        deciding = self._undecided_ticks >= DECIDE_EVERY_TICKS
        undecided_s = self._undecided_ticks * TICK_S
        if deciding:
            self._undecided_ticks = 0
            estimate.filter(undecided_s)
        if now.phase is Phase.LANDED or now.phase is Phase.FAILED:
            return NEUTRAL
        if now.phase is not Phase.FLYING or now.upright:
            self._left_ground_s = now.time_s
            if now.upright:
                return self._takeoff.just_airborne(estimate)
            return self._takeoff.on_foot(estimate)

        climbing_out = now.time_s - self._left_ground_s < _CLIMB_OUT_S and now.agl_m < _CLIMB_OUT_M
        if deciding and (climbing_out or _is_upset(estimate)):
            self._setpoint = Setpoint(estimate.safe_ms, 0.0)
        elif deciding:
            wanted = self._strategy.decide(estimate, undecided_s)
            most_rad = _most_bank_rad(estimate)
            self._setpoint = Setpoint(
                wanted.airspeed_ms, clamp(wanted.bank_rad, -most_rad, most_rad)
            )

        if now.agl_m > ROUND_OUT_M + 1.0:
            self._touchdown = None
        elif (
            self._touchdown is None and now.agl_m < ROUND_OUT_M and closure_rate_ms(estimate) > 0.0
        ):
            self._touchdown = None if climbing_out else Touchdown()
        if self._touchdown is not None:
            return self._touchdown.control(estimate, self._setpoint.bank_rad)
        return hold(estimate, self._setpoint)


def _most_bank_rad(estimate: Estimator) -> float:
    """The bank is kept shallow near the ground, and in rough air."""
    coming_m = estimate.now.agl_m - _ROLL_OUT_S * max(0.0, closure_rate_ms(estimate))
    by_height_deg = _LOW_BANK_DEG + _BANK_DEG_PER_M * max(0.0, coming_m - _LOW_M)
    by_gusts_deg = max(_ROUGH_BANK_DEG, _SMOOTH_BANK_DEG - _BANK_DEG_PER_MS * estimate.gustiness_ms)
    return min(by_height_deg, by_gusts_deg) * RAD_PER_DEG


def _is_upset(estimate: Estimator) -> bool:
    """Whether the wing is in a spiral or a dive, and must be levelled so that it pulls out."""
    now = estimate.now
    return abs(now.bank_deg) > _UPSET_BANK_DEG or -now.air_velocity_ms[2] > _UPSET_SINK_MS
