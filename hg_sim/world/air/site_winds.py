"""The three winds that a pilot asks about: at the launch, aloft, and on the landing field."""

import math
from dataclasses import dataclass

from hg_common.units import compass_deg
from hg_sim.config.scenario import Scenario
from hg_sim.config.site import Spot
from hg_sim.config.weather import REFERENCE_HEIGHT_M
from hg_sim.world.air.atmosphere import SteadyAir
from hg_sim.world.terrain.grid import HeightGrid

ALOFT_M = 300.0


@dataclass(frozen=True)
class PlaceWind:
    speed_ms: float
    """The horizontal speed of the mean wind."""
    from_deg: float | None
    """None in calm air."""
    up_ms: float

    def __str__(self) -> str:
        if self.from_deg is None:
            return "calm"
        return f"{self.speed_ms:.1f} m/s from {round(self.from_deg) % 360:03d}"


@dataclass(frozen=True)
class SiteWinds:
    launch: PlaceWind
    above_launch: PlaceWind
    field: PlaceWind


def site_winds(scenario: Scenario, grid: HeightGrid, air: SteadyAir) -> SiteWinds:
    def wind_at(spot: Spot, agl_m: float) -> PlaceWind:
        altitude_m = grid.height_m(spot.east_m, spot.north_m) + agl_m
        flow = air.mean_flow(spot.east_m, spot.north_m, altitude_m, agl_m)
        speed_ms = math.hypot(flow.east_ms, flow.north_ms)
        from_deg = compass_deg(-flow.east_ms, -flow.north_ms) if speed_ms else None
        return PlaceWind(speed_ms, from_deg, flow.up_ms)

    launch, field = scenario.launch_site, scenario.site.landing
    return SiteWinds(
        wind_at(launch, REFERENCE_HEIGHT_M),
        wind_at(launch, ALOFT_M),
        wind_at(field, REFERENCE_HEIGHT_M),
    )
