"""The instructor's page during a replay."""

import html
from operator import itemgetter
from pathlib import Path

from playwright.sync_api import expect

from hg_common import topics
from hg_sim.messages.landing import OUTCOMES, card_of
from support import ROOT
from support.browser import opened
from support.commands import report
from support.graph import flying
from support.lessons import SCRIPTED_DAY, recorded
from support.sockets import free_port
from support.station import TABLET
from support.waiting import wait_for


def test_a_replay_offers_no_choices(browser, tmp_path):
    bag = ROOT / "test" / "data" / "format_1" / "bag"
    with flying(tmp_path, bag, "--loop", port=free_port(), command="replay") as (flight, probe):
        probe.status()
        with opened(browser, f"{flight.url}/instructor", TABLET) as page:
            expect(page.get_by_text("Replay of")).to_be_visible()
            expect(page.get_by_label("Pilot mass")).to_be_hidden()


def test_a_scripted_day_reads_the_same_on_the_card_in_the_list_and_in_the_report(browser, tmp_path):
    recorded(*(attempt for attempt, _, _ in SCRIPTED_DAY.values()), bag=tmp_path / "day")
    debrief = report("debrief", "day", "--out", "day.html")
    attempts = sorted(debrief["flights"] + debrief["failed_launches"], key=itemgetter("start_s"))
    wanted = [(it["outcome"], [each["text"] for each in it["findings"][:1]]) for it in attempts]
    assert [outcome for outcome, _ in wanted] == [each[1] for each in SCRIPTED_DAY.values()]
    replay = "day", "--speed", 8, "--loop"
    with flying(tmp_path, *replay, port=free_port(), command="replay") as (flight, probe):
        heard = probe.heard(topics.LANDING_CARDS)
        wait_for(lambda: len(heard) >= len(wanted))
        probe.call(topics.PAUSE_SERVICE, True)  # which spares the processor
        with opened(browser, f"{flight.url}/instructor", TABLET) as page:
            rows = page.locator(".landings .row-of")
            expect(rows).to_have_count(len(wanted))
            listed = rows.all_inner_texts()[::-1]
    cards = [card_of(each) for each in heard[: len(wanted)]]
    assert [(card.outcome, [each.text for each in card.findings[:1]]) for card in cards] == wanted
    page_text = html.unescape(Path("day.html").read_text())
    for (outcome, first), row, card in zip(wanted, listed, cards, strict=True):
        assert OUTCOMES[outcome] == card.title in row
        assert all(text in row and text in page_text for text in first)
