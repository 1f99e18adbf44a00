"""A late part of a long bag, reached through the index, is what reading up to it would give."""

import contextlib
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from rosbags.highlevel import AnyReader

from hg_common import topics
from hg_common.messages import packed_tick
from hg_common.units import TICK_HZ
from hg_sim import Autopilot, InputError, Simulation
from hg_sim.offline.moments import moment_at, read_moment
from hg_sim.offline.refly import (
    AS_RECORDED,
    first_simulation,
    fly_again,
    refly,
)
from hg_sim.recording.bags import live_bag, storage
from hg_sim.recording.bags.journal import SPARE_SETUP, TimedPacket, pack_batch
from hg_sim.recording.bags.live_bag import LiveBag
from hg_sim.recording.bags.playback import playback
from hg_sim.recording.bags.reader import Bag
from hg_sim.recording.bags.writer import BagWriter
from hg_sim.recording.loading import read_recording
from hg_sim.recording.recorders import recording_of
from hg_sim.training.debrief import debrief_bag
from hg_sim.training.flight_numbers import read_flight
from hg_sim.world.terrain.cover import GRASS
from support.commands import hgsim, refusal, report
from support.graph import setups_in
from support.lessons import FINAL, recorded, running
from support.sites import level_site

HILL = {"site": "training_hill"}
FLIGHTS = 7


@pytest.fixture(scope="module")
def day(tmp_path_factory):
    """Among its attempts are those whose events leave it open whether they are flights."""
    folder = tmp_path_factory.mktemp("day")
    with contextlib.chdir(folder):
        own_site = level_site(lambda east_m, _: np.full(east_m.shape, GRASS))
    recorded(
        FINAL | {"source": "rig"},
        HILL | {"fault": running(1, 8), "duration": 11},
        {"air_start": 200, "duration": 1},
        HILL | {"duration": 3},
        HILL | {"duration": 6},
        FINAL | {"source": "autopilot"},
        {"site": own_site, "air_start": 400, "duration": 100},
        FINAL | {"student": "Ann"},
        bag=folder / "day",
    )
    (folder / "level.cover.npy").unlink()
    return folder / "day"


@pytest.fixture(scope="module")
def whole(day):
    return read_recording(Bag(day), every=4)


@pytest.fixture
def unpacked(monkeypatch):
    """The size of each chunk that is unpacked."""
    sizes, unpack = [], storage.unpack_chunk

    def counting(chunk):
        sizes.append(chunk.uncompressed_size)
        return unpack(chunk)

    monkeypatch.setattr(storage, "unpack_chunk", counting)
    return sizes


def without_index(day, folder):
    folder.mkdir()
    (folder / "cut_0.mcap").write_bytes(next(day.glob("*.mcap")).read_bytes()[:-1])
    return folder


def rerecorded(day, folder, keep):
    writer = BagWriter(folder, "/hg")
    for number, (topic, data) in enumerate(Bag(day).packets(*topics.RECORDED)):
        if keep(topic, data):
            writer.write(topic, number, data)
    writer.close()
    return folder


def flight_of(bag, number):
    (flight,) = debrief_bag(read_flight(Bag(bag), number, every=4)).only(flight=number).flights
    return flight


@pytest.mark.parametrize("number", range(1, FLIGHTS + 1))
def test_a_flight_that_is_read_alone_has_its_number_and_its_assessment(day, whole, number):
    flights = debrief_bag(whole).flights
    assert len(flights) == FLIGHTS
    assert repr(flight_of(day, number)) == repr(flights[number - 1])


def test_the_last_flight_is_reached_without_unpacking_the_day(day, whole, unpacked):
    read_recording(Bag(day), every=4, first_tick=whole.setups[-1].tick + 1)
    of_the_last = sum(unpacked)
    unpacked.clear()
    read_recording(Bag(day), every=4)
    assert of_the_last < sum(unpacked) * 0.6  # which includes the grids, and a margin of 20 s


def test_the_commands_take_the_number_and_name_the_last(day, whole):
    (flight,) = report("debrief", day, "--flight", FLIGHTS)["flights"]
    assert (flight["title"], flight["student"]) == (f"Flight {FLIGHTS}", "Ann")
    for number in (0, FLIGHTS + 1):
        assert f"the last is {FLIGHTS}" in refusal("debrief", day, "--flight", number)
    assert f"it has {FLIGHTS}" in refusal("export", day, "--flight", 99, "--kml", "a.kml")
    for name, bag in {"a.csv": day, "b.csv": without_index(day, Path("cut"))}.items():
        assert "cannot be" not in hgsim("export", bag, "--flight", FLIGHTS, "--csv", name).stderr
    assert Path("a.csv").read_text() == Path("b.csv").read_text()


@pytest.mark.parametrize("before_the_end_s", [0.5, 30, 45, 100, 112])
def test_a_moment_and_a_replay_are_the_same_from_the_index(day, whole, before_the_end_s):
    tick = whole.last_tick - round(before_the_end_s * TICK_HZ)
    cut = without_index(day, Path("cut"))
    from_the_start = read_recording(Bag(cut), last_tick=tick)
    from_the_start.setups = [each for each in from_the_start.setups if each.reason != "checkpoint"]
    wanted = moment_at(from_the_start, tick / TICK_HZ)
    moment = read_moment(Bag(day), tick / TICK_HZ, AS_RECORDED)
    assert (moment.snapshot, moment.grid.hashes) == (wanted.snapshot, wanted.grid.hashes)
    assert list(playback(Bag(day), tick)) == list(playback(Bag(cut), tick))


def test_a_flight_that_is_resumed_at_its_lift_off_is_counted_by_both_readers():
    (flight,) = debrief_bag(recorded(HILL | {"duration": 5}, bag=Path("launch"))).flights
    moment = read_moment(Bag(Path("launch")), flight.start_s, AS_RECORDED)
    simulation = Simulation(moment.scenario, moment.grid)
    with recording_of(simulation, "auto", Path("resumed")) as recorder:
        for reason in ("start", "reset", "reset"):
            simulation.resume(moment.snapshot)
            assert simulation.telemetry.agl_m < 0.05
            recorder.add_setup(reason, f"at {simulation.tick}")
            autopilot = Autopilot(simulation)
            for _ in range(7 * TICK_HZ):
                simulation.step(control := autopilot.control())
                recorder.add_tick("script", control)
            simulation.reset()
    flights = debrief_bag(read_recording(Bag(Path("resumed")), every=4)).flights
    alone = [flight_of(Path("resumed"), number) for number in (1, 2, 3)]
    assert [each.student for each in alone] == [each.student for each in flights]


def test_a_part_that_begins_just_after_a_checkpoint_is_not_dated_from_it(day, whole):
    first_tick = whole.setups[-2].tick + TICK_HZ // 2
    flight, _ = debrief_bag(read_recording(Bag(day), every=4, first_tick=first_tick)).flights
    assert flight.start_s >= first_tick / TICK_HZ


def test_a_reflight_has_each_checkpoint_once_and_is_not_put_right_by_it(day, whole):
    long_flight = read_recording(Bag(day), first_tick=whole.setups[-3].tick + 1)
    refly(long_flight, bag_folder=Path("again"))
    assert [each["reason"] for each in setups_in(Path("again"))] == ["reset", "checkpoint", "reset"]
    first, checkpoint, _ = long_flight.setups
    state = first.checkpoint.state | {"east_m": 1.0}
    moved = first.replace(checkpoint=first.checkpoint.replace(state=state))
    long_flight.setups = [moved, checkpoint]
    simulation = first_simulation(long_flight)
    for done in fly_again(long_flight, simulation):
        if done is checkpoint:
            break
    assert simulation.telemetry.east_m != checkpoint.start.position_m[0]


def test_a_long_flight_has_a_checkpoint_each_minute_and_flies_again(day):
    (checkpoint,) = (each for each in setups_in(day) if each["reason"] == "checkpoint")
    assert checkpoint["tick"] - checkpoint["reset_tick"] == 60 * TICK_HZ
    assert refly(read_recording(Bag(day), first_tick=checkpoint["reset_tick"] + 1)).identical


def test_a_bag_with_a_gap_is_read_whole_since_the_gap_may_hide_a_flight(day, whole):
    lost = range(3, whole.setups[1].tick + 20)

    def keep(topic, data):
        return topic not in (*topics.AT_EVERY_TICK, topics.FLIGHT_EVENTS) or (
            packed_tick(data) not in lost
        )

    gapped = rerecorded(day, Path("gapped"), keep)
    wanted = debrief_bag(read_recording(Bag(gapped), every=4)).flights
    assert read_flight(Bag(gapped), len(wanted), every=4).flights_before == 0
    assert repr(flight_of(gapped, len(wanted))) == repr(wanted[-1])
    with pytest.raises(InputError, match="which was not recorded"):
        read_moment(Bag(gapped), (lost[-1] - 5) / TICK_HZ, AS_RECORDED)


def test_a_second_run_in_one_bag_is_not_taken_for_a_late_part_of_the_first(bag, day):
    folder = Path("twice")
    folder.mkdir()
    for number, each in enumerate((bag, day)):
        shutil.copy(next(each.glob("*.mcap")), folder / f"twice_{number}.mcap")
    with pytest.raises(InputError, match="holds nothing of that time"):
        read_recording(Bag(folder), first_tick=100 * TICK_HZ)


def test_a_damaged_chunk_before_the_part_never_gives_it_an_older_setup(day, whole):
    tick = whole.setups[-3].tick + 50 * TICK_HZ
    spoilt = shutil.copytree(day, "spoilt")
    (file,) = Path(spoilt).glob("*.mcap")
    index = Bag(day).index
    with file.open("r+b") as content:
        content.seek(index._chunks_with(topics.FLIGHT_SETUP)[-3].offset + 200)
        content.write(bytes(50))
    assert any("damaged" in note for note in read_recording(Bag(file), first_tick=tick).notes)


def test_a_live_bag_is_split_at_a_reset_and_gets_a_checkpoint_each_minute(day, whole, monkeypatch):
    monkeypatch.setattr(live_bag, "_LEAST_FILE_TICKS", 20 * TICK_HZ)
    packets = list(Bag(day).packets(*topics.RECORDED))
    live, batch = LiveBag(Path("live"), "/hg"), []
    live.reopen()
    for time_ns, (topic, data) in enumerate(packets, 1):
        if topic not in topics.JOURNALED:
            live.add(TimedPacket(time_ns, topic, data))
        else:
            is_spare = topic is topics.FLIGHT_SETUP and b'"reason":"checkpoint"' in data
            batch.append(TimedPacket(time_ns, SPARE_SETUP if is_spare else topic, data))
        if len(batch) == 500 or time_ns == len(packets):
            live.add_batch(pack_batch(batch))
            live.flush(0)
            batch = []
    live.close()

    files = sorted(Path("live").glob("*.mcap"))
    assert len(files) == 3
    assert [setups_in(each)[0]["reason"] for each in files] == ["start", "reset", "reset"]
    once = (*topics.JOURNALED, topics.LANDING_RESULT)
    for topic in once:
        assert list(Bag(Path("live")).packets(topic)) == [it for it in packets if it[0] is topic]
    with AnyReader([Path("live")]) as reader:
        assert reader.message_count == sum(1 for _ in reader.messages())
    assert refly(read_recording(Bag(files[1]))).identical
    undated = replace(flight_of(Path("live"), FLIGHTS), flown_at=None)
    assert repr(undated) == repr(replace(debrief_bag(whole).flights[-1], flown_at=None))
