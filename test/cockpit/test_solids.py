"""What the page draws is what the simulation can hit, within a metre.

The page draws a view with and without its solids, and a pixel that differs shows one. Along that
pixel's ray the simulation must then have a solid, and along the other rays none.
"""

import base64
import io
from collections import Counter

import matplotlib.image
import numpy as np
import pytest

from hg_sim import Simulation, load_scenario
from support.browser import on_stage, opened
from support.waiting import wait_for

WIDTH, HEIGHT, FOV_DEG = 400, 300, 36
TOLERANCE_M = 1.0
EYE_M = np.array([0.0, 0.0, 55.0])
LEVEL_M = 65  # from the eye to the middle of its view, so that every ray meets the ground

VIEWS = {
    "approach_over_trees": [
        ((-300, 90), 250),  # the tree line, at the fence's corner
        ((-600, -90), 120),  # the fence and the power line
        ((-610, 0), 190),
        ((-700, 720), 340),  # the village
        ((-1000, 900), 80),
        ((170, 720), 10),  # a copse
    ],
    "ridge_soaring": [((-80, 200), 100), ((-250, 30), 20), ((-500, 900), 140), ((-1500, 620), 300)],
}
"""Each view is of a place, looking along a compass direction."""

_DRAW = """(stage, [eyeM, targetM, fov, size]) => {
    const { eye, renderer } = stage;
    eye.follow = () => {
        Object.assign(eye, { fov }).position.set(...eyeM);
        eye.lookAt(...targetM);
        eye.updateProjectionMatrix();
    };
    drawFrame();
    renderer.setSize(...size, false);
    return [true, false].map((visible) => {
        stage.solids.visible = visible;
        renderer.render(stage.scene, eye);
        return renderer.domElement.toDataURL().split(",")[1];
    });
}"""


_FIELD_EAST_M = """async () => (await import("/_web/scene/land.js")).land.uField.value.x"""


class View:
    def __init__(self, page, simulation, place_m, heading_deg):
        self.simulation = simulation
        wait_for(lambda: page.evaluate(_FIELD_EAST_M) == simulation.scenario.site.landing.east_m)
        target_m = np.array([*place_m, simulation.ground(*place_m)])
        level = np.array([np.sin(np.radians(heading_deg)), np.cos(np.radians(heading_deg)), 0])
        self.eye_m = target_m - LEVEL_M * level + EYE_M
        ahead = (target_m - self.eye_m) / np.linalg.norm(target_m - self.eye_m)
        right = np.cross(level, (0, 0, 1))
        self.axes = np.array([ahead, right, np.cross(ahead, right)])
        camera = [self.eye_m.tolist(), target_m.tolist(), FOV_DEG, [WIDTH, HEIGHT]]
        self.whole, self.bare = (
            matplotlib.image.imread(io.BytesIO(base64.b64decode(png)))
            for png in on_stage(page, _DRAW, camera)
        )

    def along(self, row, column):
        """Places on a pixel's ray, from the eye to the ground."""
        pixel = 2 * np.tan(np.radians(FOV_DEG / 2)) / HEIGHT
        way = [1, (column + 0.5 - WIDTH / 2) * pixel, (row + 0.5 - HEIGHT / 2) * pixel] @ self.axes
        place_m, step_m = self.eye_m, 0.2 * way / np.linalg.norm(way)
        while place_m[2] > self.simulation.ground(*place_m[:2]):
            yield place_m.tolist()
            place_m = place_m + step_m


def sampled(is_marked, chance):
    """A hundred pixels. Most lie on an outline, where an error shows first."""
    beside = [np.roll(is_marked, step, axis) for step in (-1, 1) for axis in (0, 1)]
    on_outline = np.any(is_marked != beside, axis=0)
    anywhere = np.ones_like(is_marked)
    return [
        *chance.choice(np.argwhere(on_outline), 70, replace=False),
        *chance.choice(np.argwhere(anywhere), 30, replace=False),
    ]


@pytest.mark.survey
def test_at_a_thousand_places_the_page_draws_what_can_be_hit(browser, url, begin):
    chance, seen = np.random.default_rng(0), Counter()
    for lesson, views in VIEWS.items():
        begin(lesson, paused=True)
        simulation = Simulation(load_scenario(lesson))
        obstacles = simulation.obstacles
        with opened(browser, url, size=(WIDTH, HEIGHT)) as page:
            for view in (View(page, simulation, *each) for each in views):
                is_drawn = np.any(view.whole != view.bare, axis=2)
                for row, column in sampled(is_drawn, chance):
                    gap_m, place_m = min(
                        (obstacles.gap_m(*at), at) for at in view.along(row, column)
                    )
                    if is_drawn[row, column]:
                        assert gap_m < TOLERANCE_M, f"drawn in the open at {place_m}"
                        seen[obstacles.nearest(*place_m, TOLERANCE_M).kind] += 1
                    else:
                        assert gap_m > -TOLERANCE_M, f"not drawn at {place_m}"
                        seen["nothing"] += 1
    assert seen.total() == 1000
    assert min(seen[kind] for kind in ("nothing", "tree", "building", "fence", "power_line")) >= 15


def test_the_shore_is_drawn_where_the_water_begins(browser, url, begin):
    begin("approach_over_trees", paused=True)
    simulation = Simulation(load_scenario("approach_over_trees"))
    with opened(browser, url, size=(WIDTH, HEIGHT)) as page:
        view = View(page, simulation, (-1230, -960), 230)
    is_blue = view.bare[..., 2] > view.bare[..., 0]
    assert 0.2 < is_blue.mean() < 0.8
    around_m = TOLERANCE_M * np.exp(1j * np.linspace(0, 2 * np.pi, 16))
    for row, column in sampled(is_blue, np.random.default_rng(0)):
        *_, (east_m, north_m, _) = view.along(row, column)
        is_wet = {
            simulation.grid.cover.is_water(east_m + it.real, north_m + it.imag) for it in around_m
        }
        assert is_blue[row, column] in is_wet
