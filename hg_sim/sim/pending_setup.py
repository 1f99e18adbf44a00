"""What the next reset will start. `flight_model` owns it, and every request changes it."""

import threading
from collections.abc import Mapping
from typing import Any

from hg_sim.config.scenario import Scenario, Start, load_scenario
from hg_sim.config.site import Site
from hg_sim.sim.checkpoint import Snapshot
from hg_sim.sim.simulation import check_models
from hg_sim.world.air.flow_cache import flow_over, is_at_hand
from hg_sim.world.terrain.grid import HeightGrid
from hg_sim.world.terrain.sites import load_grid

START_KEYS = {f"start.{name}": name for name in Start.model_fields}
"""The keys of a scenario's `start`, by their names as parameters."""


class PendingSetup:
    def __init__(
        self,
        scenario: Scenario,
        grid: HeightGrid | None = None,
        resumed: Snapshot | None = None,
        student: str = "",
    ) -> None:
        self.scenario = scenario
        self.grid = grid
        """None if the site's heights are yet to be loaded."""
        self.resumed = resumed
        """The moment to start from, if that is not the scenario's own start."""
        self.student = student
        self._preparing: threading.Thread | None = None
        self._computed: tuple[Site, HeightGrid] | None = None
        self._typed: dict[tuple[str, str], str] = {}

    @property
    def parameters(self) -> dict[str, Any]:
        """The values of the settable parameters. A file is shown by the path that was given."""
        scenario, wing = self.scenario, self.scenario.wing
        mass_kg = scenario.pilot_mass_kg or wing.pilot_mass_ref_kg
        return {key: self._typed.get((key, name), name) for key, name in self._names().items()} | {
            "pilot_mass_kg": wing.within_mass_range_kg(mass_kg),
            "wind_ms": scenario.weather.wind_ms,
            "wind_from_deg": scenario.wind_from_deg,
            "hour": scenario.solar_hour,
            "assist": scenario.assist,
            "student": self.student,
            "seed": scenario.seed,
            "air_start_m": scenario.air_start_m or 0.0,
            **{key: getattr(scenario.starting_place, name) for key, name in START_KEYS.items()},
        }

    def change(self, changes: Mapping[str, Any], grid: HeightGrid | None = None) -> None:
        """Apply a `scenario`, a `student` and overrides by key. A bad one changes nothing."""
        overrides = dict(changes)
        student, name = overrides.pop("student", self.student), overrides.pop("scenario", None)
        scenario = load_scenario(name) if name else self.scenario
        if start := {START_KEYS[key]: overrides.pop(key) for key in changes.keys() & START_KEYS}:
            overrides["start"] = (scenario.start or Start()).replace(**start)
        if overrides.get("air_start_m") == 0:  # a parameter cannot be unset
            overrides |= {"air_start_m": None, "start": None}
        scenario = scenario.overridden(overrides)
        check_models(scenario)
        if overrides.keys() & {"air_start_m", "start"}:
            self.resumed = None
        if name or "site" in overrides:
            self.grid, self.resumed = grid or _stored_grid(scenario.site), None
        self.scenario, self.student = scenario, student
        for key, loaded_name in self._names().items():
            if isinstance(changes.get(key), str):
                self._typed[key, loaded_name] = changes[key]

    def prepare(self, wait_s: float | None = None) -> bool:
        """Get the site's heights and flow in the background, and say if they are ready in time.

        The flow is needed in calm weather too, so that a later change of wind waits for nothing.
        """
        self.grid = self.grid or _stored_grid(self.scenario.site)
        if not (self._is_ready() or (self._preparing and self._preparing.is_alive())):
            work = self.scenario, self.grid
            self._preparing = threading.Thread(target=self._compute, args=work, daemon=True)
            self._preparing.start()
        if self._preparing and not self._is_ready():
            self._preparing.join(wait_s)
        return self._is_ready()

    def _compute(self, scenario: Scenario, grid: HeightGrid | None) -> None:
        grid = grid or load_grid(scenario.site)
        self._computed = scenario.site, grid
        if scenario.air == "field":
            flow_over(grid)

    def _is_ready(self) -> bool:
        if not self.grid and (computed := self._computed) and computed[0] == self.scenario.site:
            self.grid = computed[1]
        return self.grid is not None and (self.scenario.air != "field" or is_at_hand(self.grid))

    def _names(self) -> dict[str, str]:
        scenario = self.scenario
        return {
            "scenario": scenario.name,
            "wing": scenario.wing.name,
            "site": scenario.site.name,
            "weather": scenario.weather.name,
        }


def _stored_grid(site: Site) -> HeightGrid | None:
    """Load a site's files now, so that a bad one is refused. Generated heights are made later."""
    return load_grid(site) if site.has_files else None
