"""The limiter by itself, with no clock, and in the loop with a motor."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hg_bridge.actuator import Actuator
from hg_bridge.controls import RigControls
from hg_bridge.limiter import Gains, Limiter, Limits
from hg_bridge.protocols.sample import FlightSample
from hg_bridge.rig import Output, Rig
from hg_common.errors import InputError
from hg_common.units import GRAVITY_MS2
from support.motor import let_go
from support.streams import SAMPLE

DT_S = 1 / 60

_numbers = st.one_of(st.floats(-500, 500), st.floats())
_vectors = st.tuples(_numbers, _numbers, _numbers)
_samples = st.builds(
    FlightSample,
    **dict.fromkeys(("bar_force_n", "bar_side_force_n", "pitch_deg", "bank_deg"), _numbers),
    **dict.fromkeys(("specific_force_ms2", "acceleration_ms2", "rates_rads"), _vectors),
    heading_deg=_numbers,
    attempt_id=st.sampled_from("ab"),
    crashed=st.sampled_from([False, False, True]),
)
_mostly = st.sampled_from([True, True, False])
_stretches = st.lists(st.tuples(_samples, st.integers(1, 200), _mostly, _mostly), max_size=8)
_limits = st.builds(
    Limits,
    force_n=st.floats(1, 400),
    force_n_per_s=st.floats(100, 2000),
    angle_deg=st.floats(1, 40),
    angle_rate_dps=st.floats(10, 90),
    acceleration_g=st.floats(0.05, 2),
    ramp_s=st.floats(0.1, 3),
)
_gains = st.builds(Gains, **dict.fromkeys(Gains.model_fields, st.floats(-20, 20)))


def groups_of(sample):
    forward, left, up = sample.specific_force_ms2
    return {
        "force": [sample.bar_force_n, sample.bar_side_force_n],
        "angle": [sample.pitch_deg, sample.bank_deg],
        "acceleration": np.divide(
            [forward, left, up - GRAVITY_MS2, *sample.acceleration_ms2], GRAVITY_MS2
        ),
        "tilting": np.degrees(sample.rates_rads[:2]),
        "turning": np.degrees(sample.rates_rads[2:]),
    }


@given(_limits, _gains, _stretches)
def test_whatever_happens_nothing_passes_its_limit_or_its_rate_and_all_comes_to_rest(
    limits, gains, stretches
):
    limiter, sent = Limiter(limits, gains), [FlightSample()]
    the_end = SAMPLE, math.ceil(limits.stopping_s / DT_S) + 1, False, False
    for sample, count, moves, pushes in [*stretches, the_end]:
        sent += [limiter.step(sample, DT_S, moves=moves, pushes=pushes) for _ in range(count)]
    bounds = {
        "force": (limits.force_n, limits.force_n_per_s),
        "angle": (limits.angle_deg, limits.angle_rate_dps),
        "acceleration": (limits.acceleration_g, limits.acceleration_g_per_s),
        "tilting": (limits.angle_rate_dps, 2 * limits.angle_rate_dps),
        "turning": (limits.yaw_rate_dps, 2 * limits.yaw_rate_dps),
    }
    groups = list(map(groups_of, sent))
    for name, (size, rate) in bounds.items():
        values = np.array([each[name] for each in groups])
        assert np.abs(values).max() <= size + 1e-9
        assert np.abs(np.diff(values, axis=0)).max() <= rate * DT_S + 1e-9
        assert not values[-1].any()
    turns_deg = np.diff(np.unwrap([each.yaw_deg for each in sent], period=360))
    assert np.abs(turns_deg).max() <= limits.yaw_rate_dps * DT_S + 1e-9
    assert limiter.is_at_rest


def run(limiter, sample, seconds, *, moves=True, pushes=True):
    return [limiter.step(sample, DT_S, moves=moves, pushes=pushes) for _ in range(60 * seconds)]


def test_it_ramps_in_and_then_passes_what_is_within_the_limits_times_its_gain():
    sent = run(Limiter(Limits(force_n=40), Gains(roll=-0.5, bar_force=1)), SAMPLE, 40)
    assert (sent[59].bar_force_n, sent[59].pitch_deg) == pytest.approx((15, 1.5))
    last = sent[-1]
    assert (last.bar_force_n, last.bar_side_force_n) == pytest.approx((30, -6))
    assert (last.pitch_deg, last.bank_deg, last.yaw_deg) == pytest.approx((3, -10, 250))
    assert last.specific_force_ms2 == pytest.approx(SAMPLE.specific_force_ms2)


@pytest.mark.parametrize(
    "change", [{"crashed": True}, {"attempt_id": "next"}, {"pitch_deg": math.nan}]
)
def test_after_a_crash_a_reset_or_a_bad_number_the_last_good_pose_fades(change):
    limiter = Limiter(Limits(), Gains(roll=0.5))
    run(limiter, SAMPLE, 3)
    sent = run(limiter, replace(SAMPLE, bank_deg=-60, **change), 2)
    assert [each.bank_deg for each in sent] == pytest.approx(np.linspace(10, 0, 121)[1:])


def test_surge_and_sway_keep_their_gains_on_any_heading():
    westwards = FlightSample(heading_deg=270, acceleration_ms2=(-1.0, 0.5, 0.0))
    sent = run(Limiter(Limits(), Gains(surge=-2, sway=1)), westwards, 3)
    assert sent[-1].acceleration_ms2 == pytest.approx((2, 0.5, 0))


@pytest.mark.parametrize(("gap_s", "bank_deg"), [(0.2, 15), (0.75, 7.5), (3, 0)])
def test_after_a_gap_in_the_lines_it_goes_on_from_where_the_device_will_be(gap_s, bank_deg):
    output = {"profile": "srs", "limits": {"force_n": 40}}
    rig = Rig.parse({"devices": [{"name": "it", "port": "/dev/null", "output": output}]})
    actuator = Actuator(rig.devices[0].output, DT_S, RigControls(rig, print, print), None)
    for step in range(241):
        actuator.limited(SAMPLE, step * DT_S, running=True)
    after = actuator.limited(SAMPLE, 4 + gap_s, running=True)
    assert after.bank_deg == pytest.approx(bank_deg, abs=0.3)
    assert after.bar_force_n == pytest.approx(9 if gap_s < 0.25 else 0, abs=0.1)


def test_a_released_rig_with_condors_datagram_on_a_cable_still_opens():
    device = {"name": "it", "port": "/dev/null", "baud": 57600}
    rig = Rig.parse({"devices": [device | {"output": {"profile": "condor_udp", "rate_hz": 20}}]})
    assert 15 < rig.devices[0].output_rates_hz()[0] < 20


def test_a_heading_that_jumps_is_made_up_slowly():
    limiter, straight = Limiter(Limits(), Gains()), FlightSample()
    run(limiter, straight, 3)
    assert run(limiter, replace(straight, heading_deg=270), 2)[-1].yaw_deg == pytest.approx(350)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({}, "needs the most that its motor may pull"),
        ({"limits": {"force_n": 40}, "rate_hz": 10}, "rate_hz of 60 or more"),
        ({"limits": {"force_n": 400, "force_n_per_s": 10}}, "42 s to come to rest"),
        ({"limits": {"force_n": 40}, "line": "{fan_pwm}"}, "would do nothing"),
    ],
)
def test_an_output_that_would_not_be_limited_as_meant_is_refused(more, cause):
    with pytest.raises(InputError, match=cause):
        Output.parse({"profile": "template", "line": "{bar_force_n}", "safe": "0"} | more)


@pytest.mark.parametrize("delay_s", [0.025, 0.05])
@pytest.mark.parametrize("wing", ["training", "sport"])
@pytest.mark.parametrize(("hand", "assist"), [((-0.4, 0.3), 1), ((0.3, 0), 1), ((-0.3, 0), 0)])
def test_a_bar_with_a_motor_returns_to_trim_when_let_go_and_does_not_oscillate(
    hand, assist, wing, delay_s
):
    track = np.array(let_go(hand, delay_s, {"force_n": 40}, seconds=70, wing=wing, assist=assist))
    held = track[10 * 120 : 12 * 120]
    assert held.mean(axis=0) == pytest.approx(hand, abs=0.08)
    assert np.abs(track[-5 * 120 :]).max() < 0.02
    assert shaking(track) < 0.004


def test_the_whole_force_would_make_it_oscillate():
    whole = {"bar_force": 1, "bar_side_force": 1}
    assert shaking(np.array(let_go((-0.4, 0.3), 0.05, {"force_n": 40}, whole, wing="sport"))) > 0.05


def shaking(track):
    """The bar's largest departure from its mean over half a second, from 10 s after letting go.

    By then the pilot's swing has died away, and the bar only follows the wing's slow phugoid.
    """
    free = track[22 * 120 :]
    means = np.array([np.convolve(axis, np.ones(61) / 61, "valid") for axis in free.T]).T
    return np.abs(free[30:-30] - means).max()
