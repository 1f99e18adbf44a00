"""The launch, the stalls and the landing, in figures."""

from dataclasses import asdict, dataclass
from typing import Literal

import numpy as np

from hg_common.events import LaunchFailedEvent, StallEvent, TakeoffEvent, TouchdownEvent
from hg_common.units import compass_deg
from hg_sim.config.criteria import is_ground_lesson
from hg_sim.config.envelope import EnvelopeFigures
from hg_sim.recording.time_series import Trace, stretches
from hg_sim.sim.landing import Landing, judge
from hg_sim.training.attempts import Attempt

TURN_DEG = 15.0
"""With more bank than this, the wing is turning."""

_Outcome = Literal["took off", "wing tip", "fell", "collision", "gave up", "practised"]
_FAILURES: dict[str, _Outcome] = {"wingtip": "wing tip", "fall": "fell"}
_ON_FOOT_M = 1e-3
_CLIMB_OUT_S = 1.5
_STEADY_FLOW_MS = 3.0  # in less, the nose has no flow to be measured against
_RECOVERED_S = 4.0  # a stall is over once the wing has flown unstalled for this long
_BEFORE_THE_STALL_S = 0.5
_FLARE_WITHIN_S = 8.0
_FLARE_BELOW_M = 8.0
_BRIEFEST_FLARE_S = 0.3
_APPROACH_S = 5.0
_LAST_MOMENT_S = 1.0


@dataclass(frozen=True)
class LaunchRun:
    outcome: _Outcome
    run_m: float
    nose_deg: float | None
    """The keel against the airflow, as a mean over the run."""
    bank_deg: float
    """The bank and the speeds are those at lift-off, or at the end of the run."""
    airspeed_ms: float
    groundspeed_ms: float
    headwind_ms: float
    day_headwind_ms: float
    """The weather's own headwind. In the lee of a crest, the pilot feels little of it."""
    paused_s: float
    """For how long the pilot let up, between the first step and the last."""
    climb_out_nose_deg: float | None
    """The highest angle of attack just after lift-off."""


@dataclass(frozen=True)
class StallRecovery:
    time_s: float
    agl_m: float
    airspeed_ms: float
    bank_deg: float
    height_lost_m: float
    wing_drop_deg: float
    level_speed_ms: float | None
    """The speed at which this lift would have carried just the weight."""
    density_kgm3: float
    recovered: bool
    """Whether the stall was over before the glider came down to the height of the flare."""


@dataclass(frozen=True)
class Flare:
    time_s: float
    height_m: float
    before_touchdown_s: float
    airspeed_ms: float
    climb_m: float


@dataclass(frozen=True, kw_only=True)
class Arrival(Landing):
    """A landing with what led up to it, which is the last seconds before the flare."""

    approach_speed_ms: float
    stall_speed_ms: float
    wind_ms: float
    wind_from_deg: float
    headwind_ms: float
    last_push: float
    """The furthest that the bar was out in the last second, up to 1."""
    upslope_deg: float
    """How steeply the ground rose along the track in that second."""
    flare: Flare | None


def launch_of(attempt: Attempt) -> LaunchRun | None:
    if not (run := attempt.run):
        return None
    end = attempt.event(TakeoffEvent) if attempt.air else attempt.event(LaunchFailedEvent)
    # The nose angle has a meaning only in a steady airflow from ahead.
    in_flow = run[(run.airspeed_ms > _STEADY_FLOW_MS) & (np.abs(run.alpha_deg) < 90.0)]
    climb_out = attempt.air and attempt.air.between(attempt.start_s, attempt.start_s + _CLIMB_OUT_S)
    failure: _Outcome = _FAILURES.get(end.detail, "collision") if end else "gave up"
    if not end and is_ground_lesson(attempt.setup.scenario.criteria):
        failure = "practised"
    steps = attempt.whole.between(run.time_s[0], attempt.start_s if attempt.air else attempt.end_s)
    let_up = (np.maximum.accumulate(steps.run) > steps.run) & (steps.agl_m < _ON_FOOT_M)
    scenario = attempt.setup.scenario
    off_the_nose_deg = scenario.wind_from_deg - run.heading_deg[-1]
    return LaunchRun(
        outcome="took off" if attempt.air else failure,
        run_m=end.run_m if end else run.distance_m,
        nose_deg=float(in_flow.alpha_deg.mean()) if in_flow else None,
        bank_deg=end.bank_deg if end else float(run.bank_deg[-1]),
        airspeed_ms=end.airspeed_ms if end else float(run.airspeed_ms[-1]),
        groundspeed_ms=float(np.hypot(steps.groundspeed_ms[-1], steps.vario_ms[-1])),
        headwind_ms=_headwind_ms(run),
        day_headwind_ms=scenario.weather.wind_ms * float(np.cos(np.radians(off_the_nose_deg))),
        paused_s=float(let_up.mean()) * steps.duration_s,
        climb_out_nose_deg=float(climb_out.alpha_deg.max()) if climb_out else None,
    )


def arrival_of(attempt: Attempt) -> Arrival | None:
    touchdown, air = attempt.event(TouchdownEvent), attempt.air
    if not (touchdown and air):
        return None
    landing = judge(touchdown, attempt.setup.scenario.site.landing)
    flare = None if landing.ends_aloft else _flare(air, attempt.end_s, attempt.setup.envelope)
    final_s = flare.time_s if flare else attempt.end_s
    final = air.between(final_s - _APPROACH_S, final_s)
    east_ms, north_ms = float(final.wind_east_ms.mean()), float(final.wind_north_ms.mean())
    last = air.between(attempt.end_s - _LAST_MOMENT_S, attempt.end_s)
    ground_m = last.altitude_m - last.agl_m
    return Arrival(
        **asdict(landing),
        approach_speed_ms=float(final.airspeed_ms.mean()),
        stall_speed_ms=float(final.stall_speed_ms[-1]),
        wind_ms=float(np.hypot(east_ms, north_ms)),
        wind_from_deg=compass_deg(-east_ms, -north_ms),
        headwind_ms=_headwind_ms(final),
        last_push=float(last.bar_pitch.max()),
        upslope_deg=float(np.degrees(np.arctan2(ground_m[-1] - ground_m[0], last.distance_m))),
        flare=flare,
    )


def stalls_of(attempt: Attempt, arrival: Arrival | None) -> list[StallRecovery]:
    """The stalls before the flare, which is itself meant to stall the wing.

    A wing that is held in a stall nods in and out of it, and all of that is one stall.
    """
    if not (air := attempt.air):
        return []
    envelope = attempt.setup.envelope
    until_s = arrival.flare.time_s if arrival and arrival.flare else attempt.end_s
    onsets = [
        (min(int(np.searchsorted(air.time_s, time_s)), len(air) - 1), time_s, event)
        for time_s, event in attempt.events
        if isinstance(event, StallEvent) and attempt.start_s <= time_s < until_s
    ]
    is_stalled = (air.alpha_deg > envelope.stall_alpha_deg) & (air.time_s < until_s)
    is_stalled[[sample for sample, _, _ in onsets]] = True  # one can fall between two samples
    stalls = []
    for span in stretches(air.time_s, is_stalled, bridged_s=_RECOVERED_S):
        if onset := next((each[1:] for each in onsets if span.start <= each[0] < span.stop), None):
            over_s = float(air.time_s[span.stop - 1]) + _RECOVERED_S
            stalls.append(_stall(air, *onset, over_s, envelope))
    return stalls


def _stall(
    air: Trace, time_s: float, event: StallEvent, over_s: float, envelope: EnvelopeFigures
) -> StallRecovery:
    before, fall = air.between(time_s - _BEFORE_THE_STALL_S, time_s), air.between(time_s, over_s)
    lifting = before[before.load_factor > 0.0]
    level_ms = lifting.airspeed_ms / np.sqrt(lifting.load_factor)
    return StallRecovery(
        time_s=time_s,
        agl_m=event.agl_m,
        airspeed_ms=event.airspeed_ms,
        bank_deg=event.bank_deg,
        height_lost_m=float(fall.altitude_m[0] - fall.altitude_m.min()),
        wing_drop_deg=float(np.abs(fall.bank_deg - fall.bank_deg[0]).max()),
        level_speed_ms=float(level_ms.min()) if lifting else None,
        density_kgm3=float(before.density_kgm3[-1]),
        recovered=bool(over_s <= air.time_s[-1] and fall.agl_m.min() > envelope.flare_below_m),
    )


def _flare(air: Trace, touchdown_s: float, envelope: EnvelopeFigures) -> Flare | None:
    """The first full push near the ground. Higher up, one that is released or banked is a stall."""
    for push in air.spans(air.bar_pitch >= envelope.flare_push, _BRIEFEST_FLARE_S):
        start_s = float(push.time_s[0])
        to_the_end = push.time_s[-1] == air.time_s[-1]
        if push.agl_m[0] < envelope.flare_below_m:
            meant = to_the_end or push.duration_s >= _BRIEFEST_FLARE_S
        else:
            level = np.abs(push.between(start_s, start_s + 1.0).bank_deg).max() <= TURN_DEG
            meant = to_the_end and level and push.agl_m[0] < _FLARE_BELOW_M
        if meant and start_s > max(air.time_s[0], touchdown_s - _FLARE_WITHIN_S):
            return Flare(
                time_s=start_s,
                height_m=float(push.agl_m[0]),
                before_touchdown_s=touchdown_s - start_s,
                airspeed_ms=float(push.airspeed_ms[0]),
                climb_m=float(push.altitude_m.max() - push.altitude_m[0]),
            )
    return None


def _headwind_ms(trace: Trace) -> float:
    """The mean wind's component against the trace's last heading."""
    heading_rad = np.radians(trace.heading_deg[-1])
    east_ms, north_ms = trace.wind_east_ms.mean(), trace.wind_north_ms.mean()
    return float(-east_ms * np.sin(heading_rad) - north_ms * np.cos(heading_rad))
