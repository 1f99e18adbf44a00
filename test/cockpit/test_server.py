"""Who is served, and what a page can do to the flight."""

import contextlib
import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from starlette.middleware.base import BaseHTTPMiddleware
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from hg_common import topics
from hg_sim.cockpit.address import Address
from hg_sim.cockpit.guard import Guard
from hg_sim.cockpit.page_socket import MAX_PAGES
from support.browser import run_coroutine
from support.commands import refusal
from support.sockets import bound, free_port
from support.waiting import PATIENCE_S, wait_for


def get(url, path="/", **headers):
    with contextlib.closing(HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE_S)) as server:
        server.request("GET", path, headers={k.replace("_", "-"): v for k, v in headers.items()})
        return server.getresponse()


def link(url, seat="pilot", **options):
    return connect(f"ws://{urlsplit(url).netloc}/_link/{seat}", proxy=None, **options)


@pytest.fixture(autouse=True, scope="module")
def cockpit_has_caught_up(graph):
    """The cockpit can get the heights and the flight a moment after the probe has had a status."""

    def first_news():
        with link(graph[0].url) as socket:
            return json.loads(socket.recv(PATIENCE_S))

    wait_for(lambda: first_news().keys() >= {"world", "frame", "status"})


def closing_code(socket):
    try:
        while True:
            socket.recv(PATIENCE_S)
    except ConnectionClosed as closed:
        return closed.rcvd.code


def test_it_prints_its_addresses_and_listens_on_loopback_alone(graph, url):
    assert f"Cockpit:    {url}/\nInstructor: {url}/instructor\n" in graph[0].output
    with Address(port=free_port()).bind() as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize("path", ["/", "/instructor", "/_web/pilot.js"])
def test_other_hosts_and_origins_are_refused(url, path):
    assert get(url, path).status == get(url, path, Host="localhost:1").status == 200
    assert get(url, path).getheader("X-Frame-Options") == "DENY"
    for headers in (
        {"Host": "rebound.invalid"},
        {"Host": "127.0.0.1.rebound.invalid"},
        {"Origin": "http://other.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "script"},
    ):
        assert get(url, path, **headers).status == 403, headers


def test_a_websocket_from_another_origin_is_refused(url):
    with link(url, origin=url) as own:
        assert "world" in json.loads(own.recv())
    with pytest.raises(InvalidStatus, match="403"):
        link(url, origin="http://other.invalid")


@pytest.mark.parametrize("path", ["/_web/../server.py", "/_web/%2e%2e/server.py", "/_ground/0"])
def test_nothing_else_is_served(url, path):
    assert get(url, path).status == 404


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ("not JSON", 1008),
        ('{"command": "quit"}', 1008),
        ('{"hands": {"pitch": 7}}', 1008),
        ('{"hands": {"stick": {"device": "mouse", "pitch": NaN, "roll": 0}}}', 1008),
        (" " * 70_000, 1009),
    ],
    ids=["text", "command", "key", "nan", "size"],
)
def test_a_bad_answer_ends_the_link(url, answer, code):
    with link(url) as socket:
        socket.send(answer)
        assert closing_code(socket) == code


def test_stuck_pages_queue_nothing_and_one_too_many_is_told(url, probe, begin):
    begin("thermal_centring")
    probe.health("cockpit", lambda report: report.values["pages"] == "0")
    with contextlib.ExitStack() as pages:
        stuck = [pages.enter_context(link(url)) for _ in range(MAX_PAGES)]
        stuck[0].send(json.dumps({"grab": True, "hands": {"pitch": -1}}))
        with link(url) as extra:
            assert closing_code(extra) == 1013
        gripped_s = probe.status(lambda now: now["source"] == "keyboard")["time_s"]
        now = probe.status(lambda now: now["source"] == "neutral" and now["time_s"] > gripped_s + 2)

        for _ in range(4):
            stuck[1].recv(PATIENCE_S)
        with pytest.raises(TimeoutError):
            stuck[1].recv(0)
        stuck[1].send('{"seen": true}')
        assert json.loads(stuck[1].recv(PATIENCE_S))["status"]["time_s"] > now["time_s"] - 1


def test_a_page_opened_during_a_pause_shows_where_the_glider_is(url, probe, begin):
    begin("thermal_centring")
    start = probe.status()
    probe.status(lambda now: now["time_s"] > start["time_s"] + 1)
    probe.call(topics.PAUSE_SERVICE, True)
    held = probe.status(lambda now: now["paused"])

    def shown_east_m():
        with link(url) as socket:
            return json.loads(socket.recv(PATIENCE_S))["frame"]["feet_m"][0]

    wait_for(lambda: shown_east_m() == pytest.approx(held["east_m"], abs=0.01))


def test_a_port_in_use_is_named_before_anything_starts(tmp_path):
    with bound() as taken:
        taken.listen()
        port = taken.getsockname()[1]
        message = refusal("fly", "--port", port, "--namespace", f"/taken_{port}")
    assert f"port {port} is in use" in message
    assert "--port" in message
    assert not (tmp_path / "flights").exists()


def test_a_request_that_the_browser_drops_is_no_error():
    async def no_answer(*_):
        """As a FileResponse does once the browser has gone."""

    async def faulty(*_):
        raise RuntimeError("a fault")

    def request(app):
        wrapped = BaseHTTPMiddleware(app, lambda request, call_next: call_next(request))
        scope = {"type": "http", "headers": [(b"host", b"127.0.0.1")]}
        run_coroutine(Guard(wrapped, None)(scope, no_answer, no_answer))

    request(no_answer)
    with pytest.raises(RuntimeError, match="a fault"):
        request(faulty)
