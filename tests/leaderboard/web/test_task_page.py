import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Part, TestSet, TestSetRanking
from leaderboard.web.presenters import task_parts
from tests import texts
from tests.leaderboard.campaign import hours, work


def result_links(campaign, phase=None):
    phase = phase or campaign.phase
    return " ".join(link.url for link in task_parts.result_links(phase))


def test_the_overall_ranking_is_linked_only_where_there_can_be_one(campaign):
    assert not result_links(campaign)
    campaign.add_test_set("en-cs", metrics=["chrf"])
    assert result_links(campaign) == "/overall/mt/"
    campaign.add_test_set("en-is", metrics=["bleu"])
    assert not result_links(campaign)


def test_the_latest_findings_are_linked_once_they_are_built(entered, django_assert_num_queries):
    entered.post("olga", "/manage/mt/publish")
    assert "/findings/" not in result_links(entered)
    work()
    entered.submit("eve", "Late", 0.3)
    work()
    entered.post("olga", "/manage/mt/publish")
    assert "/findings/mt/1/" in result_links(entered)
    work()
    phase = entered.phase
    with django_assert_num_queries(2):
        links = result_links(entered, phase)
    assert "/findings/mt/2/" in links and "/findings/mt/1/" not in links


def task_page(campaign, by=None):
    """Return the text of the task's page."""
    return " ".join(strip_tags(campaign.page("/tasks/mt/", by)).split())


@pytest.fixture
def won(campaign):
    """Alpha Lab is far ahead on both of two test sets."""
    campaign.add_test_set("other")
    for test_set in ("en-de", "other"):
        campaign.submit("ada", "Aurora", 0.1, seed=1, test_set=test_set)
        campaign.submit("bob", "Borealis", 0.6, seed=3, test_set=test_set)
    work()
    return campaign


def test_one_test_set_shows_its_languages_and_who_is_tied_for_first(entered):
    TestSet.objects.update(source_lang="en")
    text = task_page(entered)
    assert "en-de English to German" in text
    assert "Aurora (Alpha Lab)" in text and "Borealis (Beta Works)" in text
    assert "are tied for first" in text
    assert "Weak" not in text and "Overall" not in text and "public part only" not in text


def test_a_test_set_without_entries_names_no_leader(campaign):
    assert "en-de German 120 segments · 0 entries" in task_page(campaign)


def test_submitting_is_offered_only_within_the_dates(campaign):
    assert "Submit" in task_page(campaign)
    campaign.set(deadline=hours(-1))
    assert "Submit" not in task_page(campaign, "ada")
    assert "Submit" in task_page(campaign, "olga")


def test_an_overall_result_says_if_it_leaves_test_sets_out(won):
    won.add_test_set("empty")
    work()
    assert "Overall, by mean BLEU over 2 of 3 test sets" in task_page(won)


def test_the_question_before_revealing_names_one_of_several_phases(campaign):
    assert "results ends submissions at once, and shows" in campaign.page("/manage/mt/", "olga")
    campaign.add_phase("test")
    assert "submissions in the phase “Main phase” at once" in campaign.page("/manage/mt/", "olga")


def test_the_overall_result_comes_before_the_description(won):
    won.set(description="A long story.")
    text = task_page(won)
    assert text.index("Overall, by mean BLEU Alpha Lab wins") < text.index("A long story.")
    assert text.count("Aurora (Alpha Lab) wins") == 2


@pytest.mark.parametrize("by", [None, "ada", "olga"])
def test_no_leader_is_named_until_hidden_scores_are_out(won, by):
    won.set(board="none", results_at=hours(1))
    assert TestSetRanking.objects.exists() and won.phase.overall_rankings.exists()
    text = task_page(won, by)
    assert "shows no scores until" in text
    assert "wins" not in text and "Aurora" not in text
    won.set(results_at=hours(-1))
    assert task_page(won, by).count("wins") == 3


def test_an_anonymous_leader_is_named_only_to_its_team_and_the_organizers(won):
    won.set(anonymity="all", results_at=hours(1))
    for by in (None, "bob"):
        page = won.page("/tasks/mt/", by)
        assert "Aurora" not in page and "Alpha Lab" not in page
        assert page.count("wins") == 3
    for by in ("ada", "olga"):
        assert "Aurora" in task_page(won, by)


def test_the_leader_on_the_hidden_part_is_kept_back_until_the_results(campaign):
    campaign.set(board="part", results_at=hours(1))
    is_public = ScoredPart.of(campaign.test_set.version, Part.PUBLIC).mask
    lines = list(zip(texts.output(0.1), texts.output(0.7), is_public, strict=True))
    campaign.send("ada", [good if public else bad for good, bad, public in lines], "Tuned")
    campaign.send("bob", [bad if public else good for good, bad, public in lines], "Sound")
    work()
    for by in (None, "bob", "olga"):
        text = task_page(campaign, by)
        assert "On the public part only: Tuned (Alpha Lab) wins" in text
        assert "Sound" not in text
    campaign.set(results_at=hours(-1))
    text = task_page(campaign)
    assert "Sound (Beta Works) wins" in text and "public part only" not in text


def test_a_leaders_name_stays_text(campaign):
    campaign.submit("ada", "<img src=x>")
    work()
    page = campaign.page("/tasks/mt/")
    assert "&lt;img src=x&gt;" in page and "<img src=x>" not in page


def test_a_further_test_set_takes_at_most_three_more_queries(won, django_assert_max_num_queries):
    with CaptureQueriesContext(connection) as with_two_test_sets:
        task_page(won)
    query_count = len(with_two_test_sets)
    won.add_test_set("third")
    for name in ("ada", "bob", "eve"):
        won.submit(name, "Third", test_set="third")
    work()
    with django_assert_max_num_queries(query_count + 3):
        task_page(won)
