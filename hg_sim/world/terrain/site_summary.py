"""The figures of a site that `hgsim site add` and `hgsim site show` print."""

import math
from dataclasses import dataclass

from hg_sim.config.site import Site
from hg_sim.world.terrain.grid import HeightGrid
from hg_sim.world.terrain.survey import launch_slope_deg


@dataclass(frozen=True)
class LaunchSummary:
    name: str
    latitude_deg: float
    longitude_deg: float
    altitude_m: float
    heading_deg: float
    slope_deg: float
    field_distance_m: float


@dataclass(frozen=True)
class SiteSummary:
    name: str
    launches: list[LaunchSummary]
    field_latitude_deg: float
    field_longitude_deg: float
    field_altitude_m: float
    cover: dict[str, float] | None
    """The share of the area under each class."""
    obstacles: list[str]
    credits: list[str]


def summarise(site: Site, grid: HeightGrid) -> SiteSummary:
    frame = site.origin.frame
    field_m = site.landing.east_m, site.landing.north_m
    launches = [
        LaunchSummary(
            launch.name,
            *frame.geographic(launch.east_m, launch.north_m),
            grid.height_m(launch.east_m, launch.north_m),
            launch.heading_deg,
            launch_slope_deg(grid, launch),
            math.dist((launch.east_m, launch.north_m), field_m),
        )
        for launch in site.launches
    ]
    return SiteSummary(
        site.name,
        launches,
        *frame.geographic(*field_m),
        grid.height_m(*field_m),
        grid.cover.shares() if grid.cover else None,
        [str(each) for each in site.obstacles],
        list(site.credits),
    )
