"""Ending a process on Ctrl-C or SIGTERM: promptly, tidily, and with no traceback."""

import os
import signal
from types import FrameType

SUPERVISOR_VARIABLE = "HGSIM_SUPERVISOR_PID"
_SIGNALS = (signal.SIGINT, signal.SIGTERM, *([signal.SIGHUP] if os.name == "posix" else []))


def exit_at_once_on_signals() -> None:
    """For start-up, while imports take their second and there is nothing to tidy yet."""
    for number in _SIGNALS:
        signal.signal(number, lambda *_: os._exit(0))


class StopRequest:
    """True once a signal has come, or the `hgsim` that started this process has gone."""

    def __init__(self) -> None:
        self._signalled = False
        self._supervisor_pid = int(os.environ.get(SUPERVISOR_VARIABLE, "0"))
        for number in _SIGNALS:
            signal.signal(number, self._on_signal)

    def __bool__(self) -> bool:
        return self._signalled or self._supervisor_pid not in (0, os.getppid())

    def _on_signal(self, _number: int, _frame: FrameType | None) -> None:
        self._signalled = True
