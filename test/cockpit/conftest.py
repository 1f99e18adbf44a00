import pytest

from hg_common import topics
from support.browser import chromium
from support.graph import flying
from support.sockets import free_port


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def graph(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cockpit")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(folder))
        options = "first_glide", "--pilot", "manual", "--no-record"
        with flying(folder, *options, port=free_port()) as running:
            running[1].status()
            yield running


@pytest.fixture(scope="package")
def url(graph):
    return graph[0].url


@pytest.fixture(scope="package")
def probe(graph):
    return graph[1]


@pytest.fixture(scope="package")
def begin(probe):
    """Starts a scenario afresh."""

    def start(scenario, pilot="manual", *, paused=False):
        before = probe.setup()
        probe.call(topics.PAUSE_SERVICE, False)
        probe.status(lambda now: now["source"] in ("neutral", "autopilot"))
        for name, value in {"scenario": scenario, "student": "", "pilot": pilot}.items():
            assert probe.set("flight_model", name, value).successful
        assert probe.call(topics.RESET_SERVICE).success
        probe.setup(lambda setup: setup["reason"] == "reset" and setup != before)
        if paused:  # which spares the processor
            probe.call(topics.PAUSE_SERVICE, True)

    return start
