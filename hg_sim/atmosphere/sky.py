"""The air in one unchanging weather."""

import math
from typing import TYPE_CHECKING, Final

from hg_common.rotations import Vector
from hg_sim.atmosphere.sun import sun_elevation_deg
from hg_sim.atmosphere.wind_profile import WindProfile
from hg_sim.terrain.grid import HeightGrid

if TYPE_CHECKING:
    from hg_sim.config.scenario import Scenario
    from hg_sim.config.weather import Weather


class Sky:
    def __init__(self, weather: "Weather", scenario: "Scenario", grid: HeightGrid) -> None:
        launch, origin = scenario.launch_site, scenario.site.origin
        sun_deg = sun_elevation_deg(origin.latitude_deg, origin.longitude_deg, scenario.clock_start)
        from_rad = math.radians(weather.wind_from(launch.heading_deg))
        self.qnh_pa: Final = weather.qnh_pa
        self.sea_level_temperature_k: Final = weather.sea_level_temperature_k
        self._grid: Final = grid
        self._downwind_east: Final = -math.sin(from_rad)
        self._downwind_north: Final = -math.cos(from_rad)
        self._profile: Final = WindProfile(
            weather.wind_ms,
            sun_deg,
            weather.cloud_cover,
            grid.height_m(launch.east_m, launch.north_m),
        )

    def velocity_ms(self, east_m: float, north_m: float, altitude_m: float) -> Vector:
        if self._profile.wind_ms == 0.0:
            return 0.0, 0.0, 0.0
        agl_m = altitude_m - self._grid.height_m(east_m, north_m)
        speed_ms = self._profile.speed_ms(agl_m, altitude_m)
        return speed_ms * self._downwind_east, speed_ms * self._downwind_north, 0.0
