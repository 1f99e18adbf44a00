"""Thermals and the upslope wind, by the sun."""

import math

import numpy as np
import pytest

from hg_sim import Simulation, load_scenario
from hg_sim.config.site import GridLayout
from hg_sim.config.weather import load_weather
from hg_sim.world.air.heating import Heating
from hg_sim.world.air.sun import Sun
from hg_sim.world.terrain import cover
from hg_sim.world.terrain.grid import HeightGrid, coordinates_m
from support.sites import level_site

WINDLESS = load_weather("medium").replace(wind_ms=0, turbulence=0)


def thermals(minutes=0, **options):
    air = Simulation(load_scenario(weather=WINDLESS, **options)).atmosphere
    air.set_clock(minutes * 60 * 120)
    return air.thermals_near(0.0, 0.0, 3500.0)


def total_ms(found):
    return sum(each.strength_ms * each.vigour for each in found)


def test_the_hour_is_local_solar_time_on_the_scenarios_day():
    scenario = load_scenario(hour=16.5).with_defaults()
    assert f"{scenario.start_utc:%m-%d %H:%M}" == "08-15 16:42"  # 2.9 degrees west
    assert scenario.with_defaults().start_utc == scenario.start_utc
    assert 240 < Sun(scenario).azimuth_deg(0) < 270


def test_the_sun_moves_as_a_later_start_would_place_it():
    assert Sun(load_scenario(hour=9)).direction(5 * 3600) == pytest.approx(
        Sun(load_scenario(hour=14)).direction(0), abs=0.005
    )


def test_thermals_begin_in_the_morning_peak_after_noon_and_end_before_sunset():
    night, morning, noon, evening, dusk = (
        total_ms(thermals(site="flat", hour=hour)) for hour in (5, 8.5, 13, 18.3, 19.6)
    )
    assert night == dusk == 0
    assert 0 < max(morning, evening) < 0.8 * noon


def test_they_die_away_during_a_flight_that_lasts_into_the_evening():
    assert total_ms(thermals(hour=17)) > 0 == total_ms(thermals(minutes=170, hour=17))


def test_the_weathers_strengths_are_those_under_a_high_sun_and_cloud_weakens_them():
    strengths_ms = [each.strength_ms for each in thermals(site="flat", hour=13)]
    assert 0.95 * 2.5 < min(strengths_ms) < max(strengths_ms) < 4.5
    cloudy = Simulation(load_scenario(site="flat", weather=WINDLESS.replace(cloud_cover=0.8)))
    assert max(it.strength_ms for it in cloudy.atmosphere.thermals_near(0.0, 0.0, 3500.0)) < 3.2


@pytest.mark.parametrize(("hour", "sunny_side"), [(9, 1), (17, -1)])
def test_the_slope_that_faces_the_sun_fires_and_its_thermals_rise_from_the_crest(hour, sunny_side):
    layout = GridLayout(west_m=-2000, north_m=2000, cell_m=20, columns=201, rows=201)
    roof = HeightGrid(layout, 1000 - 0.45 * abs(coordinates_m(layout)[0]))
    heating = Heating(Sun(load_scenario(hour=hour)), roof, 0.0, 1800.0, 0.0)
    (sunny, strong), (shady, weak) = (
        heating.trigger(side * 300.0, 0.0, 0.0) for side in (sunny_side, -sunny_side)
    )
    assert sunny > 1.3
    assert shady < 0.4
    assert strong > weak
    assert heating.release_point_m(sunny_side * 300.0, 0.0, 0.0) == pytest.approx((0, 0))


def test_on_a_calm_noon_the_air_creeps_up_the_slope_and_in_the_evening_it_stops():
    def on_the_face(hour, agl_m):
        simulation = Simulation(load_scenario(weather=WINDLESS, hour=hour))
        return simulation.air(-300, 0, simulation.ground(-300, 0) + agl_m)

    low, high = on_the_face(14, 10), on_the_face(14, 300)
    assert 1 < math.hypot(*low) < 5
    assert min(low[0], low[2]) > 0
    assert abs(high[0]) < 0.05
    assert np.abs(on_the_face(20, 10)).max() == 0


def test_thermals_that_gather_over_one_crest_are_little_stronger_than_one():
    crowded = WINDLESS.replace(thermals=WINDLESS.thermals.replace(spacing_m=400, duty=1))
    simulation = Simulation(load_scenario(weather=crowded, hour=14))
    found = simulation.atmosphere.thermals_near(0.0, 0.0, 3000.0)
    cores_ms = [simulation.air(*each.axis_m(1400.0), 1400.0)[2] for each in found]
    assert 4 < max(cores_ms) < 1.5 * 4.5


def test_a_lake_gives_no_thermals_and_a_town_gives_stronger_ones_than_a_marsh():
    def over(code):
        return thermals(site=level_site(lambda east_m, _: code + 0 * east_m), hour=13)

    assert over(cover.WATER) == []
    town, grass, marsh = (total_ms(over(it)) for it in (cover.BUILT_UP, cover.GRASS, cover.WETLAND))
    assert town > grass > marsh > 0
