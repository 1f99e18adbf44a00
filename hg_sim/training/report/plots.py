"""Which plots a flight and a student get."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from hg_common.units import DEGREE_SIGN, clock
from hg_sim.config.display_units import Unit, Units
from hg_sim.recording.time_series import Trace
from hg_sim.training.assessment import Assessment
from hg_sim.training.debrief import Chapter
from hg_sim.training.report.charts import Chart, Line, Mark, chart

_WIDE, _TALL, _SMALL = (960, 110), (960, 170), (310, 140)
_LAST_SECONDS = 8.0


def whole_flight(chapter: Chapter, units: Units) -> list[Chart]:
    assessment, track = chapter.assessment, chapter.track
    marks = [
        *(Mark("thermal", it.start_s, it.start_s + it.duration_s) for it in assessment.thermals),
        *(
            Mark("outage", it.start_s, it.start_s + it.duration_s)
            for it in assessment.link_dropouts or ()
        ),
        *(Mark(it.kind, it.time_s, it.time_s) for it in assessment.changes),
        *(Mark("stall", it.time_s, it.time_s) for it in assessment.stalls or ()),
    ]
    plot = partial(chart, x=track.time_s, size=_WIDE, x_label=clock, marks=marks)
    heights = [Line("glider", "first", track.altitude_m)]
    speeds = [Line("over the ground", "faint", track.groundspeed_ms)]
    clearance, own = [], []
    if isinstance(track, Trace):
        heights.insert(0, Line("ground", "ground", track.altitude_m - track.agl_m))
        clearance = [
            _in_unit(plot, "Height over the ground", units.length, [Line("", "first", track.agl_m)])
        ]
        speeds += _airspeeds(track)
        own = [
            plot("Load, g", lines=[Line("", "first", track.load_factor)], includes=(0.5, 1.5)),
            plot("Bar", lines=_bar(track), includes=(-1.0, 1.0)),
        ]
    return [
        _in_unit(plot, "Altitude", units.length, heights, includes=(), size=_TALL),
        *clearance,
        _in_unit(plot, "Speed", units.speed, speeds),
        _in_unit(
            plot, "Vario", units.vertical, [Line("", "first", track.vario_ms)], includes=(-2.0, 1.0)
        ),
        plot(
            f"Bank to the right, {DEGREE_SIGN}",
            lines=[Line("", "first", track.bank_deg)],
            includes=(-15.0, 15.0),
        ),
        *own,
    ]


def launch_close_up(chapter: Chapter, units: Units) -> list[Chart]:
    assessment, track = chapter.assessment, chapter.track
    if not (assessment.launch and isinstance(track, Trace)):
        return []
    end_s = assessment.start_s + (0.0 if chapter.assessment.flew else assessment.duration_s)
    run = track.between(end_s - 3.0 * _LAST_SECONDS, end_s + 3.0)
    plot = partial(
        chart, x=run.time_s - end_s, size=_SMALL, x_label=_seconds, marks=[Mark("moment", 0.0, 0.0)]
    )
    nose_deg = np.where(run.airspeed_ms > 1.5, run.alpha_deg, np.nan)
    return [
        _in_unit(plot, "Speed", units.speed, _airspeeds(run)),
        plot(f"Nose to the airflow, {DEGREE_SIGN}", lines=[Line("", "first", nose_deg)]),
        plot("Bar", lines=_bar(run), includes=(-1.0, 1.0)),
    ]


def landing_close_up(chapter: Chapter, units: Units) -> list[Chart]:
    assessment, track = chapter.assessment, chapter.track
    if not (assessment.landing and isinstance(track, Trace)):
        return []
    end_s, flare = assessment.start_s + assessment.duration_s, assessment.landing.flare
    final = track.between(end_s - _LAST_SECONDS, end_s)
    marks = [Mark("flare", -flare.before_touchdown_s, 0.0)] if flare else []
    plot = partial(chart, x=final.time_s - end_s, size=_SMALL, x_label=_seconds, marks=marks)
    return [
        _in_unit(plot, "Height over the ground", units.length, [Line("", "first", final.agl_m)]),
        _in_unit(plot, "Speed", units.speed, _airspeeds(final)),
        plot("Bar", lines=_bar(final), includes=(-1.0, 1.0)),
    ]


def trend(assessments: Sequence[Assessment], units: Units) -> list[Chart]:
    """The plots of a student's trend, landing by landing."""
    landings = [assessment.own_landing for assessment in assessments if assessment.own_landing]
    if len(landings) < 2:
        return []
    figures = {
        ("Speed at touchdown", units.speed): [it.horizontal_speed_ms for it in landings],
        ("Flare height", units.length): [
            it.flare.height_m if it.flare else np.nan for it in landings
        ],
        ("From the target", units.length): [it.target_distance_m for it in landings],
    }
    numbers = np.arange(1.0, len(landings) + 1)
    plot = partial(chart, x=numbers, size=_SMALL, x_label=_count)
    return [
        _in_unit(plot, title, unit, [Line("", "dotted", np.array(values))])
        for (title, unit), values in figures.items()
        if np.isfinite(values).any()
    ]


def _in_unit(
    plot: Callable[..., Chart],
    title: str,
    unit: Unit,
    lines: Sequence[Line],
    includes: tuple[float, ...] = (0.0,),
    **options: object,
) -> Chart:
    """The lines and `includes` are given in SI units."""
    scaled = [line._replace(values=line.values * unit.per_si) for line in lines]
    includes = tuple(each * unit.per_si for each in includes)
    return plot(f"{title}, {unit.symbol}", lines=scaled, includes=includes, **options)


def _airspeeds(trace: Trace) -> list[Line]:
    return [
        Line("stall", "limit", trace.stall_speed_ms),
        Line("through the air", "first", trace.airspeed_ms),
    ]


def _bar(trace: Trace) -> list[Line]:
    return [Line("right", "second", trace.bar_roll), Line("pushed out", "first", trace.bar_pitch)]


def _seconds(time_s: float) -> str:
    return f"{time_s:zg} s"


def _count(number: float) -> str:
    return f"{number:g}"
