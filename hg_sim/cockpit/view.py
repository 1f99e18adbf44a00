"""The cockpit's state of the flight, which turns messages into values for the pages."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from hg_common.control import NEUTRAL
from hg_common.events import TouchdownEvent, events_of
from hg_common.messages import Message, control_of, quaternion_of, tick_of, vector_of
from hg_common.phase import Phase
from hg_common.reports import Report
from hg_common.rotations import Quaternion, Vector
from hg_common.status import FlightStatus, status_of
from hg_common.units import TICK_HZ
from hg_common.vario_tones import tone_for
from hg_sim.cockpit.head_tracker import HeadTracker
from hg_sim.cockpit.latest_values import LatestValues
from hg_sim.cockpit.lesson_news import result_news, task_news
from hg_sim.cockpit.limit_warnings import warnings_in_words
from hg_sim.cockpit.recent_flight import RecentFlight
from hg_sim.cockpit.scenery import Scenery
from hg_sim.config.display_units import METRIC, Units
from hg_sim.messages.flight_setup import BEGINNINGS, Setup
from hg_sim.messages.landing import Card, card_of
from hg_sim.pilot.sources import REPLAY
from hg_sim.world.terrain.grid import HeightGrid

_SOCKS_EVERY_S = 0.2
_SKY_EVERY_S = 1.0
_FRAMES_STOPPED_S = 0.025
_CARD_S = 2.0
_STALE_S = 3.5
_CARDS_KEPT = 1000


class View:
    def __init__(self) -> None:
        self.latest = LatestValues()
        self.units = METRIC
        self.flight: RecentFlight | None = None
        self.cards: tuple[Card, ...] = ()
        self.scenery: Scenery | None = None
        self.status: FlightStatus | None = None
        self.status_heard_s = -math.inf
        self.control = NEUTRAL
        """The input that the wing is given."""
        self.roll_rate_dps = 0.0
        self.head = HeadTracker()
        self.health: dict[str, tuple[Report, float]] = {}
        """Each node's or device's last report, and when it arrived."""
        self._tick = 0
        self._feet_m: Vector = (0.0, 0.0, 0.0)
        self._flights = 0
        self._framed_s = -math.inf
        self._posted_head: dict[str, Any] | None = None
        self._shown_card: Card | None = None
        self._lift_map: Iterator[dict[str, Any] | None] = iter(())
        self._socks_due_s = self._sky_due_s = 0.0
        self.latest.post(units=self.units)

    @property
    def is_replay(self) -> bool:
        return self.status is not None and self.status.pilot == REPLAY

    def reports(self) -> list[Report]:
        """The last report of each node and device, or a notice that it has fallen silent."""
        return [
            report
            if time.monotonic() - heard_s < _STALE_S
            else replace(report, message="no longer reports", level="STALE")
            for _, (report, heard_s) in sorted(self.health.items())
        ]

    def bars(self) -> list[Report]:
        return [each for each in self.reports() if "bar_is_live" in each.values]

    def dead_bars(self) -> list[Report]:
        return [
            it for it in self.bars() if it.values["bar_is_live"] != "true" or it.level == "STALE"
        ]

    def use_units(self, units: Units) -> None:
        self.units, scenery, card = units, self.scenery, self._shown_card
        task = scenery and task_news(scenery.setup.scenario, units)
        self.latest.post(units=units, task=task, result=card and result_news(card, units))

    def on_setup(self, setup: Setup, grid: HeightGrid) -> None:
        flight = self.flight
        self.scenery = Scenery(setup, grid)
        self._lift_map = self.scenery.lift_map()
        self._socks_due_s = self._sky_due_s = 0.0
        news: dict[str, object] = {
            "world": self.scenery.world(),
            "sun": self.scenery.sun(setup.tick),
            "task": task_news(setup.scenario, self.units),
        }
        goes_on = flight and flight.setup.reset_tick == setup.reset_tick
        if setup.reason in BEGINNINGS or not goes_on:
            self.flight, self._shown_card = RecentFlight(setup), None
            self._flights += 1
            self.control = NEUTRAL
            # From the setup, since a paused flight sends no odometry.
            frame = self._frame(setup.tick, setup.start.position_m, setup.start.orientation)
            news |= {"frame": frame, "result": None, "track": []}
        self.latest.post(**news)
        if flight is None and self.cards:  # they are latched, so they can come before any setup
            self._show(self.cards[-1])

    def on_odometry(self, odometry: Message) -> None:
        tick, pose = tick_of(odometry), odometry.pose.pose
        if self.flight and self.flight.setup.covers(tick):
            self.roll_rate_dps = math.degrees(odometry.twist.twist.angular.x)
            frame = self._frame(tick, vector_of(pose.position), quaternion_of(pose.orientation))
            self._posted_head = self.head.pose(self._framed_s)
            self.latest.post(frame=frame, head=self._posted_head)

    def post_head(self, now_s: float) -> None:
        """Post the head's pose if the frames have stopped, as in a pause.

        In flight the pose is sent with each frame, so that it adds no message for a page to answer.
        """
        pose = self.head.pose(now_s)
        if now_s - self._framed_s > _FRAMES_STOPPED_S and pose != self._posted_head:
            self._posted_head = pose
            self.latest.post(head=pose)

    def on_control(self, joy: Message) -> None:
        self.control = control_of(joy)

    def on_events(self, message: Message) -> None:
        if self.flight and self.flight.setup.covers(tick_of(message)):
            for event in events_of(message):
                if isinstance(event, TouchdownEvent) and event.detail == "crash":
                    self.flight.crash_cause = event.cause

    def on_status(self, message: Message, now_s: float) -> None:
        flight, tick = self.flight, tick_of(message)
        if not (flight and tick >= flight.setup.reset_tick):
            return
        status = self.status = status_of(message)
        self.status_heard_s = now_s
        self._tick, self._feet_m = tick, (status.east_m, status.north_m, status.altitude_m)
        if flight.setup.covers(tick):
            flight.note(status, self.control)
        is_under_way = status.phase in (Phase.RUNNING, Phase.FLYING)
        if (card := self._shown_card) and is_under_way and status.time_s > card.end_s + _CARD_S:
            self._shown_card = None
            self.latest.post(result=None)
        vario = flight.variometer
        derived = {
            "flight": self._flights,
            "crash_cause": flight.crash_cause,
            "warnings_in_words": warnings_in_words(status),
            "climb_ms": vario.climb_ms,
            "average_ms": vario.average_ms,
            "tone": tone_for(vario.climb_ms)._asdict(),
        }
        # `pulse_s` makes each status new, so that pages keep answering during a pause.
        self.latest.post(status={**dict(status), **derived, "pulse_s": now_s})

    def on_card(self, text: Message) -> None:
        card = card_of(text)
        # A card comes twice when a replay loops, or when the judge has been started again.
        if all(each.id != card.id for each in self.cards):
            others = [each for each in self.cards if not each.is_of_same_attempt(card)]
            self.cards = (*others[1 - _CARDS_KEPT :], card)
        self._show(card)

    def refresh(self, now_s: float) -> None:
        """Update the windsocks, thermals and lift map, which change without any message."""
        scenery, flight = self.scenery, self.flight
        if not (scenery and flight and self.latest.readers):
            return
        if now_s >= self._socks_due_s:
            self._socks_due_s = now_s + _SOCKS_EVERY_S
            scenery.set_clock(self._tick)
            self.latest.post(windsocks=scenery.windsocks())
        if now_s >= self._sky_due_s:
            self._sky_due_s = now_s + _SKY_EVERY_S
            self.latest.post(thermals=scenery.thermals(self._feet_m), track=list(flight.track))
            self.latest.post(sun=scenery.sun(self._tick))
        elif lift := next(self._lift_map, None):
            self.latest.post(lift=lift)

    def _frame(self, tick: int, feet_m: Vector, orientation: Quaternion) -> dict[str, Any]:
        self._tick, self._feet_m, self._framed_s = tick, feet_m, time.monotonic()
        return {
            "posted_s": self._framed_s,
            "flight": self._flights,
            "tick": tick,
            "feet_m": feet_m,
            "orientation": orientation,
            "pitch": self.control.pitch,
            "roll": self.control.roll,
        }

    def _show(self, card: Card) -> None:
        is_of_this_flight = self.flight and self.flight.setup.attempt_id == card.attempt_id
        # A lesson that is ended by a reset has its card only then, while the next one waits.
        was_just_reset = (
            self.flight and self.flight.setup.reset_tick / TICK_HZ < card.end_s + _CARD_S
        )
        is_due = was_just_reset and card.criteria if card.outcome == "flying" else is_of_this_flight
        if is_due:
            self._shown_card = card
            self.latest.post(result=result_news(card, self.units))
