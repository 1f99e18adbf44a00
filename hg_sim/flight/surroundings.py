"""What the model asks of the world."""

from collections.abc import Callable
from typing import Final

from hg_common.rotations import Vector

Air = Callable[[float, float, float], Vector]
"""East, north and altitude in metres, to the air's velocity there in m/s: east, north, up."""

Ground = Callable[[float, float], float]
"""East and north in metres, to the ground's height above the sea."""

WING_HEIGHT_M: Final = 1.5
"""The wing meets the air this far above the pilot's feet."""


class Surroundings:
    """`updraught` is the air's last component alone, which is all that the wing's tips ask for."""

    def __init__(
        self,
        air: Air,
        ground: Ground,
        updraught: Callable[[float, float, float], float] | None = None,
    ) -> None:
        self.air: Final = air
        self.ground: Final = ground
        self.updraught: Final = updraught or (lambda east, north, up: air(east, north, up)[2])


def still_air(_east_m: float, _north_m: float, _altitude_m: float) -> Vector:
    return 0.0, 0.0, 0.0


def sea_level(_east_m: float, _north_m: float) -> float:
    return 0.0
