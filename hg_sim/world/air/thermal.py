"""One thermal: a leaning column in a ring of sink, after Allen's updraft model (NASA, 2006).

Positions are metres east, north and above the sea, and speeds are m/s, positive up.
"""

import math
from collections.abc import Iterable
from typing import Final, NamedTuple

from hg_common.scalars import smoothstep

REACH_RADII: Final = 2.5
MIN_DEPTH_M: Final = 400.0
_FADE_RADII: Final = 0.3
_RING_SINK_FACTOR: Final = 1.6
_MIN_RADIUS_FACTOR: Final = 0.45
_GROUND_RAMP_M: Final = 150.0
_TOP_TAPER_M: Final = 120.0
_FOOT_BLEND_M: Final = 60.0
_EDGE_GUST_FACTOR: Final = 0.35
_EDGE_WIDTH_RADII: Final = 0.45

_CLOUD_FROM_VIGOUR = 0.2  # the vigour at which a thermal's cloud appears
_RADIUS_IN_THERMAL_RADII = 2.2


class Life:
    """The times at which a thermal is born, is fully grown, starts to decay, and is gone."""

    def __init__(self, born_s: float, grown_s: float, decays_s: float, gone_s: float) -> None:
        self.born_s: Final = born_s
        self.grown_s: Final = grown_s
        self.decays_s: Final = decays_s
        self.gone_s: Final = gone_s


class Thermal:
    """A thermal with no `life` is fixed: always at full strength, and always in its place.

    Any other starts to drift at `release_s`, when the air's total drift is `release_drift_m`.
    """

    def __init__(
        self,
        *,
        source_m: tuple[float, float, float],
        cloud_base_m: float,
        strength_ms: float,
        radius_m: float,
        cloud_depth_m: float,
        lean: tuple[float, float] = (0.0, 0.0),
        life: Life | None = None,
        release_s: float = math.inf,
        release_drift_m: tuple[float, float] = (0.0, 0.0),
    ) -> None:
        self.strength_ms: Final = strength_ms
        self.radius_m: Final = radius_m
        self.cloud_depth_m: Final = cloud_depth_m
        """0 for a dry thermal."""
        self.ground_m: Final = source_m[2]
        self.depth_m: Final = max(MIN_DEPTH_M, cloud_base_m - source_m[2])
        self.vigour = 1.0
        """The fraction of full strength: 0 at birth, 1 when grown, and 0 again when gone."""
        self.source_m: Final = source_m
        self._lean: Final = lean
        self._life: Final = life
        self._release_s: Final = release_s
        self._release_drift_m: Final = release_drift_m
        self._east_m = source_m[0]
        self._north_m = source_m[1]
        self._foot_m = -_FOOT_BLEND_M

    def set_time(self, time_s: float, drift_m: tuple[float, float]) -> None:
        life = self._life
        if life is None:
            return
        if time_s < life.decays_s:
            self.vigour = smoothstep((time_s - life.born_s) / (life.grown_s - life.born_s))
            self._foot_m = -_FOOT_BLEND_M
        else:
            decayed = (time_s - life.decays_s) / (life.gone_s - life.decays_s)
            self.vigour = 1.0 - smoothstep(decayed)
            self._foot_m = decayed * (self.depth_m + _FOOT_BLEND_M) - _FOOT_BLEND_M
        self._east_m, self._north_m = self.source_m[0], self.source_m[1]
        if time_s > self._release_s:
            self._east_m += drift_m[0] - self._release_drift_m[0]
            self._north_m += drift_m[1] - self._release_drift_m[1]

    @property
    def top_m(self) -> float:
        return self.ground_m + self.depth_m

    @property
    def foot_m(self) -> float:
        return self.ground_m + max(0.0, self._foot_m)

    @property
    def decaying(self) -> bool:
        return self._foot_m > -_FOOT_BLEND_M

    @property
    def has_cloud(self) -> bool:
        return self.cloud_depth_m > 0.0 and self.vigour > _CLOUD_FROM_VIGOUR

    def axis_m(self, altitude_m: float) -> tuple[float, float]:
        rise_m = altitude_m - self.ground_m
        return self._east_m + self._lean[0] * rise_m, self._north_m + self._lean[1] * rise_m

    def effect(
        self, east_m: float, north_m: float, altitude_m: float
    ) -> tuple[float, float, float]:
        """Return the lift, the fraction of ambient sink displaced, and the edge gusts' size."""
        rise_m = altitude_m - self.ground_m
        east_m -= self._east_m + self._lean[0] * rise_m
        north_m -= self._north_m + self._lean[1] * rise_m
        distance_m = math.sqrt(east_m * east_m + north_m * north_m)
        if distance_m >= REACH_RADII * self.radius_m or not 0.0 < rise_m < self.depth_m:
            return 0.0, 0.0, 0.0
        height = rise_m / self.depth_m
        widening = max(_MIN_RADIUS_FACTOR, math.pow(height, 1 / 3) * (1.0 - height / 4.0) / 0.75)
        radii = distance_m / (self.radius_m * widening)
        if radii >= REACH_RADII:
            return 0.0, 0.0, 0.0

        presence = self.vigour * _vertical_taper(rise_m, self.depth_m, self._foot_m)
        if radii > REACH_RADII - _FADE_RADII:
            presence *= smoothstep((REACH_RADII - radii) / _FADE_RADII)
        core_ms = self.strength_ms * presence
        bell = math.exp(-radii * radii)
        lift_ms = core_ms * (1.0 - radii * radii) * bell
        off_edge = (radii - 1.0) / _EDGE_WIDTH_RADII
        return (
            lift_ms if radii < 1.0 else lift_ms * _RING_SINK_FACTOR,
            presence * bell,
            _EDGE_GUST_FACTOR * core_ms * math.exp(-off_edge * off_edge),
        )


def _vertical_taper(rise_m: float, depth_m: float, foot_m: float) -> float:
    """Return a factor that fades the lift near the ground, the top, and a decaying foot."""
    presence = 1.0
    if rise_m < _GROUND_RAMP_M:
        presence = math.pow(rise_m / _GROUND_RAMP_M, 1 / 3)
    if rise_m > depth_m - _TOP_TAPER_M:
        presence *= smoothstep((depth_m - rise_m) / _TOP_TAPER_M)
    if rise_m < foot_m + _FOOT_BLEND_M:
        presence *= smoothstep((rise_m - foot_m) / _FOOT_BLEND_M)
    return presence


class Cloud(NamedTuple):
    east_m: float
    north_m: float
    base_m: float
    radius_m: float
    depth_m: float
    decaying: bool


def clouds_over(thermals: Iterable[Thermal]) -> list[Cloud]:
    clouds = []
    for thermal in thermals:
        if thermal.has_cloud:
            size = (thermal.vigour - _CLOUD_FROM_VIGOUR) / (1.0 - _CLOUD_FROM_VIGOUR)
            radius_m = _RADIUS_IN_THERMAL_RADII * thermal.radius_m * size
            east_m, north_m = thermal.axis_m(thermal.top_m)
            depth_m = thermal.cloud_depth_m * size
            clouds.append(
                Cloud(east_m, north_m, thermal.top_m, radius_m, depth_m, thermal.decaying)
            )
    return clouds
