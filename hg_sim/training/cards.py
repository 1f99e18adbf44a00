"""An assessment as it is passed on: an entry for the logbook, and a card for the pages."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from hg_common.units import DEGREE_SIGN, KMH_PER_MS, clock
from hg_sim.config.envelope import EnvelopeFigures
from hg_sim.messages.landing import Card, Entry, EntryFinding
from hg_sim.pilot.sources import HELPERS
from hg_sim.recording.contents import Recording
from hg_sim.sim.landing import ENDINGS, OBSTACLES
from hg_sim.training.assessment import Assessment, assess_all
from hg_sim.training.attempts import Attempt


def entry_for(attempt: Attempt, assessment: Assessment, recording: Path | None = None) -> Entry:
    scenario = attempt.setup.scenario
    return Entry(
        reset_id=attempt.reset_id,
        first_tick=attempt.ticks.start,
        last_tick=attempt.ticks.stop - 1,
        flown_at=assessment.flown_at or datetime.now(UTC),
        student=assessment.student,
        scenario=scenario.name,
        wing=assessment.wing,
        site=assessment.site,
        weather=scenario.weather.name,
        pilot_mass_kg=assessment.pilot_mass_kg,
        assist=assessment.assist,
        helpers=attempt.helpers,
        ended_by_helper=attempt.last_source in HELPERS,
        outcome=assessment.outcome,
        passed=assessment.passed,
        caveat=assessment.caveat,
        criteria=assessment.criteria,
        findings=[EntryFinding(code=each.code, text=each.text) for each in assessment.findings],
        figures=assessment.figures,
        recording=recording and str(recording.absolute()),
    )


def entries_in(recording: Recording, path: Path) -> list[Entry]:
    """Where a bag does not tell when it was flown, the date of its file stands in."""
    saved_at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    return [
        entry_for(attempt, replace(assessment, flown_at=assessment.flown_at or saved_at), path)
        for attempt, assessment in assess_all(recording)
    ]


def card_for(attempt: Attempt, assessment: Assessment, recording: Path | None = None) -> Card:
    return Card(
        **dict(entry_for(attempt, assessment, recording)),
        attempt_id=attempt.setup.attempt_id,
        remark=_remark(assessment, attempt.setup.envelope),
        headline_figures=_headline_figures(attempt, assessment),
    )


def _headline_figures(attempt: Attempt, assessment: Assessment) -> dict[str, str]:
    launch, landing = assessment.launch, assessment.landing
    figures = {"Flight": clock(assessment.duration_s)}
    if landing and landing.ends_aloft:
        figures["Height"] = f"{attempt.air.agl_m[-1] if attempt.air else 0.0:.0f} m"
    elif landing:
        figures = {
            "Touchdown": f"{landing.vertical_speed_ms:.1f} m/s down",
            "Along": f"{landing.horizontal_speed_ms * KMH_PER_MS:.0f} km/h",
            "Bank": f"{landing.bank_deg:.0f}{DEGREE_SIGN}",
            "To target": f"{landing.target_distance_m:.0f} m",
        } | figures
    elif launch and not assessment.flew:
        speed_kmh = launch.airspeed_ms * KMH_PER_MS
        figures = {"Run": f"{launch.run_m:.0f} m", "Airspeed": f"{speed_kmh:.0f} km/h"}
        figures |= (
            {} if launch.nose_deg is None else {"Nose": f"{launch.nose_deg:.0f}{DEGREE_SIGN}"}
        )
    return figures


def _remark(assessment: Assessment, envelope: EnvelopeFigures) -> str:
    if assessment.outcome == "soft":
        return "" if assessment.findings else "Slow, level and on your feet."
    if not assessment.landing:
        return ""
    if assessment.landing.cause in OBSTACLES:
        return "Any collision is a crash."
    if assessment.landing.cause in ENDINGS:
        return f"It is a crash since {ENDINGS[assessment.landing.cause]}."
    crashed = assessment.outcome == "crash"
    limits, words = (
        (envelope.crash, "A crash is over") if crashed else (envelope.soft, "Soft is within")
    )
    return (
        f"{words} {limits.vertical_ms:g} m/s down, "
        f"{limits.horizontal_ms * KMH_PER_MS:.0f} km/h along the ground "
        f"{'or' if crashed else 'and'} {limits.bank_deg:g}{DEGREE_SIGN} of bank."
    )
