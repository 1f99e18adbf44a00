"""The instructor's page in Chromium, working a real graph."""

import math

import pytest
from playwright.sync_api import expect

from hg_common import topics
from hg_common.messages import control_of, tick_of
from support.browser import on_stage, opened
from support.station import MARKUP, TABLET, choose, next_student, press, slide
from support.waiting import PATIENCE_S, wait_for

WRECKED = "({ glider }) => Boolean(glider.wreck)"
NEXT_STATUS = """({ glider }) => new Promise((heard) => {
    glider.setStatus = (status) => (delete glider.setStatus, heard(status));
})"""
# These two work in the page, since Playwright on a busy machine is slower than the countdown.
NOTE_TEXTS = """(element) => {
    window.texts = [];
    new MutationObserver(() => element.checkVisibility() && texts.push(element.textContent))
        .observe(element, { childList: true, characterData: true, subtree: true });
}"""
CLICK_ONCE_ENABLED = """(button) => {
    new MutationObserver(() => {
        if (button.disabled || window.clicked) return;
        button.click();
        window.clicked = true;
    }).observe(button, { attributeFilter: ["disabled"] });
}"""
LATE_PONG = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
    if (data !== "3") return send.call(this, data);
    setTimeout(() => (send.call(this, data), (window.answered = true)), 8000);
};"""


@pytest.fixture
def station(browser, url):
    with opened(browser, f"{url}/instructor", TABLET) as page:
        expect(page.get_by_label("Pilot mass")).not_to_be_empty()
        yield page


def test_a_change_of_wind_reaches_the_glider(station, probe, begin):
    begin("thermal_centring")
    calm = probe.next(topics.ATMOSPHERE_WIND, lambda wind: tick_of(wind) > probe.setup()["tick"])
    assert math.hypot(calm.vector.x, calm.vector.y) < 0.1
    expect(station.get_by_role("combobox", name="Weather")).to_have_value("calm")
    slide(station, "From", 0.25)
    wait_for(lambda: probe.get("atmosphere", "wind_from_deg") == 90)
    slide(station, "Wind", 0.4)
    wait_for(lambda: probe.get("atmosphere", "wind_ms") == 6)
    expect(station.locator(".weather")).to_contain_text("Launch: 6.0 m/s from 090")
    probe.next(topics.ATMOSPHERE_WIND, lambda w: w.vector.x < -6 and abs(w.vector.y) < 2)
    probe.forget(topics.ATMOSPHERE_WIND)


def test_the_lesson_is_chosen_from_lists(station, probe, begin):
    begin("first_glide")
    choose(station, "Scenario", "spot_landing")
    probe.setup(lambda setup: setup["scenario"]["name"] == "spot_landing")
    expect(station.get_by_role("status")).to_have_text("paused")
    press(station, "Start")
    for label, option in {"Wing": "sport", "Site": "ridge", "Weather": "weak"}.items():
        choose(station, label, option)
    station.get_by_label("Pilot mass").fill("92,5")
    station.keyboard.press("Enter")
    wait_for(lambda: probe.get("flight_model", "pilot_mass_kg") == 92.5)
    press(station, "Reset")
    expect(station.locator("header")).to_contain_text("sport with 92.5 kg at ridge")
    assert probe.setup()["scenario"]["weather"]["name"] == "weak"
    press(station, "Pause")
    probe.status(lambda now: now["paused"])
    press(station, "Resume")
    probe.status(lambda now: not now["paused"])

    choose(station, "Scenario", "spot_landing")  # again, which restores it
    expect(station.locator("header")).to_contain_text("training with 80 kg at flat")
    assert probe.setup()["scenario"]["weather"]["name"] == "breeze"


def test_the_assist_waits_for_reset_and_shows_on_both_pages(browser, url, station, probe, begin):
    begin("first_glide")
    with opened(browser, url) as cockpit:
        shown = station.locator(".assist"), cockpit.locator("#flight-line span").last
        slide(station, "Assist", 0.5)
        wait_for(lambda: probe.get("flight_model", "assist") == 0.5)
        probe.status()
        for each in shown:
            expect(each).to_have_text("assist 1")
        press(station, "Reset")
        for each in shown:
            expect(each).to_have_text("assist 0.5")


def test_both_pages_warn_of_the_bank_and_show_the_crash(browser, url, station, probe, begin):
    begin("spot_landing", paused=True)
    with opened(browser, url) as cockpit:
        warnings = station.locator(".warnings"), cockpit.get_by_role("alert")
        expect(cockpit.locator("#notice")).to_have_text("Paused")
        assert not on_stage(cockpit, WRECKED)
        probe.held["rig"] = {"axes": (0, 1)}
        try:
            probe.call(topics.PAUSE_SERVICE, False)
            probe.status(lambda now: "bank" in now["warnings"])
            probe.call(topics.PAUSE_SERVICE, True)
            for each in warnings:
                expect(each).to_contain_text("Bank too steep: shift your weight left")
            probe.call(topics.PAUSE_SERVICE, False)
            probe.status(lambda now: now["crashed"])
        finally:
            probe.held.clear()
        expect(station.get_by_role("status")).to_have_text("crashed")
        expect(cockpit.locator("#flight-line")).to_contain_text("crashed")
        for each in warnings:
            expect(each).to_be_hidden()
        assert on_stage(cockpit, WRECKED)
        wait_for(lambda: on_stage(cockpit, NEXT_STATUS)["crash_cause"])

        press(station, "Reset")
        expect(station.get_by_role("status")).to_have_text("flying")
        expect(cockpit.locator("#flight-line")).to_contain_text("heading")
        assert not on_stage(cockpit, WRECKED)


def test_a_countdown_that_the_student_sees_ends_in_the_run(browser, url, station, probe, begin):
    begin("first_glide")
    with opened(browser, url) as cockpit:
        expect(cockpit.locator("#flight-line")).to_contain_text("hands off")
        timer = cockpit.get_by_role("timer", include_hidden=True)
        expect(station.get_by_role("button", name="Count down")).to_be_enabled()
        station.get_by_role("button", name="Stop").evaluate(CLICK_ONCE_ENABLED)
        press(station, "Count down")
        station.wait_for_function("window.clicked")
        stopped_s = probe.status()["time_s"]
        assert probe.status(lambda now: now["time_s"] > stopped_s + 6)["phase"] == "standing"
        expect(timer).to_be_hidden()

        timer.evaluate(NOTE_TEXTS)
        station.get_by_role("status").evaluate(NOTE_TEXTS)
        press(station, "Count down")
        probe.status(lambda now: now["phase"] == "flying")
        cockpit.wait_for_function("texts.some((text) => /^[2-5]$/.test(text))", polling=50)
        station.wait_for_function("texts.some((text) => /^start in [1-5]$/.test(text))")
        expect(timer).to_be_hidden()


def test_the_next_student_waits_in_the_air_until_started(browser, url, station, probe, begin):
    begin("spot_landing", "auto")
    next_student(station, "Ann", "heavy")
    expect(station.get_by_role("alert")).to_contain_text("mass")
    expect(station.get_by_label("Name")).to_have_value("Ann")

    next_student(station, MARKUP, "70")
    setup = probe.setup(lambda setup: setup["student"] == MARKUP)
    expect(station.locator(".student")).to_have_text(MARKUP)
    with opened(browser, url) as cockpit:
        expect(cockpit.locator("#flight-line")).to_contain_text(MARKUP)
    held = probe.status()
    assert (held["paused"], held["pilot"]) == (True, "manual")
    assert (round(held["time_s"] * 120), setup["scenario"]["pilot_mass_kg"]) == (setup["tick"], 70)
    choose(station, "Scenario", "thermal_centring")
    probe.setup(lambda setup: setup["scenario"]["name"] == "thermal_centring")
    expect(station.locator(".q-field .q-spinner")).to_have_count(0)
    assert (probe.setup()["tick"], probe.setup()["scenario"]["pilot_mass_kg"]) == (
        setup["tick"],
        70,
    )
    assert probe.status()["paused"]
    press(station, "Start")
    probe.status(lambda now: now["time_s"] > held["time_s"] + 0.5)
    hold = station.get_by_role("switch", name="Hold air starts")
    expect(hold).to_be_checked()
    hold.click()
    expect(hold).not_to_be_checked()


def test_the_controls_are_taken_and_given_back(browser, url, station, probe, begin):
    begin("thermal_centring")
    with opened(browser, url) as cockpit:
        expect(cockpit.locator("#flight-line")).to_contain_text("hands off")
        cockpit.keyboard.down("s")
        probe.status(lambda now: now["source"] == "keyboard")
        press(station, "Instructor")
        expect(cockpit.locator("#notice")).to_have_text("The instructor has the controls.")
        pad = station.locator("hg-pad")
        expect(pad).to_be_visible()
        pad_box, map_box = pad.bounding_box(), station.locator("hg-map").bounding_box()
        assert pad_box["y"] >= map_box["y"] + map_box["height"] or (
            pad_box["x"] >= map_box["x"] + map_box["width"]
        )
        pad.hover(position={"x": 150, "y": 100})
        station.mouse.down()
        joy = probe.next(topics.FLIGHT_CONTROL, lambda joy: control_of(joy).roll > 0.4)
        assert (joy.header.frame_id, control_of(joy).pitch) == (
            "instructor",
            pytest.approx(0, abs=0.02),
        )
        station.mouse.up()
        probe.forget(topics.FLIGHT_CONTROL)

        press(station, "Student")
        probe.status(lambda now: now["source"] == "keyboard")
        expect(pad).to_be_hidden()
        press(station, "Autopilot")
        given_s = probe.status(lambda now: now["source"] == "autopilot")["time_s"]
        assert probe.status(lambda now: now["time_s"] > given_s + 1)["source"] == "autopilot"


def test_only_the_page_that_took_the_controls_holds_them(browser, url, station, probe, begin):
    begin("thermal_centring")
    with opened(browser, f"{url}/instructor", TABLET) as tablet:
        expect(tablet.get_by_label("Pilot mass")).not_to_be_empty()
        press(tablet, "Instructor")
        probe.status(lambda now: now["source"] == "instructor")
        tablet.evaluate("for (const until = Date.now() + 1500; Date.now() < until; );")
        stalled_s = probe.status()["time_s"]
        probe.status(lambda now: now["time_s"] > stalled_s and now["source"] == "instructor")
        expect(station.locator("hg-pad")).to_be_hidden()
    probe.status(lambda now: now["source"] == "neutral")
    expect(station.get_by_role("button", name="Student", exact=True, pressed=True)).to_be_visible()


@pytest.mark.survey
def test_a_page_that_answers_a_ping_late_still_works_its_buttons(browser, url, probe, begin):
    begin("first_glide")
    with opened(browser, f"{url}/instructor", TABLET, script=LATE_PONG) as page:
        page.wait_for_function("window.answered", timeout=2000 * PATIENCE_S)
        press(page, "Pause")
        probe.status(lambda now: now["paused"])
