"""Logged flights beside simulated ones: their climbs, circles and glides.

Both sides are cut into thermals and glides by the same rules. A figure that a side cannot give,
such as the climb of flights with no thermal, is None.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from hg_common.units import DEGREE_SIGN, clock
from hg_sim.config.display_units import Units
from hg_sim.recording.igc.air_motion import GpsTrack
from hg_sim.recording.time_series import Trace, Track
from hg_sim.training.assessment import Assessment
from hg_sim.training.soaring import CIRCLING_DPS, LEAST_CHANGE_M, GlideLeg, ThermalClimb, turn_dps


class Flown(NamedTuple):
    assessment: Assessment
    track: Track


@dataclass(frozen=True)
class Climbs:
    count: int
    gain_m: float
    """In all thermals together."""
    climb_ms: float | None
    """That gain over the time in thermals."""
    best_climb_ms: float | None
    """The mean climb of the best thermal."""
    time_share: float
    """The share of the time in the air that was spent in thermals."""


@dataclass(frozen=True)
class Circles:
    """Each thermal gives its median while turning, and counts by its duration."""

    period_s: float | None
    bank_deg: float | None
    airspeed_ms: float | None
    radius_m: float | None
    """Through the air."""


@dataclass(frozen=True)
class Glides:
    count: int
    distance_m: float
    groundspeed_ms: float | None
    airspeed_ms: float | None
    sink_ms: float | None
    glide_ratio: float | None
    """Over the ground."""


@dataclass(frozen=True)
class Side:
    """Some flights taken together."""

    name: str
    flights: list[str]
    """Their titles."""
    duration_s: float
    wind_ms: float | None
    climbs: Climbs
    circles: Circles
    glides: Glides


@dataclass(frozen=True)
class Comparison:
    logged: Side
    simulated: Side
    caveat: ClassVar[str] = (
        "From an IGC file, airspeed, bank, radius and wind are estimates. "
        "Climbs and glides depend on the day's air as much as on the wing and the pilot."
    )

    def table(self, units: Units) -> dict[str, list[tuple[str, str, str]]]:
        """For each topic, rows of a figure's name and of its value on either side."""
        logged, simulated = (_in_words(side, units) for side in (self.logged, self.simulated))
        return {
            topic: [(name, text, simulated[topic][name]) for name, text in figures.items()]
            for topic, figures in logged.items()
        }


def side_of(name: str, flights: Sequence[Flown]) -> Side:
    assessments = [each.assessment for each in flights]
    duration_s = sum(each.duration_s for each in assessments)
    return Side(
        name=name,
        flights=[each.title for each in assessments],
        duration_s=duration_s,
        wind_ms=_mean((each.wind_ms, each.duration_s) for each in assessments),
        climbs=_climbs([it for each in assessments for it in each.thermals], duration_s),
        circles=_circles([_part(track, it) for each, track in flights for it in each.thermals]),
        glides=_glides([(it, _part(track, it)) for each, track in flights for it in each.glides]),
    )


def _climbs(thermals: Sequence[ThermalClimb], airborne_s: float) -> Climbs:
    return Climbs(
        count=len(thermals),
        gain_m=math.fsum(each.gain_m for each in thermals),
        climb_ms=_mean((each.climb_ms, each.duration_s) for each in thermals),
        best_climb_ms=max((each.climb_ms for each in thermals), default=None),
        time_share=sum(each.duration_s for each in thermals) / airborne_s if thermals else 0.0,
    )


def _circles(thermals: Sequence[Track]) -> Circles:
    periods_s, banks_deg, airspeeds_ms = [], [], []
    for thermal in thermals:
        rate_dps = np.abs(turn_dps(thermal))
        if (turning := rate_dps > CIRCLING_DPS).any():
            circles, weight_s = thermal[turning], thermal.duration_s
            periods_s.append((360.0 / float(np.median(rate_dps[turning])), weight_s))
            banks_deg.append((float(np.median(np.abs(circles.bank_deg))), weight_s))
            airspeeds_ms.append((_airspeed_ms(circles), weight_s))
    period_s, airspeed_ms = _mean(periods_s), _mean(airspeeds_ms)
    radius_m = airspeed_ms * period_s / math.tau if airspeed_ms and period_s else None
    return Circles(period_s, _mean(banks_deg), airspeed_ms, radius_m)


def _glides(glides: Sequence[tuple[GlideLeg, Track]]) -> Glides:
    legs = [leg for leg, _ in glides]
    distance_m, loss_m = math.fsum(it.distance_m for it in legs), sum(it.loss_m for it in legs)
    return Glides(
        count=len(legs),
        distance_m=distance_m,
        groundspeed_ms=_mean((each.groundspeed_ms, each.duration_s) for each in legs),
        airspeed_ms=_mean((_airspeed_ms(track), leg.duration_s) for leg, track in glides),
        sink_ms=_mean((each.loss_m / each.duration_s, each.duration_s) for each in legs),
        glide_ratio=distance_m / loss_m if loss_m >= LEAST_CHANGE_M else None,
    )


def _part(track: Track, of: ThermalClimb | GlideLeg) -> Track:
    return track.between(of.start_s, of.start_s + of.duration_s)


def _airspeed_ms(track: Track) -> float | None:
    """The median, or None if the wind is not known."""
    if isinstance(track, Trace | GpsTrack) and np.isfinite(track.wind_east_ms).all():
        return float(np.median(track.airspeed_ms))
    return None


def _mean(weighted: Iterable[tuple[float | None, float]]) -> float | None:
    """The weighted mean of the values that are known."""
    known = [(value, weight) for value, weight in weighted if value is not None]
    total = sum(weight for _, weight in known)
    return sum(value * weight for value, weight in known) / total if total else None


def _in_words(side: Side, units: Units) -> dict[str, dict[str, str]]:
    def shown(value: float | None, show: Callable[[float], str]) -> str:
        return "-" if value is None else show(value)

    climbs, circles, glides = side.climbs, side.circles, side.glides
    return {
        "Flights": {
            "Time in the air": clock(side.duration_s),
            "Wind": shown(side.wind_ms, units.wind.show),
        },
        "Climbs": {
            "Thermals": str(climbs.count),
            "Height gained": units.length.show(climbs.gain_m),
            "Mean climb": shown(climbs.climb_ms, units.vertical.show),
            "Best thermal": shown(climbs.best_climb_ms, units.vertical.show),
            "Share of the time": f"{100.0 * climbs.time_share:.0f} %",
        },
        "Circles": {
            "Time for one": shown(circles.period_s, "{:.0f} s".format),
            "Radius": shown(circles.radius_m, units.length.show),
            "Bank": shown(circles.bank_deg, lambda angle_deg: f"{angle_deg:.0f}{DEGREE_SIGN}"),
            "Airspeed": shown(circles.airspeed_ms, units.speed.show),
        },
        "Glides": {
            "Distance": units.distance.show(glides.distance_m),
            "Speed over the ground": shown(glides.groundspeed_ms, units.speed.show),
            "Airspeed": shown(glides.airspeed_ms, units.speed.show),
            "Sink": shown(glides.sink_ms, units.vertical.show),
            "Glide ratio over the ground": shown(glides.glide_ratio, "{:.1f}".format),
        },
    }
