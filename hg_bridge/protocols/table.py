"""Every input format and output profile, by the name that a rig file gives it."""

from collections.abc import Callable
from dataclasses import dataclass

from hg_bridge.protocols.columns import ColumnsDecoder
from hg_bridge.protocols.gps import encode_fix, encode_fix_and_altitude
from hg_bridge.protocols.lk8ex1 import encode_lk8ex1
from hg_bridge.protocols.sample import FlightSample


@dataclass(frozen=True)
class Stream:
    """Lines that are sent together, again and again."""

    encode: Callable[[FlightSample], list[bytes]]
    rates_hz: tuple[float, ...]
    """The usual rate, then those for a slower line."""


INPUT_FORMATS = {"columns": ColumnsDecoder}

OUTPUT_PROFILES = {
    # A rig file's `rate_hz` is that of the first stream.
    "gps": (Stream(encode_fix_and_altitude, (5, 2, 1)),),
    "lk8ex1": (Stream(encode_lk8ex1, (10, 10, 5)), Stream(encode_fix, (5, 2, 1))),
}
