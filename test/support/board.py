"""The compiled firmware on a simulated Uno."""

import contextlib
import subprocess
import threading
from typing import NamedTuple

from support import ROOT
from support.programs import need
from support.waiting import PATIENCE_S, wait_for

CENTRE_MV = 2500


class Pins(NamedTuple):
    time_ms: int
    fan: float
    buzzer_edges: int


class Board:
    def __init__(self, process):
        self.port = process.stdout.readline().strip()
        self.history = []
        self._process = process
        threading.Thread(target=self._follow).start()

    def set(self, pitch_mv=CENTRE_MV, roll_mv=CENTRE_MV, run=False):
        print(pitch_mv, roll_mv, int(run), file=self._process.stdin, flush=True)

    def pins(self, condition=lambda _: True):
        """The first report from now on that meets the condition."""
        start = len(self.history)
        return wait_for(lambda: next(filter(condition, self.history[start:]), None), "the pins")

    def _follow(self):
        for line in self._process.stdout:
            if line.startswith("pins"):
                time_ms, compare, top, edges = map(int, line.split()[1:])
                self.history.append(Pins(time_ms, compare / (top or 1), edges))


@contextlib.contextmanager
def running_board(folder):
    need("avr-g++", "cc", "/usr/share/arduino", "/usr/include/simavr", "/usr/include/libelf.h")
    harness, source = folder / "board", ROOT / "test" / "firmware" / "board.c"
    subprocess.run(["make", "-s", "-C", ROOT / "firmware", f"BUILD={folder}"], check=True)
    subprocess.run(["cc", "-std=gnu2x", source, "-o", harness, "-lsimavr", "-lelf"], check=True)
    process = subprocess.Popen(
        [harness, folder / "hgbar.elf"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    try:
        yield Board(process)
    finally:
        process.stdin.close()
        assert process.wait(PATIENCE_S) == 0
