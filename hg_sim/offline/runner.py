"""A whole flight with no ROS and no waiting."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from hg_common.errors import warn
from hg_common.events import LeftMapEvent
from hg_common.units import TICK_HZ
from hg_sim.flight.telemetry import Telemetry
from hg_sim.pilot.autopilot.pilot import Autopilot
from hg_sim.pilot.script import ControlScript
from hg_sim.pilot.sources import AUTOPILOT
from hg_sim.recording.contents import Recording, Step
from hg_sim.recording.recorders import recording_of
from hg_sim.recording.telemetry_csv import CsvRows, csv_file
from hg_sim.sim.simulation import Simulation
from hg_sim.training.assessment import Assessment, assess_all

DEFAULT_DURATION_S = 3600.0  # for a flight that would never end by itself


@dataclass(frozen=True)
class RunResult:
    ticks: int
    duration_s: float
    phase: str
    state_hash: str
    flights: list[Assessment]
    failed_launches: list[Assessment]


def flights_and_failures(
    recording: Recording, *, dated: bool = False
) -> tuple[list[Assessment], list[Assessment]]:
    """Assess the flights and the failed launches. Unless `dated`, the result is repeatable."""
    assessed = [it if dated else replace(it, flown_at=None) for _, it in assess_all(recording)]
    return [it for it in assessed if it.flew], [it for it in assessed if not it.flew]


def fly_through(
    simulation: Simulation,
    script: ControlScript | None = None,
    *,
    student: str = "",
    csv_path: Path | None = None,
    bag_folder: Path | None = None,
    each_second: Callable[[Telemetry], None] = lambda _: None,
) -> RunResult:
    """Fly for the scenario's duration, or until the pilot has landed and stopped."""
    last_tick = simulation.tick + round(
        (simulation.scenario.duration_s or DEFAULT_DURATION_S) * TICK_HZ
    )
    autopilot = Autopilot(simulation)
    source = "script" if script else AUTOPILOT
    with ExitStack() as files:
        write_row = files.enter_context(csv_file(csv_path)) if csv_path else None
        rows = CsvRows(simulation.scenario)
        pilot = "manual" if script else "auto"
        recorder = files.enter_context(recording_of(simulation, pilot, bag_folder))
        recorder.add_setup("start", student)
        while simulation.tick < last_tick and not simulation.finished:
            control = script.control_at(simulation.tick) if script else autopilot.control()
            simulation.step(control)
            if any(isinstance(event, LeftMapEvent) for event in simulation.events):
                warn("the glider left the map; beyond it the ground keeps the height of its edge")
            if write_row:
                write_row(rows.row(simulation.telemetry, Step(source, control)))
            recorder.add_tick(source, control)
            if simulation.tick % TICK_HZ == 0:
                each_second(simulation.telemetry)
    return RunResult(
        simulation.tick,
        simulation.tick / TICK_HZ,
        simulation.phase.value,
        simulation.state_hash,
        *flights_and_failures(recorder.recording, dated=bag_folder is not None),
    )
