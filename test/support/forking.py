"""Running `hgsim` in a process that is forked from one that has made the slow imports.

Most of a short command's time goes on those. The command's own modules are still imported anew.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from hg_sim.cli import main

_FORKING = multiprocessing.get_context("forkserver")
_FORKING.set_forkserver_preload(
    [
        "ftfy",
        "hg_sim.cli.app",
        "hg_sim.recording.bags.reader",
        "hg_sim.recording.bags.writer",
        "hg_sim.sim.simulation",
        "jinja2",
        "matplotlib.backends.backend_agg",
        "matplotlib.backends.backend_svg",
        "matplotlib.figure",
        "pyproj",
        "rasterio",
        "rich.progress",
        "rosbags.highlevel",
        "rosbags.typesys.stores.ros2_jazzy",
    ]
)


def _run_main(words, environment, folder):
    os.environ.clear()
    os.environ.update(environment)
    multiprocessing.set_start_method(None, force=True)  # a study's workers start as they would
    for stream, name in ((sys.stdout, "out"), (sys.stderr, "err")):
        os.dup2(os.open(folder / name, os.O_WRONLY | os.O_CREAT), stream.fileno())
    sys.argv = ["hgsim", *words]
    main()


def run_forked(words, timeout_s):
    """Returns what `subprocess.run` would."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        process = _FORKING.Process(target=_run_main, args=(words, dict(os.environ), folder))
        process.start()
        process.join(timeout_s)
        process.kill()
        output = ((folder / each).read_text() for each in ("out", "err"))
        return subprocess.CompletedProcess(words, process.exitcode, *output)
