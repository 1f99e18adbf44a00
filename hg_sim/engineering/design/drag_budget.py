"""A drag polar from a geometry: the sail's profile drag, induced drag, and each body's drag."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from hg_common.scalars import lerp
from hg_sim.config.wing import Group, typical
from hg_sim.engineering.design.drag_curve import DragCurve
from hg_sim.engineering.design.requirements import Body
from hg_sim.engineering.design.wing_file import Shape

PILOT = "pilot"

# These three were fitted to the best glide and least sink of `training`, `laminar` and `sport`.
_SINGLE_SURFACE_DRAG = 0.0187
_DOUBLE_SURFACE_DRAG = 0.0111
_SPAN_EFFICIENCY = 0.92

# Estimates: tubes and wires count as cylinders, and a pilot's drag depends on the harness.
_CYLINDER, _FAIRED = 1.1, 0.3
_TUBE_M, _WIRE_M = 0.028, 0.0024
_UPRIGHTS_M, _BASE_BAR_M, _KINGPOST_M = 3.3, 1.35, 1.2
_WIRE_PER_SPAN = 0.9  # lower wires' length across the flow, in spans; a kingpost doubles it
_USUAL_PILOT_KG = 80.0
_APRON, _POD, _RACING = (0.3, 0.7), (0.27, 0.55), (0.22, 0.45)
_HARNESSES: dict[Group, tuple[float, float]] = {
    "soviet": _APRON,
    "trainer": _APRON,
    "kingpost": _POD,
    "topless": _RACING,
}


class Case(NamedTuple):
    name: str
    drag_factor: float
    efficiency_factor: float


OPTIMISTIC, NOMINAL, PESSIMISTIC = CASES = (
    Case("optimistic", 0.85, 1.05),
    Case("nominal", 1.0, 1.0),
    Case("pessimistic", 1.15, 0.95),
)


@dataclass(frozen=True)
class DragBudget:
    shape: Shape
    profile_drag: float
    bodies: dict[str, Body]

    def curve(self, case: Case = NOMINAL) -> DragCurve:
        bodies = sum(body.drag_area_m2 for body in self.bodies.values()) / self.shape.area_m2
        efficiency = _SPAN_EFFICIENCY * case.efficiency_factor
        return DragCurve(
            zero_lift=(self.profile_drag + bodies) * case.drag_factor,
            induced=1.0 / (math.pi * self.shape.aspect_ratio * efficiency),
            lift_max=typical(self.shape.group).coefficients().lift_max,
        )


def drag_budget(shape: Shape, own_bodies: Mapping[str, Body]) -> DragBudget:
    like = typical(shape.group)
    double_pct = like.double_surface_pct
    pilot_m2, pilot_drag = _HARNESSES[shape.group]
    frame_drag = _CYLINDER if like.kingpost else _FAIRED
    usual = {
        PILOT: (pilot_m2 * (shape.pilot_mass_kg / _USUAL_PILOT_KG) ** (2 / 3), pilot_drag),
        "uprights": (_UPRIGHTS_M * _TUBE_M, frame_drag),
        "base_bar": (_BASE_BAR_M * _TUBE_M, frame_drag),
        "wires": (_WIRE_PER_SPAN * shape.span_m * (1 + like.kingpost) * _WIRE_M, _CYLINDER),
        "kingpost": (_KINGPOST_M * _TUBE_M * like.kingpost, _CYLINDER),
    }
    bodies = {
        name: Body(frontal_area_m2=area_m2, drag_coefficient=drag)
        for name, (area_m2, drag) in usual.items()
    }
    profile_drag = lerp(_SINGLE_SURFACE_DRAG, _DOUBLE_SURFACE_DRAG, double_pct / 100.0)
    return DragBudget(shape, profile_drag, bodies | dict(own_bodies))
