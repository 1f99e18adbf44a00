"""The pilot, the wreck and the camera, moved through flights at 60 frames a second, undrawn."""

import json
import math

import numpy as np
import pytest

from hg_common.status import COLUMNS
from hg_sim import ControlInput, FlightModel, load_wing
from hg_sim.flight.kinematics import orientation_of
from hg_sim.flight.two_body.strap import STRAP_M
from support.browser import opened
from support.flying import fly
from support.manoeuvres import slope

FRAME_HZ, FRAMES_PER_STATUS = 60, 6
WING = load_wing("training")
PLAY = """async (given) => {
    const [wing, frames, chasing, [perEast, perNorth]] = JSON.parse(given);
    const { THREE } = await import("nicegui-scene");
    const { Glider } = await import("/_web/glider/glider.js");
    const { gripOf, jointM } = await import("/_web/glider/figure.js");
    const { Eye } = await import("/_web/scene/eye.js");
    const [glider, eye] = [new Glider(document.createElement("canvas")), new Eye()];
    const ground = { heightM: (east, north) => perEast * east + perNorth * north };
    const above = ({ x, y, z }) => z - ground.heightM(x, y);
    glider.setWing(wing);
    return JSON.stringify(frames.map(({ status, feet, turn, ...frame }, at) => {
        const dtS = frame.flight === frames[at - 1]?.flight ? 1 / 60 : Infinity;
        if (status) glider.setStatus(status);
        const [feetM, orientation] = [new THREE.Vector3(...feet), new THREE.Quaternion(...turn)];
        glider.move({ ...frame, feetM, orientation }, ground, 0, dtS);
        eye.follow(glider, ground, chasing, dtS);
        const { stance, shape, position } = glider;
        const onWing = (point) => point.clone().applyQuaternion(stance.wing.clone().invert());
        const placed = (point) => point.clone().applyQuaternion(stance.wing).add(position);
        const hands = [1, -1].map((side) => gripOf(stance, shape, side).pointM);
        const corners = [1, -1].map((side) => shape.corner.clone().setY(side * shape.corner.y));
        const off = (hand, ...ends) => new THREE.Line3(...ends)
            .closestPointToPoint(onWing(hand), true, new THREE.Vector3()).distanceTo(onWing(hand));
        const cloth = glider.sail.geometry.attributes.position;
        const sail = Array.from({ length: cloth.count }, (_, corner) =>
            new THREE.Vector3().fromBufferAttribute(cloth, corner));
        const axis = (turn, ...way) => new THREE.Vector3(...way).applyQuaternion(turn).toArray();
        return {
            hang_point: position.toArray(),
            centre: stance.centreM.toArray(),
            centre_on_wing: onWing(stance.centreM).toArray(),
            eye_on_wing: onWing(eye.position.clone().sub(position)).toArray(),
            hands: hands.map((hand) => hand.toArray()),
            off_bar: hands.map((hand) => off(hand, ...corners)),
            off_upright: hands.map((hand, side) => off(hand, shape.apex, corners[side])),
            reach: hands.map((it, side) => it.distanceTo(jointM("shoulder", stance, 1 - 2 * side))),
            body_up: ["head", "hips", "ankle"].map((it) => above(jointM(it, stance).add(position))),
            nose_up: above(placed(shape.nose)),
            lowest_up: Math.min(...[...sail, ...corners].map((point) => above(placed(point)))),
            span: 2 * Math.max(...sail.map((point) => point.y)),
            top: axis(stance.wing, 0, 0, 1),
            looking: axis(eye.quaternion, 0, 0, -1),
            eye_right: axis(eye.quaternion, 1, 0, 0),
            eye_turn: eye.quaternion.toArray(),
            outside: eye.viewpoint === "outside",
        };
    }));
}"""


@pytest.fixture(scope="module")
def play(browser, url, begin):
    """Plays frames, and returns each measure as an array with a row for each frame."""
    begin("first_glide", paused=True)
    with opened(browser, url) as page:

        def played(frames, chasing=False, slope_deg=0):
            ground = slope(slope_deg)
            gradient = ground(1, 0) - ground(0, 0), ground(0, 1) - ground(0, 0)
            given = json.dumps([WING.model_dump(mode="json"), frames, chasing, gradient])
            rows = json.loads(page.evaluate(PLAY, given))
            return {name: np.array([row[name] for row in rows]) for name in rows[0]}

        yield played


def aloft(altitude_m=500, **options):
    model = FlightModel(WING, **options)
    model.reset_in_air(altitude_m)
    return model


def frames_of(model, seconds, control, **surroundings):
    frames = []
    for at in range(seconds * FRAME_HZ):
        held = control(model.telemetry) if callable(control) else control
        now = fly(model, 1 / FRAME_HZ, held, **surroundings)[-1]
        status = {name: getattr(now, name) for name in COLUMNS} | {"flight": 1}
        frame = {"flight": 1, "pitch": held.pitch, "roll": held.roll, "turn": now.orientation}
        frame["feet"] = now.east_m, now.north_m, now.altitude_m
        frames.append(frame | ({} if at % FRAMES_PER_STATUS else {"status": status}))
    return frames


def crash_of(cause, agl_m, pitch_deg, bank_deg, seconds=7):
    """One frame of flight, and then the frozen model."""
    frame = {"flight": 1, "pitch": 0, "roll": 0, "feet": (0, 0, agl_m)}
    frame["turn"] = orientation_of(0, pitch_deg, bank_deg, 10)
    flying = {"flight": 1, "groundspeed_ms": 10, "track_deg": 0}
    crashed = flying | {"groundspeed_ms": 0, "crashed": True, "crash_cause": cause}
    return [frame | {"status": flying}, *[frame | {"status": crashed}] * (seconds * FRAME_HZ)]


def steps(values):
    return np.linalg.norm(np.diff(values, axis=0), axis=-1)


def bearing_deg(vectors):
    return np.degrees(np.arctan2(vectors[..., 0], vectors[..., 1]))


@pytest.mark.parametrize(("pitch", "roll"), [(0, 0), (-1, 0), (0.5, 0), (0, -1), (-0.6, 0.6)])
def test_the_pilot_hangs_where_the_model_has_him_and_holds_the_bar(play, pitch, roll):
    model = aloft()
    drawn = play(frames_of(model, 4, ControlInput(pitch, roll, weight_shift=True)))
    forward, right, down = STRAP_M * np.array(model.dynamics.strap.along)
    assert drawn["centre_on_wing"][-1] == pytest.approx((forward, -right, -down), abs=0.05)
    assert drawn["eye_on_wing"][-1][1] == pytest.approx(-0.75 * right, abs=0.03)
    assert drawn["off_bar"].max() < 0.001
    assert drawn["reach"].max() < 0.8


def test_the_pilot_of_a_point_mass_follows_the_input(play):
    neutral, moved = (
        play(frames_of(aloft(dynamics="point_mass"), 1, control))["centre_on_wing"][-1]
        for control in (ControlInput(), ControlInput(-1, -1))
    )
    assert (moved - neutral)[:2].min() > 0.3


def test_a_swing_has_no_steps_from_one_status_to_the_next(play):
    drawn = play(frames_of(aloft(), 2, ControlInput(roll=1, weight_shift=True)))
    moves_m = np.diff(drawn["centre_on_wing"][:, 1])
    assert moves_m.max() < 1e-6
    assert np.abs(np.diff(moves_m)).max() < 0.25 * np.abs(moves_m).max()


def test_nothing_jumps_from_the_run_to_the_landing(play):
    def ground(_east_m, north_m):
        return -0.35 * north_m

    launched = FlightModel(WING)
    launched.reset_on_ground(ground=ground)
    launch = frames_of(launched, 12, ControlInput(run=True), ground=ground)
    landed = aloft(9)
    landing = frames_of(
        landed, 12, lambda now: ControlInput(float(now.agl_m < 1 or now.flare_amount > 0))
    )
    assert (launched.telemetry.agl_m > 7, landed.phase) == (True, "landed")
    launching = play(launch, slope_deg=math.degrees(math.atan(0.35)))
    for drawn, on_foot in ((launching, 0), (play(landing), -1)):
        assert steps(drawn["centre"]).max() < 0.02
        assert steps(drawn["hands"]).max() < 0.15  # the flare swings the frame nearly so fast
        assert drawn["off_upright"][on_foot].max() < 0.001
        assert drawn["off_bar"][~on_foot].max() < 0.001
        assert drawn["reach"].max() < 0.8


def test_both_views_show_adverse_yaw_and_sideslip(play):
    model = aloft(assist=0)
    fast = ControlInput(pitch=-0.6, weight_shift=True)  # at trim there is next to no adverse yaw
    fly(model, 20, fast)
    frames = frames_of(model, 2, ControlInput(fast.pitch, roll=1, weight_shift=True))
    heading_deg = (frames[FRAME_HZ]["status"]["heading_deg"] + 180) % 360 - 180
    assert bearing_deg(play(frames)["looking"][FRAME_HZ]) < 0.75 * heading_deg < -0.5
    now, chase_deg = model.telemetry, bearing_deg(play(frames, chasing=True)["looking"][-1])
    assert (chase_deg - now.heading_deg + 180) % 360 - 180 > 0.6 * now.sideslip_deg > 2


CRASHES = [
    ("ground", 0, -10, 0),
    ("tip", 2, 5, 50),
    ("nose", 0, -60, -10),
    ("", 0, 10, -25),
    ("tumble", 60, -120, 20),
    ("overload", 60, -20, 80),
]


@pytest.mark.parametrize("slope_deg", [0, 20])
@pytest.mark.parametrize("crash", CRASHES, ids=lambda crash: crash[0] or "launch")
def test_a_wreck_comes_to_lie_on_the_ground_under_a_calm_camera(play, crash, slope_deg):
    drawn = play(crash_of(*crash), slope_deg=slope_deg)
    assert drawn["lowest_up"][-1] == pytest.approx(0, abs=0.06)
    assert drawn["lowest_up"][FRAME_HZ // 2 :].min() > -0.1
    assert drawn["body_up"][-1] == pytest.approx(0.15, abs=0.1)
    assert np.linalg.norm(drawn["centre"][-1]) < 2.5
    if crash[0] == "tumble":
        assert drawn["top"][-1][2] < -0.9
    else:
        assert drawn["nose_up"][-1] == pytest.approx(0, abs=0.1)
    assert steps(drawn["hang_point"]).max() * FRAME_HZ < 21

    cosines = np.abs((drawn["eye_turn"][1:] * drawn["eye_turn"][:-1]).sum(axis=1))
    assert np.degrees(2 * np.arccos(min(cosines.min(), 1))) * FRAME_HZ < 60
    assert drawn["eye_right"][-1][2] == pytest.approx(0, abs=0.01)
    assert (drawn["outside"][0], drawn["outside"][-1]) == (False, True)


def test_a_tumble_turns_over_and_an_overload_folds(play):
    tumble, overload = (play(crash_of(cause, 300, 0, 0)) for cause in ("tumble", "overload"))
    assert np.count_nonzero(np.diff(np.sign(tumble["top"][:, 2]))) >= 4
    assert tumble["span"][-1] == pytest.approx(WING.span_m)
    assert overload["span"][-1] < 0.7 * WING.span_m


def test_a_page_opened_after_a_crash_shows_it_at_rest(play):
    frames = crash_of("tumble", 60, -120, 0)
    assert play(frames[1:2])["body_up"][0] == pytest.approx(play(frames)["body_up"][-1], abs=0.01)


def test_a_reset_restores_everything_even_before_the_next_status(play):
    fresh = {"flight": 2, "pitch": 0, "roll": 0, "feet": (0, 0, 0), "turn": (0, 0, 0, 1)}
    after, alone = play([*crash_of("overload", 60, 0, 60, seconds=2), fresh]), play([fresh])
    for name, values in alone.items():
        assert after[name][-1] == pytest.approx(values[0], abs=1e-6), name
