"""A school's own lessons and courses."""

import re
from pathlib import Path

import pytest

from hg_common.errors import InputError
from hg_sim import load_scenario
from hg_sim.config.catalogue import COURSES, SCENARIOS
from hg_sim.config.course import load_course
from hg_sim.config.criteria import Criterion
from hg_sim.config.school import School, load_school, save_school, school_file
from hg_sim.training.criteria import asked_in_words, criteria_verdicts
from support import ROOT
from support.commands import hgsim, refusal, report


def test_the_manuals_lesson_and_course_are_listed_and_shown():
    page = (ROOT / "docs" / "course.md").read_text()
    for folder, name, text in re.findall(r"(?s)```yaml\n# \S+/(\w+)/(\w+\.yaml)\n(.*?)```", page):
        path = {"courses": COURSES, "scenarios": SCENARIOS}[folder].user_folder / name
        path.parent.mkdir(parents=True)
        path.write_text(text)
    assert [each["name"] for each in report("course", "list")["courses"]] == ["beginner", "weekend"]
    *_, last = report("course", "show", "weekend")["lessons"]
    assert (last["name"], last["assist"]) == ("box", 0.5)
    assert last["pass"][0] == {
        "figure": "heading_error_deg",
        "at_most": 10,
        "headings_deg": [180, 90, 0, 270],
    }


def test_a_course_is_shown_in_the_schools_units():
    Path("mine.yaml").write_text("lessons: [Target Landing, default]")
    save_school(School(units="imperial"))
    shown = hgsim("course", "show", "mine.yaml")
    assert "1. target_landing (training, flat, assist 0.6)" in shown.stdout
    assert "Distance from the target: at most 131 ft" in shown.stdout
    assert "the lesson default has no criteria" in shown.stderr


def test_a_schools_course_lies_beside_its_file_and_its_lessons_models_are_checked():
    save_school(School(course="ours.yaml"))
    course = school_file().with_name("ours.yaml")
    course.write_text("lessons: [odd]")
    SCENARIOS.user_folder.mkdir()
    (SCENARIOS.user_folder / "odd.yaml").write_text("dynamics: pointmas")
    assert list(load_school().lessons()) == ["odd"]
    assert "the lesson odd: unknown dynamics" in refusal("course", "show", course)


def test_an_unknown_course_gets_the_nearest_name():
    assert "beginner" in refusal("course", "show", "beginer")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lessons: [first_glid]", "unknown scenario.*first_glide"),
        ("lessons: [first_glide, First Glide]", "listed twice"),
        ("lessons: []", "lessons"),
        ("lessons: [lessons/box.yaml]", "copy.*scenarios"),
    ],
)
def test_a_faulty_course_is_refused(text, cause):
    Path("mine.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_course("mine.yaml")


@pytest.mark.parametrize(
    ("criteria", "cause"),
    [
        ("{figure: turn, at_least: 1}", "unknown figure.*turns"),
        ("{figure: turns}", "at_most or at_least"),
        ("{figure: turns, at_least: 3, at_most: 2}", "nobody could pass"),
        ("{figure: touchdown_vertical_ms, at_most: -2}", "nobody could pass"),
        ("{figure: landing_grade, at_least: 3}", "nobody could pass"),
        ("{figure: landing_grade, at_most: sofft}", "unknown level.*soft"),
        ("{figure: heading_error_deg, at_most: 5}", "goes with headings_deg"),
        ("{figure: turns, at_most: 5, headings_deg: [90]}", "goes with headings_deg"),
        ("{figure: heading_error_deg, at_most: 5, headings_deg: [90]}," * 2, "twice"),
        ("{figure: touchdown_vertical_ms, at_most: 2,5}", "decimal comma"),
        ("{no_finding: [stal]}", "unknown finding.*stall"),
    ],
)
def test_faulty_criteria_are_refused(criteria, cause):
    Path("lesson.yaml").write_text(f"pass: [{criteria}]")
    with pytest.raises(InputError, match=cause):
        load_scenario("lesson.yaml")


def test_a_level_may_be_a_word_or_its_number():
    for bound in ("Hard", "1"):
        criterion = Criterion.parse({"figure": "Landing grade", "at_most": bound})
        assert asked_in_words(criterion) == "Landing: soft or hard"


@pytest.mark.parametrize(
    ("value", "told"), [(5.96, ("pass", "6 km/h")), (6.04, ("fail", "6.04 km/h"))]
)
def test_a_narrow_miss_does_not_look_like_its_limit(value, told):
    criterion = Criterion(figure="airspeed_spread_kmh", at_most=6)
    (verdict,) = criteria_verdicts(
        [criterion], {"airspeed_spread_kmh": value}, [], by_foot=True, cut_off=False
    )
    assert (verdict.verdict, verdict.advice) == told
