"""What a bag gives to other people's tools, read here with other people's libraries."""

import io
import math

import numpy as np
import pytest
import yourdfpy
from trimesh.transformations import quaternion_matrix, translation_matrix

from hg_sim import ControlInput, load_wing
from support.lessons import messages_in, recorded

NOISY = {"accel_noise_ms2": 0.2, "gyro_noise_rads": 0.01, "gps_noise_m": 3}


def stamp_s(message):
    return message.header.stamp.sec + message.header.stamp.nanosec / 1e9


def leaning(*_):
    return ControlInput(-0.4, 0.5, weight_shift=True)


@pytest.fixture(scope="module")
def topics(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewed") / "bag"
    flight = {"air_start": 300, "weather": "medium", "duration": 6, "fault": leaning}
    recorded(flight, flight | {"wing": "sport"}, bag=folder)
    return messages_in(folder)


def robot_of(text):
    return yourdfpy.URDF.load(io.StringIO(text.data))


def test_the_description_is_of_the_wing_in_force(topics):
    for text, name in zip(topics["/hg/robot_description"], ["training", "sport"], strict=True):
        robot, wing = robot_of(text), load_wing(name)
        assert robot.validate()
        assert robot.actuated_joint_names == topics["/hg/flight/joints"][0].name
        sail = [it for it in robot.link_map["base_link"].visuals if it.material.name == "sail"]
        area_m2 = sum(np.prod(each.geometry.box.size[:2]) for each in sail)
        assert area_m2 == pytest.approx(wing.area_m2, rel=0.001)
        assert np.ptp(robot.scene.bounds[:, 1]) == pytest.approx(wing.span_m, abs=0.05)


def matrix_of(place, turn):
    moved = translation_matrix((place.x, place.y, place.z))
    return moved @ quaternion_matrix((turn.w, turn.x, turn.y, turn.z))


def test_the_transforms_lead_from_the_map_to_the_pilot_as_the_description_does(topics):
    links = {each.child_frame_id: each for each in topics["/tf"][-1].transforms}
    frame, to_pilot = "pilot", np.eye(4)
    while frame != "map":
        link = links[frame]
        frame = link.header.frame_id
        to_pilot = matrix_of(link.transform.translation, link.transform.rotation) @ to_pilot

    joints, pose = topics["/hg/flight/joints"][-1], topics["/hg/flight/odom"][-1].pose.pose
    robot = robot_of(topics["/hg/robot_description"][-1])
    robot.update_cfg(dict(zip(joints.name, joints.position, strict=True)))
    on_the_wing = robot.get_transform("pilot", "base_link")
    assert to_pilot == pytest.approx(matrix_of(pose.position, pose.orientation) @ on_the_wing)
    forward_m, left_m, *_ = on_the_wing @ (0, 0, -1.2, 1)
    assert forward_m > 0.1 > -0.1 > left_m  # the bar is pulled in, and the weight is to the right
    assert topics["/clock"][-1].clock == joints.header.stamp


def test_the_markers_show_the_ground_the_glider_its_trail_and_the_wind(topics):
    shown = {}
    for array in topics["/hg/flight/markers"]:
        for marker in array.markers:
            shown = (
                {}
                if marker.action == marker.DELETEALL
                else shown | {(marker.ns, marker.id): marker}
            )
    by_name = {name: marker for (name, _), marker in shown.items()}
    assert by_name["glider"].pose == topics["/hg/flight/odom"][-1].pose.pose
    trail = [point for (name, _), it in shown.items() if name == "trail" for point in it.points]
    assert 25 <= len(trail) <= 36  # of the second flight alone
    arrow, wind = by_name["wind"].points[1], topics["/hg/atmosphere/wind"][-1].vector
    assert (arrow.x, arrow.y) == pytest.approx((3 * wind.x, 3 * wind.y), abs=1)
    ground = topics["/hg/terrain/markers"][0].markers[1]
    assert len(ground.colors) == len(ground.points) > 1000
    points = topics["/hg/terrain/points"][0].data.view("<f4").reshape(161, 161, 4)
    assert points[80, 80, :3] == pytest.approx((0, 0, 593.5), abs=0.2)  # the launch
    assert len(topics["/hg/atmosphere/thermals"][-1].markers) > 1


def test_no_stamp_is_0_which_tools_take_for_none(topics):
    stamped = [it for each in topics.values() for it in each if hasattr(it, "header")]
    stamped += [
        marker for each in topics.values() for it in each for marker in getattr(it, "markers", ())
    ]
    assert 0 < min(map(stamp_s, stamped)) < max(map(stamp_s, stamped)) == 12


def sensed(folder, seed=0, **errors):
    flight = {"site": "flat", "air_start": 300, "duration": 60, "seed": seed}
    recorded(flight | {"changes": {"sensors": errors or None}}, bag=folder)
    found = messages_in(folder)
    return found["/hg/flight/imu"], found["/hg/flight/fix"]


def readings(imus, fixes):
    metres = 111_260, 111_260 * math.cos(math.radians(fixes[0].latitude)) * 1.0025, 1
    return [
        np.array([[it.x, it.y, it.z] for it in (each.linear_acceleration for each in imus)]),
        np.array([[it.x, it.y, it.z] for it in (each.angular_velocity for each in imus)]),
        np.array([[each.latitude, each.longitude, each.altitude] for each in fixes]) * metres,
    ]


def test_the_sensors_errors_are_seeded_and_match_their_covariances(tmp_path):
    exact, noisy = sensed(tmp_path / "exact"), sensed(tmp_path / "noisy", **NOISY)
    (imu, *_), (fix, *_) = noisy
    stated = [
        imu.linear_acceleration_covariance,
        imu.angular_velocity_covariance,
        fix.position_covariance,
    ]
    for true, read, covariance in zip(readings(*exact), readings(*noisy), stated, strict=True):
        assert np.cov((read - true).T).ravel() == pytest.approx(
            covariance, abs=0.15 * covariance[0]
        )
    assert (imu.orientation_covariance[0], fix.position_covariance_type) == (-1, 2)
    assert not exact[0][0].linear_acceleration_covariance.any()
    again, other = sensed(tmp_path / "again", **NOISY), sensed(tmp_path / "other", 1, **NOISY)
    assert np.array_equal(readings(*again)[0], readings(*noisy)[0])
    assert not np.allclose(readings(*other)[0], readings(*noisy)[0], atol=0.1)

    errors = {"gyro_bias_rads": 0.01, "gps_dropout_share": 0.5, "imu_dropout_share": 0.2}
    imus, fixes = sensed(tmp_path / "biased", **errors)
    assert len(imus) / len(exact[0]) == pytest.approx(0.8, abs=0.08)
    assert {(it.status.status, math.isnan(it.latitude)) for it in fixes} == {(0, False), (-1, True)}
    true = {stamp_s(each): each.angular_velocity.x for each in exact[0]}
    biases = np.array([each.angular_velocity.x - true[stamp_s(each)] for each in imus])
    assert np.ptp(biases) < 1e-12 < abs(biases[0]) < 0.04


def test_equal_attempts_get_equal_errors(tmp_path):
    flight = {"air_start": 300, "duration": 2, "changes": {"sensors": NOISY}}
    recorded(flight, flight, bag=tmp_path / "bag")
    forces = [
        each.linear_acceleration.x for each in messages_in(tmp_path / "bag")["/hg/flight/imu"]
    ]
    assert forces[:120] == pytest.approx(forces[120:], abs=1e-6)
