"""A rig's links in this process, and the emulator in one of its own."""

import contextlib
import signal
import subprocess
import threading
import time
from dataclasses import replace
from datetime import timedelta

import yaml

from hg_bridge.protocols.sample import FlightSource
from hg_bridge.rig import Rig
from hg_bridge.tools.bench import Bench
from support.commands import HGSIM
from support.ptys import BAR_INPUT
from support.streams import SAMPLE
from support.waiting import PATIENCE_S, wait_for

FULL_RIG = {
    "bar": {"input": BAR_INPUT},
    "vario": {"output": {"profile": "bluefly"}},
    "tablet": {"output": {"profile": "lxnav"}},
}
FAN = {"profile": "template", "line": "F{fan_pwm}", "safe": "F0", "rate_hz": 0.1}


class SteadyFlight(FlightSource):
    def __init__(self):
        self.state = "running"
        self._started_s = time.monotonic()

    def run_state(self, now_s):
        return self.state

    def sample(self, now_s):
        return replace(SAMPLE, utc=SAMPLE.utc + timedelta(seconds=now_s - self._started_s))


class Linked(Bench):
    """It keeps every control that the flight would get."""

    def __init__(self, *devices, flight=None):
        self.controls = []
        self._ended = threading.Event()
        self._easing = threading.Thread(
            target=self.listen, args=(10 * PATIENCE_S,), kwargs={"until": self._ended.is_set}
        )
        devices = [each | {"port": str(each["port"])} for each in devices]
        super().__init__(Rig.parse({"devices": devices}), flight=flight or SteadyFlight())

    def __enter__(self):
        self._easing.start()
        return super().__enter__()

    def __exit__(self, *_):
        super().__exit__()
        self._ended.set()
        self._easing.join()

    @property
    def control(self):
        return self.controls[-1]

    @control.setter
    def control(self, control):
        self.controls.append(control)

    def says(self, device, words):
        def report():
            now = self.report(device)
            return words in now.message and now

        return wait_for(report, f"{device} to say {words!r}")

    def count(self, device, name):
        return self.report(device).values[name]


def write_rig(folder, **jobs):
    """A rig file with a device for each keyword, on the port of that name in the folder."""
    devices = [{"name": name, "port": str(folder / name)} | job for name, job in jobs.items()]
    (folder / "rig.yaml").write_text(yaml.safe_dump({"devices": devices}))
    return folder / "rig.yaml"


def full_rig(folder):
    """A rig file with a bar and two instruments, for `emulating`."""
    return write_rig(folder, **FULL_RIG)


@contextlib.contextmanager
def emulating(rig_file, *options):
    """`hgsim rig emulate`. A missing rig file is made."""
    log = rig_file.with_suffix(".log")
    with log.open("w") as output:
        command = [*HGSIM, "rig", "emulate", rig_file, *map(str, options)]
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        wait_for(lambda: "Emulating" in log.read_text() or process.poll() is not None)
        yield log
    finally:
        process.send_signal(signal.SIGINT)
        status = process.wait(PATIENCE_S)
    assert status == 0, log.read_text()


def drained(outbox, room):
    """What a port takes from the outbox, if it has room for so many bytes."""
    taken = bytearray()

    def write(data):
        part = data[: room - len(taken)]
        taken.extend(part)
        return len(part)

    outbox.drain(write)
    return bytes(taken)
