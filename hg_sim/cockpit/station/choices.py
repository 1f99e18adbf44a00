"""The instructor's choices of the lesson and the wind."""

import contextlib
from collections.abc import Awaitable, Callable
from typing import Any

from nicegui import ui

from hg_common.errors import InputError
from hg_sim.cockpit.commands import CATALOGUES, Commands
from hg_sim.cockpit.station.parts import FIELD, mass_input, panel, run_or_notify, typed_mass_kg
from hg_sim.cockpit.view import View
from hg_sim.training.criteria import asked_in_words
from hg_sim.world.air.site_winds import ALOFT_M

_STRONGEST_WIND_MS = 15


class Choices:
    """Each field shows a parameter, and sets it. Someone else's change shows within a second."""

    def __init__(self, view: View, commands: Commands) -> None:
        self._view = view
        self._units = view.units
        self._commands = commands
        self._fields: dict[str, ui.element] = {}
        self._displays: dict[str, Callable[[Any], object]] = {}
        self._known: dict[str, Any] = {}

    def lesson_panel(self) -> None:
        commands, units = self._commands, self._units
        with panel("Lesson", "lesson"):
            with ui.element("div").classes("fields"):
                for name in ("scenario", "wing", "site"):
                    self._select(name)
                mass = mass_input("Pilot mass", units)
                mass.on("change", lambda: self._set_mass(mass.value))
                self._keep("pilot_mass_kg", mass, lambda kg: mass.set_value(units.mass.typed(kg)))
            self._slider("assist", "Assist", 1, 0.05)
            ui.label("At 1 the wing levels itself; 0 is as real wings.").classes("note")
            self._hold = ui.switch("Hold air starts", value=commands.hold_air_starts)
            self._hold.on_value_change(
                lambda e: setattr(commands, "hold_air_starts", bool(e.value))
            )
            ui.label("A scenario waits for Start; the rest waits for Reset.").classes("note")

    def wind_panel(self) -> None:
        wind = self._units.wind
        with panel("Weather", "weather"):
            self._select("weather")
            most, step = round(_STRONGEST_WIND_MS * wind.per_si), 0.5 if wind.digits else 1.0
            self._slider("wind_ms", f"Wind, {wind.symbol}", most, step, wind.per_si)
            self._slider("wind_from_deg", "From, \N{DEGREE SIGN}", 360, 5)
            self._winds = ui.label().classes("lines")
            ui.label("A change blends in over ten seconds.").classes("note")
            self._slider("hour", "Hour", 24, 0.5)
            ui.label("The solar time, for the thermals. It waits for Reset.").classes("note")

    def task_panel(self) -> None:
        with panel("Task", "task"):
            self._task = ui.label().classes("lines")

    async def refresh(self) -> None:
        """A field is left alone unless its parameter changed, since it may be half typed."""
        self._hold.value = self._commands.hold_air_starts
        if scenery := self._view.scenery:
            winds, scenario = scenery.winds, scenery.setup.scenario
            self._winds.text = self._units.reword(
                f"Launch: {winds.launch}\n{ALOFT_M:g} m up: {winds.above_launch}\n"
                f"Field: {winds.field}"
            )
            asked = [f"\N{BULLET} {asked_in_words(each)}" for each in scenario.criteria]
            briefing = self._units.reword(scenario.briefing or scenario.description)
            self._task.text = "\n".join(
                [briefing, *(self._units.reword(each, exact=True) for each in asked)]
            )
        for name, field in self._fields.items():
            if isinstance(field, ui.select) and field.options != (names := _names(name)):
                field.set_options(names)  # a file has been written meanwhile
        with contextlib.suppress(InputError):  # the heading already says if nobody answers
            for name, value in (await self._commands.settings()).items():
                if name in self._fields and value not in (None, self._known.get(name)):
                    self._known[name] = value
                    self._displays[name](value)

    async def set(self, name: str, value: Any) -> None:
        await self._change(name, self._commands.choose(name, value))
        if name in ("scenario", "wing"):
            await run_or_notify(self._tell_if_the_student_is_limited())

    async def _tell_if_the_student_is_limited(self) -> None:
        if mass_kg := await self._commands.student_mass_kg():
            await self.tell_if_limited(mass_kg)

    async def tell_if_limited(self, asked_kg: float) -> None:
        flown_kg = (await self._commands.settings()).get("pilot_mass_kg", asked_kg)
        if flown_kg != asked_kg:
            asked, flown = map(self._units.mass.show, (asked_kg, flown_kg))
            told = f"This wing does not take {asked}, so it flies with {flown}."
            ui.notify(told, type="warning", multi_line=True)

    def _keep(self, name: str, field: ui.element, show: Callable[[Any], object]) -> None:
        self._fields[name], self._displays[name] = field, show

    def _select(self, name: str) -> None:
        """It shows the name in force but holds no value, so that this name can be chosen again."""

        async def chosen() -> None:
            if (value := field.value) is not None:
                field.value = None
                await self.set(name, value)

        def show(value: str) -> None:
            field.props["display-value"] = value

        field = ui.select(_names(name), label=name.capitalize(), on_change=chosen).props(FIELD)
        self._keep(name, field, show)

    def _slider(self, name: str, label: str, most: float, step: float, per_si: float = 1.0) -> None:
        with ui.element("div").classes("slider"):
            ui.label(label)
            field = ui.slider(min=0, max=most, step=step, value=0)
            field.props("label-always switch-label-side").props["aria-label"] = label
        digits = 2 if step < 1.0 else 0
        self._keep(name, field, lambda value: field.set_value(round(value * per_si, digits)))
        field.on("change", lambda event: self.set(name, event.args / per_si))

    async def _set_mass(self, typed: str | None) -> None:
        async def choose() -> None:
            mass_kg = typed_mass_kg(typed, self._units)
            await self._commands.choose("pilot_mass_kg", mass_kg)
            await self.tell_if_limited(mass_kg)

        await self._change("pilot_mass_kg", choose())

    async def _change(self, name: str, command: Awaitable[None]) -> None:
        """Run a command, and then show the parameter's real value, also after a refusal."""
        self._fields[name].props("loading")  # a new site takes seconds
        await run_or_notify(command)
        self._fields[name].props(remove="loading")
        self._known.pop(name, None)
        await self.refresh()


def _names(kind: str) -> list[str]:
    return list(CATALOGUES[kind].entries())
