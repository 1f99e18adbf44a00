"""The scenario: everything that decides a flight, except what the pilot does."""

import os
from collections.abc import Callable, Collection, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, create_model, model_validator

from hg_common.errors import InputError, quote, suggest
from hg_common.settings import (
    AnyCase,
    CompassDeg,
    NameOrFile,
    Number,
    Positive,
    Settings,
    SettingsFile,
    Text,
)
from hg_sim.config.catalogue import SCENARIOS, SITES, WEATHERS, WINGS, NameOrPath, read_named
from hg_sim.config.criteria import Criteria, Criterion
from hg_sim.config.overrides import OVERRIDES
from hg_sim.config.sensors import Sensors
from hg_sim.config.site import Launch, OffsetM, Position, Seed, Site, Spot, load_site
from hg_sim.config.weather import (
    Share,
    ThermalRadiusM,
    ThermalStrengthMs,
    Weather,
    WindMs,
    load_weather,
)
from hg_sim.config.wing import Wing, load_wing

DEFAULT_SCENARIO = "default"
_DAY_S = 24 * 3600
MAX_DURATION_S = 7 * _DAY_S
_DEFAULT_PARTS = {"wing": "training", "site": "ridge", "weather": "calm"}
_LOADERS: dict[str, Callable[[NameOrPath], Any]] = {
    "wing": load_wing,
    "site": load_site,
    "weather": load_weather,
}
_SCHEMAS: dict[str, type[Settings]] = {"wing": Wing, "site": Site, "weather": Weather}
_NORTHERN_SUMMER_NOON = datetime(2025, 8, 15, 12, tzinfo=UTC)
_SOUTHERN_SUMMER_NOON = datetime(2025, 2, 11, 12, tzinfo=UTC)

ScenarioSource = NameOrPath | Mapping[str, Any]
"""A scenario's name, the path of its file, or the keys that such a file would hold."""


def _in_utc(moment: datetime) -> datetime:
    if not 1980 <= moment.year <= 2079:
        raise InputError(f"should be a time such as 2025-08-15 12:00, not in {moment.year}")
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


class _WindOverride(Settings):
    """The short way for a scenario file to change its weather's wind."""

    wind_ms: WindMs | None = None
    wind_from_deg: CompassDeg | None = None


class FixedThermal(Spot):
    """It neither drifts nor dies, so a lesson always finds it."""

    strength_ms: ThermalStrengthMs
    radius_m: ThermalRadiusM


class Start(Settings):
    """Where an air start is. What is left out is the launch's."""

    east_m: OffsetM | None = None
    north_m: OffsetM | None = None
    heading_deg: CompassDeg | None = None


# `pass` is a keyword of Python, so no class body can declare it.
_PASS: dict[str, Any] = {"pass": (Criteria, ())}
if TYPE_CHECKING:
    _WithCriteria = SettingsFile
else:
    _WithCriteria = create_model("_WithCriteria", __base__=SettingsFile, **_PASS)


class Scenario(_WithCriteria):
    name: Text = "scenario"
    description: Text = ""
    briefing: Annotated[str, Field(max_length=1000, coerce_numbers_to_str=True)] = ""
    """What the student is asked to do."""
    wing: Wing
    pilot_mass_kg: Positive | None = None
    site: Site
    launch: Text | None = None
    weather: Weather
    fixed_thermals: Annotated[tuple[FixedThermal, ...], Field(max_length=50)] = ()
    seed: Seed = 0
    dynamics: Annotated[Text, AnyCase] = "two_body"
    assist: Share = 1.0
    """From 1, at which `two_body` levels itself, to 0, at which it handles as real wings do."""
    max_assist: Share | None = None
    """The most assist with which a pass counts. Left out, it is the assist of the file."""
    air: Annotated[Text, AnyCase] = "field"
    air_start_m: Annotated[Number, Field(gt=0, le=6000)] | None = None
    """Start in the air, this high above the launch."""
    start: Start | None = None
    duration_s: Annotated[Number, Field(gt=0, le=MAX_DURATION_S)] | None = None
    soar_s: Annotated[Number, Field(ge=0)] | None = None
    """How long the autopilot tries to stay up. Left out, it goes by the weather."""
    start_utc: Annotated[datetime, AfterValidator(_in_utc)] | None = None
    hour: Annotated[Number, Field(ge=0, le=24)] | None = None
    """The local mean solar time at the start, on the day of `start_utc`."""
    sensors: Sensors | None = None

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        """The key `pass`. All of these must hold."""
        return tuple(getattr(self, "pass"))

    @property
    def launch_site(self) -> Launch:
        return self.site.launch_named(self.launch)

    @property
    def starting_place(self) -> Launch:
        """The launch, or for an air start the place and the heading of `start`."""
        if self.start is None:
            return self.launch_site
        return self.launch_site.replace(**self.start.model_dump(exclude_none=True))

    @property
    def clock_start(self) -> datetime:
        start = self.start_utc or _summer_noon(self.site.origin)
        if self.hour is None:
            return start
        ahead = _ahead_of_utc(self.site.origin)
        midnight = (start + ahead).replace(hour=0, minute=0, second=0, microsecond=0)
        return midnight + timedelta(seconds=min(round(3600.0 * self.hour), _DAY_S - 1)) - ahead

    @property
    def solar_hour(self) -> float:
        """The local mean solar time at the start."""
        local = self.clock_start + _ahead_of_utc(self.site.origin)
        return local.hour + local.minute / 60.0 + local.second / 3600.0

    @property
    def wind_from_deg(self) -> float:
        return self.weather.wind_from(self.launch_site.heading_deg)

    @property
    def weather_in_words(self) -> str:
        weather, from_deg = self.weather, self.wind_from_deg
        wind = f", wind {weather.wind_ms:.3g} m/s from {from_deg:03.0f}" if weather.wind_ms else ""
        return f"{weather.name}{wind}"

    @property
    def assist_in_force(self) -> float | None:
        """None for the point mass, which has no such setting."""
        return None if self.dynamics == "point_mass" else self.assist

    @property
    def assist_allowed(self) -> float:
        return self._levelling if self.max_assist is None else self.max_assist

    @property
    def has_too_much_assist(self) -> bool:
        return round(self._levelling - self.assist_allowed, 6) > 0.0

    @property
    def _levelling(self) -> float:
        """The point mass levels itself, as a wing with full assist does."""
        return 1.0 if self.assist_in_force is None else self.assist

    def with_defaults(self) -> "Scenario":
        """A copy with the pilot's mass and the start time filled in from the wing and the site."""
        return self.replace(
            pilot_mass_kg=self.wing.carried_mass_kg(self.pilot_mass_kg), start_utc=self.clock_start
        )

    def overridden(self, overrides: Mapping[str, Any]) -> "Scenario":
        """A copy with overrides by key.

        A wing, site or weather is a name, a path, a mapping of its keys or an object.
        """
        changes = dict(overrides)
        for key in _LOADERS:
            if key in changes:
                changes[key] = _loaded(key, changes[key])
        if changes.get("site", self.site).portable() != self.site.portable():
            changes = {"start": None} | changes | {"launch": None}
        if changes.keys() & {"assist", "dynamics"}:
            changes["max_assist"] = self.assist_allowed
        wind = changes.pop("wind_ms", None), changes.pop("wind_from_deg", None)
        changes["weather"] = changes.get("weather", self.weather).with_wind(*wind)
        return self.replace(**changes)

    @classmethod
    def _unknown_keys(cls, keys: list[str], absent: list[str]) -> None:  # noqa: ARG003
        key, known = keys[0], [*cls.model_fields, *_WindOverride.model_fields]
        raise InputError(f"unknown key {quote(key)}; {suggest(key, known)}")

    @model_validator(mode="after")
    def _launch_exists(self) -> Self:
        self.site.launch_named(self.launch)
        if self.start and self.air_start_m is None:
            raise InputError("start is the place of an air start, so give air_start_m too")
        return self


def load_scenario(scenario: ScenarioSource | Scenario | None = None, **options: Any) -> Scenario:
    """A scenario by name, path or mapping, or the default one, with any settings overridden.

    The keywords are the options of `hgsim fly`: `wing`, `pilot_mass` in kg, `site`, `weather`,
    `wind` in m/s, `wind_from` in compass degrees, `seed`, `air_start` in metres above the launch,
    `duration` in seconds, `dynamics`, `assist`, `air` and `hour`. A mapping has the keys of a
    scenario's file, and `wing`, `site` and `weather` may be mappings of their own files' keys.
    """
    if isinstance(scenario, Mapping):
        scenario = _from_values(dict(scenario), None)
    elif not isinstance(scenario, Scenario):
        path = SCENARIOS.find(DEFAULT_SCENARIO if scenario is None else scenario)
        scenario = _from_values(read_named(path), path)
    return scenario.overridden(by_key(options))


def by_key(options: Mapping[str, Any]) -> dict[str, Any]:
    """The overrides that are given, from the names of their options to their keys."""
    for name in options.keys() - OVERRIDES.keys():
        raise TypeError(f"unexpected keyword argument {name!r}; {suggest(name, OVERRIDES)}")
    return {OVERRIDES[name].key: value for name, value in options.items() if value is not None}


def overrides_model(names: Literal["options", "keys"], only: Collection[str] = ()) -> Any:
    """A class of settings with a field for each override, or `only` for those of some names."""
    kinds: dict[type, Any] = {str: NameOrFile, float: Number, int: int}
    named = {name if names == "options" else each.key: each for name, each in OVERRIDES.items()}
    fields: dict[str, Any] = {
        name: (kinds[each.kind] | None, Field(None, description=each.help))
        for name, each in named.items()
        if name in only or not only
    }
    return create_model("Overrides", __base__=Settings, **fields)


def _loaded(key: str, part: NameOrPath | Mapping[str, Any] | Settings) -> Any:
    if isinstance(part, Mapping):
        return _SCHEMAS[key].parse(part, source=key)
    return part if isinstance(part, Settings) else _LOADERS[key](part)


def _from_values(values: dict[str, Any], path: Path | None) -> Scenario:
    """With no file, relative paths start at the working folder."""
    folder, source = (path.parent, path) if path else (Path(), "")
    wind = _WindOverride.parse(
        {key: values.pop(key, None) for key in _WindOverride.model_fields}, source=source
    )
    for catalogue in (WINGS, SITES, WEATHERS):
        part = values.get(catalogue.kind) or _DEFAULT_PARTS[catalogue.kind]
        if isinstance(part, str | os.PathLike):  # otherwise it is written out in place
            try:
                values[catalogue.kind] = _LOADERS[catalogue.kind](
                    catalogue.find(part, beside=folder)
                )
            except InputError as error:
                raise InputError(f"{path}: {error}" if path else str(error)) from None
    scenario = Scenario.parse(values, source=source)
    return scenario.replace(
        site=scenario.site.with_files(lambda file: str(folder.resolve() / file)),
        weather=scenario.weather.with_wind(wind.wind_ms, wind.wind_from_deg),
    )


def _summer_noon(place: Position) -> datetime:
    """Local mean noon, to the minute."""
    noon = _NORTHERN_SUMMER_NOON if place.latitude_deg >= 0.0 else _SOUTHERN_SUMMER_NOON
    return noon - _ahead_of_utc(place)


def _ahead_of_utc(place: Position) -> timedelta:
    return timedelta(minutes=round(place.longitude_deg * 4.0))
