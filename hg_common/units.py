"""Constants and conversions. Everything inside is SI and radians."""

import math
from typing import Final

GRAVITY_MS2: Final = 9.80665
KMH_PER_MS: Final = 3.6
MS_PER_KNOT: Final = 1852.0 / 3600.0
M_PER_FOOT: Final = 0.3048
PA_PER_HPA: Final = 100.0
ZERO_CELSIUS_K: Final = 273.15
RAD_PER_DEG: Final = math.pi / 180.0
NS_PER_S: Final = 1_000_000_000
DEGREE_SIGN: Final = "\N{DEGREE SIGN}"

TICK_HZ: Final = 120
TICK_S: Final = 1.0 / TICK_HZ


def compass_deg(east: float, north: float) -> float:
    """The direction of a vector, clockwise from north, in [0, 360)."""
    return (math.degrees(math.atan2(east, north)) + 360.0) % 360.0


def clock(seconds: float) -> str:
    """Format a duration as minutes and seconds, such as 3:07."""
    minutes, whole_seconds = divmod(int(seconds), 60)
    return f"{minutes}:{whole_seconds:02d}"


def degrees_and_minutes(angle_deg: float, steps_per_minute: int) -> tuple[int, int, int]:
    """Split the angle's magnitude into degrees, minutes (0 to 59) and steps of a minute."""
    minutes, steps = divmod(round(abs(angle_deg) * 60 * steps_per_minute), steps_per_minute)
    return *divmod(minutes, 60), steps
