"""Uploaded and live scores, AutoRank and rated entries come back from an export."""

import tomllib

import pytest

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import LiveMetric, OutsideScores, Submission, TestSet, Version
from leaderboard.organizing import outside_scores, rated_entries, testset_settings
from leaderboard.organizing.live import changes
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import file, upload, work
from tests.leaderboard.organizing.bundles.samples import load_zip
from tests.leaderboard.organizing.bundles.test_export import export, files_of, import_again
from tests.leaderboard.scorers import PlayedScorer

ODD_NAMES = ["=1+1", 'a, "b"; -c', "Total", "None", "007", "#1"]


def settle(c, path="/mt/test-sets/en-de", **settings):
    response = c.api("olga", "patch", path, settings)
    assert response.status_code == 200, response.content
    work()


def send_scores(c, steps, task="mt", test_set="en-de", segments=range(1, 121), **fields):
    """Upload scores that stand for up to three paragraphs, so that few means are round."""
    rows = [
        f"{system}\t{n}\t{n * step % 11 / 7}\t{1 + n % 3}"
        for system, step in steps.items()
        for n in segments
    ]
    scores = upload(["system\tsegment\tscore\tparagraphs", *rows], "scores.tsv")
    fields = {"label": "People", "higher_is_better": True, "test_set": test_set} | fields
    response = c.api("olga", "post", f"/{task}/outside-scores", file=scores, **fields)
    assert response.status_code in (200, 201), response.content
    work()
    return response.json()


def numbers(c, path, **query):
    """All that the rankings at this path say, apart from names and ids."""
    return [
        (
            ranking["label"],
            ranking["higher_is_better"],
            [
                (one["score"], one["ci"], one["rank"], one["rated_only"])
                for one in ranking["systems"]
            ],
            sorted(pair["p"] for pair in ranking["pairs"]),
        )
        for ranking in c.api("olga", "get", f"{path}/ranking", **query).json()["rankings"]
    ]


def listed(c, task="mt"):
    data = c.api("olga", "get", f"/{task}/export").getvalue()
    return tomllib.loads(files_of(data)["task.toml"])["test_sets"][0]


def test_all_kinds_of_metric_and_entry_give_the_same_rankings(entered):
    c, olga = entered, entered.users["olga"]
    c.set(board="part")
    settle(c, average="domains", resamples=200)
    rated_entries.add(olga, c.test_set, "refA", rated_entries.reference_text(c.test_set, 1))
    steps = {"Aurora": 2, "Borealis": 3, "Weak": 5, "refA": 7, "refB": 4}
    send_scores(c, steps, unknown="add", choices='{"metrics": {"": {"by_people": true}}}')
    send_scores(c, {"Weak": 6}, segments=range(30, 60))
    once_scored = c.submit("olga", "Human, it turned out", 0.05)
    scorer = PlayedScorer(c)
    scorer.score_all()
    scorer.leave()
    rated_entries.mark(olga, once_scored)
    c.submit("bob", "Waiting", 0.4)
    settle(c, metrics=["autorank", "judge", "bleu", "people"], autorank=["people", "bleu", "judge"])
    corrections.set_scored(olga, c.test_set, "4-6", scored=False)
    work()

    files = files_of(export(c))
    assert files["rated-outputs/en-de/refA.txt"].splitlines() == texts.reference()
    assert not [path for path in files if "ref" in path and path.startswith(("system", "unr"))]
    copy = import_again(c).test_sets.get()
    for part in ("public", "hidden"):
        before = numbers(c, "/mt/test-sets/en-de", part=part)
        sizes = [(label, len(systems)) for label, _, systems, _ in before]
        assert sizes == [("AutoRank", 3), ("Judge", 3), ("BLEU", 4), ("People", 5)]
        assert numbers(c, "/next/test-sets/en-de", part=part) == before
    assert copy.method == c.test_set.method
    assert [one.by_people for one in copy.version.measures] == [False, False, False, True]
    rated = {one.name: one.has_output for one in copy.submissions.filter(rated_only=True)}
    assert rated == {"refA": True, "refB": False, "Human, it turned out": True}

    def rows():
        return [list(model.objects.values()) for model in (Submission, Version, OutsideScores)]

    stored = rows()
    again = load_zip(export(c), slug="next")
    assert not again.adds_anything and not [one for one in again.warnings if "test set" in one]
    assert rows() == stored


def test_the_overall_table_comes_back_with_rated_entries_and_autorank(entered):
    c = entered
    c.add_test_set("other")
    for user, system in (("ada", "Aurora"), ("bob", "Borealis")):
        c.submit(user, system, 0.3, len(system), test_set="other")
    for step, slug in enumerate(("en-de", "other"), 2):
        send_scores(c, {"Aurora": step, "Borealis": 5, "refA": 7}, test_set=slug, unknown="add")
        settle(c, f"/mt/test-sets/{slug}", autorank=["chrf", "people"], resamples=100)
    import_again(c)
    before = numbers(c, "/mt")
    assert [len(systems) for _, _, systems, _ in before] == [2, 2, 3, 2]
    assert numbers(c, "/next") == before


def test_a_test_set_without_references_whose_only_metric_is_live(campaign):
    c, olga = campaign, campaign.users["olga"]
    c.add_test_set("qe", references=[])
    c.submit("ada", "Aurora", 0.2, test_set="qe")
    c.submit("bob", "Borealis", 0.4, test_set="qe")
    PlayedScorer(c, references="none", test_sets=["qe"], higher_is_better=False).score_all()
    changes.correct(olga, LiveMetric.objects.get(), "Kiwi XL", higher_is_better=False)
    settle(c, "/mt/test-sets/qe", metrics=["judge"])
    import_again(c)
    before = numbers(c, "/mt/test-sets/qe")
    assert [(label, len(systems)) for label, _, systems, _ in before] == [("Kiwi XL", 2)]
    assert numbers(c, "/next/test-sets/qe") == before


def test_a_metric_that_ranks_nobody_is_left_out_with_its_autorank(entered):
    PlayedScorer(entered).claim()
    settle(entered, autorank=["bleu", "judge"])
    manifest = files_of(export(entered))["task.toml"]
    assert "also had Judge" in manifest and "also had AutoRank" in manifest
    copy = import_again(entered).test_sets.get()
    assert [measure.name for measure in copy.version.measures] == ["bleu", "chrf"]


def test_a_live_metric_with_the_name_of_a_computed_one_gets_a_number(entered, monkeypatch):
    monkeypatch.setattr("scoring.metrics.plugins.names", lambda: ["judge"])
    PlayedScorer(entered).score_all()
    settle(entered, autorank=["bleu", "judge-live"])
    copy = import_again(entered).test_sets.get()
    assert [one.label for one in copy.version.measures[2:]] == ["Judge (2)", "AutoRank"]
    assert copy.version.measures[-1].parts == ("bleu", "judge-2")


def test_entries_without_a_text_keep_any_name_and_run_no_formula(campaign):
    c = campaign
    ids = [rated_entries.add_without_output(c.users["olga"], c.test_set, n).pk for n in ODD_NAMES]
    send_scores(c, {pk: step for step, pk in enumerate(ids, 2)})
    [table] = [text for path, text in files_of(export(c)).items() if "outside-scores" in path]
    assert "\n=" not in table and "; -" not in table
    import_again(c)
    before, after = (
        c.api("olga", "get", f"/{task}/test-sets/en-de/ranking", metric="people").json()
        for task in ("mt", "next")
    )
    scores = [
        {one["name"]: one["score"] for one in reply["rankings"][0]["systems"]}
        for reply in (before, after)
    ]
    assert scores[0] == scores[1] and sorted(scores[0]) == sorted(ODD_NAMES)


def test_imported_scores_are_added_to_replaced_and_removed_as_uploaded_ones(entered):
    c, olga = entered, entered.users["olga"]
    send_scores(c, {"Weak": 5, "refA": 7}, unknown="add")
    copy = import_again(c).test_sets.get()

    def both(steps, **fields):
        uploads = [send_scores(c, steps, task, **fields)["id"] for task in ("mt", "next")]
        assert numbers(c, "/next/test-sets/en-de") == numbers(c, "/mt/test-sets/en-de")
        return uploads[1]

    at_first = numbers(c, "/next/test-sets/en-de")
    uploads = [both({"Weak": 2}, segments=range(1, 40)), both({"refA": 3}, replace=True)]
    assert len(numbers(c, "/next/test-sets/en-de")[2][2]) == 1
    for pk in uploads:
        assert c.api("olga", "delete", f"/next/outside-scores/{pk}").status_code in (200, 204)
    work()
    assert numbers(c, "/next/test-sets/en-de") == at_first

    testset_settings.change(olga, copy, {}, lambda latest: MetricChoice(["bleu"]), {})
    scores = file(["system\tsegment\tscore", "Weak\t1\t3"])
    copy = TestSet.objects.get(pk=copy.pk)
    outside_scores.upload(olga, copy, scores, label="People", higher_is_better=True)
    work()
    assert [one[0] for one in numbers(c, "/next/test-sets/en-de")[1][2]] == [pytest.approx(3)]
