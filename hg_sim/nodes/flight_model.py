"""`flight_model`: ticks the simulation by the wall clock, or in lockstep."""

import math
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from rclpy.serialization import serialize_message
from std_srvs.srv import SetBool, Trigger

from hg_common import topics
from hg_common.control import ControlInput
from hg_common.errors import InputError
from hg_common.messages import Message, answered, control_of, tick_of
from hg_common.phase import Phase
from hg_common.reports import Report
from hg_common.ros.node import EVERY_LATCHED, IDLE_S, NEWEST_BATCH, NONE_LOST, Inbox
from hg_common.ros.provenance import MessageInfo, is_republished, marked_ms
from hg_common.topics import Topic
from hg_common.units import NS_PER_S, TICK_HZ
from hg_sim.config.overrides import WEATHER_KEYS
from hg_sim.config.site import Site
from hg_sim.config.weather import Weather
from hg_sim.messages import flight
from hg_sim.messages.description import Transforms
from hg_sim.messages.flight_setup import (
    Frames,
    Kind,
    Reason,
    SetupMaker,
    json_object,
    read_request,
    take_hashes,
)
from hg_sim.messages.motion import POSE_EVERY, BarForce, send_numbers
from hg_sim.messages.terrain import GridStore, send_grid
from hg_sim.nodes.base.clock_source import SHARED_EVERY_TICKS, ClockSource
from hg_sim.nodes.base.pacing import MAX_CATCH_UP_TICKS
from hg_sim.nodes.base.parameters import SETTABLE, FlightParameters, Pilot
from hg_sim.pilot.autopilot.pilot import Autopilot
from hg_sim.pilot.sources import AUTOPILOT, OWN_SOURCES, ControlSources
from hg_sim.recording.bags.journal import SPARE_SETUP
from hg_sim.sim.simulation import Simulation
from hg_sim.world.terrain.grid import GridHashes

_STAMP_MAY_LAG_S = 1.0
_DISTRUST_S = 3.0
_WALL_CLOCK_FROM_S = 100_000_000  # no flight lasts three years
LOCKSTEP_SOURCE = "lockstep"
_MAX_WAITING_STEPS = 500_000
_MAX_SOURCE_CHARS = 64
_SPARE_SETUP_S = 1.0
_OFFER_EVERY_S = 1.0
_FROM_THE_CACHE_S = 0.1  # less than the ticks that can be caught up


class FlightModelNode(ClockSource):
    def __init__(self) -> None:
        super().__init__("flight_model")
        self._settings = settings = self.declare_settings(FlightParameters, settable=SETTABLE)
        self.begin(settings.speed, settings.wait_for, settings.publish_clock)
        self.advertise(*flight.TOPICS, *topics.GRIDS, topics.FLIGHT_BAR_FORCE)
        self._frames = Frames(settings.frame_prefix)
        self._bar_force = BarForce(self, self._frames)

        self.declare_parameter(topics.GIVEN_MASS_PARAMETER, 0.0)
        self._pending = pending = settings.first_setup()
        pending.prepare()
        self._reset_is_due = False
        self._simulation = simulation = Simulation(pending.scenario, pending.grid)
        self._messages = flight.FlightMessages(self, self._frames, simulation)
        self._setups = SetupMaker(simulation, self._frames)
        self._duration_s = settings.duration_s or pending.scenario.duration_s
        self._grids = GridStore()
        self._requested_site: tuple[Site, GridHashes] | None = None
        self._sent_hashes = GridHashes()

        self._pilot: Pilot = settings.pilot or ("manual" if settings.lockstep else "auto")
        self._sources = ControlSources()
        self._republished_controls = _RepublishedControls(settings.speed)
        self._waiting_steps: deque[ControlInput] = deque()
        self._dropped_controls = 0
        self._offered_s = time.monotonic()
        self._begin_attempt("start")

        self.subscribe(topics.FLIGHT_PARAMETERS, self._on_parameters, EVERY_LATCHED)
        self.subscribe(topics.ATMOSPHERE_WEATHER, self._on_weather, EVERY_LATCHED)
        self.subscribe(topics.TERRAIN_SITE, self._on_site, EVERY_LATCHED)
        for topic in topics.GRIDS:
            self.subscribe(topic, self._grids.receive, EVERY_LATCHED)
        self.create_service(Trigger, topics.CHECKPOINT_SERVICE, self._on_checkpoint)
        self.create_service(SetBool, topics.RUN_SERVICE, self._on_run)
        self.every(_SPARE_SETUP_S, self._keep_spare_setup)
        self._controls: Inbox | None = None
        if settings.lockstep:
            self.subscribe(topics.CONTROL, self._on_control, NONE_LOST)
            self.every(IDLE_S, self._offer_start)
        else:
            self._controls = self.inbox(topics.CONTROL, NEWEST_BATCH)

    def configure(self, changes: Mapping[str, Any]) -> None:
        """The pilot and the weather change at once, and the rest at the next reset."""
        self._take_controls()  # so that an earlier movement does not undo `pilot`
        wanted = FlightParameters.parse(changes).model_dump(include=set(changes))
        pilot = wanted.pop("pilot", None)
        self._pending.change(wanted)
        if wanted.keys() & {"scenario", "site"}:
            self._requested_site = None
            self._pending.prepare(0.0)
        if wanted.keys() & {"scenario", "wing", "pilot_mass_kg"}:
            self._pending.scenario.with_defaults()  # which warns if the wing limits the mass
        if weather := {key: wanted[key] for key in wanted.keys() & set(WEATHER_KEYS)}:
            self._change_weather(self._simulation.scenario.overridden(weather).weather)
        if pilot:
            self._pilot = pilot
            self._sources.let_rig_settle(time.monotonic())

    def poll(self) -> float:
        self._take_controls()
        if self._reset_is_due and self._pending.prepare(0.0):
            self._reset_is_due = False
            try:
                self.reset()  # which looks again, since another site may have been asked for
            except InputError as error:
                self.get_logger().error(f"no reset: {error}")
        mass_kg = float(self._pending.scenario.pilot_mass_kg or 0)
        given = {"pilot": self._pilot, topics.GIVEN_MASS_PARAMETER: mass_kg}
        self.show_parameters(self._pending.parameters | given)
        return super().poll()

    def on_start(self) -> None:
        self._messages.send_events()

    def advance(self) -> float:
        if self._settings.lockstep:
            for _ in range(min(len(self._waiting_steps), MAX_CATCH_UP_TICKS)):
                self._step(LOCKSTEP_SOURCE, self._waiting_steps.popleft())
            return 0.0 if self._waiting_steps else IDLE_S
        now_s = time.monotonic()
        for _ in range(self.pacer.due(now_s)):
            self._step(*self._sources.choose(now_s, self._simulation))
        return self.pacer.wait_s(time.monotonic())

    def reset(self) -> str:
        pending = self._pending
        if self._requested_site:
            site, hashes = self._requested_site
            self._grids.add(self._simulation.grid)
            pending.change({"site": site}, self._grids.grid_for(site, hashes))
            self._requested_site = None
        if not pending.prepare(_FROM_THE_CACHE_S):
            self._reset_is_due = True
            return "the reset will follow in some seconds, when the site's wind has been solved"
        self._reset_is_due = False
        self._simulation.reset(self._pending.scenario, self._pending.grid)
        self._begin_attempt("reset")
        self._messages.send_events()
        if self._settings.lockstep:
            self._offered_s = -math.inf
            self._offer_start()
        return f"reset at tick {self.tick}"

    def send_status(self) -> None:
        self._messages.send_status(self._pilot, paused=self.paused)

    def health(self) -> list[Report]:
        (report,) = super().health()
        if self._reset_is_due:
            report = replace(report, message="solving the wind over the next site", level="WARN")
        counts = {"tick": self.tick, "dropped_controls": self._dropped_controls}
        return [replace(report, values={**report.values, **counts})]

    def finish(self, spin: Callable[[float], None]) -> None:
        if self.has_started:
            self.send_status()
        self.report_health()
        if self._settings.journal_file:
            self.save_journal(Path(self._settings.journal_file))
        super().finish(spin)

    def _begin_attempt(self, reason: Reason) -> None:
        """Call this just after the simulation has started or been reset with the pending setup."""
        simulation, pending = self._simulation, self._pending
        pending.grid = simulation.grid
        if pending.resumed:
            simulation.resume(pending.resumed)
            if simulation.scenario.weather != pending.scenario.weather:
                simulation.change_weather(pending.scenario.weather)
        # The setup names no folder, so no other node could read the site's files.
        if simulation.scenario.site.has_files and simulation.grid.hashes != self._sent_hashes:
            send_grid(self, self._frames, self.tick, simulation.grid)
            self._sent_hashes = simulation.grid.hashes
        self._student, self._run_held = pending.student, False
        self._autopilot: Autopilot | None = None
        hang_m = simulation.scenario.wing.hang_height_m
        self._transforms = Transforms(self, self._frames, hang_m) if self.can_send_tf else None
        self._send_setup(reason)

    def _send_setup(self, reason: Reason) -> None:
        self._messages.send_setup(self._setups.setup(reason, self._student))

    def _step(self, source: str, control: ControlInput) -> None:
        if self.done:
            return
        simulation = self._simulation
        if self._pilot == "auto":
            self._autopilot = self._autopilot or Autopilot(simulation)
            source, control = AUTOPILOT, self._autopilot.control()
            self._sources.note_flown(source, control, simulation.tick + 1)
        else:
            self._autopilot = None
        control = control.running() if self._run_held else control
        simulation.step(control)
        self._run_held = self._run_held and simulation.phase is not Phase.LANDED
        now = simulation.telemetry
        self._bar_force.send(simulation.tick, now)  # first, since a motor waits for it
        self._messages.send_tick(source, control)
        self.set_tick(simulation.tick)
        if self._transforms and self.tick % SHARED_EVERY_TICKS == 0:
            joints_rad = math.radians(now.hang_pitch_deg), math.radians(now.hang_roll_deg)
            feet_m = now.east_m, now.north_m, now.altitude_m
            self._transforms.send(self.tick, feet_m, now.orientation, joints_rad)
        if self.tick % POSE_EVERY == 0:
            send_numbers(self, now)
        is_late = bool(self._duration_s and self.tick >= round(self._duration_s * TICK_HZ))
        self.done = is_late or (self._settings.until_landed and simulation.finished)

    def _take_controls(self) -> None:
        for joy, info in self._controls.take() if self._controls else ():
            if self._republished_controls.includes(joy, info, self.tick, time.monotonic()):
                self.republished += 1
                self._dropped_controls += 1
            else:
                self._on_control(joy)

    def _on_control(self, joy: Message) -> None:
        source = joy.header.frame_id[:_MAX_SOURCE_CHARS] or "unnamed"
        if self._settings.lockstep and source != LOCKSTEP_SOURCE:
            return
        try:
            control = control_of(joy)
        except InputError:
            self._dropped_controls += 1
            return
        if self._sources.on_input(source, control, time.monotonic()):
            self._pilot = "manual"
        if len(self._waiting_steps) >= _MAX_WAITING_STEPS:
            self._dropped_controls += 1
        elif self._settings.lockstep:
            self._waiting_steps.append(control)

    def _on_parameters(self, text: Message) -> None:
        values = json_object(text.data, topics.FLIGHT_PARAMETERS.name)
        if "site" in values:
            self._requested_site = Site.parse(values["site"]), take_hashes(values)
        if changes := {key: values[key] for key in values.keys() & set(WEATHER_KEYS)}:
            if "weather" in changes:
                changes["weather"] = Weather.parse(changes["weather"])
            self._pending.change(changes)
            self._change_weather(self._simulation.scenario.overridden(changes).weather)

    def _on_weather(self, text: Message) -> None:
        if not (request := _users_request(topics.ATMOSPHERE_WEATHER, text, Weather)):
            return
        weather, before, waiting = request[0], self._simulation.scenario.weather, request[0]
        if weather.name == before.name:  # a tweak, which a waiting scenario's own weather shares
            tweaks = {key: value for key, value in weather if value != getattr(before, key)}
            waiting = self._pending.scenario.weather.replace(**tweaks)
        self._pending.change({"weather": waiting})
        self._change_weather(weather)

    def _change_weather(self, weather: Weather) -> None:
        if weather != self._simulation.scenario.weather:
            self._simulation.change_weather(weather)
            self._send_setup("weather")

    def _on_site(self, text: Message) -> None:
        """Note a requested site. Its heights may still be on their way, until the reset."""
        self._requested_site = (
            _users_request(topics.TERRAIN_SITE, text, Site) or self._requested_site
        )

    def _on_checkpoint(self, _request: Message, response: Message) -> Message:
        self._send_setup("checkpoint")
        return answered(response, f"sent flight/setup at tick {self.tick}")

    def _on_run(self, request: Message, response: Message) -> Message:
        self._run_held = request.data
        return answered(response, "running" if request.data else "not running")

    def _keep_spare_setup(self) -> None:
        text = self.new(SPARE_SETUP.type_name)
        text.data = self._setups.setup("checkpoint", self._student).model_dump_json()
        self.add_to_journal(SPARE_SETUP, serialize_message(text))

    def _offer_start(self) -> None:
        """In lockstep, repeat the starting state until a controller answers it."""
        at_start = self.tick == self._simulation.reset_tick
        is_due = time.monotonic() - self._offered_s >= _OFFER_EVERY_S
        if at_start and is_due and self.has_started and not self._waiting_steps:
            self._offered_s = time.monotonic()
            self._messages.send_motion()


def _users_request(topic: Topic, text: Message, kind: type[Kind]) -> tuple[Kind, GridHashes] | None:
    """A user's request, or None for one of our nodes', which forward their parameters instead."""
    return read_request(text.data, kind) if marked_ms(topic, text) is None else None


class _RepublishedControls:
    """Which `control` messages are our own nodes' from the past, published again.

    The bridge and the cockpit mark each message with the time of its sending.

    In the bags of hg_sim 0.1 there is no mark, and a user's own node may take one of our names too.
    Such a message counts as old if it is stamped with a tick other than the present one. Its name
    is then distrusted for a while, since a bag's stamps can pass through the present on their way.
    """

    def __init__(self, speed: float) -> None:
        self._lag_ticks = math.ceil(_STAMP_MAY_LAG_S * speed * TICK_HZ)
        self._distrusted_until_s = dict.fromkeys(OWN_SOURCES, -math.inf)

    def includes(self, joy: Message, info: MessageInfo, tick: int, now_s: float) -> bool:
        source = joy.header.frame_id
        if source not in OWN_SOURCES:
            return False
        if (sent_ms := marked_ms(topics.CONTROL, joy)) is not None:
            return is_republished(sent_ms, info)
        if _is_stamped_with_a_tick(joy) and not tick - self._lag_ticks <= tick_of(joy) <= tick:
            self._distrusted_until_s[source] = now_s + _DISTRUST_S
        return now_s < self._distrusted_until_s[source]


def _is_stamped_with_a_tick(joy: Message) -> bool:
    stamp = joy.header.stamp
    on_a_tick = stamp.sec * NS_PER_S + stamp.nanosec == tick_of(joy) * NS_PER_S // TICK_HZ
    return bool(on_a_tick and tick_of(joy) > 0 and stamp.sec < _WALL_CLOCK_FROM_S)
