"""What a worker remembers changes no result, and makes the cost follow what changed."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leaderboard.config.lru import SizedCache
from leaderboard.evaluation import arrays, filter_ranker, overall, rankings, remembered
from leaderboard.evaluation.overall import job, means
from leaderboard.jobs import queue
from leaderboard.models import Job, OverallRanking, Phase, TestSet, TestSetRanking
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import work

SLUGS = ("en-de", "same", "other")


@pytest.fixture
def three(campaign):
    """Two test sets share their sources. Ada has entered all three, and bob two."""
    campaign.add_test_set("same")
    campaign.add_test_set("other", sources=texts.sources()[::-1])
    TestSet.objects.update(method_options={"resamples": 100})
    campaign.set(tracks=["open", "closed"])
    for seed, slug in enumerate(SLUGS):
        campaign.submit("ada", "First", 0.3, seed, test_set=slug, track="open")
    for seed, slug in enumerate(SLUGS[1:], 5):
        campaign.submit("bob", "Rival", 0.3, seed, test_set=slug, track="closed")
    work()
    return campaign


def everything_stored():
    return {
        (getattr(row, "version_id", None), row.metric, row.segments, row.systems): (
            row.summary,
            bytes(row.pairs),
        )
        for row in (*TestSetRanking.objects.all(), *OverallRanking.objects.all())
    }


@pytest.mark.parametrize("test", ["bootstrap", "randomization"])
def test_rankings_and_tables_equal_those_that_are_computed_from_nothing(three, test, monkeypatch):
    TestSet.objects.update(method_options={"resamples": 100, "test": test})
    three.set_phase("main", board=Phase.Board.PART, missing_counts_as_worst=True)
    TestSetRanking.objects.filter(segments="all").delete()
    corrections.set_scored(three.users["olga"], TestSet.objects.get(slug="same"), "3", False)
    three.submit("ada", "Second", 0.25, 9, test_set="other", track="open")
    work()
    TestSet.objects.filter(slug="en-de").update(method_options={"resamples": 100, "seed": 1})
    three.submit("bob", "Rival", 0.3, 4, track="closed")
    work()
    with_memory = everything_stored()
    assert len(with_memory) == (4 + 1) * 2 * 2 * 6  # versions and overall, parts, metrics, filters

    monkeypatch.setattr(remembered.RememberingEntry, "recall", lambda self, what: None)
    monkeypatch.setattr(filter_ranker, "narrowed", lambda ranking, ids: None)
    plain_rank = means.rank
    monkeypatch.setattr(means, "rank", lambda *inputs: plain_rank(*inputs[:3]))
    TestSetRanking.objects.all().delete()
    OverallRanking.objects.all().delete()
    rankings.request_all(three.task)
    work()
    assert everything_stored() == with_memory


def test_an_upload_loads_only_its_own_statistics_and_leaves_other_tracks_alone(three, monkeypatch):
    of_other_track = OverallRanking.objects.filter(systems__endswith=":closed").values_list("pk")
    before = set(of_other_track)
    loaded, unpack = [], arrays.unpack
    monkeypatch.setattr(arrays, "unpack", lambda npy: loaded.append(npy) or unpack(npy))
    entry = three.submit("ada", "Second", 0.1, test_set="other", track="open")
    work()
    assert set(loaded) == set(entry.statistics.values_list("npy", flat=True))
    assert set(of_other_track.all()) == before != set()
    entry_ids = overall.read(three.phase, "all")[0].entry_ids
    assert entry_ids[f"team-{three.alpha.pk}:open"]["other"] == entry.pk


def test_tables_that_are_up_to_date_cost_no_query_for_each_test_set(three):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            overall.rebuild(three.task.pk, lambda share: None)
        return len(captured)

    few = queries()
    three.add_test_set("fourth")
    three.submit("ada", "First", test_set="fourth", track="open")
    work()
    assert queries() == few


def test_a_long_job_stores_its_tables_in_turns(three, monkeypatch):
    at_once = everything_stored()
    OverallRanking.objects.all().delete()
    monkeypatch.setattr(job, "TURN_SECONDS", -1)
    queue.request(Job.Kind.OVERALL, three.task.pk)
    claims = queue.find(Job.Kind.OVERALL, three.task.pk).claims
    work()
    assert queue.find(Job.Kind.OVERALL, three.task.pk).claims > claims + 2
    assert everything_stored() == at_once


def test_the_memory_drops_what_was_used_longest_ago():
    cache = SizedCache(10)
    for key, size in (("a", 1), ("b", 4), ("a", 4)):
        cache.put(key, key, size)
    assert cache.get("b") == "b"
    cache.put("c", "c", 4)
    assert [cache.get(key) for key in "abc"] == [None, "b", "c"]
    assert cache.get_or_make("b", lambda: "made again", len) == "b"
    assert cache.get_or_make("d", lambda: "seven d", len) == "seven d"
    assert [cache.get(key) for key in "bcd"] == [None, None, "seven d"]
