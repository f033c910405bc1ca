"""A round's estimate on the site. All ratings and times here are made up."""

from datetime import timedelta

import pytest
from django.db.models import F

from leaderboard.models import Item, Round, RoundRater
from leaderboard.organizing.rounds import estimates, planning
from leaderboard.organizing.rounds.requests import RoundRequest
from tests.leaderboard import rounds
from tests.leaderboard.campaign import upload, work
from tests.leaderboard.organizing.outside_scores.pages import OF_TEST_SET, Preview


def estimate(campaign, segments=60, test_set=None, reference=None, **settings):
    test_set = test_set or campaign.test_set
    round_ = Round(test_set=test_set, name="Next", **settings)
    entries = list(test_set.submissions.all())
    plan = planning.prepare(RoundRequest(round_, entries, segments, 2, reference=reference))
    return estimates.estimate(round_, plan.passages)


def rated_round(campaign, segments=36, **settings):
    round_ = rounds.open_round(campaign, segments=segments, spoiled_percent=0, **settings)
    scores = {campaign.first: 50, campaign.second: 80, campaign.baseline: 20}
    rounds.rate_all(round_, rounds.by_entry(scores))
    return round_


def upload_scores(campaign, label, by_people):
    rows = [
        f"{name}\t{n}\t{n * step % 17}"
        for name, step in (("Aurora", 3), ("Borealis", 5))
        for n in range(1, 121)
    ]
    file = upload([f"system\tsegment\t{label}", *rows], "scores.tsv")
    answers = {"Direction": "Higher", "Test set": "en-de", "These are human ratings": by_people}
    Preview(campaign, file, path=OF_TEST_SET).confirm(answers)
    work()
    assert campaign.test_set.version.measures[-1].label == label


def test_a_first_round_has_hours_at_wmt24s_pace_and_no_gap(entered):
    found = estimate(entered, spoiled_percent=0)
    assert (found.segments, found.documents, found.gap, found.warning) == (60, 20, None, "")
    assert 170 < found.items <= 180
    minutes = round(60 * found.hours)
    assert f"{found.items} outputs will take about {minutes} min" in found.about_hours
    assert "WMT24" in found.about_hours
    assert "not known yet" in found.about_gap
    assert estimate(entered, spoiled_percent=0, marks_errors=True).hours > found.hours
    assert estimate(entered, spoiled_percent=0, reference=1).items > found.items + 40


def test_too_few_documents_get_a_warning_by_the_test_sets_alpha(entered):
    assert "only 5 documents, no difference" in estimate(entered, 15).warning
    enough = estimate(entered, 18)
    assert (enough.warning, enough.gap) == ("", None)
    assert "must win nearly all" in enough.about_gap
    strict = entered.test_set
    strict.method_options = {"alpha": 0.01}
    assert "at least 8" in estimate(entered, 18, strict).warning


def test_a_round_gives_its_pace_at_once_and_a_gap_only_when_it_is_closed(entered):
    round_ = rated_round(entered)
    Item.objects.update(started_at=F("answered_at") - timedelta(seconds=60))
    same_again = estimate(entered, 36, spoiled_percent=0)
    assert same_again.items == Item.objects.count()
    assert same_again.hours == pytest.approx(same_again.items / 60)
    assert "this task's raters" in same_again.about_hours
    assert same_again.gap is None

    rounds.close(entered, round_)
    small, large = estimate(entered, 30), estimate(entered, 120)
    assert 2 * large.gap < small.gap < 2.4 * large.gap
    assert "four times in five, going by the ratings of “Human”." in large.about_gap

    RoundRater.objects.filter(pk=round_.raters.first().pk).update(left_out=True)
    assert "WMT24" in estimate(entered).about_hours


def test_the_gap_goes_by_people_and_by_the_nearest_ratings_that_are_enough(entered):
    other = entered.add_test_set("en-fr", documents=False)
    for seed, by in enumerate(("ada", "bob")):
        entered.submit(by, f"French {seed}", seed=seed, test_set="en-fr")
    upload_scores(entered, "Machine", by_people=False)
    assert estimate(entered).gap is None

    upload_scores(entered, "Panel", by_people=True)
    rounds.close(entered, rated_round(entered, 9, name="Pilot"))
    assert "uploaded ratings of “Panel” and on their scale" in estimate(entered).about_gap

    rounds.close(entered, rated_round(entered, 30))
    assert "ratings of “Human”." in estimate(entered).about_gap
    elsewhere = estimate(entered, test_set=other)
    assert "ratings of “Human” in en-de." in elsewhere.about_gap
    assert elsewhere.documents is None
