"""The rig file: which device is on which port, and what it sends and gets."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from hg_bridge.bandwidth import fitted_rates_hz
from hg_bridge.ports import check_port_name
from hg_bridge.protocols.table import INPUT_FORMATS, OUTPUT_PROFILES
from hg_common.documents import read_document
from hg_common.errors import InputError, quote, suggest
from hg_common.settings import AnyCase, Number, Settings, SettingsFile

AXES = ("pitch", "roll", "walk", "turn")
SWITCHES = ("run", "reset", "pause")

_FieldIndex = Annotated[int, Field(ge=0, lt=256)]


def _one_of(kind: str, known: Collection[str]) -> AfterValidator:
    def check(name: str) -> str:
        if name not in known:
            raise InputError(f"unknown {kind} {quote(name)}; {suggest(name, known)}")
        return name

    return AfterValidator(check)


class Axis(Settings):
    """`min` is the reading for -1 (pulled in, or the body left), and may exceed `max`."""

    field: _FieldIndex
    min: Number
    center: Number
    max: Number
    dead_zone: Annotated[Number, Field(ge=0, le=0.5)] = 0.0
    expo: Annotated[Number, Field(ge=0, le=1)] = 0.0
    smoothing_s: Annotated[Number, Field(ge=0, le=1)] = 0.0

    @model_validator(mode="after")
    def _center_lies_between(self) -> Self:
        if not min(self.min, self.max) < self.center < max(self.min, self.max):
            raise InputError(
                f"center ({self.center:g}) must lie between min ({self.min:g}) "
                f"and max ({self.max:g})"
            )
        return self


class Switch(Settings):
    """On above the threshold, or with `invert` below it."""

    field: _FieldIndex
    threshold: Number = 0.5
    invert: bool = False


class Input(Settings):
    format: Annotated[str, AnyCase, _one_of("format", INPUT_FORMATS)]
    pitch: Axis | None = None
    roll: Axis | None = None
    walk: Axis | None = None
    turn: Axis | None = None
    run: Switch | None = None
    reset: Switch | None = None
    pause: Switch | None = None
    roll_mode: Annotated[Literal["weight_shift", "rate"], AnyCase] = "weight_shift"

    @property
    def axes(self) -> dict[str, Axis]:
        return {name: axis for name in AXES if (axis := getattr(self, name))}

    @property
    def switches(self) -> dict[str, Switch]:
        return {name: switch for name in SWITCHES if (switch := getattr(self, name))}


class Output(Settings):
    profile: Annotated[str, AnyCase, _one_of("profile", OUTPUT_PROFILES)]
    rate_hz: Annotated[Number, Field(ge=0.1, le=120)] | None = None


class Device(Settings):
    name: Annotated[str, Field(max_length=40), AnyCase]
    port: Annotated[str, Field(max_length=500), AfterValidator(check_port_name)]
    baud: Annotated[int, Field(ge=300, le=4_000_000)] = 115200
    input: Input | None = None
    output: Output | None = None

    def output_rates_hz(self) -> list[float]:
        if self.output is None:
            return []
        return fitted_rates_hz(OUTPUT_PROFILES[self.output.profile], self.output.rate_hz, self.baud)

    @field_validator("name")
    @classmethod
    def _can_name_a_topic(cls, name: str) -> str:
        if not (name.isascii() and name.isidentifier()):
            raise InputError(
                f"{quote(name)} cannot name a topic; start with a letter, and use only "
                "a to z, digits and underscores"
            )
        return name

    @model_validator(mode="after")
    def _has_a_job_that_fits(self) -> Self:
        if self.input is None and self.output is None:
            raise InputError(f"{self.name} needs an input, an output, or both")
        self.output_rates_hz()
        return self


class Rig(SettingsFile):
    devices: Annotated[tuple[Device, ...], Field(min_length=1, max_length=32)]

    @property
    def has_bar(self) -> bool:
        return any(each.input and (each.input.pitch or each.input.roll) for each in self.devices)

    @model_validator(mode="after")
    def _nothing_twice(self) -> Self:
        inputs = [device.input for device in self.devices if device.input]
        uses = {
            "name": [device.name for device in self.devices],
            "port": [device.port for device in self.devices],
            "control": [name for each in inputs for name in each.axes | each.switches],
        }
        for what, values in uses.items():
            if twice := [value for value, count in Counter(values).items() if count > 1]:
                raise InputError(f"two devices have the {what} {quote(twice[0])}; only one can")
        return self


def load_rig(path: Path) -> Rig:
    return Rig.parse(read_document(path), source=path)
