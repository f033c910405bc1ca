"""AutoRank on the site: choosing it, what its constants rest on, and all that shows it."""

import csv
import io
import re

import numpy as np
import pytest

from leaderboard.evaluation import arrays, new_versions, rankings
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.models import Job, OutsideScores, Publication, Submission, TestSet
from leaderboard.organizing import overall_rules
from leaderboard.organizing.corrections import applying
from leaderboard.organizing.corrections.metrics import GoingBack, ScoresRemoval
from leaderboard.organizing.findings import planning
from leaderboard.organizing.findings.results import FindingsResults
from leaderboard.results.visible import RankingQuery
from leaderboard.web.presenters import comparisons
from scoring.errors import InputError
from scoring.metrics.mean import Mean
from tests import texts
from tests.leaderboard.campaign import errors, hours, work
from tests.leaderboard.web.open_forms import OpenForm
from tests.leaderboard.web.reading import column, main_text
from tests.scoring.inference.test_autorank import by_the_formula

BOARD, API = "/tasks/mt/en-de/", "/mt/test-sets/en-de"
SETTINGS = "/manage/mt/test-sets/en-de/settings/"
OFFICIAL = {"metrics": ["autorank", "bleu", "chrf"]}


def change(campaign, path=API, **body):
    response = campaign.api("olga", "patch", path, body)
    work()
    return response


def settings_form(campaign):
    return OpenForm(campaign.client("olga"), SETTINGS)


def measures(slug="en-de"):
    return {one.name: one.parts for one in TestSet.objects.get(slug=slug).version.measures}


def table_of(mean, seed):
    return np.column_stack([np.random.default_rng(seed).normal(mean, 1, 120), np.ones(120)])


def add_scores(campaign, label="MQM", **means):
    """Give the entries of these names outside scores, in which lower is better."""
    test_set = campaign.test_set
    tables = {
        test_set.submissions.get(name=name).pk: table_of(mean, seed)
        for seed, (name, mean) in enumerate(means.items())
    }
    measure, rows = Outside.prepare(Mean(label.lower(), label, False), tables)
    OutsideScores.objects.bulk_create(rows)
    new_versions.add_measures(test_set.version, [measure])
    rankings.request(test_set)


def assert_rests_on_what_is_shown(found):
    """The AutoRank among these rankings follows from the others, and so tells nothing more."""
    by_metric = {ranking["metric"]: ranking for ranking in found}
    systems, signed = by_metric["autorank"]["systems"], []
    for part in by_metric["autorank"]["parts"]:
        own = {one["id"]: one["score"] for one in by_metric[part["metric"]]["systems"]}
        scores = np.array([own[system["id"]] for system in systems])
        assert [one["parts"][part["metric"]] for one in systems] == pytest.approx(scores)
        signed.append(scores if part["higher_is_better"] else -scores)
    assert [system["score"] for system in systems] == pytest.approx(by_the_formula(signed))
    return [system["name"] for system in systems]


def test_it_stays_folded_away_until_it_is_chosen_and_can_be_removed(campaign):
    assert "<summary>AutoRank</summary>" in campaign.page(SETTINGS, "olga")
    assert "AutoRank" not in campaign.page(BOARD, "olga")
    settings_form(campaign).send(autorank=["bleu", "chrf"], official="autorank")
    assert measures() == {"autorank": ("bleu", "chrf"), "bleu": (), "chrf": ()}
    assert "AutoRank combines BLEU and chrF" in campaign.test_set.version.note

    settings_form(campaign).send(title="Another")
    assert campaign.test_set.version.number == 2
    settings_form(campaign).send(autorank=None, official="chrf")
    assert list(measures()) == ["chrf", "bleu"]
    applying.apply(campaign.users["olga"], campaign.test_set, GoingBack(version=2))
    assert measures()["autorank"] == ("bleu", "chrf")


def test_the_form_says_what_is_wrong_and_a_program_that_knows_nothing_of_it_keeps_it(campaign):
    form = settings_form(campaign)
    assert "Tick the metrics" in errors(form.send(official="autorank"))
    assert "two or more" in errors(form.send(autorank=["bleu"]))
    assert "To remove chrF" in errors(form.send(autorank=["bleu", "chrf"], metrics=["bleu"]))
    assert "autorank" not in measures()
    change(campaign, autorank=["chrf", "bleu"])
    settings_form(campaign).send(opened_with=None, autorank=None, title="By a program")
    assert (campaign.test_set.title, measures()["autorank"]) == ("By a program", ("chrf", "bleu"))


def test_the_api_adds_changes_and_removes_it(campaign):
    listed = change(campaign, metrics=["AutoRank", "bleu", "chrf", "ter"]).json()["metrics"]
    assert (listed[0]["name"], listed[0]["parts"]) == ("autorank", ["bleu", "chrf", "ter"])
    for body, message in [
        ({"autorank": ["bleu", "BLEU"]}, "at least 2"),
        ({"autorank": ["bleu", "comet"]}, "combines “comet”"),
        ({"autorank": ["bleu", "autorank"]}, "its own"),
        (OFFICIAL, "combines TER"),
    ]:
        assert message in change(campaign, **body).json()["detail"]
    change(campaign, **OFFICIAL, autorank=["chrF", "bleu"])
    assert measures() == {"autorank": ("chrf", "bleu"), "bleu": (), "chrf": ()}
    change(campaign, autorank=[])
    assert list(measures()) == ["bleu", "chrf"]


def test_it_is_set_for_all_test_sets_or_for_none(entered):
    entered.add_test_set("other")
    add_scores(entered, Aurora=1)
    refused = settings_form(entered).send(autorank=["bleu", "mqm"], apply_to="task")
    assert "because of “other”: AutoRank combines" in errors(refused)
    assert "autorank" not in measures()
    settings_form(entered).send(autorank=["bleu", "chrf"], official="autorank", apply_to="task")
    assert measures("other") == {"autorank": ("bleu", "chrf"), "bleu": (), "chrf": ()}
    change(entered, "/mt/test-sets", autorank=[])
    assert (list(measures()), list(measures("other"))) == (
        ["bleu", "chrf", "mqm"],
        ["bleu", "chrf"],
    )


def test_uploaded_scores_that_have_its_name_keep_it(entered):
    add_scores(entered, "AutoRank", Aurora=1)
    assert "autorank" not in settings_form(entered).send(alpha="x").context["form"].fields
    assert "Rename or remove" in change(entered, autorank=["bleu", "chrf"]).json()["detail"]
    change(entered, **OFFICIAL)
    assert measures()["autorank"] == ()


def test_its_constants_rest_on_the_shown_entries_and_segments_alone(entered):
    gone = entered.submit("bob", "Gone", errors=0.9)
    entered.submit("bob", "Late", errors=0.45, seed=7)
    entered.set(board="part", public_percent=50, results_at=hours(24))
    change(entered, **OFFICIAL)
    assert "Gone" in assert_rests_on_what_is_shown(entered.rankings())
    entered.post("bob", f"{BOARD}submissions/{gone.pk}/withdraw")
    everyone = assert_rests_on_what_is_shown(entered.rankings())
    assert "Gone" not in everyone
    assert len(assert_rests_on_what_is_shown(entered.rankings(primary=1))) < len(everyone)
    public, hidden = entered.rankings(), entered.rankings("olga", part="hidden")
    assert_rests_on_what_is_shown(hidden)
    assert public[0]["systems"][1]["score"] != hidden[0]["systems"][1]["score"]


def test_it_follows_the_scores_of_its_parts_and_shows_what_an_entry_lacks(entered, monkeypatch):
    names = entered.names()
    entered.submit("bob", "Unrated", errors=0.5)
    add_scores(entered, **dict(zip(names, [1, 2, 9], strict=True)))
    change(entered, metrics=["autorank", "bleu", "chrf", "mqm"], autorank=["bleu", "mqm"])
    assert assert_rests_on_what_is_shown(entered.rankings()) == names
    page = entered.page(BOARD)
    assert "depends on who else is in the field" in main_text(page)
    assert re.fullmatch(r"[\d.]+ \| not scored", column(page, "part")[-1])
    assert not any(column(page, "other"))
    assert "Unrated" in entered.page(f"{BOARD}ranking.md")
    rows = list(csv.DictReader(io.StringIO(entered.page(f"{BOARD}ranking.csv"))))
    assert float(rows[2]["score_mqm"]) == pytest.approx(9, abs=0.3)

    def compared():
        query = RankingQuery.of(entered.role("olga"), entered.test_set)
        a, b, _ = query.results()[0].systems
        whole = comparisons.compare(query, query.measure(""), a, b, with_text=False).whole
        assert (whole.a.value, whole.b.value) == pytest.approx((a.score, b.score))
        return b.score

    before = compared()
    last = Submission.objects.get(name=names[2])
    OutsideScores.objects.filter(submission=last).update(npy=arrays.pack(table_of(3, 0)))
    monkeypatch.setattr(Outside, "revisions", lambda self, version: {last.pk: "new"})
    rankings.request(entered.test_set)
    assert_rests_on_what_is_shown(entered.rankings())
    assert compared() != before

    with pytest.raises(InputError, match="AutoRank combines MQM"):
        applying.apply(entered.users["olga"], entered.test_set, ScoresRemoval(metric="mqm"))


def test_it_is_for_entries_that_are_only_rated_if_all_its_parts_are(entered):
    add_scores(entered, "MQM", Aurora=1)
    add_scores(entered, "ESA", Aurora=1)
    for parts, expected in [(["mqm", "esa"], True), (["mqm", "bleu"], False)]:
        change(entered, autorank=parts)
        kind = kind_of(entered.test_set.version.measures[-1])
        assert kind.is_for(Submission(rated_only=True)) == expected


def test_every_page_serves_it_as_the_official_metric(entered):
    change(entered, **OFFICIAL)
    a, b, _ = (system["id"] for system in entered.rankings()[0]["systems"])
    design = "/manage/mt/test-sets/en-de/design/"
    entered.page(design, "olga")
    work()
    assert entered.test_set.power["estimate"]["gap"] > 0
    paths = [f"?pick={a}", f"pairs/{a}/{b}/", f"systems/{a}/", f"submissions/{a}/", "metrics/"]
    paths += ["versions/", "ranking.tex", "ranking.svg"]
    for path in [*(BOARD + path for path in paths), design, "/tasks/mt/", "/manage/mt/publish"]:
        assert "AutoRank" in entered.client("olga").get(path).text, path
    assert texts.SECRET not in entered.page(f"{BOARD}pairs/{a}/{b}/")
    assert entered.client("olga").get("/manage/mt/export.zip").status_code == 200


def test_the_overall_table_and_the_findings_take_the_mean_of_the_own_rankings(entered, monkeypatch):
    monkeypatch.setattr(planning, "FEWEST_RESAMPLES", 1)
    entered.add_test_set("other")
    for by, share in [("ada", 0.4), ("bob", 0.3)]:
        entered.send(by, texts.output(share), by, test_set="other")
    entered.send("olga", texts.output(0.1), "Only there", test_set="other")
    change(entered, "/mt/test-sets", **OFFICIAL)

    def overall():
        work()
        return entered.api(None, "get", "/mt/ranking").json()["rankings"][0]

    table = overall()
    own = {slug: entered.rankings(test_set=slug, primary=1)[0] for slug in ("en-de", "other")}
    for system in table["systems"]:
        assert system["scores"] == {
            slug: next(one["score"] for one in ranking["systems"] if one["team"] == system["team"])
            for slug, ranking in own.items()
        }
        assert system["score"] == pytest.approx(np.mean(list(system["scores"].values())))
        assert system["ci"][0] < system["score"] < system["ci"][1]
    assert (table["metric"], len(table["systems"])) == ("autorank", 2)
    assert "who else" in " ".join(table["description"])

    entered.post("olga", "/manage/mt/publish")
    work()
    results = FindingsResults.from_json(Publication.objects.get().results)
    for test_set in results.test_sets:
        published, live = test_set.rankings[0].as_dict(), own[test_set.slug]
        for key in ("score", "ci", "parts"):
            assert [one[key] for one in published["systems"]] == [
                one[key] for one in live["systems"]
            ]
    means = results.overall.tables[0].ranking.systems
    assert [one.score for one in means] == [one["score"] for one in table["systems"]]
    assert "AutoRank" in entered.page("/findings/mt/1/")

    overall_rules.change(entered.users["olga"], entered.phase, {}, missing_counts_as_worst=True)
    assert overall()["test_sets"][0]["worst_score"] == len(own["en-de"]["systems"]) + 1


def test_it_waits_for_references_and_for_entries(campaign):
    campaign.add_test_set("later", OFFICIAL["metrics"], references=[])
    campaign.send("ada", texts.output(0.2), "Early", test_set="later")
    change(campaign, **OFFICIAL)
    for slug in ("en-de", "later"):
        assert campaign.rankings(test_set=slug)[0]["systems"] == []
        assert "AutoRank" in campaign.page(f"/tasks/mt/{slug}/ranking.md")
        campaign.page(f"/manage/mt/test-sets/{slug}/design/", "olga")
    campaign.submit("ada", "Alone")
    [alone] = campaign.rankings()[0]["systems"]
    assert (alone["score"], alone["ci"]) == (1, [1, 1])
    assert not Job.objects.filter(state=Job.State.FAILED).exists()
