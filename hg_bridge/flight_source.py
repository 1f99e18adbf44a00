"""What a device's thread needs to know of the flight."""

from typing import Literal

from hg_bridge.protocols.sample import FlightSample

Pulse = Literal["running", "paused", "dead"]


class FlightSource:
    """By itself, a flight that never began."""

    flying = True
    """False while the pilot is on foot."""

    def pulse(self, _now_s: float) -> Pulse:
        return "dead"

    def sample(self, _now_s: float) -> FlightSample | None:
        """From the newest tick; None until there has been one."""
        return None
