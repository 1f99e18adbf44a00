"""The routes, served from a thread of their own so that no page can hold up the node."""

import asyncio
import socket
import threading
from pathlib import Path
from typing import Annotated

import nicegui
import uvicorn
from fastapi import FastAPI, Query, Response, WebSocket
from fastapi.responses import FileResponse, HTMLResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from nicegui import run, ui
from starlette.types import Scope

from hg_common.errors import InputError
from hg_sim.cockpit.address import INSTRUCTOR_PATH
from hg_sim.cockpit.browser_input import PageInput, PageInputs, Seat
from hg_sim.cockpit.commands import Commands
from hg_sim.cockpit.debriefing import Debriefer
from hg_sim.cockpit.guard import Guard
from hg_sim.cockpit.page_socket import PageSocket
from hg_sim.cockpit.records import SchoolRecords
from hg_sim.cockpit.station.page import show_station
from hg_sim.cockpit.view import View
from hg_sim.training.report.student_page import DEBRIEF_PATH, STUDENT_PATH

_WEB = Path(__file__).with_name("web")
_THREE = Path(nicegui.__file__).parent / "elements" / "scene" / "dist"
_MAX_ANSWER_BYTES = 64 * 1024
_STARTING_POLL_S = 0.01
_STOP_S = 1.0
_NOT_STORED = {"Cache-Control": "no-store"}
# A tablet that is away for longer reloads its page, and loses what was typed. NiceGUI also
# disconnects a page that is too busy to answer for 40 % of this time, which disables its buttons.
_TABLET_AWAY_S = 60.0


class _Revalidated(StaticFiles):
    """So that a browser never mixes the modules of two versions."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"
        return response


def _application(view: View, pages: PageInputs, commands: Commands) -> FastAPI:
    app, debriefer, records = FastAPI(openapi_url=None), Debriefer(), SchoolRecords(view)
    # With `colcon build --symlink-install`, each file is a link into the source tree.
    app.mount("/_web", _Revalidated(directory=_WEB, follow_symlink=True))
    app.mount("/_three", _Revalidated(directory=_THREE))

    @app.get("/")
    def pilot_page() -> Response:
        return FileResponse(_WEB / "pilot.html", headers={"Cache-Control": "no-cache"})

    @app.get("/_ground/{values_hash}")
    def ground(values_hash: str) -> Response:
        values = view.scenery.grid_bytes(values_hash) if view.scenery else None
        return Response(values, 200 if values else 404, media_type="application/octet-stream")

    @app.get(DEBRIEF_PATH)
    async def debrief(reset: str = "", tick: Annotated[int, Query(ge=0, lt=2**63)] = 0) -> Response:
        try:
            entry = await asyncio.to_thread(records.attempt_at, reset, tick)
            return HTMLResponse(await debriefer.report(entry), headers=_NOT_STORED)
        except InputError as error:
            return PlainTextResponse(f"There is no debrief: {error}", status_code=404)

    @app.get(STUDENT_PATH)
    def student(name: str = "") -> Response:
        try:
            return HTMLResponse(records.page_of(name), headers=_NOT_STORED)
        except InputError as error:
            return PlainTextResponse(f"There is no page: {error}", status_code=404)

    @app.websocket("/_link/{seat}")
    async def link(websocket: WebSocket, seat: Seat, station: str = "") -> None:
        await PageSocket(websocket, PageInput(seat, station), view, pages, commands).serve()

    @ui.page(INSTRUCTOR_PATH)
    async def instructor_page() -> None:
        await show_station(view, pages, commands, records)

    # NiceGUI's process pool is never used. Any other method would start a resource tracker for it.
    run.process_pool_start_method = "fork"
    ui.run_with(
        app,
        title="hg_sim instructor",
        favicon=_WEB / "icon.svg",
        binding_refresh_interval=None,
        reconnect_timeout=_TABLET_AWAY_S,
        tailwind=False,
        show_welcome_message=False,
    )
    return app


class Server:
    def __init__(
        self,
        listener: socket.socket,
        token: str | None,
        view: View,
        pages: PageInputs,
        commands: Commands,
    ) -> None:
        config = uvicorn.Config(
            Guard(_application(view, pages, commands), token),
            log_level="error",
            proxy_headers=False,
            ws_max_size=_MAX_ANSWER_BYTES,
            ws_per_message_deflate=False,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        # Wait for NiceGUI's start-up. It refers to every live object for a moment, which makes
        # CPython fail on any tuple that this thread is still building.
        while self._thread.is_alive() and not self._server.started:
            self._thread.join(_STARTING_POLL_S)

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self._server.should_exit = True
        self._thread.join(_STOP_S)
