"""Devices on real pseudo-terminals."""

import contextlib
import os
import threading
import tty

BAR_INPUT = {
    "format": "columns",
    "pitch": {"field": 0, "min": 0, "center": 512, "max": 1023},
    "roll": {"field": 1, "min": 0, "center": 512, "max": 1023},
    "run": {"field": 2},
}


class PtyDevice:
    """Behind a path that outlives unplugging. Sends `line` at 100 Hz, and keeps `heard`."""

    def __init__(self, path, line=b""):
        self.path = path
        self.line = line
        self.heard = b""
        self.reading = True
        self._ends = None
        self.plug()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.unplug()

    def plug(self):
        self._ends = os.openpty()
        tty.setraw(self._ends[1])
        os.set_blocking(self._ends[0], False)
        self.path.symlink_to(os.ttyname(self._ends[1]))
        self._unplugged = threading.Event()
        self._thread = threading.Thread(target=self._talk)
        self._thread.start()

    def unplug(self):
        if self._ends:
            self._unplugged.set()
            self._thread.join()
            self.path.unlink()
            for end in self._ends:
                os.close(end)
            self._ends = None

    def lines(self):
        return self.heard.decode().split("\r\n")[:-1]

    def _talk(self):
        while not self._unplugged.wait(0.01):
            with contextlib.suppress(BlockingIOError):
                os.write(self._ends[0], self.line)
            with contextlib.suppress(BlockingIOError):
                self.heard += os.read(self._ends[0], 65536) if self.reading else b""
