"""The inputs of all of a rig's devices, as one source of control."""

import threading
from collections.abc import Callable, Mapping

from hg_bridge.failsafe import Failsafe
from hg_bridge.rig import Rig
from hg_common.control import ControlInput

REPEAT_S = 0.02
"""How often to call `send`, so that a lost device is eased out though no line comes."""

_BUTTONS = ("reset", "pause")
_BOUNCE_S = 0.25


class RigControls:
    """Safe to call from every device's thread. Times are the caller's monotonic clock."""

    def __init__(
        self, rig: Rig, send: Callable[[ControlInput], None], press: Callable[[str], None]
    ) -> None:
        inputs = {device.name: device.input for device in rig.devices if device.input}
        self._send = send
        self._press = press
        self._failsafes = {name: Failsafe() for name in inputs}
        self._steering = [self._failsafes[name] for name, each in inputs.items() if each.steering]
        self._rate_roll = [
            self._failsafes[name]
            for name, each in inputs.items()
            if each.roll and each.roll_mode == "rate"
        ]
        self._down_s: dict[str, float] = {}
        self._neutral_sent = True
        self._lock = threading.Lock()

    def is_live(self, device: str, now_s: float) -> bool:
        return self._failsafes[device].is_live(now_s)

    def hear(self, device: str, controls: Mapping[str, float], now_s: float) -> None:
        with self._lock:
            failsafe = self._failsafes[device]
            returning = not failsafe.is_live(now_s)
            failsafe.hear(controls, now_s)
            for button in _BUTTONS:
                # One that is down when its device appears was not pressed just now.
                if controls.get(button):
                    if not returning and now_s - self._down_s.get(button, -_BOUNCE_S) >= _BOUNCE_S:
                        self._press(button)
                    self._down_s[button] = now_s
        self.send(now_s)

    def send(self, now_s: float) -> None:
        """Once every device is lost and at neutral, this falls silent, to let a keyboard in."""
        with self._lock:
            active = any(failsafe.strength(now_s) for failsafe in self._steering)
            if not active and self._neutral_sent:
                return
            self._neutral_sent = not active
            merged: dict[str, float] = {}
            for failsafe in self._steering:
                merged |= failsafe.controls(now_s)
            self._send(
                ControlInput(
                    merged.get("pitch", 0.0),
                    merged.get("roll", 0.0),
                    walk=merged.get("walk", 0.0),
                    turn=merged.get("turn", 0.0),
                    run=bool(merged.get("run")),
                    weight_shift=not any(each.strength(now_s) for each in self._rate_roll),
                )
            )
