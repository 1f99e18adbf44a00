"""A simulation recorded straight into memory, as a bag of it would be read."""

from hg_common.control import ControlInput
from hg_common.rotations import inverse, rotate
from hg_sim.flight.telemetry import Telemetry
from hg_sim.messages.documents import Reason, setup_of
from hg_sim.messages.frames import Frames
from hg_sim.recording.contents import Recording
from hg_sim.simulation import Simulation


def motion_rows(now: Telemetry) -> tuple[list[float], list[float]]:
    """What a recording's odometry and airflow hold of this moment."""
    orientation = now.orientation
    to_body = inverse(orientation)
    place_m = now.east_m, now.north_m, now.altitude_m
    odometry = [*place_m, *orientation, *rotate(to_body, now.velocity_ms)]
    return odometry, [*rotate(to_body, now.air_velocity_ms)]


class MemoryRecorder:
    def __init__(self, name: str, simulation: Simulation, every: int) -> None:
        self.recording = Recording(name)
        self._simulation = simulation
        self._every = every

    def add_setup(self, reason: Reason, student: str = "") -> None:
        self.recording.setups.append(setup_of(self._simulation, reason, student, Frames()))
        self._add_events()

    def add_tick(self, source: str, control: ControlInput) -> None:
        recording, tick = self.recording, self._simulation.tick
        self._add_events()
        if tick % self._every == 0:
            odometry, airflow = motion_rows(self._simulation.telemetry)
            recording.odometry.add(tick, odometry)
            recording.airflow.add(tick, airflow)
            recording.add_input(tick, source, control)

    def _add_events(self) -> None:
        simulation = self._simulation
        self.recording.events += [(simulation.tick, event) for event in simulation.events]
