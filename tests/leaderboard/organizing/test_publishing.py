"""The preview of the findings, and that nothing it shows goes missing from them."""

import io
import zipfile
from dataclasses import asdict

import pytest
from lxml import html

from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.jobs import queue
from leaderboard.models import Job, Publication
from leaderboard.organizing import outside_scores
from leaderboard.organizing.findings.preview import FindingsPreview
from leaderboard.rules import entries
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import file, hours, said, work
from tests.leaderboard.web.reading import main_text

PUBLISH = "/manage/mt/publish"
EVERYONE = {"Aurora", "Borealis", "Weak"}


def preview(campaign):
    return main_text(campaign.page(PUBLISH, "olga"))


def digest(campaign):
    """What the preview's button sends, or None if there is no button."""
    found = html.fromstring(campaign.page(PUBLISH, "olga")).xpath("//*[@name='previewed']/@value")
    return found[0] if found else None


def publish(campaign):
    """The results of the findings that the previewed button leads to."""
    campaign.post("olga", PUBLISH, previewed=digest(campaign))
    work()
    return Publication.objects.first().results


def names(rankings):
    return [{system["name"] for system in ranking["systems"]} for ranking in rankings]


def drop(campaign, numbers):
    corrections.set_scored(campaign.users["olga"], campaign.test_set, numbers, False)


def rate(campaign, test_set, **segments_by_system):
    rows = [f"{name}\t{n}\t{n % 5}" for name, some in segments_by_system.items() for n in some]
    olga = campaign.users["olga"]
    outside_scores.upload(olga, test_set, file(rows), label="Human", higher_is_better=True)
    work()


@pytest.fixture
def reinstated(entered):
    """The leader missed a correction, and the job that makes up for that has not run yet."""
    path = entered.first.get_absolute_url() + "disqualify"
    entered.post("olga", path, reason="Late")
    drop(entered, "3")
    work()
    entered.post("olga", path, action="reinstate")
    return entered


def test_findings_wait_for_an_entry_that_was_reinstated_after_a_correction(reinstated):
    assert "still being scored" in said(reinstated.post("olga", PUBLISH))
    assert reinstated.api("olga", "post", "/mt/findings").status_code == 422
    assert digest(reinstated) is None and "data-refreshing" in reinstated.page(PUBLISH, "olga")
    assert not Publication.objects.exists()
    work()
    assert names(publish(reinstated)["test_sets"][0]["rankings"]) == [EVERYONE] * 2


def test_a_failed_job_is_named_as_what_the_findings_wait_for(reinstated):
    Job.objects.filter(kind=Job.Kind.SCORE).update(state=Job.State.DONE)  # as if never asked for
    Job.objects.filter(kind=Job.Kind.RANK).update(state=Job.State.FAILED)
    assert "Version 2 of en-de is not complete. Try its failed jobs" in preview(reinstated)
    Job.objects.filter(kind=Job.Kind.SCORE, target=reinstated.first.pk).update(state="failed")
    assert f"entry no. {reinstated.first.pk} of en-de could not be scored" in preview(reinstated)


def test_a_correction_in_the_middle_of_publishing_empties_no_test_set(entered, monkeypatch):
    official = entries.official

    def correct_meanwhile(test_set):
        monkeypatch.setattr(entries, "official", official)
        drop(entered, "3")
        return official(test_set)

    monkeypatch.setattr(entries, "official", correct_meanwhile)
    entered.post("olga", PUBLISH)
    work(Job.Kind.PUBLISH)
    assert entered.test_set.version.number == 2
    assert names(Publication.objects.get().results["test_sets"][0]["rankings"]) == [EVERYONE] * 2


@pytest.mark.parametrize("change", ["withdraw", "correct", "split", "enter"])
def test_nothing_is_published_but_what_the_preview_showed(entered, change):
    entered.set(board="part", results_at=hours(-1))
    seen = digest(entered)
    if change == "withdraw":
        entered.post("olga", entered.baseline.get_absolute_url() + "withdraw")
    elif change == "correct":
        drop(entered, "3")
    elif change == "split":
        entered.set(final_on_whole=True)
    else:
        entered.submit("olga", "Another")
    work()
    assert "has changed since" in said(entered.post("olga", PUBLISH, previewed=seen))
    assert not Publication.objects.exists()
    assert publish(entered)


def test_publishing_twice_gives_one_number(entered):
    rate(entered, entered.test_set, Aurora=range(1, 50), Borealis=range(60, 99))
    seen = digest(entered)
    for _ in range(2):
        for _ in range(2):
            entered.post("olga", PUBLISH, previewed=seen)
        work()
    assert Publication.objects.count() == 1
    assert "Findings no. 1 already hold all of this" in preview(entered) and not digest(entered)


def test_findings_that_were_frozen_with_a_system_missing_get_a_successor(entered):
    results = publish(entered)
    del results["test_sets"][0]["rankings"][1]["systems"][0]
    Publication.objects.update(results=results)
    assert names(publish(entered)["test_sets"][0]["rankings"]) == [EVERYONE] * 2
    assert Publication.objects.get(number=1).results == results


def test_a_waiting_plan_that_lacks_scores_is_not_frozen(reinstated):
    plan = asdict(FindingsPreview(reinstated.phase).plan)
    waiting = reinstated.task.publications.create(phase=reinstated.phase, number=1, plan_json=plan)
    queue.request(Job.Kind.PUBLISH, waiting.pk)
    work(Job.Kind.PUBLISH)
    assert "“Aurora” has no scores for version 2" in reinstated.page("/findings/mt/1/", "olga")
    work()
    assert names(publish(reinstated)["test_sets"][0]["rankings"]) == [EVERYONE] * 2
    assert Publication.objects.count() == 1


def test_a_part_without_segments_is_refused_before_it_takes_a_number(entered):
    entered.set(board="part", results_at=hours(-1))
    hidden = ScoredPart.of(entered.test_set.version, "hidden").positions + 1
    drop(entered, " ".join(map(str, hidden)))
    work()
    assert "hidden part of en-de has no scored segment" in said(entered.post("olga", PUBLISH))
    assert not Publication.objects.exists()


def test_the_preview_says_what_is_in_and_why_the_rest_is_not(entered):
    entered.submit("ada", "Newer", 0.3, seed=7)
    gone = entered.submit("eve", "Gone")
    entered.post("eve", gone.get_absolute_url() + "withdraw")
    entered.post("olga", entered.second.get_absolute_url() + "disqualify", reason="<b>Late</b>")
    rate(entered, entered.test_set, Newer=range(1, 50))
    broken = entered.submit("bob", "Broken", 0.5)
    Job.objects.filter(kind=Job.Kind.SCORE, target=broken.pk).update(state=Job.State.FAILED)
    included, left_out = preview(entered).split("Left out: 3")
    assert "In the findings: 2 systems Weak (baseline) Newer (Alpha Lab)" in included
    assert "primary entries only, which leaves out 1 entry." in included
    assert "The ranking by Human leaves out those without its scores: Weak." in included
    assert "Borealis (Beta Works) Disqualified: <b>Late</b>" in left_out
    assert "Gone (eve) Withdrawn." in left_out
    assert "Broken (Beta Works) It could not be scored." in left_out
    rankings = publish(entered)["test_sets"][0]["rankings"]
    assert names(rankings) == [{"Weak", "Newer"}, {"Weak", "Newer"}, {"Newer"}]


def test_the_preview_says_whether_the_task_is_still_open(entered):
    assert "still open, and has no deadline" in preview(entered)
    entered.set(deadline=hours(1))
    assert "still open, until" in preview(entered)
    entered.set(deadline=hours(-1))
    assert "Submissions have ended for every team" in preview(entered)
    entered.api("olga", "patch", f"/mt/teams/{entered.beta.pk}", {"extension": hours(1)})
    assert "still open for an extension, until" in preview(entered)


@pytest.fixture
def two_entered(entered):
    entered.other = entered.add_test_set("other")
    entered.submit("ada", "Aurora", 0.3, test_set="other")
    entered.submit("bob", "Borealis", 0.4, test_set="other")
    work()
    return entered


def test_a_test_set_without_entries_is_named_and_leaves_the_overall_table(two_entered):
    two_entered.add_test_set("empty")
    work()
    assert "Alpha Lab" in two_entered.page("/overall/mt/")
    text = preview(two_entered)
    assert "empty It is left out of the findings, because it has no entry" in text
    assert (
        "The mean score over en-de and other, ranked by BLEU, chrF. In the findings: 2 systems"
        in text
    )
    assert "Weak No entry for other." in text
    assert names(publish(two_entered)["overall"]) == [{"Alpha Lab", "Beta Works"}] * 2
    omission = "Left out, for lack of entries: empty."
    assert omission in two_entered.page("/findings/mt/1/")
    download = two_entered.client("olga").get("/findings/mt/1/download").content
    assert omission in zipfile.ZipFile(io.BytesIO(download)).read("README.txt").decode()


@pytest.mark.parametrize(
    ("borealis", "gap", "ranked"),
    [
        (range(1, 40), "There is no overall ranking by Human.", []),
        ([], "without its scores in every test set: Beta Works.", [{"Alpha Lab"}]),
    ],
)
def test_the_preview_foretells_the_overall_rankings(two_entered, borealis, gap, ranked):
    rate(two_entered, two_entered.test_set, Aurora=range(1, 50), Borealis=range(1, 50))
    rate(two_entered, two_entered.other, Aurora=range(1, 50), Borealis=borealis)
    assert gap in preview(two_entered)
    assert names(publish(two_entered)["overall"][2:]) == ranked
    assert "already hold all of this" in preview(two_entered)


def test_the_preview_warns_of_a_flagged_primary(entered):
    entered.send("bob", texts.reference(), "Perfect")
    work()
    assert "“Perfect” of Beta Works is flagged. It equals a reference in 120" in preview(entered)
