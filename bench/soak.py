"""Two hours of the course on a failing rig, or as many minutes as the argument says."""

import os
import shutil
import sys

from hg_sim.config.course import load_course
from support import ROOT
from support.soak import FAULTS, soak

from targets import Targets

VICTIMS = ("recorder", "landing_judge", "serial_bridge", "cockpit", "atmosphere", "terrain")
KEPT = ROOT / "build" / "soak"
ROUNDS = 4  # by half-way, every cache has all that it will keep

if __name__ == "__main__":
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    minutes = float(sys.argv[1]) if sys.argv[1:] else 120.0
    print(
        f"{minutes:g} minutes with an emulated rig and the faults {', '.join(FAULTS)}", flush=True
    )
    lessons = list(load_course("beginner").scenarios()) * ROUNDS
    shutil.rmtree(KEPT, ignore_errors=True)
    KEPT.mkdir(parents=True)
    print(f"  The bag, the logbook, the output and every force and pose stay in {KEPT}", flush=True)
    os.environ["XDG_DATA_HOME"] = str(KEPT)  # not the user's logbook
    result = soak(KEPT, 60 * minutes, lessons, VICTIMS)
    print(
        f"  {result.ticks:,} ticks, {result.attempts} attempts, {result.outages} outages of the "
        f"bar, and {result.nodes_lost} nodes killed or hung"
    )
    with Targets() as targets:
        targets.at_most("ticks missing from the bag", result.ticks_missing, 0)
        targets.at_most("attempts missing from the logbook", result.attempts_missing, 0)
        targets.at_least("flown again identically", result.identical, 1)
        targets.report("the largest force, N", result.largest_force_n)
        targets.report("the largest tilt, degrees", result.largest_tilt_deg)
        targets.at_most("forces and poses beyond a limit", result.output_faults, 0)
        targets.at_most("% off the wall clock", 100 * abs(result.behind_s) / (60 * minutes), 0.1)
        targets.at_most("% more memory than half-way", 100 * result.memory_growth, 1.0)
        targets.at_most("more descriptors than half-way", result.descriptor_growth, 5)
