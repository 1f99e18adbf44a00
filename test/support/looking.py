"""Turning the view of the pilot's page, and measuring where things are in it."""

import contextlib
import math

import numpy as np
from geometry_msgs.msg import PoseStamped

from hg_common import topics
from hg_common.messages import set_quaternion
from hg_common.rotations import about_y, about_z, compose
from support.browser import on_stage, opened
from support.waiting import wait_for

LESSON = "approach_circuit"
LOOKS_DOWN_DEG = 7  # a prone pilot's view on a screen, with the head straight
# Where a point is in each eye's picture, from -1 to 1 across and up. It is null behind the eye.
PROJECT = """({ eye, renderer: { xr } }, pointM) =>
    (xr.isPresenting ? xr.getCamera().cameras : [eye]).map((camera) => {
        const seen = eye.position.clone().set(...pointM).applyMatrix4(camera.matrixWorldInverse);
        return seen.z < 0 ? seen.applyMatrix4(camera.projectionMatrix).toArray().slice(0, 2) : null;
    })"""


@contextlib.contextmanager
def tracking(probe, right_deg=0.0, up_deg=0.0, left_m=0.0):
    """A head tracker that reports one pose, 100 times a second."""
    message = PoseStamped()
    message.pose.position.y = left_m
    turn = compose(about_z(math.radians(-right_deg)), about_y(math.radians(-up_deg)))
    set_quaternion(message.pose.orientation, turn)
    publisher = probe.node.create_publisher(PoseStamped, topics.RIG_HEAD.name, 1)
    timer = probe.node.create_timer(0.01, lambda: publisher.publish(message))
    try:
        yield
    finally:
        timer.cancel()


def show_scenery(page, visible):
    """In software the scenery takes a good part of a second, and most tests measure without it."""
    show = """async (visible) => {
        const { scene, glider } = (await import("/_web/pilot.js")).stage;
        for (const part of scene.children) part.visible = visible || part === glider;
    }"""
    page.evaluate(show, visible)


@contextlib.contextmanager
def without_scenery(browser, url, **options):
    with opened(browser, url, **options) as page:
        show_scenery(page, False)
        yield page


def off_centre(page, point_m):
    """How far a point is from the middle of each eye's picture. Beyond 1 it is out of sight."""
    places = on_stage(page, PROJECT, point_m)
    return np.array([np.abs(each).max() if each else math.inf for each in places])


def wait_for_the_turn(page, base_leg):
    hang_point = "({ glider }) => glider.position.toArray()"
    wait_for(lambda: math.dist(on_stage(page, hang_point)[:2], base_leg.feet_m[:2]) < 0.2)
