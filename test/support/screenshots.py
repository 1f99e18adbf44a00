"""`make screenshots`: real flights, most by the autopilot, paused and photographed; and plots.

All go to build/screenshots, and those that the docs show to docs/images as well.
"""

import contextlib
import itertools
import os
import shutil
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from hg_common import topics
from hg_sim.training.assessment import assess_all
from hg_sim.training.cards import entry_for
from hg_sim.training.logbook.store import Logbook
from support import ROOT
from support.browser import chromium, on_stage, opened
from support.commands import hgsim
from support.graph import flying
from support.lessons import no_flare, recorded
from support.sockets import free_port

ALL, IN_DOCS = ROOT / "build" / "screenshots", ROOT / "docs" / "images"
SCREEN, TABLET = (1280, 720), (834, 1194)


@contextlib.contextmanager
def flight_of(*options):
    with (
        tempfile.TemporaryDirectory() as folder,
        flying(Path(folder), "--speed", 5, *options, port=free_port()) as (flight, probe),
    ):
        yield flight, probe


def hold_when(probe, moment):
    probe.call(topics.PAUSE_SERVICE, False)
    for _ in range(10):  # a slow machine needs more than one wait, so each ends with half a minute
        until_s = probe.status()["time_s"] + 30
        if moment(
            probe.status(lambda now, until_s=until_s: moment(now) or now["time_s"] > until_s)
        ):
            break
    else:
        raise TimeoutError("the flight never came to the moment of the picture")
    probe.call(topics.PAUSE_SERVICE, True)


def along_the_ridge(now):
    return now["bank_deg"] < -15 and 200 < now["heading_deg"] < 260


def photograph(browser, flight, name, **preferences):
    wanted = {"fineScenery": True, "notices": False, "help": False, "task": False} | preferences
    with opened(browser, flight.url, SCREEN, **wanted) as page:
        expect(page.locator("#notice")).to_have_text("Paused")
        if preferences.get("chase"):
            on_stage(page, "(stage) => stage.eye.turnBy(90, -8)")  # as a drag would
        drawn = on_stage(page, "(stage) => stage.renderer.info.render")
        page.screenshot(path=ALL / f"{name}.jpg", quality=88)
    print(f"{name}: {drawn['triangles']} triangles, {drawn['calls']} draw calls")


def photograph_both_views(browser, flight, name, **preferences):
    photograph(browser, flight, name, **preferences)
    photograph(browser, flight, f"{name}_chase", chase=True)


def lesson(browser):
    with flight_of("--weather", "medium", "--pilot", "manual") as (flight, probe):
        hold_when(probe, lambda now: now["time_s"] > 1)
        photograph_both_views(browser, flight, "launch", help=True)
        probe.set("flight_model", "student", "First student")
        probe.set("flight_model", "scenario", "spot_landing")
        probe.set("flight_model", "pilot", "auto")
        probe.call(topics.RESET_SERVICE)
        hold_when(probe, lambda now: now["phase"] == "flying" and now["agl_m"] < 12)
        photograph_both_views(browser, flight, "final")
        hold_when(probe, lambda now: now["phase"] == "landed")
        photograph(browser, flight, "landed", chase=True)

        probe.set("flight_model", "student", "Second student")
        probe.set("flight_model", "scenario", "ridge_soaring")
        probe.set("atmosphere", "weather", "medium")
        probe.setup(lambda setup: setup["scenario"]["weather"]["name"] == "medium")
        probe.call(topics.RESET_SERVICE)
        begun_s = probe.status()["time_s"]
        with opened(browser, f"{flight.url}/instructor", TABLET) as page:
            hold_when(probe, lambda now: now["time_s"] > begun_s + 90 and along_the_ridge(now))
            expect(page.get_by_role("status")).to_have_text("paused")
            page.screenshot(path=ALL / "instructor.jpg", quality=88, full_page=True)
        photograph_both_views(browser, flight, "soaring")


def crash(browser):
    with flight_of("first_glide", "--pilot", "manual") as (flight, probe):
        probe.status()
        probe.held["rig"] = {"axes": (0, 0), "buttons": (1,)}
        probe.status(lambda now: now["agl_m"] > 2)
        probe.held["rig"] = {"axes": (0, 1)}
        hold_when(probe, lambda now: now["crashed"])
        photograph(browser, flight, "crash")


def student(browser):
    """A scripted student, who flares on more of her attempts each week."""
    weeks, each_week = 5, 4
    for week, attempt in itertools.product(range(weeks), range(each_week)):
        flight = {
            "scenario": "first_glide",
            "student": "A student",
            "seed": week * each_week + attempt,
        }
        fault = {} if attempt >= each_week - week else {"fault": no_flare}
        entry = entry_for(*assess_all(recorded(flight | fault))[0])
        ago = timedelta(weeks=weeks - week, minutes=-5 * attempt)
        Logbook().add([entry.replace(flown_at=entry.flown_at - ago)])
    with flight_of("--pilot", "manual") as (flight, probe):
        probe.status()
        with opened(browser, f"{flight.url}/_student?name=A+student", (1024, 900)) as page:
            expect(page.locator("figure")).to_have_count(4)
            page.screenshot(path=ALL / "student.jpg", quality=88)


def debrief(browser):
    attempt = {"scenario": "first_glide", "student": "A student"}
    faults = ({}, {"fault": no_flare}, {}, {})
    with tempfile.TemporaryDirectory() as folder:
        bag, report = Path(folder, "lesson"), Path(folder, "debrief.html")
        recorded(*(attempt | fault | {"seed": at} for at, fault in enumerate(faults)), bag=bag)
        hgsim("debrief", bag, "--out", report)
        with browser.new_page(viewport={"width": 1040, "height": 640}) as page:
            page.goto(report.as_uri())
            page.screenshot(path=ALL / "debrief.png")


def plots():
    lists = [
        "--wing",
        "training,sport",
        "--wind",
        "0:12:1",
        "--wind-from",
        "180:360:15",
        "--seed",
        "1:4",
    ]
    with tempfile.TemporaryDirectory() as folder:
        files = "--out", Path(folder, "sweep.csv"), "--plot", ALL / "launch_envelope.png"
        hgsim("study", "sweep", ROOT / "examples" / "launch_envelope.yaml", *lists, *files)
    hgsim("site", "show", "ridge", "--wind", 6, "--out", ALL / "site_map.png")
    Image.open(ALL / "site_map.png").convert("RGB").save(ALL / "site_map.jpg", quality=88)


def own_site(browser, site):
    with flight_of("--site", site, "--weather", "medium", "--wing", "sport") as (flight, probe):
        hold_when(probe, lambda now: now["time_s"] > 50 and abs(now["bank_deg"]) > 12)
        photograph_both_views(browser, flight, "own_site")


def main(sites):
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    ALL.mkdir(parents=True, exist_ok=True)
    with chromium() as browser, tempfile.TemporaryDirectory() as data_home:
        os.environ["XDG_DATA_HOME"] = data_home  # so that the user's logbook is left alone
        lesson(browser)
        crash(browser)
        for site in sites:
            own_site(browser, site)
        student(browser)
        debrief(browser)
        plots()
    for shown in IN_DOCS.iterdir():
        shutil.copy(ALL / shown.name, shown)


if __name__ == "__main__":
    main(sys.argv[1:])
