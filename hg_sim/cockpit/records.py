"""The school's settings and logbook, as the station shows them.

The calls that read the logbook can wait for its lock, so pages make them in a thread.
"""

from dataclasses import dataclass
from datetime import datetime

from hg_common.errors import InputError
from hg_sim.cockpit.view import View
from hg_sim.config.scenario import Scenario
from hg_sim.config.school import load_school, save_school, school_or_default
from hg_sim.messages.landing import Entry
from hg_sim.training.logbook.progress import Progress, progress_in
from hg_sim.training.logbook.store import Logbook
from hg_sim.training.report.student_page import student_page

_PATIENCE_S = 0.5
_MOST_TODAY = 500


@dataclass(frozen=True)
class Today:
    entries: list[Entry]
    """The oldest first."""
    fault: str = ""


class SchoolRecords:
    def __init__(self, view: View) -> None:
        self.logbook = Logbook(_PATIENCE_S)
        self.school = school_or_default()
        self._view = view
        self._started = datetime.now().astimezone()
        self._lessons: dict[str, Scenario] | None = None
        view.use_units(self.school.display_units)

    def reload(self) -> None:
        """Take up what has been edited in the school's files."""
        self.school, self._lessons = school_or_default(), None
        self._view.use_units(self.school.display_units)

    def change_school(self, **changes: str) -> None:
        school = load_school().replace(**changes)
        if "course" in changes:
            school.lessons()  # which refuses a course that cannot be read
        save_school(school)
        self.reload()

    def progress_of(self, student: str) -> Progress:
        return progress_in(self._course_lessons(), self.logbook.results(student))

    def page_of(self, student: str) -> str:
        name = self.logbook.student(student).name
        try:
            lessons = self._course_lessons()
        except InputError:  # which the station tells of
            lessons = {}
        return student_page(self.logbook, name, lessons, self._view.units)

    def today(self) -> Today:
        """Today's entries, and this simulator's attempts that the logbook has not taken."""
        cards = self._view.cards
        if self._view.is_replay:
            return Today(list(cards))
        midnight = datetime.now().astimezone().replace(hour=0, minute=0, second=0, microsecond=0)
        try:
            logged = self.logbook.entries(since=min(midnight, self._started), most=_MOST_TODAY)
        except InputError as error:
            return Today(list(cards), str(error))
        waiting = [
            card
            for card in cards
            if not (card.is_logged or any(map(card.is_of_same_attempt, logged)))
        ]
        return Today(sorted([*logged, *waiting], key=lambda each: each.flown_at))

    def attempt_at(self, reset_id: str, tick: int) -> Entry:
        """With no `reset_id`, the last attempt that has ended in this simulator."""
        if not reset_id:
            if not self._view.cards:
                raise InputError("no attempt has ended since the simulator was started")
            return self._view.cards[-1]
        cards = (it for it in self._view.cards if (it.reset_id, it.last_tick) == (reset_id, tick))
        if entry := next(cards, None) or self.logbook.entry_at(reset_id, tick):
            return entry
        raise InputError("the logbook has no such attempt")

    def _course_lessons(self) -> dict[str, Scenario]:
        lessons = self._lessons = self._lessons or self.school.lessons()
        return lessons
