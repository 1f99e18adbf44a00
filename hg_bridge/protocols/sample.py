"""The flight at one moment, as an instrument would sense it."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class FlightSample:
    utc: datetime
    live: bool
    """False once the simulator has gone silent. The other values are then the last known."""
    latitude_deg: float
    longitude_deg: float
    altitude_m: float
    """Above the sea."""
    geoid_separation_m: float
    groundspeed_ms: float
    track_deg: float
    vario_ms: float
    pressure_pa: float
    temperature_c: float
