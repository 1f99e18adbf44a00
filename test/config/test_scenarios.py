import json
import shutil
from datetime import UTC, datetime

import pytest

from hg_sim import InputError, Simulation, load_scenario
from hg_sim.config.catalogue import SCENARIOS, SITES, WEATHERS, WINGS
from hg_sim.config.site import load_site
from hg_sim.world.air.sun import Sun


def scenario_from(folder, text, **options):
    folder.mkdir(exist_ok=True)
    (folder / "lesson.yaml").write_text(text)
    return load_scenario(folder / "lesson.yaml", **options)


@pytest.mark.parametrize(
    "options",
    [{"scenario": name} for name in SCENARIOS.built_in()]
    + [{"site": name} for name in SITES.built_in()]
    + [{"weather": name} for name in WEATHERS.built_in()],
    ids=str,
)
def test_every_built_in_file_starts_a_flight(options):
    simulation = Simulation(load_scenario(**options))
    simulation.step()
    assert simulation.phase in ("standing", "flying")


def test_options_override_the_file(tmp_path):
    text = "wing: sport\npilot_mass_kg: 90\nweather: breeze\nwind_from_deg: 300\nseed: 4"
    scenario = scenario_from(tmp_path, text, wing="laminar", wind=2, seed=0)
    assert (scenario.wing.name, scenario.pilot_mass_kg, scenario.seed) == ("laminar", 90, 0)
    assert (scenario.weather.wind_ms, scenario.weather.wind_from_deg) == (2, 300)


def test_a_path_in_a_scenario_starts_at_the_scenario(tmp_path):
    (tmp_path / "school").mkdir()
    shutil.copy(WINGS.find("atlas"), tmp_path / "school" / "ours.json")
    assert scenario_from(tmp_path / "school", "wing: ours.json").wing.name == "ours"


def test_the_heights_of_a_site_that_is_written_in_place_lie_beside_the_scenario(tmp_path):
    site = load_scenario().site.model_dump(mode="json") | {"heights": {"file": "h.npy"}}
    (tmp_path / "lessons").mkdir()
    (tmp_path / "lessons" / "own.json").write_text(json.dumps({"site": site}))
    assert load_scenario("lessons/own.json").site.heights.file == str(tmp_path / "lessons/h.npy")


def test_a_new_file_is_not_saved_under_a_name_that_another_file_has():
    WINGS.user_folder.mkdir(parents=True)
    (WINGS.user_folder / "Mine.yaml").touch()
    with pytest.raises(InputError, match=r"Mine\.yaml: has the name mine already"):
        WINGS.place_for("mine", None, replace=True)


def test_weather_can_be_written_in_place(tmp_path):
    assert scenario_from(tmp_path, "weather: {wind_ms: 3, qnh_hpa: 990}").weather.qnh_pa == 99_000


@pytest.mark.parametrize(
    "typed", ["2026-07-15T11:30:00Z", "2026-07-15 11:30", "2026-07-15T13:30+02:00"]
)
def test_a_start_time_is_utc_unless_it_says_otherwise(tmp_path, typed):
    scenario = scenario_from(tmp_path, f"start_utc: {typed}")
    assert scenario.start_utc == datetime(2026, 7, 15, 11, 30, tzinfo=UTC)


@pytest.mark.parametrize(("latitude", "longitude"), [(46, -114), (-33, 151)])
def test_the_default_start_is_a_summer_noon_wherever_the_site_is(latitude, longitude):
    site = load_site("flat").replace(origin={"latitude_deg": latitude, "longitude_deg": longitude})
    scenario = Simulation(load_scenario(site=site)).scenario
    assert Sun(scenario).elevation_deg(0) == pytest.approx(104 - abs(latitude), abs=1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("wing: sprt", "unknown wing 'sprt'"),
        ("wind: 4", "did you mean 'wing'|did you mean 'wind_ms'"),
        ("launch: east", "ridge has no launch 'east'"),
        ("air_start_m: -5", "air_start_m: should be greater than 0"),
        ("start_utc: 1200", "start_utc: should be a time such as"),
        ("site: gone.yaml", "gone.yaml: cannot be read"),
    ],
)
def test_a_bad_scenario_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"lesson.yaml: .*({cause})"):
        scenario_from(tmp_path, text)


def test_a_launch_must_lie_on_the_grid():
    with pytest.raises(InputError, match="launch 'main' lies outside the grid"):
        load_site("ridge").replace(launches=[{"east_m": 9000, "north_m": 0, "heading_deg": 0}])
