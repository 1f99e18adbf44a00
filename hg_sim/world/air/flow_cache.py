"""A site's solved flow: from memory, from the user's cache, or else by solving it."""

import functools
import hashlib
from dataclasses import dataclass

import numpy as np

from hg_common.progress import tell_progress
from hg_common.settings import Settings
from hg_sim.world.air.flow_solver import SHAPE, SOLVER_VERSION, Array, solve
from hg_sim.world.disk_cache import cached
from hg_sim.world.terrain.grid import HeightGrid

_SOLVING = "Solving the wind over this site, which is needed only once"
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


def is_at_hand(grid: HeightGrid) -> bool:
    """Whether `flow_over` will return at once."""
    return _name_of(grid) in _in_memory


def flow_over(grid: HeightGrid) -> SolvedFlow:
    """This takes some seconds for a new site, and a twentieth of one from the cache."""
    name = _name_of(grid)
    flow = _in_memory.get(name) or _loaded_or_solved(grid)
    _in_memory[name] = flow
    for old in [each for each in list(_in_memory) if each != name][: 1 - _KEPT_IN_MEMORY]:
        _in_memory.pop(old, None)
    return flow


def _name_of(grid: HeightGrid) -> str:
    return f"{grid.hash}_{grid.layout.label}_solver{SOLVER_VERSION}_numpy{np.__version__}"


def _loaded_or_solved(grid: HeightGrid) -> SolvedFlow:
    if grid.lowest_m == grid.heights_m.max():  # level ground adds nothing to the wind
        values, sha256 = np.broadcast_to(np.float32(0.0), SHAPE), hashlib.sha256().digest()
    else:
        progress = functools.partial(tell_progress, _SOLVING)
        values, sha256 = cached("flow", _name_of(grid), SHAPE, lambda: solve(grid, progress))
    digest = FlowDigest(
        solver_version=SOLVER_VERSION, numpy_version=np.__version__, sha256=sha256.hex()
    )
    return SolvedFlow(values, digest)
