"""The commands that the pages can give. Each command raises InputError to refuse."""

import asyncio
from collections.abc import Callable
from typing import Any, Literal, Protocol

from hg_common import topics
from hg_common.errors import InputError, quote, suggest
from hg_common.phase import Phase
from hg_common.reports import Report
from hg_sim.cockpit.browser_input import PageInputs
from hg_sim.cockpit.view import View
from hg_sim.config.catalogue import SCENARIOS, SITES, WEATHERS, WINGS

Flyer = Literal["student", "instructor", "autopilot"]

CATALOGUES = {"scenario": SCENARIOS, "wing": WINGS, "site": SITES, "weather": WEATHERS}
GET_PARAMETERS = "flight_model/get_parameters"
SET_PARAMETERS = "flight_model/set_parameters_atomically"
_SOLVING_S = 60.0  # a reset may wait for a new site's wind
_LOOK_EVERY_S = 0.005


class Graph(Protocol):
    """The other nodes. Each call raises InputError if it is refused or not answered."""

    def offers(self, service: str) -> bool: ...

    async def call(self, service: str, switch: bool | None = None) -> None: ...

    async def set(self, values: dict[str, Any]) -> None: ...

    async def get(self) -> dict[str, Any]: ...


async def until(condition: Callable[[], object], awaited: str, patience_s: float = 15.0) -> None:
    """Wait for a condition that another thread makes true."""
    try:
        async with asyncio.timeout(patience_s):
            while not condition():
                await asyncio.sleep(_LOOK_EVERY_S)
    except TimeoutError:
        raise InputError(f"{awaited} did not answer") from None


class Commands:
    def __init__(self, graph: Graph, view: View, pages: PageInputs) -> None:
        self.countdown_s: int | None = None
        """What the countdown shows, which is 0 for a second after its end."""
        self._graph = graph
        self._view = view
        self._pages = pages
        self._chosen_hold: bool | None = None
        self._countdown: object | None = None
        self._recentrings = 0
        self._resetting = asyncio.Lock()

    @property
    def counting(self) -> bool:
        return self._countdown is not None

    @property
    def hold_air_starts(self) -> bool:
        """By default a student's air start waits, or it would be booked as their attempt."""
        if self._chosen_hold is None:
            return bool(self._view.flight and self._view.flight.setup.student)
        return self._chosen_hold

    @hold_air_starts.setter
    def hold_air_starts(self, hold: bool) -> None:
        self._chosen_hold = hold

    async def settings(self) -> dict[str, Any]:
        """The parameters as they will be after the next reset. A replay has none."""
        return await self._graph.get() if self._graph.offers(GET_PARAMETERS) else {}

    async def student_mass_kg(self) -> float | None:
        """The named student's mass as it was given, before any wing limited it."""
        present = await self.settings()
        return (present.get("student") and present[topics.GIVEN_MASS_PARAMETER]) or None

    async def choose(self, name: str, value: Any) -> None:
        """Set a parameter. Where that could be a path, only a known name will do."""
        if name in CATALOGUES and value not in (known := list(CATALOGUES[name].entries())):
            raise InputError(f"unknown {name} {quote(value)}; {suggest(str(value), known)}")
        values = {name: value}
        if name == "scenario" and (mass_kg := await self.student_mass_kg()):
            values["pilot_mass_kg"] = mass_kg  # the same person hangs in the frame
        await self._graph.set(values)
        if name == "scenario":
            await self.reset(until_started=True)

    async def pause(self, paused: bool) -> None:
        self._end_countdown(None)
        await self._graph.call(topics.PAUSE_SERVICE, paused)

    async def resume(self) -> None:
        """The station's way out of a pause. A pilot's own key also works while the bar is dead."""
        self._refuse_a_dead_bar()
        await self.pause(False)

    async def reset(self, *, until_started: bool = False) -> None:
        """Reset while paused, so that a held air start does not fly even one tick.

        With `until_started`, an air start or an autopilot's flight stays paused until `start`.
        """
        view = self._view
        async with self._resetting:
            before, held = view.flight, bool(view.status and view.status.paused)
            await self.pause(True)
            try:
                await self._graph.call(topics.RESET_SERVICE)
                held = True  # stay paused, should the setup arrive only after the timeout
                await until(lambda: view.flight is not before, "flight/setup", _SOLVING_S)
                in_the_air = view.flight and view.flight.setup.start.phase is Phase.FLYING
                by_autopilot = view.status and view.status.pilot == "auto"
                held = bool(in_the_air and (self.hold_air_starts or self._students_dead_bars()))
                held |= until_started and bool(in_the_air or by_autopilot)
            finally:
                await self._graph.call(topics.PAUSE_SERVICE, held)

    async def start(self, countdown_s: int = 0) -> None:
        """Let a held flight go, and run for a student who stands at the launch."""
        self._refuse_a_dead_bar()
        self._countdown = mine = object()
        for left_s in range(countdown_s, 0, -1):
            self.countdown_s = left_s
            self._view.latest.post(countdown=left_s)
            await asyncio.sleep(1.0)
            if self._countdown is not mine:
                return
        await self.resume()
        if self._view.status and self._view.status.phase is not Phase.FLYING:
            await self._graph.call(topics.RUN_SERVICE, True)
        self._end_countdown(0)
        await asyncio.sleep(1.0)
        if not self.counting:
            self._end_countdown(None)

    async def stop_run(self) -> None:
        self._end_countdown(None)
        await self._graph.call(topics.RUN_SERVICE, False)

    async def give_controls(self, to: Flyer, station: str | None = None) -> None:
        """`station` is the page that asks."""
        if to == "autopilot":
            self._pages.let_go()
        self._pages.flying_station = station if to == "instructor" else None
        await self.choose("pilot", "auto" if to == "autopilot" else "manual")

    async def next_student(self, name: str, mass_kg: float) -> None:
        await self._graph.set({"student": name, "pilot_mass_kg": mass_kg})
        self.hold_air_starts = True
        await self.give_controls("student")
        await self.reset()

    async def recentre(self) -> None:
        self._recentrings += 1
        self._view.latest.post(recentre=self._recentrings)
        if self._view.bars():
            try:
                await self._graph.call(topics.RECENTER_SERVICE)
            except InputError as error:
                raise InputError(f"the bar was not re-centred: {error}") from None

    def _students_dead_bars(self) -> list[Report]:
        status = self._view.status
        is_students = status and status.pilot != "auto" and not self._pages.flying_station
        return self._view.dead_bars() if is_students else []

    def _refuse_a_dead_bar(self) -> None:
        if dead := self._students_dead_bars():
            self._end_countdown(None)
            raise InputError(f"not started, since {dead[0].subject} is dead: {dead[0].message}")

    def _end_countdown(self, shown_s: int | None) -> None:
        """Cancel any countdown, and show `shown_s` in its place."""
        self._countdown, self.countdown_s = None, shown_s
        self._view.latest.post(countdown=shown_s)
