"""`terrain`: takes requests for a site, and tells what the ground is like under the glider."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from hg_common import topics
from hg_common.ros.node import IDLE_S
from hg_common.rotations import Vector
from hg_common.settings import NameOrFile, Settings
from hg_sim.config.site import Site, load_site
from hg_sim.messages import ground
from hg_sim.messages.documents import Setup
from hg_sim.messages.frames import Frames
from hg_sim.messages.markers import send_site_markers
from hg_sim.nodes.follower import Follower
from hg_sim.terrain.grid import HeightGrid
from hg_sim.terrain.sites import load_grid

_DELIVERY_S = 7.0  # a busy machine drops messages, and Fast DDS can take 6 s to repeat one


class _Parameters(Settings):
    site: NameOrFile | None = Field(None, description="Name or file; from the next reset")


class TerrainNode(Follower):
    def __init__(self) -> None:
        super().__init__("terrain")
        parameters = self.declare_settings(_Parameters, settable=_Parameters)
        self._frames = Frames()
        self._in_force: tuple[Site, str] | None = None
        self._requested: tuple[Site, HeightGrid] | None = None
        self._site_name = ""
        self.advertise(*ground.TOPICS, topics.TERRAIN_MARKERS)
        if parameters.site:
            self.configure({"site": parameters.site})
        self.follow()

    def configure(self, changes: Mapping[str, Any]) -> None:
        name = str(_Parameters.parse(changes).site)
        site = load_site(name)
        self._requested = site, load_grid(site)
        self._site_name = name
        ground.send_site(self, self._frames, self.tick, *self._requested, in_force=False)
        self.delivered(topics.TERRAIN_SITE, _DELIVERY_S)  # before a reset can follow the answer

    def poll(self) -> float:
        self.show_parameters({"site": self._site_name})
        return IDLE_S

    def on_setup(self, setup: Setup, grid: HeightGrid) -> None:
        site = setup.scenario.site
        self._frames = setup.frames
        requested = self._requested
        answered = setup.reason == "reset" and self._in_force is not None
        if answered:
            self._requested = None
        if (site, grid.hash) != self._in_force or (answered and requested):
            self._in_force = site, grid.hash
            ground.send_site(self, self._frames, self.tick, site, grid, in_force=True)
            send_site_markers(self, self._frames, site, grid)
            if self._requested:  # it still waits for its reset, so it must stay the newest
                ground.send_site(self, self._frames, self.tick, *self._requested, in_force=False)
            elif not requested or requested[0] != site:
                self._site_name = site.name

    def on_glider(self, setup: Setup, grid: HeightGrid, feet_m: Vector) -> None:
        ground.send_ground(self, setup.frames, self.tick, feet_m, grid)
