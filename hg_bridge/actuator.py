"""An output that can move a person: when it may, and how it starts and ends without a jerk."""

import contextlib
import math
from array import array
from dataclasses import replace
from pathlib import Path
from typing import Any

from hg_bridge.controls import RigControls
from hg_bridge.limiter import Limiter
from hg_bridge.protocols.sample import FlightSample
from hg_bridge.rig import Output
from hg_common.control import RIG
from hg_common.scalars import clamp

TIME_OUT_S = 0.25
"""After so long with no line, a device is to let go, and to return gently to rest."""
_LONGEST_STEP_S = 0.1
_STILL_AIR: dict[str, Any] = dict.fromkeys(
    ("airspeed_ms", "dynamic_pressure_pa", "vario_ms", "total_energy_ms", "netto_ms"), 0.0
)
"""With these, a fan or a variometer on the same line stops at once."""


class Actuator:
    def __init__(
        self, output: Output, period_s: float, controls: RigControls, pose_file: Path | None
    ) -> None:
        """`pose_file` keeps what was last sent, to ramp from there if the bridge is killed."""
        self._limiter = Limiter(output.limits, output.gains)
        self._period_s = period_s
        self._controls = controls
        self._stepped_s = -math.inf
        self._repeats_pose = False
        self._pose_file = pose_file
        if pose_file:
            pose_file.touch()
            if saved := pose_file.read_bytes():
                self._stepped_s, *pose = array("d", saved)
                self._limiter.start_from(pose, 0.0)

    @property
    def is_at_rest(self) -> bool:
        return self._limiter.is_at_rest

    def begin(self) -> None:
        """Ramp in again for a new connection, whose motor may have let go.

        The first line repeats the last pose, in case the bridge or the port failed to send it.
        """
        self._limiter.start_from(self._limiter.pose, 0.0)
        self._repeats_pose = True

    def start_from_rest(self) -> None:
        """Call this when the device has come to rest without having been ramped down."""
        self._limiter.start_from(self._limiter.pose, math.inf)

    def resting_s(self, now_s: float) -> float:
        """How long ago the device timed out for want of a line. Until then it is negative."""
        return now_s - self._stepped_s - self._period_s - TIME_OUT_S

    def limited(self, sample: FlightSample | None, now_s: float, *, running: bool) -> FlightSample:
        """Call this once for each line. A late line makes no larger step than a punctual one."""
        if (resting_s := self.resting_s(now_s)) > 0.0:
            self._limiter.start_from(self._limiter.pose, resting_s)
        silent_s, self._stepped_s = now_s - self._stepped_s, now_s
        moves = running and sample is not None and not self._controls.has_lost_a_bar(now_s)
        sample = sample or FlightSample()
        # The force belongs to the input that is flown. It would drive any other bar to its stop.
        pushes = sample.source == RIG or not self._controls.has_bar
        longest_s = 0.0 if self._repeats_pose else min(self._period_s, _LONGEST_STEP_S)
        dt_s, self._repeats_pose = clamp(silent_s, 0.0, longest_s), False
        sample = self._limiter.step(sample, dt_s, moves=moves, pushes=pushes)
        if self._pose_file:
            with contextlib.suppress(OSError), self._pose_file.open("r+b") as file:
                file.write(array("d", [now_s, *self._limiter.pose]))
        return sample if running else replace(sample, **_STILL_AIR)
