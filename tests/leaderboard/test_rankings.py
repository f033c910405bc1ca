import csv
import io
from xml.etree import ElementTree

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

import scoring
from leaderboard import board, corrections, outside, splits
from leaderboard.views import crowds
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


def test_the_page_has_tabs_groups_pairs_and_the_signature(entered):
    page, ranking = entered.page(PAGE, metric="CHRF"), entered.rankings()[1]
    pair = ranking["pairs"][0]
    assert page.count('scope="rowgroup"') == 2 and "?metric=bleu" in page
    for text in (
        ranking["signature"],
        f"+{pair['delta']:.2f}",
        f"{pair['p']:.3f}",
        "not the chance",
    ):
        assert text in page


def test_the_page_reads_with_no_system_and_with_one(campaign):
    assert "No system has been entered yet" in campaign.page(PAGE)
    campaign.submit("ada", "Alone")
    work()
    page = campaign.page(PAGE)
    assert "One system so far" in page and "Head to head" not in page


def test_queries_do_not_grow_with_the_systems_and_the_table_of_pairs_is_bounded(entered):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            page = entered.page(PAGE, "ada")
        return len(captured), page

    entered.client("ada")
    few, _ = queries()
    for number in range(32):
        entered.submit("olga", f"Baseline {number}", 0.3, number)
    work()
    many, page = queries()
    assert many == few
    assert page.count('href="systems/') == 35
    assert page.count('href="pairs/') == board.MATRIX_SYSTEMS * (board.MATRIX_SYSTEMS - 1)


@pytest.mark.parametrize("by", [None, "ada"])
@pytest.mark.parametrize("path", [PAGE, "/api/v1/tasks/mt/test-sets/en-de/ranking"])
def test_an_unchanged_ranking_is_answered_with_304(entered, path, by):
    client = entered.client(by)
    headers = {"If-None-Match": client.get(path)["ETag"]}
    assert client.get(path, headers=headers).status_code == 304
    entered.submit("bob", "New")
    work()
    assert client.get(path, headers=headers).status_code == 200


def test_lower_is_better_for_ter(campaign):
    campaign.add_test_set("ter", metrics=["ter"])
    for name, errors in (("bad", 0.6), ("good", 0.1)):
        campaign.submit("olga", name, errors, test_set="ter")
    [ranking] = campaign.rankings(test_set="ter")
    assert [s["name"] for s in ranking["systems"]] == ["good", "bad"]
    assert ranking["pairs"][0]["delta"] > 0
    assert "lower is better" in campaign.page("/tasks/mt/ter/")


def test_users_text_stays_text(campaign):
    name = '=1+1 <script>"x"</script>'
    campaign.set(title=name, description=f"{name} [a](javascript:alert(1)) **bold**")
    first = campaign.submit("ada", name, description=name)
    second = campaign.submit("bob", "other", 0.3)
    campaign.set(releases_data=True)
    paths = ["", f"systems/{first.pk}/", f"pairs/{first.pk}/{second.pk}/", "metrics/"]
    for path in ["/", "/tasks/mt/", *(PAGE + path for path in paths)]:
        page = campaign.page(path)
        assert "&lt;script&gt;" in page and "<script>" not in page and '="javascript' not in page
    assert "<strong>bold</strong>" in campaign.page("/tasks/mt/")
    rows = list(csv.DictReader(io.StringIO(campaign.page(PAGE + "ranking.csv"))))
    assert rows[0]["system"] == "'" + name
    assert name in "".join(ElementTree.fromstring(campaign.page(PAGE + "ranking.svg")).itertext())


@pytest.mark.parametrize("query", ["metric=x", "track=x", "version=9", "version=x", "version=²"])
def test_an_unknown_view_is_not_found(entered, query):
    assert entered.client().get(f"{PAGE}?{query}").status_code == 404


def test_the_live_board_uses_whole_documents_and_the_final_one_the_rest(entered):
    entered.set(board="part", results_at=hours(1))
    public = splits.mask(entered.test_set.version, "public", 30)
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


def overall(campaign):
    work()
    return campaign.api(None, "get", "/mt/ranking").json()["rankings"][0]["systems"]


def test_the_overall_ranking_is_the_mean_of_the_teams_that_entered_everything(entered):
    entered.add_test_set("other")
    entered.submit("abe", "Another name", 0.5, test_set="other")
    scores = [
        system["score"]
        for slug in ("en-de", "other")
        for system in entered.rankings(test_set=slug)[0]["systems"]
        if system["team"] == "Alpha Lab"
    ]
    [team] = overall(entered)
    assert (team["name"], team["score"]) == ("Alpha Lab", pytest.approx(sum(scores) / 2))
    assert "Scales differ between languages" in entered.page("/overall/mt/")


@pytest.mark.parametrize("same_sources", [True, False])
def test_test_sets_with_the_same_sources_share_one_draw(campaign, same_sources):
    campaign.add_test_set("other", sources=texts.sources()[:: 1 if same_sources else -1])
    for slug in ("en-de", "other"):
        campaign.submit("ada", "Same twice", test_set=slug)
    alone = campaign.rankings()[0]["systems"][0]["ci"]
    low, high = overall(campaign)[0]["ci"]
    ratio = (high - low) / (alone[1] - alone[0])
    assert ratio == pytest.approx(1) if same_sources else 0.6 < ratio < 0.8


def test_a_page_that_visitors_share_changes_at_once(entered, monkeypatch):
    monkeypatch.setattr(crowds, "SECONDS", 1e12)
    entered.set(anonymity="optional")
    assert "Aurora" in entered.page(PAGE)
    with CaptureQueriesContext(connection) as queries:
        entered.page(PAGE)
    assert len(queries) == 1
    entered.post("ada", "/team/mt/", action="save", name="Alpha Lab", anonymous=True)
    assert "Aurora" not in entered.page(PAGE) and "Aurora" in entered.page(PAGE, "ada")
    entered.submit("bob", "Newcomer")
    assert "Scoring 1 submission" in entered.page(PAGE)
    work()
    assert "Newcomer" in entered.page(PAGE) and "Aurora" not in entered.page(PAGE)
    entered.set(results_at=(results := hours(1)))
    assert "Aurora" not in entered.page(PAGE)
    monkeypatch.setattr("django.utils.timezone.now", lambda: results)
    assert "Aurora" in entered.page(PAGE)
    entered.set(visibility="draft")
    assert entered.client().get(PAGE).status_code == 404


def test_dropping_a_segment_of_one_test_set_keeps_the_shared_draw(campaign):
    other = campaign.add_test_set("other")
    for slug in ("en-de", "other"):
        campaign.submit("ada", "Same twice", test_set=slug)
    corrections.set_scored(campaign.users["olga"], other, "3", False)
    scores = [campaign.rankings(test_set=s)[0]["systems"][0]["score"] for s in ("en-de", "other")]
    assert overall(campaign)[0]["score"] == pytest.approx(sum(scores) / 2)
    assert "of the 40 documents" in campaign.page("/overall/mt/")


@pytest.mark.parametrize("bobs_first", [1, 2])
def test_outside_scores_have_an_overall_ranking_only_on_common_segments(entered, bobs_first):
    entered.add_test_set("other")
    for name in ("ada", "bob"):
        entered.submit(name, "Elsewhere", test_set="other")
    firsts = {"Alpha Lab": 1, "Beta Works": bobs_first}
    rows = [f"{team}\t{n}\t{50 + n}" for team, first in firsts.items() for n in range(first, 5)]
    for test_set in entered.task.test_sets.all():
        outside.upload(
            entered.users["olga"], test_set, file(rows), label="H", higher_is_better=True
        )
    work()
    found = entered.api(None, "get", "/mt/ranking").json()["rankings"]
    lows = [system["ci"][0] for r in found if r["metric"] == "h" for system in r["systems"]]
    assert lows == ([51, 51] if bobs_first == 1 else [])


@pytest.mark.parametrize("words", [5000, 40_000])
def test_long_segments_score_as_in_the_library(campaign, words):
    reference, output = (["a b " * words] * 120, ["a b c " * (words // 2)] * 120)
    reference[3:], output[3:] = texts.reference()[3:], texts.output(0.2)[3:]
    campaign.add_test_set("long", references=[reference])
    campaign.send("ada", output, test_set="long")
    for ranking in campaign.rankings(test_set="long"):
        expected = scoring.rank({"a": output}, [reference], ranking["metric"]).systems[0].score
        assert ranking["systems"][0]["score"] == pytest.approx(expected, abs=1e-9)
