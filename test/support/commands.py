"""`hgsim` as a user runs it: in a process of its own, with its output and exit status."""

import json
import os
import subprocess
import sys

from support.forking import run_forked

HGSIM = [sys.executable, "-P", "-m", "hg_sim"]  # -P, or the source here hides the compiled build

_TIMEOUT_S = 240
_WITH_ROS = {"fly", "replay", "rig"}  # loading ROS restarts the process


def hgsim(*arguments, status=0, may_fork=True):
    """Under pytest it is forked, to save time. A benchmark's time has to include the imports."""
    words = [str(each) for each in arguments]
    if may_fork and "PYTEST_CURRENT_TEST" in os.environ and _WITH_ROS.isdisjoint(words[:1]):
        result = run_forked(words, _TIMEOUT_S)
    else:
        result = subprocess.run(
            [*HGSIM, *words], capture_output=True, text=True, timeout=_TIMEOUT_S, check=False
        )
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result


def report(*arguments):
    return json.loads(hgsim(*arguments, "--json").stdout)


def refusal(*arguments):
    """The one line that bad input gets."""
    result = hgsim(*arguments, status=2)
    assert result.stdout == ""
    (line,) = result.stderr.splitlines()
    assert line.startswith("error: ")
    return line
