"""`flight/status`, as far as the pages use it."""

from collections.abc import Mapping
from typing import Self

from hg_common.settings import Settings
from hg_sim.flight.state import Phase


class Status(Settings):
    time_s: float
    phase: Phase
    east_m: float
    north_m: float
    altitude_m: float
    agl_m: float
    airspeed_ms: float
    groundspeed_ms: float
    vario_ms: float
    heading_deg: float
    bank_deg: float
    alpha_deg: float
    stalled: bool
    stall_amount: float
    stall_speed_ms: float
    flare_amount: float
    source: str
    pilot: str
    paused: bool

    @classmethod
    def among(cls, values: Mapping[str, str]) -> Self:
        wanted = {name: values.get(name) for name in cls.model_fields}
        return cls.parse(wanted, source="flight/status")
