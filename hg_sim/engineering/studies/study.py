"""A study plans its rows, and can complete any one of them by itself, in any process."""

import hashlib
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict

from hg_common.errors import InputError, collect_warnings, printable
from hg_common.spreadsheets import as_text
from hg_sim import __version__
from hg_sim.config.scenario import Scenario
from hg_sim.config.wing import Wing
from hg_sim.sim.simulation import Simulation, check_models
from hg_sim.world.air.atmosphere import WIND_MODELS
from hg_sim.world.air.turbulence import Gusts
from hg_sim.world.terrain.sites import load_grid

DECIMALS = 3
MAX_ROWS = 200_000
_FAILED = "failed, and is tried again at the next run: "


class Row(BaseModel):
    """A table row, with a field per column. Fields with no default are inputs, and identify it."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    def filled(self, **results: Any) -> Self:
        return self.model_copy(update=results)

    def cells(self) -> list[str]:
        return [_cell(value) for _, value in self]

    def inputs(self) -> tuple[str, ...]:
        fields = type(self).model_fields
        return tuple(_cell(value) for name, value in self if fields[name].is_required())


RowT = TypeVar("RowT", bound=Row)
Key = TypeVar("Key")


class Study(ABC, Generic[RowT]):
    row_type: type[RowT]

    @abstractmethod
    def plan(self) -> Iterable[RowT]:
        """Return every row, with its inputs set and no results."""

    @abstractmethod
    def complete(self, row: RowT) -> RowT: ...

    def prepare(self, rows: Sequence[RowT]) -> None:
        """Run shared set-up, such as solving the site's wind, before the workers start."""

    def can_reuse(self, planned: RowT, stored: RowT) -> bool:  # noqa: ARG002
        """Whether the results of a stored row hold for a planned row with the same inputs."""
        return True


def combinations(*lists: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
    count = math.prod(map(len, lists))
    if count > MAX_ROWS:
        raise InputError(
            f"that makes {count:,} rows, and the limit is {MAX_ROWS:,}; shorten a list"
        )
    return product(*lists)


def grouped(rows: Iterable[RowT], key: Callable[[RowT], Key]) -> dict[Key, list[RowT]]:
    groups: dict[Key, list[RowT]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def digest(*parts: object) -> str:
    """Return a short hash. It starts with a letter, so that no spreadsheet reads it as a number."""
    return "k" + hashlib.sha256(repr(parts).encode()).hexdigest()[:15]


def _cell(value: object) -> str:
    if isinstance(value, str):
        text = printable(value).strip()
        # A row that was read back has its apostrophe already. The others start no formula.
        return text if text.startswith(tuple("'_(0123456789")) else str(as_text(text))
    if isinstance(value, float):
        return f"{value:z.{DECIMALS}f}".rstrip("0").rstrip(".")
    return "" if value is None else str(value)


class FlightStudy(Study[RowT]):
    """A study that flies a scenario. Its rows have a `key`, `wing`, `wind_set_ms` and `note`."""

    def __init__(
        self,
        scenario: Scenario,
        wings: Sequence[Wing],
        airs: Sequence[str] = (),
        also_hashed: Sequence[object] = (),
    ) -> None:
        """With no `airs`, the scenario's own model of the air is flown."""
        self.scenario = scenario
        self.airs = list(airs) or [scenario.air]
        self.grid = load_grid(scenario.site)
        self.wings = {wing.name: wing for wing in wings}
        self._also_hashed = also_hashed
        self._digests: dict[tuple[str, str], str] = {}
        for air, wing in product(self.airs, wings):
            in_that_air = scenario.replace(air=air)
            check_models(in_that_air)
            without_paths = in_that_air.model_dump_json(
                exclude={"site": {"heights", "cover"}, "max_assist": True}
            )
            self._digests[air, wing.name] = digest(
                __version__, without_paths, self.grid.hashes, wing.model_dump_json()
            )

    @abstractmethod
    def fly(self, row: RowT) -> RowT: ...

    def complete(self, row: RowT) -> RowT:
        try:
            with collect_warnings() as warnings:
                flown = self.fly(row)
        except InputError as error:
            return row.filled(note=f"not flown: {error}")
        except Exception as error:  # noqa: BLE001 (one flight must not end a night's batch)
            return row.filled(note=f"{_FAILED}{error!r}")
        notes = filter(None, (dict(flown)["note"], *warnings))
        return flown.filled(note="; ".join(notes) or None)

    def prepare(self, rows: Sequence[RowT]) -> None:
        """Solve the site's wind, which the workers then inherit or find in the cache."""
        windy = self.scenario.weather.with_wind(1.0, None)
        for air in {self._air_and_wing(row)[0] for row in rows if dict(row)["wind_set_ms"]}:
            WIND_MODELS[air](windy, self.scenario, self.grid, Gusts(self.scenario.seed))

    def keyed(self, row: RowT) -> RowT:
        """Return the row with a key that hashes all its inputs, so that no stale row is reused."""
        settings_digest = self._digests[self._air_and_wing(row)]
        return row.filled(key=digest(settings_digest, row.inputs(), *self._also_hashed))

    def can_reuse(self, planned: RowT, stored: RowT) -> bool:  # noqa: ARG002
        """A failure such as a lack of memory need not happen again."""
        return not str(dict(stored)["note"]).startswith(_FAILED)

    def _air_and_wing(self, row: RowT) -> tuple[str, str]:
        """A table with no column `mode` is flown in the scenario's air."""
        cells = dict(row)
        return cells.get("mode", self.scenario.air), cells["wing"]

    def usual_mass_kg(self, wing: str) -> float:
        return self.scenario.pilot_mass_kg or self.wings[wing].pilot_mass_ref_kg

    def simulation(self, wing: str, pilot_mass_kg: float, **changes: object) -> Simulation:
        flown = self.wings[wing]
        if not flown.pilot_mass_min_kg <= pilot_mass_kg <= flown.pilot_mass_max_kg:
            raise InputError(
                f"{wing} carries {flown.pilot_mass_min_kg:g} to {flown.pilot_mass_max_kg:g} kg"
            )
        scenario = self.scenario.replace(wing=flown, pilot_mass_kg=pilot_mass_kg, **changes)
        return Simulation(scenario, self.grid)


def start_of(scenario: Scenario) -> str:
    """Return the launch's name, with the wind's direction if it does not blow straight in."""
    launch, from_deg = scenario.launch_site, scenario.wind_from_deg
    return launch.name if from_deg == launch.heading_deg else f"{launch.name}@{from_deg:g}"


def upwind_of_launch(scenario: Scenario, distance_m: float) -> tuple[float, float]:
    launch = scenario.launch_site
    from_rad = math.radians(scenario.wind_from_deg)
    return (
        launch.east_m + distance_m * math.sin(from_rad),
        launch.north_m + distance_m * math.cos(from_rad),
    )
