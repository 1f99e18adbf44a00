"""Each `flight/setup` in order, even one that was lost on the way and then replaced."""

import json
from collections.abc import Callable

from rclpy.serialization import serialize_message

from hg_common import topics
from hg_common.messages import Message
from hg_common.ros.node import EVERY_LATCHED, Node


class EverySetup:
    """The first `flight/setup` says where to begin; those after it come from the journal.

    What the journal holds before that one is from before this node's time, and is passed over.
    """

    def __init__(self, node: Node, write: Callable[[bytes], None]) -> None:
        self._write = write
        self._first: Message | None = None
        self._waiting: list[Message] = []
        self._begun = False
        node.subscribe(topics.SETUP_JOURNAL, self._on_journal, EVERY_LATCHED)
        node.subscribe(topics.FLIGHT_SETUP, self._on_latched, EVERY_LATCHED)

    def _on_latched(self, setup: Message) -> None:
        if self._first is None:
            self._first = setup
            self._write(serialize_message(setup))
            self._catch_up(setup)

    def _on_journal(self, setup: Message) -> None:
        self._waiting.append(setup)
        if self._first is not None:
            self._catch_up(self._first)

    def _catch_up(self, first: Message) -> None:
        for setup in self._waiting:
            # By its tick too, in case the journal no longer holds the first.
            if self._begun or _tick_of(setup) > _tick_of(first):
                self._write(serialize_message(setup))
            self._begun |= setup == first
        self._waiting.clear()


def _tick_of(setup: Message) -> int:
    return int(json.loads(setup.data)["tick"])
