"""The site, its heights, and the ground under the glider."""

from array import array

import numpy as np
from numpy.typing import NDArray

from hg_common import topics
from hg_common.errors import InputError
from hg_common.messages import Message, Outlet, send_text, set_vector, stamped
from hg_common.rotations import Vector
from hg_sim.config.site import Site
from hg_sim.flight.landing import ground_normal
from hg_sim.messages.documents import request_text
from hg_sim.messages.frames import Frames
from hg_sim.terrain.grid import HeightGrid

TOPICS = (
    topics.TERRAIN_SITE,
    topics.TERRAIN_GRID,
    topics.TERRAIN_CLEARANCE,
    topics.TERRAIN_NORMAL,
)
_ENCODING = "32FC1"
_HEIGHT_TYPE = np.dtype("<f4")
_MAX_CLEARANCE_M = 100_000.0


def send_site(
    outlet: Outlet, frames: Frames, tick: int, site: Site, grid: HeightGrid, *, in_force: bool
) -> None:
    text = request_text(site, in_force=in_force, grid_hash=grid.hash)
    send_text(outlet, topics.TERRAIN_SITE, text)
    send_grid(outlet, frames, tick, grid)


def send_grid(outlet: Outlet, frames: Frames, tick: int, grid: HeightGrid) -> None:
    """The image's first row is the northern edge; the site's `grid` says where it lies."""
    image = stamped(outlet, topics.TERRAIN_GRID, frames.world, tick)
    image.height, image.width = grid.heights_m.shape
    image.encoding = _ENCODING
    image.step = image.width * _HEIGHT_TYPE.itemsize
    image.data = array("B", grid.heights_m.astype(_HEIGHT_TYPE).tobytes())
    outlet.send(topics.TERRAIN_GRID, image)


def heights_of(image: Message) -> NDArray[np.float32]:
    size = image.height * image.width * _HEIGHT_TYPE.itemsize
    if image.encoding != _ENCODING or image.is_bigendian or len(image.data) != size:
        raise InputError(f"terrain/grid should be a little-endian {_ENCODING} image, unpadded")
    return np.frombuffer(image.data, _HEIGHT_TYPE).reshape(image.height, image.width)


def send_ground(
    outlet: Outlet, frames: Frames, tick: int, feet_m: Vector, grid: HeightGrid
) -> None:
    east_m, north_m, altitude_m = feet_m
    clearance = stamped(outlet, topics.TERRAIN_CLEARANCE, frames.nadir, tick)
    clearance.radiation_type = clearance.INFRARED
    clearance.max_range = _MAX_CLEARANCE_M
    clearance.range = max(0.0, altitude_m - grid.height_m(east_m, north_m))
    outlet.send(topics.TERRAIN_CLEARANCE, clearance)

    normal = stamped(outlet, topics.TERRAIN_NORMAL, frames.world, tick)
    set_vector(normal.vector, ground_normal(grid.height_m, east_m, north_m))
    outlet.send(topics.TERRAIN_NORMAL, normal)
