"""One device's thread: it opens the port, keeps it open, and moves lines both ways."""

import contextlib
import math
import threading
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from hg_bridge.controls import RigControls
from hg_bridge.joystick_ports import open_joystick
from hg_bridge.ports import TOPIC, Port, PortError, is_network, open_port
from hg_bridge.protocols.sample import FlightSource
from hg_bridge.receiver import OnReading, Receiver
from hg_bridge.rig import Device
from hg_bridge.sender import Sender
from hg_common.reports import Level, Report

RETRY_S = 0.25
REBOOT_S = 3.5  # an Arduino restarts when its port opens, and is silent for up to 3 s
REOPEN_S = 6.0
_LONGEST_WAIT_S = 0.02
_CLOSING_S = 0.5
_REFUSED = "nothing listens there yet, so it is kept at rest"
_SILENT = {
    False: "silent; check its cable, and that it is sending",
    True: "silent; check that the topic is published, and repeated 20 times a second or more",
}


class Link(threading.Thread):
    def __init__(
        self,
        device: Device,
        controls: RigControls,
        flight: FlightSource,
        on_reading: OnReading,
        poses_folder: Path | None = None,
    ) -> None:
        super().__init__(name=device.name, daemon=True)
        self.device = device
        self.receiver = (
            Receiver(device, device.input, controls, flight, on_reading) if device.input else None
        )
        self._sender = Sender(
            device, flight, controls, poses_folder and poses_folder / f"{device.name}.pose"
        )
        self._extra_lines: deque[bytes] = deque(maxlen=8)
        self._stopping = threading.Event()
        self._port_fault = ""
        self._has_peer = self._is_refused = False
        self._peer_address: object = None
        self._opened_s = math.inf
        self._openings = 0
        self._at_rest_by_s = math.inf

    def stop(self) -> None:
        """End the thread, once an output that moves has ramped down."""
        self._at_rest_by_s = time.monotonic() + self.device.stopping_s
        self._stopping.set()

    def send_line(self, line: bytes) -> None:
        """Queue a line in addition to the profile's output. Safe to call from any thread."""
        self._extra_lines.append(line)

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                port = self._open()
                try:
                    self._serve(port)
                finally:
                    self._close(port)
            except PortError as error:
                self._port_fault = str(error)
            except Exception as error:  # noqa: BLE001 (a dead thread would look like a working link)
                self._port_fault = f"hg_sim failed on this device, and is retrying: {error!r}"
                self._sender.on_safe_lines_sent()  # the port was sound, so they have arrived
            self._stopping.wait(RETRY_S)

    def report(self, now_s: float) -> Report:
        level, message = self._state(now_s)
        outbox = self._sender.outbox
        values = {
            "opened": self._openings,
            "lines_sent": outbox.sent,
            "lines_unsent": outbox.dropped,
        }
        values |= self.receiver.counts if self.receiver else {}
        if self.receiver and self.device.is_bar:
            values["bar_is_live"] = self.receiver.is_live(now_s) and not self._port_fault
        return Report(self.device.name, message, level, values, self.device.port)

    def _state(self, now_s: float) -> tuple[Level, str]:
        receiver = self.receiver
        if self._port_fault:
            return "ERROR", self._port_fault
        if not (self._has_peer or (receiver and receiver.lines_read)):
            return "WARN", "waiting for it to connect"
        if receiver and not receiver.is_live(now_s):
            first_try = self._openings <= 1 and not receiver.lines_read
            if first_try and now_s - self._opened_s < REBOOT_S:
                return "WARN", "waiting for its first line"
            return "ERROR", receiver.fault or _SILENT[self.device.port.startswith(TOPIC)]
        if self._is_refused or self._sender.outbox.stalled:
            return "WARN", _REFUSED if self._is_refused else "it is not reading what is sent"
        return "OK", "connected"

    def _open(self) -> Port:
        device = self.device
        if device.input_format == "joystick":
            return open_joystick(device.port)
        as_lines, moves = device.input_format != "opentrack", bool(device.moved_axes)
        return open_port(device.port, device.baud, as_lines=as_lines, connected=moves)

    def _serve(self, port: Port) -> None:
        """Read and write until the port fails, or is silent for so long that reopening may help."""
        sender, receiver = self._sender, self.receiver
        self._openings += 1
        self._port_fault, self._has_peer = "", False
        self._opened_s = received_s = now_s = time.monotonic()
        rebooted_s = math.inf if is_network(self.device.port) else now_s + REBOOT_S
        has_started = False
        while not self._stopping.is_set() or (sender.is_moving and now_s < self._at_rest_by_s):
            data = port.read(min(_LONGEST_WAIT_S, sender.wait_s(now_s)))
            now_s = time.monotonic()
            self._update_peer(port)
            if data:
                received_s = now_s
                sender.on_input(data)
                if receiver:
                    receiver.on_input(data, now_s)
            elif not self._has_peer:  # reopening does not help a server that has no client
                received_s = now_s
            elif receiver and now_s - received_s > REOPEN_S and not sender.is_moving:
                return
            if now_s > rebooted_s:
                rebooted_s = math.inf
                if not (receiver and receiver.is_live(now_s)):
                    sender.send_on_open()  # a restarting board missed the line the first time
            # A ramp would be lost on a board that is restarting, or on a program that is not up.
            has_started = has_started or bool(data) or rebooted_s == math.inf
            self._is_refused = port.is_refused
            is_heard = has_started and not self._is_refused
            sender.queue(now_s, port, may_move=is_heard and not self._stopping.is_set())
            self._queue_extra_lines()
            if self._has_peer:
                sender.outbox.drain(port.write)
                self._update_peer(port)  # a write can lose the client, and the next read gain one
            if not self._has_peer:
                sender.outbox.clear()

    def _close(self, port: Port) -> None:
        """Send the safe lines, so that a fan stops even after an error, and close the port."""
        with contextlib.closing(port), contextlib.suppress(PortError):
            self._queue_extra_lines()
            self._sender.end(port)
            self._sender.outbox.drain(port.write)

    def _queue_extra_lines(self) -> None:
        while self._extra_lines:
            self._sender.outbox.add([self._extra_lines.popleft()])

    def _update_peer(self, port: Port) -> None:
        if port.has_peer and not self._has_peer:
            self._sender.begin()
            if self.receiver:
                self.receiver.begin()
        elif self._has_peer and port.peer_address != self._peer_address:
            self._sender.start_from_rest()  # a device with a new address has been restarted
        self._has_peer, self._peer_address = port.has_peer, port.peer_address


def stop_all(links: list[Link], wait: Callable[[float], None] = time.sleep) -> None:
    for link in links:
        link.stop()
    end_s = time.monotonic() + _CLOSING_S + max(link.device.stopping_s for link in links)
    while any(link.is_alive() for link in links) and time.monotonic() < end_s:
        with contextlib.suppress(KeyboardInterrupt):  # a second Ctrl-C must not cut a ramp short
            wait(_LONGEST_WAIT_S / 4.0)
