"""Lessons in real time with the pilot's page open, while the rig and the nodes keep failing."""

import itertools
import os
import random
import signal
import time
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
from mcap.reader import make_reader
from playwright.sync_api import expect

from hg_common import topics
from hg_common.messages import packed_tick
from hg_common.units import NS_PER_S, TICK_HZ
from support.browser import chromium, opened
from support.commands import report
from support.graph import flying
from support.outputs import Motor, Platform
from support.rigs import FULL_RIG, emulating, full_rig, write_rig
from support.sockets import free_port
from support.usage import descriptors_of, usage_of
from support.waiting import wait_for

FAULTS = ("noisy", "garbage", "unplugged", "stalled_display")
STUDENTS = ("Ann", "Bo", "Cy")


class Soak(NamedTuple):
    ticks: int
    ticks_missing: int
    identical: bool
    attempts: int
    attempts_missing: int
    """Those in the bag that the logbook lacks, or has with another student or outcome."""
    outages: int
    nodes_lost: int
    """Killed or hung, in turn."""
    largest_force_n: float
    largest_tilt_deg: float
    output_faults: int
    """Forces and poses beyond a limit of size or rate."""
    behind_s: float
    """How far simulated time fell behind the wall clock."""
    slipped_s: float
    """How much of that `flight_model` has put down to stalls of the machine."""
    memory_growth: float
    """From the middle to the end, as a share."""
    descriptor_growth: int
    """Between the peaks of those two lessons, since a port takes five with it when unplugged."""


def soak(folder, duration_s, lessons, victims):
    """Each lesson gets an equal time. The second half of them should repeat the first."""
    middle, last = len(lessons) // 2 - 1, len(lessons) - 1  # these two are compared
    fates = itertools.cycle(itertools.product(victims, (signal.SIGKILL, signal.SIGSTOP)))
    dice, usages, peaks, lesson_s = random.Random(1), [], [], duration_s / len(lessons)
    with ExitStack() as stack:
        afterwards = stack.enter_context(ExitStack())  # when the listeners have stopped
        motor, platform = stack.enter_context(Motor()), stack.enter_context(Platform())
        afterwards.callback(_save, folder, motor, platform)
        faults = [word for fault in FAULTS for word in ("--fault", fault)]
        stack.enter_context(emulating(full_rig(folder), *faults))
        rig = write_rig(folder, **FULL_RIG, motor=motor.device, platform=platform.device)
        options = lessons[0], "--rig", rig
        flight, probe = stack.enter_context(flying(folder, *options, port=free_port()))
        probe.status()
        # Hours of these messages would make Python's garbage collector stop this process for
        # seconds, and the motor and the platform would miss datagrams.
        probe.forget(topics.FLIGHT_STATUS)
        browser = stack.enter_context(chromium())
        for number, lesson in enumerate(lessons):
            end_s = time.monotonic() + lesson_s
            _begin(probe, lesson, number)
            # Each lesson gets a new page, since Playwright can fail on one that is hours old.
            with opened(browser, flight.url) as page:
                counts = _watch(flight, time.monotonic() + dice.uniform(0, 0.3) * lesson_s)
                if number not in (0, middle, last):
                    _fail(flight, *next(fates))
                peaks.append(max(counts + _watch(flight, end_s)))
                usages.append(usage_of(flight.process.pid))
                expect(page.locator("#flight-line")).not_to_be_empty()
                expect(page.locator("#notice")).not_to_contain_text("Waiting for the simulator")
        slipped_s = float(probe.health("flight_model").values["slipped_s"])

    ticks, delays_s = _delays_s(flight)
    comparison = report("refly", flight.bag)
    attempts, attempts_missing = _attempts_and_missing(flight.bag)
    return Soak(
        ticks=ticks[-1],
        ticks_missing=ticks[-1] - comparison["ticks"],
        identical=comparison["identical"],
        attempts=attempts,
        attempts_missing=attempts_missing,
        outages=flight.output.count("bar: "),
        nodes_lost=flight.output.count("starting it again"),
        largest_force_n=max(map(abs, motor.forces_n)),
        largest_tilt_deg=max(abs(angle) for pose in platform.poses for angle in pose[:2]),
        output_faults=motor.faults() + platform.faults(),
        # The least over some seconds, which leaves out ticks that were late.
        behind_s=min(delays_s[-3 * TICK_HZ :]) - min(delays_s[: 3 * TICK_HZ]),
        slipped_s=slipped_s,
        memory_growth=usages[last].allocated_mb / usages[middle].allocated_mb - 1,
        descriptor_growth=peaks[last] - peaks[middle],
    )


def _save(folder, motor, platform):
    np.savez(folder / "motor.npz", times_s=motor.times_s, forces_n=motor.forces_n)
    np.savez(folder / "platform.npz", times_s=platform.times_s, poses=platform.poses)


def _begin(probe, lesson, number):
    """The autopilot has every third lesson, and the emulated bar flies the others badly."""
    pilot = "auto" if number % 3 == 2 else "manual"
    for name, value in {
        "scenario": lesson,
        "student": STUDENTS[number % 3],
        "pilot": pilot,
    }.items():
        assert probe.set("flight_model", name, value).successful
    assert probe.call(topics.RESET_SERVICE).success
    assert probe.call(topics.RUN_SERVICE, pilot == "manual").success
    assert probe.set("flight_model", "wind_ms", 1 + number % 2).successful


def _fail(flight, name, fate):
    pid = flight.nodes()[name]
    os.kill(pid, fate)
    wait_for(lambda: flight.nodes().get(name, pid) != pid, f"a new {name}")


def _watch(flight, until_s):
    """The number of open files, once a second."""
    counts = [descriptors_of(flight.process.pid)]
    while (left_s := until_s - time.monotonic()) > 0:
        time.sleep(min(1, left_s))
        counts.append(descriptors_of(flight.process.pid))
    return counts


def _attempts_and_missing(bag):
    debrief = report("debrief", bag)
    flown = {
        (round((each["start_s"] + each["duration_s"]) * TICK_HZ), each["student"], each["outcome"])
        for each in debrief["flights"] + debrief["failed_launches"]
    }
    logged = {
        (each["last_tick"], each["student"], each["outcome"])
        for student in report("logbook", "show")["students"]
        for each in student["attempts"]
    }
    return len(flown), len(flown - logged)


def _delays_s(flight):
    """Each tick, and the wall clock at its recording less its simulated time."""
    name = topics.full_name(topics.FLIGHT_CONTROL, flight.namespace)
    times = []
    for path in flight.bag.glob("*.mcap"):
        with path.open("rb") as file:
            times += [
                (packed_tick(message.data), message.log_time / NS_PER_S)
                for _, _, message in make_reader(file).iter_messages([name])
            ]
    times.sort()
    return [tick for tick, _ in times], [wall_s - tick / TICK_HZ for tick, wall_s in times]
