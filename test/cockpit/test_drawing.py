"""What the pilot's page draws and plays, measured in the browser."""

import json
from itertools import pairwise

import numpy as np
import pytest

from hg_common.vario_tones import tone_for
from hg_sim import ControlInput, Simulation, load_scenario, load_wing
from support import WING_NAMES
from support.browser import on_stage, opened
from support.flying import fly, model_of
from support.manoeuvres import slope
from support.waiting import wait_for

CORNERS = """async ([wing, poses, status]) => {
    const { THREE } = await import("nicegui-scene");
    const { Glider } = await import("/_web/glider/glider.js");
    const glider = new Glider(document.createElement("canvas"));
    glider.setWing(wing);
    glider.setStatus(status);
    const corners = (mesh, at) => {
        const { position } = mesh.geometry.attributes;
        const placing = new THREE.Matrix4();
        if (mesh.isInstancedMesh) mesh.getMatrixAt(at, placing);
        placing.premultiply(mesh.matrixWorld);
        return Array.from({ length: position.count }, (_, corner) =>
            new THREE.Vector3().fromBufferAttribute(position, corner).applyMatrix4(placing));
    };
    return JSON.stringify(poses.map(([feet, turn], timeS) => {
        const [feetM, orientation] = [new THREE.Vector3(...feet), new THREE.Quaternion(...turn)];
        const ground = { heightM: () => feetM.z };
        glider.move({ feetM, orientation, pitch: 0, roll: 0 }, ground, timeS, Infinity);
        glider.updateMatrixWorld(true);
        const tubes = glider.airframe.children[0];
        const frame = Array.from({ length: tubes.count }, (_, at) => corners(tubes, at));
        return [corners(glider.sail), frame.flat()].map((all) => all.map((it) => it.toArray()));
    }));
}"""
LEVEL = [(0, 0, 0), (0, 0, 0, 1)]


@pytest.fixture(scope="module")
def page(browser, url, begin):
    begin("first_glide", paused=True)
    with opened(browser, url) as opened_page:
        yield opened_page


def drawn_wings(page, name, poses, stall_amount=0):
    """The corners of the sail and of the frame, for each pose."""
    wing = load_wing(name).model_dump(mode="json")
    status = {"phase": "flying", "stall_amount": stall_amount, "groundspeed_ms": 0}
    drawn = json.loads(page.evaluate(CORNERS, [wing, poses, status]))
    return [(np.array(sail), np.array(frame)) for sail, frame in drawn]


@pytest.mark.parametrize("name", WING_NAMES)
def test_the_sail_has_the_span_and_area_of_its_wing(page, name):
    wing = load_wing(name)
    ((sail, _),) = drawn_wings(page, name, [LEVEL])
    stations_m = np.unique(sail[:, 1].round(4))
    chords_m = [np.ptp(sail[sail[:, 1].round(4) == each, 0]) for each in stations_m]
    assert np.ptp(stations_m) == pytest.approx(wing.span_m, abs=0.001)
    assert np.trapezoid(chords_m, stations_m) == pytest.approx(wing.area_m2, rel=0.01)


@pytest.mark.parametrize("slope_deg", [0, 20])
@pytest.mark.parametrize("name", WING_NAMES)
def test_the_level_wing_clears_the_ground_standing_and_running(page, name, slope_deg):
    ground, poses = slope(slope_deg), []
    for control in (ControlInput(-1), ControlInput(), ControlInput(1), ControlInput(run=True)):
        model = model_of(name)
        model.reset_on_ground(ground=ground)
        now = fly(model, 1.5, control, ground=ground)[-1]
        assert now.phase == ("running" if control.run else "standing")
        poses.append([(now.east_m, now.north_m, now.altitude_m), now.orientation])
    for parts in drawn_wings(page, name, poses):
        assert min(up - ground(east, north) for east, north, up in np.vstack(parts)) >= 0.3


def test_the_sail_shakes_only_in_a_stall(page):
    def shake_m(stall_amount):
        (first, _), (second, _) = drawn_wings(page, "sport", [LEVEL, LEVEL], stall_amount)
        return np.abs(second - first).max()

    assert shake_m(0) == 0
    assert shake_m(1) > 0.05


def test_the_fullest_scene_keeps_to_its_budget(browser, url, begin):
    """Grass, trees and houses always count in full, so only the clouds can add to it."""
    begin("first_glide", paused=True)
    cloud = {"base_m": 1500, "radius_m": 200, "depth_m": 300}
    sky = [{"id": at, "cloud": cloud | {"east_m": at, "north_m": 0}} for at in range(1000)]
    count = """(stage, sky) => {
        stage.clouds.set(sky);
        drawFrame();
        return stage.renderer.info.render;
    }"""
    with opened(browser, url, size=(160, 120), fineScenery=True, chase=True) as page:
        drawn = on_stage(page, count, sky)
    assert 200_000 < drawn["triangles"] <= 300_000
    assert drawn["calls"] <= 100


def test_the_page_reads_the_ground_as_the_model_does(page, begin):
    begin("ridge_soaring", paused=True)
    scenario = load_scenario("ridge_soaring")
    grid = Simulation(scenario).grid
    places_m = np.random.default_rng(1).uniform(-6000, 6000, (200, 2)).tolist()
    read = """async ([layout, places]) => {
        const { withGround } = await import("/_web/ground.js");
        const ground = await new Promise((resolve) =>
            withGround((_, loaded) => resolve(loaded))({ ground: layout, cover: null }));
        return places.map((place) => ground.heightM(...place));
    }"""
    wait_for(lambda: page.request.get(f"{page.url}_ground/{grid.hash}").ok)
    heights_m = page.evaluate(read, [{"hash": grid.hash, **grid.layout.model_dump()}, places_m])
    assert heights_m == pytest.approx([grid.height_m(*place) for place in places_m], abs=1e-3)


@pytest.mark.parametrize(("display_hz", "speed"), [(30, 1), (60, 1), (144, 1), (60, 4)])
def test_motion_is_even_though_frames_come_unevenly(page, display_hz, speed):
    sent_s = np.arange(0, 4, 1 / 60)
    came_s = sent_s + np.random.default_rng(2).uniform(0, 0.015, len(sent_s))
    play = """async ([frames, displayHz]) => {
        const playback = new (await import("/_web/playback.js")).Playback();
        return Array.from({ length: 3.5 * displayHz }, (_, shown) => {
            while (frames[0][0] <= shown / displayHz) {
                const [posted_s, tick] = frames.shift();
                const pose = { feet_m: [tick / 12, 0, 0], orientation: [0, 0, 0, 1] };
                playback.add({ flight: 1, tick, posted_s, ...pose, pitch: 0, roll: 0 });
            }
            return playback.at(shown / displayHz)?.feetM.x;
        });
    }"""
    frames = [[each_s, 2 * speed * at] for at, each_s in enumerate(came_s.tolist())]
    easts_m = page.evaluate(play, [frames, display_hz])
    speeds_ms = np.diff(easts_m[display_hz:]) * display_hz
    assert speeds_ms == pytest.approx(10 * speed, rel=0.05)


def test_a_windsock_points_downwind_and_rises_with_the_wind(page):
    point = """async (speeds) => {
        const { sockDirection } = await import("/_web/scene/windsocks.js");
        return speeds.map((speed) => sockDirection({ x: 0, y: -speed }, 0.5).toArray());
    }"""
    directions = page.evaluate(point, [0.5, 2, 5, 8])
    assert all(abs(east) < 1e-9 and north < 0 for east, north, _ in directions)
    assert all(lower[2] < higher[2] for lower, higher in pairwise(directions))
    assert (directions[0][2] < -0.95, directions[-1][2]) == (True, 0)


def heard(page, **status):
    """A quarter of a second of what one status plays, at 16 kHz."""
    render = """async (status) => {
        const audio = new OfflineAudioContext(1, 4000, 16000);
        new (await import("/_web/hud/sound.js")).Sound(audio).follow(status);
        return [...(await audio.startRendering()).getChannelData(0)];
    }"""
    silent = {"airspeed_ms": 0, "paused": False, "phase": "flying", "tone": {"frequency_hz": 0}}
    return np.array(page.evaluate(render, silent | status))


@pytest.mark.parametrize("climb_ms", [-4, 0.5, 2])
def test_the_vario_sounds_its_tone(page, climb_ms):
    tone = tone_for(climb_ms)
    spectrum = np.abs(np.fft.rfft(heard(page, tone=tone._asdict()), 16000))
    assert spectrum.argmax() == pytest.approx(tone.frequency_hz, rel=0.02)


def test_the_wind_grows_with_airspeed_and_a_pause_is_silent(page):
    slow, fast = (heard(page, airspeed_ms=each).std() for each in (8, 20))
    assert fast > 3 * slow > 0
    assert not heard(page, airspeed_ms=20, paused=True, tone=tone_for(2)._asdict()).any()
