"""Outputs that are mostly empty, or copy a reference, are flagged to the organizers alone."""

import pytest

from leaderboard.models import Submission
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import file, work

REFERENCE, SOUND = texts.reference(), texts.output(0.5)


def flag(campaign, by="olga", test_set="en-de"):
    work()
    listing = campaign.api(by, "get", f"/mt/test-sets/{test_set}/submissions")
    return listing.json()["items"][0]["flag"]


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        (["geheim7"] + [""] * 118 + ["x"], "It is empty in 118 of the 120 scored segments."),
        ([" "] * 61 + SOUND[61:], "It is empty in 61 of the 120 scored segments."),
        ([""] * 60 + SOUND[60:], ""),
        (REFERENCE, "It equals a reference in 120 of the 120 scored segments."),
        (
            [f" {line.upper()}" for line in REFERENCE[:100]] + SOUND[100:],
            "It equals a reference in 100 of the 120 scored segments.",
        ),
        (texts.output(0.2), ""),
    ],
)
def test_what_is_flagged(campaign, output, expected):
    campaign.send("ada", output)
    assert flag(campaign) == expected


def test_only_organizers_see_a_flag_and_a_withdrawal_does_not_hide_it(campaign):
    campaign.send("ada", REFERENCE)
    assert flag(campaign, "ada") == ""
    entry = Submission.objects.get().get_absolute_url()
    for path in (entry, "/tasks/mt/en-de/submit/", "/tasks/mt/en-de/", "/tasks/mt/"):
        page = campaign.page(path, "ada")
        assert "equals a reference" not in page and "flagged" not in page
    campaign.post("ada", entry + "withdraw")
    work()
    for path in (entry, "/manage/mt/test-sets/en-de/"):
        assert "It equals a reference in 120" in campaign.page(path, "olga")
    assert "1 flagged" in campaign.page("/manage/mt/", "olga")


def test_the_flag_follows_the_references(campaign):
    olga = campaign.users["olga"]
    blind = campaign.add_test_set("blind", references=[])
    campaign.send("ada", SOUND, test_set="blind")
    assert flag(campaign, test_set="blind") == ""
    corrections.upload_reference(olga, blind, file(REFERENCE), None)
    corrections.upload_reference(olga, blind, file(SOUND), None)
    assert "equals a reference in 120" in flag(campaign, test_set="blind")
    corrections.upload_reference(olga, blind, file(texts.reference(seed=5)), 2)
    assert flag(campaign, test_set="blind") == ""


def test_segments_that_are_not_scored_may_be_empty(campaign):
    corrections.set_scored(campaign.users["olga"], campaign.test_set, "2-100", False)
    campaign.send("ada", SOUND[:1] + [""] * 99 + SOUND[100:])
    assert flag(campaign) == ""


def test_an_entry_that_is_withdrawn_at_once_is_flagged_too(campaign):
    campaign.send("ada", [""] * 119 + ["geheim7"])
    campaign.post("ada", Submission.objects.get().get_absolute_url() + "withdraw")
    assert "empty in 119" in flag(campaign)
