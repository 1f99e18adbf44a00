"""The wing audit: what the model flies, what the wing's file says, and what was published."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from hg_common.settings import Number, Settings
from hg_common.standard_atmosphere import STANDARD_DENSITY_KGM3
from hg_common.tables import Table
from hg_common.units import KMH_PER_MS
from hg_sim import __version__
from hg_sim.config.catalogue import WINGS
from hg_sim.config.scenario import Scenario
from hg_sim.config.wing import Wing, load_wing
from hg_sim.engineering.polars import PolarSearch
from hg_sim.engineering.studies.study import Row, Study, digest
from hg_sim.sim.simulation import Simulation

_FAST_KMH = 80.0
_HEADWINDS_MS = {"stall_start_alt": 0, **{f"takeoff_gs_w{ms}": ms for ms in (0, 3, 6, 10)}}
_MASS_CASES_KG = {"ref": None, "pilot85": 85.0}
HEADLINE_QUANTITIES = ("stall", "trim", "min_sink", "best_glide")
_UNITS = {
    "stall": "km/h",
    "trim": "km/h",
    "full_pull": "km/h",
    "min_sink": "m/s",
    "min_sink_speed": "km/h",
    "best_glide": "1",
    "best_glide_speed": "km/h",
    "sink_at_80": "m/s",
    **dict.fromkeys(_HEADWINDS_MS, "km/h"),
}


class AuditRow(Row):
    wing: str
    group: str
    mass_case: str
    pilot_mass_kg: float
    total_mass_kg: float
    src_key: str
    quantity: str
    unit: str
    model: float | None = None
    config: float | None
    passport: float | None
    passport_src: str | None
    diff_pct: float | None = None

    @property
    def over_config_pct(self) -> float:
        return 100.0 * (self.model / self.config - 1.0) if self.model and self.config else math.nan


class _PublishedFigure(Settings):
    wing: str
    total_mass_kg: Number
    quantity: str
    unit: str
    passport: Number
    source: str

    def at(self, total_mass_kg: float) -> float:
        is_ratio = self.unit == "1"
        return self.passport * (1.0 if is_ratio else math.sqrt(total_mass_kg / self.total_mass_kg))


class Audit(Study[AuditRow]):
    row_type = AuditRow

    def __init__(self, wings: Sequence[Wing], scenario: Scenario) -> None:
        """The scenario gives the flight model, and the launch's altitude for the thinner air."""
        self._dynamics = scenario.dynamics
        self._wings = {wing.name: wing for wing in wings}
        self._launch_density_kgm3 = Simulation(scenario).telemetry.density_kgm3

    def plan(self) -> Iterator[AuditRow]:
        published = Table(Path(__file__).with_name("passports.csv"), _PublishedFigure)
        passports = {(each.wing, each.quantity): each for _, each in published}
        built_in = [load_wing(path) for path in WINGS.built_in().values()]
        for wing in self._wings.values():
            for mass_case, asked_kg in _MASS_CASES_KG.items():
                pilot_kg = wing.carried_mass_kg(asked_kg)
                total_kg = wing.wing_mass_kg + pilot_kg
                for quantity, config in self._from_file(wing, total_kg).items():
                    passport = passports.get((wing.name, quantity)) if wing in built_in else None
                    yield AuditRow(
                        wing=wing.name,
                        group=wing.group,
                        mass_case=mass_case,
                        pilot_mass_kg=pilot_kg,
                        total_mass_kg=total_kg,
                        src_key=digest(__version__, wing.model_dump_json(), self._dynamics),
                        quantity=quantity,
                        unit=_UNITS[quantity],
                        config=config,
                        passport=passport.at(total_kg) if passport else None,
                        passport_src=passport.source if passport else None,
                    )

    def complete(self, row: AuditRow) -> AuditRow:
        model = self._flown(self._wings[row.wing], row.pilot_mass_kg, row.quantity)
        diff_pct = 100.0 * (model / row.passport - 1.0) if model and row.passport else None
        return row.filled(model=model, diff_pct=diff_pct)

    def _flown(self, wing: Wing, pilot_kg: float, quantity: str) -> float | None:
        if quantity in _HEADWINDS_MS:
            stall = PolarSearch(wing, pilot_kg, self._launch_density_kgm3, self._dynamics).stall()
            return stall.airspeed_kmh - _HEADWINDS_MS[quantity] * KMH_PER_MS
        search = PolarSearch(wing, pilot_kg, dynamics=self._dynamics)
        if quantity == "sink_at_80":
            fast = search.at_speed(_FAST_KMH)
            return fast.sink_ms if fast else None
        return {
            "stall": lambda: search.stall().airspeed_kmh,
            "trim": lambda: search.at_bar(0.0).airspeed_kmh,
            "full_pull": lambda: search.at_bar(-1.0).airspeed_kmh,
            "min_sink": lambda: search.min_sink().sink_ms,
            "min_sink_speed": lambda: search.min_sink().airspeed_kmh,
            "best_glide": lambda: search.best_glide().glide,
            "best_glide_speed": lambda: search.best_glide().airspeed_kmh,
        }[quantity]()

    def _from_file(self, wing: Wing, total_kg: float) -> dict[str, float | None]:
        scale = math.sqrt(total_kg / (wing.wing_mass_kg + wing.pilot_mass_ref_kg))
        stated = wing.reference
        speeds_kmh, sinks_ms = scale * np.array(wing.polar.points_kmh_ms).T
        is_on_polar = speeds_kmh[0] <= _FAST_KMH <= speeds_kmh[-1]
        thin_air = math.sqrt(STANDARD_DENSITY_KGM3 / self._launch_density_kgm3)
        return {
            "stall": scale * stated.stall_speed_kmh,
            "trim": scale * wing.trim_speed_kmh,
            "full_pull": scale * wing.full_pull_speed_kmh,
            "min_sink": scale * stated.min_sink_ms,
            "min_sink_speed": scale * stated.min_sink_speed_kmh,
            "best_glide": stated.best_glide,
            "best_glide_speed": scale * stated.best_glide_speed_kmh,
            "sink_at_80": np.interp(_FAST_KMH, speeds_kmh, sinks_ms) if is_on_polar else None,
            **{
                quantity: thin_air * scale * stated.stall_speed_kmh - headwind_ms * KMH_PER_MS
                for quantity, headwind_ms in _HEADWINDS_MS.items()
            },
        }
