"""Headway into wind at a fixed bar position, and the climb in figures of eight along the crest."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from hg_common.control import ControlInput
from hg_common.phase import Phase
from hg_common.units import TICK_HZ, TICK_S
from hg_sim.config.scenario import Scenario
from hg_sim.config.wing import Wing
from hg_sim.engineering.studies.study import (
    FlightStudy,
    Row,
    combinations,
    start_of,
    upwind_of_launch,
)
from hg_sim.flight.telemetry import Telemetry
from hg_sim.pilot.autopilot.estimator import Estimator
from hg_sim.pilot.autopilot.inner_loop import hold, roll_input, steer
from hg_sim.pilot.autopilot.navigation import CRUISE_BANK_RAD
from hg_sim.pilot.autopilot.pilot import DECIDE_EVERY_TICKS
from hg_sim.pilot.autopilot.ridge import RidgeBeat
from hg_sim.sim.simulation import Simulation

PENETRATION, RIDGE = SERIES = ("penetration", "ridge")
_AVERAGED_S = 30
# The penetration run needs room to be blown back, and the ridge run starts in the lift.
_START_UPWIND_M = {PENETRATION: 500.0, RIDGE: 300.0}
_USUAL_DURATION_S = {PENETRATION: 45.0, RIDGE: 120.0}


class RunRow(Row):
    key: str
    series: str
    location: str
    start: str
    mode: str
    wing: str
    pilot_mass_kg: float
    wind_set_ms: float
    pitch: float | None
    agl0_m: float
    duration_s: float
    gs_into_wind_ms: float | None = None
    airspeed_ms: float | None = None
    vz_ms: float | None = None
    wind_h_ms: float | None = None
    wind_w_ms: float | None = None
    agl_end_m: float | None = None
    climb_m: float | None = None
    note: str | None = None


@dataclass(frozen=True)
class Runs:
    series: Sequence[str]
    pilot_masses_kg: Sequence[float]
    """If empty, the scenario's pilot flies, or else each wing's reference pilot."""
    winds_ms: Sequence[float]
    pitches: Sequence[float]
    height_m: float
    """The height above the ground at the start."""
    duration_s: float | None
    airs: Sequence[str] = ()
    """The models of the air. If empty, the scenario's is flown."""


class Penetration(FlightStudy[RunRow]):
    row_type = RunRow

    def __init__(self, scenario: Scenario, wings: Sequence[Wing], runs: Runs) -> None:
        super().__init__(scenario, wings, runs.airs)
        self._runs = runs

    def plan(self) -> Iterator[RunRow]:
        runs = self._runs
        pitches = {PENETRATION: runs.pitches, RIDGE: [None]}
        ways = [(series, pitch) for series in runs.series for pitch in pitches[series]]
        for wing, mass_kg, (series, pitch), wind_ms, air in combinations(
            list(self.wings), runs.pilot_masses_kg or [None], ways, runs.winds_ms, self.airs
        ):
            row = RunRow(
                key="",
                series=series,
                location=self.scenario.site.name,
                start=start_of(self.scenario),
                mode=air,
                wing=wing,
                pilot_mass_kg=mass_kg or self.usual_mass_kg(wing),
                wind_set_ms=wind_ms,
                pitch=pitch,
                agl0_m=runs.height_m,
                duration_s=runs.duration_s or _USUAL_DURATION_S[series],
            )
            yield self.keyed(row)

    def fly(self, row: RunRow) -> RunRow:
        weather = self.scenario.weather.with_wind(row.wind_set_ms, None)
        upwind_deg = self.scenario.wind_from_deg
        upwind_rad = math.radians(upwind_deg)
        simulation = self.simulation(row.wing, row.pilot_mass_kg, weather=weather, air=row.mode)
        east_m, north_m = upwind_of_launch(self.scenario, _START_UPWIND_M[row.series])
        simulation.model.reset_in_air(
            self.grid.height_m(east_m, north_m) + row.agl0_m,
            east_m=east_m,
            north_m=north_m,
            heading_deg=upwind_deg,
            air=simulation.atmosphere.velocity_ms,
            ground=self.grid.height_m,
        )
        latest = deque([start := simulation.telemetry], maxlen=_AVERAGED_S * TICK_HZ)
        for control in _controls(simulation, row.pitch, upwind_rad):
            simulation.step(control)
            if simulation.phase is not Phase.FLYING or simulation.tick > row.duration_s * TICK_HZ:
                break
            latest.append(simulation.telemetry)
        end = latest[-1]
        note = None
        if simulation.phase is not Phase.FLYING:
            note = f"touched down after {end.time_s:.0f} s"
        elif RidgeBeat(self.scenario, self.grid.height_m).in_front_m(end.east_m, end.north_m) < 0.0:
            note = "ended behind the launch"
        return row.filled(
            gs_into_wind_ms=fmean(_headway_ms(each, upwind_rad) for each in latest),
            airspeed_ms=fmean(each.airspeed_ms for each in latest),
            vz_ms=fmean(each.vario_ms for each in latest),
            wind_h_ms=fmean(math.dist(e.velocity_ms[:2], e.air_velocity_ms[:2]) for e in latest),
            wind_w_ms=fmean(each.vario_ms - each.air_velocity_ms[2] for each in latest),
            agl_end_m=end.agl_m,
            climb_m=end.altitude_m - start.altitude_m,
            note=note,
        )


def _controls(
    simulation: Simulation, pitch: float | None, upwind_rad: float
) -> Iterator[ControlInput]:
    """Yield inputs that head into wind at `pitch`, or that soar the ridge if `pitch` is None."""
    estimate = Estimator(simulation)
    beat = RidgeBeat(simulation.scenario, estimate.ground)
    while True:
        estimate.filter(DECIDE_EVERY_TICKS * TICK_S)
        if pitch is None:
            setpoint = beat.decide(estimate)
        else:
            setpoint = steer(estimate, upwind_rad, estimate.trim_ms, CRUISE_BANK_RAD)
        for _ in range(DECIDE_EVERY_TICKS):
            if pitch is None:
                yield hold(estimate, setpoint)
            else:
                yield ControlInput(pitch, roll_input(estimate, setpoint.bank_rad))
            estimate.update(simulation.telemetry)


def _headway_ms(now: Telemetry, upwind_rad: float) -> float:
    east_ms, north_ms, _ = now.velocity_ms
    return east_ms * math.sin(upwind_rad) + north_ms * math.cos(upwind_rad)
