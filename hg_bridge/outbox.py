"""Lines waiting for a port, of which the oldest are dropped whole when it stalls."""

from collections import deque
from collections.abc import Callable

_MAX_LINES = 32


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
