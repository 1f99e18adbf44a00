"""Everything that one step hands to the next."""

from dataclasses import dataclass
from enum import StrEnum

from hg_common.standard_atmosphere import STANDARD_DENSITY_KGM3


class Phase(StrEnum):
    STANDING = "standing"
    WALKING = "walking"
    RUNNING = "running"
    FLYING = "flying"
    LANDED = "landed"
    FAILED = "failed"


@dataclass
class FlightState:
    """Heading is clockwise from north, bank is positive right wing down, pitch nose up."""

    phase: Phase = Phase.STANDING
    time_s: float = 0.0
    flight_time_s: float = 0.0

    # The pilot's feet, and their velocity over the ground.
    east_m: float = 0.0
    north_m: float = 0.0
    altitude_m: float = 0.0
    agl_m: float = 0.0
    east_ms: float = 0.0
    north_ms: float = 0.0
    up_ms: float = 0.0

    # The air at the wing.
    density_kgm3: float = STANDARD_DENSITY_KGM3
    wind_east_ms: float = 0.0
    wind_north_ms: float = 0.0
    wind_up_ms: float = 0.0

    heading_rad: float = 0.0
    slip_rad: float = 0.0
    """How far the heading is still held out of the airflow, just after a launch."""
    bank_rad: float = 0.0
    roll_rate_rads: float = 0.0
    pitch_rad: float = 0.0
    alpha_rad: float = 0.0
    path_acceleration_ms2: float = 0.0

    stalled: bool = False
    stall_age_s: float = 0.0
    attached: float = 1.0
    """The share of the wing on which the flow is attached."""

    flaring: bool = False
    flare_amount: float = 0.0
    past_apex: bool = False
    apex_agl_m: float = 0.0

    load_raw: float = 0.0
    load: float = 0.0
    load_min: float = 0.0
    load_max: float = 0.0
    load_jitter: float = 0.0

    upright: bool = False
    """Airborne, but so low since the launch that a touch resumes the run."""
    crashed: bool = False
    step_speed_ms: float = 0.0
    run_length_m: float = 0.0
    feet_load: float = 1.0
