"""The widgets that all panels share."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from nicegui import ui

from hg_common.errors import InputError
from hg_common.settings import Positive, Settings
from hg_sim.config.display_units import Units

FIELD = "outlined dense"


class _TypedMass(Settings):
    mass: Positive


@contextmanager
def panel(title: str, area: str) -> Iterator[None]:
    """`area` names its place in station.css."""
    with ui.element("section").classes(f"panel {area}"):
        ui.label(title).classes("title").props("role=heading aria-level=2")
        yield


async def run_or_notify(command: Awaitable[object]) -> bool:
    """Run a command. If it is refused, show the reason and return False."""
    try:
        await command
    except InputError as error:
        ui.notify(str(error), type="negative", multi_line=True)
        return False
    return True


def button(label: str, icon: str | None, command: Callable[[], Awaitable[None]]) -> ui.button:
    made = ui.button(label, icon=icon, on_click=lambda: run_or_notify(command()))
    return made.props("unelevated no-caps no-wrap")


def mass_input(label: str, units: Units) -> ui.input:
    return ui.input(label, suffix=units.mass.symbol).props(f"{FIELD} inputmode=decimal")


def typed_mass_kg(typed: str | None, units: Units) -> float:
    return round(_TypedMass.parse({"mass": typed or None}).mass / units.mass.per_si, 2)
