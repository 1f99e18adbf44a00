"""The figures by which a lesson can judge an attempt. None stands for one that was not flown.

docs/course.md defines each figure, with the numbers below.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import starmap

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hg_common.units import KMH_PER_MS
from hg_sim.config.criteria import FIGURES, HEADING_ERROR
from hg_sim.config.site import Launch
from hg_sim.recording.time_series import Series, Trace, stretches
from hg_sim.sim.landing import OBSTACLES
from hg_sim.training.attempts import Attempt
from hg_sim.training.manoeuvres import Arrival, LaunchRun, StallRecovery
from hg_sim.training.soaring import thermals_in
from hg_sim.training.turns import Turn, circuit_of, heading_error_deg, most_linked, turns_in
from hg_sim.world.obstacles.collisions import Obstacles

_Figures = Mapping[str, float | None]

_SETTLING_S = 4.0
_SHORTEST_GLIDE_S = 2.0
_SPREAD_PERCENTILES = (5.0, 95.0)
_SMOOTHED_S = 2.0
_SPEED_STEP_S = 0.5
_HELD_S = 3.0
_SPEED_CHANGE_KMH = 8.0
_FAST_OVER_TRIM = 1.35
_CLOSE_TO_THE_HILL_M = 200.0
_CIRCUIT_S = 180.0


def figures_of(
    attempt: Attempt,
    launch: LaunchRun | None,
    stalls: Sequence[StallRecovery],
    landing: Arrival | None,
) -> dict[str, float | None]:
    figures: dict[str, float | None] = dict.fromkeys(FIGURES)
    if landing:
        figures |= _of_the_touchdown(landing)
    if not attempt.is_whole:
        return figures
    if attempt.run:
        figures |= _of_the_run(attempt.run)
    if not (air := attempt.air):
        return figures
    figures["duration_s"] = attempt.end_s - attempt.start_s
    figures["takeoff_run_m"] = launch.run_m if launch else None
    figures["crashed"] = float(landing is not None and landing.grade == "crash")
    if landing and landing.flare:
        air = air.between(attempt.start_s, landing.flare.time_s)
    figures["max_bank_deg"] = float(np.abs(air.bank_deg).max())
    figures["obstacle_clearance_m"] = _obstacle_clearance_m(attempt, air, landing)
    figures |= {**_of_the_height(air), **_of_the_turns(attempt, air), **_of_stalls(attempt, stalls)}
    if glide := _glide(attempt, air):
        figures |= _of_the_glide(glide, attempt.setup.envelope.trim_ms)
        if landing and not landing.ends_aloft:
            figures |= _of_the_approach(glide)
    return figures


def _glide(attempt: Attempt, air: Trace) -> Trace | None:
    """The flight without the first seconds after a launch, and without the round-out."""
    aloft_s = air.time_s[air.agl_m > attempt.setup.envelope.flare_below_m]
    from_s = attempt.start_s + _SETTLING_S * bool(attempt.run)
    if not len(aloft_s) or aloft_s[-1] - from_s < _SHORTEST_GLIDE_S:
        return None
    return air.between(from_s, aloft_s[-1])


def _of_the_run(run: Trace) -> _Figures:
    return {
        "run_m": run.distance_m,
        "run_bank_deg": float(np.abs(run.bank_deg).max()),
        "run_heading_spread_deg": _spread(run.heading_deg),
    }


def _of_the_glide(glide: Trace, trim_ms: float) -> _Figures:
    time_s, indicated_kmh = glide.time_s, KMH_PER_MS * glide.indicated_airspeed_ms
    smooth_kmh = glide.averaged(indicated_kmh, _SMOOTHED_S)
    fast = stretches(time_s, smooth_kmh >= _FAST_OVER_TRIM * trim_ms * KMH_PER_MS)
    return {
        "airspeed_spread_kmh": _spread(indicated_kmh),
        "heading_spread_deg": _spread(glide.heading_deg),
        "speed_changes": float(_speed_changes(time_s, indicated_kmh)),
        "fast_flight_s": max((float(np.ptp(time_s[span])) for span in fast), default=0.0),
    }


def _speed_changes(time_s: Series, speed_kmh: Series) -> int:
    """Faster and slower in turn. A speed counts only as far as it was kept up for a while."""
    window = round(_HELD_S / _SPEED_STEP_S) + 1
    even_kmh = np.interp(np.arange(time_s[0], time_s[-1], _SPEED_STEP_S), time_s, speed_kmh)
    if len(even_kmh) < window:
        return 0
    windows_kmh = sliding_window_view(even_kmh, window)
    changes, direction, fastest_kmh, slowest_kmh = 0, 0, -math.inf, math.inf
    for least_kmh, most_kmh in zip(
        windows_kmh.min(1).tolist(), windows_kmh.max(1).tolist(), strict=True
    ):
        fastest_kmh, slowest_kmh = max(fastest_kmh, least_kmh), min(slowest_kmh, most_kmh)
        if direction <= 0 and least_kmh >= slowest_kmh + _SPEED_CHANGE_KMH:
            changes, direction, fastest_kmh = changes + 1, 1, least_kmh
        elif direction >= 0 and most_kmh <= fastest_kmh - _SPEED_CHANGE_KMH:
            changes, direction, slowest_kmh = changes + 1, -1, most_kmh
    return changes


def _of_the_turns(attempt: Attempt, air: Trace) -> _Figures:
    scenario, turns = attempt.setup.scenario, turns_in(air)
    asked_deg = next((each.headings_deg for each in scenario.criteria if each.headings_deg), None)
    return {
        "turns": float(len(turns)),
        "linked_turns": float(most_linked(turns)),
        "left_turn_deg": max([0.0, *(-each.angle_deg for each in turns)]),
        "right_turn_deg": max([0.0, *(each.angle_deg for each in turns)]),
        HEADING_ERROR: heading_error_deg(air, asked_deg) if asked_deg else None,
        **_of_the_ridge(air, turns, scenario.launch_site),
    }


def _of_the_ridge(air: Trace, turns: Sequence[Turn], launch: Launch) -> _Figures:
    """The ridge is taken to run through the launch, across the launch's heading."""
    outwards_rad, away, towards = math.radians(launch.heading_deg), 0, 0
    for turn in turns:
        at = np.searchsorted(air.time_s, turn.start_s)
        east_m, north_m = air.east_m[at] - launch.east_m, air.north_m[at] - launch.north_m
        in_front_m = east_m * math.sin(outwards_rad) + north_m * math.cos(outwards_rad)
        if turn.passes(launch.heading_deg + 180.0):
            towards += in_front_m < _CLOSE_TO_THE_HILL_M
        elif turn.passes(launch.heading_deg):
            away += air.altitude_m[at] > air.altitude_m[0]
    return {"ridge_turns": float(away), "turns_at_the_hill": float(towards)}


def _of_stalls(attempt: Attempt, stalls: Sequence[StallRecovery]) -> _Figures:
    aloft = [each for each in stalls if each.agl_m > attempt.setup.envelope.flare_below_m]
    return {
        "stall_recoveries": float(sum(each.recovered for each in aloft)),
        "stall_height_lost_m": max((each.height_lost_m for each in aloft), default=None),
    }


def _of_the_height(air: Trace) -> _Figures:
    altitude_m = air.altitude_m
    return {
        "height_gain_m": float((altitude_m - np.minimum.accumulate(altitude_m)).max()),
        "time_above_start_s": float(np.diff(air.time_s)[altitude_m[1:] > altitude_m[0]].sum()),
        "thermal_circles": float(sum(each.turns for each in thermals_in(air))),
    }


def _obstacle_clearance_m(attempt: Attempt, air: Trace, landing: Arrival | None) -> float:
    """The least distance from the pilot's feet to anything that can be hit, up to `SEEN_M`."""
    if landing and landing.cause in OBSTACLES:
        return 0.0
    obstacles = Obstacles(attempt.setup.scenario.site, attempt.recording.grid_of(attempt.setup))
    places_m = zip(air.east_m.tolist(), air.north_m.tolist(), air.altitude_m.tolist(), strict=True)
    return max(0.0, min(starmap(obstacles.gap_m, places_m)))


def _of_the_approach(glide: Trace) -> _Figures:
    circuit = circuit_of(glide.between(glide.time_s[-1] - _CIRCUIT_S, glide.time_s[-1]))
    return {
        "downwind_leg_s": circuit.downwind_s,
        "base_leg_s": circuit.base_s,
        "final_leg_s": circuit.final_s,
        "final_leg_m": circuit.final_m,
    }


def _of_the_touchdown(landing: Arrival) -> _Figures:
    grade = {"landing_grade": float(FIGURES["landing_grade"].levels.index(landing.grade))}
    if landing.ends_aloft:
        return grade
    return grade | {
        "touchdown_vertical_ms": landing.vertical_speed_ms,
        "touchdown_horizontal_ms": landing.horizontal_speed_ms,
        "target_distance_m": landing.target_distance_m,
    }


def _spread(values: Series) -> float:
    """The width of the band that holds all but the highest and the lowest few samples."""
    return float(np.ptp(np.percentile(values, _SPREAD_PERCENTILES)))
