"""A school day at the station: the logbook, the course and the units."""

import pytest
from playwright.sync_api import expect

from hg_sim.config.catalogue import COURSES
from hg_sim.config.school import School, load_school, save_school
from hg_sim.training.logbook.store import Logbook, logbook_file
from support.browser import opened
from support.graph import flying
from support.logbooks import add_short_final, entry
from support.sockets import free_port
from support.station import MARKUP, TABLET, choose, next_student, press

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
    options = "--pilot", "manual", "--speed", 4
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
    options = "short_final", "--student", "Ann", "--speed", 4
    with flying(tmp_path, *options, port=free_port()) as (flight, probe):
        probe.status()
        with opened(browser, f"{flight.url}/instructor", TABLET) as page:
            expect(page.locator(".landings .row-of")).to_contain_text("Soft landing, passed")
            expect(page.locator("header .faults")).to_contain_text("is damaged")
            next_student(page, "Bo", "80")
            expect(page.locator(".student")).to_have_text("Bo")
    assert f"hgsim logbook import {flight.bag}" in flight.output
    assert logbook_file().read_text() == "My students\n" * 500
