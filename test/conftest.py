import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from support import ROOT

# Before rclpy starts, here or in any child: this machine only, and apart from other test runs.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["ROS_DOMAIN_ID"] = str(1 + os.getpid() % 100)
# Probes and neighbours can meet the same faults of Fast DDS as the nodes.
os.environ["FASTDDS_DEFAULT_PROFILES_FILE"] = str(ROOT / "hg_common/ros/fastdds.xml")

# The solved flows of all tests go here, and not into the user's cache. Playwright keeps its own.
os.environ.setdefault("PLAYWRIGHT_BROWSERS_PATH", str(Path.home() / ".cache" / "ms-playwright"))
os.environ["XDG_CACHE_HOME"] = str(ROOT / "build" / "test_cache")
os.environ.pop("XDG_DATA_HOME", None)  # each test, and each shared graph, gets its own

os.environ["PYTHONSAFEPATH"] = "1"  # or the source here hides the compiled build from a child
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # or each of the many processes starts a pool that spins

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


IN_REAL_TIME = {
    "pages": ("cockpit/", "school/", "recording/test_igc_replay.py", "nodes/test_recordings.py"),
    "graphs": ("launcher/", "nodes/"),
    "links": ("bridge/", "firmware/"),
}
"""The tests that wait on the clock, by how their paths start.

Each group takes one worker, and the first two are of about equal length. A graph costs up to half a
core for as long as it runs, so more groups with graphs would only slow each other.
"""
BACKGROUND_NICENESS = 10


def real_time_group(path):
    name = path.relative_to(ROOT / "test").as_posix()
    return next((group for group, starts in IN_REAL_TIME.items() if name.startswith(starts)), None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The real-time groups come first. Any other file stays on one worker, to share its flights."""
    items.sort(key=lambda item: real_time_group(item.path) is None)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(real_time_group(item.path) or item.path.stem))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """A test that only computes gets the processor time that the real-time ones leave."""
    if not real_time_group(item.path):
        os.nice(max(0, BACKGROUND_NICENESS - os.nice(0)))


@pytest.fixture(autouse=True, scope="module")
def short_collections():
    """Searching all that pytest holds stops an emulated bar for long enough to count as lost."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test sees the user's own sites, or leaves a file behind."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data_home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def bag(tmp_path_factory):
    """Two short flights in gusts, of which the first ends with no flare."""
    from support.lessons import no_flare, recorded

    folder = tmp_path_factory.mktemp("lesson") / "bag"
    final = {"site": "flat", "air_start": 8, "weather": "ridge", "wind": 2}
    student = "Zoë <img src=x onerror=alert(1)> {{7*7}}\nB"
    recorded(
        final | {"student": student, "fault": no_flare},
        final | {"student": student, "air_start": 10, "wing": "sport"},
        bag=folder,
    )
    return folder
