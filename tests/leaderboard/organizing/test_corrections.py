import pytest

import scoring
from leaderboard.jobs.lease import Lease
from leaderboard.models import Job
from leaderboard.worker.work import WORK
from scoring.errors import InputError
from tests import texts
from tests.leaderboard.campaign import upload, work

PATH = "/manage/mt/test-sets/en-de/corrections/"


def correct(campaign, action, **fields):
    return campaign.post(
        "olga", PATH, action=action, **{f"{action}-{k}": v for k, v in fields.items()}
    )


def weak(campaign, **query):
    return next(s for s in campaign.rankings(**query)[0]["systems"] if s["name"] == "Weak")["score"]


def bleu(references, keep=slice(None)):
    return scoring.score(texts.output(0.6)[keep], [r[keep] for r in references], "bleu").score


def test_a_new_reference_rescores_everything_and_the_old_version_stays(entered):
    before = weak(entered)
    correct(entered, "upload", file=upload(texts.output(0.6)), replaces=1, reason="Wrong file")
    assert weak(entered) == pytest.approx(100) and weak(entered, version=1) == before
    page = entered.page("/tasks/mt/en-de/versions/")
    assert "Replaced reference 1. Wrong file" in page and "3 → 1" in page
    assert "Version 2: Replaced reference 1." in entered.page("/manage/mt/log/", "olga")


def test_a_second_reference_can_be_added(entered):
    correct(entered, "upload", file=upload(texts.output(0.6, seed=9)))
    assert weak(entered) == bleu([texts.reference(), texts.output(0.6, seed=9)])
    assert "nrefs:2" in entered.rankings()[0]["signature"]


def test_one_segment_can_be_corrected(entered):
    correct(entered, "edit", reference=1, segment=2, wording=texts.output(0.6)[1])
    expected = texts.reference()
    expected[1] = texts.output(0.6)[1]
    assert weak(entered) == bleu([expected])


def test_dropped_segments_stay_in_the_source_and_in_outputs(entered):
    correct(entered, "drop", numbers="1, 2-20")
    assert weak(entered) == bleu([texts.reference()], slice(20, None))
    assert entered.page("/tasks/mt/en-de/source").splitlines() == texts.sources()
    entered.submit("ada", "Still 120 lines")


@pytest.mark.parametrize(
    ("action", "fields", "cause"),
    [
        ("drop", {"numbers": "121"}, "out of range"),
        ("drop", {"numbers": "1-120"}, "No segment would be left"),
        ("drop", {"numbers": "seven"}, "not a segment number"),
        ("edit", {"reference": 1, "segment": 500, "wording": "x"}, "no segment 500"),
        ("edit", {"reference": 1, "segment": 1, "wording": texts.reference()[0]}, "change nothing"),
        ("upload", {"file": ["too short"]}, "120"),
    ],
)
def test_a_bad_correction_makes_no_version(entered, action, fields, cause):
    fields = {key: upload(value) if key == "file" else value for key, value in fields.items()}
    assert cause in correct(entered, action, **fields).text
    assert entered.test_set.version.number == 1


def test_a_metric_can_be_added_and_made_official(entered):
    entered.api("olga", "patch", "/mt/test-sets/en-de", {"metrics": ["rougeL", "bleu"]})
    found = [(ranking["metric"], len(ranking["systems"])) for ranking in entered.rankings()]
    assert found == [("rougeL", 3), ("bleu", 3)]


def test_a_ranking_never_mixes_versions(entered):
    path = "/mt/test-sets/en-de/ranking"
    before = entered.api(None, "get", path).json()
    correct(entered, "upload", file=upload(texts.output(0.6)), replaces=1)
    for done in range(3):
        work("rank")
        assert entered.api(None, "get", path).json() == before
        assert f"version: {done} of 3" in entered.page("/tasks/mt/en-de/versions/")
        lease = Lease.claim(Job.objects.filter(kind="score", state="waiting").first().pk)
        lease.finish(WORK["score"](lease.job.target, lambda share: None))
    assert entered.names()[0] == "Weak"


def test_a_failed_rescoring_keeps_the_old_ranking_up_and_says_so(entered, monkeypatch):
    def refuse(*_):
        raise InputError("Out of time")

    before = entered.rankings()
    with monkeypatch.context() as patch:
        patch.setitem(WORK, "score", refuse)
        correct(entered, "upload", file=upload(texts.output(0.6)), replaces=1)
        assert entered.rankings() == before
    assert "waits for the organizers" in entered.page("/tasks/mt/en-de/")
    entered.post("olga", "/manage/mt/test-sets/en-de/", action="retry")
    assert entered.names()[0] == "Weak"


def test_an_old_version_keeps_the_primary_entries_that_it_had(entered):
    correct(entered, "drop", numbers="1")
    entered.submit("ada", "After the correction")
    assert "Aurora" in entered.names(version=1, primary=1)
    assert "Aurora" not in entered.names(primary=1)


def test_a_change_of_metrics_computes_only_what_is_new(entered, monkeypatch):
    monkeypatch.setattr("leaderboard.evaluation.statistics._index", None)
    entered.api("olga", "patch", "/mt/test-sets/en-de", {"metrics": ["chrf", "bleu"]})
    assert [(r["metric"], len(r["systems"])) for r in entered.rankings()] == [
        ("chrf", 3),
        ("bleu", 3),
    ]
