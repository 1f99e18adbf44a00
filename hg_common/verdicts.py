"""The outcome of a check, for every gate of the project."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Outcome = Literal["pass", "warn", "fail", "no reference", "not applicable", "not checked"]


@dataclass(frozen=True)
class Verdict:
    name: str
    value: float | str | None
    requirement: str
    verdict: Outcome
    source: str = ""
    """Where the requirement comes from."""
    advice: str = ""
    """For a warning or a failure: the likely fault, and the step to go back to."""


@dataclass(frozen=True)
class Limit:
    """A requirement. It is an upper limit if `fail` lies above `warn`, and else a lower one."""

    warn: float
    fail: float
    unit: str
    source: str

    @property
    def requirement(self) -> str:
        return f"at {'most' if self.fail > self.warn else 'least'} {self.warn:g} {self.unit}"

    def judge(self, name: str, value: float | None, advice: str) -> Verdict:
        """None is a value that could not be measured."""
        if value is None:
            return Verdict(name, None, self.requirement, "not checked", self.source)
        badness = (value - self.warn) / (self.fail - self.warn)
        outcome: Outcome = "pass" if badness <= 0.0 else "warn" if badness <= 1.0 else "fail"
        advice = "" if outcome == "pass" else advice
        return Verdict(name, round(value, 3), self.requirement, outcome, self.source, advice)


def is_go(verdicts: Iterable[Verdict]) -> bool:
    return all(each.verdict != "fail" for each in verdicts)
