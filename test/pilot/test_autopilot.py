import math
import os
import random
from itertools import pairwise

import numpy as np
import pytest

from hg_sim import ControlInput, Simulation, load_scenario, load_wing
from hg_sim.config.catalogue import SCENARIOS
from hg_sim.world.terrain import cover
from support import WING_NAMES
from support.commands import hgsim
from support.dems import LAUNCH, write_dem
from support.piloted import assessed, finish, flight, flights, on_every_core
from support.sites import level_site


def grades(results):
    return [result.landing and result.landing.grade for result in results]


@pytest.mark.survey
@pytest.mark.parametrize(
    "conditions",
    [
        {"weather": "calm", "assist": 0},
        {"weather": "calm", "assist": 1},
        {"weather": "breeze", "assist": 0},
        {"weather": "breeze", "assist": 1},
        {"weather": "breeze", "dynamics": "point_mass"},
    ],
    ids=str,
)
def test_every_wing_at_both_ends_of_its_range_launches_and_lands_softly_in_the_field(conditions):
    wings = map(load_wing, WING_NAMES)
    results = flights(
        {"wing": wing.name, "pilot_mass": mass_kg} | conditions
        for wing in wings
        for mass_kg in (wing.pilot_mass_min_kg, wing.pilot_mass_max_kg)
    )
    assert grades(results) == ["soft"] * 22
    assert all(result.landing.in_field for result in results)


@pytest.mark.survey
def test_on_weak_days_a_trainer_launches_and_comes_down_whole():
    seeds = range(int(os.environ.get("HGSIM_TEST_SEEDS", "40")))
    results = flights({"wing": "training", "weather": "weak", "seed": seed} for seed in seeds)
    assert sum(grade in ("soft", "hard") for grade in grades(results)) >= 0.95 * len(seeds)


@pytest.mark.survey
def test_in_strong_weather_it_never_tumbles_and_stays_within_60_degrees_of_bank():
    options = {"weather": "strong", "air_start": 1500, "duration": 240}
    results = on_every_core(
        assessed,
        [
            options | {"seed": seed, "wing": WING_NAMES[seed % 11], "assist": seed % 2}
            for seed in range(50)
        ],
    )
    assert {each.outcome for each in results} == {"flying"}
    assert max(each.handling.bank_deg.value for each in results) < 60


@pytest.mark.survey
def test_fifty_flights_in_light_weather_get_no_finding():
    weathers = ["calm"] * 11 + ["breeze"] * 28 + ["weak"] * 11
    results = on_every_core(
        assessed,
        [
            {
                "weather": weather,
                "seed": seed,
                "wing": WING_NAMES[seed % 11],
                "assist": seed % 3 / 2,
            }
            for seed, weather in enumerate(weathers)
        ],
    )
    assert [(each.outcome, each.findings) for each in results] == [("soft", [])] * 50


@pytest.mark.survey
def test_on_a_hundred_seeds_over_the_wooded_ridge_it_hits_nothing():
    weathers = ["calm", "breeze", "ridge", "weak", "medium"]
    results = flights(
        {"seed": seed, "weather": weathers[seed % 5], "wing": WING_NAMES[seed % 11]}
        | {"assist": seed % 3 / 2, "changes": {"soar_s": 90}}
        for seed in range(100)
    )
    assert {(each.landing.cause, each.landing.in_field) for each in results} == {("ground", True)}


@pytest.mark.survey
def test_behind_trees_every_wing_lands_in_the_field_or_finds_a_longer_one():
    results = flights(
        {"scenario": "approach_over_trees", "wing": wing, "wind": wind_ms}
        for wing in WING_NAMES
        for wind_ms in (0, 3)
    )
    assert grades(results) == ["soft"] * 22
    assert 8 <= sum(each.landing.in_field for each in results) < 22


@pytest.mark.survey
def test_with_the_field_out_of_reach_it_lands_on_open_ground():
    def patchwork(east_m, north_m):
        """Squares of 400 m, of which one in four is open."""
        square = (east_m + 100) // 400 % 2 + 2 * ((north_m + 100) // 400 % 2)
        return np.choose(
            square.astype(int), [cover.TREES, cover.WATER, cover.BUILT_UP, cover.GRASS]
        )

    site = level_site(patchwork, landing={"east_m": -30000, "north_m": 0})
    results = flights(
        {"site": site, "weather": "breeze", "wind": seed % 4, "wind_from": 50 * seed % 360}
        | {"air_start": 160 + 5 * seed, "wing": WING_NAMES[seed % 11]}
        for seed in range(22)
    )
    assert {each.landing.cause for each in results} == {"ground"}
    assert {patchwork(*np.array([it.landing.east_m, it.landing.north_m])) for it in results} == {
        cover.GRASS
    }
    assert "crash" not in grades(results)


def test_it_soars_the_ridge_for_20_minutes_turning_away_from_the_hill():
    result = flight(wing="sport", weather="ridge", seconds=1260)
    assert result.seconds == 1260
    assert min(result.heights_m[60:]) > 0
    beats = result.track[60:]
    assert all(abs(math.remainder(now.heading_deg - 270, 360)) < 110 for now in beats)
    assert sum(before.north_m * now.north_m < 0 for before, now in pairwise(beats)) >= 4


@pytest.mark.survey
def test_it_climbs_500_m_in_thermals_on_most_days():
    options = {"wing": "sport", "weather": "medium", "enough_gain_m": 500}
    results = flights(options | {"seed": seed} for seed in range(10))
    assert sum(max(result.heights_m) >= 500 for result in results) >= 8


def test_it_centres_a_thermal():
    result = flight(scenario="thermal_centring", seconds=150)
    last_turns = result.track[-45:]
    east_m, north_m = (
        sum(getattr(now, axis) for now in last_turns) / 45 for axis in ("east_m", "north_m")
    )
    assert math.dist((east_m, north_m), (-300, 35)) < 10


@pytest.mark.survey
def test_every_lesson_but_the_rotor_is_flown_to_the_field():
    lessons = sorted(SCENARIOS.built_in().keys() - {"lee_rotor", "ground_handling"})  # no flight
    results = dict(zip(lessons, flights({"scenario": name} for name in lessons), strict=True))
    assert all(each.landing.in_field and each.landing.grade != "crash" for each in results.values())
    assert 120 < results["default"].seconds < 300


def test_the_rotor_takes_a_wing_down_over_twice_as_fast_as_still_air():
    def loss_m(wind_ms):
        simulation = Simulation(load_scenario("lee_rotor", wind=wind_ms))
        start_m = simulation.telemetry.altitude_m
        for _ in range(40 * 120):
            simulation.step()
        return start_m - simulation.telemetry.altitude_m

    assert loss_m(6) > 2 * loss_m(0)


@pytest.mark.survey
def test_every_wing_gets_down_from_the_training_hill_despite_its_lift():
    options = {"site": "training_hill", "weather": "breeze", "seconds": 400}
    assert grades(flights(options | {"wing": wing} for wing in WING_NAMES)) == ["soft"] * 11


@pytest.mark.parametrize("seed", range(8))
def test_it_takes_over_from_a_flailing_student(seed):
    chance = random.Random(seed)
    simulation = Simulation(
        load_scenario(
            wing=chance.choice(WING_NAMES),
            site=chance.choice(["ridge", "training_hill", "flat"]),
            weather=chance.choice(["calm", "breeze"]),
            air_start=110,
        )
    )
    for _ in range(6):
        control = ControlInput(chance.uniform(-1, 1), chance.uniform(-1, 1), weight_shift=True)
        for _ in range(400):
            now = simulation.telemetry
            is_high = now.agl_m + 3 * min(0, now.vario_ms) > 35
            if is_high and not simulation.model.state.warnings:  # an instructor waits no longer
                simulation.step(control)
    assert finish(simulation).landing.grade == "soft"


@pytest.mark.parametrize(
    ("control", "ticks"),
    [(ControlInput(turn=1), 400), (ControlInput(run=True), 100), (ControlInput(run=True), 330)],
    ids=["facing_the_hill", "running", "just_airborne"],
)
def test_it_takes_over_on_the_launch(control, ticks):
    simulation = Simulation(load_scenario(site="training_hill"))
    for _ in range(ticks):
        simulation.step(control)
    assert finish(simulation).landing.grade == "soft"


def test_on_level_ground_it_stands():
    assert {now.phase for now in flight(site="flat", seconds=5).track} == {"standing"}


@pytest.mark.parametrize("weather", ["calm", "breeze"])
def test_it_flies_a_site_made_from_an_elevation_model(weather):
    """HGSIM_TEST_DEM and HGSIM_TEST_LAUNCH put real ground in place of the generated hill."""
    dem = os.environ.get("HGSIM_TEST_DEM") or write_dem("hill.tif")
    hgsim(
        "site", "add", "hill", "--dem", dem, "--launch", os.environ.get("HGSIM_TEST_LAUNCH", LAUNCH)
    )
    landing = flight(site="hill", weather=weather).landing
    assert (landing.grade, landing.in_field) == ("soft", True)
