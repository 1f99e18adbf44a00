"""The place and its air as the pages draw them, computed from `flight/setup`."""

import base64
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from hg_common.rotations import Vector
from hg_common.units import TICK_HZ
from hg_sim.messages.flight_setup import Setup
from hg_sim.world.air.atmosphere import Atmosphere
from hg_sim.world.air.lift_map import flying_area, lift_rows_ms
from hg_sim.world.air.site_winds import site_winds
from hg_sim.world.air.sun import Sun
from hg_sim.world.air.thermal import clouds_over
from hg_sim.world.obstacles.collisions import Obstacles
from hg_sim.world.obstacles.solids import Rod, Tree
from hg_sim.world.terrain.cover import MAP_COLOURS
from hg_sim.world.terrain.grid import HeightGrid

_SOCK_HEIGHT_M = 4.0
_SOCK_AHEAD_M, _SOCK_ASIDE_M = 17.0, 11.0
_FIELD_SOCK_ASIDE_M = 28.0
_SKY_SEEN_M = 6000.0
_LIFT_POINTS = 72
_WING_KEYS = {"name", "span_m", "area_m2", "hang_height_m", "kingpost", "group"}


class Scenery:
    def __init__(self, setup: Setup, grid: HeightGrid) -> None:
        self.setup = setup
        self.grid = grid
        self._air = Atmosphere(setup.scenario, grid, setup.weather_history)
        self.winds = site_winds(setup.scenario, grid, self._air.newest)
        self._sun = Sun(setup.scenario)
        self._socks_m = self._sock_places()
        self.set_clock(setup.tick)

    def set_clock(self, tick: int) -> None:
        self._air.set_clock(self.setup.air_tick(tick))

    def world(self) -> dict[str, Any]:
        """The parts of the scene that do not change until the next setup."""
        scenario = self.setup.scenario
        site, weather, cover = scenario.site, scenario.weather, self.grid.cover
        return {
            "student": self.setup.student,
            "assist": scenario.assist_in_force,
            "ground": {"hash": self.grid.hash, **site.grid.model_dump()},
            "cover": cover and {"hash": cover.hash, **cover.layout.model_dump()},
            "map_colours": MAP_COLOURS,
            "obstacles": [each.model_dump() for each in site.obstacles],
            **self._solids(),
            "credits": site.credits,
            "launch": scenario.launch_site.model_dump(),
            "field": site.landing.model_dump()
            | {"aim": site.landing.aim.model_dump(), "reach_m": site.landing.reach_m},
            "area": flying_area(site)._asdict(),
            "wing": scenario.wing.model_dump(include=_WING_KEYS),
            "cloud_cover": weather.cloud_cover,
            "wind_ms": weather.wind_ms,
            "wind_from_deg": scenario.wind_from_deg,
        }

    def grid_bytes(self, values_hash: str) -> bytes | None:
        """The heights or the land cover, whichever has that hash."""
        grid = self.grid
        if grid.cover and values_hash == grid.cover.hash:
            return grid.cover.codes.tobytes()
        return grid.heights_m.astype("<f4").tobytes() if values_hash == grid.hash else None

    def sun(self, tick: int) -> dict[str, float]:
        time_s = self.setup.air_tick(tick) / TICK_HZ
        return {
            "azimuth_deg": round(self._sun.azimuth_deg(time_s), 2),
            "elevation_deg": round(self._sun.elevation_deg(time_s), 2),
        }

    def windsocks(self) -> list[dict[str, Any]]:
        return [
            {"top_m": top_m, "wind_ms": [round(part, 2) for part in self._air.velocity_ms(*top_m)]}
            for top_m in self._socks_m
        ]

    def thermals(self, feet_m: Vector) -> list[dict[str, Any]]:
        """The thermals, placed where they pass the glider's height, with their clouds."""
        shown = []
        for thermal in self._air.thermals_near(feet_m[0], feet_m[1], _SKY_SEEN_M):
            east_m, north_m = thermal.axis_m(min(max(feet_m[2], thermal.foot_m), thermal.top_m))
            shown.append(
                {
                    "id": hash((thermal.source_m, thermal.strength_ms)) % 1_000_003,
                    "east_m": round(east_m),
                    "north_m": round(north_m),
                    "radius_m": round(thermal.radius_m),
                    "climb_ms": round(thermal.strength_ms * thermal.vigour, 1),
                    "cloud": next((cloud._asdict() for cloud in clouds_over([thermal])), None),
                }
            )
        return shown

    def lift_map(self) -> Iterator[dict[str, Any] | None]:
        """Yields None after each row, so that the caller stays responsive, and then the map."""
        setup = self.setup
        rows = []
        for row in lift_rows_ms(self._air.newest, self.grid, setup.scenario.site, _LIFT_POINTS):
            rows.append(row)
            yield None
        tenths = np.clip(np.round(np.array(rows) * 10.0), -127, 127).astype(np.int8)
        yield {"points": _LIFT_POINTS, "tenths_ms": base64.b64encode(tenths.tobytes()).decode()}

    def _solids(self) -> dict[str, list[list[float]]]:
        """The shapes of the site's own obstacles, to the centimetre."""
        placed = Obstacles(self.setup.scenario.site, self.grid).placed
        shapes: dict[str, list[tuple[float, ...]]] = {
            "trees": [
                (it.east_m, it.north_m, it.height_m) for it in placed if isinstance(it, Tree)
            ],
            "rods": [(*it.start_m, *it.end_m, it.radius_m) for it in placed if isinstance(it, Rod)],
        }
        return {name: np.round(rows, 2).tolist() for name, rows in shapes.items()}

    def _sock_places(self) -> list[Vector]:
        """The windsocks stand in sight from the launch and on final, and out of the way."""
        launch, aim = self.setup.scenario.launch_site, self.setup.scenario.site.landing.aim
        heading_rad = math.radians(launch.heading_deg)
        east, north = math.sin(heading_rad), math.cos(heading_rad)
        places_m = [
            (
                launch.east_m + _SOCK_AHEAD_M * east + _SOCK_ASIDE_M * north,
                launch.north_m + _SOCK_AHEAD_M * north - _SOCK_ASIDE_M * east,
            ),
            (aim.east_m + _FIELD_SOCK_ASIDE_M * north, aim.north_m - _FIELD_SOCK_ASIDE_M * east),
        ]
        return [(*place, self.grid.height_m(*place) + _SOCK_HEIGHT_M) for place in places_m]
