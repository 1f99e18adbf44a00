"""`landing/result`."""

from dataclasses import asdict

from hg_common import topics
from hg_common.messages import Outlet, Report, send_reports
from hg_sim.judging import Landing
from hg_sim.messages.flight import GRADE_LEVELS


def send_landing(outlet: Outlet, tick: int, landing: Landing) -> None:
    figures = asdict(landing)
    grade = figures.pop("grade")
    report = Report("landing", grade, GRADE_LEVELS[grade], figures)
    send_reports(outlet, topics.LANDING_RESULT, tick, report)
