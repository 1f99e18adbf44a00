"""`cockpit`: serves the pages, shows them the flight, and publishes their input."""

import os
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from rcl_interfaces.srv import GetParameters, SetParametersAtomically
from rclpy.parameter import Parameter, parameter_value_to_python
from rclpy.serialization import deserialize_message
from std_srvs.srv import SetBool, Trigger

from hg_common import topics
from hg_common.errors import InputError
from hg_common.messages import Message, set_control, stamped, tick_of
from hg_common.phase import Phase
from hg_common.reports import Report, reports_from
from hg_common.ros.node import FROM_ANY_PUBLISHER, IDLE_S, NEWEST_ONLY, Node, message_class
from hg_common.stopping import SUPERVISOR_VARIABLE
from hg_sim.cockpit.address import Address
from hg_sim.cockpit.browser_input import PageInputs
from hg_sim.cockpit.commands import GET_PARAMETERS, SET_PARAMETERS, Commands, until
from hg_sim.cockpit.view import View
from hg_sim.messages.flight_setup import Setup
from hg_sim.nodes.base.follower import Follower
from hg_sim.nodes.base.parameters import SETTABLE
from hg_sim.pilot.failsafe import no_zoom_pitch
from hg_sim.pilot.keys import WingState
from hg_sim.world.terrain.grid import HeightGrid

_SERVICES = {
    topics.RESET_SERVICE: Trigger,
    topics.RECENTER_SERVICE: Trigger,
    topics.PAUSE_SERVICE: SetBool,
    topics.RUN_SERVICE: SetBool,
    GET_PARAMETERS: GetParameters,
    SET_PARAMETERS: SetParametersAtomically,
}

_CONTROL_S = 1.0 / 60.0
_FRAME_S = 1.0 / 75.0  # every other tick, though they come a little unevenly


class Remote:
    """Calls to other nodes' services from the server's thread. The node's thread gets answers."""

    def __init__(self, node: Node) -> None:
        self._clients: dict[str, Any] = {
            name: node.create_client(kind, name) for name, kind in _SERVICES.items()
        }

    def offers(self, service: str) -> bool:
        return bool(self._clients[service].service_is_ready())

    async def call(self, service: str, switch: bool | None = None) -> None:
        request = Trigger.Request() if switch is None else SetBool.Request(data=switch)
        answer = await self._ask(service, request)
        if not answer.success:
            raise InputError(answer.message)

    async def set(self, values: dict[str, Any]) -> None:
        request = SetParametersAtomically.Request(
            parameters=[
                Parameter(name, value=each).to_parameter_msg() for name, each in values.items()
            ]
        )
        result = (await self._ask(SET_PARAMETERS, request)).result
        if not result.successful:
            raise InputError(result.reason)

    async def get(self) -> dict[str, Any]:
        names = (*SETTABLE, topics.GIVEN_MASS_PARAMETER)
        answer = await self._ask(GET_PARAMETERS, GetParameters.Request(names=names))
        values = dict(zip(names, map(parameter_value_to_python, answer.values), strict=False))
        return dict.fromkeys(names) | values

    async def _ask(self, service: str, request: Message) -> Message:
        if not self.offers(service):
            raise InputError(f"no node offers {service}; is the simulator running?")
        client = self._clients[service]
        future = client.call_async(request)
        try:
            await until(future.done, service)
        finally:
            client.remove_pending_request(future)
        return future.result()


class CockpitNode(Follower):
    def __init__(self) -> None:
        super().__init__("cockpit")
        address = self.declare_settings(Address)
        self._view = view = View()
        self._pages = PageInputs()
        self._sampled = {
            topics.FLIGHT_CONTROL: view.on_control,
            topics.FLIGHT_ODOM: view.on_odometry,
        }
        self._packed: dict[topics.Topic, bytes] = {}
        self._steered_s = self._unpacked_s = 0.0
        commands = Commands(Remote(self), view, self._pages)
        self.advertise(topics.CONTROL)
        for topic in self._sampled:
            self.subscribe(topic, partial(self._keep, topic), NEWEST_ONLY, raw=True)
        self._head_poses = self.inbox(topics.RIG_HEAD, NEWEST_ONLY)
        self.subscribe(topics.FLIGHT_EVENTS, view.on_events)
        self.subscribe(topics.FLIGHT_STATUS, self._on_status, NEWEST_ONLY)
        self.subscribe(topics.LANDING_CARDS, view.on_card)
        self.subscribe(topics.DIAGNOSTICS, self._on_health, FROM_ANY_PUBLISHER)
        # Imported late, so that DDS discovery runs during the second that this takes.
        from hg_sim.cockpit.server import Server

        self._server = Server(address.bind(), address.token(), view, self._pages, commands)
        if SUPERVISOR_VARIABLE not in os.environ:  # `hgsim` has printed these already
            print(*address.invitation(), sep="\n", flush=True)  # a log must not keep the token
        self.follow(glider=False)

    def on_setup(self, setup: Setup, grid: HeightGrid) -> None:
        self._view.on_setup(setup, grid)

    def poll(self) -> float:
        now_s = time.monotonic()
        self._view.refresh(now_s)
        if now_s - self._steered_s >= _CONTROL_S:
            self._steer(now_s, min(now_s - self._steered_s, IDLE_S))
            self._steered_s = now_s
            self._take_head(now_s)
            self._view.post_head(now_s)
        return self._steered_s + _CONTROL_S - now_s if self._pages.open else IDLE_S

    def health(self) -> list[Report]:
        if not self._server.running:
            return [Report("", "the web server has stopped", "ERROR")]
        (report,) = super().health()
        return [replace(report, values={"pages": len(self._pages.open)})]

    def finish(self, _spin: Callable[[float], None]) -> None:
        self._server.stop()

    def _keep(self, topic: topics.Topic, data: bytes) -> None:
        """Keep the newest message packed, and unpack only as often as a display can show."""
        self._packed[topic] = data
        due = time.monotonic() - self._unpacked_s >= _FRAME_S
        if due and topic is topics.FLIGHT_ODOM and self._pages.open:
            self._unpack()

    def _unpack(self) -> None:
        self._unpacked_s = time.monotonic()
        self._take_head(self._unpacked_s)
        for topic, show in self._sampled.items():
            if data := self._packed.pop(topic, None):
                show(deserialize_message(data, message_class(topic.type_name)))

    def _take_head(self, now_s: float) -> None:
        if taken := next(self._head_poses.take(), None):
            try:
                self._view.head.on_pose(taken[0], now_s)
            except InputError as error:
                self.get_logger().error(f"ignored: {error}", throttle_duration_sec=1.0)

    def _steer(self, now_s: float, dt_s: float) -> None:
        view = self._view
        wing = WingState()
        if (now := view.status) and view.flight and now.phase is Phase.FLYING:
            pitch = no_zoom_pitch(now, now.trim_speed_ms, view.flight.setup.envelope)
            wing = WingState(now.bank_deg, view.roll_rate_dps, pitch)
        for source, page in self._pages.holders(now_s):
            joy = stamped(self, topics.CONTROL, source, self.tick)
            set_control(joy, page.control(wing, dt_s))
            self.send(topics.CONTROL, joy)

    def _on_status(self, message: Message) -> None:
        self._unpack()
        before = self._view.status
        self._view.on_status(message, time.monotonic())
        self.tick = tick_of(message)
        after = self._view.status
        was, now = before and before.pilot, after and after.pilot
        if (was, now) == ("manual", "auto"):
            self._pages.let_go()
        elif was != now == "manual":
            self._pages.is_manual = True

    def _on_health(self, message: Message) -> None:
        reports = reports_from(self.get_namespace(), message)
        self._view.health = self._view.health | {
            report.name: (report, time.monotonic()) for report in reports
        }
