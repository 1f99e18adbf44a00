"""The steady wind against height, over the launch and upwind of it."""

import functools
import math
from collections.abc import Iterator, Sequence

from hg_sim.config.scenario import Scenario
from hg_sim.engineering.studies.study import Row, Study, combinations, start_of, upwind_of_launch
from hg_sim.sim.simulation import Simulation
from hg_sim.world.air.atmosphere import Atmosphere
from hg_sim.world.terrain.sites import load_grid

OFFSETS_M = (0.0, -50.0, -150.0, -300.0)
_NOON_H = 12.0


class WindRow(Row):
    location: str
    start: str
    mode: str
    wind_set_ms: float
    hour: float
    offset_m: float
    agl_m: float
    msl_m: float
    ground_msl_m: float
    u_h_ms: float = math.nan
    u_along_ms: float = math.nan
    w_ms: float = math.nan
    u_profile_model_ms: float


class WindProfileStudy(Study[WindRow]):
    row_type = WindRow

    def __init__(
        self,
        scenario: Scenario,
        winds_ms: Sequence[float],
        hours: Sequence[float],
        heights_m: Sequence[float],
        airs: Sequence[str] = (),
    ) -> None:
        """With no `hours` or no `airs`, the scenario's own are taken. Its hour defaults to noon."""
        steady = scenario.weather.replace(turbulence=0, thermals=None)
        self._scenario = scenario.replace(weather=steady, fixed_thermals=())
        self._grid = load_grid(scenario.site)
        hours = hours or [_NOON_H if scenario.hour is None else scenario.hour]
        self._lists = (winds_ms, hours, OFFSETS_M, heights_m, airs or [scenario.air])

    def plan(self) -> Iterator[WindRow]:
        atmosphere_for = functools.lru_cache(len(self._lists[-1]))(self._atmosphere)
        for wind_ms, hour, offset_m, agl_m, air in combinations(*self._lists):
            ground_m = self._grid.height_m(*upwind_of_launch(self._scenario, -offset_m))
            wind = atmosphere_for(air, wind_ms, hour).newest.wind
            yield WindRow(
                location=self._scenario.site.name,
                start=start_of(self._scenario),
                mode=air,
                wind_set_ms=wind_ms,
                hour=hour,
                offset_m=offset_m,
                agl_m=agl_m,
                msl_m=ground_m + agl_m,
                ground_msl_m=ground_m,
                u_profile_model_ms=math.hypot(*wind.undisturbed_ms(agl_m, ground_m + agl_m)),
            )

    def complete(self, row: WindRow) -> WindRow:
        air = self._atmosphere(row.mode, row.wind_set_ms, row.hour)
        place_m = upwind_of_launch(self._scenario, -row.offset_m)
        east_ms, north_ms, up_ms = air.velocity_ms(*place_m, row.msl_m)
        facing_rad = math.radians(self._scenario.launch_site.heading_deg)
        return row.filled(
            u_h_ms=math.hypot(east_ms, north_ms),
            u_along_ms=-east_ms * math.sin(facing_rad) - north_ms * math.cos(facing_rad),
            w_ms=up_ms,
        )

    def can_reuse(self, planned: WindRow, stored: WindRow) -> bool:
        """The table has no key that would show an edited site, and a row is quickly checked."""
        return self.complete(planned).cells() == stored.cells()

    def _atmosphere(self, air: str, wind_ms: float, hour: float) -> Atmosphere:
        weather = self._scenario.weather.with_wind(wind_ms, None)
        scenario = self._scenario.replace(weather=weather, air=air, hour=hour)
        return Simulation(scenario, self._grid).atmosphere
