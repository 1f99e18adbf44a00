"""From a device's readings to controls, by its calibration."""

import math
from collections.abc import Sequence

from hg_bridge.rig import Axis, Input
from hg_common.scalars import clamp, lag_fraction

_BROKEN_SHARE = 0.25  # of its whole travel, by which an axis must overshoot to count as broken
_RECENTER_REACH = 0.5


class BadReading(Exception):  # noqa: N818 (it is the reading that is bad, not the program)
    """The line was well formed, but cannot come from a sound bar."""


class Calibration:
    """Axes come out as -1...1, and switches as 0 or 1."""

    def __init__(self, settings: Input) -> None:
        self._axes = settings.axes
        self._switches = settings.switches
        self._fields: Sequence[float] = ()
        self._smoothed: dict[str, float] = {}
        self._last_s = -math.inf

    def apply(self, fields: Sequence[float], now_s: float) -> dict[str, float]:
        controls = {
            name: float((_field(fields, name, each.field) > each.threshold) != each.invert)
            for name, each in self._switches.items()
        }
        shaped = {
            name: _shaped(axis, _travel(fields, name, axis)) for name, axis in self._axes.items()
        }
        for name, value in shaped.items():
            lag_s = self._axes[name].smoothing_s
            gap = self._smoothed.get(name, value) - value
            remaining = 1.0 - lag_fraction(now_s - self._last_s, lag_s) if lag_s else 0.0
            self._smoothed[name] = value + gap * remaining
        self._fields, self._last_s = fields, now_s
        return controls | self._smoothed

    def recenter(self) -> None:
        """Take the newest reading as the centre. Call only once there is one."""
        fields = self._fields
        for name, axis in self._axes.items():
            if abs(_travel(fields, name, axis)) > _RECENTER_REACH:
                raise BadReading(
                    f"{name} is over half-way to its end; let the bar hang, and try again"
                )
        self._axes = {
            name: axis.replace(center=fields[axis.field]) for name, axis in self._axes.items()
        }


def _field(fields: Sequence[float], name: str, index: int) -> float:
    if index >= len(fields):
        raise BadReading(
            f"{name} is field {index}, but the lines have only {len(fields)}, counted from 0"
        )
    return fields[index]


def _travel(fields: Sequence[float], name: str, axis: Axis) -> float:
    reading = _field(fields, name, axis.field)
    low, high = sorted((axis.min, axis.max))
    margin = _BROKEN_SHARE * (high - low)
    if not low - margin <= reading <= high + margin:
        raise BadReading(
            f"{name} reads {reading:g}, far outside its calibration of {low:g} to {high:g}; "
            "look for a broken wire, or calibrate again"
        )
    towards_max = (reading - axis.center) / (axis.max - axis.center)
    travel = (
        towards_max if towards_max >= 0.0 else (reading - axis.center) / (axis.center - axis.min)
    )
    return clamp(travel, -1.0, 1.0)


def _shaped(axis: Axis, travel: float) -> float:
    size = max(0.0, abs(travel) - axis.dead_zone) / (1.0 - axis.dead_zone)
    return math.copysign((1.0 - axis.expo) * size + axis.expo * size**3, travel)
