"""What a device that moves is sent after a stall, an error, or a change of connection."""

import socket
import struct
import threading
from unittest.mock import Mock

import numpy as np
import pytest

from hg_bridge.controls import RigControls
from hg_bridge.rig import Rig
from hg_bridge.sender import Sender
from support.rigs import Linked, SteadyFlight, drained
from support.sockets import LOOPBACK, bound, free_port
from support.waiting import wait_for

DT_S = 1 / 60
OUTPUT = {"profile": "template", "line": "{bar_force_n} {bank_deg}", "safe": "0 0"}
OUTPUT["limits"] = {"force_n": 40}
FIRST_STEP = [0.04, 0.06]  # from rest, a line has 1/240 of the force and the bank
FULL = [9, 15]  # the force and the bank of a steady flight


def values_of(line):
    return [float(word) for word in line.split()]


class Ramped:
    """A sender with no thread, which has had four seconds to ramp in."""

    def __init__(self, folder):
        self.port = Mock(has_peer=True, has_backlog=False)
        self._pose_file = folder / "it.pose"
        self.restart()
        assert values_of([self.sent_at(step * DT_S) for step in range(241)][-1]) == FULL

    def restart(self):
        rig = Rig.parse({"devices": [{"name": "it", "port": "/dev/null", "output": OUTPUT}]})
        controls = RigControls(rig, print, print)
        self.sender = Sender(rig.devices[0], SteadyFlight(), controls, self._pose_file)

    def sent_at(self, now_s, room=999):
        self.sender.queue(now_s, self.port)
        return drained(self.sender.outbox, room)

    def assert_ramps_in(self, start_s, first):
        sent = np.array([values_of(self.sent_at(start_s + step * DT_S)) for step in range(300)])
        assert list(sent[0]) == first
        assert np.abs(np.diff(sent, axis=0)).max() < 0.2
        assert list(sent[-1]) == FULL


@pytest.mark.parametrize("is_new_process", [False, True])
def test_a_new_connection_first_repeats_the_last_pose_and_has_no_force(tmp_path, is_new_process):
    ramped = Ramped(tmp_path)
    if is_new_process:
        ramped.restart()
    ramped.sender.begin()
    ramped.assert_ramps_in(4.05, first=[0, 15])


def test_a_stalled_device_gets_its_safe_line_and_is_ramped_in(tmp_path):
    ramped = Ramped(tmp_path)
    ramped.sent_at(4.02, room=0)
    ramped.assert_ramps_in(4.05, first=[0, 0])


@pytest.mark.parametrize("room", range(1, len("9.00 15.00\n")))
def test_the_safe_line_adds_no_digit_to_a_line_that_was_cut(tmp_path, room):
    ramped = Ramped(tmp_path)
    cut = ramped.sent_at(4.02, room)
    assert (cut + ramped.sent_at(4.05)).splitlines() == [cut, b"0 0"]


def test_a_drivers_backlog_is_discarded_once_the_device_has_timed_out(tmp_path):
    ramped = Ramped(tmp_path)
    ramped.port.has_backlog = True
    assert ramped.sent_at(4.2) == b""
    ramped.port.make_room.assert_not_called()
    assert values_of(ramped.sent_at(4.3)) == [0, 0]
    ramped.port.make_room.assert_called_once()
    ramped.port.has_backlog = False
    assert values_of(ramped.sent_at(4.32)) == FIRST_STEP


def read_until(read, values):
    assert any(values_of(read()) == values for _ in range(2000))


def at_next_sample(flight, act):
    """Act in the link's own thread, between a read and the write that follows it."""

    def sample(now_s):
        del flight.sample
        act()
        return flight.sample(now_s)

    flight.sample = sample


def test_a_board_that_calls_from_another_address_is_ramped_in_from_rest():
    address = LOOPBACK, free_port(socket.SOCK_DGRAM)
    device = {"name": "it", "port": f"udp-server://:{address[1]}", "output": OUTPUT}
    with Linked(device) as rig, bound(socket.SOCK_DGRAM) as old, bound(socket.SOCK_DGRAM) as new:
        wait_for(lambda: old.sendto(b"hello", address) and rig.is_ok("it"))
        read_until(lambda: old.recv(99), FULL)
        new.sendto(b"hello", address)
        force_n, bank_deg = values_of(new.recv(99))
        assert 0 <= force_n <= FIRST_STEP[0]
        assert 0 <= bank_deg <= FIRST_STEP[1]


def test_after_an_error_of_ours_and_its_safe_line_the_old_pose_does_not_come_back():
    flight = SteadyFlight()
    with bound(socket.SOCK_DGRAM) as board:
        port = f"udp://{LOOPBACK}:{board.getsockname()[1]}"
        with Linked({"name": "it", "port": port, "output": OUTPUT}, flight=flight):
            read_until(lambda: board.recv(99), FULL)
            at_next_sample(flight, Mock(side_effect=RuntimeError))
            read_until(lambda: board.recv(99), [0, 0])
            assert values_of(board.recv(99)) == [0, 0]


def test_a_client_that_replaces_one_lost_in_writing_is_greeted_and_has_no_force():
    flight, address, replaced = SteadyFlight(), (LOOPBACK, free_port()), threading.Event()
    device = {"name": "it", "port": f"tcp-server://:{address[1]}", "output": OUTPUT}
    with Linked(device | {"on_open": "HI"}, flight=flight) as rig, bound() as old, bound() as new:

        def replace_the_client():
            old.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))  # a reset
            old.close()
            new.connect(address)
            replaced.set()

        wait_for(lambda: rig.count("it", "opened"))
        old.connect(address)
        with old.makefile("rb") as lines:
            lines.readline()
            read_until(lines.readline, FULL)
        at_next_sample(flight, replace_the_client)
        wait_for(replaced.is_set)
        with new.makefile("rb") as lines:
            assert lines.readline() == b"HI\r\n"
            assert values_of(lines.readline())[0] == 0
