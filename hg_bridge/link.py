"""One device's thread: it opens the port, keeps it open, and moves lines both ways."""

import math
import selectors
import threading
import time
from collections.abc import Callable, Sequence

from hg_bridge.axes import BadReading, Calibration
from hg_bridge.controls import RigControls
from hg_bridge.outbox import Outbox
from hg_bridge.ports import PortError, SerialPort
from hg_bridge.protocols.sample import FlightSample
from hg_bridge.protocols.table import INPUT_FORMATS, OUTPUT_PROFILES
from hg_bridge.rig import Device
from hg_common.messages import Level, Report

RETRY_S = 0.25
REBOOT_S = 3.5  # an Arduino restarts when its port opens, and says nothing for up to 3 s
REOPEN_S = 6.0
_LONGEST_WAIT_S = 0.02


class Link(threading.Thread):
    def __init__(
        self,
        device: Device,
        controls: RigControls,
        sample: Callable[[float], FlightSample | None],
        on_reading: Callable[[str, Sequence[float]], None],
    ) -> None:
        super().__init__(name=device.name, daemon=True)
        self.device = device
        self.calibration = Calibration(device.input) if device.input else None
        self._controls = controls
        self._sample = sample
        self._on_reading = on_reading
        self._stopping = threading.Event()
        self._outbox = Outbox()
        self._streams = OUTPUT_PROFILES[device.output.profile] if device.output else ()
        self._periods_s = [1.0 / rate_hz for rate_hz in device.output_rates_hz()]
        self._due_s = [0.0] * len(self._streams)
        self._port_fault = ""
        self._input_fault = ""
        self._opened_s = math.inf
        self._heard_s = -math.inf
        self._counts = {"opened": 0, "lines_read": 0, "lines_dropped": 0}

    def stop(self) -> None:
        self._stopping.set()

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                port = SerialPort(self.device.port, self.device.baud)
                try:
                    self._serve(port)
                finally:
                    port.close()
            except PortError as error:
                self._port_fault = str(error)
            self._stopping.wait(RETRY_S)

    def report(self, now_s: float) -> Report:
        level, message = self._state(now_s)
        outbox = self._outbox
        values = self._counts | {"lines_sent": outbox.sent, "lines_unsent": outbox.dropped}
        return Report(self.device.name, message, level, values, self.device.port)

    def _state(self, now_s: float) -> tuple[Level, str]:
        if self._port_fault:
            return "ERROR", self._port_fault
        if self.device.input and not self._controls.is_live(self.device.name, now_s):
            first_try = self._counts["opened"] <= 1 and not self._counts["lines_read"]
            if first_try and now_s - self._opened_s < REBOOT_S:
                return "WARN", "waiting for its first line"
            return "ERROR", self._input_fault or "silent; check its cable, and that it is sending"
        if self._outbox:
            return "WARN", "it is not reading what is sent"
        return "OK", "connected"

    def _serve(self, port: SerialPort) -> None:
        """Until the port fails, or has been silent for so long that opening it anew may help."""
        decoder = INPUT_FORMATS[self.device.input.format]() if self.device.input else None
        dropped_before = self._counts["lines_dropped"]
        self._counts["opened"] += 1
        self._port_fault = ""
        self._opened_s = self._heard_s = time.monotonic()
        self._outbox.clear()
        with selectors.PollSelector() as selector:
            selector.register(port, selectors.EVENT_READ)
            while not self._stopping.is_set():
                wait_s = min([_LONGEST_WAIT_S, *(due - time.monotonic() for due in self._due_s)])
                data = port.read() if selector.select(wait_s) else b""
                now_s = time.monotonic()
                if decoder and data:
                    self._heard_s = now_s
                    self._take(decoder.feed(data), now_s)
                    self._counts["lines_dropped"] = dropped_before + decoder.dropped
                elif decoder and now_s - self._heard_s > REOPEN_S:
                    self._input_fault = ""
                    return
                self._queue_output(now_s)
                self._outbox.drain(port.write)

    def _take(self, readings: Sequence[Sequence[float]], now_s: float) -> None:
        """Of lines that arrive together, only the newest is worth flying."""
        if not self.calibration:
            return
        if not readings:
            if not self._controls.is_live(self.device.name, now_s):
                self._input_fault = self._input_fault or (
                    f"what it sends cannot be read; check that its baud is {self.device.baud}, "
                    "and its format"
                )
            return
        self._counts["lines_read"] += len(readings)
        try:
            controls = self.calibration.apply(readings[-1], now_s)
        except BadReading as fault:
            self._input_fault = str(fault)
        else:
            self._input_fault = ""
            self._controls.hear(self.device.name, controls, now_s)
        self._on_reading(self.device.name, readings[-1])

    def _queue_output(self, now_s: float) -> None:
        due = [index for index, due_s in enumerate(self._due_s) if due_s <= now_s]
        sample = self._sample(now_s) if due else None
        for index in due:
            period_s = self._periods_s[index]
            self._due_s[index] += period_s * (1 + (now_s - self._due_s[index]) // period_s)
            if sample:
                self._outbox.add(self._streams[index].encode(sample))
