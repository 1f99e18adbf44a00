"""The order and the refusals of the pages' commands, with a stand-in for the other nodes."""

import time
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock, call

import pytest

from hg_common import topics
from hg_common.errors import InputError
from hg_common.phase import Phase
from hg_common.reports import Report
from hg_sim.cockpit.browser_input import PageInputs
from hg_sim.cockpit.commands import Commands
from hg_sim.cockpit.view import View
from support.browser import run_coroutine


@pytest.fixture
def graph():
    return AsyncMock(offers=Mock(return_value=True))


@pytest.fixture
def view():
    held = View()
    held.status = SimpleNamespace(paused=True, pilot="manual")
    return held


@pytest.fixture
def commands(graph, view):
    return Commands(graph, view, PageInputs())


def report_bar(view, is_live):
    report = Report("/hg/serial_bridge: bar", "silent", values={"bar_is_live": is_live})
    view.health = {report.name: (report, time.monotonic())}


def test_a_held_student_is_not_resumed_with_a_dead_bar(commands, graph, view):
    report_bar(view, "false")
    with pytest.raises(InputError, match="bar is dead"):
        run_coroutine(commands.resume())
    graph.call.assert_not_called()


@pytest.mark.parametrize(("is_live", "is_held"), [("true", False), ("false", True)])
def test_a_reset_drops_nobody_into_the_air_with_a_dead_bar(commands, graph, view, is_live, is_held):
    def answer(service, *_):
        if service == topics.RESET_SERVICE:
            view.flight = Mock(setup=Mock(student="", start=Mock(phase=Phase.FLYING)))

    report_bar(view, is_live)
    graph.call.side_effect = answer
    run_coroutine(commands.reset())
    assert graph.call.call_args == call(topics.PAUSE_SERVICE, is_held)


def test_a_refused_reset_leaves_a_held_flight_held(commands, graph):
    graph.call.side_effect = None, InputError("the start is under the ground"), None
    with pytest.raises(InputError, match="under the ground"):
        run_coroutine(commands.reset())
    assert graph.call.call_args == call(topics.PAUSE_SERVICE, True)


@pytest.mark.parametrize(
    ("student", "given_kg", "kept"),
    [("Ann", 64, {"pilot_mass_kg": 64}), ("Ann", 0, {}), ("", 64, {})],
)
def test_a_student_named_at_the_start_keeps_her_mass_in_another_lesson(
    commands, graph, student, given_kg, kept
):
    graph.get.return_value = {"student": student, "pilot_mass_kg": 70, "given_mass_kg": given_kg}
    commands.reset = AsyncMock()
    run_coroutine(commands.choose("scenario", "stall_recovery"))
    graph.set.assert_called_once_with({"scenario": "stall_recovery"} | kept)


def test_only_a_rig_with_a_bar_is_asked_to_recentre(commands, graph, view):
    run_coroutine(commands.recentre())
    graph.call.assert_not_called()
    report_bar(view, "true")
    run_coroutine(commands.recentre())
    graph.call.assert_called_once_with(topics.RECENTER_SERVICE)
