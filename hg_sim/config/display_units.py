"""The units in which pages and reports show quantities. Files and JSON are always metric."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from hg_common.units import KMH_PER_MS, M_PER_FOOT

UnitSystem = Literal["metric", "imperial"]

_M_PER_MILE = 1609.344
_KG_PER_POUND = 0.45359237
_SPACE = r"[ \N{NO-BREAK SPACE}]"
_WITH_COMMAS = r"\d{1,3}(?:,\d{3})+"
# A space does not group thousands after three digits, since `heading 270 100 m up` has two numbers.
_WITH_A_SPACE = rf"\d\d?{_SPACE}\d{{3}}"
_NUMBER = rf"[+-]?(?:{_WITH_COMMAS}|{_WITH_A_SPACE}|\d+)(?:\.\d+)?"

# The parts of a quantity, in the order of `climb at between 1 and 2 m/s up`.
_RATE = r"(?P<rate>\b(?i:climb|sink|thermal)\w*(?: (?:rate|at|of|about|least|most)\b){0,3} )"
_BETWEEN = r"(?P<between>\b[Bb]etween )"
# After a word and a hyphen, a number is part of a name, unless that word is a unit: `5 m-10 m`.
_NOT_IN_A_NAME = r"(?<![\w.,])(?:(?<!\w-)|(?<=[\d ]m-)|(?<=km-|kg-|/h-|/s-))"
_FIRST = rf"(?<![Hh]eading )(?P<first>{_NUMBER})"
_RANGE = r"(?P<range>(?(between) and |(?: to | or | ?[-\N{EN DASH}] ?)))"
_LAST = rf"(?P<last>{_NUMBER})(?P<space>{_SPACE}?)"
_SYMBOL = r"(?P<symbol>km/h|m/s|km|kg|m)(?![\w/])"
_DIRECTION = r"(?=(?P<direction> (?:down|up|of climb|of sink)\b)?)"
_QUANTITY = re.compile(
    f"(?P<lead>{_RATE}?{_BETWEEN}?){_NOT_IN_A_NAME}"
    f"(?:{_FIRST}{_RANGE})?{_LAST}{_SYMBOL}{_DIRECTION}"
)


@dataclass(frozen=True)
class Unit:
    symbol: str
    per_si: float
    digits: int = 0
    """The decimal places that are worth showing. With -1, a value is rounded to tens."""

    def number(self, si_value: float, more_digits: int = 0) -> str:
        digits = self.digits + more_digits
        return f"{round(si_value * self.per_si, digits):z.{max(0, digits)}f}"

    def show(self, si_value: float, more_digits: int = 0) -> str:
        return f"{self.number(si_value, more_digits)} {self.symbol}"

    def typed(self, si_value: float) -> str:
        """As a user would type it, with a decimal only if it has one."""
        return f"{round(si_value * self.per_si, 1):g}"

    def signed(self, si_value: float) -> str:
        shown = self.show(si_value)
        return shown if shown.startswith("-") else f"+{shown}"


@dataclass(frozen=True)
class Units:
    """One unit for each kind of quantity."""

    length: Unit
    distance: Unit
    """For the length of a whole flight."""
    speed: Unit
    """Of the glider, through the air or along the ground."""
    wind: Unit
    vertical: Unit
    mass: Unit

    def reword(self, text: str, *, exact: bool = False) -> str:
        """A sentence with its metric quantities, and ranges of them, in these units.

        A number of m/s is a wind, unless it follows words such as `climb at`, or comes before
        `down`, `up`, `of climb` or `of sink`. With `exact`, each number keeps its precision, so
        that a figure which misses its limit does not come to equal it.
        """
        if self == METRIC:
            return text
        return _QUANTITY.sub(lambda found: self._quantity(found, exact=exact), text)

    def _quantity(self, found: re.Match[str], *, exact: bool) -> str:
        kinds = {"km/h": "speed", "km": "distance", "kg": "mass", "m": "length"}
        kind = kinds.get(
            found["symbol"], "vertical" if found["direction"] or found["rate"] else "wind"
        )
        unit: Unit = getattr(self, kind)
        metric: Unit = getattr(METRIC, kind)

        def converted(number: str) -> str:
            decimals = len(number.partition(".")[2])
            needed = decimals - math.floor(math.log10(unit.per_si / metric.per_si))
            si_value = float(re.sub(r"[,\s]", "", number)) / metric.per_si
            shown = unit.number(si_value, max(0, needed - unit.digits) if exact else 0)
            return "+" * number.startswith("+") + shown

        first = converted(found["first"]) + found["range"] if found["first"] else ""
        last = f"{converted(found['last'])}{found['space'] or ' '}{unit.symbol}"
        return f"{found['lead']}{first}{last}"


METRIC = Units(
    length=Unit("m", 1.0),
    distance=Unit("km", 0.001, 1),
    speed=Unit("km/h", KMH_PER_MS),
    wind=Unit("m/s", 1.0, 1),
    vertical=Unit("m/s", 1.0, 1),
    mass=Unit("kg", 1.0),
)
IMPERIAL = Units(
    length=Unit("ft", 1.0 / M_PER_FOOT),
    distance=Unit("mi", 1.0 / _M_PER_MILE, 1),
    speed=Unit("mph", 3600.0 / _M_PER_MILE),
    wind=Unit("mph", 3600.0 / _M_PER_MILE),
    vertical=Unit("ft/min", 60.0 / M_PER_FOOT, -1),
    mass=Unit("lb", 1.0 / _KG_PER_POUND),
)
UNIT_SYSTEMS: dict[UnitSystem, Units] = {"metric": METRIC, "imperial": IMPERIAL}
