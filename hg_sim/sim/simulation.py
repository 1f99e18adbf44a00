"""One tick of everything. Nodes, commands and scripts all fly this same class."""

import operator
from typing import Final, SupportsFloat, SupportsIndex

from hg_common.control import NEUTRAL, ControlInput
from hg_common.errors import InputError, chosen, quote
from hg_common.events import AirStartEvent, Event, LeftMapEvent, ResetEvent
from hg_common.phase import Phase
from hg_common.rotations import Vector
from hg_common.units import TICK_HZ, TICK_S
from hg_sim.config.scenario import Scenario
from hg_sim.config.weather import Weather
from hg_sim.config.weather_history import WeatherHistory
from hg_sim.flight.ground_run import is_at_rest
from hg_sim.flight.model import DYNAMICS, FlightModel
from hg_sim.flight.surroundings import Surroundings
from hg_sim.flight.telemetry import Telemetry
from hg_sim.sim.checkpoint import MODEL_VERSION, Checkpoint, Snapshot
from hg_sim.world.air.atmosphere import WIND_MODELS, Atmosphere
from hg_sim.world.obstacles.collisions import Obstacles
from hg_sim.world.terrain.grid import HeightGrid
from hg_sim.world.terrain.sites import load_grid

_FURTHEST_M: Final = 1e7


class _World(Surroundings):
    def __init__(self, atmosphere: Atmosphere, grid: HeightGrid, obstacles: Obstacles) -> None:
        self._atmosphere: Final = atmosphere
        self._obstacles: Final = obstacles
        self._grid: Final = grid

    def air(self, east_m: float, north_m: float, altitude_m: float) -> Vector:
        return self._atmosphere.velocity_ms(east_m, north_m, altitude_m)

    def ground(self, east_m: float, north_m: float) -> float:
        return self._grid.height_m(east_m, north_m)

    def updraught(self, east_m: float, north_m: float, altitude_m: float) -> float:
        return self._atmosphere.updraught_ms(east_m, north_m, altitude_m)

    def obstacle(self, place_m: Vector, within_m: float, /) -> str:
        solid = self._obstacles.nearest(place_m[0], place_m[1], place_m[2], within_m)
        return "" if solid is None else solid.kind

    def is_water(self, east_m: float, north_m: float, /) -> bool:
        return self._grid.cover is not None and self._grid.cover.is_water(east_m, north_m)


class Simulation:
    """A flight, advanced 1/120 s at a time. The same scenario and inputs give the same bits."""

    scenario: Scenario
    grid: HeightGrid
    obstacles: Obstacles
    model: FlightModel
    atmosphere: Atmosphere
    _world: Surroundings
    reset_tick: int
    _air_ticks_at_reset: int
    _on_map: bool

    def __init__(self, scenario: Scenario, grid: HeightGrid | None = None) -> None:
        self.tick = 0
        self.events: list[Event] = []
        """What happened in the last step, or at the start or reset that came after it."""
        self._start(scenario, grid)

    @property
    def telemetry(self) -> Telemetry:
        return self.model.telemetry

    @property
    def phase(self) -> Phase:
        return self.model.phase

    @property
    def finished(self) -> bool:
        """Whether the pilot has landed and stopped, or the launch has failed."""
        return self.phase in (Phase.LANDED, Phase.FAILED) and is_at_rest(self.model.state)

    @property
    def state_hash(self) -> str:
        return self.snapshot().hash()

    def air(
        self, east_m: SupportsFloat, north_m: SupportsFloat, altitude_m: SupportsFloat
    ) -> Vector:
        """The air's velocity now, with its gusts: east, north and up, in m/s."""
        return self.atmosphere.velocity_ms(_finite(east_m), _finite(north_m), _finite(altitude_m))

    def ground(self, east_m: SupportsFloat, north_m: SupportsFloat) -> float:
        """The ground's height above the sea."""
        return self.grid.height_m(_finite(east_m), _finite(north_m))

    def step(self, control: ControlInput = NEUTRAL) -> None:
        model = self.model
        self.tick += 1
        self.atmosphere.set_clock(self._air_tick)
        model.sea_level_density_kgm3 = self.atmosphere.sea_level_density_kgm3
        model.advance(TICK_S, control, self._world)
        state = model.state
        state.time_s = self.tick / TICK_HZ  # counted, since a sum of steps would drift
        self.events = model.events
        on_map = self.grid.covers(state.east_m, state.north_m)
        if self._on_map and not on_map:
            self.events = [*self.events, LeftMapEvent()]
        self._on_map = on_map

    def reset(
        self,
        scenario: Scenario | None = None,
        grid: HeightGrid | None = None,
        *,
        seed: SupportsIndex | None = None,
    ) -> None:
        """Back to the start, of this scenario or another. Time runs on.

        A seed gives other gusts and thermals, and holds for later resets too.
        """
        if grid is None and (scenario is None or scenario.site == self.scenario.site):
            grid = self.grid
        scenario = scenario or self.scenario
        if seed is not None:
            scenario = scenario.replace(seed=operator.index(seed))
        self._start(scenario, grid)
        self.events = [ResetEvent(), *self.events]

    def start_over(self, scenario: Scenario) -> None:
        """Become a new simulation of a scenario on the same site. Time starts again at 0."""
        self.tick = 0
        self._start(scenario, self.grid)

    def change_weather(self, weather: Weather) -> None:
        """The new weather blends in over 10 s."""
        self.scenario = self.scenario.replace(weather=weather)
        self._set_air(self.atmosphere.history_with(self._air_tick, weather))

    def snapshot(self) -> Snapshot:
        return Snapshot(
            tick=self.tick,
            reset_tick=self.reset_tick,
            air_ticks_at_reset=self._air_ticks_at_reset,
            weather_history=self.atmosphere.history,
            checkpoint=Checkpoint(
                model=self.scenario.dynamics, version=MODEL_VERSION, state=self.model.save()
            ),
        )

    def restore(self, snapshot: Snapshot) -> None:
        """Go on from a snapshot that was taken with this wing, pilot, site and seed."""
        if snapshot.checkpoint.model != self.scenario.dynamics:
            raise InputError(f"the checkpoint is of the model {quote(snapshot.checkpoint.model)}")
        self.model.restore(snapshot.checkpoint.state)
        self.tick = snapshot.tick
        self.events = []
        self.scenario = self.scenario.replace(weather=snapshot.weather_history.changes[-1].weather)
        self.reset_tick = snapshot.reset_tick
        self._air_ticks_at_reset = snapshot.air_ticks_at_reset
        self._on_map = self.grid.covers(self.model.state.east_m, self.model.state.north_m)
        self._set_air(snapshot.weather_history)

    def resume(self, snapshot: Snapshot) -> None:
        """Move a fresh flight to a snapshot's place and air. The tick count runs on."""
        tick, resets = self.tick, [each for each in self.events if isinstance(each, ResetEvent)]
        air_tick = snapshot.air_tick(snapshot.tick)
        self.restore(snapshot.replace(tick=tick, reset_tick=tick, air_ticks_at_reset=air_tick))
        self.model.state.time_s = tick / TICK_HZ
        self.events = resets + ([AirStartEvent()] if self.phase is Phase.FLYING else [])

    def __reduce__(self) -> tuple[object, ...]:
        return _copied, (self.scenario, self.grid, self.snapshot(), self.events)

    @property
    def _air_tick(self) -> int:
        return self._air_ticks_at_reset + self.tick - self.reset_tick

    def _start(self, scenario: Scenario, grid: HeightGrid | None) -> None:
        # The checks come first, so that a refusal changes nothing.
        check_models(scenario)
        grid = grid or load_grid(scenario.site)
        if scenario.start:
            air_start_altitude_m(scenario, grid)
        self.grid = grid
        self.obstacles = Obstacles(scenario.site, self.grid)
        self.scenario = scenario.with_defaults()
        self.model = FlightModel(
            scenario.wing,
            self.scenario.pilot_mass_kg,
            dynamics=scenario.dynamics,
            assist=scenario.assist,
        )
        self.reset_tick = self.tick
        self._air_ticks_at_reset = 0
        self._on_map = True
        self._set_air(WeatherHistory.starting_with(scenario.weather))

        place, air, ground = (
            scenario.starting_place,
            self.atmosphere.velocity_ms,
            self.grid.height_m,
        )
        east_m, north_m, heading_deg = place.east_m, place.north_m, place.heading_deg
        if scenario.air_start_m is None:
            self.model.reset_on_ground(
                east_m=east_m, north_m=north_m, heading_deg=heading_deg, air=air, ground=ground
            )
        else:
            self.model.reset_in_air(
                air_start_altitude_m(scenario, self.grid),
                east_m=east_m,
                north_m=north_m,
                heading_deg=heading_deg,
                air=air,
                ground=ground,
            )
        self.model.state.time_s = self.tick / TICK_HZ
        self.events = self.model.events

    def _set_air(self, history: WeatherHistory) -> None:
        self.atmosphere = Atmosphere(self.scenario, self.grid, history)
        self._world = _World(self.atmosphere, self.grid, self.obstacles)
        self.atmosphere.set_clock(self._air_tick)
        self.model.sea_level_density_kgm3 = self.atmosphere.sea_level_density_kgm3


def check_models(scenario: Scenario) -> None:
    """Raise InputError if the scenario names an unknown flight model or model of the air."""
    chosen("dynamics", scenario.dynamics, DYNAMICS)
    chosen("air", scenario.air, WIND_MODELS)


def air_start_altitude_m(scenario: Scenario, grid: HeightGrid) -> float:
    altitude_m = grid.height_m(*scenario.launch_site.place_m) + (scenario.air_start_m or 0.0)
    if (under_m := grid.height_m(*scenario.starting_place.place_m) - altitude_m) >= 0.0:
        raise InputError(f"the start is {under_m:.0f} m under the ground; raise air_start_m")
    return altitude_m


def _finite(coordinate_m: SupportsFloat) -> float:
    if not abs(float(coordinate_m)) <= _FURTHEST_M:
        raise InputError(f"a coordinate should be within {_FURTHEST_M:g} m, not {coordinate_m}")
    return float(coordinate_m)


def _copied(
    scenario: Scenario, grid: HeightGrid, snapshot: Snapshot, events: list[Event]
) -> Simulation:
    simulation = Simulation(scenario, grid)
    simulation.restore(snapshot)
    simulation.events = events
    return simulation
