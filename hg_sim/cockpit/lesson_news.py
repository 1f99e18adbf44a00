"""A lesson's task and an attempt's card, as the pilot's page shows them."""

from typing import Any

from hg_sim.config.display_units import Units
from hg_sim.config.scenario import Scenario
from hg_sim.messages.landing import Card
from hg_sim.training.criteria import asked_in_words


def _lesson_title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def task_news(scenario: Scenario, units: Units) -> dict[str, Any] | None:
    if not (scenario.briefing or scenario.criteria):
        return None
    return {
        "title": _lesson_title(scenario.name),
        "briefing": units.reword(scenario.briefing),
        "criteria": [units.reword(asked_in_words(each), exact=True) for each in scenario.criteria],
    }


def result_news(card: Card, units: Units) -> dict[str, Any]:
    return {
        "outcome": card.outcome,
        "title": card.title,
        "findings": [units.reword(each.text) for each in card.findings],
        "remark": units.reword(card.remark),
        "figures": {name: units.reword(text) for name, text in card.headline_figures.items()},
        "passed": card.passed,
        "caveat": card.caveat,
        "criteria": [
            {
                "asked": units.reword(each.requirement, exact=True),
                "flown": units.reword(each.advice, exact=True),
                "met": each.verdict == "pass",
            }
            for each in card.criteria
        ],
    }
