"""LK8000's variometer sentence (Docs/LK8EX1.txt in its source)."""

from hg_bridge.protocols.nmea import sentence
from hg_bridge.protocols.sample import FlightSample
from hg_common.scalars import clamp

# An empty field would be read as 0, so each has a value that means "missing".
_NO_ALTITUDE = 99999
_NO_BATTERY = 999


def encode_lk8ex1(sample: FlightSample) -> list[bytes]:
    if not sample.live:
        return []
    pressure_pa = round(sample.pressure_pa)
    vario_cms = round(clamp(sample.vario_ms * 100.0, -9998.0, 9998.0))
    temperature_c = round(clamp(sample.temperature_c, -98.0, 98.0))
    return [
        sentence("LK8EX1", pressure_pa, _NO_ALTITUDE, vario_cms, temperature_c, _NO_BATTERY, "")
    ]
