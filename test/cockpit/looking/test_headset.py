"""The pilot's page in an emulated headset."""

import contextlib
import math

import numpy as np
import pytest
from playwright.sync_api import expect

from hg_common.rotations import about_x, about_y, compose
from support.browser import emulated_headset, on_stage, opened
from support.looking import (
    PROJECT,
    off_centre,
    show_scenery,
    wait_for_the_turn,
    without_scenery,
)
from support.waiting import wait_for

BLACK = [0, 0, 0]
WIDTH_PX = "({ renderer }) => renderer.domElement.width"


@contextlib.contextmanager
def in_headset(browser, url):
    with without_scenery(browser, url, size=(320, 160), script=emulated_headset()) as page:
        # The wearer is neither at the room's origin nor facing its front.
        page.evaluate("headset.position.set(1, 1.2, -2)")
        turn_head(page, 0, 0)
        page.get_by_role("button", name="Headset").click()
        wait_for(
            lambda: on_stage(page, "({ headset }) => headset.visible && !headset.veil.visible")
        )
        yield page


def turn_head(page, right_deg, up_deg):
    turn = compose(about_y(math.radians(140 - right_deg)), about_x(math.radians(up_deg)))
    page.evaluate("(turn) => { headset.quaternion.set(...turn); }", turn)


def words_in_headset(page, panel):
    words = "({ headset }, name) => headset[name].paragraphs.map((it) => it.words).join('\\n')"
    return on_stage(page, words, panel).replace("\u00a0", " ")


def share_of_colour(page, colour):
    """How much of the left eye's picture has this colour, and how much of the right eye's."""
    count = """({ renderer }, colour) => {
        const gl = renderer.getContext();
        const [width, height] = [gl.drawingBufferWidth / 2, gl.drawingBufferHeight];
        return [0, width].map((left) => {
            const bytes = new Uint8Array(4 * width * height);
            gl.readPixels(left, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
            const matches = (_, at) => at % 4 === 0
                && colour.every((value, part) => Math.abs(bytes[at + part] - value) < 12);
            return bytes.filter(matches).length / (width * height);
        });
    }"""
    return np.array(on_stage(page, count, colour))


def test_only_a_browser_with_a_headset_has_the_button(browser, url):
    with opened(browser, url) as page:
        assert not page.evaluate("navigator.xr.isSessionSupported('immersive-vr')")
        expect(page.get_by_role("button")).to_have_text(["Options"])


def test_a_headset_that_fails_to_start_says_so_and_leaves_the_view(browser, url):
    fail = """() => {
        const { prototype } = WebGL2RenderingContext;
        prototype.makeXRCompatible = () => Promise.reject(new Error("No card"));
    }"""
    with without_scenery(browser, url, script=emulated_headset()) as page:
        width = on_stage(page, WIDTH_PX)
        page.evaluate("() => { const nowMs = performance.now(); performance.now = () => nowMs; }")
        page.evaluate(fail)
        page.get_by_role("button", name="Headset").click()
        expect(page.locator("#notice")).to_have_text("The headset did not start: No card")
        assert page.evaluate("!headset.activeSession")
        assert on_stage(page, WIDTH_PX) == width > 0


def test_a_headset_turns_the_view_to_the_field_and_leaves_the_page_as_it_was(
    browser, url, base_leg
):
    shadow = """async ({ renderer }) => {
        const { light } = await import("/_web/scene/light.js");
        const target = light.uWingShadow.value.renderTarget;
        const bytes = new Uint8Array(4 * target.width * target.height);
        renderer.readRenderTargetPixels(target, 0, 0, target.width, target.height, bytes);
        return bytes.filter((value, at) => at % 4 === 3 && value).length;
    }"""
    face_m = """({ glider }) => glider.airframe.children.at(-1)
        .getWorldPosition(glider.position.clone()).toArray()"""
    with in_headset(browser, url) as page:
        wait_for_the_turn(page, base_leg)
        assert (off_centre(page, base_leg.field_m) > 1).tolist() == [True, True]
        # The instrument is in both eyes, at different places, and near enough to be read.
        instrument_m = on_stage(page, face_m)
        in_left, in_right = on_stage(page, PROJECT, instrument_m)
        assert (off_centre(page, instrument_m) < 0.9).all()
        assert in_left[0] > in_right[0] + 0.05
        assert math.dist(instrument_m, on_stage(page, "(it) => it.headset.headM.toArray()")) < 0.9
        assert "fly downwind" in words_in_headset(page, "beside")
        assert words_in_headset(page, "ahead") == "Paused"

        turn_head(page, base_leg.right_deg, base_leg.up_deg)
        assert (off_centre(page, base_leg.field_m) < 0.15).all()
        shadow_pixels = on_stage(page, shadow)
        assert (share_of_colour(page, BLACK) > 0.3).all()
        show_scenery(page, True)
        assert (share_of_colour(page, BLACK) < 0.01).all()
        show_scenery(page, False)

        # The trigger makes this heading straight ahead, which turns the view away from the field.
        for pressed in (1, 0):
            page.evaluate(f"headset.controllers.right.updateButtonValue('trigger', {pressed})")
            on_stage(page, "() => {}")
        wait_for(lambda: off_centre(page, base_leg.field_m).min() > 0.5)

        page.evaluate("headset.activeSession.end()")
        expect(page.get_by_role("button", name="Headset", exact=True)).to_be_visible()
        assert (off_centre(page, base_leg.field_m) > 1).tolist() == [True]
        assert on_stage(page, WIDTH_PX) == 0.7 * 320
        assert on_stage(page, shadow) == pytest.approx(shadow_pixels, rel=0.01)
        assert shadow_pixels > 1000


def test_a_crash_cuts_to_a_still_and_level_view_with_the_result(browser, url, probe, begin):
    view = """({ headset, glider }) => ({
        place: headset.headM.toArray(),
        up: headset.up.clone().applyQuaternion(headset.quaternion).toArray(),
        dark: headset.veil.material.opacity,
        wreck: glider.wreck?.restM.toArray(),
    })"""
    begin("first_glide")
    with in_headset(browser, url) as page:
        probe.held["rig"] = {"axes": [1, 1], "buttons": [1]}
        try:
            first = wait_for(lambda: (now := on_stage(page, view))["wreck"] and now)
        finally:
            probe.held.clear()
        assert first["dark"] == 1
        expect(page.locator("#result h1")).to_have_text("Launch failed")
        last = wait_for(lambda: (now := on_stage(page, view))["dark"] == 0 and now)
        assert last["place"] == pytest.approx(first["place"], abs=1e-6)
        assert last["up"] == pytest.approx([0, 0, 1], abs=1e-6)
        assert (off_centre(page, last["wreck"]) < 0.9).all()

        words = words_in_headset(page, "ahead")
        parts = page.locator("#result :is(h1, p, span, dd)").all_text_contents()
        assert len(parts) > 5
        assert [each for each in parts if each.replace("\u00a0", " ") not in words] == []
        assert (share_of_colour(page, [255, 226, 168]) > 0.003).all()  # the verdict's "Not yet"
