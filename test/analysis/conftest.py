import pytest

from support.lessons import no_flare, recorded


@pytest.fixture(scope="package")
def bag(tmp_path_factory):
    """Two short flights in gusts, of which the first ends with no flare."""
    folder = tmp_path_factory.mktemp("lesson") / "bag"
    final = {"site": "flat", "air_start": 8, "weather": "ridge", "wind": 2}
    student = "Zoë <img src=x onerror=alert(1)> {{7*7}}\nB"
    recorded(
        final | {"student": student, "fault": no_flare},
        final | {"student": student, "air_start": 10, "wing": "sport"},
        bag=folder,
    )
    return folder
