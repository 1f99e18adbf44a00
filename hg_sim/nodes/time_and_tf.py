"""The two topics that a simulator shares with the rest of ROS: /clock and /tf."""

import importlib.util

from hg_common import topics
from hg_common.messages import set_tick
from hg_common.ros.node import Node
from hg_sim.flight.telemetry import Telemetry
from hg_sim.messages.frames import Frames
from hg_sim.messages.motion import Transforms
from hg_sim.nodes.flight_parameters import FlightParameters

_EVERY_TICKS = 2


class TimeAndTf:
    def __init__(self, node: Node, parameters: FlightParameters) -> None:
        self._node = node
        self._clock = None
        self._transforms = None
        in_default_namespace = node.get_namespace() == topics.DEFAULT_NAMESPACE
        if in_default_namespace if parameters.publish_clock is None else parameters.publish_clock:
            node.advertise(topics.CLOCK)
            self._clock = node.new(topics.CLOCK.type_name)
        if importlib.util.find_spec("tf2_msgs"):
            node.advertise(topics.TF)
            self._transforms = Transforms(node, Frames(parameters.frame_prefix))

    def send(self, tick: int, now: Telemetry) -> None:
        if tick % _EVERY_TICKS:
            return
        if self._clock:
            set_tick(self._clock.clock, tick)
            self._node.send(topics.CLOCK, self._clock)
        if self._transforms:
            self._transforms.send(tick, now)
