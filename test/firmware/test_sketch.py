"""The reference sketch, compiled and run in simavr. Times are the board's own."""

import os
import signal

import pytest
import serial
import yaml

from hg_bridge.protocols.hgbar import HgbarDecoder
from support import ROOT
from support.board import running_board
from support.graph import flying
from support.streams import framed
from support.waiting import wait_for


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    with running_board(tmp_path_factory.mktemp("firmware")) as running:
        yield running


@pytest.fixture
def port(board):
    board.pins(lambda now: now.fan == 0)
    with serial.Serial(board.port, timeout=0) as opened:
        yield opened


def commanded_for(board, port, line, span_ms):
    start = board.pins()
    while (now := board.pins()).time_ms < start.time_ms + span_ms:
        port.write(line)
    return start, now


def test_it_sends_its_pins_100_times_a_second_or_more(board, port):
    decoder, readings = HgbarDecoder(), []

    def newest():
        readings.extend(decoder.feed(port.read(65536)))
        return readings[-1] if readings else {}

    board.set(1000, 4000, run=True)
    wait_for(lambda: newest() == pytest.approx({"0": 818, "1": 3274, "2": 1}, rel=0.005))
    readings.clear()
    start, end = commanded_for(board, port, framed("HGCMD,1,77,0,0,0,0"), 1000)
    newest()
    assert len(readings) * 1000 / (end.time_ms - start.time_ms) >= 100
    assert (decoder.lost, decoder.dropped, decoder.echo) == (0, 0, 77)
    board.set()


def test_the_fan_and_the_buzzer_obey_and_stop_when_the_host_goes_quiet(board, port):
    line = framed("HGCMD,1,0,51,1000,200,25")
    commanded_for(board, port, line, 100)
    start, end = commanded_for(board, port, line, 1000)
    assert end.fan == pytest.approx(0.2, abs=0.005)
    edges_per_ms = (end.buzzer_edges - start.buzzer_edges) / (end.time_ms - start.time_ms)
    assert edges_per_ms == pytest.approx(2 * 0.25, rel=0.2)
    stopped = board.pins(lambda now: now.fan == 0)
    assert stopped.time_ms - end.time_ms <= 500
    later = board.pins(lambda now: now.time_ms > stopped.time_ms + 300)
    assert later.buzzer_edges == stopped.buzzer_edges


@pytest.mark.parametrize(
    "line",
    [
        framed("HGCMD,1,0,255,0,0,0").replace(b"255", b"254"),
        framed("HGCMD,2,0,255,0,0,0"),
        framed("HGCMD,1,0,256,0,0,0"),
        b"$HGCMD,1,0,255,0,0,0\r\n",
    ],
)
def test_a_bad_command_starts_no_fan(board, port, line):
    assert commanded_for(board, port, line, 200)[1].fan == 0


def test_it_flies_the_wing_and_its_fan_stops_when_the_bridge_is_killed(board, tmp_path):
    rig = yaml.safe_load((ROOT / "configs" / "rigs" / "reference_bar.yaml").read_text())
    rig["devices"][0]["port"] = board.port
    (tmp_path / "rig.yaml").write_text(yaml.safe_dump(rig))
    with flying(tmp_path, "--rig", "rig.yaml", "--air-start", 1000) as (flight, probe):
        trim = probe.status(lambda now: now["source"] == "rig")
        at_trim = board.pins(lambda now: now.fan > 0)
        assert at_trim.fan == pytest.approx(trim["airspeed_ms"] / 20, rel=0.1)

        board.set(roll_mv=3750)
        probe.status(lambda now: now["bank_deg"] > 20)
        board.set(pitch_mv=1250)
        probe.status(lambda now: abs(now["bank_deg"]) < 2)
        board.pins(lambda now: now.fan > 1.3 * at_trim.fan)

        os.kill(flight.nodes()["serial_bridge"], signal.SIGKILL)
        killed = board.pins()
        assert board.pins(lambda now: now.fan == 0).time_ms - killed.time_ms <= 500
        level = probe.status(lambda now: now["source"] == "neutral")
        assert level["pilot"] == "manual"
