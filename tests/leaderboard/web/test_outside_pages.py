"""What the pages around uploaded scores and scorers say, and what they spare the reader."""

import re

from leaderboard.organizing import rated_entries
from tests import texts
from tests.leaderboard.campaign import work
from tests.leaderboard.corrections import edit_reference
from tests.leaderboard.ratings import rate
from tests.leaderboard.scorers import PlayedScorer, let_scorers_vanish
from tests.leaderboard.web.reading import column, main_text

BOARD, MANAGE = "/tasks/mt/en-de/", "/manage/mt/test-sets/en-de/"
MEANS = {"Aurora": 90, "Borealis": 80, "Weak": 50}


def marked_tabs(page):
    return re.findall(r'aria-current="\w+">([^<]+)</a>', page)


def test_a_page_under_a_tab_marks_that_tab_alone(entered):
    rate(entered, "ESA", MEANS)
    assert marked_tabs(entered.page(f"{MANAGE}outside-scores/esa/", "olga")) == ["Outside scores"]
    assert marked_tabs(entered.page(MANAGE, "olga")) == ["Entries"]


def test_the_board_leads_only_organizers_to_a_baseline_that_is_a_reference(entered):
    entered.send("olga", texts.reference(), "refA")
    work()
    entry = entered.test_set.submissions.first()
    assert "“refA” is flagged" in entered.page(BOARD, "olga")
    assert "flagged" not in entered.page(BOARD, "ada") + entered.page(BOARD)
    entered.post("olga", f"{entry.get_absolute_url()}rated-only")
    assert "flagged" not in entered.page(BOARD, "olga")


def test_wilcoxons_verdicts_come_with_a_warning(entered):
    pair = f"{BOARD}pairs/{entered.first.pk}/{entered.second.pk}/"
    warning = "often calls equal systems different"
    assert warning not in entered.page(BOARD) + entered.page(pair)
    changed = entered.api("olga", "patch", "/mt/test-sets/en-de", {"test": "wilcoxon"})
    assert changed.status_code == 200
    work()
    assert warning in entered.page(BOARD) and warning in entered.page(pair)


def test_a_board_of_only_rated_entries_says_so_once_and_has_no_empty_columns(campaign):
    for name in MEANS:
        rated_entries.add_without_output(campaign.users["olga"], campaign.test_set, name)
    rate(campaign, "ESA", MEANS)
    board = campaign.page(BOARD, metric="esa")
    assert column(board, "byline") == ["", "", ""] and "All entries are only rated" in board
    side_by_side = main_text(campaign.page(f"{BOARD}metrics/"))
    assert "Rank by ESA" in side_by_side and "Rank by BLEU" not in side_by_side


def test_a_machine_is_listed_once_however_often_its_scorer_was_started(entered):
    PlayedScorer(entered, "first").score_all()
    PlayedScorer(entered, "second").claim()
    metric = entered.task.live_metrics.get()
    metric.scorers.update(machine="gpu")
    address = f"/manage/mt/scorers/{metric.pk}/"
    assert main_text(entered.page(address, "olga")).count("gpu running") == 2
    let_scorers_vanish()
    assert main_text(entered.page(address, "olga")).count("gpu last seen") == 1


def test_a_version_that_waits_for_a_scorer_is_not_said_to_have_failed(entered):
    PlayedScorer(entered).score_all()
    edit_reference(entered.users["olga"], entered.test_set, 1, 3, "Neu")
    work()
    page = entered.page(f"{BOARD}versions/")
    assert "A scorer is scoring" in page and "every 5s" in page
    assert "could not be scored" not in page
