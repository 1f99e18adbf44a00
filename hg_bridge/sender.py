"""A device's output: scheduling its lines, adding sensor errors, and queueing for the port."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from hg_bridge.actuator import Actuator
from hg_bridge.controls import RigControls
from hg_bridge.ports import Port
from hg_bridge.protocols.framing import LineSplitter
from hg_bridge.protocols.sample import FlightSample, FlightSource, RunState
from hg_bridge.protocols.table import Profile, SentenceStream
from hg_bridge.rig import Device, Sensors
from hg_common.scalars import lag_fraction, lerp
from hg_common.sensor_errors import is_dropped_out, noise_at

_MAX_LINES = 32

_LAGGED = (
    "pressure_pa",
    "dynamic_pressure_pa",
    "airspeed_ms",
    "vario_ms",
    "total_energy_ms",
    "netto_ms",
)
_DROPOUT_S = 5
_M_PER_DEG = 111_200.0


class Outbox:
    def __init__(self) -> None:
        self.sent = 0
        self.dropped = 0
        self.stalled = False
        self._lines: deque[bytes] = deque(maxlen=_MAX_LINES)
        self._unfinished = b""

    def __bool__(self) -> bool:
        return bool(self._lines or self._unfinished)

    def add(self, lines: list[bytes]) -> None:
        self.dropped += max(0, len(self._lines) + len(lines) - _MAX_LINES)
        self._lines.extend(filter(None, lines))

    def drain(self, write: Callable[[bytes], int]) -> None:
        while self:
            line = self._unfinished or self._lines[0]
            taken = write(line)
            self.stalled = not taken
            if self.stalled:
                return
            if not self._unfinished:
                self._lines.popleft()
            self._unfinished = line[taken:]
            self.sent += not self._unfinished

    def clear(self) -> None:
        self._lines.clear()
        self.stalled = False
        self._unfinished = b""


class Sender:
    def __init__(
        self, device: Device, flight: FlightSource, controls: RigControls, pose_file: Path | None
    ) -> None:
        output = device.output
        self.outbox = Outbox()
        self._profile = output.build() if output else Profile(())
        self._safe_lines = [each.safe for each in self._profile.streams if each.safe is not None]
        self._sensors = ImperfectSensors(output.sensors) if output and output.sensors else None
        self._on_open_lines = [f"{device.on_open}\r\n".encode()] if device.on_open else []
        self._flight = flight
        self._periods_s = [1.0 / rate_hz for rate_hz in device.output_rates_hz()]
        self._due_s = [0.0] * len(self._periods_s)
        self._run_state: RunState = "dead"
        self._splitter = LineSplitter()
        self._actuator = None
        if output and self._profile.moved_axes:
            self._actuator = Actuator(output, self._periods_s[0], controls, pose_file)

    @property
    def is_moving(self) -> bool:
        """Whether it has yet to ramp down, and can."""
        return not (self._actuator is None or self._actuator.is_at_rest or self.outbox.stalled)

    def begin(self) -> None:
        """Discard queued lines and send the `on_open` line, because a new peer has connected."""
        self.outbox.clear()
        self.send_on_open()
        self._splitter = LineSplitter()
        if self._actuator:
            self._actuator.begin()

    def start_from_rest(self) -> None:
        if self._actuator:
            self._actuator.start_from_rest()

    def on_safe_lines_sent(self) -> None:
        """A safe line brings its device to rest at once, so the stream must ramp in again."""
        if self._safe_lines:
            self.start_from_rest()

    def send_on_open(self) -> None:
        self.outbox.add(self._on_open_lines)

    def on_input(self, data: bytes) -> None:
        # A BlueFly's requests end in a star, and not always in a line end.
        for line in self._splitter.feed(data.replace(b"*", b"*\n")):
            self.outbox.add(self._profile.answer(line))

    def wait_s(self, now_s: float) -> float:
        return min((due_s - now_s for due_s in self._due_s), default=1.0)

    def queue(self, now_s: float, port: Port, *, may_move: bool = True) -> None:
        run_state = self._flight.run_state(now_s) if may_move or not self._actuator else "dead"
        if run_state != self._run_state:  # send at once, so that a fan stops without delay
            if self._run_state == "running" and self._safe_lines and not self.is_moving:
                self._discard_backlog(port, closing=False)
            self._run_state, self._due_s = run_state, [now_s] * len(self._due_s)
        due = [index for index, due_s in enumerate(self._due_s) if due_s <= now_s]
        sample = self._flight.sample(now_s) if due else None
        if sample and self._sensors:
            sample = self._sensors.sense(sample)
        for index in due:
            period_s = self._periods_s[index]
            self._due_s[index] += period_s * (1 + (now_s - self._due_s[index]) // period_s)
            stream = self._profile.streams[index]
            if not self._actuator:
                self.outbox.add(self._lines(stream, sample))
            elif self._safe_lines and (
                self.outbox.stalled or (port.has_backlog and self._actuator.resting_s(now_s) > 0.0)
            ):
                self._discard_backlog(port, closing=False)
            elif port.has_peer and not (self.outbox or port.has_backlog):  # none may be dropped
                limited = self._actuator.limited(sample, now_s, running=run_state == "running")
                is_stopped = run_state != "running" and self._actuator.is_at_rest
                self.outbox.add(
                    [stream.safe] if is_stopped and stream.safe else stream.encode(limited)
                )

    def end(self, port: Port) -> None:
        """Queue the safe lines before the port closes."""
        self._discard_backlog(port, closing=True)
        self.outbox.add(self._safe_lines)

    def _discard_backlog(self, port: Port, *, closing: bool) -> None:
        """Drop a stalled device's stale lines, which would delay or block its safe line."""
        if self.outbox.stalled or port.has_backlog:
            self.outbox.clear()
            port.make_room(closing=closing)
            # A line may have been cut. With no line feed, its "12" and a safe "0" would read "120".
            self.outbox.add([b"\n" + line for line in self._safe_lines])
            self.on_safe_lines_sent()

    def _lines(self, stream: SentenceStream, sample: FlightSample | None) -> list[bytes]:
        if stream.safe is not None and (sample is None or self._run_state != "running"):
            return [stream.safe]
        if sample is None:
            return []
        if self._run_state != "dead":
            return stream.encode(sample)
        no_fix = replace(sample, has_fix=False, vario_ms=0.0)
        return stream.encode(no_fix) if stream.reports_fix else []


class ImperfectSensors:
    """Lag, noise and GPS drop-outs. A seed always gives the same errors at a simulated time."""

    def __init__(self, settings: Sensors) -> None:
        self._settings = settings
        self._last: FlightSample | None = None

    def sense(self, true: FlightSample) -> FlightSample:
        settings, time_s = self._settings, true.utc.timestamp()
        sample = self._last = self._lagged(true)
        noise = noise_at(settings.seed, time_s)
        vario_error_ms = noise(0.0, settings.vario_noise_ms)
        m_per_deg_east = _M_PER_DEG * math.cos(math.radians(sample.latitude_deg))
        longitude_deg = sample.longitude_deg + noise(0.0, settings.gps_noise_m) / m_per_deg_east
        has_no_fix = is_dropped_out(settings.seed, time_s, settings.gps_dropout_share, _DROPOUT_S)
        return replace(
            sample,
            pressure_pa=sample.pressure_pa + noise(0.0, settings.pressure_noise_pa),
            vario_ms=sample.vario_ms + vario_error_ms,
            total_energy_ms=sample.total_energy_ms + vario_error_ms,
            latitude_deg=sample.latitude_deg + noise(0.0, settings.gps_noise_m) / _M_PER_DEG,
            longitude_deg=math.remainder(longitude_deg, 360.0),
            has_fix=sample.has_fix and not has_no_fix,
        )

    def _lagged(self, true: FlightSample) -> FlightSample:
        last, lag_s = self._last, self._settings.lag_s
        if last is None or not lag_s or true.utc < last.utc:  # a looped bag starts afresh
            return true
        closed = lag_fraction((true.utc - last.utc).total_seconds(), lag_s)
        values = {name: lerp(getattr(last, name), getattr(true, name), closed) for name in _LAGGED}
        return replace(true, **values)  # type: ignore[arg-type]
