"""The weather file."""

from typing import Annotated, Final

from pydantic import Field, field_validator

from hg_common.settings import CompassDeg, Number, Settings, SettingsFile, Text
from hg_common.units import PA_PER_HPA, ZERO_CELSIUS_K
from hg_sim.config.catalogue import WEATHERS, NameOrPath, read_named

MAX_WIND_MS = 30
REFERENCE_HEIGHT_M: Final = 10.0
"""The height above the ground at which winds are given, as weather stations measure them."""

WindMs = Annotated[Number, Field(ge=0, le=MAX_WIND_MS)]
Share = Annotated[Number, Field(ge=0, le=1)]
ThermalStrengthMs = Annotated[Number, Field(gt=0, le=12)]
ThermalRadiusM = Annotated[Number, Field(ge=20, le=500)]


class Thermals(Settings):
    """Each range is a least and a greatest value."""

    strength_ms: tuple[ThermalStrengthMs, ThermalStrengthMs]
    radius_m: tuple[ThermalRadiusM, ThermalRadiusM]
    spacing_m: Annotated[Number, Field(ge=400, le=20_000)]
    duty: Share = 0.8
    """The share of its cycles in which a source fires."""
    sink_between_ms: Annotated[Number, Field(ge=0, le=3)] = 0.5
    turbulence_ms: Annotated[Number, Field(ge=0, le=4)] = 0.8
    cloud_min_strength_ms: Annotated[Number, Field(ge=0)] = 1.0
    cloud_depth_m: Annotated[Number, Field(gt=0, le=5000)] = 700.0
    dry_share: Share = 0.25

    @field_validator("strength_ms", "radius_m")
    @classmethod
    def _least_first(cls, pair: tuple[float, float]) -> tuple[float, float]:
        return min(pair), max(pair)


class Weather(SettingsFile):
    name: Text = "custom"
    description: Text = ""
    wind_ms: WindMs = 0.0
    """The wind's speed 10 m above the launch."""
    wind_from_deg: CompassDeg | None = None
    """Left out, the wind blows into the launch."""
    turbulence: Annotated[Number, Field(ge=0, le=2)] = 1.0
    """Scales every gust."""
    thermals: Thermals | None = None
    cloud_base_m: Annotated[Number, Field(ge=100, le=5000)] = 1500.0
    """Above the landing field."""
    cloud_cover: Share = 0.0
    qnh_hpa: Annotated[Number, Field(ge=850, le=1100)] = 1013.25
    sea_level_temperature_c: Annotated[Number, Field(ge=-50, le=60)] = 15.0

    @property
    def qnh_pa(self) -> float:
        return self.qnh_hpa * PA_PER_HPA

    @property
    def sea_level_temperature_k(self) -> float:
        return self.sea_level_temperature_c + ZERO_CELSIUS_K

    def wind_from(self, launch_heading_deg: float) -> float:
        return launch_heading_deg if self.wind_from_deg is None else self.wind_from_deg

    def with_wind(self, wind_ms: float | None, wind_from_deg: float | None) -> "Weather":
        """None leaves a value as it is."""
        changes = {"wind_ms": wind_ms, "wind_from_deg": wind_from_deg}
        return self.replace(**{key: value for key, value in changes.items() if value is not None})


def load_weather(name_or_path: NameOrPath) -> Weather:
    path = WEATHERS.find(name_or_path)
    return Weather.parse(read_named(path), source=path)
