"""A joystick flies, and a motor and a platform follow, through the real graph."""

import contextlib
import os
import signal
import socket
import struct
import subprocess
from itertools import pairwise

import numpy as np
import pytest
import yaml
from sensor_msgs.msg import Joy

from hg_common import topics
from hg_common.messages import control_of
from support import ROOT
from support.commands import HGSIM, report
from support.graph import flying
from support.joysticks import FifoJoystick
from support.outputs import MOTOR, Platform
from support.ptys import PtyDevice
from support.rigs import Linked, write_rig
from support.sockets import LOOPBACK, free_port
from support.waiting import PATIENCE_S, wait_for

(PAD,) = yaml.safe_load((ROOT / "hg_sim/configs/rigs/xbox_pad.yaml").read_text())["devices"]
ALOFT = "--air-start", 2000, "--pilot", "manual", "--no-record"


def test_a_joystick_flies_and_no_pause_reset_loss_or_end_jerks_the_motor_or_the_platform(tmp_path):
    with (
        FifoJoystick(tmp_path / "pad") as pad,
        PtyDevice(tmp_path / "motor") as motor,
        Platform() as platform,
    ):
        devices = {"pad": {"input": PAD["input"]}, "motor": {"output": MOTOR}}
        rig = write_rig(tmp_path, **devices, platform=platform.device)

        def feels_the_flight():
            wait_for(lambda: platform.is_tilted() and motor.last_line() == "12.000", "the flight")

        def rests(line):
            wait_for(lambda: platform.is_level() and motor.last_line() == line, "rest")
            count = len(platform.poses)
            wait_for(lambda: len(platform.poses) > count + 10, "the stream to go on")

        options = "--site", "flat", *ALOFT, "--rig", rig
        with flying(tmp_path, *options) as (flight, probe):
            pad.plug()
            pad.move(1, -0.7)
            feels_the_flight()
            assert probe.fly_on(1)["source"] == "rig"  # though the pad is held still
            assert probe.next(topics.of_device("pad", "axes")).buttons.tolist() == [0] * 8
            assert probe.next(topics.FLIGHT_BAR_FORCE).wrench.force.x > 40

            pad.press(7)
            pad.press(7, down=False)
            rests("STOP")
            probe.call(topics.PAUSE_SERVICE, False)
            feels_the_flight()

            count = len(platform.poses)
            probe.call(topics.RESET_SERVICE)
            wait_for(lambda: any(abs(pose[0]) < 0.5 for pose in platform.poses[count:]))
            feels_the_flight()

            pad.unplug()
            rests("0.000")
            probe.status(lambda now: now["source"] == "neutral")
            pad.plug()
            pad.move(1, -0.7)
            feels_the_flight()

            with contextlib.ExitStack() as hung:
                os.kill(flight.nodes()["flight_model"], signal.SIGSTOP)
                hung.callback(os.kill, flight.nodes()["flight_model"], signal.SIGCONT)
                wait_for(lambda: not platform.is_tilted())
            feels_the_flight()
        assert platform.is_level()
        wait_for(lambda: motor.last_line() == "STOP")
    assert platform.faults() == 0
    forces_n = [0 if line == "STOP" else float(line) for line in motor.lines()]
    assert max(map(abs, forces_n)) == 12
    steps_n = [(after - before, after) for before, after in pairwise([0, *forces_n])]
    let_go = [after for step, after in steps_n if abs(step) > 60 / 120 + 0.001]
    assert all(abs(after) < 0.51 for after in let_go)  # which it does after a gap
    assert len(let_go) <= np.sum(np.diff(platform.times_s) > 0.1)


def test_a_platform_is_ramped_down_for_a_bridge_that_is_killed(tmp_path):
    with Platform() as platform:
        rig = write_rig(tmp_path, platform=platform.device)
        with flying(tmp_path, *ALOFT, "--rig", rig) as (flight, _):
            wait_for(platform.is_tilted)
            count = len(platform.poses)
            os.kill(flight.nodes()["serial_bridge"], signal.SIGKILL)
            wait_for(lambda: any(pose[0] == 0 for pose in platform.poses[count:]))
            wait_for(platform.is_tilted)
    assert platform.faults() == 0


def test_software_that_is_started_in_mid_flight_is_ramped_in():
    port = free_port(socket.SOCK_DGRAM)
    device = {"name": "it", "port": f"udp://{LOOPBACK}:{port}", "output": {"profile": "srs"}}
    with Linked(device) as rig:
        rig.says("it", "nothing listens there")
        wait_for(lambda: rig.count("it", "lines_sent") > 90)
        with Platform(port) as platform:
            wait_for(platform.is_tilted)
    assert platform.poses[0][:2] == (0, 0)


def test_a_trackers_datagrams_become_the_heads_pose(tmp_path):
    port = free_port(socket.SOCK_DGRAM)
    head = {"port": f"udp-server://:{port}", "input": {"format": "opentrack"}}
    with (
        flying(tmp_path, "--no-record", "--rig", write_rig(tmp_path, head=head)) as (_, probe),
        socket.socket(type=socket.SOCK_DGRAM) as tracker,
    ):
        heard, datagram = probe.heard(topics.RIG_HEAD), struct.pack("<6d", 10, 0, 0, 90, 0, 0)
        wait_for(lambda: tracker.sendto(datagram, (LOOPBACK, port)) and heard)
    pose = heard[0].pose
    assert (pose.position.y, pose.orientation.z) == pytest.approx((-0.1, -(0.5**0.5)))


def test_a_joy_topic_is_listed_monitored_and_flown_and_its_silence_is_a_loss(tmp_path):
    name = f"joy_{os.getpid()}"
    left_is_positive = {"field": 0, "min": 1, "center": 0, "max": -1}
    settings = {"format": "joystick", "roll": left_is_positive, "run": {"field": 0}}
    rig = write_rig(tmp_path, pad={"port": f"topic://{name}", "input": settings})
    with flying(tmp_path, *ALOFT, "--rig", rig) as (_, probe):
        publisher = probe.node.create_publisher(Joy, f"/{name}", 10)
        joy = Joy(axes=[0.25, 0.0, 1.0], buttons=[0])  # as joy_node's, with a trigger at rest
        repeating = probe.node.create_timer(0.05, lambda: publisher.publish(joy))
        flown = probe.next(topics.FLIGHT_CONTROL, lambda each: control_of(each).roll == -0.25)
        assert (flown.header.frame_id, control_of(flown).walk) == ("rig", 0)

        wait_for(
            lambda: f"topic://{name}" in [it["port"] for it in report("rig", "ports")["ports"]]
        )
        (seen,) = report("rig", "monitor", rig, "--duration", 4)["devices"]
        assert seen["fields"] == {"0": 0.25, "1": 0, "2": 1, "button_0": 0}

        repeating.cancel()
        probe.status(lambda now: now["source"] == "neutral")
        probe.health("serial_bridge: pad", lambda it: "repeated 20 times" in it.message)


@pytest.mark.parametrize(
    ("answers", "status", "told"),
    [("", 0, "not checked"), ("y\nn\n", 1, "change the sign of gains.roll")],
)
def test_the_ground_check_moves_an_axis_only_after_asking(tmp_path, answers, status, told):
    gains = dict.fromkeys(("pitch", "yaw", "surge", "sway", "heave"), 0) | {"roll": -2}
    with Platform() as platform:
        platform.device["output"]["gains"] = gains
        command = [
            *HGSIM,
            "rig",
            "check",
            write_rig(tmp_path, platform=platform.device),
            "--seconds",
            "1",
        ]
        result = subprocess.run(
            command, input=answers, capture_output=True, text=True, timeout=PATIENCE_S, check=False
        )
    assert (result.returncode, told in " ".join(result.stdout.split())) == (status, True)
    rolls_deg = [pose[1] for pose in platform.poses]
    assert (min(rolls_deg), max(rolls_deg)) == pytest.approx(
        (-3, 3) if answers else (0, 0), abs=0.2
    )
    assert np.argmin(rolls_deg) <= np.argmax(rolls_deg)  # inverted, so first to the left
    assert platform.faults() == 0
