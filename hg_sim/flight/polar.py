"""A speed polar, as drag against lift."""

import math
from itertools import pairwise
from typing import Final

from hg_common.errors import InputError
from hg_common.standard_atmosphere import STANDARD_DENSITY_KGM3
from hg_common.units import GRAVITY_MS2


class Polar:
    """Straight between the points, and a parabola through the two fastest beyond them."""

    def __init__(self, points_ms: list[tuple[float, float]], mass_kg: float, area_m2: float):
        """`points_ms` are airspeed and sink, slowest first, at `mass_kg` in standard air."""
        lifts: list[float] = []
        drags: list[float] = []
        for speed_ms, sink_ms in points_ms:
            path_rad = math.asin(sink_ms / speed_ms)
            resultant = (
                2.0
                * mass_kg
                * GRAVITY_MS2
                / (STANDARD_DENSITY_KGM3 * area_m2 * speed_ms * speed_ms)
            )
            lifts.append(resultant * math.cos(path_rad))
            drags.append(resultant * math.sin(path_rad))
        if any(faster >= slower for slower, faster in pairwise(lifts)):
            raise InputError(
                "polar: a faster point needs more lift than a slower one; check the sink figures"
            )
        self._lifts: Final = lifts
        self._drags: Final = drags
        self.lift_max: Final = lifts[0]
        self._induced: Final = max(
            0.0, (drags[-2] - drags[-1]) / (lifts[-2] * lifts[-2] - lifts[-1] * lifts[-1])
        )
        self._parasitic: Final = max(0.0, drags[-1] - self._induced * lifts[-1] * lifts[-1])

    def drag(self, lift: float) -> float:
        """The drag coefficient at a lift coefficient. Beyond the stall it is the stall's."""
        if lift >= self.lift_max:
            return self._drags[0]
        for index in range(1, len(self._lifts)):
            low = self._lifts[index]
            if lift >= low:
                share = (lift - low) / (self._lifts[index - 1] - low)
                return self._drags[index] + share * (self._drags[index - 1] - self._drags[index])
        return self._parasitic + self._induced * lift * lift
