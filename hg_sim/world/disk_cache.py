"""Arrays that take long to compute, kept in the user's cache and shared by all processes.

A file holds the values and then their SHA-256. A cache that is damaged or cannot be written costs
only the time to compute them again.
"""

import contextlib
import hashlib
import math
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hg_common.errors import InputError
from hg_common.files import replacing

MAX_FOLDER_BYTES = 500_000_000

_CHUNK_BYTES = 1 << 20


class Cached(NamedTuple):
    values: NDArray[np.float32]
    sha256: bytes


def cache_folder(kind: str) -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "hg_sim" / kind


def cached(
    kind: str, name: str, shape: tuple[int, ...], compute: Callable[[], NDArray[np.float32]]
) -> Cached:
    """Map the array from its file, computing it first if need be. `name` must determine it."""
    path = cache_folder(kind) / f"{name}.{kind}"
    if found := _read(path, shape):
        return found
    with _one_at_a_time(path.parent):
        if found := _read(path, shape):
            return found
        values = compute()
        sha256 = hashlib.sha256(values.data).digest()
        with contextlib.suppress(OSError, InputError):
            _make_room(kind, values.nbytes)
            with replacing(path) as scratch, scratch.open("wb") as file:
                file.writelines([values.data, sha256])
    return _read(path, shape) or Cached(values, sha256)


def _read(path: Path, shape: tuple[int, ...]) -> Cached | None:
    """None if the file is missing or damaged."""
    size_bytes = np.float32().itemsize * math.prod(shape)
    try:
        with path.open("rb") as file:
            sha256 = hashlib.sha256()
            for start in range(0, size_bytes, _CHUNK_BYTES):
                sha256.update(file.read(min(_CHUNK_BYTES, size_bytes - start)))
            if file.read(_CHUNK_BYTES) != sha256.digest():
                return None
            values = np.asarray(np.memmap(file, np.float32, "r", shape=shape))
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)  # which marks it as recently used
    return Cached(values, sha256.digest())


@contextlib.contextmanager
def _one_at_a_time(folder: Path) -> Iterator[None]:
    """Otherwise each node of a graph, or each worker of a study, would compute the same array."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError, ImportError):  # Windows has no fcntl
            import fcntl

            folder.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def _make_room(kind: str, needed_bytes: int) -> None:
    """Remove the least recently used files, until another one fits."""
    files = cache_folder(kind).glob(f"*.{kind}")
    for path in sorted(files, key=lambda each: -each.stat().st_mtime):
        needed_bytes += path.stat().st_size
        if needed_bytes > MAX_FOLDER_BYTES:
            path.unlink()
