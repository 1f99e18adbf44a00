"""Holding the clock until the other nodes listen, so that none misses the first tick."""

import time

from hg_common import topics
from hg_common.ros.node import Node

POLL_S = 0.02
_PATIENCE_S = 30.0


class StartGate:
    """Every follower subscribes to `flight/setup` last, so one that has it has all the rest."""

    def __init__(self, node: Node, awaited: tuple[str, ...]) -> None:
        self.missing = sorted(awaited)
        self._node = node
        self._awaited = set(awaited)
        self._give_up_s = time.monotonic() + _PATIENCE_S

    def is_open(self) -> bool:
        node = self._node
        name = node.resolve_topic_name(topics.FLIGHT_SETUP.name)
        listening = {each.node_name for each in node.get_subscriptions_info_by_topic(name)}
        self.missing = sorted(self._awaited - listening)
        if time.monotonic() > self._give_up_s:
            node.get_logger().warning(f"starting without {', '.join(self.missing) or 'an answer'}")
            return True
        return not self._awaited or (not self.missing and node.delivered(topics.FLIGHT_SETUP))
