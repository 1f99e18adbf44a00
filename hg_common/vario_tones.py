"""What a variometer sounds like. The tables are Deltaplan's, after instruments of the 1990s."""

from bisect import bisect_left
from typing import NamedTuple

from hg_common.scalars import clamp, lerp


class Tone(NamedTuple):
    frequency_hz: float
    period_s: float
    duty: float


SILENCE = Tone(0.0, 0.0, 0.0)
_CLIMBING = {
    0.1: Tone(700, 0.48, 0.5),
    1.0: Tone(850, 0.33, 0.5),
    2.0: Tone(1000, 0.25, 0.5),
    3.0: Tone(1150, 0.2, 0.5),
    5.0: Tone(1450, 0.14, 0.5),
    8.0: Tone(1800, 0.1, 0.5),
    10.0: Tone(2000, 0.09, 0.5),
}
_SINKING = {
    -10.0: Tone(380, 1.0, 1.0),
    -6.0: Tone(480, 1.0, 1.0),
    -4.0: Tone(560, 1.0, 1.0),
    -2.5: Tone(650, 1.0, 1.0),
}


def tone_for(vario_ms: float) -> Tone:
    if max(_SINKING) < vario_ms < min(_CLIMBING):
        return SILENCE
    table = _CLIMBING if vario_ms > 0.0 else _SINKING
    rates_ms = list(table)
    above = max(1, min(bisect_left(rates_ms, vario_ms), len(rates_ms) - 1))
    low_ms, high_ms = rates_ms[above - 1], rates_ms[above]
    share = clamp((vario_ms - low_ms) / (high_ms - low_ms), 0.0, 1.0)
    return Tone(*(lerp(*ends, share) for ends in zip(table[low_ms], table[high_ms], strict=True)))
