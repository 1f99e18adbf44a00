"""Fitting an output profile to its baud rate."""

import math
from datetime import UTC, datetime

from hg_bridge.protocols.sample import FlightSample
from hg_bridge.protocols.table import Stream
from hg_common.errors import InputError

_BITS_PER_BYTE = 10  # with a start and a stop bit
_USABLE_SHARE = 0.9
_USUAL_BAUDS = (4800, 9600, 19200, 38400, 57600, 115200, 230400, 460800, 921600)
_WORDIEST = FlightSample(
    utc=datetime(2025, 12, 31, tzinfo=UTC),
    live=True,
    latitude_deg=-45.0,
    longitude_deg=-170.0,
    altitude_m=5000.0,
    geoid_separation_m=-100.0,
    groundspeed_ms=55.0,
    track_deg=359.0,
    vario_ms=-20.0,
    pressure_pa=110_000.0,
    temperature_c=-20.0,
)


def fitted_rates_hz(streams: tuple[Stream, ...], rate_hz: float | None, baud: int) -> list[float]:
    """The fastest of the streams' usual rates that fit, with the first at `rate_hz` if given."""
    sizes = [sum(map(len, stream.encode(_WORDIEST))) for stream in streams]
    room_per_s = baud / _BITS_PER_BYTE * _USABLE_SHARE
    for usual_hz in zip(*(stream.rates_hz for stream in streams), strict=True):
        rates_hz = [rate_hz or usual_hz[0], *usual_hz[1:]]
        bytes_per_s = sum(rate * size for rate, size in zip(rates_hz, sizes, strict=True))
        if bytes_per_s <= room_per_s:
            return rates_hz
    needed_baud = bytes_per_s * _BITS_PER_BYTE / _USABLE_SHARE
    enough = next((usual for usual in _USUAL_BAUDS if usual >= needed_baud), math.ceil(needed_baud))
    highest_hz = math.floor(10 * (rates_hz[0] - (bytes_per_s - room_per_s) / sizes[0])) / 10
    slower = f", or rate_hz: {highest_hz:g}" if highest_hz > 0 else ""
    raise InputError(
        f"its output of {bytes_per_s:.0f} bytes a second does not fit {baud} baud; "
        f"use baud: {enough}{slower}"
    )
