"""The panels, put together."""

from collections.abc import Callable

from nicegui import ui

from hg_sim.cockpit.desk import Desk
from hg_sim.cockpit.hands import Grips
from hg_sim.cockpit.station.choices import Choices
from hg_sim.cockpit.station.flight_bar import flight_buttons, flight_heading
from hg_sim.cockpit.station.lists import devices_panel, landings_panel
from hg_sim.cockpit.station.parts import panel
from hg_sim.cockpit.station.plots import plots_panel
from hg_sim.cockpit.view import View

_FLIGHT_EVERY_S = 0.25
_REST_EVERY_S = 1.0


def show_station(view: View, grips: Grips, desk: Desk) -> None:
    ui.add_head_html(
        '<link rel="stylesheet" href="/_web/station.css">'
        '<script type="module" src="/_web/station/main.js"></script>'
    )
    ui.colors(primary="#23435c", positive="#1b7f45")
    choices = Choices(desk)
    with ui.element("div").classes("station"):
        with ui.element("div").classes("top"):
            quick: list[Callable[[], object]] = [
                flight_heading(view),
                flight_buttons(view, grips, desk),
            ]
        with panel("Map", "map"):
            ui.element("hg-map")
            pad = ui.element("hg-pad")
        quick += [plots_panel(view), lambda: pad.set_visibility(grips.instructor_flies)]
        choices.student_panel()
        choices.lesson_panel()
        choices.wind_panel()
        slow = [landings_panel(view), devices_panel(view)]
    for refresh in quick:
        ui.timer(_FLIGHT_EVERY_S, refresh)
    for refresh_slowly in (*slow, choices.refresh):
        ui.timer(_REST_EVERY_S, refresh_slowly)
