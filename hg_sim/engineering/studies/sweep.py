"""One scenario, flown over lists of wings, masses, winds and seeds."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, cast, get_args

from hg_common.phase import Phase
from hg_sim.config.scenario import Scenario
from hg_sim.config.wing import Wing
from hg_sim.engineering.studies.study import FlightStudy, Row, combinations
from hg_sim.flight.telemetry import Telemetry
from hg_sim.offline.runner import fly_through
from hg_sim.pilot.autopilot.ridge import RidgeBeat
from hg_sim.pilot.script import ControlScript
from hg_sim.training.assessment import Assessment

Outcome = Literal[
    "flying", "soft", "hard", "no_takeoff", "blown_back", "launch_failed", "crash", "not_flown"
]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
"""The outcomes, from the best to the worst."""
_CLIMB_OUT_S = 30.0
_BLOWN_BACK_M = 10.0


class SweepRow(Row):
    key: str
    scenario: str
    location: str
    weather: str
    wing: str
    pilot_mass_kg: float
    wind_set_ms: float
    wind_from_deg: float
    seed: int
    outcome: Outcome = "not_flown"
    takeoff_run_m: float | None = None
    flight_time_s: float | None = None
    max_altitude_m: float | None = None
    max_climb_ms: float | None = None
    landing_vertical_ms: float | None = None
    landing_horizontal_ms: float | None = None
    landing_bank_deg: float | None = None
    target_distance_m: float | None = None
    state_hash: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class Variations:
    """The values to sweep over. An empty list keeps the scenario's own value."""

    wings: Sequence[Wing] = ()
    pilot_masses_kg: Sequence[float] = ()
    winds_ms: Sequence[float] = ()
    winds_from_deg: Sequence[float] = ()
    seeds: Sequence[int] = ()


class Sweep(FlightStudy[SweepRow]):
    row_type = SweepRow

    def __init__(
        self, scenario: Scenario, variations: Variations, script: ControlScript | None = None
    ) -> None:
        wings = variations.wings or [scenario.wing]
        super().__init__(scenario, wings, also_hashed=[script and script.digest])
        self._variations = variations
        self._script = script

    def plan(self) -> Iterator[SweepRow]:
        scenario, varied, weather = self.scenario, self._variations, self.scenario.weather
        for wing, mass_kg, wind_ms, from_deg, seed in combinations(
            list(self.wings),
            varied.pilot_masses_kg or [None],
            varied.winds_ms or [weather.wind_ms],
            varied.winds_from_deg or [scenario.wind_from_deg],
            varied.seeds or [scenario.seed],
        ):
            row = SweepRow(
                key="",
                scenario=scenario.name,
                location=scenario.site.name,
                weather=weather.name,
                wing=wing,
                pilot_mass_kg=mass_kg or self.usual_mass_kg(wing),
                wind_set_ms=wind_ms,
                wind_from_deg=from_deg,
                seed=seed,
            )
            yield self.keyed(row)

    def fly(self, row: SweepRow) -> SweepRow:
        weather = self.scenario.weather.with_wind(row.wind_set_ms, row.wind_from_deg)
        simulation = self.simulation(row.wing, row.pilot_mass_kg, weather=weather, seed=row.seed)
        beat = RidgeBeat(self.scenario, self.grid.height_m)
        behind_launch_s: list[float] = []

        def watch(now: Telemetry) -> None:
            if (
                now.phase is Phase.FLYING
                and beat.in_front_m(now.east_m, now.north_m) < -_BLOWN_BACK_M
            ):
                behind_launch_s.append(now.time_s)

        result = fly_through(simulation, self._script, each_second=watch)
        flight = result.flights[-1] if result.flights else None
        row = row.filled(
            outcome=_outcome(simulation.telemetry, flight, behind_launch_s),
            state_hash=result.state_hash,
        )
        if flight:
            row = row.filled(
                takeoff_run_m=flight.takeoff_run_m,
                flight_time_s=flight.duration_s,
                max_altitude_m=flight.max_altitude_m,
                max_climb_ms=flight.max_climb_ms,
            )
        if flight and flight.landing:
            row = row.filled(
                landing_vertical_ms=flight.landing.vertical_speed_ms,
                landing_horizontal_ms=flight.landing.horizontal_speed_ms,
                landing_bank_deg=flight.landing.bank_deg,
                target_distance_m=flight.landing.target_distance_m,
            )
        return row


def _outcome(end: Telemetry, flight: Assessment | None, behind_launch_s: list[float]) -> Outcome:
    if end.phase is Phase.FAILED:
        return "launch_failed"
    if flight is None or end.upright or end.phase not in (Phase.FLYING, Phase.LANDED):
        return "no_takeoff"
    outcome = cast(Outcome, flight.outcome)
    launched = flight.takeoff_run_m is not None
    soon = any(time_s < flight.start_s + _CLIMB_OUT_S for time_s in behind_launch_s)
    return "blown_back" if launched and soon and outcome != "crash" else outcome


@dataclass(frozen=True)
class _Dimension:
    title: str
    unit: str
    label: Callable[[SweepRow], str]


# In the order in which they are chosen for the rows and the columns.
_DIMENSIONS = (
    _Dimension("wind, m/s", "{} m/s", lambda row: f"{row.wind_set_ms:g}"),
    _Dimension("wind from, degrees", "from {}", lambda row: f"{row.wind_from_deg:03g}"),
    _Dimension("pilot, kg", "{} kg", lambda row: f"{row.pilot_mass_kg:g}"),
    _Dimension("wing", "{}", lambda row: row.wing),
)


@dataclass(frozen=True)
class Panel:
    title: str
    cells: dict[tuple[str, str], list[Outcome]]
    """By row and column: the outcome for each seed, the worst last."""


class SweepGrid:
    """A sweep laid out for display: two of its lists as rows and columns, the rest as panels."""

    def __init__(self, rows: Sequence[SweepRow]) -> None:
        wings = {row.wing for row in rows}
        one_mass_each = len({(row.wing, row.pilot_mass_kg) for row in rows}) == len(wings)

        def is_fixed(dimension: _Dimension) -> bool:
            follows_wing = one_mass_each and dimension is _DIMENSIONS[2]
            return follows_wing or len(set(map(dimension.label, rows))) == 1

        down, across, *others = sorted(_DIMENSIONS, key=is_fixed)
        if one_mass_each and len(wings) > 1:
            others = [each for each in others if each is not _DIMENSIONS[2]]
        self.row_title, self.column_title = down.title, across.title
        self.row_labels = list(dict.fromkeys(map(down.label, rows)))
        self.column_labels = list(dict.fromkeys(map(across.label, rows)))
        panels: dict[str, Panel] = {}
        for row in rows:
            title = ", ".join(each.unit.format(each.label(row)) for each in reversed(others))
            cells = panels.setdefault(title, Panel(title, defaultdict(list))).cells
            cells[down.label(row), across.label(row)].append(row.outcome)
        for panel in panels.values():
            for outcomes in panel.cells.values():
                outcomes.sort(key=OUTCOMES.index)
        self.panels = list(panels.values())
