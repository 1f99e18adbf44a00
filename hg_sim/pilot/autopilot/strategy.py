"""The autopilot's choices in the air: beat the ridge, circle, or go and land."""

import math
from typing import TYPE_CHECKING, Final

from hg_common.scalars import lerp
from hg_sim.pilot.autopilot.approach import Approach
from hg_sim.pilot.autopilot.circling import CoreEstimator, circle, room_to_circle_m
from hg_sim.pilot.autopilot.estimator import Estimator
from hg_sim.pilot.autopilot.fields import LandingSpot, field_in_reach, is_roomy, spare_height_m
from hg_sim.pilot.autopilot.inner_loop import Setpoint
from hg_sim.pilot.autopilot.navigation import wind_components_ms
from hg_sim.pilot.autopilot.ridge import RidgeBeat
from hg_sim.pilot.autopilot.thermal_search import CloudTracker, ThermalSearch

if TYPE_CHECKING:
    from hg_sim.config.scenario import Scenario

_SOARABLE_WIND_MS: Final = 5.0
_RIDGE_WORKS_MS: Final = 2.8
_BELOW_LAUNCH_M: Final = 50.0
_LOWEST_SOARING_SHARE: Final = 0.7
_RIDGE_TRIAL_S: Final = 150.0
_USUAL_SOAR_S: Final = 1800.0
_AWAY_FLOOR_M: Final = 300.0
_MIN_TOP_SPEED_OVER_WIND: Final = 1.35
_REVIEW_S: Final = 2.0
_SOARING_CAUTION: Final = 1.3
_CIRCUIT_HEIGHT_M: Final = 90.0
_LAST_CHOICE_M: Final = 150.0
_RESUME_RESERVE_M: Final = 120.0
_CREDIT_M: Final = 20.0
_ROOM_BEHIND_M: Final = 90.0
_ROOM_TO_CIRCLE_M: Final = 35.0
_WORTH_A_TURN_MS: Final = 0.7
_ENTRY_MARGIN_M: Final = 20.0
_TRIAL_S: Final = 35.0
_WORTH_STAYING_MS: Final = 0.25
_PATIENCE_S: Final = 25.0
_REST_S: Final = 15.0
_BELOW_CLOUD_M: Final = 100.0


def soaring_time_s(scenario: "Scenario") -> float:
    """Return how long to soar: the scenario's `soar_s`, or else a time set by the forecast."""
    if scenario.soar_s is not None:
        return scenario.soar_s
    weather = scenario.weather
    soarable = weather.thermals or scenario.fixed_thermals or weather.wind_ms >= _SOARABLE_WIND_MS
    return _USUAL_SOAR_S if soarable else 0.0


class Strategy:
    """Soars until the time is up, or until the field is nearly beyond a cautious glide."""

    def __init__(
        self, scenario: "Scenario", estimate: Estimator, cloud_tracker: CloudTracker
    ) -> None:
        self._cloud_tracker: Final = cloud_tracker
        ground = estimate.ground
        launch, aim = scenario.launch_site, scenario.site.landing.aim
        launch_m = ground(launch.east_m, launch.north_m)
        self._launch_m: Final = launch_m
        self._home: Final = LandingSpot(aim.east_m, aim.north_m, ground(aim.east_m, aim.north_m))
        self._beat: Final = RidgeBeat(scenario, ground)
        self._core: Final = CoreEstimator()
        self._search: Final = ThermalSearch(self._home, self._beat, cloud_tracker)
        ridge_works = scenario.weather.wind_ms >= _RIDGE_WORKS_MS
        self._search_floor_m: Final = launch_m - _BELOW_LAUNCH_M if ridge_works else -math.inf
        self._expects_thermals: Final = bool(scenario.weather.thermals or scenario.fixed_thermals)
        self._ceiling_m: Final = (
            self._home.altitude_m + scenario.weather.cloud_base_m - _BELOW_CLOUD_M
        )
        self._soar_until_s: Final = estimate.now.time_s + soaring_time_s(scenario)
        is_soarable = scenario.weather.wind_ms >= _SOARABLE_WIND_MS
        self._try_ridge_until_s: Final = estimate.now.time_s + _RIDGE_TRIAL_S * is_soarable
        self._approach: Approach | None = None
        self._home_has_room = True
        self._reviewed_s = -math.inf
        self._spare_m = 0.0
        self._circling_side = 0.0
        self._changed_s = -math.inf
        self._climbed_s = -math.inf
        self._best_lift_ms = 0.0

    def decide(self, estimate: Estimator, dt_s: float) -> Setpoint:
        if estimate.now.time_s - self._reviewed_s >= _REVIEW_S:
            self._reviewed_s = estimate.now.time_s
            self._review(estimate)
        if self._expects_thermals and estimate.now.time_s < self._soar_until_s:
            self._cloud_tracker.look(estimate)
            self._core.update(estimate, self._cloud_tracker.drift_ms, dt_s)
            self._consider_circling(estimate)
            if self._circling_side:
                return circle(estimate, self._core.core_m(), self._circling_side)
            if setpoint := self._search.decide(estimate, self._search_budget_m(estimate)):
                return setpoint
        return self._approach.decide(estimate) if self._approach else self._beat.decide(estimate)

    def _search_budget_m(self, estimate: Estimator) -> float:
        """Return the height that may be spent to reach a cloud; more if the field is too far."""
        if self._is_home_out_of_reach():
            return estimate.now.agl_m - _AWAY_FLOOR_M
        if self._approach:
            return 0.0
        return min(self._spare_m, estimate.now.altitude_m - self._search_floor_m)

    def _is_home_out_of_reach(self) -> bool:
        return self._spare_m < -_CIRCUIT_HEIGHT_M

    def _review(self, estimate: Estimator) -> None:
        now = estimate.now
        self._spare_m = spare_height_m(estimate, self._home, _SOARING_CAUTION) - _CIRCUIT_HEIGHT_M
        reserve_m = _RESUME_RESERVE_M if self._approach else 0.0
        if now.time_s < self._soar_until_s and (
            self._spare_m > reserve_m or self._is_ridge_soaring(estimate)
        ):
            self._approach = None
            return
        field = self._approach.field if self._approach else self._home
        if now.agl_m > 30.0:
            can_go_home = self._home_has_room and spare_height_m(estimate, self._home, 1.1) > 30.0
            if field is self._home and (roomier := self._roomier_field(estimate)):
                self._home_has_room, field = False, roomier
            elif field is not self._home and can_go_home:
                field = self._home
            elif spare_height_m(estimate, field, 0.8) < 0.0 and not self._is_pinned(estimate):
                field = field_in_reach(estimate, now.altitude_m - self._home.altitude_m)
        if self._approach is None or field is not self._approach.field:
            self._approach = Approach(estimate, field)

    def _roomier_field(self, estimate: Estimator) -> LandingSpot | None:
        """A field that is too short for this wing is given up only near it, and for a good one."""
        height_m = estimate.now.altitude_m - self._home.altitude_m
        if not (self._approach and self._approach.is_too_tight and height_m < _LAST_CHOICE_M):
            return None
        field = field_in_reach(estimate, height_m)
        return field if is_roomy(estimate, field) else None

    def _is_ridge_soaring(self, estimate: Estimator) -> bool:
        """Whether ridge lift holds the glider on the upper slope or above, with speed to leave."""
        now = estimate.now
        is_setting_out = now.time_s < self._try_ridge_until_s
        return (
            self._approach is None
            and now.altitude_m > lerp(self._home.altitude_m, self._launch_m, _LOWEST_SOARING_SHARE)
            and (is_setting_out or self._beat.in_front_m(now.east_m, now.north_m) > 0.0)
            and (
                is_setting_out or estimate.usual_lift_ms > 0.7 * estimate.sink_ms(estimate.trim_ms)
            )
            and estimate.top_ms > _MIN_TOP_SPEED_OVER_WIND * estimate.wind_ms
        )

    def _is_pinned(self, estimate: Estimator) -> bool:
        """Whether a strong headwind holds the glider at the face. Turning away leads to the lee."""
        in_front = self._beat.in_front_m(estimate.now.east_m, estimate.now.north_m) > 0.0
        home_rad = estimate.bearing_rad(self._home.east_m, self._home.north_m)
        return in_front and -wind_components_ms(estimate, home_rad)[0] > 0.5 * estimate.trim_ms

    def _consider_circling(self, estimate: Estimator) -> None:
        now = estimate.now
        since_s = now.time_s - self._changed_s
        # Ridge lift is all along the beat, so only lift above the usual counts as a thermal.
        gain_ms = estimate.lift_ms - max(
            estimate.sink_ms(estimate.safe_ms), estimate.usual_lift_ms + 0.4
        )
        if self._search.is_close(estimate):
            gain_ms += _WORTH_A_TURN_MS
        if self._circling_side:
            if estimate.variometer.average_ms > _WORTH_STAYING_MS:
                self._climbed_s = now.time_s
            weak = since_s > _TRIAL_S and now.time_s - self._climbed_s > _PATIENCE_S
            if weak or not self._may_circle(estimate, 0.0):
                self._circling_side, self._changed_s = 0.0, now.time_s
        elif gain_ms < _WORTH_A_TURN_MS or since_s < _REST_S:
            self._best_lift_ms = 0.0
        elif estimate.lift_ms > self._best_lift_ms - 0.2:  # still improving, so do not turn yet
            self._best_lift_ms = max(self._best_lift_ms, estimate.lift_ms)
        elif self._may_circle(estimate, _ENTRY_MARGIN_M):
            self._circling_side, self._changed_s = math.copysign(1.0, now.bank_deg), now.time_s

    def _may_circle(self, estimate: Estimator, margin_m: float) -> bool:
        """Whether height, or a good climb, allows drifting over the hill or from the field."""
        now = estimate.now
        climbing = estimate.variometer.average_ms > _WORTH_STAYING_MS
        room_m = _ROOM_TO_CIRCLE_M
        if self._is_home_out_of_reach() or self._beat.in_front_m(now.east_m, now.north_m) < 0.0:
            room_m = _ROOM_BEHIND_M if climbing else 2.0 * _ROOM_BEHIND_M
        affordable = (
            climbing or self._is_home_out_of_reach() or self._spare_m > margin_m - _CREDIT_M
        )
        return (
            affordable
            and now.altitude_m + margin_m < self._ceiling_m
            and room_to_circle_m(estimate) > room_m + margin_m
        )
