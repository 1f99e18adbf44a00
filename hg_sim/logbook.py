"""A summary of each flight, from take-off or air start to landing."""

from dataclasses import dataclass

from hg_sim.flight.events import Event, EventKind
from hg_sim.flight.state import Phase
from hg_sim.flight.telemetry import Telemetry
from hg_sim.judging import Landing, judge
from hg_sim.simulation import Simulation


@dataclass
class Flight:
    start_s: float
    takeoff_run_m: float | None
    """None for an air start."""
    max_altitude_m: float
    max_climb_ms: float
    duration_s: float = 0.0
    landing: Landing | None = None


class Logbook:
    """Call `note` at the start, and after every step and reset."""

    def __init__(self) -> None:
        self.flights: list[Flight] = []
        self._touched = False

    def note(self, simulation: Simulation) -> None:
        now = simulation.telemetry
        if self._touched and now.phase not in (Phase.RUNNING, Phase.FLYING):
            self._touched = False
        for event in simulation.events:
            self._note_event(event, now, simulation)
        if now.phase is Phase.FLYING and self.flights:
            flight = self.flights[-1]
            flight.duration_s = now.time_s - flight.start_s
            flight.max_altitude_m = max(flight.max_altitude_m, now.altitude_m)
            flight.max_climb_ms = max(flight.max_climb_ms, now.vario_ms)

    def _note_event(self, event: Event, now: Telemetry, simulation: Simulation) -> None:
        if event.kind in (EventKind.TAKEOFF, EventKind.AIR_START):
            if self._touched and event.kind is EventKind.TAKEOFF:
                self.flights.pop()  # a skip in the same run is no flight of its own
            run_m = event.figures.get("run_m")
            self.flights.append(Flight(now.time_s, run_m, now.altitude_m, now.vario_ms))
        elif event.kind is EventKind.TOUCHDOWN and self.flights:
            flight = self.flights[-1]
            flight.duration_s = now.time_s - flight.start_s
            flight.landing = judge(event.figures, simulation.scenario.site.landing)
        if event.kind in (EventKind.TOUCH, EventKind.TAKEOFF, EventKind.RESET):
            self._touched = event.kind is EventKind.TOUCH
