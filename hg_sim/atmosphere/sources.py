"""Where and when thermals rise: a source in each square of the ground, on a cycle of its own."""

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from hg_sim.atmosphere.drift import Drift
from hg_sim.atmosphere.thermal import MIN_DEPTH_M, REACH_RADII, Life, Thermal
from hg_sim.hashing import uniform
from hg_sim.terrain.grid import HeightGrid

if TYPE_CHECKING:
    from hg_sim.config.weather import Thermals

DRIFT_SHARE = 0.85
"""Of the wind at mid-height. The rest of that wind leans the thermal over."""

_STAGES_S = np.array([(120.0, 240.0), (300.0, 720.0), (150.0, 300.0), (60.0, 300.0)])
"""The least and the most time to grow, to stay mature, to decay, and to rest."""
_LONGEST_LIFE_S = float(_STAGES_S[:3, 1].sum())
_ANCHORED_S = 60.0
_STRENGTH_SKEW = 1.4
_MAX_LEAN = math.tan(math.radians(60.0))
_SLOWEST_RISE_MS = 1.0
_TRACK_SAMPLES = 43


class Sources:
    def __init__(
        self,
        settings: "Thermals",
        seed: int,
        grid: HeightGrid,
        cloud_base_m: float,
        wind_ms: tuple[float, float],
    ) -> None:
        self._settings = settings
        self._seed = seed
        self._grid = grid
        self._cloud_base_m = cloud_base_m
        self._wind_ms = wind_ms
        deepest_m = max(MIN_DEPTH_M, cloud_base_m - grid.lowest_m)
        self._top_offset_m = np.multiply(self._lean(settings.strength_ms[0]), deepest_m)

    def thermals(
        self,
        east_m: float,
        north_m: float,
        radius_m: float,
        from_s: float,
        to_s: float,
        drift: Drift,
    ) -> list[Thermal]:
        """At least those that reach into a circle between two times, always in the same order."""
        reach_m = radius_m + REACH_RADII * self._settings.radius_m[1]
        columns, rows = self._squares_upwind(
            np.array([east_m, north_m]), reach_m, from_s, to_s, drift
        )
        draws = uniform(self._seed, columns, rows, np.arange(7)[:, None])
        stages_s = _STAGES_S[:, :1] + draws[:4] * (_STAGES_S[:, 1:] - _STAGES_S[:, :1])
        ends_s = np.cumsum(stages_s, axis=0)
        period_s, phase = ends_s[3], draws[4]
        places_m = (np.array([columns, rows]) + draws[5:]) * self._settings.spacing_m

        # The rest between two lives is longer than any span asked for, so one cycle is enough.
        cycles = np.floor(to_s / period_s + phase).astype(np.int64)
        born_s = (cycles - phase) * period_s
        fires, *traits = uniform(self._seed, columns, rows, cycles, np.arange(4)[:, None])
        alive = np.flatnonzero((fires < self._settings.duty) & (born_s + ends_s[2] > from_s))

        now_m, found = drift.at(to_s), []
        slack_m = math.dist(now_m, drift.at(from_s)) + math.hypot(*self._top_offset_m)
        for index in alive.tolist():
            birth_s, place_m = born_s.item(index), places_m[:, index].tolist()
            release_m = drift.at(min(birth_s + _ANCHORED_S, to_s))
            off_east_m = place_m[0] + now_m[0] - release_m[0] - east_m
            off_north_m = place_m[1] + now_m[1] - release_m[1] - north_m
            if math.hypot(off_east_m, off_north_m) < reach_m + slack_m:
                life = Life(birth_s, *(birth_s + ends_s[:3, index]).tolist())
                found.append(
                    self._thermal(place_m, life, [each.item(index) for each in traits], drift)
                )
        return found

    def _squares_upwind(
        self,
        centre_m: NDArray[np.float64],
        reach_m: float,
        from_s: float,
        to_s: float,
        drift: Drift,
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        times_s = np.linspace(from_s - _LONGEST_LIFE_S, to_s, _TRACK_SAMPLES).tolist()
        track_m = np.array([drift.at(time_s) for time_s in times_s])
        origins_m = centre_m - (track_m[-1] - track_m)
        margin_m = reach_m + 3.0 * np.abs(np.diff(track_m, axis=0)).max(axis=0)
        low_m = origins_m.min(axis=0) - np.maximum(self._top_offset_m, 0.0) - margin_m
        high_m = origins_m.max(axis=0) - np.minimum(self._top_offset_m, 0.0) + margin_m
        first, last = np.floor(np.array([low_m, high_m]) / self._settings.spacing_m).astype(
            np.int64
        )
        columns, rows = np.mgrid[first[0] : last[0] + 1, first[1] : last[1] + 1]
        return columns.ravel(), rows.ravel()

    def _thermal(
        self, place_m: list[float], life: Life, traits: list[float], drift: Drift
    ) -> Thermal:
        settings = self._settings
        power = math.pow(traits[0], _STRENGTH_SKEW)  # most are weak, and the strong are also wide
        strength_ms = _between(settings.strength_ms, power)
        cloudy = strength_ms > settings.cloud_min_strength_ms and traits[2] >= settings.dry_share
        cloud_depth_m = settings.cloud_depth_m * strength_ms / settings.strength_ms[1]
        release_s = life.born_s + _ANCHORED_S
        return Thermal(
            source_m=(place_m[0], place_m[1], self._grid.height_m(*place_m)),
            cloud_base_m=self._cloud_base_m,
            strength_ms=strength_ms,
            radius_m=_between(settings.radius_m, (power + traits[1]) / 2.0),
            cloud_depth_m=cloud_depth_m if cloudy else 0.0,
            lean=self._lean(strength_ms),
            life=life,
            release_s=release_s,
            release_drift_m=drift.at(release_s),
        )

    def _lean(self, strength_ms: float) -> tuple[float, float]:
        """Metres east and north for each metre up."""
        east_ms, north_ms = self._wind_ms
        seconds_per_m = (1.0 - DRIFT_SHARE) / max(strength_ms, _SLOWEST_RISE_MS)
        lean = seconds_per_m * math.sqrt(east_ms * east_ms + north_ms * north_ms)
        if lean > _MAX_LEAN:
            seconds_per_m *= _MAX_LEAN / lean
        return east_ms * seconds_per_m, north_ms * seconds_per_m


def _between(limits: tuple[float, float], share: float) -> float:
    return limits[0] + (limits[1] - limits[0]) * share
