"""`hgsim export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from hg_common.errors import InputError, warn
from hg_sim.cli import bags
from hg_sim.cli.output import AsJson, print_json, say


def export(
    bag: bags.BagPath,
    *,
    igc: Annotated[Path | None, Option(metavar="FILE", help="One flight, for XC software.")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="The telemetry of every tick.")] = None,
    kml: Annotated[Path | None, Option(metavar="FILE", help="The tracks, for a globe.")] = None,
    flight: Annotated[
        int | None,
        Option(metavar="N", help="Only this flight in IGC and KML. IGC has the longest otherwise."),
    ] = None,
    bag_namespace: bags.BagNamespace = None,
    as_json: AsJson = False,
) -> None:
    """Write a bag in the formats of other programs."""
    from hg_sim.analysis.export import write_csv, write_igc, write_kml
    from hg_sim.analysis.sorties import sorties_of
    from hg_sim.analysis.tracing import SAMPLE_EVERY_TICKS
    from hg_sim.recording.reader import Bag

    if not (igc or csv or kml):
        raise InputError("name a file to write, with --igc, --csv or --kml")
    bags.spare_recordings(bag, igc, csv, kml)
    recording = bags.read(bag, bag_namespace, every=1 if csv else SAMPLE_EVERY_TICKS)
    written: dict[str, str] = {}
    if igc or kml:
        flights = dict(enumerate((each for each in sorties_of(recording) if each.air), 1))
        if not flights or flight not in (None, *flights):
            wanted = "" if flight is None else f" {flight}; it has {len(flights)}"
            raise InputError(f"{bag}: has no flight{wanted}")
        chosen = flights if flight is None else {flight: flights[flight]}
        if igc:
            number = max(chosen, key=lambda each: chosen[each].end_s - chosen[each].start_s)
            write_igc(chosen[number], igc)
            written[str(igc)] = f"flight {number} of {len(flights)}"
        if kml:
            write_kml(chosen, kml)
            written[str(kml)] = f"{len(chosen)} of {len(flights)} flights"
    if csv:
        with bags.progress_through("Writing") as progress:
            missing = write_csv(Bag(bag, bag_namespace), recording, csv, progress)
        if missing:
            warn(f"{csv}: has no row for {missing} ticks; `hgsim refly` says why")
        written[str(csv)] = "the telemetry"
    if as_json:
        print_json({"written": written, "notes": recording.notes})
    else:
        for name, content in written.items():
            say(f"Wrote {content} to {name}")
