"""A flight cut into turns, straight stretches and the legs of its approach.

Directions are unwrapped compass degrees, so a turn to the right is positive.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hg_sim.recording.time_series import Mask, Series, Track, rate_of, stretches

_SMOOTHED_S = 2.0  # which hides the nose's swing in a gust, or at the start of a roll
_STRAIGHT_DPS = 6.0
_HELD_S = 3.0
_SAME_TURN_S = 2.0
_LEAST_TURN_DEG = 45.0
_LINKED_S = 4.0
_FINAL_DEG = 20.0
_ON_THE_LEG_DEG = 30.0


@dataclass(frozen=True)
class Turn:
    start_s: float
    end_s: float
    from_deg: float
    to_deg: float

    @property
    def angle_deg(self) -> float:
        return self.to_deg - self.from_deg

    def passes(self, heading_deg: float) -> bool:
        return (heading_deg - min(self.from_deg, self.to_deg)) % 360.0 <= abs(self.angle_deg)


@dataclass(frozen=True)
class Circuit:
    """How long each leg was flown straight. A leg that was left out has 0."""

    downwind_s: float
    base_s: float
    final_s: float
    final_m: float


def turns_in(track: Track) -> list[Turn]:
    time_s, heading_deg = track.time_s, track.heading_deg
    rate_dps = _rate_dps(track, heading_deg)
    turns = []
    for side in (1.0, -1.0):
        for span in stretches(time_s, side * rate_dps > _STRAIGHT_DPS, bridged_s=_SAME_TURN_S):
            ends = [span.start, span.stop - 1]
            turn = Turn(*time_s[ends].tolist(), *heading_deg[ends].tolist())
            if side * turn.angle_deg >= _LEAST_TURN_DEG:
                turns.append(turn)
    return sorted(turns, key=lambda each: each.start_s)


def most_linked(turns: Sequence[Turn]) -> int:
    """The longest series in which each turn soon follows one to the other side."""
    most = in_a_row = min(1, len(turns))
    for before, turn in pairwise(turns):
        is_reversal = before.angle_deg * turn.angle_deg < 0.0
        in_a_row = in_a_row + 1 if is_reversal and turn.start_s - before.end_s <= _LINKED_S else 1
        most = max(most, in_a_row)
    return most


def heading_error_deg(track: Track, asked_deg: Sequence[float]) -> float | None:
    """The worst miss of the asked headings, in the best match with the held ones, in order.

    Other headings may be held in between. None if fewer were held than asked.
    """
    is_straight = np.abs(_rate_dps(track, track.heading_deg)) <= _STRAIGHT_DPS
    spans = stretches(track.time_s, is_straight, least_s=_HELD_S)
    if len(spans) < len(asked_deg):
        return None
    held_deg = np.array([np.median(track.heading_deg[span]) for span in spans])
    # Item n is the error of the best match so far that uses only the first n held headings.
    best_deg = np.zeros(len(spans) + 1)
    for heading_deg in asked_deg:
        miss_deg = np.abs((held_deg - heading_deg + 180.0) % 360.0 - 180.0)
        best_deg = np.minimum.accumulate(np.append(np.inf, np.maximum(best_deg[:-1], miss_deg)))
    return float(best_deg[-1])


def circuit_of(approach: Track) -> Circuit:
    """The legs are found backwards from the track's end, by the course over the ground."""
    time_s = approach.time_s
    east_ms, north_ms = rate_of(approach.east_m, time_s), rate_of(approach.north_m, time_s)
    course_deg = np.degrees(np.unwrap(np.arctan2(east_ms, north_ms)))
    off_deg = course_deg - np.median(course_deg[time_s >= time_s[-1] - _SMOOTHED_S])
    straight_s = np.diff(time_s, prepend=time_s[0])
    straight_s *= np.abs(_rate_dps(approach, course_deg)) <= _STRAIGHT_DPS

    final = _last_stretch(np.abs(off_deg) <= _FINAL_DEG, len(time_s))
    stop = _last_stretch(np.abs(off_deg) < 45.0, len(time_s)).start
    off_deg *= np.sign(off_deg[stop - 1])  # so that a circuit to either side counts up
    legs_s = []
    for leg_deg in (90.0, 180.0):
        leg = _last_stretch(np.abs(off_deg - leg_deg) <= 45.0, stop)
        on_the_leg = np.abs(off_deg[leg] - leg_deg) <= _ON_THE_LEG_DEG
        legs_s.append(float(straight_s[leg][on_the_leg].sum()))
        stop = leg.start
    base_s, downwind_s = legs_s
    return Circuit(downwind_s, base_s, float(straight_s[final].sum()), approach[final].distance_m)


def _rate_dps(track: Track, direction_deg: Series) -> Series:
    return track.averaged(rate_of(direction_deg, track.time_s), _SMOOTHED_S)


def _last_stretch(holds: Mask, stop: int) -> slice:
    """The samples just before `stop` in which `holds` is true without a break."""
    breaks = np.flatnonzero(~holds[:stop])
    return slice(int(breaks[-1]) + 1 if len(breaks) else 0, stop)
