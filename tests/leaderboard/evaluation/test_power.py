"""The estimate of the gap that a test set can detect."""

import pytest

from leaderboard.models import TestSet
from leaderboard.organizing import outside_scores
from tests.leaderboard.campaign import file, work
from tests.leaderboard.web.reading import main_text

DESIGN = "/manage/mt/test-sets/en-de/design/"


def rate(campaign, segments_by_system, scale=1):
    rows = [
        f"{system}\t{number}\t{number * len(system) % 11 * scale}"
        for system, numbers in segments_by_system.items()
        for number in numbers
    ]
    options = {"label": "MQM", "higher_is_better": False, "official": True}
    outside_scores.upload(campaign.users["olga"], campaign.test_set, file(rows), **options)


def design(campaign):
    return main_text(campaign.page(DESIGN, "olga"))


def estimated(campaign):
    design(campaign)
    work()
    return design(campaign)


def test_the_design_page_estimates_the_gap_that_can_be_detected(entered):
    path = "/manage/mt/test-sets/en-de/design/"
    assert "Estimating" in entered.page(path, "olga")
    work()
    gap = entered.test_set.power["estimate"]["gap"]
    page = entered.page(path, "olga", gap=gap / 2)
    assert f"{gap:.2f} BLEU" in page and "about 480 segments" in page
    assert entered.page(path, "olga", figure="power").startswith("<?xml")


def test_the_estimate_follows_the_official_metric(entered):
    assert "BLEU is found" in estimated(entered)
    rate(entered, {"Aurora": range(1, 81), "Borealis": range(31, 121)}, scale=0.001)
    page = design(entered)
    assert "BLEU" not in page and "until the ranking of version 2 is ready" in page
    work()
    assert "BLEU" not in design(entered)
    page = estimated(entered)
    gap = entered.test_set.power["estimate"]["gap"]
    assert "With 50 segments on which both systems have a score" in page
    assert f"a true gap of {gap:.4f} MQM" in page


@pytest.mark.parametrize("others", [{}, {"Borealis": range(58, 121)}])
def test_too_few_shared_ratings_are_named_as_the_reason(entered, others):
    rate(entered, {"Aurora": range(1, 61), **others})
    work()
    assert "An estimate in MQM, the official metric, needs two systems" in estimated(entered)


def test_a_test_set_without_references_says_so(campaign):
    campaign.add_test_set("blind", references=[])
    assert "Add a reference first" in campaign.page(DESIGN.replace("en-de", "blind"), "olga")


def test_a_report_of_an_earlier_release_is_made_again(entered):
    estimated(entered)
    report = entered.test_set.power
    del report["signature"], report["is_partly_rated"]
    TestSet.objects.update(power=report | {"label": "Other"})
    assert "Other" not in design(entered)
    assert "BLEU is found" in estimated(entered)
