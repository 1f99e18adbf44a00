"""Today's attempts by student, each of which opens its debrief."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from pathlib import Path

from nicegui import ui

from hg_sim.cockpit.records import SchoolRecords, Today
from hg_sim.cockpit.station.parts import panel
from hg_sim.config.display_units import Units
from hg_sim.messages.landing import Entry
from hg_sim.plotting.pages import page_parts
from hg_sim.training.logbook.progress import is_graded_for_the_student
from hg_sim.training.names import name_key, tidy_name
from hg_sim.training.report.student_page import DEBRIEF_PATH, debrief_link, student_link

_MOST_ROWS = 60


def attempts_panel(records: SchoolRecords, units: Units) -> Callable[[], Awaitable[None]]:
    with panel("Today", "landings"):
        ui.link("Debrief the last flight", DEBRIEF_PATH, new_tab=True).classes("target")
        # A page draws one element far sooner than hundreds. The template escapes every text.
        rows = ui.html(sanitize=False).classes("rows")
    shown: Today | None = None

    async def refresh() -> None:
        nonlocal shown
        if (today := await asyncio.to_thread(records.today)) == shown:
            return
        shown, rows.content = today, _listed(today, units)

    return refresh


def _listed(today: Today, units: Units) -> str:
    by_student = defaultdict(list)
    for entry in reversed(today.entries):
        by_student[name_key(entry.student)].append(entry)
    has_row = {id(entry) for entry in today.entries[-_MOST_ROWS:]}
    students = [
        (tidy_name(flown[0].student), _tally(flown), [it for it in flown if id(it) in has_row])
        for flown in by_student.values()
    ]
    parts = page_parts(
        Path(__file__).with_suffix(".html"),
        students=students,
        fault=today.fault,
        units=units,
        student_link=student_link,
        debrief_link=debrief_link,
    )
    return "".join(parts)


def _tally(entries: list[Entry]) -> str:
    """Only what the student flew counts."""
    own = [each for each in entries if is_graded_for_the_student(each)]
    soft = sum(each.outcome == "soft" for each in own)
    passed = sum(bool(each.passed) and not each.caveat for each in entries)
    return f"{soft} soft of {len(own)}" + (f", {passed} passed" if passed else "")
