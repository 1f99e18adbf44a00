"""Bags as other recorders write them, as accidents leave them, and as earlier releases did."""

import random
import shutil
import tracemalloc
from dataclasses import replace
from pathlib import Path

import lz4.frame
import numpy as np
import pytest
import zstandard
from mcap.data_stream import RecordBuilder
from mcap.records import Chunk
from rosbags import rosbag2
from rosbags.rosbag2 import CompressionMode, StoragePlugin

from hg_common import topics
from hg_sim import InputError
from hg_sim.offline.refly import refly
from hg_sim.recording.bags.message_types import blank, typestore
from hg_sim.recording.bags.reader import Bag
from hg_sim.recording.bags.writer import BagWriter
from hg_sim.recording.loading import read_recording
from hg_sim.training.debrief import debrief_bag
from support.commands import hgsim, refusal, report
from support.lessons import rewritten

FORMAT_1 = Path(__file__).parents[1] / "data" / "format_1" / "bag"
READERS = [("debrief",), ("refly",), ("export", "--kml", "x.kml"), ("flight-test",)]


def flights(path, namespace=None):
    return debrief_bag(read_recording(Bag(path, namespace), every=4)).flights


def undated(assessments):
    """Joining and splitting below make up new times of recording."""
    return [replace(each, flown_at=None) for each in assessments]


def joined(target, *sources):
    """One after the other, in one bag."""
    with rosbag2.Writer(target, version=9) as writer:
        ours = {}
        for number, source in enumerate(sources):
            with rosbag2.Reader(source) as reader:
                for theirs, time_ns, data in reader.messages():
                    if theirs.topic not in ours:
                        ours[theirs.topic] = writer.add_connection(
                            theirs.topic, theirs.msgtype, typestore=typestore()
                        )
                    writer.write(ours[theirs.topic], time_ns + number * 10**12, data)
    return target


@pytest.mark.parametrize("compression", [None, CompressionMode.FILE, CompressionMode.MESSAGE])
@pytest.mark.parametrize("storage", list(StoragePlugin))
def test_each_kind_of_bag_gives_the_same_debrief(bag, tmp_path, storage, compression):
    other = rewritten(
        bag,
        tmp_path / "other",
        rename=lambda topic: topic.replace("/hg", "/school/rig_2" if compression else ""),
        storage_plugin=storage,
        compression=compression,
    )
    wanted = flights(bag)
    assert flights(other) == flights(other / "metadata.yaml") == wanted
    assert flights(next(other.glob("other*"))) == wanted


def split(source, folder, count):
    """Into so many files, as `ros2 bag record --max-bag-duration` would, with no metadata.yaml."""
    packets = list(Bag(source).packets(*topics.RECORDED))
    for part in np.array_split(np.arange(len(packets)), count):
        file = BagWriter(folder, "/hg", append=True)
        for number in part.tolist():
            file.write(packets[number][0], 1 + number, packets[number][1])
        file.close()
    (folder / "metadata.yaml").unlink()
    return sorted(folder.iterdir())


def test_a_split_bag_that_was_killed_while_it_compressed_is_read_whole(bag, tmp_path):
    first, second, _ = split(bag, tmp_path / "day", 3)
    Path(f"{first}.zstd").write_bytes(zstandard.compress(first.read_bytes()))
    first.unlink()
    Path(f"{second}.zstd").write_bytes(zstandard.compress(second.read_bytes())[:5000])
    assert undated(flights(tmp_path / "day")) == undated(flights(bag))


@pytest.mark.parametrize("name", ["day_0 (copy).mcap", "a_0.mcap", "backup.mcap", "day_2.mcap"])
def test_a_stray_copy_in_the_folder_is_named_and_not_read(bag, tmp_path, name):
    first, _ = split(bag, tmp_path / "day", 2)
    shutil.copy(first, first.with_name(name))
    read = [list(Bag(each).packets(topics.FLIGHT_ODOM)) for each in (tmp_path / "day", bag)]
    assert read[0] == read[1]
    (note,) = read_recording(Bag(tmp_path / "day")).notes
    assert name in note


def zeros_packed_with(compression, size):
    if compression == "lz4":
        return lz4.frame.compress(bytes(size))
    packer = zstandard.ZstdCompressor().compressobj(size)
    return b"".join(packer.compress(bytes(10**7)) for _ in range(size // 10**7)) + packer.flush()


@pytest.mark.parametrize(
    ("compression", "stated_size"), [("zstd", 1000), ("zstd", 10**8), ("lz4", 1000)]
)
def test_a_chunk_is_not_unpacked_past_its_limit_whatever_it_states(compression, stated_size):
    bomb = RecordBuilder()
    Chunk(compression, zeros_packed_with(compression, 10**8), 0, 0, 0, stated_size).write(bomb)
    whole = next(FORMAT_1.glob("*.mcap")).read_bytes()
    after_the_header = 17 + int.from_bytes(whole[9:17], "little")
    path = Path("bomb.mcap")
    path.write_bytes(whole[:after_the_header] + bomb.end() + whole[after_the_header:])
    bag = Bag(path)
    tracemalloc.start()
    try:
        ticks = sum(1 for _ in bag.packets(topics.FLIGHT_ODOM))
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 40e6
    assert (ticks, bag.condition.damaged) == (len(list(Bag(FORMAT_1).read(topics.FLIGHT_ODOM))), 1)


def test_a_compressed_file_is_not_unpacked_past_its_limit():
    Path("bomb.mcap.zstd").write_bytes(zeros_packed_with("zstd", 10**8))
    assert "unpacks to over 200 times its size" in refusal("debrief", "bomb.mcap.zstd")


def test_of_two_simulators_one_must_be_chosen_and_a_restart_ends_the_reading(bag, tmp_path):
    renamed = rewritten(bag, tmp_path / "b", rename=lambda topic: topic.replace("/hg", "/b"))
    both = joined(tmp_path / "both", bag, renamed)
    assert "'/hg' and '/b'; choose one with --bag-namespace" in refusal("debrief", both)
    assert undated(flights(both, "b")) == undated(flights(bag))
    twice = read_recording(Bag(joined(tmp_path / "twice", bag, bag)))
    assert "started again" in twice.notes[0]
    assert refly(twice).identical


@pytest.mark.parametrize("command", READERS)
def test_a_file_that_was_never_finished_is_read_and_said_to_be(tmp_path, command):
    whole = next(FORMAT_1.glob("*.mcap")).read_bytes()
    (tmp_path / "cut.mcap").write_bytes(whole[: len(whole) * 2 // 3])
    assert "cut short" in hgsim(*command, "cut.mcap").stderr


@pytest.mark.parametrize("command", [*READERS, ("replay", "--headless")])
def test_every_command_refuses_a_foreign_bag(tmp_path, command):
    with rosbag2.Writer(tmp_path / "robot", version=9) as writer:
        chatter = writer.add_connection("/chatter", "std_msgs/msg/String", typestore=typestore())
        writer.write(chatter, 1, typestore().serialize_cdr(blank(chatter.msgtype), chatter.msgtype))
    assert "holds no flight of hg_sim" in refusal(*command, "robot")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mcap", b"", "is empty"),
        ("a.db3", b"", "is empty"),
        ("a.mcap", b"a shopping list", "is not an MCAP file"),
        ("a.db3", b"a shopping list", "is damaged, or is no ROS 2 bag"),
        ("a.jpg", b"a picture", "is no bag"),
    ],
)
def test_what_is_no_bag_is_named(name, content, cause):
    Path(name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        flights(Path(name))


def test_damage_anywhere_is_told_or_harmless_and_never_a_wrong_flight():
    whole, dice = next(FORMAT_1.glob("*.mcap")).read_bytes(), random.Random(6)
    path, wanted, told = Path("spoilt.mcap"), flights(FORMAT_1), 0
    for at in [*range(0, 200, 20), *dice.sample(range(len(whole)), 30)]:
        path.write_bytes(whole[:at] + dice.randbytes(12) + whole[at + 12 :])
        try:
            debrief = debrief_bag(read_recording(Bag(path), every=4))
        except InputError:
            continue
        assert debrief.notes or debrief.flights == wanted, at
        told += bool(debrief.notes)
    assert told > 10


def test_the_time_of_another_simulator_on_diagnostics_does_not_end_the_reading(tmp_path):
    def far_ahead(topic, message):
        if topic == "/diagnostics":
            message.header.stamp.sec = 5000
        return message

    shared = Bag(rewritten(FORMAT_1, tmp_path / "shared", far_ahead))
    assert read_recording(shared, last_tick=400).last_tick == 400


def test_a_bag_of_format_1_opens_whole():
    first, second = report("debrief", FORMAT_1)["flights"]
    assert (first["student"], second["student"]) == ("", "Student 2")
    assert second["landing"]["grade"] == "hard"
    assert first["link_dropouts"][0]["device"] == "bar"
    result = refly(read_recording(Bag(FORMAT_1)))
    assert result.not_checked == []
    assert result.largest_difference_m < 1e-6  # and not 0, since this may be another platform


def test_no_output_replaces_a_recording(bag, tmp_path):
    own = shutil.copytree(bag, tmp_path / "own")
    for target in own.iterdir():
        assert "never overwritten" in refusal("export", own, "--csv", target)
    assert "named twice" in refusal("export", own, "--csv", "x", "--kml", "x")


@pytest.mark.parametrize("command", READERS)
def test_no_analysis_starts_ros(command, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = hgsim(*command, FORMAT_1, may_fork=False).stderr
    assert "rosbags" in imported
    assert "rclpy" not in imported
