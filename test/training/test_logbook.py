"""The logbook's file and its commands."""

import csv
import shutil
import sqlite3
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hg_common.errors import InputError
from hg_sim import load_scenario
from hg_sim.config.school import School, save_school
from hg_sim.training.assessment import assess_all
from hg_sim.training.cards import entry_for
from hg_sim.training.logbook.progress import progress_in, weeks_in
from hg_sim.training.logbook.store import Logbook, logbook_file
from hg_sim.training.logbook.writer import LogbookWriter
from hg_sim.training.names import name_key, tidy_name
from support import ROOT
from support.commands import hgsim, refusal, report
from support.lessons import no_flare, recorded
from support.logbooks import SHORT_FINAL, entry


@pytest.fixture(scope="module")
def days(tmp_path_factory):
    """A folder with two bags, of which the one that sorts first was flown last."""
    folder = tmp_path_factory.mktemp("days")
    (folder / "short_final.yaml").write_text(SHORT_FINAL)
    lesson = {"scenario": folder / "short_final.yaml"}
    first = lesson | {"student": "Zoë Lee", "fault": no_flare}
    recorded(first, lesson | {"student": "Bo", "source": "autopilot"}, bag=folder / "flights/z")
    recorded(lesson | {"student": " zoe\N{COMBINING DIAERESIS}  LEE"}, bag=folder / "flights/a")
    return folder / "flights"


def attempts_by_student():
    return {each["name"]: each["attempts"] for each in report("logbook", "show")["students"]}


def test_bags_rebuild_the_logbook_and_add_nothing_twice(days):
    assert report("logbook", "import", days / "z", days / "a") == {"added": 3, "known": 0}
    shutil.copytree(days, "moved")
    assert report("logbook", "import", "moved") == {"added": 0, "known": 3}
    logged = attempts_by_student()
    told = {name: [(it["passed"], it["helpers"]) for it in its] for name, its in logged.items()}
    assert told == {"Bo": [(True, ["autopilot"])], "Zoë Lee": [(False, []), (True, [])]}
    failed = logged["Zoë Lee"][0]
    assert (failed["scenario"], failed["findings"][0]["code"]) == ("short_final", "no_flare")
    assert failed["recording"] == str(Path("moved/z").absolute())
    assert datetime.now(UTC) - datetime.fromisoformat(failed["flown_at"]) < timedelta(hours=1)


def test_several_bags_are_debriefed_as_one_in_the_order_of_the_real_clock(days):
    result = report("debrief", days, days / "a")
    flown = [(it["title"], tidy_name(it["student"]), it["passed"]) for it in result["flights"]]
    assert flown == [
        ("Flight 1", "Zoë Lee", False),
        ("Flight 2", "Bo", True),
        ("Flight 3", "zoë LEE", True),
    ]
    assert result["recordings"]["Flight 3"] == str(days / "a")
    hers = report("debrief", days, "--student", "ZOË lee")["flights"]
    assert [each["title"] for each in hers] == ["Flight 1", "Flight 3"]
    assert [it["student"] for it in report("debrief", days, "--flight", 2)["flights"]] == ["Bo"]
    assert "the last is 3" in refusal("debrief", days, "--flight", 4)
    assert "choose from Zoë Lee, Bo" in refusal("debrief", days, "--student", "Cy")


def test_a_bad_bag_in_a_folder_is_left_out_but_one_that_is_named_is_refused(days):
    shutil.copytree(days, "flights")
    Path("flights/broken").mkdir()
    Path("flights/broken/broken_0.mcap").write_text("no bag")
    told = hgsim("logbook", "import", "flights")
    assert "left out: flights/broken" in told.stderr
    assert "added: 3" in told.stdout
    assert "not an MCAP file" in refusal("logbook", "import", "flights/broken")


def test_a_bag_of_format_1_is_dated_by_its_recorder_and_added_once():
    bag = ROOT / "test" / "data" / "format_1" / "bag"
    added = report("logbook", "import", bag)["added"]
    shutil.copytree(bag, "copy")
    assert added > 0
    assert report("logbook", "import", "copy") == {"added": 0, "known": added}
    dates = {each["flown_at"][:19] for each in report("debrief", bag)["flights"]}
    assert dates <= {f"{each.flown_at:%Y-%m-%dT%H:%M:%S}" for each in Logbook().entries()}


@given(st.text(max_size=20), st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"]))
def test_a_name_is_the_same_in_any_unicode_form_and_spacing(name, form):
    respelt = f" {unicodedata.normalize(form, name).replace(' ', '  ')}\t"
    assert name_key(respelt) == name_key(name)


def test_case_does_not_make_another_student_but_an_accent_does():
    assert name_key("JÖRG STRAUSS") == name_key("jörg\N{NO-BREAK SPACE}Strauß")
    assert name_key("Jorg") != name_key("Jörg")


def test_a_persian_name_keeps_its_non_joiner_but_is_found_without_it():
    name = "علی\N{ZERO WIDTH NON-JOINER}رضا"
    Logbook().add([entry(student=name)])
    assert Logbook().student("علیرضا").name == name


def test_a_landing_with_nobody_at_the_controls_is_not_in_the_trend():
    Logbook().add([entry(caveat="with nobody at the controls")])
    (week,) = weeks_in(Logbook().results("Ann"))
    assert (week.attempts, week.soft_share, week.target_distance_m) == (1, None, None)


def test_of_two_views_of_one_attempt_the_fuller_stands():
    logbook = Logbook()
    cut_off = entry(last_tick=2000, outcome="flying")
    end_only, whole = entry(first_tick=1900, passed=False), entry()
    assert [logbook.add([each]) for each in (cut_off, end_only, whole, end_only, cut_off)] == [
        1,
        0,
        0,
        0,
        0,
    ]
    assert logbook.entries() == [whole]
    assert logbook.add([entry(first_tick=4001, last_tick=5000)]) == 1


def test_simulators_that_start_together_share_one_new_logbook():
    def fly(rig):
        writer = LogbookWriter()
        for number in range(20):
            writer.add(entry(f"{rig}-{number}", student="ann" if rig % 2 else "Ann"))
        while writer.problem:
            assert "locked" in writer.problem
            writer.retry()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fly, range(4)))
    assert [each.attempts for each in Logbook().students()] == [80]


def test_attempts_wait_while_the_logbook_is_locked():
    writer = LogbookWriter()
    assert writer.add(entry(1))
    with closing(sqlite3.connect(logbook_file(), isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert not writer.add(entry(2))
        assert "not in the logbook yet: 1" in writer.problem
        assert "locked" in writer.problem
    writer.retry()
    assert (writer.problem, len(Logbook().entries())) == ("", 2)


def run_sql(statement):
    with closing(sqlite3.connect(logbook_file(), isolation_level=None)) as database:
        database.execute(statement)


def spoil_a_page():
    with logbook_file().open("r+b") as file:
        file.seek(-4096, 2)
        file.write(b"\xff" * 4096)


SPOILERS = {
    "newer hg_sim": lambda: run_sql("PRAGMA user_version = 2"),
    "not a logbook": lambda: run_sql("PRAGMA application_id = 0"),
    "damaged": lambda: logbook_file().write_bytes(b"My students\n" * 500),
    "is damaged": spoil_a_page,
}


@pytest.mark.parametrize("cause", SPOILERS)
def test_a_logbook_that_is_not_sound_is_never_written_to(cause):
    Logbook().add(entry(number) for number in range(50))
    SPOILERS[cause]()
    before = logbook_file().read_bytes()
    writer = LogbookWriter()
    assert not writer.add(entry(99))
    assert cause in writer.problem
    for change in (
        lambda it: it.rename("Ann", "Bo"),
        lambda it: it.forget("Ann"),
        lambda it: it.enrol("Cy", 70),
    ):
        with pytest.raises(InputError, match=cause):
            change(Logbook())
    assert logbook_file().read_bytes() == before


def test_reading_makes_no_logbook():
    assert report("logbook", "show") == {"students": []}
    assert "no students yet" in refusal("logbook", "show", "Ann")
    assert not logbook_file().exists()


def test_renaming_joins_two_students_and_forgetting_leaves_no_trace():
    logbook = Logbook()
    entries = [entry(1, student="Zebedee Qux"), entry(2, student="Zebede"), entry(3, student="Bo")]
    logbook.add(entries)
    hgsim("logbook", "rename", "zebede", "ZEBEDEE Qux")
    assert logbook.add(entries) == 0
    assert [(it.name, it.attempts) for it in logbook.students()] == [("Bo", 1), ("ZEBEDEE Qux", 2)]
    assert "did you mean 'bo'" in refusal("logbook", "forget", "Bob")
    hgsim("logbook", "forget", "zebedee qux")
    assert [each.name for each in logbook.students()] == ["Bo"]
    stored = b"".join(path.read_bytes() for path in logbook_file().parent.iterdir())
    assert b"zebede" not in stored.lower()


def test_names_stay_text_in_a_spreadsheet():
    names = ["=1+1", "+1", "-1", "@SUM(A1)", "007", "\N{FULLWIDTH EQUALS SIGN}2", 'Jörg "J"; =1']
    Logbook().add(entry(number, student=name) for number, name in enumerate(names))
    hgsim("logbook", "export", "--csv", "school.csv")
    with Path("school.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["student"] for row in rows] == [*(f"'{name}" for name in names[:-1]), names[-1]]
    assert (rows[0]["passed"], float(rows[0]["target_distance_m"])) == ("yes", 20)
    assert "name another" in refusal("logbook", "export", "--csv", logbook_file())


def test_only_a_pass_with_no_caveat_counts():
    Path("hard.yaml").write_text(SHORT_FINAL)
    lessons, logbook = {"hard": load_scenario("hard.yaml")}, Logbook()
    tries = [{"passed": False}, {"caveat": "with the instructor"}]
    logbook.add(entry(n, scenario="hard", **it) for n, it in enumerate(tries))
    assert progress_in(lessons, logbook.results("Ann")).next_lesson == "hard"
    logbook.add([entry(9, days=2, scenario="hard")])
    progress = progress_in(lessons, logbook.results("ann"))
    assert (progress.next_lesson, progress.lessons[0].attempts) == (None, 3)
    assert progress.lessons[0].passed_on == date(2026, 3, 4)


@pytest.mark.parametrize(
    ("flown", "caveat"),
    [
        ({}, ""),
        ({"assist": 0.2}, ""),
        ({"assist": 0.6}, "with more assist than the lesson's 0.5"),
        ({"dynamics": "point_mass"}, "with more assist than the lesson's 0.5"),
        ({"source": "neutral"}, "with nobody at the controls"),
        (
            {"source": "instructor", "assist": 1},
            "with the instructor and more assist than the lesson's 0.5",
        ),
    ],
)
def test_the_entry_and_the_report_give_one_reason_why_a_pass_does_not_count(flown, caveat):
    Path("hard.yaml").write_text(f"{SHORT_FINAL}assist: 0.5\n")
    ((attempt, it),) = assess_all(recorded({"scenario": "hard.yaml", "student": "Ann"} | flown))
    assert (it.passed, it.caveat, entry_for(attempt, it).caveat) == (True, caveat, caveat)
    assert ("does not count" in it.lesson_result) == bool(caveat)


def test_a_lessons_assist_is_remembered_through_several_changes():
    lesson = load_scenario("linked_turns")
    lowered = lesson.overridden({"assist": 0}).overridden({"assist": lesson.assist})
    assert not lowered.has_too_much_assist
    assert lowered.overridden({"assist": 1}).overridden({"assist": 0.95}).has_too_much_assist


def test_help_on_the_run_alone_is_help():
    def flying_source(now):
        return "rig" if now.agl_m > 0 or now.time_s > 1.5 else "instructor"

    ((_, it),) = assess_all(recorded({"scenario": "first_glide", "source": flying_source}))
    assert (it.flown_by, it.caveat) == (["rig"], "with the instructor")


def test_an_air_start_does_not_pass_a_launch():
    ((_, it),) = assess_all(recorded({"scenario": "first_glide", "air_start": 30}))
    assert [each.advice for each in it.criteria if each.verdict != "pass"] == [
        "no launch was flown"
    ]


def test_a_reflight_is_no_new_attempt(days):
    shutil.copytree(days / "a", "flights/flown")
    hgsim("refly", "flights/flown", "--record", "flights/copy")
    assert len(report("debrief", "flights")["flights"]) == 1
    hgsim("refly", "flights/flown", "--wind", 1, "--record", "flights/varied")
    imported = hgsim("logbook", "import", "flights")
    assert "Attempts added: 1. In the logbook already: 0." in imported.stdout
    assert imported.stderr.count("is a re-flight") == 2


def test_a_faulty_course_hides_no_attempt():
    Logbook().add([entry()])
    save_school(School(course="nowhere"))
    shown = hgsim("logbook", "show", "Ann")
    assert ("nowhere" in shown.stderr, "first_glide" in shown.stdout) == (True, True)


def test_a_week_counts_only_the_students_own_flying():
    helped = {"caveat": "with the autopilot", "ended_by_helper": True}
    crash = {"outcome": "crash", "passed": False, "figures": {"target_distance_m": 100}}
    logbook = Logbook()
    logbook.add([entry(1, 1, **crash), entry(2, 2), entry(3, 3, **helped), entry(4, 15, **helped)])
    first, later = weeks_in(logbook.results("Ann"))
    assert (first.monday, first.attempts, later.monday) == (date(2026, 3, 2), 3, date(2026, 3, 16))
    assert (first.soft_share, first.passed_share, first.target_distance_m) == (0.5, 0.5, 60)
    assert (later.soft_share, later.passed_share) == (None, None)
