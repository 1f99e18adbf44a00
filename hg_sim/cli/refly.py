"""`hgsim refly`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from hg_common.errors import InputError, warn
from hg_common.units import TICK_HZ, clock
from hg_sim.cli import bags, options
from hg_sim.cli.output import AsJson, err, print_json, print_table, say
from hg_sim.config.overrides import VARIABLE

if TYPE_CHECKING:
    from hg_sim.offline.refly import Reflight, Variation
    from hg_sim.offline.runner import RunResult
    from hg_sim.recording.contents import Recording
    from hg_sim.training.assessment import Assessment

_GAPS_SHOWN = 10


@options.with_overrides(*VARIABLE)
def refly(
    bag: bags.BagPath,
    *,
    overrides: options.Overrides,
    autopilot: Annotated[
        bool, Option("--autopilot", help="Let the autopilot fly, in place of the inputs.")
    ] = False,
    from_time: Annotated[
        str | None, Option("--from", metavar="S|M:SS", help="When the autopilot takes over.")
    ] = None,
    record: options.Record = None,
    bag_namespace: bags.BagNamespace = None,
    as_json: AsJson = False,
) -> None:
    """Compute a flight again from its recorded inputs, and compare or vary it.

    If nothing is varied, the command exits with 1 unless every tick is identical.
    """
    from hg_sim.config.scenario import by_key
    from hg_sim.offline import refly as reflying
    from hg_sim.offline.refly import Variation, reasons_to_differ
    from hg_sim.recording.bags.folders import recording_folder
    from hg_sim.training.debrief import debrief_bag

    from_s = None if from_time is None else bags.from_seconds(from_time)
    if from_s is not None and not autopilot:
        raise InputError("--from is when the autopilot takes over; add --autopilot")
    variation = Variation(by_key(overrides))
    folder = recording_folder(record) if record else None
    recording = bags.read(bag, bag_namespace, every_tick=True)
    reasons = reasons_to_differ(recording)
    for reason in reasons:
        warn(reason)
    notes = [*recording.notes, *reasons]
    if autopilot:
        at_s, ending, replaced = _finish(recording, from_s, variation, folder)
        if as_json:
            uncompared = {"identical": False, "first_difference": None, "notes": notes}
            print_json(vars(ending) | uncompared | {"recorded_flights": replaced})
        else:
            _print_both(replaced, ending.flights, "autopilot")
            say(f"The autopilot took over at {at_s:g} s, and ended {ending.phase}.")
        return

    with bags.progress_through("Flying") as progress:
        result = reflying.refly(recording, variation, bag_folder=folder, progress=progress)
    recorded = debrief_bag(recording).flights if variation else []
    if as_json:
        both = {"recorded_flights": recorded} if variation else {}
        print_json(vars(result) | both | {"notes": notes})
    else:
        if variation:
            _print_both(recorded, result.flights, "varied")
            if not all(each.landing for each in result.flights):
                say("A varied flight ends where its inputs do; --autopilot flies it to the end.")
        _print_comparison(result, varied=bool(variation))
    raise typer.Exit(0 if variation or result.identical else 1)


def _finish(
    recording: "Recording", from_s: float | None, variation: "Variation", folder: Path | None
) -> tuple[float, "RunResult", list["Assessment"]]:
    """Let the autopilot finish. Return its start time, its ending, and the flight it replaced."""
    from hg_sim.offline.moments import let_autopilot_finish
    from hg_sim.training.debrief import debrief_bag

    at_s = recording.setups[0].tick / TICK_HZ if from_s is None else from_s
    with err.status("Flying..."):
        ending = let_autopilot_finish(recording, at_s, variation, folder)
    flights = debrief_bag(recording).flights
    resets_s = (each.reset_tick / TICK_HZ for each in recording.setups)
    until_s = next((each for each in resets_s if each > at_s), math.inf)
    recorded = [each for each in flights if at_s - each.duration_s < each.start_s < until_s][:1]
    return at_s, ending, recorded


def _print_both(recorded: list["Assessment"], again: list["Assessment"], label: str) -> None:
    flights = [("recorded", each) for each in recorded] + [(label, each) for each in again]
    rows = []
    for name, flight in sorted(flights, key=lambda pair: pair[1].start_s):
        ending = ["in the air"]
        if landing := flight.landing:
            speeds = f"{landing.vertical_speed_ms:.1f}", f"{landing.horizontal_speed_ms:.1f}"
            ending = [landing.grade, *speeds, f"{landing.target_distance_m:.0f}"]
        times = clock(flight.start_s), clock(flight.start_s + flight.duration_s)
        rows.append((name, *times, f"{flight.max_altitude_m:.0f}", *ending))
    landing_headings = "landing", ">down m/s", ">along m/s", ">target m"
    print_table(("flight", ">from", ">until", ">top altitude", *landing_headings), rows)


def _print_comparison(result: "Reflight", *, varied: bool) -> None:
    for gap in result.not_checked[:_GAPS_SHOWN]:
        say(
            f"Ticks {gap.first_tick} to {gap.last_tick} ({clock(gap.first_tick / TICK_HZ)} to "
            f"{clock(gap.last_tick / TICK_HZ)}) cannot be checked: {gap.reason}."
        )
    if len(result.not_checked) > _GAPS_SHOWN:
        say(f"Nor can {len(result.not_checked) - _GAPS_SHOWN} more stretches, which --json lists.")
    if (first := result.first_difference) and not varied:
        say(
            f"Different from tick {first.tick} ({first.time_s:.3f} s): {first.field} was "
            f"{first.recorded!r}, and is computed as {first.computed!r}."
        )
    if first:
        say(f"The two are at most {float(f'{result.largest_difference_m:.3g}'):g} m apart.")
    elif result.identical:
        say(f"All {result.ticks} ticks are identical.")
    elif result.ticks:
        say(f"The other {result.ticks} ticks are identical.")
