import pytest

import scoring
from leaderboard.evaluation import arrays, rankings
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.organizing import outside_scores
from tests import texts
from tests.leaderboard.campaign import file, hours, work

PAGE = "/tasks/mt/en-de/"


def test_the_site_ranks_as_the_library_does(entered):
    systems = {
        str(entry.pk): entry.output.segments
        for entry in (entered.first, entered.second, entered.baseline)
    }
    documents = [line.split("\t")[1] for line in texts.documents()]
    expected = scoring.rank(systems, [texts.reference()], "bleu", documents=documents).as_dict()
    found = entered.rankings()[0]
    assert [s["group"] for s in found["systems"]] == [1, 1, 2]
    for key, fields in (("systems", "id score ci rank"), ("pairs", "a_id b_id delta wins ties p")):
        for ours, theirs in zip(found[key], expected[key], strict=True):
            assert [ours[f] for f in fields.split()] == [theirs[f] for f in fields.split()]


def test_lower_is_better_for_ter(campaign):
    campaign.add_test_set("ter", metrics=["ter"])
    for name, errors in (("bad", 0.6), ("good", 0.1)):
        campaign.submit("olga", name, errors, test_set="ter")
    [ranking] = campaign.rankings(test_set="ter")
    assert [s["name"] for s in ranking["systems"]] == ["good", "bad"]
    assert ranking["pairs"][0]["delta"] > 0
    assert "lower is better" in campaign.page("/tasks/mt/ter/")


def test_the_live_board_uses_whole_documents_and_the_final_one_the_rest(entered):
    entered.set(board="part", results_at=hours(1))
    public = ScoredPart.of(entered.test_set.version, "public").mask
    assert public.sum() == 36 and (public.reshape(-1, 3).sum(axis=1) % 3 == 0).all()
    assert public[:30].any() and public[-30:].any()

    def expected(mask):
        output, reference = (
            [line for line, kept in zip(side, mask, strict=True) if kept]
            for side in (texts.output(0.6), texts.reference())
        )
        return scoring.score(output, [reference], "bleu").score

    assert entered.rankings()[0]["systems"][-1]["score"] == expected(public)
    entered.post("olga", "/manage/mt/reveal")
    assert entered.rankings()[0]["systems"][-1]["score"] == expected(~public)
    entered.set(final_on_whole=True)
    assert entered.rankings()[0]["systems"][-1]["score"] == expected(public | ~public)


def test_a_change_of_method_after_the_opening_is_shown_to_all(entered):
    entered.api("olga", "patch", "/mt/test-sets/en-de", {"alpha": 0.01, "seed": 0})
    assert entered.rankings()[0]["method"]["seed"] == 0
    assert "Changed alpha from 0.05 to 0.01, seed from 12345 to 0." in entered.page(PAGE)


@pytest.mark.parametrize("words", [5000, 40_000])
def test_long_segments_score_as_in_the_library(campaign, words):
    reference, output = (["a b " * words] * 120, ["a b c " * (words // 2)] * 120)
    reference[3:], output[3:] = texts.reference()[3:], texts.output(0.2)[3:]
    campaign.add_test_set("long", references=[reference])
    campaign.send("ada", output, test_set="long")
    for ranking in campaign.rankings(test_set="long"):
        expected = scoring.rank({"a": output}, [reference], ranking["metric"]).systems[0].score
        assert ranking["systems"][0]["score"] == pytest.approx(expected, abs=1e-9)


def unpacked_by(job, monkeypatch):
    """Return how many stored arrays the job reads."""
    calls, unpack = [], arrays.unpack
    with monkeypatch.context() as patch:
        patch.setattr(arrays, "unpack", lambda npy: calls.append(npy) or unpack(npy))
        job()
    return len(calls)


def test_a_rebuild_reads_each_array_once_and_none_that_it_does_not_need(entered, monkeypatch):
    def rebuild():
        rankings.rebuild(entered.test_set.pk, lambda share: None)

    assert unpacked_by(rebuild, monkeypatch) == 0
    rows = [f"{name}\t{n}\t{n % 7}" for name in ("Aurora", "Borealis") for n in range(1, 121)]
    olga = entered.users["olga"]
    outside_scores.upload(olga, entered.test_set, file(rows), label="H", higher_is_better=True)
    work()
    entered.test_set.version.rankings.filter(metric="h").delete()
    assert unpacked_by(rebuild, monkeypatch) == 2
