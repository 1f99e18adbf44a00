"""The services and parameters of the other nodes, for a caller in an asyncio loop."""

from typing import Any

from rcl_interfaces.srv import GetParameters, SetParametersAtomically
from rclpy.parameter import Parameter, parameter_value_to_python
from std_srvs.srv import SetBool, Trigger

from hg_common import topics
from hg_common.errors import InputError
from hg_common.messages import Message
from hg_common.ros.node import Node
from hg_sim.cockpit.desk import PARAMETERS, until

_SERVICES = {
    topics.RESET_SERVICE: Trigger,
    topics.RECENTER_SERVICE: Trigger,
    topics.PAUSE_SERVICE: SetBool,
    topics.RUN_SERVICE: SetBool,
    **{f"{node}/get_parameters": GetParameters for node in PARAMETERS},
    **{f"{node}/set_parameters_atomically": SetParametersAtomically for node in PARAMETERS},
}


class Remote:
    """The node's own thread receives the answers."""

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

    async def set(self, node: str, values: dict[str, Any]) -> None:
        request = SetParametersAtomically.Request(
            parameters=[
                Parameter(name, value=each).to_parameter_msg() for name, each in values.items()
            ]
        )
        result = (await self._ask(f"{node}/set_parameters_atomically", request)).result
        if not result.successful:
            raise InputError(result.reason)

    async def get(self, node: str) -> dict[str, Any]:
        names = PARAMETERS[node]
        answer = await self._ask(f"{node}/get_parameters", GetParameters.Request(names=names))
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
