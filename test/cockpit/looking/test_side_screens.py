"""Several screens that show one view."""

import contextlib

import numpy as np
import pytest
from playwright.sync_api import expect

from support.browser import on_stage, opened
from support.looking import (
    LESSON,
    LOOKS_DOWN_DEG,
    PROJECT,
    off_centre,
    tracking,
    wait_for_the_turn,
    without_scenery,
)
from support.waiting import wait_for

SHOWN_S = """async () => (await import("/_web/scene/light.js")).light.uTime.value"""


def test_side_screens_join_in_a_bank_and_with_a_tracker(browser, url, probe, base_leg):
    edges = """({ eye }) => [-1, 1].map((across) => [-1, 1].map((up) =>
        eye.position.clone().set(across, up, 0.99).unproject(eye).toArray()))"""
    with contextlib.ExitStack() as stack:
        left, middle, right = pages = [
            stack.enter_context(without_scenery(browser, f"{url}/?yaw={yaw}&fov=60", chase=yaw > 0))
            for yaw in (-60, 0, 60)
        ]
        wait_for_the_turn(middle, base_leg)
        # With a level view, the field is in the middle of the right screen however low it lies.
        stack.enter_context(tracking(probe, base_leg.right_deg - 60, LOOKS_DOWN_DEG, left_m=0.1))
        wait_for(lambda: abs(on_stage(right, PROJECT, base_leg.field_m)[0][0]) < 0.5)
        assert off_centre(left, base_leg.field_m) > 1 < off_centre(middle, base_leg.field_m)

        def widest_gap_m():
            """Between the corners that should meet, 30 m from the eye."""
            corners_m = np.array([on_stage(page, edges) for page in pages])
            return np.abs(corners_m[:-1, 1] - corners_m[1:, 0]).max()

        wait_for(lambda: widest_gap_m() < 0.001)
        assert len({page.evaluate(SHOWN_S) for page in pages}) == 1  # so clouds and grass join too


def test_a_bad_address_says_what_is_wrong(browser, url):
    faults = """async (queries) => {
        const { screenOf } = await import("/_web/screen.js");
        return queries.map((query) => screenOf(query).fault);
    }"""
    with opened(browser, f"{url}/?yaw=<b>left</b>") as page:
        expect(page.get_by_role("alert")).to_contain_text(
            'yaw must be a number of degrees from -180 to 180, and not "<b>left</b>"'
        )
        assert all(page.evaluate(faults, ["yaw=", "yaw=181", "fov=0", "fov=180", "fov=NaN"]))
        assert not any(page.evaluate(faults, ["", "yaw=-180&fov=150", "yaw=+22.5", "fov=10"]))


def test_pages_show_the_same_moment_whatever_their_clocks_and_delays(browser, url):
    """One page is quick. One opens later, and is busy. One is on a poor network, and trails."""
    play = """async ([frames, clockS, displayHz]) => {
        const playback = new (await import("/_web/playback.js")).Playback();
        const clock = new (await import("/_web/server_clock.js")).ServerClock();
        return Array.from({ length: 7 * displayHz }, (_, shown) => {
            while (frames[0][2] <= shown / displayHz) {
                const [tick, posted_s, cameS] = frames.shift();
                const pose = { feet_m: [0, 0, 0], orientation: [0, 0, 0, 1], pitch: 0, roll: 0 };
                clock.onStamp(posted_s, cameS + clockS);
                playback.add({ flight: 1, tick, posted_s, ...pose });
            }
            return playback.at(clock.at(shown / displayHz + clockS))?.timeS;
        }).slice(5 * displayHz);
    }"""
    random, ticks = np.random.default_rng(3), np.arange(0, 960, 2)
    posted_s = ticks / 120 + random.uniform(0, 0.004, len(ticks))

    def shown_s(page, opened_s, clock_s, display_hz, most_delay_s):
        came_s = np.maximum.accumulate(posted_s + random.uniform(0, most_delay_s, len(ticks)))
        frames = np.column_stack([ticks, posted_s + 86400, came_s])[posted_s >= opened_s]
        times_s = page.evaluate(play, [frames.tolist(), clock_s, display_hz])
        return np.array(times_s[:: display_hz // 30])

    with opened(browser, url) as page:
        quick_s = shown_s(page, 0, 500, 120, 0.001)
        busy_s = shown_s(page, 2.5, -2.5, 30, 0.02)
        remote_s = shown_s(page, 0, 7, 60, 0.08)
    assert np.abs(busy_s - quick_s).max() < 0.002
    assert np.diff(remote_s) == pytest.approx(1 / 30, rel=0.1)


def test_a_side_screen_shows_only_the_view_and_never_flies(browser, url, probe, begin):
    spy = """
        window.sent = [];
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (text) { sent.push(text); send.call(this, text); };
        AudioContext = function () { throw new Error("a side screen makes no sound"); };"""
    shown = """() => [...document.querySelectorAll("[data-switch], button, p, #view")]
        .filter((it) => it.checkVisibility()).map((it) => it.id)"""
    begin(LESSON, pilot="auto")
    with opened(browser, f"{url}/?yaw=60", script=spy) as page:
        expect(page.locator("#task")).to_contain_text("Approach circuit")
        page.mouse.click(100, 100)
        for key in "wrpo":
            page.keyboard.down(key)
        count = page.evaluate("sent.length")
        wait_for(lambda: page.evaluate("sent.length") > count)
        assert page.evaluate(shown) == ["view"]
        assert set(page.evaluate("sent")) == {'{"hands":null,"grab":false,"seen":true}'}
    assert probe.status()["pilot"] == "auto"


def test_live_screens_stay_in_step(browser, url, begin):
    """Nothing is drawn, so that the pages keep a display's pace on a machine with no card."""
    record = """async () => {
        const { stage } = await import("/_web/pilot.js");
        window.shown = [];
        stage.draw = (pose, nowS) => shown.push([performance.timeOrigin / 1000 + nowS, pose.timeS]);
        setInterval(drawFrame, 16);
    }"""
    begin("first_glide")
    with opened(browser, url) as first, opened(browser, f"{url}/?yaw=60") as second:
        for page in (first, second):
            page.evaluate(record)

        def are_in_step():
            ours, theirs = (
                np.array(page.evaluate(f"shown.slice(-{count})")).reshape(-1, 2)
                for page, count in ((first, 30), (second, 120))
            )
            if len(theirs) < 120 or len(set(ours[:, 1])) < 30:  # a page that has stopped agrees too
                return False
            gaps_s = np.interp(ours[:, 0], *theirs.T) - ours[:, 1]
            return np.median(np.abs(gaps_s)) < 0.003

        wait_for(are_in_step)
