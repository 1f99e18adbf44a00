"""The layout of the instructor's page."""

import contextlib
from collections.abc import Callable
from functools import partial

from nicegui import ui

from hg_sim.cockpit.browser_input import PageInputs
from hg_sim.cockpit.commands import Commands
from hg_sim.cockpit.records import SchoolRecords
from hg_sim.cockpit.station.attempts import attempts_panel
from hg_sim.cockpit.station.choices import Choices
from hg_sim.cockpit.station.devices import devices_panel
from hg_sim.cockpit.station.flight_bar import flight_buttons, flight_heading
from hg_sim.cockpit.station.parts import panel
from hg_sim.cockpit.station.plots import plots_panel
from hg_sim.cockpit.station.students import StudentPanel, school_panel
from hg_sim.cockpit.view import View

_FLIGHT_EVERY_S = 0.25
_REST_EVERY_S = 1.0
_DRAWN_WITHIN_S = 10.0


async def show_station(
    view: View, pages: PageInputs, commands: Commands, records: SchoolRecords
) -> None:
    records.reload()
    station = ui.context.client.id
    ui.add_head_html(
        f'<meta name="station" content="{station}">'
        '<link rel="stylesheet" href="/_web/station.css">'
        '<script type="module" src="/_web/station/main.js"></script>'
    )
    ui.colors(primary="#23435c", positive="#1b7f45")
    choices = Choices(view, commands)
    with ui.element("div").classes("station"):
        with ui.element("div").classes("top"):
            quick: list[Callable[[], object]] = [
                flight_heading(view, commands),
                flight_buttons(view, pages, commands, station),
            ]
        with panel("Map", "map"), ui.element("div").classes("map-and-pad"):
            ui.element("hg-map")
            pad = ui.element("hg-pad")
        quick += [plots_panel(view), lambda: pad.set_visibility(pages.flying_station == station)]
        with ui.element("div").classes("choices") as choosing:
            students = StudentPanel(view, commands, records, choices)
            choices.lesson_panel()
            choices.wind_panel()
        refresh_attempts = attempts_panel(records, view.units)
        slow: list[Callable[[], object]] = [refresh_attempts]
        with ui.element("div").classes("aside"):
            choices.task_panel()
            slow += [devices_panel(view), school_panel(records)]
        quick.append(lambda: choosing.set_visibility(not view.is_replay))
    await refresh_attempts()  # so that the list comes with the page, and not after the plots
    ui.timer(_FLIGHT_EVERY_S, partial(_refresh_and_wait, quick))
    for refresh_slowly in (*slow, choices.refresh, students.refresh):
        ui.timer(_REST_EVERY_S, refresh_slowly)


async def _refresh_and_wait(refreshes: list[Callable[[], object]]) -> None:
    """Wait for the drawing, or updates would queue on a slow tablet until its link times out."""
    for refresh in refreshes:
        refresh()
    with contextlib.suppress(TimeoutError):
        await ui.run_javascript(
            "new Promise((drawn) => setTimeout(drawn, 0, true))", timeout=_DRAWN_WITHIN_S
        )
