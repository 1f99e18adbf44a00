"""Scripted students, who fly by weight shift.

A script is a generator that takes a `Student` and yields an input for each tick. Where it ends
before the flight does, the attempt is cut off as by a reset.
"""

import math
from collections import deque

from hg_common.units import KMH_PER_MS, TICK_HZ
from hg_sim import ControlInput, Simulation, load_scenario
from hg_sim.pilot.autopilot.estimator import Estimator
from hg_sim.pilot.autopilot.inner_loop import Setpoint, hold, steer, weight_shift_input
from hg_sim.pilot.autopilot.pilot import Autopilot
from hg_sim.recording.recorders import recording_of
from hg_sim.training.assessment import assess_all

_LONGEST_S = 900
_ROUND_OUT_M = 3.5


def flown(script, scenario=None, *, changes=None, **options):
    """Each attempt that the script makes, with its assessment."""
    simulation = Simulation(load_scenario(scenario, **options).replace(**changes or {}))
    student = Student(simulation)
    with recording_of(simulation, "manual") as recorder:
        recorder.add_setup("start", "Student")
        for control in script(student):
            assert control.weight_shift
            simulation.step(control)
            recorder.add_tick("script", control)
            student.senses.update(simulation.telemetry)
            if simulation.finished or simulation.tick > _LONGEST_S * TICK_HZ:
                break
    return assess_all(recorder.recording)


def bar(pitch=0.0, roll=0.0, **more):
    return ControlInput(pitch, roll, weight_shift=True, **more)


class Student:
    """The pieces from which scripts are made. They borrow the autopilot's inner loop."""

    def __init__(self, simulation):
        self.simulation, self.senses = simulation, Estimator(simulation)

    @property
    def now(self):
        return self.senses.now

    def keep(self, control, seconds=math.inf, until=lambda: False):
        """`control` is an input, or a function that gives one."""
        end_s = self.now.time_s + seconds
        while self.now.time_s < end_s and not until():
            yield control() if callable(control) else control

    def like_the_autopilot(self, seconds=math.inf, until=lambda: False):
        autopilot = Autopilot(self.simulation)

        def control():
            own = autopilot.control()
            return bar(own.pitch, own.roll, turn=own.turn, run=own.run)

        return self.keep(control, seconds, until)

    def launch(self):
        return self.like_the_autopilot(until=lambda: self.now.agl_m > 5)

    def off_deg(self, heading_deg):
        return (heading_deg - self.now.heading_deg + 180) % 360 - 180

    def speed_ms(self, over_trim_kmh):
        return self.senses.trim_ms + over_trim_kmh / KMH_PER_MS

    def head(self, heading_deg, seconds=math.inf, until=lambda: False, *, faster=4, bank_deg=20):
        """`faster` is in km/h over trim."""

        def control():
            towards = math.radians(heading_deg), self.speed_ms(faster), math.radians(bank_deg)
            return hold(self.senses, steer(self.senses, *towards))

        return self.keep(control, seconds, until)

    def turn_to(self, heading_deg, **how):
        return self.head(heading_deg, until=lambda: abs(self.off_deg(heading_deg)) < 5, **how)

    def turn_by(self, angle_deg, bank_deg=25, faster=6):
        setpoint = Setpoint(self.speed_ms(faster), math.radians(math.copysign(bank_deg, angle_deg)))
        turned_deg = 0.0
        while abs(turned_deg) < abs(angle_deg) or turned_deg * angle_deg < 0:
            before_deg = self.now.heading_deg
            yield hold(self.senses, setpoint)
            turned_deg -= self.off_deg(before_deg)

    def level(self, pitch, seconds=math.inf, until=lambda: False):
        """With the wing level, and the bar in one place or where a function puts it."""
        place = pitch if callable(pitch) else lambda: pitch
        return self.keep(lambda: weight_shift_input(self.senses, place(), 0.0), seconds, until)

    def stall(self, held_s=0.0):
        start_s = self.now.time_s
        yield from self.level(
            lambda: (self.now.time_s - start_s) / 6, until=lambda: self.now.stalled
        )
        yield from self.level(1, held_s)
        yield from self.level(-0.2, 1.5)
        yield from self.level(0, 8)

    def chase_the_bank(self, pitch, seconds):
        """After a nudge, answer the bank of a moment ago with too much weight."""
        seen_deg = deque([0.0] * (TICK_HZ // 2), TICK_HZ // 2)
        yield from self.keep(bar(pitch, 0.6), 0.7)
        for _ in range(seconds * TICK_HZ):
            seen_deg.append(self.now.bank_deg)
            yield bar(pitch, -seen_deg[0] / 25)

    def land(self, heading_deg=270, *, flare=True):
        yield from self.head(heading_deg, until=lambda: self.now.agl_m < _ROUND_OUT_M)
        yield from self.like_the_autopilot() if flare else self.level(0)
