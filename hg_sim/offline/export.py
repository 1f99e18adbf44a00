"""`export`: a bag in the formats of other programs."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields
from datetime import timedelta
from pathlib import Path

import numpy as np

from hg_common import standard_atmosphere, topics
from hg_common.errors import InputError
from hg_common.phase import Phase
from hg_common.status import COLUMNS, FlightStatus, status_of
from hg_common.units import TICK_HZ
from hg_sim import __version__
from hg_sim.config.weather import Weather
from hg_sim.offline.refly import computed_row, first_simulation, fly_again, recorded_row
from hg_sim.offline.track_files import Fix, track_name, write_igc_file, write_kml_file
from hg_sim.recording.bags.reader import Bag
from hg_sim.recording.contents import Recording, Step
from hg_sim.recording.igc.flights import ON_THE_GROUND_S
from hg_sim.recording.igc.reader import SIMULATED_ID
from hg_sim.recording.telemetry_csv import (
    CSV_COLUMNS,
    WIND_COLUMNS,
    CsvRows,
    csv_file,
    telemetry_cells,
)
from hg_sim.recording.time_series import Series, Trace, trace_of
from hg_sim.training.attempts import Attempt

_AIRBORNE_M = 1e-3
_IN_A_TRACE = {each.name for each in fields(Trace)} & set(CSV_COLUMNS) - {"load_factor"}
_IN_A_TRACE.add("indicated_airspeed_ms")


def write_igc(attempt: Attempt, path: Path) -> None:
    scenario, fixes = attempt.setup.scenario, _fixes(attempt, ON_THE_GROUND_S)
    headers = [
        f"AXXXSIM-{SIMULATED_ID}",
        f"HFDTEDATE:{fixes[0].utc:%d%m%y},01",
        f"HFPLTPILOTINCHARGE:{attempt.setup.student}",
        "HFCM2CREW2:NIL",
        f"HFGTYGLIDERTYPE:{scenario.wing.name}",
        f"HFGIDGLIDERID:{SIMULATED_ID}",
        "HFDTMGPSDATUM:WGS84",
        f"HFRFWFIRMWAREVERSION:{__version__}",
        "HFRHWHARDWAREVERSION:NIL",
        "HFFTYFRTYPE:hg_sim,simulator",
        "HFGPSRECEIVER:NIL",
        "HFPRSPRESSALTSENSOR:NIL",
        f"HOSITSITE:{scenario.site.name}",
        "HFALGALTGPS:GEO",
        "HFALPALTPRESSURE:ISA",
        "LXXXThis flight was simulated with hg_sim. It did not take place.",
    ]
    write_igc_file(path, headers, fixes)


def write_kml(flights: dict[int, Attempt], path: Path) -> None:
    tracks = {
        track_name(number, it.setup.student, it.setup.scenario.wing.name): _fixes(it, 1.0)
        for number, it in flights.items()
    }
    write_kml_file(path, "Flights simulated with hg_sim", tracks)


def write_csv(
    bag: Bag,
    recording: Recording,
    path: Path,
    ticks: range,
    progress: Callable[[int], None] = lambda _: None,
) -> tuple[int, int]:
    """A bag has the whole telemetry only ten times a second, so each tick is computed again.

    A tick that does not come out as it was recorded is written from the recording. Returns how
    many those are, and how many ticks are in neither.
    """
    computed, recorded = _computed_rows(recording), _RecordedRows(bag, recording)
    next_tick, row = next(computed, (math.inf, []))
    present = recording.odometry.ticks[recording.odometry.between(ticks.start, ticks.stop - 1)]
    not_computed = 0
    with csv_file(path) as write_row:
        for tick in present.tolist():
            while next_tick < tick:
                next_tick, row = next(computed, (math.inf, []))
            not_computed += next_tick != tick
            write_row(row if next_tick == tick else recorded.row(tick))
            progress(tick)
    return not_computed, len(ticks) - len(present)


def _computed_rows(recording: Recording) -> Iterator[tuple[float, list[object]]]:
    with suppress(InputError):  # such as a checkpoint of another model
        simulation = first_simulation(recording)
        for done in fly_again(recording, simulation):
            tick = simulation.tick
            if not isinstance(done, Step):
                rows = CsvRows(done.scenario)
            elif recorded_row(recording, tick) == computed_row(simulation):
                yield tick, rows.row(simulation.telemetry, done)


class _RecordedRows:
    """The motion is in the streams of every tick. The rest is held from the last status."""

    def __init__(self, bag: Bag, recording: Recording) -> None:
        self._recording = recording
        self._statuses = _statuses(bag, int(recording.odometry.ticks[0]))
        self._status: FlightStatus | None = None
        self._next_status: FlightStatus | None = None
        self._motion: dict[str, Series] = {"time_s": np.zeros(1)}
        self._rows = CsvRows(recording.setups[0].scenario)

    def row(self, tick: int) -> list[object]:
        """The ticks must rise from call to call."""
        time_s = tick / TICK_HZ
        while coming := self._next_status or next(self._statuses, None):
            self._next_status = coming if coming.time_s > time_s else None
            if self._next_status:
                break
            self._status = coming
        if time_s > self._motion["time_s"][-1]:
            self._load_motion_around(tick)
        at = np.searchsorted(self._motion["time_s"], time_s)
        motion = {name: column[at].item() for name, column in self._motion.items()}
        east_ms, north_ms, up_ms = (motion[name] for name in WIND_COLUMNS)
        step = next((step for _, step in self._recording.inputs_between(tick, tick)), None)
        added = self._rows.added_cells(
            time_s, (motion["east_m"], motion["north_m"]), (east_ms, north_ms, up_ms), step
        )
        held = self._status
        if held and held.time_s == time_s:
            return telemetry_cells(held) + added
        values = dict(zip(COLUMNS, telemetry_cells(held), strict=True)) if held else {}
        values |= motion
        if motion["agl_m"] > _AIRBORNE_M and not (held and held.crashed):
            values["phase"] = Phase.FLYING
        return [values.get(name, "") for name in COLUMNS] + added

    def _load_motion_around(self, tick: int) -> None:
        """Load the motion from the reset before this tick to the reset after it."""
        setups = self._recording.setups
        reset_tick = max((each.reset_tick for each in setups if each.reset_tick < tick), default=0)
        last_tick = min(
            (each.reset_tick for each in setups if each.reset_tick >= tick), default=sys.maxsize
        )
        own = [each for each in setups if each.reset_tick == reset_tick] or setups[:1]
        trace = trace_of(self._recording, own, last_tick)
        motion = {name: getattr(trace, name) for name in _IN_A_TRACE}
        self._motion = motion | {"heading_deg": motion["heading_deg"] % 360.0}
        self._rows = CsvRows(own[0].scenario)


def _statuses(bag: Bag, from_tick: int) -> Iterator[FlightStatus]:
    """Each value is parsed, so that no text from a bag reaches a spreadsheet."""
    for _, message in bag.read(topics.FLIGHT_STATUS, from_tick=from_tick):
        with suppress(InputError):
            yield status_of(message)


def _fixes(attempt: Attempt, margin_s: float) -> list[Fix]:
    """A fix for each whole second, except in a gap of the recording."""
    scenario = attempt.setup.scenario
    frame = scenario.site.origin.frame
    trace = attempt.whole.between(attempt.start_s - margin_s, attempt.end_s + margin_s)
    seconds = np.arange(round(trace.time_s[0]), math.ceil(trace.time_s[-1]) + 1)
    following = np.searchsorted(trace.time_s, seconds).clip(1, len(trace) - 1)
    before_s, after_s = trace.time_s[following - 1], trace.time_s[following]
    seconds = seconds[(after_s - before_s <= 1.0) | (after_s == seconds)]
    places_m = (
        np.interp(seconds, trace.time_s, each).tolist()
        for each in (trace.east_m, trace.north_m, trace.altitude_m)
    )
    return [
        Fix(
            scenario.clock_start + timedelta(seconds=second),
            *frame.geographic(east_m, north_m),
            altitude_m,
            _pressure_altitude_m(altitude_m, scenario.weather),
        )
        for second, east_m, north_m, altitude_m in zip(seconds.tolist(), *places_m, strict=True)
    ]


def _pressure_altitude_m(altitude_m: float, weather: Weather) -> float:
    return standard_atmosphere.pressure_altitude_m(
        standard_atmosphere.pressure_pa(altitude_m, weather.qnh_pa, weather.sea_level_temperature_k)
    )
