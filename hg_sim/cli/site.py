"""`hgsim site`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from hg_sim.cli import options
from hg_sim.cli.output import AsJson, err, print_items, print_json, print_table, say

if TYPE_CHECKING:
    from hg_sim.engineering.mast_score import Comparison, Score
    from hg_sim.world.air.site_winds import SiteWinds
    from hg_sim.world.terrain.site_summary import SiteSummary

app = typer.Typer(no_args_is_help=True, help="The flying sites.")

SiteName = Annotated[str, Argument(metavar="SITE", help="A site's name or file.")]


@app.command("list")
def list_sites(*, as_json: AsJson = False) -> None:
    """List the built-in sites and your own."""
    from hg_sim.config.catalogue import SITES
    from hg_sim.config.site import load_site

    sites, files = SITES.load_all(load_site), SITES.entries()
    if as_json:
        entries = [
            {"name": name, "description": site.description, "file": str(files[name])}
            | site.origin.model_dump()
            for name, site in sites.items()
        ]
        print_json({"sites": entries})
        return
    print_table(
        ("site", "origin", "description"),
        ((name, str(site.origin), site.description) for name, site in sites.items()),
    )


@app.command()
@options.with_overrides("wind_from", "air")
def show(
    site: SiteName,
    *,
    wind: Annotated[
        float, Option(metavar="M/S", help="The wind that is shown, 10 m above the launch.")
    ] = 5.0,
    overrides: options.Overrides,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="The map: .png, .svg or .pdf. By default SITE_map.png."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Describe a site, and draw a wind's flow over it, on a map and in a section."""
    from hg_sim.config.scenario import load_scenario
    from hg_sim.plotting.figures import picture_format
    from hg_sim.plotting.site_map import draw_site
    from hg_sim.sim.simulation import Simulation
    from hg_sim.world.air.site_winds import site_winds
    from hg_sim.world.terrain.site_summary import summarise

    picture = out or Path(f"{Path(site).stem}_map.png")
    picture_format(picture)  # before the wind is solved
    simulation = Simulation(load_scenario(site=site, weather="calm", wind=wind, **overrides))
    with err.status("Drawing..."):
        draw_site(simulation, picture)
    summary = summarise(simulation.scenario.site, simulation.grid)
    winds = site_winds(simulation.scenario, simulation.grid, simulation.atmosphere.newest)
    if as_json:
        shown = {"air": simulation.scenario.air, "winds": winds, "map": str(picture)}
        print_json(vars(summary) | shown)
        return
    _describe(summary)
    _describe_winds(winds)
    say(f"The map is {picture}.")


@app.command()
def score(
    site: SiteName,
    *,
    masts: Annotated[
        Path, Option(metavar="FILE.csv", help="The measured winds, with a row for each anemometer.")
    ],
    reference: Annotated[
        str | None,
        Option(
            metavar="LAT,LON",
            help="The mast that the speed ratios are over; by default the undisturbed wind.",
        ),
    ] = None,
    reference_m: Annotated[
        str | None,
        Option(metavar="EAST,NORTH", help="That mast in metres from the site's origin, instead."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Compare a site's solved wind with what masts measured there."""
    from hg_sim.config.site import load_site
    from hg_sim.engineering.mast_score import score_masts
    from hg_sim.engineering.mast_table import read_masts, reference_place
    from hg_sim.world.terrain.sites import load_grid

    scored = load_site(site)
    reference_spot = reference_place(scored, degrees=reference, metres=reference_m)
    result = score_masts(read_masts(masts, scored), load_grid(scored), reference_spot)
    if as_json:
        print_json({"site": scored.name} | vars(result))
        return
    _print_score(result)


@app.command()
def add(
    name: Annotated[str, Argument(metavar="NAME", help="What to call the site.")],
    *,
    launch: Annotated[str, Option(metavar="LAT,LON", help="In decimal degrees.")],
    dem: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE",
            help="Heights as a GeoTIFF, SRTM .hgt or ESRI .asc, also as .zip or .gz. Repeat it to "
            "join tiles. Without it, heights and land cover are downloaded.",
        ),
    ] = None,
    cover: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Land cover in WorldCover or NLCD codes. It can be repeated."),
    ] = None,
    dem_source: Annotated[
        str | None, Option(metavar="URL", help="A mirror of the tiles of Copernicus GLO-30.")
    ] = None,
    cover_source: Annotated[
        str | None, Option(metavar="URL", help="A mirror of the tiles of ESA WorldCover.")
    ] = None,
    heading: Annotated[
        float | None,
        Option(metavar="DEG", help="The launch heading; by default straight downhill."),
    ] = None,
    landing: Annotated[
        str | None, Option(metavar="LAT,LON", help="The field; by default open ground in reach.")
    ] = None,
    radius_km: Annotated[
        float, Option(metavar="KM", help="How far the site reaches from the launch.")
    ] = 5.0,
    crs: Annotated[
        str | None, Option(metavar="EPSG:N", help="For a file that names no coordinate system.")
    ] = None,
    height_unit: Annotated[
        str | None,
        Option(metavar="m|ft", help="The unit of the heights, if the file omits or mistakes it."),
    ] = None,
    no_sea: Annotated[
        bool, Option("--no-sea", help="Treat no area as sea, and keep heights below 0 as dry land.")
    ] = False,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write here instead of to your own sites.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace a site of that name.")] = False,
    as_json: AsJson = False,
) -> None:
    """Make a site from its launch's coordinates, or from your own maps."""
    given = dict(locals())
    from hg_sim.config.site import load_site
    from hg_sim.world.air.flow_cache import flow_over
    from hg_sim.world.terrain.new_site import SiteRequest, add_site
    from hg_sim.world.terrain.sites import load_grid

    request = SiteRequest.parse({field: given[field] for field in SiteRequest.model_fields})
    path, summary = add_site(request, out, replace=force)
    flow_over(load_grid(load_site(path)))
    if as_json:
        print_json(vars(summary) | {"file": str(path)})
        return
    _describe(summary)
    say(f"Saved as {path}, with its .npy {'files' if summary.cover else 'file'} beside it.")
    known_as = shlex.quote(str(path) if out else summary.name)
    say(f"See it with `hgsim site show {known_as}`, and fly it with `hgsim fly --site {known_as}`.")


def _describe(site: "SiteSummary") -> None:
    for launch in site.launches:
        say(
            f"Launch {launch.name}: {launch.altitude_m:.0f} m, heading {launch.heading_deg:03.0f}, "
            f"sloping {launch.slope_deg:.0f} degrees; the field is {launch.field_distance_m:.0f} m "
            f"away and {launch.altitude_m - site.field_altitude_m:.0f} m lower."
        )
    say(f"The field is at {site.field_latitude_deg:.5f},{site.field_longitude_deg:.5f}.")
    if site.cover:
        shares = [f"{share:.0%} {name}" for name, share in site.cover.items() if share >= 0.005]
        say(f"The land cover is {', '.join(shares)}.")
    else:
        say("The site has no land cover, so its woods and houses are invented and cannot be hit.")
    for obstacle in site.obstacles:
        say(f"There is {obstacle}.")
    for credit in site.credits:
        say(f"Data: {credit}.")


def _describe_winds(winds: "SiteWinds") -> None:
    from hg_sim.world.air.site_winds import ALOFT_M

    say(
        f"The wind is {winds.launch} at the launch, {winds.above_launch} at "
        f"{ALOFT_M:g} m above it, and {winds.field} on the field."
    )


def _print_score(score: "Score") -> None:
    def pair(figure: "Comparison", digits: int) -> str:
        measured = "" if figure.measured is None else f" ({figure.measured:z.{digits}f})"
        return f"{figure.model:z.{digits}f}{measured}"

    say("The solved wind; in brackets, what was measured:")
    print_items(
        score.masts,
        {
            "mast": lambda it: f"{it.run} {it.mast}".strip(),
            ">from": lambda it: f"{it.wind_from_deg:03.0f}",
            ">height m": lambda it: f"{it.agl_m:g}",
            ">speed ratio": lambda it: pair(it.speed_ratio, 2),
            ">flow angle": lambda it: pair(it.upwash_deg, 1),
            ">gusts m2/s2": lambda it: pair(it.tke_m2s2, 2),
        },
    )
    say(f"The RMS error of the speed ratio is {score.speed_ratio_rms:.3f}.")
    if score.upwash_rms_deg is not None:
        say(f"The RMS error of the flow angle is {score.upwash_rms_deg:.1f} degrees.")
    if score.tke_factor is not None:
        say(f"The gust energy is typically off by a factor of {score.tke_factor:.2f}.")
    if score.reference is None:
        say("No reference mast was given, so the model's ratios are over the undisturbed wind.")
