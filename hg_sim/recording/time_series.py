"""A flight as arrays over time, and how those come from a recording's streams."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from hg_common import standard_atmosphere
from hg_common.units import GRAVITY_MS2, TICK_HZ
from hg_sim.flight.envelope import Envelope
from hg_sim.flight.kinematics import ROLL_AXIS_MAX_RAD
from hg_sim.messages.flight_setup import Setup
from hg_sim.recording.contents import Recording

Series = NDArray[np.float64]
Mask = NDArray[np.bool_]

_ON_THE_GROUND_M = 1e-3


@dataclass(frozen=True)
class Track:
    """The series that any flight recorder gives, one of IGC files included."""

    time_s: Series
    east_m: Series
    north_m: Series
    altitude_m: Series
    vario_ms: Series
    groundspeed_ms: Series
    heading_deg: Series
    """Unwrapped, so that it counts the turns. From a GPS, it is the course through the air."""
    bank_deg: Series
    """From a GPS, it is the bank that the turn must have needed."""
    wind_east_ms: Series
    """From a GPS, it is estimated from the circles, and is not a number if there are none."""
    wind_north_ms: Series

    def __len__(self) -> int:
        return len(self.time_s)

    def __getitem__(self, samples: slice | Mask) -> Self:
        parts = {each.name: getattr(self, each.name)[samples] for each in fields(self)}
        return replace(self, **parts)

    def between(self, start_s: float, end_s: float) -> Self:
        """The samples in a span of time or, if there is none, the last sample before it."""
        stop = max(1, int(np.searchsorted(self.time_s, end_s, "right")))
        return self[min(int(np.searchsorted(self.time_s, start_s)), stop - 1) : stop]

    @property
    def duration_s(self) -> float:
        return float(self.time_s[-1] - self.time_s[0])

    @property
    def distance_m(self) -> float:
        """The length of the track over the ground."""
        return float(np.hypot(np.diff(self.east_m), np.diff(self.north_m)).sum())

    def averaged(self, values: Series, window_s: float) -> Series:
        return windowed_mean(values, self.time_s, window_s)

    def spans(self, holds: Mask, bridged_s: float = 0.0) -> list[Self]:
        """The stretches in which `holds` is true, joined across breaks of up to `bridged_s`."""
        return [self[each] for each in stretches(self.time_s, holds, bridged_s=bridged_s)]


@dataclass(frozen=True)
class Trace(Track):
    """A track with the further series that a bag gives."""

    agl_m: Series
    airspeed_ms: Series
    stall_speed_ms: Series
    """The stall speed in straight flight."""
    density_kgm3: Series
    pitch_deg: Series
    alpha_deg: Series
    load_factor: Series
    """This and `still_air_sink_ms` are NaN on the ground."""
    still_air_sink_ms: Series
    """The sink that drag causes, without the effects of rising air and of changes in speed."""
    wind_up_ms: Series
    bar_pitch: Series
    bar_roll: Series
    run: Series
    source: Series

    @property
    def indicated_airspeed_ms(self) -> Series:
        density_ratio = self.density_kgm3 / standard_atmosphere.STANDARD_DENSITY_KGM3
        return self.airspeed_ms * np.sqrt(density_ratio)


def stretches(
    time_s: Series, holds: Mask, *, least_s: float = 0.0, bridged_s: float = 0.0
) -> list[slice]:
    """The samples in which `holds` is true for `least_s` or more, with breaks up to `bridged_s`."""
    starts, stops = np.flatnonzero(np.diff(holds, prepend=False, append=False)).reshape(-1, 2).T
    if not len(starts):
        return []
    apart = time_s[starts[1:]] - time_s[stops[:-1] - 1] > bridged_s
    starts, stops = starts[np.append(True, apart)], stops[np.append(apart, True)]
    lasting = time_s[stops - 1] - time_s[starts] >= least_s
    return list(map(slice, starts[lasting].tolist(), stops[lasting].tolist()))


def rate_of(values: Series, time_s: Series) -> Series:
    return np.gradient(values, time_s, axis=-1) if len(time_s) > 1 else np.zeros_like(values)


def windowed_mean(values: NDArray[Any], time_s: Series, window_s: float) -> NDArray[Any]:
    """The mean over a window round each sample."""
    starts = np.searchsorted(time_s, time_s - window_s / 2.0)
    stops = np.searchsorted(time_s, time_s + window_s / 2.0, "right")
    sums = np.concatenate(([0.0], np.cumsum(values)))
    return np.asarray((sums[stops] - sums[starts]) / (stops - starts))


def trace_of(recording: Recording, setups: list[Setup], last_tick: int) -> Trace | None:
    """The trace of the setups from one reset to the next, or None if none was recorded."""
    span = recording.odometry.between(setups[0].reset_tick + 1, last_tick)
    ticks, odometry = recording.odometry.ticks[span], recording.odometry.rows[span].T
    if not len(ticks):
        return None
    time_s, (east_m, north_m, altitude_m) = ticks / TICK_HZ, odometry[:3]
    orientation, body_flow_ms = odometry[3:7], np.array([*recording.airflow.held(ticks).values()])
    velocity_ms, flow_ms = _turned(orientation, odometry[7:]), _turned(orientation, body_flow_ms)
    wind_east_ms, wind_north_ms, wind_up_ms = velocity_ms - flow_ms
    inputs = recording.inputs.held(ticks)
    agl_m = altitude_m - np.vectorize(recording.grid_of(setups[0]).height_m)(east_m, north_m)

    # The angles of an attitude are those that `flight/kinematics.py` defines.
    alpha_rad = np.arctan2(-body_flow_ms[2], body_flow_ms[0])
    keel_rad, zero = alpha_rad.clip(0.0, ROLL_AXIS_MAX_RAD), np.zeros(len(ticks))
    ahead = _turned(orientation, np.array([np.cos(keel_rad), zero, -np.sin(keel_rad)]))
    above = _turned(orientation, np.array([np.sin(keel_rad), zero, np.cos(keel_rad)]))
    left = _turned(orientation, np.array([zero, zero + 1.0, zero]))
    keel = _turned(orientation, np.array([zero + 1.0, zero, zero]))
    nose = ahead if setups[0].scenario.dynamics == "point_mass" else keel

    force_g = rate_of(np.where(agl_m > _ON_THE_GROUND_M, velocity_ms, np.nan), time_s) / GRAVITY_MS2
    force_g[2] += 1.0
    density_kgm3 = _densities_kgm3(setups, ticks, altitude_m)
    return Trace(
        time_s=time_s,
        east_m=east_m,
        north_m=north_m,
        altitude_m=altitude_m,
        vario_ms=velocity_ms[2],
        groundspeed_ms=np.hypot(velocity_ms[0], velocity_ms[1]),
        heading_deg=np.degrees(np.unwrap(np.arctan2(nose[0], nose[1]))),
        bank_deg=np.degrees(np.arctan2(left[2], above[2])),
        agl_m=agl_m,
        airspeed_ms=np.linalg.norm(flow_ms, axis=0),
        stall_speed_ms=Envelope(setups[0].envelope).stall_speed_ms(1.0) / np.sqrt(density_kgm3),
        density_kgm3=density_kgm3,
        pitch_deg=np.degrees(np.arcsin(ahead[2].clip(-1.0, 1.0)) + keel_rad),
        alpha_deg=np.degrees(alpha_rad),
        load_factor=(force_g * above).sum(axis=0),
        still_air_sink_ms=-(force_g * flow_ms).sum(axis=0),
        wind_east_ms=wind_east_ms,
        wind_north_ms=wind_north_ms,
        wind_up_ms=wind_up_ms,
        bar_pitch=inputs["pitch"],
        bar_roll=inputs["roll"],
        run=inputs["run"],
        source=inputs["source"],
    )


def _turned(orientation: Series, vectors: Series) -> Series:
    """As `rotations.rotate`, with a column for each moment."""
    twice = 2.0 * np.cross(orientation[:3], vectors, axis=0)
    return np.asarray(vectors + orientation[3] * twice + np.cross(orientation[:3], twice, axis=0))


def _densities_kgm3(setups: list[Setup], ticks: Any, altitude_m: Series) -> Series:
    weathers = [setup.scenario.weather for setup in setups]
    sea_level_kgm3 = np.array(
        [
            standard_atmosphere.sea_level_density_kgm3(each.qnh_pa, each.sea_level_temperature_k)
            for each in weathers
        ]
    )
    in_force = (np.searchsorted([setup.tick for setup in setups], ticks) - 1).clip(0)
    density_kgm3 = np.vectorize(standard_atmosphere.density_kgm3)
    return np.asarray(density_kgm3(altitude_m, sea_level_kgm3[in_force]))
