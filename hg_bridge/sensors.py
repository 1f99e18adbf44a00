"""Lag, noise and GPS drop-outs. The same seed gives the same errors at the same simulated time."""

import math
import random
from dataclasses import replace

from hg_bridge.protocols.sample import FlightSample
from hg_bridge.rig import Sensors
from hg_common.scalars import lag_fraction, lerp

_LAGGED = (
    "pressure_pa",
    "dynamic_pressure_pa",
    "airspeed_ms",
    "vario_ms",
    "total_energy_ms",
    "netto_ms",
)
_DROPOUT_S = 5
_M_PER_DEG = 111_200.0


class ImperfectSensors:
    def __init__(self, settings: Sensors) -> None:
        self._settings = settings
        self._last: FlightSample | None = None

    def sense(self, true: FlightSample) -> FlightSample:
        settings, time_s = self._settings, true.utc.timestamp()
        sample = self._last = self._lagged(true)
        noise = random.Random(f"{settings.seed} {time_s}").gauss  # noqa: S311
        dropout = random.Random(f"{settings.seed} {time_s // _DROPOUT_S} fix").random()  # noqa: S311
        vario_error_ms = noise(0.0, settings.vario_noise_ms)
        m_per_deg_east = _M_PER_DEG * math.cos(math.radians(sample.latitude_deg))
        longitude_deg = sample.longitude_deg + noise(0.0, settings.gps_noise_m) / m_per_deg_east
        return replace(
            sample,
            pressure_pa=sample.pressure_pa + noise(0.0, settings.pressure_noise_pa),
            vario_ms=sample.vario_ms + vario_error_ms,
            total_energy_ms=sample.total_energy_ms + vario_error_ms,
            latitude_deg=sample.latitude_deg + noise(0.0, settings.gps_noise_m) / _M_PER_DEG,
            longitude_deg=math.remainder(longitude_deg, 360.0),
            has_fix=sample.has_fix and dropout >= settings.gps_dropout_share,
        )

    def _lagged(self, true: FlightSample) -> FlightSample:
        last, lag_s = self._last, self._settings.lag_s
        if last is None or not lag_s or true.utc < last.utc:  # a looped bag starts afresh
            return true
        closed = lag_fraction((true.utc - last.utc).total_seconds(), lag_s)
        values = {name: lerp(getattr(last, name), getattr(true, name), closed) for name in _LAGGED}
        return replace(true, **values)  # type: ignore[arg-type]
