"""A school day, with a simulator for each test: the logbook, the course, a rig and a restart."""

import contextlib

import pytest
from playwright.sync_api import expect

from hg_common import topics
from hg_common.messages import control_of
from hg_sim.config.catalogue import COURSES
from hg_sim.config.school import School, load_school, save_school
from hg_sim.training.logbook.store import Logbook, logbook_file
from support.browser import on_stage, opened
from support.graph import flying
from support.logbooks import add_short_final, entry
from support.ptys import BAR_INPUT, PtyDevice
from support.rigs import write_rig
from support.sockets import free_port
from support.station import MARKUP, TABLET, choose, next_student, press
from support.waiting import wait_for

SMALL_OR_OVERLAPPING = """() => {
    const targets = "a[href], button, .q-field, .q-toggle, .q-slider, hg-map";
    const width = document.documentElement.clientWidth;
    const all = [...document.querySelectorAll(targets)]
        .filter((each) => each.checkVisibility())
        .map((each) => [each.textContent || each.className, each.getBoundingClientRect()]);
    const cross = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    return all
        .filter(([, box], at) => box.height < 43.5 || box.right > width
            || all.slice(0, at).some(([, other]) => cross(box, other)))
        .map(([name]) => name);
}"""


@pytest.fixture
def school():
    add_short_final()
    COURSES.user_folder.mkdir()
    (COURSES.user_folder / "ours.yaml").write_text(
        "lessons: [first_glide, short_final, spot_landing]"
    )
    save_school(School(course="ours"))
    Logbook().add([entry(1, student=MARKUP), entry(2, days=-14, student=MARKUP, passed=False)])


def test_a_day_with_a_restart_at_lunch(browser, school, tmp_path):
    for half in ("morning", "afternoon"):
        (tmp_path / half).mkdir()
    options = "--pilot", "manual"
    with flying(tmp_path / "morning", *options, port=free_port()) as (flight, probe):
        probe.status()
        with opened(browser, f"{flight.url}/instructor", TABLET) as page:
            choose(page, "From the logbook", MARKUP)
            expect(page.get_by_label("Mass with harness")).to_have_value("70")
            expect(page.locator(".progress a")).to_have_text(f"{MARKUP}: 1 of 3 lessons passed")
            press(page, "Next: short_final")  # which is for the student whose progress is shown
            expect(page.locator(".student")).to_have_text(MARKUP)
            expect(page.locator(".task")).to_contain_text("Glide the last 8 m down")
            expect(page.get_by_role("status")).to_have_text("paused")
            press(page, "Autopilot")
            press(page, "Start")
            expect(page.locator(".landings .row-of")).to_contain_text("passed, with the autopilot")
            expect(page.locator(".landings .group")).to_have_text(f"{MARKUP}: 0 soft of 0")

            press(page, "Reset")  # which is held, and so is nobody's attempt
            next_student(page, "Bo", "80")
            expect(page.locator(".student")).to_have_text("Bo")
            with page.expect_popup() as debrief:
                page.get_by_role("link", name="Debrief the last flight").click()
            expect(debrief.value.locator(".flight h2")).to_contain_text(
                f"{MARKUP}, with the autopilot"
            )
            probe.held["rig"] = {"axes": [0, 0]}
            press(page, "Start")
            expect(page.locator(".landings .group").first).to_have_text("Bo: 0 soft of 1")

    with flying(tmp_path / "afternoon", *options, port=free_port()) as (flight, probe):
        probe.status()
        with opened(browser, f"{flight.url}/instructor", TABLET) as page:
            rows = page.locator(".landings .row-of")
            expect(rows).to_have_count(2)
            for size in ((390, 844), (768, 1024), (1024, 768), (1920, 1080)):
                page.set_viewport_size({"width": size[0], "height": size[1]})
                assert page.evaluate(SMALL_OR_OVERLAPPING) == []

            choose(page, "Units", "ft, mph, lb")
            expect(page.locator("header")).to_contain_text("176.4 lb")
            assert load_school() == School(units="imperial", course="ours")
            expect(rows.first).to_contain_text("mph")
            with page.expect_popup() as debrief:
                rows.first.click()
            expect(debrief.value.locator(".flight h2")).to_contain_text("Bo")
            expect(debrief.value.locator(".criteria")).to_contain_text("at most 6.71 mph")
            with page.expect_popup() as student:
                page.locator(".landings .group").last.click()
            expect(student.value.locator("h1")).to_have_text(MARKUP)
            expect(student.value.locator("header")).to_contain_text(
                "The next lesson is short_final"
            )
            expect(student.value.locator("figure")).to_have_count(4)
            next_student(page, " bo ", "154")
            expect(page.locator(".student")).to_have_text("Bo")
            assert probe.setup()["scenario"]["pilot_mass_kg"] == pytest.approx(69.85)


def test_with_a_damaged_logbook_the_day_goes_on(browser, school, tmp_path):
    logbook_file().write_text("My students\n" * 500)
    options = "short_final", "--student", "Ann"
    with flying(tmp_path, *options, port=free_port()) as (flight, probe):
        probe.status()
        with opened(browser, f"{flight.url}/instructor", TABLET) as page:
            expect(page.locator(".landings .row-of")).to_contain_text("Soft landing, passed")
            expect(page.locator("header .faults")).to_contain_text("is damaged")
            next_student(page, "Bo", "80")
            expect(page.locator(".student")).to_have_text("Bo")
    assert f"hgsim logbook import {flight.bag}" in flight.output
    assert logbook_file().read_text() == "My students\n" * 500


def test_a_student_on_a_two_axis_bar_is_centred_launched_and_listed(browser, tmp_path):
    two_axes = {key: BAR_INPUT[key] for key in ("format", "pitch", "roll")}
    options = "first_glide", "--rig", write_rig(tmp_path, bar={"input": two_axes})
    with (
        PtyDevice(tmp_path / "bar", b"560,580\r\n") as bar,
        flying(tmp_path, *options, port=free_port()) as (flight, probe),
    ):
        probe.next(topics.CONTROL, lambda joy: control_of(joy).roll > 0.05)
        probe.status()
        with opened(browser, f"{flight.url}/instructor", TABLET) as page:
            expect(page.locator(".devices .ok")).to_contain_text("bar: ")
            next_student(page, MARKUP, "75")
            expect(page.get_by_label("Name")).to_be_empty()
            probe.next(topics.CONTROL, lambda joy: control_of(joy).roll == 0)
            press(page, "Start")
            probe.status(lambda now: now["agl_m"] > 3)
            bar.line = b"0,580\r\n"
            expect(page.locator(".landings .group")).to_contain_text(f"{MARKUP}: 0 soft of 1")
            with page.expect_popup() as debrief:
                page.get_by_role("link", name="Debrief the last flight").click()
            expect(debrief.value.locator("header li").first).to_contain_text("a crash")
            expect(debrief.value.locator(".flight h2")).to_contain_text(MARKUP)
            bar.unplug()
            expect(page.locator(".devices .error")).to_contain_text("bar: ")
            expect(page.locator("header .faults")).to_be_in_viewport()
            press(page, "Reset")
            press(page, "Start")
            expect(page.get_by_role("alert")).to_contain_text("not started, since bar is dead")
            assert probe.fly_on(1)["phase"] == "standing"
            bar.plug()
            expect(page.locator("header .faults")).to_be_hidden()


def test_both_pages_come_back_by_themselves_after_a_restart(browser, tmp_path):
    port = free_port()
    with contextlib.ExitStack() as pages:
        with flying(tmp_path, "--wing", "sport", "--no-record", port=port) as (flight, probe):
            probe.status()
            cockpit = pages.enter_context(opened(browser, flight.url))
            station = pages.enter_context(opened(browser, f"{flight.url}/instructor"))
            expect(station.locator("header")).to_contain_text("sport with")
            span_m = on_stage(cockpit, "(stage) => stage.glider.spanM")
        assert (flight.process.returncode, "killed" in flight.output) == (0, False)
        expect(cockpit.locator("#notice")).to_contain_text("Waiting for the simulator")

        (tmp_path / "again").mkdir()
        with flying(tmp_path / "again", "first_glide", "--wing", "atlas", "--no-record", port=port):
            expect(station.locator("header")).to_contain_text("atlas with")
            wait_for(lambda: on_stage(cockpit, "(stage) => stage.glider.spanM") != span_m)
