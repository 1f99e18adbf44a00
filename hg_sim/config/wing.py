"""The wing file."""

import functools
import math
from itertools import pairwise
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, field_validator, model_validator

from hg_common.documents import normal_name
from hg_common.errors import InputError, misspelling_of, quote, warn
from hg_common.scalars import clamp
from hg_common.settings import AnyCase, Number, Positive, Settings, SettingsFile, Text
from hg_common.units import KMH_PER_MS
from hg_sim.config.catalogue import WINGS, NameOrPath, read_named
from hg_sim.config.polar import Polar

Group = Literal["soviet", "trainer", "kingpost", "topless"]
GROUPS: tuple[Group, ...] = get_args(Group)
_LAUNCH_STALL_MARGIN_DEG = 3.0
_USUAL_NOSE_BELOW_STALL_DEG = 4.5
_MAX_KEYS_NAMED = 6
_TYPICAL: dict[Group, str] = {
    "soviet": "slavutich_ut",
    "trainer": "training",
    "kingpost": "laminar",
    "topless": "sport",
}
# A file may leave these out, and then has the values of its group's typical wing.
_FROM_THE_GROUP = (
    "wind_max_ms",
    "lift_slope_per_rad",
    "zero_lift_alpha_deg",
    "pitch_time_constant_s",
    "roll_rate_max_dps",
    "roll_time_constant_s",
    "roll_speed_exponent",
    "roll_speed_factor_min",
    "roll_speed_factor_max",
    "air_roll_gain",
    "weight_shift",
    "stall",
    "dynamics",
    "limits",
)

# The bounds are far outside any real wing, and inside what a step of 1/120 s can integrate.
MASS_RANGE_KG = (5, 400)
MassKg = Annotated[Number, Field(ge=MASS_RANGE_KG[0], le=MASS_RANGE_KG[1])]
AreaM2 = Annotated[Number, Field(ge=5, le=40)]
SpanM = Annotated[Number, Field(ge=4, le=20)]
_SpeedKmh = Annotated[Number, Field(ge=10, le=250)]
_Seconds = Annotated[Number, Field(ge=0.02, le=10)]
_AngleDeg = Annotated[Number, Field(ge=0, le=85)]
_RateDps = Annotated[Number, Field(ge=0, le=360)]
_Factor = Annotated[Number, Field(ge=0, le=5)]


class _Part(Settings):
    """Wing files travel between programs, so a key that means nothing here is only a warning."""

    @classmethod
    def _unknown_keys(cls, keys: list[str], absent: list[str]) -> None:
        unused = []
        for key in (each for each in keys if not each.endswith("_doc")):
            if meant := misspelling_of(key, absent):
                warn(f"the wing's key {quote(key)} is ignored; did you mean {meant!r}?")
            else:
                unused.append(quote(key))
        if unused:
            more = " and more" if unused[_MAX_KEYS_NAMED:] else ""
            warn(f"hg_sim does not use the wing's {', '.join(unused[:_MAX_KEYS_NAMED])}{more}")


class PolarPoints(_Part):
    points_kmh_ms: Annotated[
        tuple[tuple[_SpeedKmh, Positive], ...], Field(min_length=3, max_length=200)
    ]
    """Airspeed and sink with the reference pilot at sea level. The first point is the stall."""

    @field_validator("points_kmh_ms")
    @classmethod
    def _is_a_glide(
        cls, points: tuple[tuple[float, float], ...]
    ) -> tuple[tuple[float, float], ...]:
        for speed_kmh, sink_ms in points:
            if sink_ms * KMH_PER_MS >= speed_kmh:
                raise InputError(
                    f"a sink of {sink_ms:g} m/s is not below its speed of {speed_kmh:g} km/h"
                )
        for (slower_kmh, _), (faster_kmh, _) in pairwise(points):
            if faster_kmh <= slower_kmh:
                raise InputError(f"speeds must rise, but {faster_kmh:g} follows {slower_kmh:g}")
        return points

    def figures(self) -> "ReferenceFigures":
        """The best of the listed points."""
        sink_kmh, sink_ms = min(self.points_kmh_ms, key=lambda point: point[1])
        glide_kmh, glide_sink_ms = max(self.points_kmh_ms, key=lambda point: point[0] / point[1])
        return ReferenceFigures(
            stall_speed_kmh=self.points_kmh_ms[0][0],
            min_sink_ms=sink_ms,
            min_sink_speed_kmh=sink_kmh,
            best_glide=round(glide_kmh / KMH_PER_MS / glide_sink_ms, 2),
            best_glide_speed_kmh=glide_kmh,
        )


class ReferenceFigures(_Part):
    """The figures to which the polar was fitted. Only checks use them, and not the model."""

    stall_speed_kmh: Positive
    min_sink_ms: Positive
    min_sink_speed_kmh: Positive
    best_glide: Positive
    best_glide_speed_kmh: Positive
    sink_at_80_kmh_ms: Positive | None = None


class WeightShift(_Part):
    roll_rate_max_dps: Annotated[_RateDps, Field(gt=0)]
    roll_time_constant_s: _Seconds
    roll_heavy_exponent: _Factor
    roll_stability_per_s: _Factor
    roll_stability_steep_per_s: _Factor
    roll_overbank_deg: _AngleDeg


class StallSettings(_Part):
    post_stall_cn: Annotated[_Factor, Field(gt=0)]
    lift_loss_time_s: _Seconds
    nose_drop_deg: _AngleDeg
    nose_drop_delay_s: Annotated[Number, Field(ge=0, le=10)]
    recover_margin_deg: _AngleDeg
    min_duration_s: Annotated[Number, Field(ge=0, le=10)]
    wing_drop_bank_deg: _AngleDeg
    wing_drop_roll_rate_dps: _RateDps
    roll_authority_factor: Annotated[Number, Field(ge=0, le=1)]


class TwoBodySettings(_Part):
    cm0: Annotated[Number, Field(ge=-0.1, le=0.2)]
    """The sail's pitching moment coefficient at zero lift. Nose up is positive."""
    tip_margin_deg: Annotated[Number, Field(ge=0, le=45)]
    """How much later the tips stall than the centre."""
    slip_roll: Annotated[Number, Field(ge=-0.3, le=0.3)]
    """The rolling moment per radian of sideslip is this, less `slip_roll_per_cl` times the lift."""
    slip_roll_per_cl: Annotated[Number, Field(ge=-0.3, le=0.3)]


class OperatingLimits(_Part):
    """The speeds are indicated airspeeds. Beyond a breaking load, the flight ends."""

    never_exceed_kmh: _SpeedKmh
    rough_air_kmh: _SpeedKmh
    breaking_load_g: Annotated[Number, Field(ge=2.5, le=20)]
    breaking_negative_load_g: Annotated[Number, Field(ge=-20, le=-0.5)]
    bank_deg: Annotated[Number, Field(ge=20, le=180)]
    pitch_deg: Annotated[Number, Field(ge=20, le=120)]

    @property
    def high_load_g(self) -> float:
        """The load from which the pilot is warned."""
        return self.breaking_load_g / 2.0

    @property
    def low_load_g(self) -> float:
        """Below this load the pilot is warned, since a shift of weight then does almost nothing."""
        return 0.25


class LaunchAngles(_Part):
    alpha_neutral_deg: _AngleDeg
    alpha_range_deg: Annotated[_AngleDeg, Field(gt=0)]


class Wing(_Part, SettingsFile):
    name: Text = "wing"
    group: Annotated[Group, AnyCase]
    prototype: Text = ""
    era: Text = ""
    kingpost: bool = True
    double_surface_pct: Annotated[Number, Field(ge=0, le=100)] = 0.0
    wind_max_ms: Positive
    """Advice on launch wind. It forbids nothing."""
    area_m2: AreaM2
    span_m: SpanM
    hang_height_m: Annotated[Number, Field(ge=1, le=4)] = 2.0
    wing_mass_kg: MassKg
    pilot_mass_min_kg: MassKg
    pilot_mass_max_kg: MassKg
    pilot_mass_ref_kg: MassKg
    polar: PolarPoints
    reference: ReferenceFigures = Field(default_factory=lambda known: known["polar"].figures())
    trim_speed_kmh: _SpeedKmh
    full_pull_speed_kmh: _SpeedKmh
    full_push_speed_kmh: _SpeedKmh
    lift_slope_per_rad: Annotated[Number, Field(ge=1, le=10)]
    zero_lift_alpha_deg: Annotated[Number, Field(ge=-20, le=20)]
    pitch_time_constant_s: _Seconds
    roll_rate_max_dps: Annotated[_RateDps, Field(gt=0)]
    roll_time_constant_s: _Seconds
    roll_speed_exponent: _Factor
    roll_speed_factor_min: Annotated[_Factor, Field(gt=0, le=1)]
    roll_speed_factor_max: Annotated[_Factor, Field(ge=1)]
    max_bank_deg: _AngleDeg | None = None
    """Deltaplan stops the bank here. Nothing stops it in hg_sim, which warns by `limits`."""
    air_roll_gain: _Factor
    weight_shift: WeightShift
    stall: StallSettings
    dynamics: TwoBodySettings
    limits: OperatingLimits
    launch: LaunchAngles = Field(default_factory=lambda known: _usual_launch(known))  # noqa: PLW0108

    def coefficients(self) -> Polar:
        return Polar(
            [(kmh / KMH_PER_MS, sink_ms) for kmh, sink_ms in self.polar.points_kmh_ms],
            self.wing_mass_kg + self.pilot_mass_ref_kg,
            self.area_m2,
        )

    def stall_alpha_deg(self) -> float:
        lift_max = self.coefficients().lift_max
        return self.zero_lift_alpha_deg + math.degrees(lift_max / self.lift_slope_per_rad)

    def within_mass_range_kg(self, pilot_mass_kg: float) -> float:
        return clamp(pilot_mass_kg, self.pilot_mass_min_kg, self.pilot_mass_max_kg)

    def carried_mass_kg(self, pilot_mass_kg: float | None) -> float:
        """The pilot's mass within this wing's range; the reference pilot's when none is given."""
        if pilot_mass_kg is None:
            return self.pilot_mass_ref_kg
        if not 0.0 < pilot_mass_kg < math.inf:
            raise InputError(f"the pilot's mass should be greater than 0 kg, not {pilot_mass_kg}")
        carried_kg = self.within_mass_range_kg(float(pilot_mass_kg))
        if carried_kg != pilot_mass_kg:
            warn(
                f"{self.name} carries {self.pilot_mass_min_kg:g} to {self.pilot_mass_max_kg:g} kg, "
                f"so the pilot's {pilot_mass_kg:g} kg is flown as {carried_kg:g} kg"
            )
        return carried_kg

    @classmethod
    def _completed(cls, values: dict[str, Any]) -> dict[str, Any]:
        blocks: dict[str, type[Settings]] = {
            "weight_shift": WeightShift,
            "stall": StallSettings,
            "dynamics": TwoBodySettings,
            "limits": OperatingLimits,
        }
        missing = [key for key in _FROM_THE_GROUP if key not in values]
        partial = [
            key
            for key, kind in blocks.items()
            if isinstance(values.get(key), dict) and kind.model_fields.keys() - values[key].keys()
        ]
        if not (missing or partial):
            return values
        # A wrong group is reported by its own field, and should not be buried under other faults.
        named = (group for group in GROUPS if group == normal_name(str(values.get("group"))))
        like = typical(next(named, GROUPS[0]))
        filled = {key: dict(getattr(like, key)) | values[key] for key in partial}
        return values | filled | {key: getattr(like, key) for key in missing}

    @model_validator(mode="after")
    def _figures_agree(self) -> Self:
        stall_kmh, trim_kmh = self.polar.points_kmh_ms[0][0], self.trim_speed_kmh
        if not stall_kmh < trim_kmh < self.full_pull_speed_kmh:
            raise InputError(
                f"trim_speed_kmh ({trim_kmh:g}) must lie between the stall, which is the polar's "
                f"first point ({stall_kmh:g}), and full_pull_speed_kmh "
                f"({self.full_pull_speed_kmh:g})"
            )
        if self.full_push_speed_kmh >= trim_kmh:
            raise InputError(f"full_push_speed_kmh must be below trim_speed_kmh ({trim_kmh:g})")
        if not self.pilot_mass_min_kg <= self.pilot_mass_ref_kg <= self.pilot_mass_max_kg:
            raise InputError(
                "pilot_mass_ref_kg must lie between pilot_mass_min_kg and pilot_mass_max_kg"
            )
        highest_deg = self.stall_alpha_deg() - _LAUNCH_STALL_MARGIN_DEG
        if self.launch.alpha_neutral_deg > highest_deg:
            raise InputError(
                f"launch.alpha_neutral_deg must be at most {math.floor(highest_deg * 10) / 10:g}, "
                f"which is {_LAUNCH_STALL_MARGIN_DEG:g} degrees below this wing's stall"
            )
        return self


def _usual_launch(known: dict[str, Any]) -> LaunchAngles:
    """The group's launch angles, with the nose lowered if this wing stalls earlier."""
    usual = typical(known["group"]).launch
    stall_deg = Wing.model_construct(**known, launch=usual).stall_alpha_deg()
    nose_deg = min(usual.alpha_neutral_deg, stall_deg - _USUAL_NOSE_BELOW_STALL_DEG)
    return usual.replace(alpha_neutral_deg=max(0.0, round(nose_deg, 1)))


def load_wing(name_or_path: NameOrPath) -> Wing:
    """A wing of the catalogue, or from a JSON file."""
    path = WINGS.find(name_or_path)
    return Wing.parse(read_named(path), source=path)


@functools.cache
def typical(group: Group) -> Wing:
    return load_wing(_TYPICAL[group])


def menu_order(wing: Wing) -> tuple[int, float, float]:
    return GROUPS.index(wing.group), wing.reference.best_glide, wing.wind_max_ms
