"""`hgsim site`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from hg_sim.cli.output import AsJson, err, print_json, print_table, say

app = typer.Typer(no_args_is_help=True, help="The flying sites.")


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
def add(
    name: Annotated[str, Argument(metavar="NAME", help="What to call the site.")],
    *,
    dem: Annotated[Path, Option(metavar="FILE", help="A GeoTIFF, SRTM .hgt or ESRI .asc.")],
    launch: Annotated[str, Option(metavar="LAT,LON", help="In decimal degrees.")],
    heading: Annotated[
        float | None, Option(metavar="DEG", help="Of the launch run; by default straight downhill.")
    ] = None,
    landing: Annotated[
        str | None, Option(metavar="LAT,LON", help="The field; by default level ground in reach.")
    ] = None,
    radius_km: Annotated[
        float, Option(metavar="KM", help="How far the site reaches from the launch.")
    ] = 5.0,
    crs: Annotated[
        str | None, Option(metavar="EPSG:N", help="For a file that names no coordinate system.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write here instead of to your own sites.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace a site of that name.")] = False,
    as_json: AsJson = False,
) -> None:
    """Make a site from an elevation model."""
    from hg_sim.terrain.new_site import SiteRequest, add_site

    request = SiteRequest.parse(
        {
            "name": name,
            "launch": launch,
            "heading": heading,
            "landing": landing,
            "radius_km": radius_km,
            "crs": crs,
        }
    )
    with err.status("Reading the heights..."):
        added = add_site(request, dem, out, replace=force)
    if as_json:
        print_json(added)
        return
    say(
        f"Launch at {added.launch_altitude_m:.0f} m, heading {added.heading_deg:03.0f}, "
        f"sloping {added.slope_deg:.0f} degrees."
    )
    say(
        f"Landing field at {added.landing_latitude_deg:.5f},{added.landing_longitude_deg:.5f}: "
        f"{added.landing_distance_m:.0f} m away and {added.landing_drop_m:.0f} m lower."
    )
    say(f"Saved as {added.file}, with its heights beside it.")
    say(f"Fly it with: hgsim fly --site {shlex.quote(added.file if out else added.name)}")
