"""What a new round holds, and what keeps one from opening."""

import re
from dataclasses import replace

import pytest
from django.core.exceptions import ValidationError

from leaderboard.evaluation import new_versions
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Job, Rater, Round, Submission, Task
from leaderboard.organizing import rated_entries
from leaderboard.organizing.corrections import applying
from leaderboard.organizing.corrections.segments import DocumentsUpload, ScoredChange
from leaderboard.organizing.rounds import (
    choosing,
    exposure,
    metric_labels,
    opening,
    planning,
    requests,
)
from scoring.errors import InputError
from tests import texts
from tests.leaderboard.campaign import file, hours, work
from tests.leaderboard.resegmenting.talks import settle
from tests.leaderboard.rounds import open_round


def wanted(campaign, name="Human", criteria=(), test_set=None, **changes):
    test_set = test_set or campaign.test_set
    fields = [{"name": criterion, "description": ""} for criterion in criteria]
    round_ = Round(test_set=test_set, name=name, criteria_fields=fields)
    request = requests.RoundRequest(round_, choosing.primaries(test_set), 30, new_raters=2)
    return replace(request, **changes)


def opened(campaign, **changes):
    request = wanted(campaign, **changes)
    opening.open_round(campaign.users["olga"], request)
    return request.round


def refusal(campaign, **changes):
    before = Round.objects.count(), Rater.objects.count(), Submission.objects.count()
    with pytest.raises((InputError, ValidationError)) as refused:
        opened(campaign, **changes)
    assert (Round.objects.count(), Rater.objects.count(), Submission.objects.count()) == before
    return str(refused.value)


def correct(campaign, correction):
    applying.apply(campaign.users["olga"], campaign.test_set, correction)


def test_a_round_holds_each_systems_text_and_is_logged(entered):
    round_ = opened(entered)
    output = texts.output(0.2, seed=1)
    for passage in round_.passages.all():
        assert passage.sources == [texts.sources()[at] for at in passage.positions]
        assert passage.outputs[str(entered.first.pk)] == [output[at] for at in passage.positions]
        assert len(passage.outputs) == 3 and passage.sources_before == passage.sources_after == []
    line = "Opened the round of rating “Human”: 3 systems, 30 segments and 2 raters."
    assert entered.task.events.filter(text=line, public=False).count() == 1


def test_a_run_has_the_nearest_scored_segments_of_its_own_document(entered):
    correct(entered, DocumentsUpload(file(["a"] * 60 + ["b"] * 60)))
    correct(entered, ScoredChange("61-70", scored=False))
    passages = {one.positions[0]: one for one in opened(entered, segments=500).passages.all()}
    sources = texts.sources()
    assert (passages[20].sources_before, passages[20].sources_after) == (
        sources[10:20],
        sources[30:40],
    )
    assert passages[50].sources_after == passages[70].sources_before == []
    assert 60 not in passages


def test_bad_requests_are_refused_with_their_cause(entered, monkeypatch):
    olga, first = entered.users["olga"], entered.first
    textless = rated_entries.add_without_output(olga, entered.test_set, "refB")
    entered.add_test_set("other")
    elsewhere = entered.submit("bob", "Far", test_set="other")
    gone, derived = entered.submit("bob", "Gone", seed=7), entered.submit("olga", "Mix", seed=8)
    Submission.objects.filter(pk=gone.pk).update(withdrawn=True)
    Submission.objects.filter(pk=derived.pk).update(derived=True)
    broken = entered.submit("bob", "Broken", seed=9)
    Job.objects.filter(kind__in=Job.SCORING_KINDS, target=broken.pk).update(state="failed")
    revoked = entered.task.raters.create(name="Rita")
    open_round(entered, "Pilot", [first, entered.second], criteria_fields=[{"name": "Style"}])
    monkeypatch.setattr(requests, "MOST_SCORES", 500)
    for changes, cause in [
        ({"submissions": [first]}, "at least two systems"),
        ({"submissions": [first, first]}, "is there twice"),
        ({"submissions": [first] * 101}, "100 systems at most"),
        ({"submissions": [first, textless]}, "has no text to rate"),
        ({"submissions": [first, elsewhere]}, f"has no entry no. {elsewhere.pk}"),
        ({"submissions": [first, gone]}, "no longer in the running"),
        ({"submissions": [first, derived]}, "The consensus cannot be rated"),
        ({"submissions": [first, broken]}, "has failed, so no ranking"),
        ({"reference": 2}, "has no reference 2"),
        ({"segments": 0}, "from 1 to 10,000 segments"),
        ({"segments": 999, "criteria": "ab"}, "720 scores to give.*83 segments at most"),
        ({"new_raters": 0, "reference": 1}, "at least one rater"),
        ({"new_raters": 201}, "can have 200 raters"),
        ({"earlier_raters": [revoked]}, "“Rita” has no link"),
        ({"name": "BLEU"}, "another metric of en-de"),
        ({"name": "TER"}, "a metric that the site computes"),
        ({"name": "AutoRank"}, "a metric that the site computes"),
        ({"name": "pilot"}, "another round of en-de"),
        ({"name": "Pilot style"}, "a metric of the round “Pilot”"),
        ({"name": "?!"}, "needs a letter or a digit"),
        ({"name": "a\x07"}, "control character"),
        ({"name": "x" * 55, "criteria": ["Fluency"]}, "60 characters at most"),
        ({"criteria": ["Fluency", "fluency!"]}, "is there twice"),
        ({"criteria": ["Fluency", ""]}, "Criterion 2 needs a name"),
        ({"criteria": ["Style: tone"]}, "holds a colon"),
        ({"criteria": ["x" * 31]}, "more than 30 characters"),
        ({"criteria": "abcdefghi"}, "8 criteria at most"),
    ]:
        assert re.search(cause, refusal(entered, **changes)), changes
    Task.objects.update(archived=True)
    assert "archived" in refusal(entered)


def test_no_round_opens_without_a_passage(campaign):
    canaries = [f"CANARY GUID {number}" for number in range(120)]
    test_set = campaign.add_test_set("marked", sources=canaries)
    campaign.submit("ada", "Aurora", test_set="marked")
    assert "No segment is left" in refusal(campaign, test_set=test_set, reference=1)


def test_the_label_of_a_renamed_metric_is_taken_too(entered):
    version = entered.test_set.version
    bleu, chrf = version.measures
    new_versions.rewrite_measures(version, [bleu, replace(chrf, label="Judge")])
    assert "another metric of en-de" in refusal(entered, name="judge")


def test_an_entry_that_is_not_cut_yet_is_named(entered):
    settle(entered, resegment=True)
    entered.submit("bob", "Uncut", seed=9)
    assert re.search("“Uncut”.* has not been resegmented yet", refusal(entered))
    work()
    assert any(
        "were cut" in one for one in exposure.secrets_shown(planning.prepare(wanted(entered)))
    )


def test_a_round_is_not_in_its_own_way_but_gives_the_next_another_name(entered):
    metric_labels.require_free(opened(entered))
    assert metric_labels.free_name(Round(test_set=entered.test_set), "Human") == "Human 2"


def test_only_the_hidden_part_is_drawn_once_nobody_can_submit(entered):
    entered.set(board="part", deadline=hours(1), results_at=hours(5))
    hidden = set(ScoredPart.of(entered.test_set.version, "hidden").positions.tolist())
    assert set(planning.prepare(wanted(entered, segments=500)).positions) == set(range(120))
    entered.set(deadline=hours(-1))
    assert set(planning.prepare(wanted(entered, segments=500)).positions) == hidden
    entered.phase.extensions.create(team=entered.alpha, until=hours(1))
    assert set(planning.prepare(wanted(entered, segments=500)).positions) == set(range(120))


def test_a_reference_becomes_an_entry_when_the_round_opens_and_only_once(entered):
    entered.submit("olga", "human reference", seed=5)
    planning.prepare(wanted(entered, reference=1))
    assert not Submission.objects.filter(rated_only=True).exists()
    round_ = opened(entered, submissions=[entered.first], reference=1)
    entry = Submission.objects.get(rated_only=True)
    assert entry.name == "Human reference (2)"
    passage = round_.passages.first()
    assert passage.outputs.keys() == {str(entry.pk), str(entered.first.pk)}
    assert passage.outputs[str(entry.pk)] == [texts.reference()[at] for at in passage.positions]

    assert entry in opened(entered, name="Again", reference=1).submissions.all()
    assert entry not in opened(entered, name="Without").submissions.all()
    assert "at least two" in refusal(entered, name="Alone", submissions=[entry], reference=1)


def test_no_segment_is_drawn_that_the_reference_leaves_blank(campaign):
    partial = texts.reference(seed=1)[:30] + [""] * 90
    test_set = campaign.add_test_set("two", references=[texts.reference(), partial])
    campaign.submit("ada", "Aurora", test_set="two")
    plan = planning.prepare(wanted(campaign, test_set=test_set, reference=2, segments=60))
    assert plan.positions == list(range(30))


@pytest.mark.parametrize("change", ["correction", "withdrawal", "twin"])
def test_what_happens_while_the_text_is_read_is_noticed(entered, monkeypatch, change):
    prepare = planning.prepare

    def overtaken(request):
        monkeypatch.setattr(planning, "prepare", prepare)
        plan = prepare(request)
        if change == "correction":
            correct(entered, ScoredChange("1-60", scored=False))
        elif change == "withdrawal":
            Submission.objects.filter(pk=entered.first.pk).update(withdrawn=True)
        else:
            opened(entered, form_key="key")
        return plan

    monkeypatch.setattr(planning, "prepare", overtaken)
    if change == "withdrawal":
        assert "no longer in the running" in refusal(entered)
        return
    round_ = opened(entered, form_key="key")
    assert Round.objects.get() == round_ and Rater.objects.count() == 2
    assert (round_.passages.first().positions[0] >= 60) == (change == "correction")


def test_the_secrets_that_raters_see_follow_what_is_public(entered):
    def secrets(**changes):
        return " ".join(exposure.secrets_shown(planning.prepare(wanted(entered, **changes))))

    assert secrets() == "The outputs of 2 teams and 1 baseline, without names."
    assert "A human reference, as one of the outputs. Teams can still" in secrets(reference=1)
    entered.set(releases_data=True)
    assert secrets(reference=1) == ""
    entered.set(terms="Be fair.")
    assert "only those who take part" in secrets() and "The outputs" in secrets()
    entered.set(opens_at=hours(1))
    assert "which is not out yet" in secrets()
