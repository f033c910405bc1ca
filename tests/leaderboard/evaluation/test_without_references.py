"""A test set that has no reference, and is ranked by a metric that needs none."""

import json
from functools import partial

import pytest
from django.core import mail

from leaderboard.evaluation import statistics
from leaderboard.models import TestSet
from leaderboard.organizing import outside_scores
from leaderboard.organizing.corrections import preview
from leaderboard.organizing.corrections.references import ReferenceUpload
from leaderboard.organizing.findings import planning
from leaderboard.participating import result_emails
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import file, hours, work
from tests.leaderboard.organizing.reproducing import publish, reproduced
from tests.leaderboard.web.reading import main_text
from tests.scoring.metrics.installing import install_example

BOARD, MANAGE = "/tasks/mt/blind/", "/manage/mt/test-sets/blind/"


def enter(campaign, by, name, wrong, test_set="blind", **fields):
    """An entry whose first segments, as many as are `wrong`, lack the source's number."""
    lines = [f"{texts.SECRET}{n}" if n > wrong else "falsch" for n in range(1, 121)]
    assert campaign.send(by, lines, name, test_set, **fields).status_code == 302
    return TestSet.objects.get(slug=test_set).submissions.get(name=name)


@pytest.fixture
def blind(campaign, tmp_path, monkeypatch):
    install_example(tmp_path, monkeypatch)
    c = campaign
    c.blind = c.add_test_set("blind", ["numbers", "bleu"], references=[])
    c.good, c.poor = (
        enter(c, "ada", "Aurora", 30, mail_result=True),
        enter(c, "bob", "Borealis", 90),
    )
    work()
    return c


def scores(campaign):
    return [one["score"] for one in campaign.rankings(test_set="blind")[0]["systems"]]


def test_it_is_ranked_and_no_page_says_that_scoring_waits(blind):
    assert scores(blind) == [75, 25]
    entry = blind.api("ada", "get", f"/mt/test-sets/blind/submissions/{blind.good.pk}").json()
    assert (entry["state"], entry["settled"]) == ("ranked", True)
    assert [result["state"] for result in entry["results"]] == ["ranked", "received"]

    idle = "BLEU needs a reference, and the test set has none."
    assert "reference" not in main_text(blind.page(BOARD))
    assert idle in blind.page(BOARD, metric="bleu") and idle in blind.page(MANAGE, "olga")
    assert "scored once" not in blind.page(MANAGE, "olga")
    assert "no references yet" not in blind.page("/manage/mt/", "olga")
    assert "75.00" in blind.page(f"{BOARD}systems/{blind.good.pk}/")
    pair = f"{BOARD}pairs/{blind.good.pk}/{blind.poor.pk}/"
    assert "The segments would show the outputs" in blind.page(pair)
    in_full = main_text(blind.page(pair, "olga", q="sentence"))
    assert "source sentence" in in_full and "reference" not in in_full


def test_its_result_is_mailed(mail_server, blind):
    result_emails.send_due()
    work()
    assert "Kept numbers 75.00, rank 1 of 2\nBLEU: awaits references" in mail.outbox[-1].body


def test_only_a_change_to_the_scored_segments_has_it_computed_again(blind, monkeypatch):
    computed = []

    def noting(index, metric, *given):
        computed.append(metric.name)
        return index(metric, *given)

    monkeypatch.setattr(statistics, "index_texts", partial(noting, statistics.index_texts))
    olga, before = blind.users["olga"], blind.blind.version.measures[0]
    version = corrections.upload_reference(olga, blind.blind, file(texts.reference()), None)
    assert [len(one["systems"]) for one in blind.rankings(test_set="blind")] == [2, 2]
    assert version.measures[0] == before and computed == ["bleu"] and scores(blind) == [75, 25]
    corrections.set_scored(olga, blind.blind, "1-20", False)
    assert scores(blind) == [90, 30]


def test_a_preview_counts_no_entry_for_it(blind):
    test_set = blind.add_test_set("only", ["numbers"], references=[])
    enter(blind, "ada", "Aurora", 0, "only")
    work()
    report = preview.dry_run(test_set, ReferenceUpload(file(texts.reference()), None, False))
    assert report.entries_to_score == 0


def test_its_findings_and_overall_tables_reproduce(blind, tmp_path, monkeypatch):
    monkeypatch.setattr(planning, "FEWEST_RESAMPLES", 1)
    for wrong, slug in enumerate(["second", "third"]):
        blind.add_test_set(slug, ["numbers", "bleu"])
        enter(blind, "ada", "Aurora", 10 + wrong, slug)
        enter(blind, "bob", "Borealis", 20 + wrong, slug)
    TestSet.objects.update(method_options={"resamples": 50})
    blind.set(results_at=hours(-1))
    folder = publish(blind, tmp_path / "findings")

    def numbers(tables):
        return [
            (table["signature"], [(one["score"], one["ci"]) for one in table["systems"]])
            for table in tables
        ]

    for name in ("test-sets/blind", "overall"):
        frozen = json.loads((folder / name / "ranking.json").read_text())["rankings"]
        assert numbers(reproduced(folder / name)) == numbers(
            one for one in frozen if one["systems"]
        )
    assert [len(table["test_sets"]) for table in frozen] == [3, 2]


def test_uploaded_scores_need_no_reference_either(campaign):
    test_set = campaign.add_test_set("blind", references=[])
    enter(campaign, "ada", "Aurora", 0)
    rows = file(f"Aurora\t{n}\t{n % 5}" for n in range(1, 121))
    olga = campaign.users["olga"]
    outside_scores.upload(olga, test_set, rows, label="Human", higher_is_better=True, official=True)
    late = enter(campaign, "bob", "Borealis", 0)
    assert scores(campaign) == [2]
    assert "references are not in" not in campaign.page(BOARD)
    page = campaign.page(late.get_absolute_url(), "bob")
    assert "Not rated" in page and "add the references" not in page
