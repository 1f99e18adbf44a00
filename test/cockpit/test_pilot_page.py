"""The pilot's page in Chromium, flying a real graph."""

import re

import pytest
from playwright.sync_api import expect

from hg_common import topics
from hg_common.messages import control_of
from support.browser import on_stage, opened
from support.pilot_page import connected
from support.waiting import wait_for

DRAWN_BANK_DEG = """({ glider }) => {
    const left = glider.position.clone().set(0, 1, 0).applyQuaternion(glider.wing.quaternion);
    return Math.asin(left.z) * 180 / Math.PI;
}"""
# Chromium cannot be given a gamepad, so this stands in for its list of them.
JOYSTICK = """
    window.pad = { id: "<b>Bar</b>", mapping: "", axes: [0.1, 0, -0.2], buttons: [] };
    navigator.getGamepads = () => [null, pad];"""


def obeyed(probe, condition):
    return probe.next(topics.FLIGHT_CONTROL, lambda joy: condition(control_of(joy)))


@pytest.fixture(autouse=True)
def _stop_listening(probe):
    probe.heard(topics.FLIGHT_CONTROL)
    yield
    probe.forget(topics.FLIGHT_CONTROL)


def test_a_flight_by_keyboard_from_launch_to_landing_card(browser, url, probe, begin):
    begin("first_glide")
    assert probe.setup()["scenario"]["site"]["name"] == "training_hill"
    with opened(browser, url) as page:
        connected(page)
        page.keyboard.down("Space")
        probe.status(lambda now: now["phase"] == "flying" and now["agl_m"] > 3)
        page.keyboard.up("Space")

        page.keyboard.down("d")
        probe.status(lambda now: now["bank_deg"] > 6)
        page.keyboard.up("d")
        expect(page.locator("#flight-line")).to_contain_text(re.compile(r"bank \d+° right"))
        wait_for(lambda: on_stage(page, DRAWN_BANK_DEG) > 5)
        page.keyboard.down("x")
        probe.status(lambda now: abs(now["bank_deg"]) < 2)
        page.keyboard.up("x")
        page.keyboard.down("s")

        card = page.locator("#result")
        expect(card.get_by_role("heading")).to_have_text(re.compile("Hard landing|Crash"))
        expect(card).to_contain_text("There was no flare")
        page.keyboard.press("r")
        expect(card).to_be_hidden()
        probe.status(lambda now: now["phase"] == "standing" and not now["paused"])


def test_keys_walk_turn_and_pause(browser, url, probe, begin):
    begin("first_glide")
    with opened(browser, url) as page:
        connected(page)
        page.keyboard.down("k")
        probe.status(lambda now: now["phase"] == "walking")
        page.keyboard.up("k")
        page.keyboard.down("l")
        probe.status(lambda now: now["heading_deg"] > 280)
        page.keyboard.up("l")
        page.keyboard.press("p")
        expect(page.locator("#notice")).to_have_text("Paused")


def test_an_idle_page_only_watches_a_key_takes_over_and_lost_focus_lets_go(
    browser, url, probe, begin
):
    begin("thermal_centring", "auto")
    with opened(browser, url, script=JOYSTICK) as page:
        connected(page)
        page.mouse.move(100, 100)
        page.keyboard.press("c")
        opened_s = probe.status()["time_s"]
        now = probe.status(lambda now: now["time_s"] > opened_s + 1.5)
        assert (now["pilot"], now["source"]) == ("auto", "autopilot")

        page.keyboard.down("s")
        probe.status(lambda now: (now["pilot"], now["source"]) == ("manual", "keyboard"))
        obeyed(probe, lambda control: control.pitch == -1)
        page.evaluate("dispatchEvent(new Event('blur'))")
        obeyed(probe, lambda control: control.pitch == 0)


def test_the_other_roll_mode_and_the_mouse_as_a_bar(browser, url, probe, begin):
    begin("thermal_centring")
    with opened(browser, url, size=(600, 400)) as page:
        connected(page)
        page.keyboard.down("a")
        obeyed(probe, lambda control: control.roll < 0 and control.weight_shift)
        page.keyboard.press("t")
        obeyed(probe, lambda control: control.roll < 0 and not control.weight_shift)
        page.keyboard.up("a")

        page.keyboard.press("m")
        page.mouse.move(300, 200)
        page.mouse.move(370, 270)  # half of the travel, which is 0.7 of the height
        joy = obeyed(probe, lambda control: control.roll > 0.4)
        assert joy.header.frame_id == "mouse"
        assert control_of(joy).axes[:2] == pytest.approx((-0.5, 0.5))


def test_a_joystick_bar_is_calibrated_once_and_takes_over_when_moved(browser, url, probe, begin):
    begin("thermal_centring", "auto")
    with opened(browser, url, size=(900, 600), script=JOYSTICK) as page:
        page.get_by_role("button", name="Options").dispatch_event("click")
        page.get_by_role("button", name="Calibrate a stick").dispatch_event("click")
        rest, pushed, pulled = [0.1, 0, -0.2], [0.7, 0, -0.2], [-0.1, 0, -0.2]
        for axes in (rest, pushed, pulled, [0.1, 0, 0.6], [0.1, 0, -0.6]):
            page.evaluate("(axes) => { pad.axes = axes; }", axes)
            page.get_by_role("button", name="Next").dispatch_event("click")
        expect(page.locator("#calibrating")).to_contain_text("remembered for <b>Bar</b>")

        page.reload()
        connected(page)
        assert probe.status()["pilot"] == "auto"
        page.evaluate("pad.axes = [0, 0, -0.6]")  # half pulled in, and fully right
        joy = obeyed(probe, lambda control: control.roll == 1 and control.weight_shift)
        assert joy.header.frame_id == "joystick_bar"
        assert control_of(joy).pitch == pytest.approx(-0.5, abs=0.02)


def test_a_student_on_a_joystick_bar_keeps_control_and_centre_through_a_reload(
    browser, url, probe, begin
):
    begin("thermal_centring")
    with opened(browser, url, script=JOYSTICK) as page:
        obeyed(probe, lambda control: 0.05 < control.roll < 0.1)
        page.evaluate("import('/_web/input/stick.js').then(({ Stick }) => new Stick().recentre())")
        page.reload()
        connected(page)
        page.evaluate("pad.axes[1] = -0.1")
        assert control_of(obeyed(probe, lambda control: control.pitch > 0)).roll == 0


def test_opening_the_options_lets_go_of_the_mouse(browser, url, probe, begin):
    begin("thermal_centring")
    with opened(browser, url, size=(600, 400)) as page:
        connected(page)
        page.keyboard.press("m")
        page.mouse.move(300, 200)
        page.mouse.move(450, 50)
        obeyed(probe, lambda control: control.axes[:2] == (1, 1))
        page.get_by_role("button", name="Options").click()
        probe.status(lambda now: now["source"] == "neutral")
        page.keyboard.press("Escape")
        page.mouse.move(300, 270, steps=2)
        obeyed(probe, lambda control: control.pitch == -0.5)


def test_a_hidden_page_does_not_fly_on_with_the_sticks_last_position(browser, url, probe, begin):
    begin("thermal_centring")
    # Headless Chromium never hides a page.
    hide = """(hidden) => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    with opened(browser, url, script=JOYSTICK) as page:
        probe.status(lambda now: now["source"] == "joystick_bar")
        page.evaluate(hide, True)
        probe.status(lambda now: now["source"] == "neutral")
        page.evaluate(hide, False)
        probe.status(lambda now: now["source"] == "joystick_bar")


def test_a_flying_key_is_enough_to_start_the_sound(browser, url, begin):
    begin("first_glide")
    counted = "AudioContext = class extends AudioContext { made = (window.sounding = true); };"
    with opened(browser, url, script=counted) as page:
        connected(page)
        page.keyboard.press("w")
        assert page.evaluate("window.sounding")


def test_every_overlay_can_be_switched_off_for_good(browser, url, begin):
    begin("first_glide", paused=True)
    with opened(browser, url, size=(900, 600)) as page:
        connected(page)
        expect(page.locator("#instrument canvas")).to_have_attribute(
            "aria-label", re.compile(r"vario m/s 0.0 .* altitude m \d+ .* ground km/h 0")
        )
        page.keyboard.press("o")
        for box in page.get_by_role("group", name="Show").get_by_role("checkbox").all():
            box.uncheck()
        page.reload()
        connected(page)
        assert page.locator("body > :visible").evaluate_all("all => all.map(it => it.id)") == [
            "view",
            "buttons",
        ]
