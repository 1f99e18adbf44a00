"""`landing/result`, and the entry and the card that sum up an attempt."""

from dataclasses import asdict
from datetime import datetime

from pydantic import TypeAdapter

from hg_common import topics
from hg_common.errors import InputError
from hg_common.events import GRADE_LEVELS
from hg_common.messages import Message, MessageSink
from hg_common.reports import Report, reports_of, send_reports
from hg_common.settings import Settings
from hg_common.units import TICK_HZ
from hg_common.verdicts import Verdict
from hg_sim.config.display_units import Units
from hg_sim.messages.flight_setup import json_object
from hg_sim.sim.landing import Landing

OUTCOMES = {
    "soft": "Soft landing",
    "hard": "Hard landing",
    "crash": "Crash",
    "failed": "Launch failed",
    "practised": "Ground run",
    "flying": "Ended in the air",
}
ON_THE_GROUND = ("failed", "practised")
"""The outcomes of attempts with no flight."""
UNGRADED = ("practised", "flying")
NOBODY_AT_THE_CONTROLS = "nobody at the controls"
"""The words by which a caveat tells that no input was given."""


class EntryFinding(Settings):
    code: str
    text: str


class Entry(Settings):
    """An attempt as the logbook keeps it. To change these fields is to change its schema."""

    reset_id: str
    """The same for all attempts from one reset to the next."""
    first_tick: int
    last_tick: int
    flown_at: datetime
    student: str
    scenario: str
    wing: str
    site: str
    weather: str
    pilot_mass_kg: float | None = None
    assist: float | None = None
    helpers: list[str]
    """The autopilot and the instructor, if they had the controls at any time in the attempt."""
    ended_by_helper: bool
    outcome: str
    passed: bool | None = None
    caveat: str
    """Why a pass would not count for the student. It is empty if one would."""
    criteria: list[Verdict]
    findings: list[EntryFinding]
    figures: dict[str, float | None]
    recording: str | None = None

    @property
    def end_s(self) -> float:
        return self.last_tick / TICK_HZ

    @property
    def title(self) -> str:
        return OUTCOMES[self.outcome]

    @property
    def result(self) -> str:
        """Such as `Soft landing, passed, with the instructor`."""
        passed = {True: "passed", False: "not passed", None: ""}[self.passed]
        return ", ".join(filter(None, (self.title, passed, self.caveat)))

    def first_fault(self, units: Units) -> str:
        """The first finding and the first criterion that was missed, in words."""
        missed = [each for each in self.criteria if each.verdict != "pass"]
        told = [units.reword(each.text) for each in self.findings[:1]]
        if missed:
            words = f"Missed: {missed[0].requirement} ({missed[0].advice})."
            told.append(units.reword(words, exact=True))
        return " ".join(told)

    def is_of_same_attempt(self, other: "Entry") -> bool:
        overlaps = self.first_tick <= other.last_tick and other.first_tick <= self.last_tick
        return self.reset_id == other.reset_id and overlaps


class Card(Entry):
    """An entry with what the pilot's page, the station and the terminal show of it besides."""

    attempt_id: str
    """That of the setup."""
    remark: str
    """Praise if there is no finding, or else which limit of the grade was passed."""
    headline_figures: dict[str, str]
    is_logged: bool = False

    @property
    def id(self) -> str:
        """The same as `Attempt.id`."""
        return f"{self.attempt_id}-{self.last_tick}"


def card_of(text: Message) -> Card:
    return Card.parse(json_object(text.data, "a card"), source="a card")


def send_landing(sink: MessageSink, tick: int, landing: Landing) -> None:
    figures = asdict(landing)
    grade = figures.pop("grade")
    report = Report("landing", grade, GRADE_LEVELS[grade], figures)
    send_reports(sink, topics.LANDING_RESULT, tick, report)


def landing_of(message: Message) -> Landing:
    try:
        (report,) = reports_of(message)
        return TypeAdapter(Landing).validate_python({"grade": report.message, **report.values})
    except ValueError:
        raise InputError("landing/result lacks a grade or its figures") from None
