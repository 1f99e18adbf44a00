"""The one assessment of an attempt. The card, the station, the terminal and the report show it."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

import numpy as np

from hg_common.documents import normal_name
from hg_common.units import TICK_HZ, compass_deg
from hg_common.verdicts import Verdict
from hg_sim.messages.landing import NOBODY_AT_THE_CONTROLS, ON_THE_GROUND
from hg_sim.pilot.sources import NOBODY, with_help
from hg_sim.recording.contents import Outage, Recording
from hg_sim.recording.time_series import Track
from hg_sim.training import findings
from hg_sim.training.attempts import Attempt, attempts_of
from hg_sim.training.changes import Change, changes_in
from hg_sim.training.criteria import criteria_verdicts, has_passed
from hg_sim.training.figures import figures_of
from hg_sim.training.handling import Handling, handling_of
from hg_sim.training.manoeuvres import (
    Arrival,
    LaunchRun,
    StallRecovery,
    arrival_of,
    launch_of,
    stalls_of,
)
from hg_sim.training.soaring import GlideLeg, ThermalClimb, glides_in, thermals_in
from hg_sim.training.wind_by_height import WindBand

_APPROACH_AND_FLARE_S = 5.0
_FIRST_ANSWER_S = 1.0  # a device that only answers is silent until the clock has started


@dataclass(frozen=True)
class Finding:
    code: str
    """The name with underscores. It never changes, so programs can go by it."""
    name: str
    text: str
    about: str
    """The title of the flight or the failed launch."""
    student: str
    helpers: list[str]

    @property
    def whose(self) -> str:
        return ", ".join(filter(None, (self.about, self.student, with_help(self.helpers))))


@dataclass
class Assessment:
    """The figures and findings of one attempt. A field is None if the recording cannot show it."""

    title: str
    student: str
    wing: str
    site: str
    start_s: float
    start_utc: datetime
    """By the simulated day's clock."""
    duration_s: float
    max_altitude_m: float
    max_climb_ms: float
    distance_m: float
    thermals: list[ThermalClimb]
    glides: list[GlideLeg]
    outcome: str = "flying"
    """One of the `OUTCOMES` in `messages/landing.py`."""
    wind_ms: float | None = None
    """The median wind of the flight. In an IGC file, it is estimated from the circles."""
    wind_from_deg: float | None = None
    pilot_mass_kg: float | None = None
    weather: str | None = None
    dynamics: str | None = None
    assist: float | None = None
    """None for the point mass, which always levels itself."""
    flown_by: list[str] | None = None
    """The sources of control, with the one that flew longest first."""
    helpers: list[str] = field(default_factory=list)
    """The instructor or the autopilot, if they had the controls in place of a student."""
    landed_by_helper: bool = False
    takeoff_run_m: float | None = None
    launch: LaunchRun | None = None
    stalls: list[StallRecovery] | None = None
    handling: Handling | None = None
    landing: Arrival | None = None
    link_dropouts: list[Outage] | None = None
    verdicts: list[Verdict] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    flown_at: datetime | None = None
    """By the real clock. An offline bag of format 1 does not tell."""
    changes: list[Change] = field(default_factory=list)
    scenario: str | None = None
    figures: dict[str, float | None] = field(default_factory=dict)
    """All that a lesson's criteria can ask about."""
    criteria: list[Verdict] = field(default_factory=list)
    passed: bool | None = None
    """None if the lesson has no criteria."""
    caveat: str = ""
    """Why a pass would not count for the student, such as `with the instructor`."""
    wind_by_height: list[WindBand] | None = None
    """Only for an IGC file, from the drift of its circles."""

    @property
    def flew(self) -> bool:
        return self.outcome not in ON_THE_GROUND

    @property
    def heading(self) -> str:
        who = self.student, with_help(self.helpers)
        return ", ".join(filter(None, (self.title, *who, self.wing, self.site)))

    @property
    def lesson_result(self) -> str:
        """Such as `passed with the instructor, so it does not count`."""
        if not self.passed:
            return "not passed"
        return f"passed {self.caveat}, so it does not count" if self.caveat else "passed"

    @property
    def own_landing(self) -> Arrival | None:
        """The landing, unless a helper made it. Only such landings count in a student's trend."""
        return None if self.landed_by_helper else self.landing


def assess_all(recording: Recording) -> list[tuple[Attempt, Assessment]]:
    assessed = [(attempt, assess(attempt)) for attempt in attempts_of(recording)]
    give_titles((assessment for _, assessment in assessed), recording.flights_before)
    return assessed


def give_titles(assessments: Iterable[Assessment], flights_before: int = 0) -> None:
    """Number the flights in order, and likewise the failed launches and the runs on the ground."""
    counts = Counter(Flight=flights_before)
    for it in assessments:
        kind = {"failed": "Failed launch", "practised": "Ground run"}.get(it.outcome, "Flight")
        counts[kind] += 1
        it.title = f"{kind} {counts[kind]}"
        it.findings = [replace(finding, about=it.title) for finding in it.findings]


def assess(attempt: Attempt) -> Assessment:
    """Judge by the recorded motion, limits and grade. No flight is computed."""
    recording, setup = attempt.recording, attempt.setup
    scenario, trace = setup.scenario, attempt.trace
    it = track_assessment("", trace, scenario.clock_start)
    it.start_s, it.duration_s = attempt.start_s, attempt.end_s - attempt.start_s
    if attempt.start_s == setup.tick / TICK_HZ:  # an air start, whose first state is in no stream
        it.max_altitude_m = max(it.max_altitude_m, setup.start.position_m[2])
    it.student, it.pilot_mass_kg = setup.student, scenario.pilot_mass_kg
    it.wing, it.site, it.weather = scenario.wing.name, scenario.site.name, scenario.weather.name
    it.launch, it.landing = launch_of(attempt), arrival_of(attempt)
    it.dynamics, it.assist = scenario.dynamics, scenario.assist_in_force
    if attempt.air:
        until_s = it.landing.flare.time_s if it.landing and it.landing.flare else attempt.end_s
        before_flare = attempt.air.between(attempt.start_s, until_s)
        it.handling = handling_of(before_flare, setup.envelope, by_foot=bool(attempt.run))
    it.takeoff_run_m = it.launch.run_m if it.launch else None
    it.outcome = it.landing.grade if it.landing else "flying" if attempt.air else "failed"
    if it.launch and it.launch.outcome == "practised":
        it.outcome = "practised"
    it.stalls, it.glides = stalls_of(attempt, it.landing), it.glides if attempt.air else []
    it.link_dropouts = [
        each.within(attempt.ticks.start / TICK_HZ, attempt.end_s)
        for each in recording.outages
        if each.start_s <= attempt.end_s
        and each.start_s + each.duration_s > attempt.start_s
        and (each.start_s > 0.0 or each.duration_s > _FIRST_ANSWER_S)
    ]

    sources = list(recording.sources)
    samples = np.bincount(trace.source.astype(int), minlength=len(sources))
    it.flown_by = [sources[at] for at in np.argsort(-samples, kind="stable") if samples[at]]
    has_student = it.student or recording.first_human_tick <= attempt.end_s * TICK_HZ
    it.helpers = attempt.helpers if has_student else []
    it.landed_by_helper = bool(it.landing) and attempt.last_source in it.helpers

    it.verdicts = list(_verdicts(attempt, it))
    it.findings = [
        Finding(normal_name(each.name), each.name, f"{each.advice}.", "", it.student, it.helpers)
        for each in findings.findings_among(it.verdicts)
    ]
    it.flown_at, it.changes = attempt.flown_at, changes_in(attempt)
    it.scenario, it.figures = scenario.name, figures_of(attempt, it.launch, it.stalls, it.landing)
    codes = [each.code for each in it.findings] if attempt.is_whole else None
    it.criteria = criteria_verdicts(
        scenario.criteria,
        it.figures,
        codes,
        by_foot=bool(attempt.run),
        cut_off=it.outcome == "flying" and not attempt.lasted_its_time,
    )
    it.passed, it.caveat = has_passed(it.criteria), _caveat(attempt)
    return it


def track_assessment(title: str, track: Track, clock_start: datetime) -> Assessment:
    """As much of an assessment as any flight recorder's track can give."""
    thermals, start_s = thermals_in(track), float(track.time_s[0])
    east_ms, north_ms = float(np.median(track.wind_east_ms)), float(np.median(track.wind_north_ms))
    has_wind = math.isfinite(east_ms)
    return Assessment(
        title=title,
        student="",
        wing="",
        site="",
        start_s=start_s,
        start_utc=clock_start + timedelta(seconds=round(start_s)),
        duration_s=track.duration_s,
        max_altitude_m=float(track.altitude_m.max()),
        max_climb_ms=float(track.vario_ms.max()),
        distance_m=track.distance_m,
        thermals=thermals,
        glides=glides_in(track, thermals),
        wind_ms=math.hypot(east_ms, north_ms) if has_wind else None,
        wind_from_deg=compass_deg(-east_ms, -north_ms) if has_wind else None,
    )


def _caveat(attempt: Attempt) -> str:
    scenario = attempt.setup.scenario
    reasons = [f"the {name}" for name in attempt.helpers]
    if attempt.sources == {NOBODY}:
        reasons.append(NOBODY_AT_THE_CONTROLS)
    if scenario.has_too_much_assist:
        reasons.append(f"more assist than the lesson's {scenario.assist_allowed:g}")
    return f"with {' and '.join(reasons)}" if reasons else ""


def _verdicts(attempt: Attempt, it: Assessment) -> Iterator[Verdict]:
    envelope = attempt.setup.envelope
    if it.launch:
        yield from findings.launch_verdicts(it.launch, envelope)
    if it.handling:
        yield from findings.stall_verdicts(it.stalls or [])
        cause = it.landing.cause if it.landing else ""
        yield from findings.handling_verdicts(it.handling, envelope.limits, cause)
    if it.landing and not attempt.has_gap_since(attempt.end_s - _APPROACH_AND_FLARE_S):
        yield from findings.landing_verdicts(it.landing, envelope)
    yield from findings.outage_verdicts(it.link_dropouts or [])
