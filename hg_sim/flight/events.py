"""Things that happen at one tick."""

from dataclasses import dataclass, field
from enum import StrEnum


class EventKind(StrEnum):
    RESET = "reset"
    AIR_START = "air_start"
    TAKEOFF = "takeoff"
    TOUCH = "touch"
    """The feet met the ground just after a take-off, and the run goes on."""
    LAUNCH_FAILED = "launch_failed"
    STALL = "stall"
    TOUCHDOWN = "touchdown"
    LEFT_MAP = "left_map"
    CONTROL_SOURCE = "control_source"


@dataclass(frozen=True)
class Event:
    kind: EventKind
    detail: str = ""
    """A touchdown's grade, a failure's reason, or the new source of control."""
    figures: dict[str, float] = field(default_factory=dict)
