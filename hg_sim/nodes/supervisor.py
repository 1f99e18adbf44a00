"""The nodes of a plan as child processes."""

import os
import subprocess
import time
from collections.abc import Iterable

from hg_common.stopping import SUPERVISOR_VARIABLE
from hg_sim.nodes.plan import FLIGHT_NODE, RECORDER_NODE, NodePlan

# Seconds from the stop at which each group is given up on. The whole must stay under three.
_FLIGHT_ENDS_S = 0.8
_FOLLOWERS_END_S = 1.2
_ALL_END_S = 2.6


class Supervisor:
    def __init__(self, nodes: list[NodePlan], namespace: str) -> None:
        self._nodes = nodes
        self._namespace = namespace
        self._running: dict[str, subprocess.Popen[bytes]] = {}

    def start(self) -> None:
        # Each node does its sums on one core; a pool of threads in each would only cost memory.
        environment = os.environ | {
            SUPERVISOR_VARIABLE: str(os.getpid()),
            "OPENBLAS_NUM_THREADS": "1",
        }
        shared = ["--ros-args", "-r", f"__ns:={self._namespace}", "--log-level", "warn"]
        for node in self._nodes:
            self._running[node.name] = subprocess.Popen(  # noqa: S603 (our own command, no shell)
                [*node.command, *shared, *node.ros_arguments],
                stdin=subprocess.DEVNULL,
                env=environment,
                start_new_session=True,  # Ctrl-C comes to us alone, and we stop them in order
            )

    def newly_ended(self) -> dict[str, int]:
        """The exit status of each node that has ended since the last call."""
        statuses = {name: process.poll() for name, process in self._running.items()}
        ended = {name: status for name, status in statuses.items() if status is not None}
        for name in ended:
            del self._running[name]
        return ended

    def stop(self) -> None:
        """The flight first and the recorder last, so that the bag has everyone's last word."""
        start_s = time.monotonic()
        followers = set(self._running) - {FLIGHT_NODE, RECORDER_NODE}
        self._ask_to_end([FLIGHT_NODE], start_s + _FLIGHT_ENDS_S)
        self._ask_to_end(followers, start_s + _FOLLOWERS_END_S)
        self._ask_to_end(self._running, start_s + _ALL_END_S)
        for process in self._running.values():
            process.kill()
            process.wait()
        self._running.clear()

    def _ask_to_end(self, names: Iterable[str], deadline_s: float) -> None:
        processes = [self._running[name] for name in names if name in self._running]
        for process in processes:
            process.terminate()
        for process in processes:
            try:
                process.wait(max(0.0, deadline_s - time.monotonic()))
            except subprocess.TimeoutExpired:
                continue
