"""`fly` writes the logbook as it goes, and agrees with the bag whatever is killed."""

import os
import signal
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from hg_common import topics
from hg_sim.training.logbook.store import Logbook, logbook_file
from support.commands import report
from support.graph import flying
from support.logbooks import add_short_final, entry
from support.waiting import wait_for


def next_attempt(probe, **parameters):
    for name, value in parameters.items():
        assert probe.set("flight_model", name, value).successful
    assert probe.call(topics.RESET_SERVICE).success


def test_a_lock_stops_no_flight_and_a_kill_loses_no_finished_attempt(tmp_path):
    add_short_final()
    Logbook().add([entry()])
    began = datetime.now(UTC)
    with flying(tmp_path, "short_final", "--student", "ann", "--speed", 4) as (flight, probe):
        cards = probe.heard(topics.LANDING_CARDS)
        wait_for(lambda: cards)
        with closing(sqlite3.connect(logbook_file(), isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            next_attempt(probe, student="Bo", pilot="manual")
            probe.health("landing_judge", lambda health: "is locked" in health.message)
            assert len(Logbook().entries(since=began)) == 1
        probe.health("landing_judge", lambda health: health.level == "OK")
        next_attempt(probe, student="Cy")
        wait_for(lambda: len(cards) == 3)
        for pid in (*flight.nodes().values(), flight.process.pid):
            os.kill(pid, signal.SIGKILL)
    logged = Logbook().entries(since=began)
    told = [(each.student, each.passed, each.helpers) for each in logged]
    assert told == [("Ann", True, ["autopilot"]), ("Bo", False, []), ("Cy", False, [])]
    assert {each.recording for each in logged} == {str(flight.bag)}
    assert report("logbook", "import", flight.bag)["added"] == 0
    assert Logbook().entries(since=began) == logged


def test_what_a_killed_judge_missed_is_taken_from_the_bag_with_the_changes_marked(tmp_path):
    options = "--site", "flat", "--air-start", 60, "--student", "Ann", "--pilot", "manual"
    with flying(tmp_path, *options, "--speed", 4) as (flight, probe):
        probe.fly_on(2)
        assert probe.set("flight_model", "wind_ms", 2.0).successful
        probe.fly_on(2)
        assert probe.set("flight_model", "pilot", "auto").successful
        os.kill(flight.nodes()["landing_judge"], signal.SIGKILL)
        probe.status(lambda now: now["phase"] == "landed")
        next_attempt(probe, student="Bo")
        probe.fly_on(2)
    assert "Completing the logbook" in flight.output
    first, cut_off = report("debrief", flight.bag)["flights"]
    logged = [(it.student, it.outcome, it.figures) for it in Logbook().entries()]
    assert logged == [(it["student"], it["outcome"], it["figures"]) for it in (first, cut_off)]
    assert [each["text"] for each in first["changes"]] == [
        "The weather became calm, wind 2 m/s from 270",
        "The controls went from nobody to autopilot",
    ]
