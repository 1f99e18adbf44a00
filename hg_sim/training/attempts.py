"""A recording cut into attempts: its flights, and the launches that came to nothing."""

import hashlib
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby, pairwise
from typing import TypeVar

import numpy as np

from hg_common.events import (
    AirStartEvent,
    Event,
    LaunchFailedEvent,
    TakeoffEvent,
    TouchdownEvent,
    TouchEvent,
)
from hg_common.phase import Phase
from hg_common.units import TICK_HZ
from hg_sim.messages.flight_setup import BEGINNINGS, Setup
from hg_sim.pilot.sources import HELPERS
from hg_sim.recording.contents import Gap, Recording
from hg_sim.recording.time_series import Trace, trace_of

Timed = tuple[float, Event]
Kind = TypeVar("Kind", bound=Event)

SAME_RUN_S = 1.0
"""A run goes on across a pause of this length."""
_HIDING_GAP_S = 0.5
_AIRBORNE_M = 0.05
_MOVING_MS = 0.1
_SHORTEST_RUN_M = 3.0


class _LostTouchdown(Event):
    """Stands in for a touchdown that fell into a gap of the recording."""


_ENDS = (TouchdownEvent, TouchEvent, _LostTouchdown)


@dataclass(frozen=True)
class Attempt:
    recording: Recording
    setup: Setup
    start_s: float
    """The start of the flight or, where there was none, of the run."""
    end_s: float
    events: list[Timed]
    run: Trace | None
    """None for an air start."""
    air: Trace | None
    """None for a failed launch."""
    whole: Trace
    """Everything from the reset before this attempt to the reset after it."""

    @property
    def id(self) -> str:
        """It names the last tick, so a reader that missed the attempt's start gets the same id."""
        return f"{self.setup.attempt_id}-{round(self.end_s * TICK_HZ)}"

    @property
    def reset_id(self) -> str:
        """Unique among all bags. Format 1 has no such id, so one is made from the attempt."""
        if self.setup.wall_clock_utc:
            return self.setup.attempt_id
        place_m = float(self.trace.east_m[-1]), float(self.trace.north_m[-1])
        moment = self._logged_s, self.setup.student, *place_m
        return hashlib.sha256(repr(moment).encode()).hexdigest()[:32]

    @property
    def flown_at(self) -> datetime | None:
        """The start, by the real clock."""
        if (logged_s := self._logged_s) is None or self.recording.is_offline:
            return self.setup.wall_clock_utc
        return datetime.fromtimestamp(logged_s, UTC)

    @property
    def _logged_s(self) -> float | None:
        times = self.recording.log_times
        rows = times.rows[times.between(self.ticks.start, self.ticks.stop)]
        return float(rows[0, 0]) if len(rows) else None

    @property
    def ticks(self) -> range:
        """From the start of the run to the end."""
        first_s = min(self.start_s, self.run.time_s[0]) if self.run else self.start_s
        first_tick = max(round(first_s * TICK_HZ), self.setup.reset_tick + 1)
        return range(first_tick, round(self.end_s * TICK_HZ) + 1)

    @property
    def lasted_its_time(self) -> bool:
        """Whether the scenario sets a duration, and the attempt went on for all of it."""
        duration_s, last_tick = self.setup.scenario.duration_s, round(self.end_s * TICK_HZ)
        return bool(duration_s and last_tick - self.setup.reset_tick >= round(duration_s * TICK_HZ))

    @property
    def trace(self) -> Trace:
        """The flight or, where there was none, the run."""
        return self.air or self.run or self.whole

    @property
    def last_source(self) -> str:
        """Who had the controls at the end."""
        return list(self.recording.sources)[int(self.trace.source[-1])]

    @property
    def sources(self) -> set[str]:
        """All that had the controls, on the run or in the air."""
        names = list(self.recording.sources)
        traces = [each for each in (self.run, self.air) if each] or [self.whole]
        return {names[int(number)] for each in traces for number in set(each.source.tolist())}

    @property
    def helpers(self) -> list[str]:
        sources = self.sources
        return [name for name in HELPERS if name in sources]

    @property
    def is_over(self) -> bool:
        """False if the attempt still goes on, or was cut off by a reset or the recording's end."""
        if self.air:
            return self.event(TouchdownEvent) is not None
        has_stood = self.whole.time_s[-1] > self.end_s + SAME_RUN_S
        return bool(has_stood or self.event(LaunchFailedEvent))

    @property
    def is_whole(self) -> bool:
        """Whether it was flown from the lesson's own start, and recorded without a gap."""
        start_s, setup = self.ticks.start / TICK_HZ, self.setup
        from_mid_air = self.run is None and self.start_s > (setup.reset_tick + 1) / TICK_HZ
        return not (from_mid_air or self.has_gap_since(start_s) or setup.air_ticks_at_reset)

    def has_gap_since(self, time_s: float) -> bool:
        """Whether a gap between this time and the end could hide a flare or a stall."""
        return _has_gap(self.recording.gaps, time_s, self.end_s, _HIDING_GAP_S)

    def event(self, kind: type[Kind]) -> Kind | None:
        """The attempt's last event of a kind."""
        return next((each for _, each in reversed(self.events) if isinstance(each, kind)), None)


def attempts_of(recording: Recording) -> list[Attempt]:
    between_resets = _between_resets(recording.setups)
    # By the tick of the reset, since the first setup that follows a gap comes some time after it.
    starts = [setups[0].reset_tick for setups in between_resets]
    attempts = []
    for setups, (reset_tick, last_tick) in zip(
        between_resets, pairwise([*starts, sys.maxsize]), strict=True
    ):
        if trace := trace_of(recording, setups, min(last_tick, recording.last_tick)):
            # An air start has the tick of its reset, and is known by the height that follows.
            events = [
                (tick / TICK_HZ, event)
                for tick, event in recording.events
                if reset_tick < tick <= last_tick and not isinstance(event, AirStartEvent)
            ]
            gaps = [
                gap
                for gap in recording.gaps
                if gap.first_tick <= last_tick and gap.last_tick > reset_tick
            ]
            found = _attempts_in(recording, setups, trace, events, gaps)
            attempts += sorted(found, key=lambda each: each.start_s)
    return attempts


def _between_resets(setups: list[Setup]) -> list[list[Setup]]:
    groups = []
    # Of several resets in one pause, only the last is flown.
    for _, group in groupby(setups, lambda setup: setup.reset_tick):
        same = list(group)
        begun = max((i for i, each in enumerate(same) if each.reason in BEGINNINGS), default=0)
        groups.append(same[begun:])
    return groups


def _attempts_in(
    recording: Recording, setups: list[Setup], trace: Trace, events: list[Timed], gaps: list[Gap]
) -> Iterator[Attempt]:
    def attempt(start_s: float, end_s: float, run: Trace | None, air: Trace | None) -> Attempt:
        since_s = min(start_s, run.time_s[0]) if run else start_s
        own = [each for each in events if since_s <= each[0] <= end_s]
        in_force = [each for each in setups if each.tick <= start_s * TICK_HZ] or setups
        return Attempt(recording, in_force[-1], start_s, end_s, own, run, air, trace)

    flights = list(_flights(setups[0], trace, events, gaps))
    on_foot = np.ones(len(trace), bool)
    for start_s, end_s, _ in flights:
        on_foot &= (trace.time_s < start_s) | (trace.time_s > end_s)
    runs = trace.spans(on_foot & (trace.run > 0) & (trace.groundspeed_ms > _MOVING_MS), SAME_RUN_S)

    for start_s, end_s, by_foot in flights:
        air = trace.between(start_s, np.nextafter(end_s, 0.0))
        yield attempt(start_s, end_s, _take_run(runs, trace, start_s) if by_foot else None, air)
    for failed_s, event in events:
        if isinstance(event, LaunchFailedEvent):
            run = _take_run(runs, trace, failed_s)
            yield attempt(float(run.time_s[0]), failed_s, run, None)
    for run in runs:
        runs_out = any(0.0 <= run.time_s[0] - end_s < SAME_RUN_S for _, end_s, _ in flights)
        around_s = run.time_s[0] - SAME_RUN_S, run.time_s[-1] + SAME_RUN_S
        outcome_is_missing = _has_gap(gaps, *around_s, SAME_RUN_S)
        if run.distance_m >= _SHORTEST_RUN_M and not (runs_out or outcome_is_missing):
            yield attempt(float(run.time_s[0]), float(run.time_s[-1]), run, None)


def _has_gap(gaps: list[Gap], from_s: float, to_s: float, longer_than_s: float) -> bool:
    return any(
        gap.end_s - gap.start_s > longer_than_s and from_s < gap.end_s and gap.start_s < to_s
        for gap in gaps
    )


def _flights(
    setup: Setup, trace: Trace, events: list[Timed], gaps: list[Gap]
) -> Iterator[tuple[float, float, bool]]:
    """Yield the spans of `spans_aloft`. The height supplies an air start, and a missing end."""
    changes = sorted([*events, *_hidden_by(gaps, trace, events)], key=lambda each: each[0])
    reset_s, first_s = setup.reset_tick / TICK_HZ, float(trace.time_s[0])
    has_the_start = setup.tick == setup.reset_tick and first_s - reset_s < SAME_RUN_S
    # A flight that is resumed at its lift-off begins in the air, though with no height.
    if trace.agl_m[0] > _AIRBORNE_M or (has_the_start and setup.start.phase is Phase.FLYING):
        changes.insert(0, (reset_s if has_the_start else first_s, AirStartEvent()))
    airborne_s = trace.time_s[trace.agl_m > _AIRBORNE_M]
    for start_s, end_s, by_foot in spans_aloft(changes):
        if end_s < math.inf:
            yield start_s, end_s, by_foot
        elif len(airborne_s) and airborne_s[-1] > start_s:
            yield start_s, float(airborne_s[-1]), by_foot


def spans_aloft(events: list[Timed]) -> Iterator[tuple[float, float, bool]]:
    """Each flight's start and end, and whether it began on foot. The last may end at infinity.

    A skip in the launch run is no flight.
    """
    start_s, by_foot = None, False
    for time_s, event in events:
        if isinstance(event, TakeoffEvent):
            start_s, by_foot = time_s, True
        elif isinstance(event, AirStartEvent) and start_s is None:
            start_s, by_foot = time_s, False
        elif isinstance(event, _ENDS) and start_s is not None:
            if not isinstance(event, TouchEvent) and time_s > start_s:
                yield start_s, time_s, by_foot
            start_s = None
    if start_s is not None:
        yield start_s, math.inf, by_foot


def _hidden_by(gaps: list[Gap], trace: Trace, events: list[Timed]) -> Iterator[Timed]:
    """Stand-ins for a take-off or a touchdown that may have been lost in a gap.

    They only mark where the recorded part of a flight begins or ends, and have no figures.
    """
    for gap in gaps:
        after = trace.between(gap.end_s, gap.end_s + SAME_RUN_S)
        first_s, last_s = float(after.time_s[0]), float(after.time_s[-1])
        ends = any(
            gap.start_s <= at_s <= last_s for at_s, each in events if isinstance(each, _ENDS)
        )
        if first_s < gap.end_s or ends:
            continue
        if after.agl_m[0] > _AIRBORNE_M:
            yield first_s, AirStartEvent()
        elif after.agl_m.max() <= _AIRBORNE_M:
            yield gap.start_s, _LostTouchdown()


def _take_run(runs: list[Trace], trace: Trace, moment_s: float) -> Trace:
    """Pop the run that ends at a moment. A wind can also lift or topple a standing pilot."""
    for index, run in enumerate(runs):
        if run.time_s[0] <= moment_s <= run.time_s[-1] + SAME_RUN_S:
            return runs.pop(index).between(0.0, moment_s)
    return trace.between(moment_s - SAME_RUN_S, moment_s)
