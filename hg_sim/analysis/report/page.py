"""The page, put together."""

from pathlib import Path

import jinja2

from hg_common.files import replacing
from hg_common.units import KMH_PER_MS, clock
from hg_sim import __version__
from hg_sim.analysis.debrief import Debrief
from hg_sim.analysis.report import charts, flight_map, plots


def write_report(debrief: Debrief, path: Path) -> None:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "clock": clock,
        "kmh": lambda speed_ms: f"{speed_ms * KMH_PER_MS:.0f}\N{NO-BREAK SPACE}km/h",
        "unit": lambda value, unit, digits=0: f"{value:z.{digits}f}\N{NO-BREAK SPACE}{unit}",
        "degrees": lambda angle_deg: f"{angle_deg:z.0f}\N{DEGREE SIGN}",
    }
    templates.globals |= {"charts": charts, "maps": flight_map, "plots": plots}
    page = templates.get_template("page.html").generate(
        debrief=debrief, name=Path(debrief.name).absolute().name, version=__version__
    )
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(page)
