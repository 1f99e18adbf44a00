"""A site's mean wind, sampled over its map and in a vertical section.

Positions are metres east and north of the site's origin, and speeds are m/s.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hg_common.scalars import clamp
from hg_sim.build import BUILD
from hg_sim.config.weather import REFERENCE_HEIGHT_M
from hg_sim.sim.simulation import Simulation
from hg_sim.world.air.lift_map import LIFT_HEIGHT_M, flying_area

Array = NDArray[np.float64]

_PLAN_POINTS = 90 if BUILD == "compiled" else 40  # uncompiled, a column takes many times as long
_SECTION_POINTS = 200
_SECTION_LEVELS = 40
_SECTION_SHARE_OF_MAP = 0.75
_SKY_RANGE_M = (80.0, 600.0)


@dataclass(frozen=True)
class Plan:
    """The winds are in rows from the south."""

    easts_m: Array
    norths_m: Array
    east_ms: Array
    north_ms: Array
    """This and `east_ms` are at `REFERENCE_HEIGHT_M` above the ground."""
    lift_ms: Array
    """At `LIFT_HEIGHT_M` above the ground."""


@dataclass(frozen=True)
class SectionLine:
    """The ground along the set wind, through the launch."""

    downwind_m: Array
    """From the launch, so upwind is negative."""
    easts_m: Array
    norths_m: Array
    ground_m: Array
    top_m: float
    """The altitude up to which the air is shown."""


@dataclass(frozen=True)
class Section:
    """Each array has a row for each level, from the ground up, and a column for each place."""

    downwind_m: Array
    altitude_m: Array
    along_ms: Array
    """Negative where the flow is reversed."""
    up_ms: Array
    gust_ms: Array
    """The standard deviation of the horizontal gusts, in a weather whose `turbulence` is 1."""


def sample_plan(simulation: Simulation) -> Plan:
    """Both heights of a place are sampled together, since building its columns takes the time."""
    area = flying_area(simulation.scenario.site)
    easts_m = np.linspace(area.west_m, area.east_m, _PLAN_POINTS)
    norths_m = np.linspace(area.south_m, area.north_m, _PLAN_POINTS)
    winds_ms = np.array(
        [
            _mean_ms(simulation, east_m, north_m, agl_m)
            for north_m in norths_m.tolist()
            for east_m in easts_m.tolist()
            for agl_m in (REFERENCE_HEIGHT_M, LIFT_HEIGHT_M)
        ]
    ).reshape(_PLAN_POINTS, _PLAN_POINTS, 2, 3)
    return Plan(easts_m, norths_m, winds_ms[..., 0, 0], winds_ms[..., 0, 1], winds_ms[..., 1, 2])


def section_line(simulation: Simulation) -> SectionLine:
    grid, launch = simulation.grid, simulation.scenario.launch_site
    area = flying_area(simulation.scenario.site)
    side_m = max(area.east_m - area.west_m, area.north_m - area.south_m)
    downwind_m = _SECTION_SHARE_OF_MAP * side_m * np.linspace(-0.5, 0.5, _SECTION_POINTS + 1)
    east, north = _downwind(simulation)
    easts_m, norths_m = launch.east_m + east * downwind_m, launch.north_m + north * downwind_m
    ground_m = np.array(list(map(grid.height_m, easts_m.tolist(), norths_m.tolist())))
    top_m = float(ground_m.max()) + clamp(float(np.ptp(ground_m)), *_SKY_RANGE_M)
    return SectionLine(downwind_m, easts_m, norths_m, ground_m, top_m)


def sample_section(simulation: Simulation, line: SectionLine) -> Section:
    """The levels follow the ground and crowd towards it, where a reversed flow may be thin."""
    scenario, air = simulation.scenario, simulation.atmosphere.newest
    gusty = scenario.replace(weather=scenario.weather.replace(turbulence=1))
    gust_ms = Simulation(gusty, simulation.grid).atmosphere.newest.gust_ms
    east, north = _downwind(simulation)
    agl_m = np.outer(np.linspace(0.0, 1.0, _SECTION_LEVELS) ** 2, line.top_m - line.ground_m)
    altitude_m = line.ground_m + agl_m
    values_ms = np.empty((3, *agl_m.shape))
    for place, level in np.ndindex(agl_m.T.shape):
        flow = air.mean_flow(
            float(line.easts_m[place]),
            float(line.norths_m[place]),
            float(altitude_m[level, place]),
            float(agl_m[level, place]),
        )
        along_ms = flow.east_ms * east + flow.north_ms * north
        values_ms[:, level, place] = along_ms, flow.up_ms, gust_ms(flow)
    return Section(np.broadcast_to(line.downwind_m, agl_m.shape), altitude_m, *values_ms)


def _downwind(simulation: Simulation) -> tuple[float, float]:
    from_rad = math.radians(simulation.scenario.wind_from_deg)
    return -math.sin(from_rad), -math.cos(from_rad)


def _mean_ms(
    simulation: Simulation, east_m: float, north_m: float, agl_m: float
) -> tuple[float, float, float]:
    altitude_m = simulation.grid.height_m(east_m, north_m) + agl_m
    flow = simulation.atmosphere.newest.mean_flow(east_m, north_m, altitude_m, agl_m)
    return flow.east_ms, flow.north_ms, flow.up_ms
