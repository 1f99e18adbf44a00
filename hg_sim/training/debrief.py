"""`debrief`: each flight of some bags or IGC files in figures, and what to talk about first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import numpy as np

from hg_common.errors import InputError, quote
from hg_sim.config.criteria import FINDINGS
from hg_sim.config.site import Site
from hg_sim.recording.contents import Recording
from hg_sim.recording.igc.flights import flights_in
from hg_sim.recording.igc.reader import IgcLog
from hg_sim.recording.time_series import Track
from hg_sim.training.assessment import (
    Assessment,
    Finding,
    assess_all,
    give_titles,
    track_assessment,
)
from hg_sim.training.comparison import Comparison, Flown, side_of
from hg_sim.training.names import name_key
from hg_sim.training.wind_by_height import wind_by_height
from hg_sim.world.terrain.grid import HeightGrid

_OPENING_FINDINGS = 4
_UNDATED = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Chapter:
    """An assessment, with what it takes to draw it."""

    assessment: Assessment
    track: Track
    recording: str
    id: str
    """The same in every copy of the recording."""
    ground: tuple[Site, HeightGrid] | None = None
    weather: str = ""
    origin: Literal["bag", "real log", "simulated log"] = "bag"


@dataclass(frozen=True)
class Debrief:
    name: str
    chapters: list[Chapter]
    notes: list[str]
    has_gaps: bool = False
    flights_before: int = 0
    """How many flights of the bag were not read."""

    @property
    def flights(self) -> list[Assessment]:
        return [each.assessment for each in self.chapters if each.assessment.flew]

    @property
    def failed_launches(self) -> list[Assessment]:
        return [each.assessment for each in self.chapters if not each.assessment.flew]

    @property
    def recordings(self) -> dict[str, str]:
        """The recording of each attempt, by the attempt's title."""
        return {each.assessment.title: each.recording for each in self.chapters}

    @property
    def findings(self) -> list[Finding]:
        """Up to four findings. Each flight's first finding ranks above every flight's second.

        Of several of one name, the latest stands for all.
        """
        ranked = [
            (place, FINDINGS.index(finding.name), -number, finding)
            for number, chapter in enumerate(self.chapters)
            for place, finding in enumerate(chapter.assessment.findings)
        ]
        by_name: dict[str, Finding] = {}
        for *_, finding in sorted(ranked):
            by_name.setdefault(finding.name, finding)
        return list(by_name.values())[:_OPENING_FINDINGS]

    @property
    def comparison(self) -> Comparison | None:
        """The real flights beside the simulated ones, or None unless there are both.

        With no real flight, the IGC files that hg_sim exported stand beside the bags.
        """
        flown = [each for each in self.chapters if each.assessment.flew]
        is_real = any(each.origin == "real log" for each in flown)
        origin, name = ("real log", "Real") if is_real else ("simulated log", "Simulated, by IGC")
        logged = [Flown(each.assessment, each.track) for each in flown if each.origin == origin]
        others = [Flown(each.assessment, each.track) for each in flown if each.origin != origin]
        if not (logged and others):
            return None
        return Comparison(side_of(name, logged), side_of("Simulated", others))

    @property
    def without_findings(self) -> str:
        """What to say when there are no findings."""
        if self.has_gaps:
            return (
                "What was recorded shows no fault, but the recording has a gap that may hide one."
            )
        if not self.chapters:
            return "Nobody flew in this recording."
        if not any(chapter.assessment.verdicts for chapter in self.chapters):
            return "Only the climbs and glides can be judged."
        if not all(flight.landing for flight in self.flights):
            return "Nothing to correct, as far as it goes: not every flight has its landing."
        return "Nothing to correct."

    @property
    def students(self) -> dict[str, list[Assessment]]:
        """The assessments of each student, keyed by the first spelling of the name."""
        by_key: dict[str, list[Assessment]] = {}
        for chapter in self.chapters:
            by_key.setdefault(name_key(chapter.assessment.student), []).append(chapter.assessment)
        return {each[0].student: each for each in by_key.values()}

    def only(self, *, student: str | None = None, flight: int | None = None) -> "Debrief":
        """The part that is about one student, or one flight. The flights keep their numbers."""
        chapters = self.chapters
        if flight is not None:
            chapters = [each for each in chapters if each.assessment.title == f"Flight {flight}"]
            if not chapters:
                last = self.flights_before + len(self.flights)
                raise InputError(f"there is no flight {flight}; the last is {last}")
        if student is not None:
            flew = ", ".join(
                dict.fromkeys(filter(None, (it.assessment.student for it in chapters)))
            )
            key = name_key(student)
            chapters = [each for each in chapters if name_key(each.assessment.student) == key]
            if not chapters:
                cure = f"choose from {flew}" if flew else "no student is named"
                raise InputError(f"nothing was flown by {quote(student)}; {cure}")
        return replace(self, chapters=chapters)


def debrief_bag(recording: Recording) -> Debrief:
    chapters = []
    for attempt, assessment in assess_all(recording):
        since_s = attempt.run.time_s[0] if attempt.run else attempt.start_s
        track = attempt.whole.between(since_s, np.nextafter(attempt.end_s, 0.0))
        ground = attempt.setup.scenario.site, recording.grid_of(attempt.setup)
        key, weather = (
            f"{attempt.reset_id}-{attempt.ticks.stop}",
            attempt.setup.scenario.weather_in_words,
        )
        chapters.append(Chapter(assessment, track, recording.name, key, ground, weather))
    has_gaps = bool(recording.gaps)
    return Debrief(recording.name, chapters, recording.notes, has_gaps, recording.flights_before)


def debrief_igc(log: IgcLog) -> Debrief:
    chapters = []
    flights, left_out = flights_in(log.track)
    for number, track in enumerate(flights, 1):
        assessment = track_assessment(f"Flight {number}", track, log.start_utc)
        assessment.student, assessment.wing, assessment.site = log.pilot, log.glider, log.site
        assessment.flown_at = assessment.start_utc
        key = f"{log.pilot} {assessment.start_utc} {assessment.distance_m}"
        assessment.wind_by_height = wind_by_height(track)
        chapter = Chapter(assessment, track, log.name, key)
        chapters.append(
            replace(chapter, origin="simulated log" if log.is_simulated else "real log")
        )
    note = (
        "an IGC file has no airspeed, bar or ground, so the launch, stalls and the landing are "
        "not checked, and bank is estimated from the track"
    )
    return Debrief(log.name, chapters, [*log.notes, *left_out, note])


def joined(debriefs: Sequence[Debrief]) -> Debrief:
    """Several recordings as one, with their attempts numbered in the order of the real clock."""
    if len(debriefs) == 1:
        return debriefs[0]
    unique = {chapter.id: chapter for each in debriefs for chapter in each.chapters}
    chapters = sorted(unique.values(), key=lambda each: each.assessment.flown_at or _UNDATED)
    give_titles(chapter.assessment for chapter in chapters)
    notes = [f"in {Path(each.name).name}, {note}" for each in debriefs for note in each.notes]
    has_gaps = any(each.has_gaps for each in debriefs)
    return Debrief(f"{len(debriefs)} recordings", chapters, notes, has_gaps)
