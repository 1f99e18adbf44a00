"""Feet, miles per hour and pounds."""

import html
import re
from dataclasses import replace
from pathlib import Path

import pytest

from hg_sim.config.display_units import IMPERIAL, METRIC
from hg_sim.config.school import School, save_school, school_file
from hg_sim.training.findings import landing_verdicts
from support.commands import hgsim, report
from support.lessons import SCRIPTED_DAY, recorded
from support.students import bar, flown

METRIC_UNIT = re.compile(r"[\d,]\s(km/h|m/s|km|kg|m)\b(?!/)")


def text_of(page):
    return html.unescape(re.sub(r"<[^>]*>", " ", Path(page).read_text()))


@pytest.mark.parametrize(
    ("metric", "imperial"),
    [
        ("at 40 km/h, 30.48 m up.", "at 25 mph, 100 ft up."),
        ("5.08 m/s down in 4.47 m/s of wind", "1000 ft/min down in 10 mph of wind"),
        ("+1 m/s of climb for 16.1 km with 80 kg", "+200 ft/min of climb for 10.0 mi with 176 lb"),
        ("10-20 m, or 15 to 25 m", "33-66 ft, or 49 to 82 ft"),
        ("30m, 1,000 m or 2 000 m", "98 ft, 3281 ft or 6562 ft"),
        ("between 35 and 45 km/h, or 2 and 30 m", "between 22 and 28 mph, or 2 and 98 ft"),
        ("heading 270 100 m up", "heading 270 328 ft up"),
        ("heading 270 or 100 m short", "heading 270 or 328 ft short"),
        ("35 km/h-45 km/h, 50m-100m, 12 500 m", "22 mph-28 mph, 164 ft-328 ft, 41010 ft"),
        ("Climb at about 2 m/s in 2 m/s of wind", "Climb at about 390 ft/min in 4 mph of wind"),
        ("cloudbase-900m, wind 2 m/s", "cloudbase-900m, wind 4 mph"),
        ("5 more, 3 min, wing_2 m and 12 m2", "5 more, 3 min, wing_2 m and 12 m2"),
    ],
)
def test_a_sentence_is_reworded(metric, imperial):
    assert (METRIC.reword(metric), IMPERIAL.reword(metric)) == (metric, imperial)


@pytest.mark.parametrize(
    ("metric", "imperial"),
    [
        ("at most 6 km/h (7 km/h)", "at most 3.7 mph (4.3 mph)"),
        ("at most 40 m (40.2 m)", "at most 131 ft (131.9 ft)"),
        ("at most 2.5 m/s down (2.51 m/s down)", "at most 490 ft/min down (494 ft/min down)"),
    ],
)
def test_a_miss_does_not_come_to_equal_its_limit(metric, imperial):
    assert IMPERIAL.reword(metric, exact=True) == imperial


def test_one_setting_leaves_no_metric_unit_in_a_report_and_does_not_touch_json():
    recorded(*(attempt for attempt, _, _ in SCRIPTED_DAY.values()), bag=Path("day"))
    metric = report("debrief", "day", "--out", "metric.html")
    save_school(School(units="imperial"))
    told = hgsim("debrief", "day", "--out", "imperial.html").stdout
    assert METRIC_UNIT.search(text_of("metric.html"))
    assert METRIC_UNIT.findall(text_of("imperial.html") + told) == []
    assert "mph" in told
    assert report("debrief", "day") == metric


def test_each_speed_in_a_finding_has_its_unit():
    def dives_and_creeps_in(student):
        yield from student.keep(bar(-1), until=lambda: student.now.airspeed_ms > 25)
        yield from student.head(270, 10, faster=10)
        yield from student.land()

    ((attempt, it),) = flown(dives_and_creeps_in, site="flat", air_start=150, wing="sport")
    assert "limit in any air is 53 mph" in IMPERIAL.reword(" ".join(f.text for f in it.findings))
    slow = replace(it.landing, approach_speed_ms=8.0, stall_speed_ms=7.8)
    verdicts = {each.name: each for each in landing_verdicts(slow, attempt.setup.envelope)}
    assert IMPERIAL.reword(verdicts["slow approach"].advice).endswith("stalls at 17 mph")


def test_a_faulty_school_file_costs_no_debrief(bag):
    school_file().parent.mkdir(parents=True)
    school_file().write_text("units: furlongs\n")
    assert "'metric' or 'imperial'" in hgsim("debrief", bag).stderr
