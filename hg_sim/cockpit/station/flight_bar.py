"""The state of the flight, and the buttons that start, hold and take it."""

import time
from collections.abc import Callable
from functools import partial
from typing import get_args

from nicegui import ui

from hg_common.phase import Phase
from hg_common.reports import Report
from hg_sim.cockpit.browser_input import PageInputs
from hg_sim.cockpit.commands import Commands, Flyer
from hg_sim.cockpit.limit_warnings import warnings_in_words
from hg_sim.cockpit.station.parts import button
from hg_sim.cockpit.view import View
from hg_sim.pilot.sources import NOBODY

_COUNTDOWN_S = 5
_SILENT_S = 2.0
_CAN_START = {Phase.STANDING, Phase.WALKING}


def flight_heading(view: View, commands: Commands) -> Callable[[], None]:
    """A fault takes the place of the second line, so that no button moves."""
    units = view.units
    with ui.element("header").classes("heading"):
        with ui.element("div").classes("who"):
            student = ui.label().classes("student")
            flown = ui.label().classes("note")
            faults = ui.label().classes("note faults").props("aria-live=assertive")
        readings = ui.label().classes("readings")
        assist = ui.label().classes("readings assist")
        state = ui.label().classes("state").props("role=status")
        warnings = ui.label().classes("warnings").props("aria-live=assertive")

    def refresh() -> None:
        status, scenery = view.status, view.scenery
        faults.text = "; ".join(f"{each.subject}: {each.message}" for each in _faults(view))
        flown.visible = not faults.text
        if not (status and scenery) or time.monotonic() - view.status_heard_s > _SILENT_S:
            state.text = "waiting for the simulator"
            readings.text = assist.text = warnings.text = ""
            state.classes(replace="state")
            return
        scenario = scenery.setup.scenario
        student.text = scenery.setup.student or "Instructor's station"
        flown.text = ("Replay of " if view.is_replay else "") + (
            f"{scenario.wing.name} with {units.mass.typed(scenario.pilot_mass_kg or 0.0)} "
            f"{units.mass.symbol} at {scenario.site.name}, "
            f"input from {'nobody' if status.source in ('', NOBODY) else status.source}"
        )
        readings.text = (
            f"{units.length.show(status.agl_m)} up \N{MIDDLE DOT} "
            f"{units.speed.show(status.airspeed_ms)} \N{MIDDLE DOT} "
            f"{units.vertical.signed(status.vario_ms)}"
        )
        in_force = scenario.assist_in_force
        assist.text = "" if in_force is None else f"assist {round(in_force, 2):g}"
        warnings.text = "\n".join(warnings_in_words(status))
        left_s = commands.countdown_s
        state.text = f"start in {left_s}" if left_s else status.state
        state.classes(replace=f"state {'counting' if left_s else status.state}")

    return refresh


def _faults(view: View) -> list[Report]:
    """A dead bar comes first."""
    dead = view.dead_bars()
    return dead + [it for it in view.reports() if it.level in ("ERROR", "STALE") and it not in dead]


def flight_buttons(
    view: View, pages: PageInputs, commands: Commands, station: str
) -> Callable[[], None]:
    async def pause_or_resume() -> None:
        await (commands.resume() if view.status and view.status.paused else commands.pause(True))

    with ui.element("nav").classes("buttons"):
        start = button("Start", "directions_run", commands.start).props("color=positive")
        count = button("Count down", "timer", lambda: commands.start(_COUNTDOWN_S))
        stop = button("Stop", "front_hand", commands.stop_run)
        pause = button("Pause", "pause", pause_or_resume)
        button("Reset", "replay", commands.reset)
        ui.space()
        with ui.button_group().props('unelevated role=group aria-label="Who has the controls"'):
            givers = {
                who: button(who.capitalize(), None, partial(commands.give_controls, who, station))
                for who in get_args(Flyer)
            }

    def refresh() -> None:
        if not (status := view.status):
            return
        can_start = status.phase in _CAN_START or (status.paused and status.phase is Phase.FLYING)
        live = not view.is_replay
        start.enabled = live and can_start
        count.enabled = live and can_start and not commands.counting
        stop.enabled = live and (commands.counting or status.phase is Phase.RUNNING)
        pause.text, pause.icon = ("Resume", "play_arrow") if status.paused else ("Pause", "pause")
        by_hand = "instructor" if pages.flying_station else "student"
        flyer = "autopilot" if status.pilot == "auto" else by_hand
        for who, giver in givers.items():
            giver.enabled = live
            giver.props(f"aria-pressed={str(who == flyer).lower()}")

    return refresh
