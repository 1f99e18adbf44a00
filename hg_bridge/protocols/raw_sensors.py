"""`raw_sensors`: what a variometer's own sensors would read. docs/instruments.md describes it."""

from hg_bridge.protocols.nmea import sentence
from hg_bridge.protocols.sample import FlightSample

NAME = "HGRAW"
VERSION = "1"


def encode_raw_sensors(sample: FlightSample) -> list[bytes]:
    return [
        sentence(
            NAME,
            VERSION,
            f"{sample.seconds_of_day:.4f}",
            f"{sample.pressure_pa:.2f}",
            f"{sample.dynamic_pressure_pa:.2f}",
            f"{sample.temperature_c:z.1f}",
            *(f"{force_ms2:z.2f}" for force_ms2 in sample.specific_force_ms2),
            *(f"{rate_rads:z.3f}" for rate_rads in sample.rates_rads),
        )
    ]
