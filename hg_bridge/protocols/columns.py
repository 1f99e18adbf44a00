"""`columns`: a line of numbers, such as `512,498,0`."""

import re
from collections import Counter, deque

from hg_bridge.protocols.lines import LineSplitter

_NUMBER = re.compile(rb"[+-]?(\d{1,12}(\.\d*)?|\.\d+)([eE][+-]?\d)?")
_SEPARATOR = re.compile(rb"[ \t]*[,;][ \t]*|[ \t]+")
_LINES_REMEMBERED = 16


class ColumnsDecoder:
    """For one opening of a port.

    With no checksum, a cut or merged line shows only in its shape. So the first line is dropped,
    and so is any line whose number of fields is not the usual one.
    """

    def __init__(self) -> None:
        self._splitter = LineSplitter()
        self._rejected = 0
        self._begun = False
        self._field_counts: deque[int] = deque(maxlen=_LINES_REMEMBERED)

    @property
    def dropped(self) -> int:
        return self._rejected + self._splitter.overlong

    def feed(self, data: bytes) -> list[tuple[float, ...]]:
        readings = []
        for line in self._splitter.feed(data):
            if not self._begun:
                self._begun = True
            elif (fields := _numbers(line)) and self._is_usual(len(fields)):
                readings.append(fields)
            else:
                self._rejected += 1
        return readings

    def _is_usual(self, field_count: int) -> bool:
        self._field_counts.append(field_count)
        return Counter(self._field_counts).most_common(1)[0][0] == field_count


def _numbers(line: bytes) -> tuple[float, ...]:
    text = line.strip(b" \t").removesuffix(b",").removesuffix(b";")
    if b";" in text:  # then a comma is a decimal one
        text = text.replace(b",", b".")
    cells = _SEPARATOR.split(text)
    return tuple(map(float, cells)) if all(map(_NUMBER.fullmatch, cells)) else ()
