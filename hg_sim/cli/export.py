"""`hgsim export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from hg_common.errors import InputError, warn
from hg_sim.cli import bags
from hg_sim.cli.output import AsJson, print_json, say

if TYPE_CHECKING:
    from hg_sim.recording.contents import Recording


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
    from hg_sim.analysis.export import write_csv
    from hg_sim.analysis.tracing import SAMPLE_EVERY_TICKS
    from hg_sim.recording.reader import Bag

    if not (igc or csv or kml):
        raise InputError("name a file to write, with --igc, --csv or --kml")
    if flight is not None and not (igc or kml):
        raise InputError("--flight is for --igc and --kml; the CSV file has every flight")
    bags.spare_recordings(bag, igc, csv, kml)
    recording = bags.read(bag, bag_namespace, every=1 if csv else SAMPLE_EVERY_TICKS)
    written = _write_tracks(recording, igc, kml, flight) if igc or kml else {}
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


def _write_tracks(
    recording: "Recording", igc: Path | None, kml: Path | None, flight: int | None
) -> dict[str, str]:
    from hg_sim.analysis.export import write_igc, write_kml
    from hg_sim.analysis.sorties import sorties_of

    written = {}
    flights = dict(enumerate((each for each in sorties_of(recording) if each.air), 1))
    if not flights or flight not in (None, *flights):
        wanted = "" if flight is None else f" {flight}; it has {len(flights)}"
        raise InputError(f"{recording.name}: has no flight{wanted}")
    chosen = flights if flight is None else {flight: flights[flight]}
    if igc:
        number = max(chosen, key=lambda each: chosen[each].end_s - chosen[each].start_s)
        write_igc(chosen[number], igc)
        written[str(igc)] = f"flight {number} of {len(flights)}"
    if kml:
        write_kml(chosen, kml)
        written[str(kml)] = f"{len(chosen)} of {len(flights)} flights"
    return written
