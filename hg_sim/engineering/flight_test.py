"""`flight-test`: a wing as it was flown, against what its file predicts."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from hg_common.errors import InputError, warn
from hg_common.events import TouchdownEvent
from hg_common.units import DEGREE_SIGN, KMH_PER_MS, TICK_HZ
from hg_common.verdicts import Limit, Verdict
from hg_sim.config.scenario import load_scenario
from hg_sim.config.wing import Wing
from hg_sim.flight.envelope import Envelope, figures_of
from hg_sim.pilot.autopilot import card
from hg_sim.pilot.sources import AUTOPILOT
from hg_sim.recording.contents import Recording
from hg_sim.recording.recorders import recording_of
from hg_sim.recording.time_series import Trace
from hg_sim.sim.simulation import Simulation
from hg_sim.training.attempts import Attempt, attempts_of
from hg_sim.training.manoeuvres import arrival_of, stalls_of

_SOURCE = "hg_sim's flight test"
_STALL_SPEED = Limit("at most", 1.05, "times the predicted", _SOURCE)
_SINK_ERROR = Limit("at most", 15.0, "% off the polar", _SOURCE, tolerated=30.0)
_CIRCLE = Limit("at least", 360.0, DEGREE_SIGN, _SOURCE)
_LONGEST_FLIGHT_TICKS = 1800 * TICK_HZ
_SEGMENT_S = 4.0
_STRAIGHT_DEG = 5.0
_STEADY_SPEED_SHARE = 0.03
_STEADY_LOAD = 0.05
_CLEAR_OF_GROUND_M = 5.0
_SAME_POINT_KMH = 5.0


@dataclass(frozen=True)
class PolarPoint:
    airspeed_kmh: float
    sink_ms: float
    predicted_sink_ms: float
    error_pct: float
    seconds: float


@dataclass(frozen=True)
class FlightTest:
    wing: str
    verdicts: list[Verdict]
    polar: list[PolarPoint]


def fly_card(wing: Wing | None, pilot_mass_kg: float | None, bag_folder: Path | None) -> Recording:
    """Record two flights in still air: one from the ridge, and one high over level ground."""
    ridge = load_scenario(wing=wing, pilot_mass=pilot_mass_kg, site="ridge", weather="calm")
    high = load_scenario(site="flat", weather="calm", air_start=card.UPPER_AIR_M)
    simulation = Simulation(ridge)
    with recording_of(simulation, "auto", bag_folder) as recorder:
        for flight in (card.first_flight, card.upper_air_work):
            if simulation.tick:
                simulation.reset(high.replace(wing=ridge.wing, pilot_mass_kg=pilot_mass_kg))
            recorder.add_setup("reset" if simulation.tick else "start")
            for control in islice(flight(simulation), _LONGEST_FLIGHT_TICKS):
                simulation.step(control)
                recorder.add_tick(AUTOPILOT, control)
    return recorder.recording


def flight_test(recording: Recording, against: Wing | None = None) -> FlightTest:
    """Test the wing that was flown last, by default against the file that it was flown with."""
    everything = attempts_of(recording)
    if not everything:
        raise InputError(f"{recording.name}: holds no launch or flight to test")
    flown = everything[-1].setup.scenario.wing
    attempts = [each for each in everything if each.setup.scenario.wing == flown]
    if len(attempts) < len(everything):
        warn(f"only the flights of {flown.name}, which was flown last, are tested")
    wing = against or flown
    flown_with = [(each, _envelope_of(each, against)) for each in attempts]
    airborne = [(each.air, envelope) for each, envelope in flown_with if each.air]
    polar = _polar(airborne)
    worst_pct = max((abs(point.error_pct) for point in polar), default=None)
    verdicts = [
        *_first_flight(attempts),
        *_range_flown(airborne),
        *_stall(flown_with),
        _SINK_ERROR.judge(
            "performance: sink", worst_pct, "go back to the wing file's polar, area and masses"
        ),
    ]
    if not any(each.verdict in ("pass", "warn", "fail") for each in verdicts):
        raise InputError(f"{recording.name}: has no launch, landing, stall or steady glide to test")
    return FlightTest(wing.name, verdicts, polar)


def _envelope_of(attempt: Attempt, other_wing: Wing | None) -> Envelope:
    scenario, recorded = attempt.setup.scenario, attempt.setup.envelope
    pilot_mass_kg = recorded.mass_kg - scenario.wing.wing_mass_kg
    return Envelope(figures_of(other_wing, pilot_mass_kg) if other_wing else recorded)


def _first_flight(attempts: list[Attempt]) -> Iterator[Verdict]:
    def verdict(name: str, found: str | None, wanted: str, advice: str, *, good: bool) -> Verdict:
        if found is None or good:
            return Verdict(name, found, wanted, "pass" if found else "not checked", _SOURCE)
        return Verdict(name, found, wanted, "fail", _SOURCE, advice)

    launches = [each.air is not None for each in attempts if each.run]
    launch = "took off" if any(launches) else "failed" if launches else None
    advice = "go back to the launch; `hgsim debrief` says what went wrong"
    yield verdict("first flight: launch", launch, "took off", advice, good=any(launches))

    turned_deg = max((np.ptp(each.air.heading_deg) for each in attempts if each.air), default=0.0)
    yield _CIRCLE.judge("first flight: circle", turned_deg if turned_deg >= _CIRCLE.bound else None)

    touchdown = next(filter(None, (each.event(TouchdownEvent) for each in attempts)), None)
    grade = touchdown.detail if touchdown else None
    advice = "go back to the landing; `hgsim debrief` says what went wrong"
    yield verdict("first flight: landing", grade, "no crash", advice, good=grade != "crash")


def _range_flown(airborne: list[tuple[Trace, Envelope]]) -> Iterator[Verdict]:
    speeds, banks = [], []
    for air, envelope in airborne:
        top_ms = envelope.top_speed_ratio * envelope.trim_speed_ms(1.0)
        top_ratio = top_ms / envelope.stall_speed_ms(1.0)
        ratio = air.airspeed_ms * np.sqrt(air.density_kgm3) / envelope.stall_speed_ms(1.0)
        speeds.append(((ratio - 1.0) / (top_ratio - 1.0)).clip(0.0, 1.0))
        banks.append((air.bank_deg / envelope.figures.limits.bank_deg).clip(-1.0, 1.0) / 2.0)
    for name, shares in {"speed": speeds, "bank": banks}.items():
        flown_pct = 100.0 * np.ptp(np.concatenate(shares)) if shares else None
        yield _without_reference(f"envelope: {name}", flown_pct, "% of the range")


def _stall(flown_with: list[tuple[Attempt, Envelope]]) -> Iterator[Verdict]:
    stalls = [
        (stall, stall.level_speed_ms / envelope.stall_speed_ms(stall.density_kgm3))
        for attempt, envelope in flown_with
        for stall in stalls_of(attempt, arrival_of(attempt))
        if stall.level_speed_ms and stall.agl_m > _CLEAR_OF_GROUND_M
    ]
    ratio = float(np.median([ratio for _, ratio in stalls])) if stalls else None
    yield _STALL_SPEED.judge("stall: speed", ratio, "go back to the wing file's slowest point")
    lost_m = max((stall.height_lost_m for stall, _ in stalls), default=None)
    yield _without_reference("stall: height lost", lost_m, "m")
    drop_deg = max((stall.wing_drop_deg for stall, _ in stalls), default=None)
    yield _without_reference("stall: wing drop", drop_deg, DEGREE_SIGN)


def _without_reference(name: str, value: float | None, unit: str) -> Verdict:
    if value is None:
        return Verdict(name, None, "", "not checked", unit=unit)
    return Verdict(name, round(float(value), 1), "", "no reference", unit=unit)


def _polar(airborne: list[tuple[Trace, Envelope]]) -> list[PolarPoint]:
    """Return the measured polar. Each point is the median of the segments near one speed."""
    by_speed: dict[int, list[tuple[float, float, float]]] = {}
    for air, envelope in airborne:
        for segment in _steady_segments(air):
            load = _whole_load(segment)  # never exactly 1; it scales a polar as mass does
            airspeed_ms = segment.airspeed_ms.mean() / math.sqrt(load)
            predicted_ms = envelope.steady_glide(airspeed_ms, segment.density_kgm3.mean()).sink_ms
            speed_kmh = airspeed_ms * KMH_PER_MS
            row = speed_kmh, segment.still_air_sink_ms.mean() / load**1.5, predicted_ms
            by_speed.setdefault(round(speed_kmh / _SAME_POINT_KMH), []).append(row)
    points = []
    for _, rows in sorted(by_speed.items()):
        speed_kmh, sink_ms, predicted_ms = np.median(rows, axis=0).tolist()
        error_pct = 100.0 * (sink_ms / predicted_ms - 1.0)
        points.append(
            PolarPoint(speed_kmh, sink_ms, predicted_ms, error_pct, len(rows) * _SEGMENT_S)
        )
    return points


def _steady_segments(air: Trace) -> Iterator[Trace]:
    calm = (np.abs(air.bank_deg) < _STRAIGHT_DEG) & (air.agl_m > _CLEAR_OF_GROUND_M)
    for straight in air.spans(calm & (air.airspeed_ms > air.stall_speed_ms)):
        for start_s in np.arange(straight.time_s[0], straight.time_s[-1] - _SEGMENT_S, _SEGMENT_S):
            segment = straight.between(start_s, start_s + _SEGMENT_S)
            steady = segment.airspeed_ms.std() < _STEADY_SPEED_SHARE * segment.airspeed_ms.mean()
            if steady and abs(_whole_load(segment) - 1.0) < _STEADY_LOAD:
                yield segment


def _whole_load(segment: Trace) -> float:
    """Return the load factor of lift and drag together, which carry the weight in a glide."""
    drag = segment.still_air_sink_ms.mean() / segment.airspeed_ms.mean()
    return math.hypot(segment.load_factor.mean(), drag)
