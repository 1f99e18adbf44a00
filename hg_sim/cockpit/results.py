"""How a flight ended and why, for the pilot's card and the instructor's list."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from hg_common.units import clock
from hg_sim.cockpit.status import Status
from hg_sim.flight import landing as limits
from hg_sim.flight.state import Phase
from hg_sim.judging import TAILWIND_MS, Landing

_DEGREES = "\N{DEGREE SIGN}"
_TITLES = {"soft": "Soft landing", "hard": "Hard landing", "crash": "Crash"}
_LAST_MOMENTS_S = 3.0
_FULL_FLARE = 0.5
_TOO_HIGH_TO_STALL_M = 3.0


@dataclass(frozen=True)
class Result:
    grade: Literal["soft", "hard", "crash", "failed"]
    title: str
    causes: list[str]
    figures: dict[str, str]


def landing_result(landing: Landing, before: Sequence[Status]) -> Result:
    """`before` is the flight up to about the touchdown."""
    flying = [status for status in before if status.phase is Phase.FLYING]
    last = [status for status in flying if flying[-1].time_s - status.time_s <= _LAST_MOMENTS_S]
    causes = ["Slow, level and on your feet."]
    if landing.grade != "soft":
        causes = [*_limits_passed(landing), *_reasons(last)]
    if not landing.in_field:
        causes.append("You landed outside the field.")
    figures = {
        "Down": f"{landing.vertical_speed_ms:.1f} m/s",
        "Along": f"{landing.horizontal_speed_ms:.1f} m/s",
        "Bank": f"{landing.bank_deg:.0f}{_DEGREES}",
        "To target": f"{landing.target_distance_m:.0f} m",
        "Flight": clock(landing.flight_time_s),
    }
    return Result(landing.grade, _TITLES[landing.grade], causes, figures)


def failed_launch_result(figures: Mapping[str, float]) -> Result:
    """`figures` are those of the event."""
    bank_deg = figures.get("bank_deg", 0.0)
    causes = [
        f"A wing tip met the ground, at {abs(bank_deg):.0f}{_DEGREES} of bank.",
        "Level the wing before you run, and launch into the wind.",
    ]
    shown = {
        "Run": f"{figures.get('run_m', 0.0):.0f} m",
        "Airspeed": f"{figures.get('airspeed_ms', 0.0):.1f} m/s",
        "Nose": f"{figures.get('alpha_deg', 0.0):.0f}{_DEGREES}",
    }
    return Result("failed", "Launch failed", causes, shown)


def _limits_passed(landing: Landing) -> Iterator[str]:
    if landing.vertical_speed_ms >= limits.SOFT_VERTICAL_MS:
        yield f"Too fast into the ground: soft is under {limits.SOFT_VERTICAL_MS:g} m/s."
    if landing.horizontal_speed_ms > limits.SOFT_HORIZONTAL_MS:
        yield f"Too fast along the ground: soft is up to {limits.SOFT_HORIZONTAL_MS:g} m/s."
    if landing.bank_deg > limits.SOFT_BANK_DEG:
        yield f"The wing was not level: soft is up to {limits.SOFT_BANK_DEG:g}{_DEGREES} of bank."


def _reasons(last: Sequence[Status]) -> Iterator[str]:
    if not last:
        return
    if any(status.stalled and status.agl_m > _TOO_HIGH_TO_STALL_M for status in last):
        yield "The wing stalled too high. Keep your speed until the last metre."
    elif max(status.flare_amount for status in last) < _FULL_FLARE:
        yield "There was no full flare. Push right out, about a metre up."
    if last[0].groundspeed_ms - last[0].airspeed_ms > TAILWIND_MS:
        yield "The wind was behind you. Land into it."
