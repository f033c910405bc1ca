"""The pages on a system, a pair and the metrics' agreement, and outside scores on them."""

from xml.etree import ElementTree

import pytest
import sacrebleu
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import TestSet
from leaderboard.organizing import testsets
from scoring import formats
from tests import texts
from tests.leaderboard.campaign import errors, said, upload, work

BASE = "/tasks/mt/en-de/"


def pair(a, b):
    return f"{BASE}pairs/{a.pk}/{b.pk}/"


def rate(campaign, rows, label="Human", higher_is_better=True, **fields):
    table = upload(["system\tsegment\tscore", *("\t".join(map(str, row)) for row in rows)], "h.tsv")
    path = "/manage/mt/test-sets/en-de/outside-scores/"
    return campaign.post(
        "olga", path, file=table, label=label, higher_is_better=higher_is_better, **fields
    )


def test_a_systems_page_has_bleus_parts_and_whom_it_beats(entered):
    page = entered.page(f"{BASE}systems/{entered.first.pk}/")
    oracle = sacrebleu.corpus_bleu(texts.output(0.2, 1), [texts.reference()])
    assert all(f"{precision:.2f}" in page for precision in oracle.precisions)
    assert "brevity penalty" in page and "reference length" not in page
    order = ["Loses to none", "Ties with 1", "Borealis", "Beats 1", "Weak"]
    assert sorted(order, key=page.index) == order


def test_a_teams_progress_is_shown_unless_it_would_link_anonymous_entries(entered):
    entered.submit("ada", "Second try", 0.1)
    work()
    path = f"{BASE}systems/{entered.first.pk}/"
    assert "Second try" in entered.page(path, figure="progress")
    entered.set(anonymity="all")
    assert entered.client().get(path, {"figure": "progress"}).status_code == 404


def test_a_pairs_page_opens_with_the_rankings_verdict_from_either_side(entered):
    assert "statistically tied" in entered.page(pair(entered.first, entered.second))
    for path in (pair(entered.first, entered.baseline), pair(entered.baseline, entered.first)):
        assert "Aurora (Alpha Lab) is significantly better than Weak" in entered.page(path)
    assert entered.client().get(pair(entered.first, entered.first)).status_code == 404


def test_segments_and_small_slices_wait_for_the_release(entered):
    path = pair(entered.first, entered.baseline)
    public = entered.page(path)
    assert "news" in public and "speech" not in public and "<mark" not in public
    entered.set(releases_data=True)
    page = entered.page(path)
    assert "speech" in page and page.count('class="segment"') == 20 and "Page 1 of 6" in page
    assert entered.page(path, q="SENTENCE 77.").count('class="segment"') == 1


@pytest.mark.parametrize("figure", ["differences", "domain", "length"])
def test_every_plot_downloads_as_svg(entered, figure):
    response = entered.client("olga").get(pair(entered.first, entered.second), {"figure": figure})
    assert response["Content-Type"] == "image/svg+xml"
    assert ElementTree.fromstring(response.content).tag.endswith("svg")


def test_a_pairs_queries_do_not_grow_with_the_segments(campaign):
    counts = []
    for size in (50, 500):
        text = formats.TestSetText(texts.sources(size), [texts.reference(size)])
        test_set = TestSet(task=campaign.task, slug=f"n{size}", title="t", target_lang="de")
        testsets.create(None, test_set, text, MetricChoice(["bleu"]))
        for errors_ in (0.1, 0.3):
            campaign.send("olga", texts.output(errors_, count=size), str(errors_), test_set.slug)
        work()
        a, b = test_set.submissions.all()
        with CaptureQueriesContext(connection) as queries:
            campaign.page(f"/tasks/mt/n{size}/pairs/{a.pk}/{b.pk}/", "olga")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_outside_scores_can_be_official_and_can_disagree_with_bleu(entered):
    rows = [(s, n, base + n % 5) for s, base in (("Aurora", 9), ("Weak", 1)) for n in range(1, 121)]
    response = rate(entered, rows, "MetricX", higher_is_better=False, official=True)
    assert "Without scores: Borealis." in said(response)
    official = entered.rankings()[0]
    assert (official["metric"], official["label"]) == ("metricx", "MetricX")
    assert [(s["name"], s["score"]) for s in official["systems"]] == [("Weak", 3), ("Aurora", 11)]
    assert "Not rated" in entered.page(entered.second.get_absolute_url(), "bob")
    page = entered.page(BASE + "metrics/")
    assert "1 pair is ordered in opposite ways" in page.replace("</a>", "")
    assert entered.page(pair(entered.first, entered.baseline), "olga").count("lead −8.00") == 20


def test_pairs_rated_apart_show_their_segments_and_where_the_means_mislead(entered):
    rows = [("Aurora", n, 50 if n <= 60 else 90) for n in range(1, 121)]
    rows += [("Borealis", n, 55 + n % 3) for n in range(1, 61)]
    rate(entered, rows)
    [found] = entered.rankings(metric="human")[0]["pairs"]
    assert (found["a"], found["delta"], found["segments"]) == ("Aurora", -6, 60)
    assert found["disagrees"] and found["significant"]
    board = entered.page(BASE, metric="human")
    assert "▼†" in board and "n 60" in board
    page = entered.page(pair(entered.first, entered.second), metric="human")
    verdict = "Borealis (Beta Works) is significantly better than Aurora (Alpha Lab), by 6.00 Human"
    assert f"{verdict} on the 60 segments" in page


def test_outside_scores_are_replaced_by_name_and_kept_through_other_settings(entered):
    for good, bad in (("Aurora", "Weak"), ("Weak", "Aurora")):
        rate(entered, [(s, n, v) for s, v in ((good, 2), (bad, 1)) for n in range(1, 41)])
        assert entered.names(metric="human") == [good, bad]
    entered.api("olga", "patch", "/mt/test-sets/en-de", {"metrics": ["human", "rouge1"]})
    assert entered.names() == ["Weak", "Aurora"]
    assert entered.test_set.version.number == 2


@pytest.mark.parametrize(
    ("row", "label", "cause"),
    [
        (("Nobody", 1, 1), "Human", "h.tsv, line 2: no entry or team is called “Nobody”"),
        (("Aurora", 121, 1), "Human", "from 1 to 120"),
        (("Aurora", 1, "good"), "Human", "line 2: “good” is not a score"),
        (("Aurora", 1, 1), "BLEU", "cannot name outside scores"),
        (("Weak", 1, 1), "Human", "several entries are called “Weak”"),
    ],
)
def test_bad_outside_scores_are_refused_with_the_place(entered, row, label, cause):
    entered.submit("bob", "Weak")
    assert cause in errors(rate(entered, [row], label))
    assert entered.test_set.version.number == 1


def test_a_teams_name_means_its_primary_entry(entered):
    for name in ("Beta Works", "Second version"):
        entered.submit("bob", name)
    rate(entered, [("Beta Works", n, 1) for n in range(1, 9)])
    assert entered.names(metric="human") == ["Second version"]


def test_a_long_list_of_unknown_systems_says_how_many_it_leaves_out(entered):
    rows = [(name, 1, 5) for name in ("Aurora", *(f"other{n}" for n in range(30)))]
    assert "other18 and 11 more." in said(rate(entered, rows, skip_unknown=True))
