"""What a student's results add up to: a place in the course, and a trend over weeks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from statistics import fmean, median

from hg_sim.config.scenario import Scenario
from hg_sim.messages.landing import NOBODY_AT_THE_CONTROLS, UNGRADED, Entry
from hg_sim.training.logbook.store import Result


@dataclass(frozen=True)
class LessonProgress:
    lesson: str
    attempts: int
    passed_on: date | None
    """The day of the first pass that counts."""


@dataclass(frozen=True)
class Progress:
    lessons: list[LessonProgress]

    @property
    def passed(self) -> int:
        return sum(each.passed_on is not None for each in self.lessons)

    @property
    def next_lesson(self) -> str | None:
        return next((each.lesson for each in self.lessons if not each.passed_on), None)

    def __str__(self) -> str:
        if not self.lessons:
            return "The course cannot be read"
        return f"{self.passed} of {len(self.lessons)} lessons passed"


@dataclass(frozen=True)
class Week:
    """Of a student's own flying. A figure is None if the week had nothing to measure it by."""

    monday: date
    attempts: int
    passed_share: float | None
    soft_share: float | None
    """A failed launch counts as a landing that was not soft."""
    findings_per_attempt: float | None
    target_distance_m: float | None
    """The median."""


def progress_in(lessons: Mapping[str, Scenario], results: Sequence[Result]) -> Progress:
    """A lesson with no criteria is passed by any soft landing."""
    by_scenario = defaultdict(list)
    for result in results:
        by_scenario[result.scenario].append(result)
    progress = []
    for lesson, scenario in lessons.items():
        tried = by_scenario[scenario.name]
        first = next((each for each in tried if _counts_as_a_pass(each, scenario)), None)
        progress.append(LessonProgress(lesson, len(tried), first and _day_of(first)))
    return Progress(progress)


def weeks_in(results: Sequence[Result]) -> list[Week]:
    by_monday = defaultdict(list)
    for result in results:
        day = _day_of(result)
        by_monday[day - timedelta(days=day.weekday())].append(result)
    return [_week(monday, flown) for monday, flown in sorted(by_monday.items())]


def is_graded_for_the_student(attempt: Entry | Result) -> bool:
    """Whether it ended in a landing or a failed launch, with the student at the controls."""
    is_anothers = attempt.ended_by_helper or NOBODY_AT_THE_CONTROLS in attempt.caveat
    return attempt.outcome not in UNGRADED and not is_anothers


def _counts_as_a_pass(result: Result, lesson: Scenario) -> bool:
    passed = result.passed if lesson.criteria else result.outcome == "soft"
    return bool(passed) and not result.caveat


def _week(monday: date, flown: list[Result]) -> Week:
    unaided = [each for each in flown if not each.caveat]
    own = [each for each in flown if is_graded_for_the_student(each)]
    distances_m = [each.target_distance_m for each in own if each.target_distance_m is not None]
    return Week(
        monday,
        len(flown),
        _mean([each.passed for each in unaided if each.passed is not None]),
        _mean([each.outcome == "soft" for each in own]),
        _mean([each.findings for each in unaided]),
        median(distances_m) if distances_m else None,
    )


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None


def _day_of(result: Result) -> date:
    return datetime.fromtimestamp(result.unix_time_s, UTC).astimezone().date()
