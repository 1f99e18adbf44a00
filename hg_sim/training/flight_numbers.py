"""Reading one flight of a long bag. The flights before it are counted by their events alone."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress

from hg_common import topics
from hg_common.errors import InputError
from hg_common.events import ControlSourceEvent, Event, ResetEvent, events_of
from hg_common.messages import tick_of
from hg_common.units import TICK_HZ
from hg_sim.recording.bags.reader import Bag
from hg_sim.recording.contents import SAMPLE_EVERY_TICKS, Recording, is_sampled
from hg_sim.recording.loading import read_recording
from hg_sim.training.attempts import Timed, attempts_of, spans_aloft

_SURELY_A_FLIGHT_S = 5.0


def read_flight(
    bag: Bag, number: int, *, every: int, progress: Callable[[int], None] = lambda _: None
) -> Recording:
    """The part between two resets that has this flight. A bag with a gap is read whole."""
    events = _indexed_events(bag)
    flights_before, first_tick, last_tick = 0, 0, math.inf
    for ticks, own in _between_resets(events):
        if ticks.stop + SAMPLE_EVERY_TICKS > bag.index.ticks.stop:  # nothing may follow the reset
            break
        count = _count_flights(bag, ticks, own, every)
        if flights_before < number <= flights_before + count:
            last_tick = ticks.stop - 1
            break
        flights_before, first_tick = flights_before + count, ticks.stop
    recording = read_recording(
        bag, every=every, first_tick=first_tick, last_tick=last_tick, progress=progress
    )
    recording.flights_before = flights_before
    for tick, event in events:
        if isinstance(event, ControlSourceEvent):
            recording.note_source(tick, event.detail)
    return recording


def _indexed_events(bag: Bag) -> list[tuple[int, Event]]:
    """The bag's events with their ticks, or an empty list if any event could be missing."""
    with suppress(InputError):
        parsed = [
            bag.parsed(topics.FLIGHT_EVENTS, it) for it in bag.index.messages(topics.FLIGHT_EVENTS)
        ]
        if bag.index.is_unbroken and all(parsed):
            return [(tick_of(it), event) for it in parsed for event in events_of(it)]
    return []


def _between_resets(events: list[tuple[int, Event]]) -> Iterator[tuple[range, list[Timed]]]:
    """The ticks and the events that come before each reset."""
    reset_tick, own = 0, list[Timed]()
    for tick, event in events:
        if isinstance(event, ResetEvent):
            yield range(reset_tick + 1, tick + 1), own
            reset_tick, own = tick, []
        else:
            own.append((tick / TICK_HZ, event))


def _count_flights(bag: Bag, ticks: range, events: list[Timed], every: int) -> int:
    """Where the events leave a doubt, as when a reset cuts off a take-off, the motion decides."""
    recorded = range(max(ticks.start, bag.index.ticks.start), ticks.stop)
    if not any(is_sampled(tick, every) for tick in recorded):
        return 0
    spans, reset_s = list(spans_aloft(events)), ticks[-1] / TICK_HZ
    if recorded == ticks and all(
        (by_foot and end_s <= reset_s) or min(end_s, reset_s) - start_s >= _SURELY_A_FLIGHT_S
        for start_s, end_s, by_foot in spans
    ):
        return len(spans)
    recording = read_recording(bag, every=every, first_tick=ticks.start, last_tick=ticks[-1])
    return sum(1 for attempt in attempts_of(recording) if attempt.air)
