"""How the wing was handled between launch and flare, in figures."""

from dataclasses import dataclass

import numpy as np

from hg_sim.config.envelope import EnvelopeFigures
from hg_sim.recording.time_series import Series, Trace

LOW_M = 10.0
"""Below this height there is no room for a turn."""

_LOAD_WINDOW_S = 0.3
_LEVELLING_AFTER_LAUNCH_S = 3.0
_GUST_WINDOW_S = 3.0
_ROUGHNESS_WINDOW_S = 10.0
_ROUGH_MS = 0.3
_WHIP_PITCH_DEG = 40.0
_WHIP_STALL_SHARE = 0.7
_SWING_BANK_DEG = 12.0
_SWING_INPUT = 0.1
_SLOWEST_SWING_S = 3.0


@dataclass(frozen=True)
class Peak:
    value: float
    time_s: float
    agl_m: float


@dataclass(frozen=True)
class Oscillation:
    """The longest series of quick swings from one bank to the other, under the pilot's input."""

    time_s: float
    swings: int
    bank_deg: float
    airspeed_ms: float


@dataclass(frozen=True)
class Handling:
    """The speeds are indicated airspeeds. Bank and pitch are given without their signs."""

    speed_ms: Peak
    rough_air_speed_ms: Peak | None
    highest_load: Peak
    lowest_load: Peak
    bank_deg: Peak
    pitch_deg: Peak
    low_bank_deg: Peak | None
    """The steepest bank near the ground."""
    whip_stall_speed_ms: Peak | None
    """The lowest speed in the first climb that ended far below the stall, with the nose high."""
    oscillation: Oscillation | None


def handling_of(air: Trace, envelope: EnvelopeFigures, *, by_foot: bool) -> Handling:
    speed_ms = air.indicated_airspeed_ms
    # The load is a difference of velocities, so the last sample would show an impact.
    load = np.nan_to_num(np.append(air.load_factor[:-1], air.load_factor[-2:][0]), nan=1.0)
    load = air.averaged(load, _LOAD_WINDOW_S) if len(air) > 1 else np.ones(1)
    gusts_ms = air.wind_up_ms - air.averaged(air.wind_up_ms, _GUST_WINDOW_S)
    is_rough = air.averaged(gusts_ms**2, _ROUGHNESS_WINDOW_S) > _ROUGH_MS**2
    settled = air.time_s >= air.time_s[0] + _LEVELLING_AFTER_LAUNCH_S * by_foot
    is_low, bank_deg = settled & (air.agl_m < LOW_M), np.abs(air.bank_deg)
    # A flare is meant to pitch up and unload the wing, and a recording need not show one whole.
    is_aloft = air.agl_m > envelope.flare_below_m
    lowest_load = np.where(is_aloft, load, 1.0)
    return Handling(
        speed_ms=_highest(air, speed_ms),
        rough_air_speed_ms=_highest(air[is_rough], speed_ms[is_rough]) if is_rough.any() else None,
        highest_load=_highest(air, load),
        lowest_load=_peak_at(air, lowest_load, int(lowest_load.argmin())),
        bank_deg=_highest(air, bank_deg),
        pitch_deg=_highest(air, np.abs(air.pitch_deg) * is_aloft),
        low_bank_deg=_highest(air[is_low], bank_deg[is_low]) if is_low.any() else None,
        whip_stall_speed_ms=_whip_stall(air, envelope),
        oscillation=_oscillation(air),
    )


def _highest(air: Trace, values: Series) -> Peak:
    return _peak_at(air, values, int(values.argmax()))


def _peak_at(air: Trace, values: Series, index: int) -> Peak:
    return Peak(float(values[index]), float(air.time_s[index]), float(air.agl_m[index]))


def _whip_stall(air: Trace, envelope: EnvelopeFigures) -> Peak | None:
    is_slow = air.airspeed_ms < _WHIP_STALL_SHARE * air.stall_speed_ms
    for slow in air.spans(is_slow & (air.agl_m > envelope.flare_below_m)):
        climb = air.between(slow.time_s[0] - 1.0, slow.time_s[-1])
        if climb.pitch_deg.max() > _WHIP_PITCH_DEG:
            return _peak_at(slow, slow.airspeed_ms, int(slow.airspeed_ms.argmin()))
    return None


def _oscillation(air: Trace) -> Oscillation | None:
    """A swing ends where the bank has passed level and grown well to the other side."""
    banked = air[np.abs(air.bank_deg) > _SWING_BANK_DEG]
    ends_s = banked.time_s[np.flatnonzero(np.diff(np.sign(banked.bank_deg))) + 1]
    series = np.split(ends_s, np.flatnonzero(np.diff(ends_s) > _SLOWEST_SWING_S) + 1)
    for each in sorted(series, key=len, reverse=True):
        if len(each) > 1 and (span := air.between(each[0], each[-1])).bar_roll.std() > _SWING_INPUT:
            most_deg, speed_ms = np.abs(span.bank_deg).max(), span.airspeed_ms.mean()
            return Oscillation(float(each[0]), len(each), float(most_deg), float(speed_ms))
    return None
