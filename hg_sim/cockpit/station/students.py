"""Who flies next, and where they stand in the course."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import get_args

from nicegui import ui

from hg_common.errors import InputError
from hg_sim.cockpit.commands import Commands
from hg_sim.cockpit.records import SchoolRecords
from hg_sim.cockpit.station.choices import Choices
from hg_sim.cockpit.station.parts import (
    FIELD,
    button,
    mass_input,
    panel,
    run_or_notify,
    typed_mass_kg,
)
from hg_sim.cockpit.view import View
from hg_sim.config.catalogue import COURSES
from hg_sim.config.display_units import UnitSystem
from hg_sim.training.logbook.progress import Progress
from hg_sim.training.logbook.store import Student
from hg_sim.training.names import name_key, tidy_name
from hg_sim.training.report.student_page import student_link

_MAX_NAME_CHARS = 60
_UNIT_NAMES = dict(zip(get_args(UnitSystem), ("m, km/h, kg", "ft, mph, lb"), strict=True))


class StudentPanel:
    def __init__(
        self, view: View, commands: Commands, records: SchoolRecords, choices: Choices
    ) -> None:
        self._view, self._commands, self._records, self._choices = view, commands, records, choices
        self._units = view.units
        self._students: dict[str, Student] = {}
        self._lesson: str | None = None
        with panel("Student", "next"):
            with ui.element("div").classes("fields"):
                self._known = ui.select([], label="From the logbook", with_input=True).props(FIELD)
                self._name = ui.input("Name").props(f"{FIELD} maxlength={_MAX_NAME_CHARS}")
                self._mass = mass_input("Mass with harness", self._units)
            button("Next student", "person_add", self._next_student)
            ui.label("Have the student hang still: this also re-centres the bar.").classes("note")
            with ui.element("div").classes("progress") as self._progress_box:
                self._progress = ui.link("", new_tab=True)
                self._next_lesson = button("", "school", self._choose_next_lesson)
            self._fault = ui.label().classes("note fault")
        self._progress_box.visible = False
        self._known.on_value_change(self._pick)

    async def refresh(self) -> None:
        """The progress is that of the student who is about to fly, or else of the one who flies."""
        flying = self._view.scenery.setup.student if self._view.scenery else ""
        key = name_key(self._name.value or flying)
        try:
            self._students, progress = await asyncio.to_thread(self._read, key)
            self._fault.text = ""
        except InputError as error:
            progress, self._fault.text = None, str(error)
        if (names := [each.name for each in self._students.values()]) != self._known.options:
            self._known.set_options(names)
        self._progress_box.visible = progress is not None
        if progress:
            name, self._lesson = self._students[key].name, progress.next_lesson
            self._progress.text, self._progress.props["href"] = (
                f"{name}: {progress}",
                student_link(name),
            )
            self._next_lesson.text = f"Next: {self._lesson}"
            self._next_lesson.visible = self._lesson is not None

    def _read(self, key: str) -> tuple[dict[str, Student], Progress | None]:
        students = {name_key(it.name): it for it in self._records.logbook.students() if it.name}
        return students, self._records.progress_of(key) if key in students else None

    async def _pick(self) -> None:
        if student := self._students.get(name_key(self._known.value or "")):
            self._name.value = student.name
            self._mass.value = self._units.mass.typed(student.mass_kg) if student.mass_kg else ""
            await self.refresh()

    async def _next_student(self) -> None:
        name = tidy_name(self._name.value or "")
        known = self._students.get(name_key(name))
        if known and known.mass_kg and not self._mass.value:
            mass_kg = known.mass_kg
        else:
            mass_kg = typed_mass_kg(self._mass.value, self._units)
        name = known.name if known else name
        await self._commands.next_student(name, mass_kg)
        self._name.value = self._mass.value = ""
        self._known.value = None
        if name:
            await run_or_notify(asyncio.to_thread(self._records.logbook.enrol, name, mass_kg))
        await run_or_notify(self._commands.recentre())
        await self._choices.tell_if_limited(mass_kg)

    async def _choose_next_lesson(self) -> None:
        """The lesson is that of the student whose progress is shown, so they are to fly it."""
        lesson = self._lesson
        if self._name.value:
            await self._next_student()
        if lesson:
            await self._choices.set("scenario", lesson)


def school_panel(records: SchoolRecords) -> Callable[[], None]:
    """A page is built in one system of units, so it loads afresh when that changes."""
    shown = records.school

    async def change(key: str, value: str) -> None:
        if value != getattr(records.school, key):
            changing: Awaitable[None] = asyncio.to_thread(records.change_school, **{key: value})
            await run_or_notify(changing)

    with panel("School", "school"), ui.element("div").classes("fields"):
        units = ui.select(_UNIT_NAMES, label="Units", value=shown.units).props(FIELD)
        courses = list(dict.fromkeys([*COURSES.entries(), shown.course]))
        course = ui.select(courses, label="Course", value=shown.course).props(FIELD)
    units.on_value_change(lambda event: change("units", event.value))
    course.on_value_change(lambda event: change("course", event.value))

    def refresh() -> None:
        nonlocal shown
        if records.school != shown:
            shown = records.school
            ui.navigate.reload()

    return refresh
