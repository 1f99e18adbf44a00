"""What the environments share: the actions, the draw of an episode, and its recording."""

import math
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray

from hg_common.control import NEUTRAL, ControlInput
from hg_common.errors import InputError, quote, suggest
from hg_common.units import TICK_HZ
from hg_sim.config.scenario import Scenario, ScenarioSource, Start, load_scenario
from hg_sim.envs.senses import OWN_MOTION, Range, Senses
from hg_sim.envs.stepping import hold_for_a_step
from hg_sim.recording.bags.folders import recording_folder
from hg_sim.recording.recorders import recording_of
from hg_sim.sim.landing import Landing, judge
from hg_sim.sim.simulation import Simulation

Info = dict[str, Any]
Observation = NDArray[np.float32]

SOURCE = "agent"
"""The name under which a bag holds the actions."""

_RESET_OPTIONS = ("record",)
_WIND_OPTIONS = ("site", "weather", "wind", "wind_from")
_MOST_DRAWN_WIND_MS = 4.0
_HEIGHT_FACTORS = (0.8, 1.2)
_MOST_AIR_START_M = 6000.0
_MOST_DRAWS = 50
_USUAL_DURATION_S = 300.0


class GliderEnv(gymnasium.Env[Observation, ArrayLike], ABC):
    """A flight from an air start, with an action of pitch and weight shift ten times a second.

    The arguments are those of `load_scenario`, except `seed`, which belongs to `reset`.
    """

    _DEFAULT_SCENARIO: ClassVar[Mapping[str, Any]]
    _TASK_OBSERVATIONS: ClassVar[dict[str, Range]]
    """The values that this task adds to the observation."""
    _NO_START: ClassVar[str]
    """What to tell a user in whose scenario no start can be found."""

    def __init__(
        self,
        scenario: ScenarioSource | Scenario | None = None,
        *,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if render_mode is not None:
            raise InputError("nothing is rendered; record the episode, and use hgsim replay")
        if options.get("seed") is not None:
            raise InputError("give the seed to reset, as in env.reset(seed=1)")
        given = load_scenario(self._DEFAULT_SCENARIO if scenario is None else scenario, **options)
        self._scenario = given.with_defaults().replace(
            duration_s=given.duration_s or _USUAL_DURATION_S
        )
        self._draws_wind = scenario is None and all(options.get(it) is None for it in _WIND_OPTIONS)
        self._last_tick = round((self._scenario.duration_s or 0.0) * TICK_HZ)

        self.simulation = Simulation(self._scenario)
        """The same object in every episode, so that an `Autopilot` can be made of it once."""
        self.observation_names = (*OWN_MOTION, *self._TASK_OBSERVATIONS)
        ranges = OWN_MOTION | self._TASK_OBSERVATIONS
        low, high = np.array(list(ranges.values()), np.float32).T
        self.observation_space = self._observed = Box(low, high, dtype=np.float32)
        self.action_space = Box(-1.0, 1.0, (2,), np.float32)

        self._senses: Senses | None = None
        """None unless an episode is running."""
        self._bag = ExitStack()
        self._record_tick: Callable[[ControlInput], None] | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Draw an episode. The option `record` names a new folder for a bag of it."""
        self._end_episode()
        folder = _folder_to_record_in(options or {})
        super().reset(seed=seed)
        self.simulation.start_over(self._drawn_scenario())
        if folder:
            recorder = self._bag.enter_context(recording_of(self.simulation, "manual", folder))
            recorder.add_setup("start")
            self._record_tick = partial(recorder.add_tick, SOURCE)
        self._begin()
        start = self.simulation.telemetry
        self._senses = Senses(start.vario_ms, start.bank_deg)
        return self._observation(self._senses, NEUTRAL), self._info(None)

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, Info]:
        simulation, senses = self.simulation, self._senses
        if senses is None:
            raise gymnasium.error.ResetNeeded("no episode is running; call reset first")
        control = _control_of(action)
        try:
            touchdown = hold_for_a_step(simulation, control, self._record_tick)
        except OSError as error:
            self._end_episode()
            raise InputError(f"the recording has stopped: {error.strerror}") from None
        landing = judge(touchdown, simulation.scenario.site.landing) if touchdown else None
        terminated = landing is not None
        truncated = not terminated and simulation.tick >= self._last_tick
        if terminated or truncated:
            self._end_episode()
        observation = self._observation(senses, control)
        return observation, self._reward(landing), terminated, truncated, self._info(landing)

    def close(self) -> None:
        self._end_episode()

    @abstractmethod
    def _usual_height_m(self) -> float:
        """The start's height above the launch, for a scenario that gives none."""

    @abstractmethod
    def _draw_start(self, altitude_m: float) -> Start | None:
        """Try to find a start at this altitude, in the air that the simulation now has."""

    @abstractmethod
    def _begin(self) -> None:
        """Prepare for the episode whose start the simulation is now at."""

    @abstractmethod
    def _task_observation(self) -> list[float]:
        """The values of `_TASK_OBSERVATIONS`."""

    def _task_info(self) -> Info:
        """What this task adds to `info`."""
        return {}

    @abstractmethod
    def _reward(self, landing: Landing | None) -> float:
        """The reward for the step just flown. With a landing, that step was the last."""

    def _drawn_scenario(self) -> Scenario:
        random, given = self.np_random, self._scenario
        launch_m = self.simulation.ground(*given.launch_site.place_m)
        for _ in range(_MOST_DRAWS):
            weather = given.weather
            if self._draws_wind:
                wind_ms = random.uniform(0.0, _MOST_DRAWN_WIND_MS)
                weather = weather.with_wind(wind_ms, random.uniform(0.0, 360.0))
            scenario = given.replace(seed=int(random.integers(2**31)), weather=weather)
            if given.start:
                return scenario
            self.simulation.start_over(scenario)
            height_m = given.air_start_m or self._usual_height_m()
            height_m = min(height_m * random.uniform(*_HEIGHT_FACTORS), _MOST_AIR_START_M)
            if start := self._draw_start(launch_m + height_m):
                return scenario.replace(air_start_m=height_m, start=start)
        raise InputError(self._NO_START)

    def _observation(self, senses: Senses, control: ControlInput) -> Observation:
        values = senses.read(self.simulation.telemetry, control) + self._task_observation()
        space = self._observed
        return np.minimum(np.maximum(np.array(values, np.float32), space.low), space.high)

    def _info(self, landing: Landing | None) -> Info:
        now = self.simulation.telemetry
        info = now.as_dict()
        info["wind_east_ms"], info["wind_north_ms"], info["wind_up_ms"] = now.wind_ms
        aim = self.simulation.scenario.site.landing.aim
        info["target_distance_m"] = math.dist((now.east_m, now.north_m), aim.place_m)
        info |= self._task_info()
        if landing:
            info["landing"] = dict(vars(landing))
        return info

    def _end_episode(self) -> None:
        self._senses = self._record_tick = None
        self._bag.close()


def _folder_to_record_in(options: Mapping[str, Any]) -> Path | None:
    for name in options:
        if name not in _RESET_OPTIONS:
            raise InputError(f"unknown option {quote(name)}; {suggest(name, _RESET_OPTIONS)}")
    folder = options.get("record")
    if folder is None:
        return None
    if not isinstance(folder, str | os.PathLike):
        raise InputError(f"record should be the path of a new folder, not {quote(folder)}")
    return recording_folder(Path(folder).expanduser())


def _control_of(action: ArrayLike) -> ControlInput:
    try:
        pitch, roll = np.asarray(action, float).tolist()
        pitch, roll = float(pitch), float(roll)
    except (TypeError, ValueError):
        raise InputError(
            f"an action should be two numbers, pitch and weight shift, not {quote(action)}"
        ) from None
    return ControlInput(pitch, roll, weight_shift=True)
