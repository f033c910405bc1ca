"""When an entry is cut, by which worker, and what corrections do to the cut."""

from leaderboard.evaluation import cutting
from leaderboard.jobs.lease import Lease
from leaderboard.models import Cut, Job, Output, Screening
from leaderboard.results import status
from scoring.errors import InputError
from scoring.metrics.ter import Ter
from scoring.resegmentation import Resegmenter
from tests import texts
from tests.leaderboard.campaign import upload, work
from tests.leaderboard.resegmenting.talks import (
    TEST_SET,
    by_document,
    correct,
    enter,
    scored_text,
    scores,
    send,
    settle,
)
from tests.leaderboard.scorers import PlayedScorer

REFERENCE = texts.reference()


def state(campaign, entry):
    return status.standing(campaign.role("ada"), entry).state


def test_fast_metrics_slow_metrics_and_scorers_share_one_cut(talks, cuts_made, monkeypatch):
    monkeypatch.setattr(Ter, "slow", True)
    settle(talks, metrics=["bleu", "ter"])
    scorer = PlayedScorer(talks)
    entry = enter(talks)
    assert scorer.claim() is None, "it has no text for a scorer yet"
    work()
    assert Job.objects.get(kind=Job.Kind.SCORE_SLOW).state == Job.State.DONE
    assert [one["output"] for one in scorer.score_all()] == [REFERENCE]
    rankings = talks.rankings()
    assert [one["systems"][0]["score"] for one in rankings[1:]] == [0, 1]
    assert all(one["signature"].endswith("|resegment:word") for one in rankings)
    assert len(cuts_made) == entry.cuts.count() == 1


def test_an_entry_that_only_a_scorer_scores_is_cut_again_and_scored_again(talks):
    scorer = PlayedScorer(talks, references="none")
    scorer.claim()
    settle(talks, metrics=["judge"])
    enter(talks)
    work()
    assert len(scorer.score_all()) == 1
    correct(talks, "patch", "/segments", {"numbers": "2"})
    assert scorer.claim() is None
    moved = f"{REFERENCE[1].split()[-1]} {REFERENCE[2]}"
    shortened = REFERENCE[1].rpartition(" ")[0]
    correct(talks, "patch", "/references/1", {"segment": 2, "text": shortened})
    correct(talks, "patch", "/references/1", {"segment": 3, "text": moved})
    assert scorer.claim()["output"][:2] == [REFERENCE[0], moved]


def test_a_long_cut_goes_to_the_slow_queue_and_others_pass_it(talks, cuts_made, monkeypatch):
    quick = enter(talks, name="Quick", by="bob")
    work(Job.Kind.CUT)
    monkeypatch.setattr(cutting, "MOST_FAST_STEPS", 1000)
    entry = enter(talks)
    work(*Job.FAST_KINDS)
    assert len(cuts_made) == 1 and state(talks, entry) == "queued"
    assert state(talks, quick) == "ranked"
    assert Job.objects.get(state=Job.State.WAITING).queue == "slow"
    assert scores(talks) == {"Own": 100, "Quick": 100} and len(cuts_made) == 2


def test_a_failed_cut_fails_the_entry_in_secret_and_can_be_tried_again(talks, monkeypatch):
    def refuse(self, texts):
        raise InputError("It quotes geheim1.")

    entry = enter(talks)
    with monkeypatch.context() as patch:
        patch.setattr(Resegmenter, "cut", refuse)
        work()
    own = talks.page(entry.get_absolute_url(), "ada")
    assert state(talks, entry) == "failed" and "uses no quota" in own and "quotes" not in own
    assert "quotes" in talks.page(entry.get_absolute_url(), "olga")
    talks.post("olga", "/manage/mt/test-sets/en-de/", action="retry")
    assert scores(talks) == {"Own": 100}


def test_a_failed_cut_is_forgotten_once_the_entry_needs_none(talks):
    send(talks, REFERENCE)
    Job.objects.filter(kind=Job.Kind.CUT).update(state=Job.State.FAILED)
    settle(talks, resegment=False)
    assert scores(talks) == {"Own": 100} and not Job.objects.filter(state=Job.State.FAILED).exists()


def test_a_correction_during_a_cut_has_the_entry_cut_again(talks):
    entry = enter(talks)
    lease = Lease.claim(Job.objects.get(kind=Job.Kind.CUT).pk)
    store = cutting.cut_if_quick(entry.pk, lease.report)
    first, rest = REFERENCE[1].split(" ", 1)
    corrected = [f"{REFERENCE[0]} {first}", rest, *REFERENCE[2:]]
    correct(talks, "post", "/references", file=upload(corrected), replaces=1)
    lease.finish(store)
    assert scores(talks) == {"Own": 100} and scored_text(talks, entry) == corrected


def test_a_dropped_segment_takes_its_words_along_with_no_new_cut(talks, cuts_made):
    entry = enter(talks)
    work()
    correct(talks, "patch", "/segments", {"numbers": "2, 4-6"})
    assert scored_text(talks, entry) == [REFERENCE[0], REFERENCE[2], *REFERENCE[6:]]
    assert scores(talks) == {"Own": 100} and len(cuts_made) == 1


def test_a_corrected_reference_is_cut_to_and_going_back_finds_the_old_cut(talks, cuts_made):
    entry = enter(talks)
    work()
    first, rest = REFERENCE[1].split(" ", 1)
    corrected = [f"{REFERENCE[0]} {first}", rest, *REFERENCE[2:]]
    correct(talks, "post", "/references", file=upload(corrected), replaces=1)
    assert scored_text(talks, entry) == corrected and scores(talks) == {"Own": 100}
    correct(talks, "post", "/versions/2/restore", {})
    assert scored_text(talks, entry) == REFERENCE and len(cuts_made) == 2


def test_a_moved_boundary_suits_outputs_for_its_old_place_and_for_its_new(talks):
    as_listed = enter(talks)
    lines = [" ".join(REFERENCE[:4]), " ".join(REFERENCE[4:6]), *by_document(REFERENCE)[2:]]
    send(talks, lines, "Heard it right", "bob")
    assert scores(talks)["Heard it right"] < 100
    documents = texts.documents()
    documents[3] = documents[2]
    correct(talks, "post", "/documents", file=upload(documents))
    assert scores(talks) == {"Own": 100, "Heard it right": 100}
    correct(talks, "post", "/documents/remove", {})
    assert scored_text(talks, as_listed) == REFERENCE


def test_entries_wait_uncut_for_the_first_reference(talks):
    correct(talks, "post", "/references/1/remove", {"based_on": 2})
    entry = enter(talks)
    work()
    assert state(talks, entry) == "received" and not Cut.objects.exists()
    correct(talks, "post", "/references", file=upload(REFERENCE))
    assert scores(talks) == {"Own": 100}
    assert Screening.objects.get().copied == 120


def test_a_withdrawn_entry_is_cut_once_it_is_back(talks):
    entry = enter(talks)
    path = f"{TEST_SET}/submissions/{entry.pk}/withdraw"
    talks.api("ada", "post", path)
    correct(talks, "patch", "/references/1", {"segment": 1, "text": REFERENCE[0].upper()})
    talks.api("ada", "delete", path)
    assert list(scores(talks)) == ["Own"] and entry.cuts.count() == 2


def test_an_entry_that_is_too_long_keeps_its_segments_when_it_is_turned_on(campaign):
    send(campaign, ["a " * 100_001, *REFERENCE[1:]])
    before = scores(campaign)
    settle(campaign, resegment=True)
    assert campaign.test_set.shown_version.resegment and scores(campaign) == before


def test_a_reference_that_is_an_output_by_document_is_noticed(talks):
    output = texts.output(0.5)
    enter(talks, output)
    report = correct(talks, "post", "/references", file=upload(output), dry_run=True)
    assert "equals the output of “Own” (Alpha Lab) in 40 of 40 documents" in str(report)


def test_deleting_the_test_set_leaves_no_cut_and_no_job(talks):
    enter(talks)
    work()
    assert talks.api("olga", "delete", f"{TEST_SET}?confirm=en-de").status_code == 204
    assert not Cut.objects.exists() and not Output.objects.exists()
    assert not Job.objects.filter(kind__in=Job.SCORING_KINDS).exists()
