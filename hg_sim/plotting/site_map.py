"""A site as a shaded map with the flow of a wind, beside vertical sections along that wind."""

import math
import textwrap
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LightSource, LinearSegmentedColormap, Normalize
from matplotlib.patches import Patch, Polygon

from hg_sim.config.site import Site
from hg_sim.config.weather import REFERENCE_HEIGHT_M
from hg_sim.plotting.figures import figure_file
from hg_sim.plotting.flow_samples import (
    Plan,
    Section,
    sample_plan,
    sample_section,
    section_line,
)
from hg_sim.plotting.land import land_colours
from hg_sim.plotting.site_section import (
    OUTLINED,
    STREAMLINE_COLOUR,
    draw_ground_section,
    draw_gust_section,
    draw_lift_section,
)
from hg_sim.sim.simulation import Simulation
from hg_sim.world.air.lift_map import LIFT_HEIGHT_M, Extent, flying_area
from hg_sim.world.terrain.cover import MAP_COLOURS, NAMES
from hg_sim.world.terrain.grid import HeightGrid

_GUST_COLOURS = LinearSegmentedColormap.from_list(
    "gusts", ["#ffffff", "#fff3c4", "#fdb44b", "#e2571e"]
)
_LEAST_LIFT_SCALE_MS = 1.0
_SCALED_PERCENT = 99.5  # so that a few strong samples do not wash out the rest
_MOST_OPAQUE = 0.6
_GROUND_PIXELS = 700
_OBSTACLE_LINES = {
    "tree_line": ("#1d5a24", 3.0),
    "fence": ("#6b4a22", 1.2),
    "power_line": ("#c4169c", 1.8),
}
_THICKEST_STREAMLINE_POINTS = 1.6


def draw_site(simulation: Simulation, path: Path) -> None:
    """In calm air, only the ground is drawn."""
    scenario = simulation.scenario
    site, wind_ms = scenario.site, scenario.weather.wind_ms
    area, line = flying_area(site), section_line(simulation)
    direction = f"{simulation.scenario.wind_from_deg:03.0f}\N{DEGREE SIGN}"
    with figure_file(path, (15.0, 7.4)) as figure:
        panels = figure.subplot_mosaic("ml;mg" if wind_ms else "ml", width_ratios=(1.0, 1.1))
        plan, sections = panels["m"], [panels[key] for key in "lg" if key in panels]
        _draw_ground(plan, simulation.grid, area)
        if wind_ms:
            flow, section = sample_plan(simulation), sample_section(simulation, line)
            lift, gusts = _colour_scales(flow, section)
            _draw_flow(plan, flow, lift, wind_ms)
            draw_lift_section(sections[0], section, lift)
            draw_gust_section(sections[1], section, gusts)
            figure.colorbar(lift, ax=sections[0], extend="both", label="rise of the air, m/s")
            figure.colorbar(gusts, ax=sections[1], label="gusts (deviation), m/s")
            sections[1].set(title="The gusts, and any reversed flow")
            sections[1].set(xlabel="metres downwind of the launch")
            sections[0].set(title="The section along the dashed line: streamlines, lift and sink")
            weather = f"wind {wind_ms:g} m/s from {direction}, {scenario.air} air"
        else:
            sections[0].set(title="The section along the dashed line", box_aspect=0.45)
            sections[0].set(xlabel=f"metres from the launch, with {direction} to the left")
            weather = "calm"
        for axes in sections:
            draw_ground_section(axes, line)
        plan.plot(line.easts_m[[0, -1]], line.norths_m[[0, -1]], "k--", linewidth=1.0)
        _draw_places(plan, site, simulation.grid)
        _draw_obstacles(plan, site, simulation.grid)
        plan.set(xlim=area[:2], ylim=area[2:], xlabel="metres east", ylabel="metres north")
        figure.suptitle(f"{site.name} ({site.origin}), {weather}", fontsize="x-large")
        notes = site.credits if site.cover else (*site.credits, "This site has no land cover")
        figure.supxlabel(textwrap.fill(". ".join(notes), 250), fontsize=7)


def _colour_scales(plan: Plan, section: Section) -> tuple[ScalarMappable, ScalarMappable]:
    """The scales of the lift and of the gusts. Gusts that are the same everywhere stay pale."""
    lifts_ms = [
        np.percentile(np.abs(each), _SCALED_PERCENT) for each in (plan.lift_ms, section.up_ms)
    ]
    lift_ms = max(_LEAST_LIFT_SCALE_MS, *map(float, lifts_ms))
    gust_ms = max(section.gust_ms.max(), 3.0 * section.gust_ms.min())
    return (
        ScalarMappable(Normalize(-lift_ms, lift_ms), "RdBu_r"),
        ScalarMappable(Normalize(0.0, gust_ms), _GUST_COLOURS),
    )


def _draw_flow(axes: Axes, plan: Plan, lift: ScalarMappable, wind_ms: float) -> None:
    colours = lift.to_rgba(plan.lift_ms)
    strength = np.abs(plan.lift_ms) / lift.get_clim()[1]
    colours[..., 3] = np.minimum(2.5 * strength, _MOST_OPAQUE)
    half_east_m, half_north_m = np.diff(plan.easts_m)[0] / 2.0, np.diff(plan.norths_m)[0] / 2.0
    extent = (
        plan.easts_m[0] - half_east_m,
        plan.easts_m[-1] + half_east_m,
        plan.norths_m[0] - half_north_m,
        plan.norths_m[-1] + half_north_m,
    )
    axes.imshow(colours, extent=extent, origin="lower", interpolation="bicubic")
    share_of_set = np.hypot(plan.east_ms, plan.north_ms) / wind_ms
    axes.streamplot(
        plan.easts_m,
        plan.norths_m,
        plan.east_ms,
        plan.north_ms,
        color=STREAMLINE_COLOUR,
        linewidth=np.minimum(0.25 + share_of_set, _THICKEST_STREAMLINE_POINTS),
        arrowsize=0.8,
    )
    axes.set_title(
        f"The wind at {REFERENCE_HEIGHT_M:g} m, thicker where faster, "
        f"over the lift at {LIFT_HEIGHT_M:g} m"
    )


def _draw_ground(axes: Axes, grid: HeightGrid, area: Extent) -> None:
    easts_m = np.linspace(area.west_m, area.east_m, _GROUND_PIXELS)
    norths_m = np.linspace(area.north_m, area.south_m, _GROUND_PIXELS)
    heights_m = grid.heights_at(easts_m, norths_m)
    shaded = LightSource(315, 40).shade_rgb(
        land_colours(grid, easts_m, norths_m),
        heights_m,
        blend_mode="soft",
        dx=easts_m[1] - easts_m[0],
        dy=norths_m[0] - norths_m[1],
    )
    axes.imshow(shaded, extent=area, interpolation="bilinear")
    if np.ptp(heights_m) > 1.0:
        lines = axes.contour(
            heights_m, 10, extent=area, origin="upper", colors="#5c5340", linewidths=0.4
        )
        axes.clabel(lines, fontsize=7)


def _draw_places(axes: Axes, site: Site, grid: HeightGrid) -> None:
    def label(text: str, place_m: tuple[float, float], up_points: float) -> None:
        axes.annotate(
            f"{text}, {grid.height_m(*place_m):.0f} m",
            place_m,
            (0.0, up_points),
            textcoords="offset points",
            ha="center",
            path_effects=OUTLINED,
            zorder=5,
        )

    for launch in site.launches:
        place_m, heading_rad = (launch.east_m, launch.north_m), math.radians(launch.heading_deg)
        axes.plot(*place_m, "ko", markersize=5)
        axes.quiver(*place_m, math.sin(heading_rad), math.cos(heading_rad), scale=18, width=0.005)
        label(f"launch {launch.name}", place_m, 12.0 if math.cos(heading_rad) < 0.3 else -18.0)
    field = site.landing
    axes.add_patch(Polygon(field.edge_m, fill=False, linewidth=1.5))
    axes.plot(field.aim.east_m, field.aim.north_m, "k+")
    label("field", (field.east_m, min(north_m for _, north_m in field.edge_m)), -14.0)


def _draw_obstacles(axes: Axes, site: Site, grid: HeightGrid) -> None:
    """Draw the site's lines, with a legend of them and of the land cover."""
    shown = grid.cover.shares() if grid.cover else {}
    legend: dict[str, Artist] = {
        NAMES[code]: Patch(color=f"#{bytes(colour).hex()}")
        for code, colour in MAP_COLOURS.items()
        if NAMES[code] in shown
    }
    for each in site.obstacles:
        colour, width = _OBSTACLE_LINES[each.kind]
        easts_m, norths_m = zip(*(point.place_m for point in each.points), strict=True)
        (legend[each.kind.replace("_", " ")],) = axes.plot(easts_m, norths_m, colour, lw=width)
    if legend:
        axes.legend(legend.values(), legend.keys(), loc="lower right", fontsize="small")
