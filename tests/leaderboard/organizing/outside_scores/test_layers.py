"""Later scores lie over earlier ones, and an upload can be taken back."""

import numpy as np
import pytest

from leaderboard.evaluation import new_versions, power
from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.jobs.lease import Lease
from leaderboard.models import Job, OutsideScores, Publication, ScoresUpload, TestSet
from leaderboard.organizing import outside_scores
from leaderboard.organizing.corrections import holding
from leaderboard.organizing.corrections.base import NoChangeError
from leaderboard.organizing.corrections.metrics import GoingBack
from leaderboard.organizing.findings import archive
from leaderboard.organizing.findings.preview import FindingsPreview
from leaderboard.organizing.outside_scores import measures, undoing
from leaderboard.rules import audit, uploads
from leaderboard.worker import runner
from scoring.errors import InputError
from scoring.metrics.mean import Mean
from tests.leaderboard.campaign import errors, file, said, work
from tests.leaderboard.corrections import set_scored
from tests.leaderboard.organizing.outside_scores.pages import OF_TEST_SET, Preview, means, table
from tests.leaderboard.web.open_forms import OpenForm
from tests.leaderboard.web.reading import main_text

SET = "/mt/test-sets/en-de"


@pytest.fixture
def c(entered, monkeypatch):
    TestSet.objects.update(method_options={"resamples": 50})
    monkeypatch.setattr("leaderboard.organizing.findings.planning.FEWEST_RESAMPLES", 50)
    return entered


def rate(c, scores, segments=range(1, 121), label="Human", test_set="en-de", **options):
    file = uploads.in_memory(table(scores, "score", segments))
    found = TestSet.objects.get(slug=test_set)
    options = {"label": label, "higher_is_better": True, **options}
    outside_scores.upload(c.users["olga"], found, file, **options)
    return ScoresUpload.objects.first()


def undo(c, upload):
    undoing.undo(c.users["olga"], upload)


def signature(c):
    [ranking] = c.rankings(metric="human")
    assert ranking["signature"] == outside_scores.uploaded(c.test_set.version)[0].signature
    return ranking["signature"]


def names(c):
    return [measure.name for measure in c.test_set.version.measures]


def as_an_early_release_stored_it(c):
    tables = {c.first.pk: np.tile([4.0, 1.0], (120, 1))}
    measure, rows = Outside.prepare(Mean("human", "Human", True), tables)
    OutsideScores.objects.bulk_create(rows)
    version = c.test_set.version
    new_versions.rewrite_measures(version, [*version.measures, measure])
    return measure


def test_a_later_score_wins_and_all_others_stay_until_its_upload_is_undone(c):
    first = rate(c, {"Aurora": 2, "Weak": 1})
    signatures = [signature(c)]
    second = rate(c, {"Aurora": 6, "Borealis": 5}, range(1, 31))
    assert means(c) == {"Aurora": 3, "Borealis": 5, "Weak": 1}
    signatures.append(signature(c))
    undo(c, first)
    assert means(c) == {"Aurora": 6, "Borealis": 5}
    assert len({*signatures, signature(c)}) == 3
    undo(c, second)
    assert names(c) == ["bleu", "chrf"] and c.test_set.version.number == 1
    assert not ScoresUpload.objects.exists() and not OutsideScores.objects.exists()
    assert [event.public for event in c.task.events.all()[:4]] == [True] * 4
    assert "Added and replaced scores by Human" in audit.shown_with(c.test_set)[2].text


def test_the_same_scores_again_change_nothing_but_stay_with_an_upload_that_has_more(c):
    first = rate(c, {"Aurora": 2})
    with pytest.raises(NoChangeError):
        rate(c, {"Aurora": 2}, range(1, 9))
    rate(c, {"Aurora": 2, "Weak": 1})
    undo(c, first)
    assert means(c) == {"Aurora": 2, "Weak": 1}


def test_scores_of_an_early_release_are_the_lowest_layer_and_keep_their_signature(c):
    stored = as_an_early_release_stored_it(c)
    rate(c, {"Weak": 1}, label="Other")
    assert signature(c) == stored.signature
    added = rate(c, {"Aurora": 8, "Weak": 1}, range(1, 61))
    assert means(c) == {"Aurora": 6, "Weak": 1} and signature(c) != stored.signature
    undo(c, added)
    assert means(c) == {"Aurora": 4} and c.test_set.version.measures[2] == stored


def test_a_removed_metric_starts_empty_and_an_earlier_version_brings_it_back(c):
    rate(c, {"Aurora": 2})
    c.api("olga", "post", f"{SET}/outside-scores/human/remove", {})
    rate(c, {"Weak": 1})
    assert means(c) == {"Weak": 1}
    c.api("olga", "post", f"{SET}/versions/1/restore", {})
    assert means(c) == {"Aurora": 2}


def test_undoing_the_only_scores_of_the_official_metric_makes_the_next_one_official(c):
    undo(c, rate(c, {"Aurora": 2}, official=True))
    assert c.test_set.version.note == "Removed Human. Made BLEU the official metric."
    assert c.rankings()[0]["metric"] == "bleu"


def test_replacing_all_scores_can_be_undone(c):
    rate(c, {"Aurora": 2, "Weak": 1})
    file = table({"Aurora": 7}, "score", range(1, 21))
    preview = Preview(c, file, path=f"{OF_TEST_SET}?replace=human")
    assert "20 replaced, 100 removed" in preview.rows[0] and "Weak" in preview.text
    preview.confirm()
    assert means(c) == {"Aurora": 7} and c.test_set.version.number == 1
    assert "is undone" in said(OpenForm(c.client("olga"), OF_TEST_SET, "Undo").send())
    assert means(c) == {"Aurora": 2, "Weak": 1}


def test_a_metric_is_corrected_in_a_new_version_and_keeps_its_scores(c):
    as_an_early_release_stored_it(c)
    rate(c, {"Weak": 1})
    form = OpenForm(c.client("olga"), f"{OF_TEST_SET}human/")
    assert "the site computes" in errors(form.send(label="chrF"))
    form.send(label="MQM", higher_is_better="False", by_people="on", official="on")
    assert c.test_set.version.note == (
        "Renamed Human to MQM. Lower is now better in MQM. MQM now counts as human ratings. "
        "Made MQM the official metric."
    )
    rate(c, {"Borealis": 2}, label="mqm", higher_is_better=False)
    official = c.rankings()[0]
    assert [one["name"] for one in official["systems"]] == ["Weak", "Borealis", "Aurora"]
    assert official["signature"].startswith("mqm|outside|better:lower|")
    assert c.test_set.version.measures[0].by_people


def test_the_overall_table_the_estimate_and_a_pairs_page_follow_new_scores(c):
    c.add_test_set("other", ["bleu"])
    TestSet.objects.update(method_options={"resamples": 50})
    for by, name in (("ada", "Aurora"), ("bob", "Borealis")):
        c.submit(by, name, test_set="other")
    for slug in ("en-de", "other"):
        rate(c, {"Aurora": 2, "Borealis": 1}, test_set=slug, official=True)
    pair = f"/tasks/mt/en-de/pairs/{c.first.pk}/{c.second.pk}/"

    def overall():
        work()
        first = c.api("olga", "get", "/mt/ranking").json()["rankings"][0]
        return [(one["score"], *one["ci"]) for one in first["systems"]]

    assert overall() == [(2, 2, 2), (1, 1, 1)] and "lead +1.00" in c.page(pair, "olga")
    power.refresh(c.test_set)
    work()
    assert power.refresh(c.test_set) is None
    rate(c, {"Aurora": 6})
    assert overall() == [(4, 4, 4), (1, 1, 1)] and "lead +5.00" in c.page(pair, "olga")
    assert power.refresh(c.test_set) is not None


def publish(c):
    work()
    assert c.api("olga", "post", "/mt/findings").status_code < 300
    return Publication.objects.first()


def is_current(c):
    work()
    return FindingsPreview(c.phase).already_published() is not None


def test_later_scores_outdate_findings_and_their_preview_until_they_are_undone(c):
    as_an_early_release_stored_it(c)
    early = publish(c)
    for planned in early.plan_json["test_sets"]:
        del planned["revisions"], planned["measures"]
    early.save()
    assert is_current(c)
    digest = FindingsPreview(c.phase).digest
    added = rate(c, {"Aurora": 5}, [1])
    assert not is_current(c) and FindingsPreview(c.phase).digest != digest
    assert "Findings no. 1 are out of date" in c.page("/manage/mt/publish", "olga")
    undo(c, added)
    assert is_current(c)


@pytest.mark.parametrize("when", ["before the job", "during the job"])
def test_findings_whose_scores_have_changed_are_not_published(c, when, monkeypatch):
    first = rate(c, {"Aurora": 2})
    publication, write = publish(c), archive.write

    def write_after_a_change(*arguments):
        rate(c, {"Aurora": 3})
        with pytest.raises(InputError, match="being computed"):
            undo(c, first)
        return write(*arguments)

    if when == "before the job":
        rate(c, {"Aurora": 3})
    else:
        monkeypatch.setattr(archive, "write", write_after_a_change)
    work()
    publication.refresh_from_db()
    assert publication.results is None
    assert "have changed since the preview" in Job.objects.get(kind=Job.Kind.PUBLISH).error


def test_findings_leave_out_a_metric_that_came_after_their_preview(c):
    publication = publish(c)
    rate(c, {"Aurora": 2})
    assert not is_current(c)
    publication.refresh_from_db()
    rankings = publication.results["test_sets"][0]["rankings"]
    assert [ranking["metric"] for ranking in rankings] == ["bleu", "chrf"]
    assert names(c) == ["bleu", "chrf", "human"]


def test_autorank_follows_the_scores_and_the_name_of_a_metric_that_it_combines(c):
    first = rate(c, {"Aurora": 2, "Weak": 1}, label="COMET")
    c.api("olga", "patch", SET, {"metrics": ["autorank", "bleu", "comet"]})
    assert c.names() == ["Aurora", "Weak"]
    described = {"label": "XCOMET", "higher_is_better": True, "by_people": False}
    measures.correct(c.users["olga"], [c.test_set], "comet", **described)
    second = rate(c, {"Borealis": 9}, label="XCOMET")
    assert c.names() == ["Borealis", "Aurora", "Weak"]
    undo(c, first)
    undo(c, second)
    assert c.names() == [] and names(c) == ["autorank", "bleu", "xcomet"]


def test_a_direction_that_came_with_an_upload_holds_in_all_versions_and_goes_with_it(c):
    rate(c, {"Aurora": 1, "Weak": 5}, higher_is_better=False)
    first = signature(c)
    negated = rate(c, {"Aurora": -1, "Weak": -5})
    assert list(means(c)) == list(means(c, version=1)) == ["Aurora", "Weak"]

    later = rate(c, {"Borealis": -2})
    with pytest.raises(InputError, match=f"upload no. {later.pk} rests on that"):
        undo(c, negated)
    undo(c, later)
    undo(c, negated)
    for version in (1, 2, 3):
        assert list(means(c, version=version).items()) == [("Aurora", 1), ("Weak", 5)]
    assert c.test_set.version.note == "Lower is now better in Human."
    assert signature(c) == first


def test_going_back_is_previewed_again_if_it_would_remove_a_metric_that_came_since(c):
    set_scored(c.users["olga"], c.test_set, "1", False)
    held = holding.hold(c.users["olga"], c.test_set, GoingBack(1))
    page = c.page(held.get_absolute_url(), "olga")
    rate(c, {"Aurora": 1})
    refused = OpenForm(c.client("olga"), held.get_absolute_url(), "Apply", page).send()
    assert "A metric was added since its preview" in refused.text and "human" in names(c)

    again = OpenForm(c.client("olga"), held.get_absolute_url(), "Preview it again").send()
    assert "Removed Human." in again.text
    OpenForm(c.client("olga"), again.redirect_chain[-1][0], "Apply").send()
    assert names(c) == ["bleu", "chrf"]


def test_the_overall_table_waits_for_a_ranking_that_has_yet_to_follow_its_scores(c):
    other = c.add_test_set("other")
    TestSet.objects.update(method_options={"resamples": 50})
    c.submit("ada", "Aurora", test_set="other")
    rate(c, {"Aurora": 3}, test_set="other")
    rate(c, {"Aurora": 3})
    of_weak = rate(c, {"Weak": 1})
    c.set_phase("main", missing_counts_as_worst=True)

    def rank_only_the_other(score):
        rate(c, {"Aurora": score}, test_set="other")
        runner.perform(Lease.claim(Job.objects.get(kind=Job.Kind.RANK, target=other.pk).pk))
        work(Job.Kind.OVERALL)
        assert Job.objects.get(kind=Job.Kind.OVERALL).state == Job.State.DONE

    def best_mean():
        work()
        tables = c.api("olga", "get", "/mt/ranking").json()["rankings"]
        return next(one["systems"][0]["score"] for one in tables if one["metric"] == "human")

    mistake = rate(c, {"Aurora": 99})
    rank_only_the_other(5)
    undo(c, mistake)
    assert best_mean() == 4

    undo(c, of_weak)
    rank_only_the_other(7)
    assert best_mean() == 5


def test_a_systems_page_does_not_call_the_scores_of_paragraphs_segments(c):
    rows = ["system,segment,score,paragraphs", "Aurora,1,0.5,3", "Aurora,2,0.7,2"]
    outside_scores.upload(
        c.users["olga"], c.test_set, file(rows, "a.csv"), label="Human", higher_is_better=True
    )
    work()
    assert "scores averaged 5" in main_text(c.page(f"/tasks/mt/en-de/systems/{c.first.pk}/"))
