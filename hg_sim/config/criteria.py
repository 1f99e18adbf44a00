"""What a lesson can ask of a flight: a limit on a figure, or the absence of some findings."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from hg_common.documents import normal_name
from hg_common.errors import InputError, chosen
from hg_common.settings import AnyCase, CompassDeg, Number, Settings, one_of
from hg_common.units import DEGREE_SIGN


class Figure(NamedTuple):
    label: str
    unit: str
    """The metric unit. `m/s down` and `m/s along` also tell how to convert it for display."""
    levels: tuple[str, ...] = ()
    """For a figure that counts 0, 1, 2 and so on, the words that those numbers stand for."""


RUN_FIGURES = {
    "run_m": Figure("Length of the run", "m"),
    "run_bank_deg": Figure("Steepest bank on the run", DEGREE_SIGN),
    "run_heading_spread_deg": Figure("Spread of heading on the run", DEGREE_SIGN),
}
"""These need no take-off."""

HEADING_ERROR = "heading_error_deg"

FIGURES = RUN_FIGURES | {
    "takeoff_run_m": Figure("Take-off run", "m"),
    "duration_s": Figure("Time in the air", "s"),
    "airspeed_spread_kmh": Figure("Spread of airspeed", "km/h"),
    "heading_spread_deg": Figure("Spread of heading", DEGREE_SIGN),
    "max_bank_deg": Figure("Steepest bank", DEGREE_SIGN),
    "speed_changes": Figure("Changes of speed, each one held", ""),
    "fast_flight_s": Figure("Fast flight without a break", "s"),
    "turns": Figure("Turns", ""),
    "linked_turns": Figure("Linked turns in a row", ""),
    "left_turn_deg": Figure("Longest turn to the left", DEGREE_SIGN),
    "right_turn_deg": Figure("Longest turn to the right", DEGREE_SIGN),
    HEADING_ERROR: Figure("Error on the headings", DEGREE_SIGN),
    "stall_recoveries": Figure("Stalls with a recovery", ""),
    "stall_height_lost_m": Figure("Most height lost in a stall", "m"),
    "height_gain_m": Figure("Height gained", "m"),
    "time_above_start_s": Figure("Time above the start", "s"),
    "ridge_turns": Figure("Turns away from the hill, above the start", ""),
    "turns_at_the_hill": Figure("Turns towards the hill, close to it", ""),
    "thermal_circles": Figure("Circles in a climb", ""),
    "downwind_leg_s": Figure("Straight downwind leg", "s"),
    "base_leg_s": Figure("Straight base leg", "s"),
    "final_leg_s": Figure("Straight final", "s"),
    "final_leg_m": Figure("Length of the final", "m"),
    "obstacle_clearance_m": Figure("Closest to an obstacle", "m"),
    "crashed": Figure("Crashed", "", ("no", "yes")),
    "landing_grade": Figure("Landing", "", ("soft", "hard", "crash")),
    "touchdown_vertical_ms": Figure("Touchdown", "m/s down"),
    "touchdown_horizontal_ms": Figure("Speed at touchdown", "m/s along"),
    "target_distance_m": Figure("Distance from the target", "m"),
}
"""`training/figures.py` measures each of these, and docs/course.md defines them."""

FINDINGS = (
    "nose high on the run",
    "nose high after lift-off",
    "whip stall",
    "tumble",
    "tailwind launch",
    "wing tip on the ground",
    "nose low on the run",
    "fall on the run",
    "weak run",
    "no take-off",
    "stall in a turn",
    "stall",
    "oscillation",
    "collision",
    "turned into the ground",
    "flew into the hill",
    "steep bank",
    "overspeed",
    "overload",
    "low turn",
    "tip strike",
    "nose strike",
    "steep pitch",
    "downwind landing",
    "early flare",
    "no flare",
    "late flare",
    "fast flare",
    "banked at touchdown",
    "rough landing",
    "banked at lift-off",
    "slow approach",
    "link drop-out",
    "outside the field",
)
"""The name of every finding. A cause comes before its effect, and danger before style."""

FINDING_NAMES = {normal_name(name): name for name in FINDINGS}
"""The name of each finding, keyed by its code."""
ANY_FINDING = "any"
LAUNCH_FINDINGS = frozenset(
    code
    for code in FINDING_NAMES
    if code.endswith(("_run", "_launch", "_lift_off", "_take_off", "_on_the_ground"))
)
"""The codes of the findings that only a launch on foot can have."""


def _as_list(typed: object) -> object:
    return typed.split(",") if isinstance(typed, str) else typed


_FigureName = Annotated[str, AnyCase, one_of("figure", FIGURES)]
_FindingCode = Annotated[str, AnyCase, one_of("finding", (*FINDING_NAMES, ANY_FINDING))]


class Criterion(Settings):
    figure: _FigureName | None = None
    at_least: Number | None = None
    at_most: Number | None = None
    headings_deg: Annotated[tuple[CompassDeg, ...], Field(max_length=20)] = ()
    """For `heading_error_deg`: the compass headings to hold, in order."""
    no_finding: Annotated[
        tuple[_FindingCode, ...], BeforeValidator(_as_list), Field(max_length=50)
    ] = ()

    def allows(self, value: float) -> bool:
        too_low = self.at_least is not None and value < self.at_least
        return not (too_low or (self.at_most is not None and value > self.at_most))

    @classmethod
    def _unknown_keys(cls, keys: list[str], absent: list[str]) -> None:
        if keys[0].isdecimal():
            raise InputError("between braces, a decimal comma ends the number; write a point")
        super()._unknown_keys(keys, absent)

    @classmethod
    def _completed(cls, values: dict[str, Any]) -> dict[str, Any]:
        """A bound on a figure with levels may be written as a level's word."""
        figure = FIGURES.get(normal_name(str(values.get("figure"))))
        if not (figure and figure.levels):
            return values
        numbers = {level: number for number, level in enumerate(figure.levels)}
        return values | {
            side: chosen("level", normal_name(bound), numbers)
            for side in ("at_least", "at_most")
            if isinstance(bound := values.get(side), str) and bound[:1].isalpha()
        }

    @model_validator(mode="after")
    def _can_be_judged(self) -> Self:
        has_bound = self.at_least is not None or self.at_most is not None
        if bool(self.figure) == bool(self.no_finding) or has_bound != bool(self.figure):
            raise InputError("should be a figure with at_most or at_least, or else a no_finding")
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise InputError("at_least is above at_most, so nobody could pass")
        if self.at_most is not None and self.at_most < 0.0:
            raise InputError("at_most is below 0, which no figure is, so nobody could pass")
        levels = FIGURES[self.figure].levels if self.figure else ()
        if levels and not any(map(self.allows, range(len(levels)))):
            raise InputError(f"allows none of {', '.join(levels)}, so nobody could pass")
        if bool(self.headings_deg) != (self.figure == HEADING_ERROR):
            raise InputError(f"{HEADING_ERROR} goes with headings_deg, such as [180, 270]")
        return self


def _one_list_of_headings(criteria: tuple[Criterion, ...]) -> tuple[Criterion, ...]:
    if sum(bool(each.headings_deg) for each in criteria) > 1:
        raise InputError("has headings_deg twice; put all the headings into one list")
    return criteria


Criteria = Annotated[
    tuple[Criterion, ...], Field(max_length=20), AfterValidator(_one_list_of_headings)
]


def is_ground_lesson(criteria: Sequence[Criterion]) -> bool:
    """Whether a lesson judges only the run, so that it is no fault to stay on the ground."""
    figures = {each.figure for each in criteria if each.figure}
    return bool(figures) and figures <= RUN_FIGURES.keys()
