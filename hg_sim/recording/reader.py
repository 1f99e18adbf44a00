"""The one reader of recordings."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import zstandard
from mcap import records
from mcap.exceptions import McapError
from mcap.stream_reader import StreamReader

from hg_common.errors import InputError
from hg_common.messages import Message
from hg_common.topics import Topic
from hg_sim.recording.message_types import typestore
from hg_sim.recording.writer import BAG_FORMAT_VERSION, FORMAT_RECORD

_MAX_RECORD_BYTES = 256 * 1024 * 1024


class Entry(NamedTuple):
    topic: Topic
    time_ns: int
    """When it was recorded. The simulated time is in the message's stamp."""
    message: Message


class Bag:
    """A rosbag2 folder or a bare MCAP file, under any namespace, finished or not."""

    def __init__(self, path: Path) -> None:
        self.cut_short = False
        """Whether the last `read` met the end of a file that was never finished."""
        # Shorter names first, so that part 10 follows part 9.
        parts = sorted(path.glob("*.mcap"), key=lambda part: (len(part.name), part.name))
        self._files = [path] if path.is_file() else parts
        if not self._files:
            raise InputError(f"{path}: is no recording, which is a folder with an .mcap file")

    def read(self, *wanted: Topic) -> Iterator[Entry]:
        """The messages of these topics, in the order in which they were recorded."""
        self.cut_short = False
        for path in self._files:
            channels: dict[int, Topic] = {}
            for record in self._records(path):
                if isinstance(record, records.Message):
                    if topic := channels.get(record.channel_id):
                        message = typestore().deserialize_cdr(record.data, topic.type_name)
                        yield Entry(topic, record.log_time, message)
                elif isinstance(record, records.Channel):
                    if topic := _among(wanted, record.topic):
                        channels[record.id] = topic
                elif isinstance(record, records.Metadata) and record.name == FORMAT_RECORD:
                    _check_version(path, record.metadata.get("hg_sim_format", ""))

    def _records(self, path: Path) -> Iterator[records.McapRecord]:
        begun = False
        try:
            with path.open("rb") as file:
                reader = StreamReader(file, validate_crcs=True, record_size_limit=_MAX_RECORD_BYTES)
                for record in reader.records:
                    begun = True
                    yield record
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}") from None
        except (McapError, ValueError, struct.error, zstandard.ZstdError):
            if not begun:
                raise InputError(f"{path}: is not an MCAP file") from None
            self.cut_short = True


def _among(wanted: tuple[Topic, ...], recorded_name: str) -> Topic | None:
    if recorded_name.endswith("/flight/control"):  # or it would pass for `control` in a namespace
        wanted = tuple(topic for topic in wanted if topic.name != "control")
    return next(
        (each for each in wanted if recorded_name.endswith(f"/{each.name.lstrip('/')}")), None
    )


def _check_version(path: Path, stated: str) -> None:
    if stated not in map(str, range(1, BAG_FORMAT_VERSION + 1)):
        raise InputError(f"{path}: was recorded by a newer hg_sim; upgrade hg_sim to read it")
