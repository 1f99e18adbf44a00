"""What an instructor would say.

A finding is a verdict that failed. To add one, yield its verdict from the function for its part of
the flight, give its name a place in `FINDINGS`, and list it in docs/recordings.md.
"""

from collections.abc import Iterator, Sequence

from hg_common.units import DEGREE_SIGN, KMH_PER_MS, clock
from hg_common.verdicts import Limit, Verdict, expect
from hg_sim.config.criteria import FINDINGS
from hg_sim.config.envelope import EnvelopeFigures
from hg_sim.config.wing import OperatingLimits
from hg_sim.recording.contents import Outage
from hg_sim.sim.landing import ENDINGS, OBSTACLES
from hg_sim.training.handling import Handling, Peak
from hg_sim.training.manoeuvres import TURN_DEG, Arrival, LaunchRun, StallRecovery

_OURS = "hg_sim's rule of thumb"
_GRADING = "the landing judge's limit for a soft landing"
_STALL_ANGLE = "the wing's stall angle"
_NOSE_MARGIN_DEG = 1.0
_GOOD_FLARE_M = 1.0
_HANG = "how far the wing sinks gently after a flare, before it drops"
_TAILWIND = Limit("at most", 1.0, "m/s", _OURS)
_OVER_THE_BACK = Limit("at most", 2.0, "m/s", _OURS)
_FLARE_HEIGHT = Limit("at most", 2.0, "m", _HANG)
_FLARE_LEAD = Limit("at least", 0.5, "s", _OURS)
_UPSLOPE = Limit("at most", 10.0, DEGREE_SIGN, _OURS)
_LIFT_OFF_BANK = Limit("at most", TURN_DEG, DEGREE_SIGN, _OURS)
_APPROACH = Limit("at least", 1.1, "times stall speed", _OURS)
_PLACARD = "the wing file's operating limits"
_PAUSE_IN_THE_RUN = Limit("at most", 0.3, "s", _OURS)
_LOW_BANK = Limit("at most", 20.0, DEGREE_SIGN, _OURS)
_SWINGS = Limit("at most", 4, "swings", _OURS)
_LIGHT_WIND_MS = 2.0
_NOSE_LOWER_DEG_PER_MS = 2.0
_NONE = Limit("at most", 0, "", _OURS)


def findings_among(verdicts: Sequence[Verdict]) -> list[Verdict]:
    failed = [each for each in verdicts if each.verdict == "fail"]
    return sorted(failed, key=lambda each: FINDINGS.index(each.name))


def launch_verdicts(launch: LaunchRun, envelope: EnvelopeFigures) -> Iterator[Verdict]:
    stall_deg, neutral_deg = envelope.stall_alpha_deg, envelope.launch_alpha_deg
    bank_deg, nose_deg = abs(launch.bank_deg), launch.nose_deg
    on_foot = f"{launch.groundspeed_ms * KMH_PER_MS:.0f} km/h"
    yield _tailwind_launch(launch, on_foot)
    words = f"The run let up for {launch.paused_s:.1f} s; keep running until the wing lifts you"
    yield _PAUSE_IN_THE_RUN.judge("weak run", launch.paused_s, words)
    if nose_deg is not None:
        highest = Limit(
            "at most", round(stall_deg - _NOSE_MARGIN_DEG, 1), DEGREE_SIGN, _STALL_ANGLE
        )
        yield highest.judge(
            "nose high on the run",
            nose_deg,
            f"The nose was {nose_deg - neutral_deg:.0f}{DEGREE_SIGN} too high on the run: at "
            f"{nose_deg:.0f}{DEGREE_SIGN}, and this wing stalls at {stall_deg:.0f}{DEGREE_SIGN}",
        )
        # In a strong wind, holding the nose down is the right technique.
        windy_deg = _NOSE_LOWER_DEG_PER_MS * max(0.0, launch.headwind_ms - _LIGHT_WIND_MS)
        lowest_deg = round(neutral_deg - envelope.launch_alpha_range_deg / 3.0 - windy_deg, 1)
        yield Limit("at least", lowest_deg, DEGREE_SIGN, _OURS).judge(
            "nose low on the run",
            nose_deg,
            f"The nose was {neutral_deg - nose_deg:.0f}{DEGREE_SIGN} too low, "
            f"and the run took {launch.run_m:.0f} m",
        )
    if (highest_deg := launch.climb_out_nose_deg) is not None:
        yield Limit("at most", round(stall_deg, 1), DEGREE_SIGN, _STALL_ANGLE).judge(
            "nose high after lift-off",
            highest_deg,
            f"The nose went up to {highest_deg:.0f}{DEGREE_SIGN} just after lift-off, "
            f"and this wing stalls at {stall_deg:.0f}{DEGREE_SIGN}",
        )
        words = f"The wing left the ground with {bank_deg:.0f}{DEGREE_SIGN} of bank"
        yield _LIFT_OFF_BANK.judge("banked at lift-off", bank_deg, words)
    elif launch.outcome == "wing tip":
        words = (
            f"A wing tip met the ground after {launch.run_m:.0f} m, "
            f"at {bank_deg:.0f}{DEGREE_SIGN} of bank"
        )
        yield expect("wing tip on the ground", launch.outcome, "took off", _OURS, words)
    elif launch.outcome == "fell":
        words = f"Fell after {launch.run_m:.0f} m: the legs could not keep up at {on_foot}"
        yield expect("fall on the run", launch.outcome, "took off", _OURS, words)
    elif launch.outcome == "collision":
        words = "Met an obstacle or water on foot. Look along the whole run before starting it"
        yield expect("collision", launch.outcome, "took off", _OURS, words)
    elif launch.outcome == "gave up":
        words = f"The run ended after {launch.run_m:.0f} m with no take-off"
        yield expect("no take-off", launch.outcome, "took off", _OURS, words)


def stall_verdicts(stalls: Sequence[StallRecovery]) -> Iterator[Verdict]:
    """The first stall is the one described, since later stalls often follow from it."""
    turning = [each for each in stalls if abs(each.bank_deg) > TURN_DEG]
    straight = [each for each in stalls if each not in turning]
    for name, found in {"stall in a turn": turning, "stall": straight}.items():
        yield _NONE.judge(name, len(found), _stall_words(found) if found else "")


def handling_verdicts(handling: Handling, limits: OperatingLimits, cause: str) -> Iterator[Verdict]:
    """`cause` is what ended the flight."""
    whip, swinging = handling.whip_stall_speed_ms, handling.oscillation
    words = ""
    if whip:
        words = (
            f"A whip stall {_when(whip)}: the wing climbed steeply until it had only "
            f"{whip.value * KMH_PER_MS:.0f} km/h left. Let speed bleed off slowly"
        )
    yield _NONE.judge("whip stall", int(bool(whip)), words)
    words = "The glider tumbled: it stalled so deeply that it went over, and no input recovers that"
    yield _NONE.judge("tumble", int(cause == "tumble"), words)
    if swinging:
        words = (
            f"The wing swung from side to side {swinging.swings} times from "
            f"{clock(swinging.time_s)}, up to {swinging.bank_deg:.0f}{DEGREE_SIGN} at "
            f"{swinging.airspeed_ms * KMH_PER_MS:.0f} km/h. Slow to trim, and correct less"
        )
    yield _SWINGS.judge("oscillation", swinging.swings if swinging else 0, words)
    yield _overspeed(handling, limits)
    yield _overload(handling, limits, broke=cause == "overload")
    if not whip:  # which throws the wing into any attitude
        for name, peak, most_deg in (
            ("bank", handling.bank_deg, limits.bank_deg),
            ("pitch", handling.pitch_deg, limits.pitch_deg),
        ):
            words = (
                f"The {name} reached {peak.value:.0f}{DEGREE_SIGN} {_when(peak)}, "
                f"and this wing's limit is {most_deg:g}{DEGREE_SIGN}"
            )
            yield Limit("at most", most_deg, DEGREE_SIGN, _PLACARD).judge(
                f"steep {name}", round(peak.value), words
            )
    if low := handling.low_bank_deg:
        words = (
            f"Finish your turns higher up: the bank was {low.value:.0f}{DEGREE_SIGN} {_when(low)}"
        )
        yield _LOW_BANK.judge("low turn", low.value, words)


def landing_verdicts(landing: Arrival, envelope: EnvelopeFigures) -> Iterator[Verdict]:
    along = f"{landing.horizontal_speed_ms * KMH_PER_MS:.0f} km/h"
    if landing.cause in OBSTACLES:
        words = (
            f"Flew into {OBSTACLES[landing.cause]} at {along}. Leave more room, above and beside"
        )
        yield expect("collision", landing.cause, "ground", _OURS, words)
    elif landing.cause == "water":
        words = "Came down in water, where a harnessed pilot can drown. Keep dry land within reach"
        yield expect("collision", landing.cause, "ground", _OURS, words)
    if landing.ends_aloft or landing.cause == "water":
        return
    along += ": a crash" if landing.grade == "crash" else ""
    words = f"Turned into the ground with {landing.bank_deg:.0f}{DEGREE_SIGN} of bank, at {along}"
    crash_bank = Limit("at most", envelope.crash.bank_deg, DEGREE_SIGN, "the landing judge's limit")
    collisions = [crash_bank.judge("turned into the ground", landing.bank_deg, words)]
    if landing.grade != "soft" and not findings_among(collisions):
        words = f"Flew into ground that rose at {landing.upslope_deg:.0f}{DEGREE_SIGN}, at {along}"
        collisions.append(_UPSLOPE.judge("flew into the hill", landing.upslope_deg, words))
    if landing.cause in ENDINGS:
        words = (
            f"{ENDINGS[landing.cause].capitalize()} before the feet did, "
            f"with {landing.bank_deg:.0f}{DEGREE_SIGN} of bank, at {along}"
        )
        collisions.append(expect(f"{landing.cause} strike", landing.cause, "ground", _OURS, words))
    yield from collisions
    if findings_among(collisions):  # that was no attempt at a landing
        return
    verdicts = [
        _TAILWIND.judge(
            "downwind landing",
            -landing.headwind_ms,
            f"Landed downwind, with {-landing.headwind_ms:.1f} m/s from behind, "
            f"and met the ground at {along}",
        ),
        *_flare_verdicts(landing, along, envelope),
        Limit("at most", envelope.soft.bank_deg, DEGREE_SIGN, _GRADING).judge(
            "banked at touchdown",
            landing.bank_deg,
            f"Touched down with {landing.bank_deg:.0f}{DEGREE_SIGN} of bank",
        ),
    ]
    yield from verdicts
    if not findings_among(verdicts):  # otherwise those findings already explain the landing
        words = f"Met the ground at {landing.vertical_speed_ms:.1f} m/s down and {along}"
        yield expect("rough landing", landing.grade, "soft", _GRADING, words)
    yield _APPROACH.judge(
        "slow approach",
        landing.approach_speed_ms / landing.stall_speed_ms,
        f"The approach was at {landing.approach_speed_ms * KMH_PER_MS:.0f} km/h, "
        f"and the wing stalls at {landing.stall_speed_ms * KMH_PER_MS:.0f} km/h",
    )
    words = f"Landed outside the field, {landing.target_distance_m:.0f} m from the target"
    place = "inside" if landing.in_field else "outside"
    yield expect("outside the field", place, "inside", "the field's edge", words)


def outage_verdicts(outages: Sequence[Outage]) -> Iterator[Verdict]:
    if outages:
        longest = max(outages, key=lambda each: each.duration_s)
        words = (
            f"The link to {longest.device} was down for {longest.duration_s:.1f} s "
            f"from {clock(longest.start_s)}, which is the rig's fault and not the pilot's"
        )
        yield _NONE.judge("link drop-out", len(outages), words)


def _tailwind_launch(launch: LaunchRun, on_foot: str) -> Verdict:
    felt_ms, over_the_back_ms = -launch.headwind_ms, -launch.day_headwind_ms
    words = f"Launched with {felt_ms:.1f} m/s of wind from behind, and ran at {on_foot}"
    felt = _TAILWIND.judge("tailwind launch", felt_ms, words)
    words = (
        f"Launched while {over_the_back_ms:.1f} m/s of wind came over the back. The launch felt "
        "calm only because it lay in the lee, with sink and rotor ahead"
    )
    over_the_back = _OVER_THE_BACK.judge("tailwind launch", over_the_back_ms, words)
    return next(iter(findings_among([felt, over_the_back])), felt)


def _flare_verdicts(landing: Arrival, along: str, envelope: EnvelopeFigures) -> Iterator[Verdict]:
    """In a good wind a soft landing needs no flare, and a late one does no harm."""
    flare, soft = landing.flare, landing.grade == "soft"
    if flare:
        yield _FLARE_HEIGHT.judge(
            "early flare",
            flare.height_m,
            f"The flare began {flare.height_m - _GOOD_FLARE_M:.1f} m too high: at "
            f"{flare.height_m:.1f} m, where {_GOOD_FLARE_M:g} m would have been right",
        )
        yield Limit("at most", envelope.flare_hang_m, "m", _HANG).judge(
            "fast flare",
            flare.climb_m,
            f"The flare came with too much speed, at {flare.airspeed_ms * KMH_PER_MS:.0f} km/h, "
            f"and threw the wing {flare.climb_m:.1f} m back up",
        )
    if flare and not soft and landing.last_push >= envelope.flare_push:
        yield _FLARE_LEAD.judge(
            "late flare",
            flare.before_touchdown_s,
            f"The flare came too late, {flare.before_touchdown_s:.1f} s before the ground, "
            f"which was met at {along}",
        )
    elif not soft:
        yield Limit("at least", envelope.flare_push, "", "what the model takes for a flare").judge(
            "no flare",
            landing.last_push,
            f"There was no flare: the bar was {max(0.0, landing.last_push):.0%} out, "
            f"and the ground was met at {along}",
        )


def _overspeed(handling: Handling, limits: OperatingLimits) -> Verdict:
    peak, most_kmh, air = handling.speed_ms, limits.never_exceed_kmh, "any air"
    rough = handling.rough_air_speed_ms
    too_fast_for_gusts = rough and rough.value * KMH_PER_MS > limits.rough_air_kmh
    if rough and too_fast_for_gusts and peak.value * KMH_PER_MS <= most_kmh:
        peak, most_kmh, air = rough, limits.rough_air_kmh, "rough air"
    return Limit("at most", most_kmh, "km/h", _PLACARD).judge(
        "overspeed",
        peak.value * KMH_PER_MS,
        f"Flew at {peak.value * KMH_PER_MS:.0f} km/h {_when(peak)}, "
        f"and this wing's limit in {air} is {most_kmh:g} km/h",
    )


def _overload(handling: Handling, limits: OperatingLimits, *, broke: bool) -> Verdict:
    high, low = handling.highest_load, handling.lowest_load
    strength = f"{limits.breaking_load_g:g} g and at {limits.breaking_negative_load_g:g} g"
    if broke:
        words = f"The wing broke, as it does at {strength}"
        return expect("overload", "broken", "whole", _PLACARD, words)
    is_weightless = low.value < limits.low_load_g and not handling.whip_stall_speed_ms
    if is_weightless and high.value <= limits.high_load_g:
        words = (
            f"The load fell to {low.value:z.1f} g {_when(low)}. "
            "A weightless pilot has no control, and the wing can tuck"
        )
        return Limit("at least", limits.low_load_g, "g", _OURS).judge("overload", low.value, words)
    words = f"The load reached {high.value:.1f} g {_when(high)}, and the wing breaks at {strength}"
    return Limit("at most", limits.high_load_g, "g", _PLACARD).judge("overload", high.value, words)


def _when(peak: Peak) -> str:
    return f"at {clock(peak.time_s)}, {peak.agl_m:.0f} m above the ground"


def _stall_words(stalls: Sequence[StallRecovery]) -> str:
    first = stalls[0]
    bank_deg = abs(first.bank_deg)
    turn = f" in a turn with {bank_deg:.0f}{DEGREE_SIGN} of bank" if bank_deg > TURN_DEG else ""
    more = f"; {len(stalls) - 1} more followed" if len(stalls) > 1 else ""
    return (
        f"The wing stalled{turn} at {clock(first.time_s)}, {first.agl_m:.0f} m above the ground, "
        f"and lost {first.height_lost_m:.0f} m{more}"
    )
