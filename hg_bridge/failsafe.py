"""What a device's controls do when it falls silent, and when it comes back."""

import math
from collections.abc import Mapping

from hg_bridge.rig import AXES
from hg_common.control import EASE_S, LIVE_S
from hg_common.scalars import clamp, lerp

BLEND_IN_S = 0.3


class Failsafe:
    """Lost, the axes ease to zero and the switches open. Back, the axes blend in with no jump."""

    def __init__(self) -> None:
        self._newest: Mapping[str, float] = {}
        self._heard_s = -math.inf
        self._blend_from: Mapping[str, float] = {}
        self._returned_s = -math.inf

    def hear(self, controls: Mapping[str, float], now_s: float) -> None:
        if not self.is_live(now_s):
            self._blend_from, self._returned_s = self.controls(now_s), now_s
        self._newest, self._heard_s = controls, now_s

    def is_live(self, now_s: float) -> bool:
        return now_s - self._heard_s <= LIVE_S

    def strength(self, now_s: float) -> float:
        """1 while live, falling to 0 once lost."""
        return clamp(1.0 - (now_s - self._heard_s - LIVE_S) / EASE_S, 0.0, 1.0)

    def controls(self, now_s: float) -> dict[str, float]:
        blended = clamp((now_s - self._returned_s) / BLEND_IN_S, 0.0, 1.0)
        return {
            name: lerp(self._blend_from.get(name, 0.0), value, blended) * self.strength(now_s)
            if name in AXES
            else value * self.is_live(now_s)
            for name, value in self._newest.items()
        }
