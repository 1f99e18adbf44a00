"""Looking around with a head tracker."""

import json
import math
from urllib.parse import urlsplit

import numpy as np
import pytest
from geometry_msgs.msg import PoseStamped
from websockets.sync.client import connect

from hg_common.errors import InputError
from hg_common.messages import set_quaternion
from hg_sim.cockpit.head_tracker import HeadTracker
from support.browser import on_stage, opened
from support.looking import (
    LESSON,
    LOOKS_DOWN_DEG,
    off_centre,
    tracking,
    wait_for_the_turn,
    without_scenery,
)
from support.waiting import PATIENCE_S, wait_for

EYE_M = "({ eye }) => eye.position.toArray()"


def head_pose(position=(0.0, 0.0, 0.0), orientation=(0.0, 0.0, 0.0, 1.0)):
    message = PoseStamped()
    message.pose.position.x, message.pose.position.y, message.pose.position.z = position
    set_quaternion(message.pose.orientation, orientation)
    return message


@pytest.mark.parametrize(
    "bad",
    [
        {"position": (math.nan, 0.0, 0.0)},
        {"position": (0.0, math.inf, 0.0)},
        {"orientation": (0.0, 0.0, 0.0, 0.0)},
        {"orientation": (0.0, 0.0, 1.0, 1.0)},
        {"orientation": (math.nan, 0.0, 0.0, 1.0)},
    ],
)
def test_a_bad_pose_is_ignored_and_counts_as_silence(bad):
    tracker = HeadTracker()
    tracker.on_pose(head_pose((0.1, 0.0, 0.0)), 10.0)
    with pytest.raises(InputError, match="rig/head"):
        tracker.on_pose(head_pose(**bad), 10.4)
    assert tracker.pose(10.45)["position_m"] == [0.1, 0.0, 0.0]
    assert tracker.pose(10.55) is None


def test_a_tracker_turns_the_view_to_the_field_and_back_when_it_stops(
    browser, url, probe, base_leg
):
    with without_scenery(browser, url) as page:
        wait_for_the_turn(page, base_leg)
        assert off_centre(page, base_leg.field_m) > 1
        straight_m = on_stage(page, EYE_M)

        def shift_m():
            return np.subtract(on_stage(page, EYE_M), straight_m)

        with tracking(probe, base_leg.right_deg, base_leg.up_deg + LOOKS_DOWN_DEG, left_m=1.0):
            wait_for(lambda: np.linalg.norm(shift_m()) > 0.299)
            assert off_centre(page, base_leg.field_m) < 0.15
            assert np.linalg.norm(shift_m()) < 0.301
            assert np.dot(shift_m(), np.subtract(base_leg.field_m, straight_m)) < 0
        wait_for(lambda: np.linalg.norm(shift_m()) < 0.001)
        assert off_centre(page, base_leg.field_m) > 1


def test_the_tracked_view_has_no_jumps(browser, url):
    """The tracker starts at 90°, turns on at 60° a second in steps of 1/60 s, and falls silent."""
    play = """async () => {
        const head = new (await import("/_web/scene/tracked_head.js")).TrackedHead();
        return Array.from({ length: 5 * 240 }, (_, frame) => {
            const half = (Math.PI / 360) * (90 + frame / 4);
            const orientation = [0, 0, Math.sin(half), Math.cos(half)];
            const pose = frame < 300 ? { position_m: [0, 0, 0], orientation } : null;
            if (frame % 4 === 0) head.set(pose, frame / 240);
            return 2 * Math.asin(head.at(frame / 240).turn.z);
        });
    }"""
    with opened(browser, url) as page:
        turns_deg = np.degrees(page.evaluate(play))
    assert turns_deg[299] == pytest.approx(165, abs=6)
    assert np.abs(np.diff(turns_deg)).max() < 1.5
    assert turns_deg[-1] == pytest.approx(0, abs=0.01)


def test_a_tracker_adds_no_batches_to_a_flight(url, probe, begin):
    begin(LESSON)
    with (
        tracking(probe, 30),
        connect(f"ws://{urlsplit(url).netloc}/_link/pilot", proxy=None) as socket,
    ):

        def news():
            socket.send('{"seen": true}')
            return json.loads(socket.recv(PATIENCE_S))

        wait_for(lambda: news().get("head"))
        batches = []
        for right_deg in range(10):
            with tracking(probe, right_deg):  # a second tracker, so that the pose keeps changing
                batches += [news() for _ in range(15)]
    with_head = [each for each in batches if "head" in each]
    assert sum("frame" in each for each in with_head) > 0.5 * len(with_head) > 0
    assert any("status" in each for each in batches)
