"""A site's solved flow: from memory, from the user's cache, or else by solving it."""

import contextlib
import functools
import hashlib
import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hg_common.errors import InputError
from hg_common.files import replacing
from hg_common.progress import tell_progress
from hg_common.settings import Settings
from hg_sim.world.air.flow_solver import SHAPE, SOLVER_VERSION, Array, solve
from hg_sim.world.terrain.grid import HeightGrid

MAX_CACHE_BYTES = 500_000_000

_FLOW_BYTES = 4 * math.prod(SHAPE)
_SOLVING = "Solving the wind over this site, which is needed only once"
_CHUNK_BYTES = 1 << 20
_KEPT_IN_MEMORY = 8  # they are mapped from their files, so only what is flown through is read

_in_memory: dict[str, "SolvedFlow"] = {}


class FlowDigest(Settings):
    """What a recording holds in place of the flow."""

    solver_version: int
    numpy_version: str
    sha256: str


@dataclass(frozen=True)
class SolvedFlow:
    values: Array
    digest: FlowDigest


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hg_sim" / "flow"


def is_at_hand(grid: HeightGrid) -> bool:
    """Whether `flow_over` will return at once."""
    return _name_of(grid) in _in_memory


def flow_over(grid: HeightGrid) -> SolvedFlow:
    """This takes some seconds for a new site, and a twentieth of one from the cache."""
    name = _name_of(grid)
    flow = _in_memory.get(name) or _loaded_or_solved(grid, cache_folder() / name)
    _in_memory[name] = flow
    for old in [each for each in list(_in_memory) if each != name][: 1 - _KEPT_IN_MEMORY]:
        _in_memory.pop(old, None)
    return flow


def _name_of(grid: HeightGrid) -> str:
    layout = grid.layout
    shape = f"{layout.columns}x{layout.rows}x{layout.cell_m!r}_{layout.west_m!r}_{layout.north_m!r}"
    return f"{grid.hash}_{shape}_solver{SOLVER_VERSION}_numpy{np.__version__}.flow"


def _loaded_or_solved(grid: HeightGrid, path: Path) -> SolvedFlow:
    if grid.lowest_m == grid.heights_m.max():  # level ground adds nothing to the wind
        return _flow(np.broadcast_to(np.float32(0.0), SHAPE), hashlib.sha256().digest())
    if cached := _read(path):
        return cached
    with _one_solve_at_a_time(path.parent):
        if cached := _read(path):
            return cached
        values = solve(grid, functools.partial(tell_progress, _SOLVING))
        sha256 = hashlib.sha256(values.data).digest()
        with contextlib.suppress(OSError, InputError):  # the next process will solve it again
            _make_room(path.parent)
            with replacing(path) as scratch, scratch.open("wb") as file:
                file.writelines([values.data, sha256])
    return _read(path) or _flow(values, sha256)  # mapped, so that all processes share one copy


def _read(path: Path) -> SolvedFlow | None:
    """The file is the values and then their SHA-256. None if it is missing or damaged."""
    try:
        with path.open("rb") as file:
            sha256 = hashlib.sha256()
            for start in range(0, _FLOW_BYTES, _CHUNK_BYTES):
                sha256.update(file.read(min(_CHUNK_BYTES, _FLOW_BYTES - start)))
            if file.read(_CHUNK_BYTES) != sha256.digest():
                return None
            values = np.asarray(np.memmap(file, np.float32, "r", shape=SHAPE))
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)  # which marks it as recently used
    return _flow(values, sha256.digest())


def _flow(values: Array, sha256: bytes) -> SolvedFlow:
    digest = FlowDigest(
        solver_version=SOLVER_VERSION, numpy_version=np.__version__, sha256=sha256.hex()
    )
    return SolvedFlow(values, digest)


@contextlib.contextmanager
def _one_solve_at_a_time(folder: Path) -> Iterator[None]:
    """Otherwise each worker of a study would solve the same site."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError, ImportError):  # Windows has no fcntl
            import fcntl

            folder.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def _make_room(folder: Path) -> None:
    """Remove the least recently used files, until another one fits."""
    used_bytes = _FLOW_BYTES
    for path in sorted(folder.glob("*.flow"), key=lambda each: -each.stat().st_mtime):
        used_bytes += path.stat().st_size
        if used_bytes > MAX_CACHE_BYTES:
            path.unlink()
