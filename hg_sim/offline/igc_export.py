"""`export` of a flight recorder's IGC file. What no recorder logs is named `estimated_`."""

import math
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np

from hg_sim.offline.track_files import Fix, track_name, write_igc_file, write_kml_file
from hg_sim.recording.igc.flights import ON_THE_GROUND_S
from hg_sim.recording.igc.reader import SIMULATED_ID, IgcLog
from hg_sim.recording.telemetry_csv import csv_file, utc_text
from hg_sim.recording.time_series import Series, Track

_DIGITS = 3
_DEGREE_DIGITS = 7


def write_log_igc(log: IgcLog, flight: Track, path: Path) -> None:
    """One flight's sound fixes, with both heights as they were logged."""
    fixes = _logged_fixes(log, _samples_of(log, flight, ON_THE_GROUND_S))
    headers = [
        f"AXXXSIM-{SIMULATED_ID}" if log.is_simulated else "AXXXCPY-UNSIGNED COPY",
        f"HFDTEDATE:{fixes[0].utc:%d%m%y},01",
        f"HFPLTPILOTINCHARGE:{log.pilot}",
        f"HFGTYGLIDERTYPE:{log.glider}",
        f"HFGIDGLIDERID:{log.glider_id}",
        "HFDTMGPSDATUM:WGS84",
        f"HOSITSITE:{log.site}",
        "LXXXThis is a part of another IGC file, copied by hg_sim without its signature.",
    ]
    write_igc_file(path, headers, fixes)


def write_log_kml(log: IgcLog, flights: dict[int, Track], path: Path) -> None:
    """The altitude is the debrief's, since either of the logged heights may be missing."""
    tracks = {}
    for number, flight in flights.items():
        logged = _logged_fixes(log, _samples_of(log, flight))
        tracks[track_name(number, log.pilot, log.glider)] = [
            replace(fix, altitude_m=altitude_m)
            for fix, altitude_m in zip(logged, flight.altitude_m.tolist(), strict=True)
        ]
    kind = "Flights simulated with hg_sim" if log.is_simulated else "Flights"
    write_kml_file(path, f"{kind}, from {Path(log.name).name}", tracks)


def write_log_csv(log: IgcLog, flights: dict[int, Track], only: int | None, path: Path) -> None:
    """A row for each sound fix of the log, or of `only` one flight."""
    track, fixes = log.track, log.fixes
    numbers = np.full(len(track), np.nan)
    for number, flight in flights.items():
        numbers[_samples_of(log, flight)] = number

    def if_logged(height_m: Series) -> Series:
        return height_m if height_m.any() else np.full(len(track), np.nan)

    def in_flight(values: Series) -> Series:
        return np.where(np.isfinite(numbers), values, np.nan)

    has_wind = np.isfinite(track.wind_east_ms)
    columns = {
        "time_s": track.time_s,
        "flight": numbers,
        "latitude_deg": fixes.latitude_deg,
        "longitude_deg": fixes.longitude_deg,
        "pressure_altitude_m": if_logged(fixes.pressure_m),
        "gnss_altitude_m": if_logged(fixes.gnss_m),
        "east_m": track.east_m - track.east_m[0],
        "north_m": track.north_m - track.north_m[0],
        "altitude_m": track.altitude_m,
        "groundspeed_ms": track.groundspeed_ms,
        "vario_ms": track.vario_ms,
        "estimated_airspeed_ms": in_flight(np.where(has_wind, track.airspeed_ms, np.nan)),
        "estimated_heading_deg": in_flight(np.where(has_wind, track.heading_deg % 360.0, np.nan)),
        "estimated_bank_deg": in_flight(track.bank_deg),
        "estimated_wind_east_ms": in_flight(track.wind_east_ms),
        "estimated_wind_north_ms": in_flight(track.wind_north_ms),
    }
    digits = [_DEGREE_DIGITS if name.endswith("itude_deg") else _DIGITS for name in columns]
    rows = slice(None) if only is None else _samples_of(log, flights[only])
    with csv_file(path, [*columns, "utc"]) as write_row:
        for row in np.column_stack(list(columns.values()))[rows]:
            utc = utc_text(log.start_utc + timedelta(seconds=row.item(0)))
            write_row([*map(_cell, row.tolist(), digits), utc])


def _cell(value: float, digits: int) -> str:
    return "" if math.isnan(value) else f"{round(value, digits):z.12g}"


def _samples_of(log: IgcLog, flight: Track, margin_s: float = 0.0) -> slice:
    time_s = log.track.time_s
    return slice(
        int(np.searchsorted(time_s, flight.time_s[0] - margin_s)),
        int(np.searchsorted(time_s, flight.time_s[-1] + margin_s, "right")),
    )


def _logged_fixes(log: IgcLog, samples: slice) -> list[Fix]:
    fixes = log.fixes
    columns = fixes.latitude_deg, fixes.longitude_deg, fixes.gnss_m, fixes.pressure_m
    rows = np.column_stack([log.track.time_s, *columns, fixes.in_3d])[samples].tolist()
    return [
        Fix(log.start_utc + timedelta(seconds=time_s), north, east, gnss_m, pressure_m, in_3d > 0.0)
        for time_s, north, east, gnss_m, pressure_m, in_3d in rows
    ]
