"""Nodes that stop answering. bench/reactions.py times how soon that is noticed."""

import contextlib
import os
import signal
import subprocess
import sys
import termios
import time

import psutil
import pytest

from hg_common.watchdog import Watchdog
from support.commands import report
from support.graph import flying
from support.ptys import FAN_OUTPUT, PtyDevice
from support.rigs import write_rig
from support.waiting import PATIENCE_S, wait_for


@pytest.fixture
def graph(tmp_path):
    """Its fan is running.

    Linux wakes a stopped orphan only if a process of another session adopts it. In a container,
    process 1 may be in the session of the tests.
    """
    rig = write_rig(tmp_path, fan={"output": FAN_OUTPUT})
    with (
        PtyDevice(tmp_path / "fan") as fan,
        flying(tmp_path, "--air-start", 3000, "--rig", rig, own_session=True) as (flight, probe),
    ):
        wait_for(lambda: fan.last_line().startswith("F") and "km/h" in flight.output)
        yield flight, probe, fan


def hang(flight, name):
    pid = flight.nodes()[name]
    os.kill(pid, signal.SIGSTOP)
    wait_for(lambda: psutil.Process(pid).status() == psutil.STATUS_STOPPED)


def test_a_hung_bridge_is_replaced_and_then_a_hung_flight_model_ends_the_flight(graph):
    flight, _, fan = graph
    hang(flight, "serial_bridge")
    lines = len(fan.lines())
    told = "the serial_bridge node hung, and was killed; starting it again"
    wait_for(lambda: told in flight.output)
    wait_for(lambda: "STOP" in fan.lines()[lines:])
    wait_for(lambda: fan.last_line().startswith("F"))

    hang(flight, "flight_model")
    assert flight.wait() == 1
    assert "error: the flight_model node hung, and was killed; stopping the rest" in flight.output
    assert (flight.nodes(), fan.last_line()) == ({}, "STOP")
    assert report("refly", flight.bag)["identical"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_however_fly_ends_a_hung_bridges_fan_is_stopped(graph, ending):
    flight, _, fan = graph
    hang(flight, "serial_bridge")
    flight.process.send_signal(ending)
    flight.wait()
    wait_for(lambda: not flight.nodes())
    wait_for(lambda: fan.last_line() == "STOP")


def test_a_paused_terminal_hangs_no_node_and_holds_up_no_safe_line(tmp_path):
    rig = write_rig(tmp_path, fan={"output": FAN_OUTPUT})
    _, terminal = ends = os.openpty()
    on_the_terminal = ["sh", "-c", f'exec "$@" >{os.ttyname(terminal)} 2>&1', "sh"]
    options = ("--air-start", 3000, "--rig", rig)
    with (
        PtyDevice(tmp_path / "fan") as fan,
        flying(tmp_path, *options, shell=on_the_terminal) as (flight, probe),
    ):
        os.set_blocking(ends[0], False)
        shown = bytearray()

        def shows(text):
            with contextlib.suppress(BlockingIOError):
                shown.extend(os.read(ends[0], 65536))
            return text in shown

        wait_for(lambda: shows(b"km/h") and fan.last_line().startswith("F"))
        termios.tcflow(terminal, termios.TCOOFF)  # as Ctrl-S does
        assert probe.set("flight_model", "pilot_mass_kg", 300.0).successful  # which logs a warning
        hang(flight, "serial_bridge")
        wait_for(lambda: fan.last_line() == "STOP")
        wait_for(lambda: fan.last_line().startswith("F"))
        flight.process.terminate()
        wait_for(lambda: not flight.nodes() and fan.last_line() == "STOP")
        termios.tcflow(terminal, termios.TCOON)
        wait_for(lambda: shows(b"300 kg is flown as") and shows(b"Recorded to"))
        assert flight.wait() == 0
    for end in ends:
        os.close(end)


def test_a_stop_of_the_whole_process_tree_is_no_hang_and_loses_no_tick(graph):
    flight, probe, _ = graph
    nodes = flight.nodes()
    for pid in (*nodes.values(), flight.process.pid):
        os.kill(pid, signal.SIGSTOP)
    time.sleep(5)  # the suspend itself, which waits for nothing
    for pid in (flight.process.pid, *nodes.values()):
        os.kill(pid, signal.SIGCONT)
    probe.fly_on(3)
    assert flight.nodes() == nodes
    assert flight.stop() == 0
    assert "hung" not in flight.output
    assert report("refly", flight.bag)["identical"]


def test_a_deadlock_is_a_hang_and_a_long_computation_is_not():
    watchdog = Watchdog()
    watchdog.start()

    def start(work):
        beat = "from hg_common.watchdog import Heartbeat; Heartbeat().beat()"
        code = f"import sys, threading, time; sys.stdin.read(); {beat}\n{work}"
        environment = os.environ | watchdog.environment
        command = [sys.executable, "-P", "-c", code]
        process = subprocess.Popen(command, env=environment, stdin=subprocess.PIPE)
        watchdog.watch(process.pid)
        process.stdin.close()
        return process

    busy = start("end_s = time.monotonic() + 4\nwhile time.monotonic() < end_s: pass")
    stuck = start("threading.Event().wait(120)")
    assert (stuck.wait(PATIENCE_S), watchdog.forget(stuck.pid)) == (-signal.SIGKILL, True)
    assert (busy.wait(PATIENCE_S), watchdog.forget(busy.pid)) == (0, False)
