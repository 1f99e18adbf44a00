"""Pressure, temperature and density against height.

Pressure and temperature are those of the ICAO standard atmosphere's lowest layer, started from the
day's sea-level values. The density that the wing flies in is a plain exponential.
"""

import math
from typing import Final

from hg_common.units import GRAVITY_MS2

STANDARD_PRESSURE_PA: Final = 101_325.0
STANDARD_TEMPERATURE_K: Final = 288.15
STANDARD_DENSITY_KGM3: Final = 1.225

_LAPSE_K_PER_M: Final = 0.0065
_GAS_CONSTANT_J_PER_KG_K: Final = 287.05287
_PRESSURE_EXPONENT: Final = GRAVITY_MS2 / (_GAS_CONSTANT_J_PER_KG_K * _LAPSE_K_PER_M)
_DENSITY_SCALE_HEIGHT_M: Final = 10_400.0


def temperature_k(altitude_m: float, sea_level_k: float) -> float:
    return sea_level_k - _LAPSE_K_PER_M * altitude_m


def pressure_pa(altitude_m: float, qnh_pa: float, sea_level_k: float) -> float:
    cooling = temperature_k(altitude_m, sea_level_k) / sea_level_k
    return qnh_pa * math.pow(cooling, _PRESSURE_EXPONENT)


def pressure_altitude_m(static_pa: float) -> float:
    """What an altimeter set to 1013.25 hPa shows."""
    cooling = math.pow(static_pa / STANDARD_PRESSURE_PA, 1.0 / _PRESSURE_EXPONENT)
    return (1.0 - cooling) * STANDARD_TEMPERATURE_K / _LAPSE_K_PER_M


def sea_level_density_kgm3(qnh_pa: float, sea_level_k: float) -> float:
    return (
        STANDARD_DENSITY_KGM3
        * (qnh_pa / STANDARD_PRESSURE_PA)
        * (STANDARD_TEMPERATURE_K / sea_level_k)
    )


def density_kgm3(altitude_m: float, sea_level_kgm3: float) -> float:
    return sea_level_kgm3 * math.exp(-altitude_m / _DENSITY_SCALE_HEIGHT_M)
