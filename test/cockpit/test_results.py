"""The causes on the result card, for landings that are really flown."""

import pytest

from hg_sim import ControlInput, Simulation, load_scenario
from hg_sim.cockpit.results import failed_launch_result, landing_result
from hg_sim.cockpit.status import Status
from hg_sim.judging import judge
from support.flying import fly, model_of


def card(pilot, **conditions):
    sim = Simulation(
        load_scenario(**{"site": "flat", "air_start": 25, "weather": "calm"} | conditions)
    )
    history = []
    while sim.telemetry.phase == "flying":
        sim.step(pilot(sim.telemetry))
        shown = {name: getattr(sim.telemetry, name, 0) for name in Status.model_fields}
        history.append(Status.model_construct(**shown))
    (touchdown,) = (event for event in sim.events if event.kind == "touchdown")
    return landing_result(judge(touchdown.figures, sim.scenario.site.landing), history[::12])


def flaring_at(height_m):
    flared = False

    def pilot(now):
        nonlocal flared
        flared |= now.agl_m < height_m
        return ControlInput(float(flared))

    return pilot


def test_a_good_flare_is_not_faulted():
    result = card(flaring_at(1.0))
    assert (result.title, result.causes[0]) == ("Soft landing", "Slow, level and on your feet.")


@pytest.mark.parametrize(
    ("pilot", "conditions", "causes"),
    [
        (flaring_at(-1), {}, ["Too fast along", "no full flare"]),
        (flaring_at(-1), {"wind": 4, "wind_from": 90}, ["Too fast along", "wind was behind"]),
        (flaring_at(9), {}, ["stalled too high"]),
        (lambda now: ControlInput(0, (35 - now.bank_deg) / 25), {}, ["not level"]),
    ],
    ids=["no flare", "downwind", "high flare", "in a turn"],
)
def test_a_fault_is_named(pilot, conditions, causes):
    result = card(pilot, **conditions)
    words = " ".join(result.causes)
    assert result.grade != "soft"
    assert all(cause in words for cause in causes), words
    assert ("wind was behind" in words) == bool(conditions)


def test_a_failed_launch_names_the_bank_at_which_the_tip_struck():
    def rising_to_the_right(east_m, _):
        return 0.5 * east_m

    model = model_of()
    model.reset_on_ground(ground=rising_to_the_right)
    fly(model, 5, ControlInput(roll=1), ground=rising_to_the_right, until=lambda _: model.events)
    result = failed_launch_result(model.events[0].figures)
    assert result.title == "Launch failed"
    assert f"at {abs(model.telemetry.bank_deg):.0f}° of bank" in result.causes[0]
