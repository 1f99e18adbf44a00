import contextlib
import time

import pytest
import serial

from hg_bridge.controls import RigControls
from hg_bridge.link import Link
from hg_bridge.outbox import Outbox
from hg_bridge.rig import Rig
from support.ptys import BAR_INPUT, PtyDevice
from support.waiting import wait_for


@contextlib.contextmanager
def linked(port):
    rig = Rig.parse({"devices": [{"name": "bar", "port": str(port), "input": BAR_INPUT}]})
    sent = []
    link = Link(
        rig.devices[0], RigControls(rig, sent.append, print), lambda _: None, lambda *_: None
    )
    link.start()
    try:
        yield link, sent
    finally:
        link.stop()
        link.join()


def says(link, words):
    def report():
        now = link.report(time.monotonic())
        return words in now.message and now

    return wait_for(report, words)


def test_a_bar_is_awaited_read_lost_and_found_again(tmp_path):
    with linked(tmp_path / "bar") as (link, sent):
        assert says(link, "it does not exist; plug the device in").level == "ERROR"
        with PtyDevice(tmp_path / "bar", b"0,1023,1\r\n") as bar:
            wait_for(lambda: sent and sent[-1].axes == (-1, 1, 0, 0) and sent[-1].run)
            assert says(link, "connected").level == "OK"
            bar.unplug()
            says(link, "plug")
            bar.line = b"1023,512,0\r\n"
            bar.plug()
            wait_for(lambda: sent[-1].axes == (1, 0, 0, 0))


@pytest.mark.parametrize(
    ("line", "words"),
    [(b"\x80\xf8\x00x\n", "check that its baud is 115200"), (b"512,4095,0\n", "roll reads 4095")],
)
def test_what_cannot_be_a_bar_steers_nothing_and_is_explained(tmp_path, line, words):
    with PtyDevice(tmp_path / "bar", line), linked(tmp_path / "bar") as (link, sent):
        assert says(link, words).level == "ERROR"
        assert sent == []


def test_a_busy_port_is_tried_until_it_is_free(tmp_path):
    with PtyDevice(tmp_path / "bar", b"512,512,0\n") as bar:
        monitor = serial.Serial(str(bar.path), exclusive=True)
        with monitor, linked(bar.path) as (link, _):
            says(link, "it is busy")
            monitor.close()
            says(link, "connected")


def test_a_stalled_port_loses_the_oldest_lines_whole():
    outbox, taken = Outbox(), bytearray()

    def port_with_room(room):
        def write(data):
            part = data[: room - len(taken)]
            taken.extend(part)
            return len(part)

        return write

    for number in range(100):
        outbox.add([b"line %02d\n" % number])
        outbox.drain(port_with_room(11))
    outbox.drain(port_with_room(10_000))
    assert taken.splitlines() == [b"line %02d" % number for number in (0, 1, *range(68, 100))]
    assert (outbox.sent, outbox.dropped) == (34, 66)
