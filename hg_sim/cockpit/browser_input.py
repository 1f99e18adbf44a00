"""Turning the pages' keys, mouse and stick into the control input that is published."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

from hg_common.control import NEUTRAL, ControlInput, shaped
from hg_common.settings import Settings
from hg_sim.pilot.keys import Keys, KeyShaper, WingState
from hg_sim.pilot.sources import INSTRUCTOR, KEYBOARD

Seat = Literal["pilot", "instructor"]
Direction = Literal[-1, 0, 1]
Position = Annotated[float, Field(ge=-1, le=1)]

STALE_S = 1.0
STATION_AWAY_S = 5.0
_DEAD_ZONE_AND_EXPO = {"gamepad": (0.08, 0.3), "joystick_bar": (0.02, 0.0), "mouse": (0.0, 0.0)}


class Stick(Settings):
    """Calibrated by the page, with the signs of ControlInput."""

    device: Literal["gamepad", "joystick_bar", "mouse"]
    pitch: Position
    roll: Position


class BrowserInput(Settings):
    """With a stick, the keys only walk, turn and run."""

    pitch: Direction = 0
    roll: Direction = 0
    walk: Direction = 0
    turn: Direction = 0
    run: bool = False
    centre: bool = False
    stick: Stick | None = None
    weight_shift: bool = False
    invert_pitch: bool = False


@dataclass(eq=False)
class PageInput:
    """One page's latest input, and whether that page has taken the controls."""

    seat: Seat
    station: str = ""
    """The id of the page, if it is an instructor's station."""
    hands: BrowserInput | None = None
    heard_s: float = 0.0
    grabbed_s: float | None = None
    """When a key was last pressed or a stick moved. None while the page only watches."""
    _shapers: dict[tuple[bool, bool], KeyShaper] = field(default_factory=dict)

    def control(self, wing: WingState, dt_s: float) -> ControlInput:
        hands = self.hands
        if hands is None or hands.stick:
            self._shapers = {}
        if hands is None:
            return NEUTRAL
        if stick := hands.stick:
            feel = _DEAD_ZONE_AND_EXPO[stick.device]
            return ControlInput(
                shaped(stick.pitch, *feel) * (-1 if hands.invert_pitch else 1),
                shaped(stick.roll, *feel),
                walk=hands.walk,
                turn=hands.turn,
                run=hands.run,
                weight_shift=hands.weight_shift,
            )
        mode = hands.weight_shift, hands.invert_pitch
        if mode not in self._shapers:
            self._shapers = {mode: KeyShaper(weight_shift=mode[0], invert_pitch=mode[1])}
        keys = Keys(hands.pitch, hands.roll, hands.walk, hands.turn, hands.run, hands.centre)
        return self._shapers[mode].update(keys, wing, dt_s)


class PageInputs:
    """The inputs of all open pages. The pilot's page that last grabbed the controls has them."""

    def __init__(self) -> None:
        self.open: tuple[PageInput, ...] = ()
        self.flying_station: str | None = None
        """The instructor's page that has taken the controls."""
        self.is_manual = False
        """True while the pilot is manual, so that a page gives input before any key is pressed."""
        self._station_heard_s = 0.0

    def let_go(self) -> None:
        """Every page only watches, until its next key or movement."""
        self.flying_station, self.is_manual = None, False
        for page in self.open:
            page.grabbed_s = None

    def holders(self, now_s: float) -> Iterator[tuple[str, PageInput]]:
        """The pages that send input now, each with its source's name. A silent one is left out."""
        live = [page for page in self.open if now_s - page.heard_s < STALE_S]
        live.sort(key=lambda page: page.grabbed_s or 0.0, reverse=True)
        instructor = next((page for page in live if page.station == self.flying_station), None)
        if instructor or self.flying_station is None:
            self._station_heard_s = now_s
        elif now_s - self._station_heard_s > STATION_AWAY_S:
            self.flying_station = None
        if instructor:
            yield INSTRUCTOR, instructor
        for page in live:
            wants = self.is_manual or page.grabbed_s is not None
            if page.seat == "pilot" and wants and (hands := page.hands):
                yield hands.stick.device if hands.stick else KEYBOARD, page
                break
