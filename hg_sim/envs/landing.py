"""Landing-v0: lose the spare height, and land softly near the target."""

from collections.abc import Mapping
from typing import Any, ClassVar

from hg_sim.config.scenario import Start
from hg_sim.envs.glider import GliderEnv
from hg_sim.envs.senses import Range, ahead_and_right
from hg_sim.envs.starts import arrival_altitude_m, mean_air_ms, start_near
from hg_sim.sim.landing import Landing

_CRASH_REWARD = -100.0
_SOFT_REWARD = 50.0
_ON_TARGET_REWARD = 50.0
_HALF_REWARD_M = 50.0

_OVER_THE_TARGET_M = 90.0
_TARGET_DISTANCES_M = (150.0, 350.0)
_OFF_THE_TARGET_DEG = 30.0
_CLEARANCE_M = 25.0  # enough to turn into wind over the target
_WINDSOCK_HEIGHT_M = 5.0
_SIGHT_M = 5000.0


class LandingEnv(GliderEnv):
    """The only reward is for the landing. Any crash is worse than any other ending."""

    _DEFAULT_SCENARIO: ClassVar[Mapping[str, Any]] = {
        "name": "landing",
        "site": "flat",
        "weather": {"name": "gusty"},
    }
    _TASK_OBSERVATIONS: ClassVar[dict[str, Range]] = {
        "target_ahead_m": Range(-_SIGHT_M, _SIGHT_M),
        "target_right_m": Range(-_SIGHT_M, _SIGHT_M),
        "target_below_m": Range(-_SIGHT_M, _SIGHT_M),
        "windsock_ahead_ms": Range(-30.0, 30.0),
        "windsock_right_ms": Range(-30.0, 30.0),
    }
    _NO_START = (
        "no start within reach of the target was found; give the scenario less wind, a higher "
        "air_start, or a start of its own"
    )

    _target_m: tuple[float, float, float]

    def _usual_height_m(self) -> float:
        """The usual height over the target or, if the launch lies higher, 1 m over the launch."""
        ground, scenario = self.simulation.ground, self._scenario
        hill_m = ground(*scenario.launch_site.place_m) - ground(*scenario.site.landing.aim.place_m)
        return max(_OVER_THE_TARGET_M - hill_m, 1.0)

    def _draw_start(self, altitude_m: float) -> Start | None:
        aim_m = self._scenario.site.landing.aim.place_m
        start = start_near(aim_m, _TARGET_DISTANCES_M, _OFF_THE_TARGET_DEG, self.np_random)
        arrival_m = arrival_altitude_m(self.simulation, start, altitude_m, aim_m, _CLEARANCE_M)
        return None if arrival_m is None else start

    def _begin(self) -> None:
        aim_m = self._scenario.site.landing.aim.place_m
        ground_m = self.simulation.ground(*aim_m)
        self._target_m = (*aim_m, ground_m)

    def _task_observation(self) -> list[float]:
        now = self.simulation.telemetry
        east_m, north_m, ground_m = self._target_m
        wind_ms = mean_air_ms(self.simulation, (east_m, north_m), ground_m + _WINDSOCK_HEIGHT_M)
        return [
            *ahead_and_right(now, east_m - now.east_m, north_m - now.north_m),
            now.altitude_m - ground_m,
            *ahead_and_right(now, wind_ms[0], wind_ms[1]),
        ]

    def _reward(self, landing: Landing | None) -> float:
        if landing is None:
            return 0.0
        if landing.grade == "crash":
            return _CRASH_REWARD
        nearness = 1.0 / (1.0 + landing.target_distance_m / _HALF_REWARD_M)
        return _ON_TARGET_REWARD * nearness + (_SOFT_REWARD if landing.grade == "soft" else 0.0)
