"""`wing new`: a polar that goes through the given points, and is smooth between and beyond."""

from dataclasses import dataclass

import numpy as np

from hg_common.errors import InputError, warn
from hg_common.units import KMH_PER_MS
from hg_sim.config.wing import Wing, typical
from hg_sim.engineering.design.drag_curve import (
    DragCurve,
    Floats,
    SpeedPolar,
    coefficients,
    level_lift,
)
from hg_sim.engineering.design.wing_data import GLIDE_RANGE, DataSheet, GivenPolar
from hg_sim.engineering.design.wing_file import (
    Shape,
    make_wing,
    shape_of,
    speeds_to_list_kmh,
    usual_pilot_range_kg,
    usual_speeds_kmh,
)

_PILOT_RANGE_KG = (25.0, 250.0)
_LIFT_MAX_RANGE = (0.8, 3.2)
_SINK_RISE_AT_STALL = 1.1  # the slowest point's sink over the least sink
_STALL_AT_MOST_TIMES_USUAL = 1.3
_OUTLIER_PCT = 25.0
# On a parabolic polar, the least sink has these shares of the best glide's speed and sink.
_MIN_SINK_SPEED_SHARE = 3.0**-0.25
_MIN_SINK_SHARE = 2.0 * 3.0**-0.75
_CLEAR_OF_STALL = 1.12
_MAX_SPEED_KMH = 250.0
_CHECK_UNITS = "check the figures, their units and the mass"

_SAME_SPEED_KMH = 0.9
_SMOOTHING_WIDTHS = (
    0.1,
    0.15,
    0.22,
    0.33,
    0.5,
    10.0,
)  # widths of the smoothing, as fractions of the speed
_MOST_BULGE = 1.02


@dataclass(frozen=True)
class FitPoint:
    airspeed_kmh: float
    given_sink_ms: float
    sink_ms: float
    """The sink in the new wing's file."""
    off_smooth_pct: float
    """How far the given sink is above the smooth curve."""


@dataclass(frozen=True)
class Fit:
    wing: Wing
    points: list[FitPoint]
    assumptions: list[str]


def fit_wing(sheet: DataSheet, given: GivenPolar | None) -> Fit:
    if given and sheet.has_glide_figures:
        raise InputError(
            "the polar gives the best glide and the least sink; leave those options out"
        )
    in_other_unit = given is not None and given.speed_unit != "km/h"
    if in_other_unit and not sheet.speed_unit and (sheet.stall or sheet.trim or sheet.top_speed):
        raise InputError(
            "the table's speeds are not in km/h; give --stall, --trim and --top-speed in the "
            "table's unit, and name that unit with --speed-unit"
        )
    return _Fitting(sheet, given).fit()


class _Fitting:
    def __init__(self, sheet: DataSheet, given: GivenPolar | None) -> None:
        self._sheet, self._given = sheet, given
        self._like = typical(sheet.group)
        self._assumptions = [
            f"the handling, stability, stall, limits and wind advice of {self._like.name}"
        ]
        self._shape = self._settle_shape()

    def fit(self) -> Fit:
        sheet, shape, group = self._sheet, self._shape, self._sheet.group
        stall_kmh = self._stall_kmh()
        points = np.array(self._given.points_kmh_ms if self._given else self._figures(stall_kmh))
        _check_points(points, stall_kmh)
        usual_trim, usual_top = usual_speeds_kmh(group, stall_kmh)
        trim_kmh = self._or_assume(sheet.kmh(sheet.trim), usual_trim, "--trim {:g} km/h")
        top_kmh = self._or_assume(sheet.kmh(sheet.top_speed), usual_top, "--top-speed {:g} km/h")
        pilot_range_kg = sheet.pilot_range or usual_pilot_range_kg(group, shape.pilot_mass_kg)
        if not sheet.pilot_range:
            self._assumptions.append("--pilot-range {:g}:{:g} kg".format(*pilot_range_kg))
        smooth = self._smooth_polar(points, stall_kmh)
        polar = self._polar_through(points, smooth, stall_kmh, top_kmh)
        wing = make_wing(sheet.name, shape, polar, trim_kmh, top_kmh, pilot_range_kg)
        return Fit(wing, _compared(points, smooth, wing), self._assumptions)

    def _or_assume(self, known: float | None, usual: float, what: str) -> float:
        if known:
            return known
        self._assumptions.append(what.format(round(usual, 1)))
        return round(usual, 1)

    def _settle_shape(self) -> Shape:
        sheet, like, given = self._sheet, shape_of(self._like), self._given
        total_kg = sheet.total_mass or (given.total_mass_kg if given else None)
        if given and given.total_mass_kg and (sheet.total_mass or sheet.pilot_mass):
            raise InputError("a .plr file states its own mass; leave that option out")
        if given and not (total_kg or sheet.pilot_mass):
            raise InputError(
                "a polar holds for one mass; state it with --total-mass or --pilot-mass"
            )
        usual_m2 = sheet.span**2 / like.aspect_ratio if sheet.span else like.area_m2
        area_m2 = self._or_assume(
            sheet.area or (given.area_m2 if given else None), usual_m2, "--area {:g} m2"
        )
        span_m = self._or_assume(sheet.span, (area_m2 * like.aspect_ratio) ** 0.5, "--span {:g} m")
        wing_kg = self._or_assume(sheet.wing_mass, like.wing_mass_kg, "--wing-mass {:g} kg")
        usual_kg = sum(sheet.pilot_range) / 2.0 if sheet.pilot_range else like.pilot_mass_kg
        pilot_kg = (
            total_kg - wing_kg
            if total_kg
            else self._or_assume(sheet.pilot_mass, usual_kg, "--pilot-mass {:g} kg")
        )
        if not _PILOT_RANGE_KG[0] <= pilot_kg <= _PILOT_RANGE_KG[1]:
            raise InputError(
                f"that is a pilot of {pilot_kg:g} kg under a wing of {wing_kg:g} kg, "
                "which is no hang glider; check the masses"
            )
        return Shape(sheet.group, area_m2, span_m, wing_kg, pilot_kg)

    def _stall_kmh(self) -> float:
        """Return the stall speed. If sink grows again at the slow end, the stall is that end."""
        sheet, heavier = self._sheet, self._shape.loading_kgm2 / shape_of(self._like).loading_kgm2
        usual_kmh = self._like.reference.stall_speed_kmh * heavier**0.5
        if self._given and not sheet.stall:
            (slowest_kmh, its_sink_ms), *faster = self._given.points_kmh_ms
            turns_down = its_sink_ms > _SINK_RISE_AT_STALL * min(sink_ms for _, sink_ms in faster)
            may_be_it = turns_down and slowest_kmh < _STALL_AT_MOST_TIMES_USUAL * usual_kmh
            if may_be_it or slowest_kmh < usual_kmh + _SAME_SPEED_KMH:
                self._assumptions.append(f"--stall {slowest_kmh:.1f} km/h, the slowest point")
                return self._checked_stall_kmh(slowest_kmh)
        return self._checked_stall_kmh(
            self._or_assume(sheet.kmh(sheet.stall), usual_kmh, "--stall {:g} km/h")
        )

    def _checked_stall_kmh(self, stall_kmh: float) -> float:
        lift = level_lift(stall_kmh, self._shape.loading_kgm2)
        if not _LIFT_MAX_RANGE[0] <= lift <= _LIFT_MAX_RANGE[1]:
            raise InputError(
                f"a stall at {stall_kmh:.1f} km/h with {self._shape.loading_kgm2:.1f} kg/m2 takes "
                f"a lift coefficient of {lift:.1f}, which no hang glider has; {_CHECK_UNITS}"
            )
        return stall_kmh

    def _figures(self, stall_kmh: float) -> list[tuple[float, float]]:
        """Return the data sheet's least sink, if stated, and its best glide, as polar points."""
        sheet, like = self._sheet, self._like.reference
        if not sheet.best_glide:
            raise InputError("give a --polar file, or a data sheet's --best-glide at least")
        least_ms, least_kmh = sheet.ms(sheet.min_sink), sheet.kmh(sheet.min_sink_speed)
        usual_kmh = stall_kmh * like.best_glide_speed_kmh / like.stall_speed_kmh
        if least_ms:
            usual_kmh = KMH_PER_MS * sheet.best_glide * least_ms / _MIN_SINK_SHARE
        best_kmh = self._or_assume(
            sheet.kmh(sheet.best_glide_speed), usual_kmh, "--best-glide-speed {:g} km/h"
        )
        best = best_kmh, best_kmh / KMH_PER_MS / sheet.best_glide
        if not least_ms:
            return [best]
        usual_kmh = max(_MIN_SINK_SPEED_SHARE * best_kmh, _CLEAR_OF_STALL * stall_kmh)
        usual_kmh = min(usual_kmh, 0.98 * KMH_PER_MS * sheet.best_glide * least_ms)
        least_kmh = self._or_assume(least_kmh, usual_kmh, "--min-sink-speed {:g} km/h")
        if least_ms > best[1] or least_kmh / least_ms > best[0] / best[1]:
            raise InputError(
                f"{least_ms:.2f} m/s at {least_kmh:.1f} km/h cannot be the least sink, if "
                f"{best[1]:.2f} m/s at {best_kmh:.1f} km/h is the best glide; {_CHECK_UNITS}"
            )
        return [(least_kmh, least_ms), best]

    def _smooth_polar(self, points: Floats, stall_kmh: float) -> SpeedPolar:
        loading_kgm2 = self._shape.loading_kgm2
        lift, drag = coefficients(points[:, 0], points[:, 1], loading_kgm2)
        lift_max = level_lift(stall_kmh, loading_kgm2)
        if not self._given:
            return DragCurve.with_best_glide(lift[-1], drag[-1], lift_max).polar(loading_kgm2)
        curve = DragCurve.fitted(lift, drag, lift_max)
        if min(curve.zero_lift, curve.induced) <= 0.0:
            raise InputError(f"the points do not lie on a glide polar; {_CHECK_UNITS}")
        return curve.polar(loading_kgm2)

    def _polar_through(
        self, points: Floats, smooth: SpeedPolar, stall_kmh: float, top_kmh: float
    ) -> SpeedPolar:
        known_kmh, known_ms = _averaged(points).T
        speeds_kmh = speeds_to_list_kmh(stall_kmh, top_kmh, known_kmh.tolist())
        sinks_ms = _adjusted_sinks_ms(smooth, (known_kmh, known_ms), speeds_kmh)
        if self._sheet.best_glide:  # a data sheet's figures are the best, so no speed may beat them
            sinks_ms = np.maximum(sinks_ms, speeds_kmh / KMH_PER_MS / self._sheet.best_glide)
            sinks_ms = np.maximum(sinks_ms, self._sheet.ms(self._sheet.min_sink) or 0.0)
        return speeds_kmh, sinks_ms


def _check_points(points: Floats, stall_kmh: float) -> None:
    speeds_kmh, sinks_ms = points.T
    glides = speeds_kmh / KMH_PER_MS / sinks_ms
    if not GLIDE_RANGE[0] <= glides.max() <= GLIDE_RANGE[1] or glides.min() < 1.5:
        raise InputError(
            f"those are glides from {glides.min():.3g} to {glides.max():.3g}, "
            f"which is no hang glider; {_CHECK_UNITS}"
        )
    if speeds_kmh[-1] > _MAX_SPEED_KMH:
        raise InputError(f"no hang glider flies at {speeds_kmh[-1]:.0f} km/h; {_CHECK_UNITS}")
    if speeds_kmh[0] < stall_kmh:
        raise InputError(
            f"the point at {speeds_kmh[0]:.1f} km/h is below the stall at {stall_kmh:.1f}; "
            "check it, and --stall"
        )


def _compared(points: Floats, smooth: SpeedPolar, wing: Wing) -> list[FitPoint]:
    speeds_kmh, given_ms = points.T
    listed_ms = np.interp(speeds_kmh, *np.array(wing.polar.points_kmh_ms).T)
    off_pct = 100.0 * (given_ms / np.interp(speeds_kmh, *smooth) - 1.0)
    if np.abs(off_pct).max() > _OUTLIER_PCT:
        odd_kmh = speeds_kmh[np.abs(off_pct).argmax()]
        warn(f"the point at {odd_kmh:.1f} km/h is far from a smooth polar; is it mistyped?")
    return [FitPoint(*each) for each in np.column_stack((points, listed_ms, off_pct)).tolist()]


def _averaged(points: Floats) -> Floats:
    """Return the points, with those at nearly the same speed replaced by their mean."""
    groups: list[list[Floats]] = []
    for point in points:
        if not groups or point[0] - groups[-1][0][0] >= _SAME_SPEED_KMH:
            groups.append([])
        groups[-1].append(point)
    return np.array([np.mean(group, axis=0) for group in groups])


def _adjusted_sinks_ms(smooth: SpeedPolar, known: SpeedPolar, speeds_kmh: Floats) -> Floats:
    """Return the sinks at `speeds_kmh` of the smooth polar, scaled to meet the known points.

    A real polar is convex, so points that are not convex are taken as noisy, and smoothed.
    """
    known_kmh, known_ms = known
    smooth_ms = np.interp(speeds_kmh, *smooth)
    shares = known_ms / np.interp(known_kmh, *smooth)
    if _is_convex(known_kmh, known_ms):
        return smooth_ms * np.interp(speeds_kmh, known_kmh, shares)
    warn("the points scatter, so the polar goes between them; check the fit for a mistyped one")
    apart = np.log(speeds_kmh.clip(known_kmh[0], known_kmh[-1])[:, None] / known_kmh)
    for width in _SMOOTHING_WIDTHS:
        weights = np.exp(-0.5 * (apart / width) ** 2)
        sinks_ms: Floats = smooth_ms * (weights @ shares) / weights.sum(axis=1)
        if _is_convex(speeds_kmh, sinks_ms):
            break
    return sinks_ms


def _is_convex(speeds_kmh: Floats, sinks_ms: Floats) -> bool:
    """Whether no point sinks much faster than any line between a slower and a faster point."""
    for middle in range(1, len(speeds_kmh) - 1):
        below_kmh = speeds_kmh[middle] - speeds_kmh[:middle, None]
        above_kmh = speeds_kmh[middle + 1 :] - speeds_kmh[middle]
        lines_ms = above_kmh * sinks_ms[:middle, None] + below_kmh * sinks_ms[middle + 1 :]
        if sinks_ms[middle] > _MOST_BULGE * (lines_ms / (below_kmh + above_kmh)).min():
            return False
    return True
