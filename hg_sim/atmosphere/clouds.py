"""What can be seen of thermals."""

from collections.abc import Iterable
from typing import NamedTuple

from hg_sim.atmosphere.thermal import Thermal

_FIRST_WISP = 0.2  # of a thermal's full vigour
_RADIUS_IN_THERMAL_RADII = 2.2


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
        if thermal.cloud_depth_m > 0.0 and thermal.vigour > _FIRST_WISP:
            size = (thermal.vigour - _FIRST_WISP) / (1.0 - _FIRST_WISP)
            radius_m = _RADIUS_IN_THERMAL_RADII * thermal.radius_m * size
            east_m, north_m = thermal.axis_m(thermal.top_m)
            depth_m = thermal.cloud_depth_m * size
            clouds.append(
                Cloud(east_m, north_m, thermal.top_m, radius_m, depth_m, thermal.decaying)
            )
    return clouds
