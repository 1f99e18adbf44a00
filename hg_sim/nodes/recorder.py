"""`recorder`: writes the graph's messages to a bag, unparsed."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path

from pydantic import Field

from hg_common import topics
from hg_common.errors import InputError
from hg_common.reports import Report
from hg_common.ros.node import EVERY_LATCHED, EVERY_MESSAGE, FROM_ANY_PUBLISHER, IDLE_S, Node
from hg_common.settings import NameOrFile, Settings
from hg_common.topics import Topic
from hg_common.units import TICK_S
from hg_sim.nodes.checkpoints import Checkpoints
from hg_sim.nodes.claim import claim_folder
from hg_sim.nodes.every_setup import EverySetup
from hg_sim.recording.folders import recording_folder
from hg_sim.recording.message_types import typestore
from hg_sim.recording.writer import BagWriter

_FLUSH_S = 1.0
_QUIET_S = 0.15
_LONGEST_DRAIN_S = 0.9
_LOW_DISK_MB = 500
_BYTES_PER_MB = 1_000_000


class _Parameters(Settings):
    folder: NameOrFile | None = Field(None, description="New or empty; by default in flights/")
    append: bool = Field(False, description="Internal: after a restart, add a file to the bag")


class RecorderNode(Node):
    def __init__(self) -> None:
        super().__init__("recorder")
        parameters = self.declare_settings(_Parameters)
        wanted = Path(parameters.folder) if parameters.folder else None
        folder = recording_folder(wanted, self.get_namespace(), append=parameters.append)
        self._claim = claim_folder(folder)
        self._types = typestore().types
        self._bag = BagWriter(folder, self.get_namespace(), append=parameters.append)
        self._checkpoints = Checkpoints(self)
        self._failure = ""
        self._rig_topics: set[str] = set()
        self.get_logger().info(f"recording to {self._bag.folder}")
        self.create_timer(_FLUSH_S, self._every_second)
        self._controls = self.inbox(topics.CONTROL, FROM_ANY_PUBLISHER, raw=True)
        self.create_timer(TICK_S, self._write_controls)
        for topic in topics.RECORDED:
            if topic is topics.FLIGHT_SETUP:
                EverySetup(self, self._writer(topic))
            else:
                qos = EVERY_LATCHED if topic.latched else EVERY_MESSAGE  # not just the newest
                self.subscribe(topic, self._writer(topic), qos, raw=True)

    def poll(self) -> float:
        self._checkpoints.ask_if_needed()
        return IDLE_S

    def health(self) -> list[Report]:
        values = {"folder": self._bag.folder, "messages": self._bag.message_count}
        if self._failure:
            return [Report("", self._failure, "ERROR", values)]
        try:
            free_mb = shutil.disk_usage(self._bag.folder).free // _BYTES_PER_MB
        except OSError as error:
            return [
                Report("", f"the recording's folder is gone: {error.strerror}", "ERROR", values)
            ]
        values["disk_free_mb"] = free_mb
        if free_mb < _LOW_DISK_MB:
            return [Report("", f"under {_LOW_DISK_MB} MB of disk is left", "WARN", values)]
        return [Report("", "recording", "OK", values)]

    def finish(self, spin: Callable[[float], None]) -> None:
        """What is still on its way belongs in the bag too."""
        end_s, count = time.monotonic() + _LONGEST_DRAIN_S, -1
        while count != self._bag.message_count and time.monotonic() < end_s:
            count = self._bag.message_count
            spin(_QUIET_S)
        self._guarded(self._bag.close)

    def _writer(self, topic: Topic) -> Callable[[bytes], None]:
        def write(data: bytes) -> None:
            self._guarded(self._bag.write, topic, time.time_ns(), data)
            self._checkpoints.note(topic, data)

        return write

    def _write_controls(self) -> None:
        write = self._writer(topics.CONTROL)
        for data in self._controls.take():
            write(data)

    def _every_second(self) -> None:
        self._guarded(self._bag.flush)
        prefix = self.resolve_topic_name("rig") + "/"
        for name, (type_name, *_) in self.get_topic_names_and_types():
            if (
                name.startswith(prefix)
                and name not in self._rig_topics
                and type_name in self._types
            ):
                self._rig_topics.add(name)
                topic = Topic(f"rig/{name.removeprefix(prefix)}", type_name)
                self.subscribe(topic, self._writer(topic), raw=True)

    def _guarded(self, action: Callable[..., None], *arguments: object) -> None:
        """A full disk ends the recording, not the flight."""
        if self._failure:
            return
        try:
            action(*arguments)
        except (OSError, InputError) as error:
            self._failure = f"the recording has stopped: {error}"
            self.get_logger().error(self._failure)
            self._bag.abandon()
