"""A moment of a recording, from which a student or the autopilot can fly on."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from hg_common import topics
from hg_common.errors import InputError, warn
from hg_common.units import TICK_HZ
from hg_sim.config.scenario import Scenario
from hg_sim.messages.flight_setup import Setup, read_setup
from hg_sim.offline.refly import AS_RECORDED, Variation, reasons_to_differ, unbroken_steps
from hg_sim.offline.runner import RunResult, fly_through
from hg_sim.recording.bags.reader import Bag
from hg_sim.recording.contents import Recording, Step
from hg_sim.recording.loading import read_recording
from hg_sim.sim.checkpoint import Snapshot
from hg_sim.sim.simulation import Simulation
from hg_sim.world.terrain.grid import HeightGrid


@dataclass(frozen=True)
class Moment:
    """All that it takes to go on from somewhere in a recording."""

    scenario: Scenario
    grid: HeightGrid
    snapshot: Snapshot


def read_moment(bag: Bag, at_s: float, variation: Variation) -> Moment:
    """The state at a time in a bag, which is read only from the last checkpoint before it."""
    tick = round(at_s * TICK_HZ)
    # One tick more is read, so that there is one even if the moment is a checkpoint's.
    recording = read_recording(
        bag, first_tick=_tick_after_last_setup(bag, tick), last_tick=tick + 1
    )
    for note in (*recording.notes, *reasons_to_differ(recording)):
        warn(note)
    return moment_at(recording, at_s, variation)


def moment_at(recording: Recording, at_s: float, variation: Variation = AS_RECORDED) -> Moment:
    """The glider is where it was recorded; the variation holds from there."""
    setup, steps = _steps_to(recording, at_s)
    simulation = Simulation(setup.scenario, recording.grid_of(setup))
    simulation.restore(setup)
    for step in steps:
        simulation.step(step.control)
    return Moment(
        variation.scenario(simulation.scenario),
        simulation.grid,
        variation.snapshot(simulation.snapshot()),
    )


def let_autopilot_finish(
    recording: Recording, from_s: float, variation: Variation, bag_folder: Path | None = None
) -> RunResult:
    moment = moment_at(recording, from_s, variation)
    simulation = Simulation(moment.scenario, moment.grid)
    simulation.tick = moment.snapshot.tick
    simulation.resume(moment.snapshot)
    return fly_through(simulation, bag_folder=bag_folder)


def _tick_after_last_setup(bag: Bag, tick: int) -> int:
    """The first tick after the last setup that comes before this tick, or else 0."""
    first_tick = 0
    with suppress(InputError):  # the reader of the whole recording names the fault
        for _, text in bag.read(topics.FLIGHT_SETUP, from_tick=tick):
            if (setup_tick := read_setup(text.data).tick) >= tick or setup_tick + 1 < first_tick:
                break
            first_tick = setup_tick + 1
    return first_tick


def _steps_to(recording: Recording, at_s: float) -> tuple[Setup, list[Step]]:
    """The last setup before a time, and the inputs from there. Raises InputError if any lacks."""
    tick = round(at_s * TICK_HZ)
    setup = next((each for each in reversed(recording.setups) if each.tick <= tick), None)
    if setup is None or tick > recording.last_tick:
        first_s, last_s = recording.setups[0].tick / TICK_HZ, recording.last_tick / TICK_HZ
        cause = f"ends at {last_s:.2f} s" if setup else f"begins at {first_s:.2f} s"
        raise InputError(f"{recording.name}: has no moment {at_s:g} s; it {cause}")
    steps = list(unbroken_steps(recording, setup.tick, tick))
    if (reached := setup.tick + len(steps)) < tick:
        raise InputError(
            f"{recording.name}: the moment {at_s:g} s cannot be computed, since inputs are "
            f"missing after {reached / TICK_HZ:.2f} s"
        )
    return setup, steps
