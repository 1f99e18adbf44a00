import json

import pytest

from hg_sim import FlightModel, InputError, InputWarning, load_wing
from hg_sim.config.catalogue import WINGS
from support import WING_NAMES


def sport_with(folder, **changes):
    values = json.loads(WINGS.find("sport").read_text())
    for key, value in changes.items():
        values[key] = values[key] | value if isinstance(value, dict) else value
    path = folder / "mine.json"
    path.write_text(json.dumps(values))
    return load_wing(path)


def test_the_catalogue_has_eleven_wings_in_four_groups():
    wings = [load_wing(name) for name in WING_NAMES]
    assert len(wings) == 11
    assert {wing.group for wing in wings} == {"soviet", "trainer", "kingpost", "topless"}


def test_a_name_is_found_in_any_case_and_a_near_miss_is_suggested():
    assert load_wing("WW-Ultra Sport") == load_wing("ww_ultra_sport")
    with pytest.raises(InputError, match="unknown wing 'sprot'; did you mean 'sport'"):
        load_wing("sprot")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"polar": {"points_kmh_ms": [[27, 1], [40, 1], [40, 2]]}}, "speeds must rise"),
        ({"polar": {"points_kmh_ms": [[27, 1], [40, -1], [60, 2]]}}, "greater than 0"),
        ({"polar": {"points_kmh_ms": [[27, 8], [40, 1], [60, 2]]}}, "not below its speed"),
        ({"polar": {"points_kmh_ms": [[27, 7.4], [28, 1], [60, 2]]}}, "needs more lift"),
        ({"trim_speed_kmh": 26}, "trim_speed_kmh .* must lie between"),
        ({"full_pull_speed_kmh": 35}, "trim_speed_kmh .* must lie between"),
        ({"full_push_speed_kmh": 36}, "full_push_speed_kmh must be below"),
        ({"launch": {"alpha_neutral_deg": 22}}, "alpha_neutral_deg must be at most 21"),
        ({"pilot_mass_ref_kg": 120}, "pilot_mass_ref_kg must lie between"),
        ({"area_m2": None}, "area_m2: is missing"),
        ({"group": "rigid"}, "group: should be 'soviet'"),
        ({"stall": {"lift_loss_time_s": 0}}, r"stall\.lift_loss_time_s"),
    ],
)
def test_an_invalid_wing_is_refused(tmp_path, changes, cause):
    with pytest.raises(InputError, match=f"mine.json: .*{cause}"):
        sport_with(tmp_path, **changes)


def test_an_unknown_key_is_a_warning_and_a_note_is_not(tmp_path):
    with pytest.warns(InputWarning, match="'spam_m' is ignored; did you mean 'span_m'") as caught:
        wing = sport_with(tmp_path, spam_m=3, span_m_doc="from the manual")
    assert (len(caught), wing.name) == (1, "mine")


@pytest.mark.parametrize(("asked_kg", "flown_kg"), [(40, 70), (140, 105)])
def test_a_pilot_outside_the_range_is_limited_and_told(asked_kg, flown_kg):
    with pytest.warns(InputWarning, match=f"{asked_kg} kg is flown as {flown_kg} kg"):
        assert FlightModel(load_wing("sport"), asked_kg).pilot_mass_kg == flown_kg
