"""The failures of a link, each through a pseudo-terminal. Those of a node are in test/nodes."""

import os
import socket
import termios
import threading
import time
from itertools import pairwise
from pathlib import Path

import pynmea2
import pytest
import serial

from hg_bridge import link
from hg_bridge.controls import RigControls
from hg_bridge.emulator.ptys import Pty
from hg_bridge.ports import PortError, StreamPort, open_port
from hg_bridge.rig import Rig, load_rig
from hg_bridge.safe_lines import send_safe_lines
from hg_bridge.sender import Outbox, Sender
from hg_common.control import NEUTRAL
from support import AWKWARD
from support.ptys import BAR_INPUT, PtyDevice
from support.rigs import FAN, Linked, SteadyFlight, drained, emulating, write_rig
from support.sockets import LOOPBACK, bound
from support.streams import framed
from support.waiting import wait_for

RIGHT_AND_RUNNING = b"512,1023,1\r\n"


@pytest.fixture
def bar(tmp_path):
    with PtyDevice(tmp_path / "bar", RIGHT_AND_RUNNING) as device:
        yield device


def as_bar(port, **keys):
    return {"name": "bar", "port": port, "input": BAR_INPUT | keys}


def steering(rig):
    wait_for(lambda: rig.control.roll == 1 and rig.control.run, "the bar to steer")


def test_a_silent_bar_is_an_error_and_lets_go_of_the_wing(bar):
    with Linked(as_bar(bar.path)) as rig:
        steering(rig)
        bar.line = b""
        assert rig.says("bar", "silent").level == "ERROR"
        wait_for(lambda: rig.control == NEUTRAL)
        assert not any(each.run for each in rig.controls[-3:])


def test_an_unplugged_bar_is_reopened_and_blends_in(bar):
    with Linked(as_bar(bar.path)) as rig:
        steering(rig)
        bar.unplug()
        assert rig.says("bar", "plug").level == "ERROR"
        wait_for(lambda: rig.control == NEUTRAL)
        rig.controls[:] = [NEUTRAL]
        bar.plug()
        rig.says("bar", "connected")
        steering(rig)
    rolls = [each.roll for each in rig.controls]
    assert rolls[1] < 0.1
    assert sum(before < after for before, after in pairwise(rolls)) > 5


def test_200_unpluggings_leak_no_thread_and_no_descriptor(bar, monkeypatch):
    monkeypatch.setattr(link, "RETRY_S", 0.005)

    def in_use():
        return threading.active_count(), len(list(Path("/proc/self/fd").iterdir()))

    with Linked(as_bar(bar.path)) as rig:
        steering(rig)
        before = in_use()
        for _ in range(200):
            bar.unplug()
            rig.says("bar", "plug")
            lines = rig.count("bar", "lines_read")
            bar.plug()
            wait_for(lambda lines=lines: rig.count("bar", "lines_read") > lines)
        assert rig.count("bar", "opened") == 201
        assert in_use() == before


def test_a_port_that_stays_silent_is_reopened_after_time_for_a_reboot(tmp_path):
    with emulating(tmp_path / "rig.yaml", "--fault", "hung"):
        started_s = time.monotonic()
        with Linked(as_bar(tmp_path / "rig.bar.pty") | {"input": {"format": "hgbar"}}) as rig:
            assert rig.says("bar", "connected").values["opened"] == 2
        assert time.monotonic() - started_s > 3


def test_an_arduino_that_restarts_as_its_port_opens_is_no_error(tmp_path):
    with (
        emulating(tmp_path / "rig.yaml", "--fault", "reboot"),
        Linked(as_bar(tmp_path / "rig.bar.pty") | {"input": {"format": "hgbar"}}) as rig,
    ):
        levels = set()
        wait_for(lambda: levels.add(rig.report("bar").level) or "OK" in levels)
        assert levels == {"WARN", "OK"}
        assert rig.count("bar", "opened") == 1


def test_a_fault_of_our_own_stops_the_fan_and_is_reported(tmp_path):
    flight = SteadyFlight()
    with (
        PtyDevice(tmp_path / "fan") as fan,
        Linked(
            {"name": "fan", "port": fan.path, "output": FAN | {"rate_hz": 20}}, flight=flight
        ) as rig,
    ):
        wait_for(lambda: fan.lines() and fan.lines()[-1] != "F0")
        flight.sample = lambda _: 1 / 0
        assert rig.says("fan", "ZeroDivisionError").level == "ERROR"
        wait_for(lambda: fan.lines()[-1] == "F0")
        del flight.sample
        rig.says("fan", "connected")


def test_a_vario_that_should_steer_but_sends_no_attitude_is_not_called_silent(bar):
    bar.line = framed("LK8EX1,84556,99999,150,12,999,")
    roll = {"field": "roll_deg", "min": -20, "center": 0, "max": 20}
    with Linked(as_bar(bar.path) | {"input": {"format": "instrument", "roll": roll}}) as rig:
        assert rig.says("bar", "it sends, but no roll_deg").level == "ERROR"


def test_garbage_is_counted_and_never_flown(bar):
    sound, hard_left = framed("HGBAR,1,0,0,512,1023,1"), framed("HGBAR,1,0,0,512,0,1")
    bar.line = sound + hard_left.replace(b"512", b"513") + b"\xff\x00?\n" + b"7" * 600 + b"\n"
    with Linked(as_bar(bar.path, format="hgbar")) as rig:
        steering(rig)
        wait_for(lambda: rig.count("bar", "lines_dropped") > 2 * rig.count("bar", "lines_read"))
        assert rig.report("bar").level == "OK"
    assert min(each.roll for each in rig.controls) == 0


def test_a_broken_wire_is_a_lost_bar_with_its_axis_named(bar):
    with Linked(as_bar(bar.path)) as rig:
        steering(rig)
        bar.line = b"512,4095,1\n"
        assert rig.says("bar", "roll reads 4095").level == "ERROR"
        wait_for(lambda: rig.control == NEUTRAL)


def test_a_wire_that_breaks_to_0_just_beyond_its_end_is_a_lost_bar_until_it_is_mended(bar):
    pitch = {"field": 0, "min": 60, "center": 520, "max": 980}
    with Linked(as_bar(bar.path, pitch=pitch)) as rig:
        steering(rig)
        bar.line = b"0,1023,1\n"
        assert rig.says("bar", "pitch jumped to 0").level == "ERROR"
        wait_for(lambda: rig.control == NEUTRAL)
        bar.line = RIGHT_AND_RUNNING
        steering(rig)
    assert min(each.pitch for each in rig.controls) > -0.05


def test_a_wrong_baud_rate_steers_nothing_and_is_explained(tmp_path):
    with emulating(tmp_path / "rig.yaml", "--fault", "wrong_baud"):
        device = as_bar(tmp_path / "rig.bar.pty") | {"input": {"format": "hgbar"}}
        with Linked(device) as rig:
            assert rig.says("bar", "check that its baud is 115200").values["lines_read"] == 0
        with Linked(device | {"baud": 9600}) as rig:
            rig.says("bar", "connected")


@pytest.mark.parametrize(
    ("spoken", "line", "named"),
    [
        ("instrument", (AWKWARD / "unknown_vario.nmea").read_bytes(), "the sentence '$D'"),
        ("columns", b"pitch:512 roll:498\n", "'pitch:512 roll:498'"),
    ],
)
def test_sound_lines_that_are_not_read_are_named_and_the_baud_is_not_blamed(
    bar, spoken, line, named
):
    bar.line = line
    with Linked(as_bar(bar.path) | {"input": {"format": spoken}}) as rig:
        assert "baud" not in rig.says("bar", f"it sends {named}").message


def test_a_missing_or_busy_port_is_tried_until_it_opens_and_the_others_go_on(bar, tmp_path):
    tablet = {"name": "tablet", "port": tmp_path / "tablet", "output": {"profile": "gps"}}
    with serial.Serial(str(bar.path), exclusive=True) as monitor:
        with Linked(as_bar(bar.path), tablet) as rig:
            assert rig.says("bar", "it is busy; close the program").level == "ERROR"
            monitor.close()
            steering(rig)
            assert rig.says("tablet", "it does not exist; plug the device in").level == "ERROR"
            with PtyDevice(tmp_path / "tablet") as display:
                wait_for(display.lines)


def test_a_forbidden_port_is_explained(bar):
    port = bar.path.resolve()
    port.chmod(0)
    user = os.geteuid()
    os.seteuid(user or 65534)  # root may open anything
    try:
        with pytest.raises(PortError, match=r"permission denied; join its group \(usually dialout"):
            open_port(str(port), 115200)
    finally:
        os.seteuid(user)


def test_a_display_that_stops_reading_loses_whole_lines_and_delays_nothing(bar, tmp_path):
    output = {"profile": "gps", "rate_hz": 120}
    with PtyDevice(tmp_path / "tablet") as tablet:
        tablet.reading = False
        device = {"name": "tablet", "port": tablet.path, "baud": 921600, "output": output}
        with Linked(as_bar(bar.path), device) as rig:
            assert rig.says("tablet", "it is not reading").level == "WARN"
            wait_for(lambda: rig.count("tablet", "lines_unsent") > 100)
            steering(rig)
            bar.line = b"512,0,0\n"
            wait_for(lambda: rig.control.roll == -1)
            sent = rig.count("tablet", "lines_sent")
            tablet.reading = True
            wait_for(lambda: len(tablet.lines()) > sent + 100)
            rig.says("tablet", "connected")
        assert all(pynmea2.parse(line, check=True) for line in tablet.lines())


def test_of_a_stalled_ports_lines_the_oldest_go():
    outbox, taken = Outbox(), b""
    for number in range(100):
        outbox.add([b"line %02d\n" % number])
        taken += drained(outbox, room=11 - len(taken))
    taken += drained(outbox, room=10_000)
    assert taken.splitlines() == [b"line %02d" % number for number in (0, 1, *range(68, 100))]
    assert (outbox.sent, outbox.dropped) == (34, 66)


@pytest.mark.parametrize("cause", ["paused", "dead", "the bridge ends"])
def test_a_fan_gets_its_safe_line(tmp_path, cause):
    flight, fan = SteadyFlight(), Pty(tmp_path / "fan")
    fan.plug()
    with Linked({"name": "fan", "port": fan.path, "output": FAN}, flight=flight) as rig:
        assert wait_for(fan.read) == b"F142\n"
        if cause == "the bridge ends":
            rig.links["fan"].stop()
        else:
            flight.state = cause
        assert wait_for(fan.read) == b"F0\n"
    fan.unplug()


@pytest.mark.parametrize("cause", ["paused", "dead"])
def test_the_safe_line_goes_out_of_turn(cause):
    flight, written = SteadyFlight(), bytearray()
    rig = Rig.parse({"devices": [{"name": "fan", "port": "/dev/null", "output": FAN}]})
    sender = Sender(rig.devices[0], flight, RigControls(rig, print, print), None)
    with socket.socket() as unconnected:
        sender.queue(0.0, StreamPort("fan", unconnected))
        flight.state = cause
        sender.queue(0.02, StreamPort("fan", unconnected))
    sender.outbox.drain(lambda data: written.extend(data) or len(data))
    assert written == b"F142\nF0\n"


WORDY_FAN = FAN | {"line": "F{fan_pwm}" + "." * 390, "rate_hz": 120}


def test_closing_a_stalled_serial_port_discards_its_backlog_and_ends_on_the_safe_line(tmp_path):
    fan = Pty(tmp_path / "fan")
    fan.plug()
    with Linked({"name": "fan", "port": fan.path, "baud": 921600, "output": WORDY_FAN}) as rig:
        rig.says("fan", "it is not reading")
        sent = rig.count("fan", "lines_sent")
    heard = b"".join(iter(fan.read, None))
    fan.unplug()
    assert heard.endswith(b"\nF0\n")
    assert len(heard) <= 4096 + 2 * len(b"F0\n") < 395 * sent  # 4 kB are the device's own buffer


def test_closing_a_stalled_tcp_port_ends_on_the_safe_line():
    with bound() as server:
        server.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
        server.listen()
        port = f"socket://{LOOPBACK}:{server.getsockname()[1]}"
        with Linked({"name": "fan", "port": port, "output": WORDY_FAN}) as rig:
            wait_for(lambda: rig.count("fan", "lines_unsent") > 100)
        with server.accept()[0] as fan, fan.makefile("rb") as heard:
            assert heard.read().endswith(b"\nF0\n")


def test_only_an_orderly_close_drops_dtr_so_that_reopening_after_a_kill_restarts_no_arduino(bar):
    def drops_dtr():
        return bool(termios.tcgetattr(watching)[2] & termios.HUPCL)

    with os.fdopen(os.open(bar.path, os.O_RDONLY | os.O_NOCTTY)) as watching:
        modes = termios.tcgetattr(watching)
        modes[2] |= termios.HUPCL  # as a real port has it
        termios.tcsetattr(watching, termios.TCSANOW, modes)
        port = open_port(str(bar.path), 115200)
        assert not drops_dtr()
        port.close()
        assert drops_dtr()


def test_for_a_dead_bridge_the_safe_lines_are_sent_and_a_port_out_of_reach_is_named(tmp_path):
    rig = write_rig(tmp_path, fan={"output": FAN}, gone={"output": FAN}, bar={"input": BAR_INPUT})
    with PtyDevice(tmp_path / "fan") as fan:
        (complaint,) = send_safe_lines(load_rig(rig))
        assert set(wait_for(fan.lines)) == {"F0"}
    assert complaint.startswith("gone did not get its safe line")
