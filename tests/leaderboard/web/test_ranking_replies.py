"""The ranking's API and downloads load pairs only to send them, and then from one ranking."""

import io
import json
import zipfile

import pytest
from django.db import connection
from django.test import RequestFactory
from django.test.utils import CaptureQueriesContext

from leaderboard.evaluation import stored_pairs
from leaderboard.models import Archive, Submission, Team, TestSetRanking
from leaderboard.organizing.findings import stored_archive
from leaderboard.web import ranking_replies, turns
from tests.leaderboard.campaign import hours, work

API = "/api/v1/tasks/mt/test-sets/en-de/ranking"
FILE = "/tasks/mt/en-de/ranking"
OVERALL_API, OVERALL_FILE = "/api/v1/tasks/mt/ranking", "/overall/mt/ranking"
WITH_PAIRS = [API, OVERALL_API] + [
    f"{stem}.{ending}"
    for stem in (FILE, OVERALL_FILE)
    for ending in ("json", "csv?pairs=1", "md?pairs", "tex?pairs=true")
]


@pytest.fixture
def c(entered):
    entered.add_test_set("en-fr")
    for by in ("ada", "bob"):
        entered.submit(by, "Other", test_set="en-fr")
    work()
    return entered


@pytest.fixture
def large(monkeypatch):
    """Treat every board as a large one, and return the metrics whose pairs are loaded."""
    monkeypatch.setattr(stored_pairs, "FEW_BYTES", 0)
    monkeypatch.setattr(stored_pairs, "_in_use", type(stored_pairs._in_use)())
    monkeypatch.setattr(ranking_replies, "MOST_PAIRS_IN_ONE_PIECE", 0)
    loaded, load = [], stored_pairs._load
    monkeypatch.setattr(stored_pairs, "_load", lambda row: loaded.append(row.metric) or load(row))
    return loaded


def test_a_stream_is_the_same_text_and_takes_no_query(c, request):
    small = [c.client().get(path) for path in WITH_PAIRS]
    request.getfixturevalue("large")
    for path, whole in zip(WITH_PAIRS, small, strict=True):
        streamed = c.client().get(path)
        with CaptureQueriesContext(connection) as queries:
            assert streamed.streaming and streamed.getvalue() == whole.content
        assert len(queries) == 0
        for header in ("ETag", "Content-Type", "Content-Disposition"):
            assert streamed.get(header) == whole.get(header)
    assert c.client().head(f"{FILE}.json").getvalue() == b""


def test_pairs_are_loaded_only_to_be_sent(c, large):
    etags = {path: c.client().get(path)["ETag"] for path in WITH_PAIRS}
    stored_pairs._in_use.clear()
    large.clear()
    for path, etag in etags.items():
        unchanged = c.client().get(path, headers={"If-None-Match": etag})
        assert (unchanged.status_code, unchanged["ETag"]) == (304, etag)
    endings = ("csv", "tex", "md", "svg", "svg?pairs=1", "csv?pairs=false", "json?pairs=0")
    for path in [f"{stem}.{one}" for stem in (FILE, OVERALL_FILE) for one in endings]:
        assert c.client().get(path).status_code == 200 and large == []
    c.page("/tasks/mt/")
    assert large == []
    c.client().get(f"{OVERALL_FILE}.json?metric=CHRF")
    assert large == ["chrf"]


def test_pairs_false_leaves_out_only_the_pairs(c):
    for path in (API, OVERALL_API, f"{FILE}.json", f"{OVERALL_FILE}.json"):
        whole, short = c.client().get(path), c.client().get(path, {"pairs": "false"})
        expected = json.loads(whole.content)
        for ranking in expected["rankings"]:
            assert ranking.pop("pairs")
        assert json.loads(short.content) == expected and short["ETag"] != whole["ETag"]
    assert c.client().get(API, {"pairs": "some"}).status_code == 422


def test_the_etag_follows_all_that_the_visitor_sees(entered):
    c, seen = entered, []

    def look(by=None):
        reply = c.client(by).get(API, headers={"If-None-Match": ", ".join(seen)})
        seen.append(reply["ETag"])
        return reply.status_code

    assert (look(), look()) == (200, 304)
    Submission.objects.filter(team=c.beta).update(name="Renamed")
    assert look() == 200
    Team.objects.filter(pk=c.beta.pk).update(name="Gamma")
    assert look() == 200
    TestSetRanking.objects.update(fingerprint="of other pairs")
    assert look() == 200
    c.set(anonymity="all", results_at=hours(5))
    assert (look(), look("eve"), look("bob"), look("olga")) == (200, 304, 200, 200)
    c.submit("ada", "Later", seed=7)
    work()
    assert look() == 200


def test_a_stream_keeps_its_ranking_and_shares_its_pairs(entered, large):
    before = entered.client().get(API).getvalue()
    stored_pairs._in_use.clear()
    large.clear()
    first, second = (entered.client().get(API) for _ in range(2))
    assert large == ["bleu", "chrf"]
    entered.submit("ada", "Later", seed=7)
    work()
    assert entered.client().get(API).getvalue() != before
    assert first.getvalue() == second.getvalue() == before


def test_a_ranking_that_is_replaced_while_it_is_read_is_read_again(entered, large, monkeypatch):
    entered.submit("ada", "Later", seed=7)
    load = stored_pairs._load

    def overtaken(row):
        if row.metric == "chrf":
            work()
        return load(row)

    monkeypatch.setattr(stored_pairs, "_load", overtaken)
    rankings = json.loads(entered.client().get(API).getvalue())["rankings"]
    assert [(len(one["systems"]), len(one["pairs"])) for one in rankings] == [(4, 6)] * 2


def test_pairs_that_can_never_be_read_are_not_tried_for_ever(entered, large, monkeypatch):
    monkeypatch.setattr(stored_pairs.blobs, "read", lambda *_: [])
    with pytest.raises(stored_pairs._ReplacedError):
        entered.client().get(f"{FILE}.json")
    assert len(large) == stored_pairs.MOST_ATTEMPTS


def test_a_row_without_its_ties_gets_them_without_the_pairs_being_sent(entered):
    entered.submit("bob", "Twin", seed=7)
    entered.submit("bob", "Other twin", seed=8)
    expected = entered.rankings(pairs=False)
    for row in TestSetRanking.objects.all():
        del row.summary["tied"]
        row.save()
    assert expected[0]["tied"] and entered.rankings(pairs=False) == expected


def test_a_large_archive_of_findings_is_sent_in_pieces(entered, monkeypatch):
    entered.set(releases_data=True)
    for step in ("reveal", "findings"):
        assert entered.api("olga", "post", f"/mt/{step}").status_code < 300
        work()
    monkeypatch.setattr(stored_archive, "PIECE_BYTES", 5000)
    reply = entered.client().get("/findings/mt/1/download")
    pieces = list(reply.streaming_content)
    assert max(map(len, pieces)) == 5000 and int(reply["Content-Length"]) == sum(map(len, pieces))
    assert b"".join(pieces) == bytes(Archive.objects.get().content)
    assert zipfile.ZipFile(io.BytesIO(b"".join(pieces))).testzip() is None
    again = entered.client().get(
        "/findings/mt/1/download", headers={"If-None-Match": reply["ETag"]}
    )
    assert again.status_code == 304


def test_replies_that_need_much_memory_are_made_in_turn(entered):
    for step in ("reveal", "findings"):
        assert entered.api("olga", "post", f"/mt/{step}").status_code < 300
        work()
    for path in (API, f"{FILE}.csv", "/findings/mt/1/"):
        turn, held = turns.of(RequestFactory().get(path)), []

        def note(execute, *query, turn=turn, held=held):
            held.append(turn.locked())
            return execute(*query)

        with connection.execute_wrapper(note):
            assert entered.client().get(path).status_code == 200
        assert held[-1] and not turn.locked()
