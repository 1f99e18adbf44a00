"""A recording's inputs flown again: to compare the flight, or to vary it."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hg_common.units import TICK_HZ
from hg_sim.config.scenario import Scenario
from hg_sim.config.weather import Weather
from hg_sim.config.wing import load_wing
from hg_sim.messages.flight_setup import BEGINNINGS, Setup, this_platform
from hg_sim.offline.runner import flights_and_failures
from hg_sim.recording.contents import Recording, Step, Stream
from hg_sim.recording.recorders import motion_rows, recording_of
from hg_sim.sim.checkpoint import MODEL_VERSION, Snapshot
from hg_sim.sim.simulation import Simulation
from hg_sim.training.assessment import Assessment
from hg_sim.world.air.flow_cache import flow_over
from hg_sim.world.terrain.grid import HeightGrid


class Variation:
    """Other conditions than the recorded ones, as overrides by their keys."""

    def __init__(self, overrides: Mapping[str, Any]) -> None:
        self._overrides = dict(overrides)
        if "wing" in overrides:
            self._overrides["wing"] = load_wing(overrides["wing"])

    def __bool__(self) -> bool:
        return bool(self._overrides)

    def weather(self, recorded: Weather) -> Weather:
        return recorded.with_wind(*map(self._overrides.get, ("wind_ms", "wind_from_deg")))

    def scenario(self, recorded: Scenario) -> Scenario:
        return recorded.overridden(self._overrides).replace(duration_s=None)

    def snapshot(self, recorded: Snapshot) -> Snapshot:
        history = recorded.weather_history
        varied = [each.replace(weather=self.weather(each.weather)) for each in history.changes]
        return recorded.replace(weather_history=history.replace(changes=varied))


AS_RECORDED = Variation({})


def fly_again(
    recording: Recording, simulation: Simulation, variation: Variation = AS_RECORDED
) -> Iterator[Setup | Step]:
    """Yields each setup once the simulation has taken it up, and each input once it has stepped.

    Where an input is missing, it goes on from the next setup.
    """
    setups = recording.setups
    for setup, following in zip(setups, [*setups[1:], None], strict=True):
        goes_on = setup.reason not in BEGINNINGS and setup is not setups[0]
        if goes_on and simulation.tick == setup.tick:
            _go_on(simulation, setup, variation)
        else:
            _begin(simulation, setup, recording.grid_of(setup), variation)
        yield setup
        last_tick = min(following.tick, recording.last_tick) if following else recording.last_tick
        for step in unbroken_steps(recording, setup.tick, last_tick):
            simulation.step(step.control)
            yield step


def first_simulation(recording: Recording) -> Simulation:
    setup = recording.setups[0]
    return Simulation(setup.scenario, recording.grid_of(setup))


def reasons_to_differ(recording: Recording) -> list[str]:
    setup, reasons = recording.setups[0], []
    if setup.model_version != MODEL_VERSION:
        reasons.append(
            f"it was flown with version {setup.model_version} of the flight model, in hg_sim "
            f"{setup.hg_sim_version}, and this is version {MODEL_VERSION}, so it may differ"
        )
    if setup.platform != this_platform():
        reasons.append(
            f"it was flown on {setup.platform} and this is {this_platform()}, "
            "which may round differently"
        )
    for each in {it.grid_hash: it for it in recording.setups if it.flow}.values():
        here = flow_over(recording.grid_of(each)).digest
        if each.flow and each.flow.sha256 != here.sha256:
            reasons.append(
                f"the wind over {each.scenario.site.name} was solved by version "
                f"{each.flow.solver_version} with NumPy {each.flow.numpy_version}, and here by "
                f"version {here.solver_version} with NumPy {here.numpy_version}, to other bits"
            )
    return reasons


def _begin(simulation: Simulation, setup: Setup, grid: HeightGrid, variation: Variation) -> None:
    simulation.tick = setup.tick
    simulation.reset(variation.scenario(setup.scenario), grid)
    # Another wing or wind starts at its own trim speed, and not at the recorded one.
    if not variation or setup.air_tick(setup.tick) > 0:
        simulation.resume(variation.snapshot(setup))


def _go_on(simulation: Simulation, setup: Setup, variation: Variation) -> None:
    """Apply a setup in mid-flight. A checkpoint is not restored, so that any drift shows."""
    if not variation and setup.reason != "checkpoint":
        simulation.restore(setup)
    elif (weather := variation.weather(setup.scenario.weather)) != simulation.scenario.weather:
        simulation.change_weather(weather)
    simulation.events = []


def unbroken_steps(recording: Recording, after_tick: int, last_tick: int) -> Iterator[Step]:
    recorded = recording.inputs_between(after_tick + 1, last_tick)
    for due, (tick, step) in enumerate(recorded, after_tick + 1):
        if tick != due:
            return
        yield step


@dataclass(frozen=True)
class Difference:
    tick: int
    time_s: float
    field: str
    recorded: float
    computed: float


@dataclass(frozen=True)
class UncheckedTicks:
    first_tick: int
    last_tick: int
    reason: str


@dataclass
class Reflight:
    ticks: int = 0
    """How many ticks were computed and compared."""
    identical: bool = False
    """Whether every tick was compared, and none differs."""
    first_difference: Difference | None = None
    largest_difference_m: float = 0.0
    not_checked: list[UncheckedTicks] = field(default_factory=list)
    flights: list[Assessment] = field(default_factory=list)


def recorded_row(recording: Recording, tick: int) -> list[float] | None:
    odometry, airflow = (_row(each, tick) for each in (recording.odometry, recording.airflow))
    return odometry + airflow if odometry and airflow else None


def computed_row(simulation: Simulation) -> list[float]:
    odometry, airflow = motion_rows(simulation.telemetry)
    return odometry + airflow


def refly(
    recording: Recording,
    variation: Variation = AS_RECORDED,
    *,
    bag_folder: Path | None = None,
    progress: Callable[[int], None] = lambda _: None,
) -> Reflight:
    simulation, result = first_simulation(recording), Reflight()
    checked_tick = recording.setups[0].tick
    with recording_of(simulation, "manual", bag_folder) as recorder:
        for done in fly_again(recording, simulation, variation):
            if not isinstance(done, Step):
                recorder.add_reflown_setup(done, varied=bool(variation))
                continue
            recorder.add_tick(*done)
            progress(tick := simulation.tick)
            if recorded := recorded_row(recording, tick):
                _note_gap(result, recording, checked_tick + 1, tick - 1)
                _compare(result, recording, tick, recorded, computed_row(simulation))
                checked_tick = tick
    _note_gap(result, recording, checked_tick + 1, recording.last_tick)
    result.flights = flights_and_failures(recorder.recording)[0]
    result.identical = not (result.first_difference or result.not_checked)
    return result


def _row(stream: Stream, tick: int) -> list[float]:
    """Empty if the tick is missing."""
    row: list[float] = stream.rows[stream.between(tick, tick)].ravel().tolist()
    return row


def _note_gap(result: Reflight, recording: Recording, first_tick: int, last_tick: int) -> None:
    if first_tick > last_tick:
        return
    present = recording.inputs.between(first_tick, last_tick)
    missing = last_tick + 1 - first_tick - (present.stop - present.start)
    if first_tick < recording.inputs.ticks[0]:
        reason = "the recording began after the last snapshot before them"
    elif missing:
        reason = f"{missing} of their inputs are missing, and no snapshot comes sooner"
    else:
        reason = "their motion was not recorded"
    result.not_checked.append(UncheckedTicks(first_tick, last_tick, reason))


def _compare(
    result: Reflight, recording: Recording, tick: int, recorded: list[float], computed: list[float]
) -> None:
    result.ticks += 1
    if recorded == computed:
        return
    apart_m = math.dist(recorded[:3], computed[:3])
    result.largest_difference_m = max(result.largest_difference_m, apart_m)
    motion = recording.odometry, recording.airflow
    names = [f"{stream.topic.name} {name}" for stream in motion for name in stream.names]
    result.first_difference = result.first_difference or next(
        Difference(tick, tick / TICK_HZ, name, was, now)
        for name, was, now in zip(names, recorded, computed, strict=True)
        if was != now
    )
