"""The orders in which the two topics can come, which a live graph cannot be made to show."""

import json

import pytest
from rclpy.serialization import deserialize_message
from std_msgs.msg import String

from hg_sim.nodes.every_setup import EverySetup

TICKS = {"a": 0, "b": 5, "c": 5, "d": 5, "e": 9}


class Subscriptions(dict):
    def subscribe(self, topic, callback, _qos):
        self[topic.name] = callback


@pytest.mark.parametrize(
    ("arrivals", "recorded"),
    [
        pytest.param("AaBbCc", "abc", id="in step"),
        pytest.param("abcAC", "abc", id="journal first"),
        pytest.param("ADabcd", "abcd", id="lost and sent again"),
        pytest.param("abCcdDe", "cde", id="joined late"),
        pytest.param("AEde", "ade", id="the first has left the journal"),
    ],
)
def test_setups_are_written_in_order_from_the_one_in_force(arrivals, recorded):
    """A capital comes on `flight/setup`, and a small letter from the journal."""
    node, written = Subscriptions(), []
    EverySetup(node, written.append)
    for letter in arrivals:
        setup = String(data=json.dumps({"name": letter.lower(), "tick": TICKS[letter.lower()]}))
        node["flight/setup" if letter.isupper() else "flight/_setups"](setup)
    names = [json.loads(deserialize_message(data, String).data)["name"] for data in written]
    assert "".join(names) == recorded
