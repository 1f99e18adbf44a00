"""Judging an attempt by its lesson's criteria, and putting those into words."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from hg_common.units import DEGREE_SIGN, KMH_PER_MS
from hg_common.verdicts import Outcome, Verdict
from hg_sim.config.criteria import ANY_FINDING, FIGURES, FINDING_NAMES, LAUNCH_FINDINGS, Criterion

_SOURCE = "the lesson"
_NO_FINDING = "no_finding"
_OF_THE_RIG = "link_drop_out"


def criteria_verdicts(
    criteria: Sequence[Criterion],
    figures: Mapping[str, float | None],
    codes: Collection[str] | None,
    *,
    by_foot: bool,
    cut_off: bool,
) -> list[Verdict]:
    """`codes` are those of the findings, or None if the recording may hide some.

    A verdict is named by its figure, or `no_finding`. Its `advice` tells what was flown.
    """
    verdicts = [
        _on_figure(each, each.figure, figures[each.figure])
        if each.figure
        else _on_findings(each, codes, by_foot=by_foot)
        for each in criteria
    ]
    # A lesson that only forbids things would otherwise be passed by a reset after a few seconds.
    sets_a_task = any(each.at_least or each.headings_deg for each in criteria)
    if cut_off and not sets_a_task and has_passed(verdicts):
        return [
            replace(it, verdict="not checked", advice="no landing was flown") for it in verdicts
        ]
    return verdicts


def has_passed(verdicts: Sequence[Verdict]) -> bool | None:
    """None if the lesson has no criteria. What could not be measured does not pass."""
    return all(each.verdict == "pass" for each in verdicts) if verdicts else None


def asked_in_words(criterion: Criterion) -> str:
    if not criterion.figure:
        if ANY_FINDING in criterion.no_finding:
            return "Nothing to correct"
        return f"No finding of {', '.join(FINDING_NAMES[code] for code in criterion.no_finding)}"
    label, unit, levels = FIGURES[criterion.figure]
    if levels:
        allowed = (level for number, level in enumerate(levels) if criterion.allows(number))
        return f"{label}: {' or '.join(allowed)}"
    if criterion.headings_deg:
        label += " " + ", ".join(f"{each:g}{DEGREE_SIGN}" for each in criterion.headings_deg)
    bounds = {"at least": criterion.at_least, "at most": criterion.at_most}
    asked = (f"{side} {_amount(it, unit, 2)}" for side, it in bounds.items() if it is not None)
    return f"{label}: {' and '.join(asked)}"


def _on_figure(criterion: Criterion, name: str, value: float | None) -> Verdict:
    asked, (_, unit, levels) = asked_in_words(criterion), FIGURES[name]
    if value is None:
        return Verdict(name, None, asked, "not checked", _SOURCE, "not flown", unit)
    outcome: Outcome = "pass" if criterion.allows(value) else "fail"
    # A narrow miss gets more digits, or the card would fail a figure that equals its limit.
    enough = (each for each in range(4) if not criterion.allows(round(value, each)))
    digits = max(0 if value >= 100.0 else 1, next(enough, 3) if outcome == "fail" else 0)
    flown = levels[round(value)] if levels else _amount(value, unit, digits)
    return Verdict(name, round(value, 3), asked, outcome, _SOURCE, flown, unit)


def _on_findings(criterion: Criterion, codes: Collection[str] | None, *, by_foot: bool) -> Verdict:
    asked = asked_in_words(criterion)
    if codes is None:
        return Verdict(_NO_FINDING, None, asked, "not checked", _SOURCE, "not wholly recorded")
    if not by_foot and LAUNCH_FINDINGS.intersection(criterion.no_finding):
        return Verdict(_NO_FINDING, None, asked, "not checked", _SOURCE, "no launch was flown")
    forbids_all = ANY_FINDING in criterion.no_finding
    found = [
        code
        for code in codes
        if code in criterion.no_finding or (forbids_all and code != _OF_THE_RIG)
    ]
    words = ", ".join(FINDING_NAMES[code] for code in found) or "none"
    outcome: Outcome = "fail" if found else "pass"
    return Verdict(_NO_FINDING, " ".join(found), asked, outcome, _SOURCE, words)


def _amount(value: float, unit: str, digits: int) -> str:
    if unit == "m/s along":  # every speed along the ground is shown in one unit
        value, unit = value * KMH_PER_MS, "km/h"
    number = f"{round(value, digits):zg}"
    return f"{number}{unit}" if unit in ("", DEGREE_SIGN) else f"{number} {unit}"
