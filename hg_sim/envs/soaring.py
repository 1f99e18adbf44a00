"""Soaring-v0: find the lift that is within reach, and climb in it."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from hg_common.plane import Place
from hg_common.units import GRAVITY_MS2, TICK_HZ
from hg_sim.config.scenario import Start
from hg_sim.envs.glider import GliderEnv, Info
from hg_sim.envs.senses import Range, ahead_and_right, nearest_cloud_m, nearest_thermal
from hg_sim.envs.starts import arrival_altitude_m, mean_air_ms, start_near, trim_glide_ms
from hg_sim.sim.landing import Landing

_CRASH_PENALTY_M = 100.0

_THERMAL_HEIGHT_M = 500.0
_RIDGE_HEIGHT_M = 60.0
_THERMALS_WITHIN_M = 2000.0
_RIDGE_WITHIN_M = 500.0
_RIDGE_SAMPLES = 40
_LEAST_CLIMB_IN_A_THERMAL_MS = 1.0  # a circle sinks more than a glide, and misses the very core
_LEAST_CLIMB_ON_A_RIDGE_MS = 0.2
_LIFT_DISTANCES_M = (100.0, 250.0)
_OFF_THE_LIFT_DEG = 15.0
_CLEARANCE_M = 40.0
_SIGHT_M = 2000.0
_LOOK_EVERY_TICKS = TICK_HZ


class SoaringEnv(GliderEnv):
    """The reward is the gain of energy height in metres, so that a zoom earns nothing.

    A flight that ends loses all its height above the lowest ground of the map. Ending it early
    therefore never avoids a loss.
    """

    _DEFAULT_SCENARIO: ClassVar[Mapping[str, Any]] = {
        "name": "soaring",
        "site": "flat",
        "weather": "medium",
    }
    _TASK_OBSERVATIONS: ClassVar[dict[str, Range]] = {
        "cloud_in_sight": Range(0.0, 1.0),
        "cloud_ahead_m": Range(-_SIGHT_M, _SIGHT_M),
        "cloud_right_m": Range(-_SIGHT_M, _SIGHT_M),
    }
    _NO_START = (
        "no start within reach of lift was found; give the scenario thermals or a wind up a slope, "
        "an air_start at which they lift, or a start of its own"
    )

    _energy_m: float
    _cloud_m: Place | None
    _nearest_thermal: Info

    def _usual_height_m(self) -> float:
        has_thermals = self._scenario.weather.thermals or self._scenario.fixed_thermals
        return _THERMAL_HEIGHT_M if has_thermals else _RIDGE_HEIGHT_M

    def _draw_start(self, altitude_m: float) -> Start | None:
        simulation = self.simulation
        _, sink_ms = trim_glide_ms(simulation, altitude_m)
        for lift_m, least_climb_ms in self._places_to_try(altitude_m):
            least_up_ms = sink_ms + least_climb_ms
            if mean_air_ms(simulation, lift_m, altitude_m)[2] < least_up_ms:
                continue
            start = start_near(lift_m, _LIFT_DISTANCES_M, _OFF_THE_LIFT_DEG, self.np_random)
            arrival_m = arrival_altitude_m(simulation, start, altitude_m, lift_m, _CLEARANCE_M)
            if arrival_m and mean_air_ms(simulation, lift_m, arrival_m)[2] >= least_up_ms:
                return start
        return None

    def _places_to_try(self, altitude_m: float) -> Iterator[tuple[Place, float]]:
        """Places that may lift, each with the climb that it must give.

        Thermals come first, and among them those near the field, which a pilot wants in reach.
        """
        field_m = self._scenario.site.landing.aim.place_m
        thermals = self.simulation.atmosphere.thermals_near(*field_m, _THERMALS_WITHIN_M)
        cores_m = [each.axis_m(altitude_m) for each in thermals if not each.decaying]
        for core_m in sorted(cores_m, key=lambda each: math.dist(each, field_m)):
            yield core_m, _LEAST_CLIMB_IN_A_THERMAL_MS
        east_m, north_m = self._scenario.launch_site.place_m
        offsets_m = self.np_random.uniform(-_RIDGE_WITHIN_M, _RIDGE_WITHIN_M, (_RIDGE_SAMPLES, 2))
        for east, north in offsets_m.tolist():
            yield (east_m + east, north_m + north), _LEAST_CLIMB_ON_A_RIDGE_MS

    def _begin(self) -> None:
        self._energy_m = self._energy_height_m()

    def _task_observation(self) -> list[float]:
        now = self.simulation.telemetry
        if self.simulation.tick % _LOOK_EVERY_TICKS == 0:
            self._look()
        if self._cloud_m is None:
            return [0.0, 0.0, 0.0]
        east_m, north_m = self._cloud_m
        return [1.0, *ahead_and_right(now, east_m - now.east_m, north_m - now.north_m)]

    def _look(self) -> None:
        """Find the nearest cloud and the nearest thermal. That is too slow for every step."""
        now = self.simulation.telemetry
        thermals = self.simulation.atmosphere.thermals_near(now.east_m, now.north_m, _SIGHT_M)
        self._cloud_m = nearest_cloud_m(now, thermals, _SIGHT_M)
        self._nearest_thermal = {}
        if thermal := nearest_thermal(now, thermals):
            east_m, north_m = thermal.axis_m(now.altitude_m)
            self._nearest_thermal = {
                "thermal_east_m": east_m,
                "thermal_north_m": north_m,
                "thermal_strength_ms": thermal.strength_ms * thermal.vigour,
                "thermal_radius_m": thermal.radius_m,
            }

    def _task_info(self) -> Info:
        return self._nearest_thermal

    def _reward(self, landing: Landing | None) -> float:
        before_m = self._energy_m
        if landing is None:
            self._energy_m = self._energy_height_m()
            return self._energy_m - before_m
        penalty_m = _CRASH_PENALTY_M if landing.grade == "crash" else 0.0
        return self.simulation.grid.lowest_m - before_m - penalty_m

    def _energy_height_m(self) -> float:
        now = self.simulation.telemetry
        return now.altitude_m + now.airspeed_ms**2 / (2.0 * GRAVITY_MS2)
