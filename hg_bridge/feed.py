"""The flight as the bridge knows it from the topics."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from hg_bridge.protocols.sample import FlightSample
from hg_common import standard_atmosphere
from hg_common.errors import InputError
from hg_common.geodesy import LocalFrame
from hg_common.messages import Message, quaternion_of, reports_of, tick_of, vector_of
from hg_common.rotations import rotate
from hg_common.units import TICK_HZ, ZERO_CELSIUS_K, compass_deg

SILENCE_S = 0.4  # four missed messages of flight/status
_CREEPING_MS = 0.05


@dataclass(frozen=True)
class _Place:
    frame: LocalFrame
    geoid_separation_m: float
    start_utc: datetime


@dataclass(frozen=True)
class _Status:
    heard_s: float
    paused: bool
    qnh_pa: float
    sea_level_temperature_k: float


class FlightFeed:
    """ROS's thread replaces whole values and the devices' threads read them, so there is no lock.

    Odometry is kept unparsed, since most ticks are never sent to any instrument.
    """

    def __init__(self, parse_odom: Callable[[bytes], Message]) -> None:
        self.tick = 0
        self._parse_odom = parse_odom
        self._place: _Place | None = None
        self._status: _Status | None = None
        self._odom = b""

    @property
    def paused(self) -> bool:
        return self._status is not None and self._status.paused

    def hear_setup(self, text: Message) -> None:
        try:
            scenario = json.loads(text.data)["scenario"]
            site = scenario["site"]
            self._place = _Place(
                LocalFrame(site["origin"]["latitude_deg"], site["origin"]["longitude_deg"]),
                float(site["geoid_separation_m"]),
                datetime.fromisoformat(scenario["start_utc"]),
            )
        except (ValueError, LookupError, TypeError, RuntimeError):
            raise InputError("flight/setup names no site and start time") from None

    def hear_status(self, message: Message, now_s: float) -> None:
        try:
            values = reports_of(message)[0].values
            self._status = _Status(
                now_s,
                values["paused"] == "true",
                float(values["qnh_pa"]),
                float(values["sea_level_temperature_k"]),
            )
        except (ValueError, LookupError):
            raise InputError("flight/status lacks paused or the air's pressure") from None
        self.tick = tick_of(message)

    def hear_odom(self, data: bytes) -> None:
        self._odom = data

    def sample(self, now_s: float) -> FlightSample | None:
        """From the newest tick; None until there has been one."""
        place, status = self._place, self._status
        if not (place and status and self._odom):
            return None
        odom = self._parse_odom(self._odom)
        east_m, north_m, altitude_m = vector_of(odom.pose.pose.position)
        orientation = quaternion_of(odom.pose.pose.orientation)
        east_ms, north_ms, up_ms = rotate(orientation, vector_of(odom.twist.twist.linear))
        groundspeed_ms = math.hypot(east_ms, north_ms)
        if groundspeed_ms < _CREEPING_MS:
            east_ms, north_ms, _ = rotate(orientation, (1.0, 0.0, 0.0))
        latitude_deg, longitude_deg = place.frame.geographic(east_m, north_m)
        sea_level_k = status.sea_level_temperature_k
        return FlightSample(
            utc=place.start_utc + timedelta(seconds=tick_of(odom) / TICK_HZ),
            live=now_s - status.heard_s < SILENCE_S,
            latitude_deg=latitude_deg,
            longitude_deg=longitude_deg,
            altitude_m=altitude_m,
            geoid_separation_m=place.geoid_separation_m,
            groundspeed_ms=groundspeed_ms,
            track_deg=compass_deg(east_ms, north_ms),
            vario_ms=0.0 if status.paused else up_ms,  # or a paused vario would beep on
            pressure_pa=standard_atmosphere.pressure_pa(altitude_m, status.qnh_pa, sea_level_k),
            temperature_c=standard_atmosphere.temperature_k(altitude_m, sea_level_k)
            - ZERO_CELSIUS_K,
        )
