"""A pair's page on a test set that is too large for a request, which these tests make any set."""

import re
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from leaderboard.config import restore_lock
from leaderboard.config.lru import LruCache
from leaderboard.evaluation import versions
from leaderboard.evaluation.kinds.computed import Computed
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.evaluation.pair_analyses import asked, kept
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Lease
from leaderboard.models import Job, PairAnalysis, PairBlock, ScoresUpload, TestSet
from leaderboard.organizing import baseline_deletion, rated_entries, testsets
from leaderboard.organizing.outside_scores import undoing
from leaderboard.organizing.removal import erasing
from leaderboard.web.presenters import comparisons
from leaderboard.worker import runner
from scoring.comparison import blocks, stored
from scoring.errors import InputError
from scoring.formats import SystemOutput, TestSetText
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import hours, upload, work
from tests.leaderboard.resegmenting import talks
from tests.leaderboard.web.test_analysis import pair, rate

WORKING, NO_ROOM = "Working out where the two differ", "Waiting until other pairs are done"
JOBS = Job.objects.filter(kind=Job.Kind.COMPARE)


def make_large(monkeypatch):
    monkeypatch.setattr(asked, "MOST_SEGMENTS_AT_ONCE", 0)
    monkeypatch.setattr(blocks, "_SEGMENTS_A_BLOCK", 10)
    monkeypatch.setattr(comparisons, "_is_small", LruCache(0))
    monkeypatch.setattr(comparisons, "_comparisons", LruCache(4))


@pytest.fixture
def large(entered, monkeypatch):
    make_large(monkeypatch)
    entered.path = pair(entered.first, entered.baseline)
    return entered


def finished(campaign, path, by="olga", **params):
    assert WORKING in campaign.page(path, by, **params)
    work()
    return campaign.page(path, by, **params)


def details(page):
    return page[page.index("<h2>Resamples") : page.index("How this was tested")]


def test_a_worker_gives_the_page_that_a_request_gives(entered, monkeypatch):
    corrections.set_scored(entered.users["olga"], entered.test_set, "7", False)
    entered.set(board="part", public_percent=50, results_at=hours(24))
    path = pair(entered.first, entered.baseline)
    asks = [{}, {"order": "b", "page": 2}, {"q": "SENTENCE 1"}, {"ngram": "geheim1"}]
    at_once = [details(entered.page(path, "olga", **params)) for params in asks]
    assert not JOBS.exists() and all("<mark" in page for page in at_once)

    make_large(monkeypatch)
    waiting = entered.page(path, "olga")
    assert "significantly better" in waiting and "data-refreshing" in waiting
    assert "Reload the page" in waiting and texts.SECRET not in waiting
    assert entered.client("olga").get(path, {"figure": "differences"}).status_code == 503
    work()
    assert [details(entered.page(path, "olga", **params)) for params in asks] == at_once
    assert "data-refreshing" not in entered.page(path, "olga")
    assert entered.client("olga").get(path, {"figure": "differences"}).status_code == 200


def test_much_text_in_few_segments_is_for_a_worker_too(entered, monkeypatch):
    monkeypatch.setattr(asked, "MOST_TEXT_AT_ONCE", 30_000)
    monkeypatch.setattr(comparisons, "_is_small", LruCache(0))
    path = pair(entered.first, entered.baseline)
    assert WORKING in entered.page(path, "olga")
    assert WORKING not in entered.page(path)  # Without the outputs it is less.


def test_names_of_audio_stand_in_for_the_source(large):
    audio = [f"https://example.org/{n}.wav" for n in range(120)]
    test_set = TestSet(task=large.task, slug="talks", title="t", target_lang="de")
    text = TestSetText(None, [texts.reference()], audio=audio)
    testsets.create(None, test_set, text, MetricChoice(["chrf"]))
    for seed in (1, 2):
        large.send("olga", texts.output(0.3, seed), f"System {seed}", "talks")
    work()
    a, b = test_set.submissions.all()
    page = finished(large, f"/tasks/mt/talks/pairs/{a.pk}/{b.pk}/", order="source")
    assert f'<a href="{audio[3]}"' in page and "<dt>Source" not in page
    assert "By reference length" in page


def test_a_page_reads_only_its_own_blocks_and_searches_once(large, monkeypatch):
    finished(large, large.path)
    read, decompress = [], kept.zstd.decompress
    monkeypatch.setattr(kept.zstd, "decompress", lambda one: read.append(one) or decompress(one))
    monkeypatch.setattr(versions, "output", None)

    def count_blocks(**params):
        read.clear()
        large.page(large.path, "olga", order="source", **params)
        return len(read)

    assert count_blocks(page=3) == 2
    assert count_blocks(q="source") == 12 + 2
    assert count_blocks(q="source", page=2) == 2


def test_who_may_not_see_the_references_gets_an_analysis_without_text(large):
    assert texts.SECRET in finished(large, large.path)
    page = finished(large, large.path, by=None, ngram="falsch1")
    assert "The difference in each resample" in page and texts.SECRET not in page
    without_text = PairAnalysis.objects.get(with_text=False)
    assert texts.SECRET not in str(without_text.summary) and not without_text.blocks.exists()


def test_a_new_version_or_new_scores_outdate_it_but_another_entry_does_not(large):
    rows = [(name, n, n % 3 + len(name)) for name in ("Aurora", "Weak") for n in range(1, 41)]
    rate(large, rows)
    work()
    assert "40 segments" in finished(large, large.path, metric="human")
    large.submit("bob", "Later", seed=9)
    work()
    assert WORKING not in large.page(large.path, "olga", metric="human")
    rate(large, [("Aurora", 41, 1), ("Weak", 41, 2), *rows])
    work()
    assert "41 segments" in finished(large, large.path, metric="human")
    corrections.set_scored(large.users["olga"], large.test_set, "7", False)
    work()
    assert "40 segments" in finished(large, large.path, metric="human")


def test_what_is_outdated_before_its_turn_is_dropped(large):
    large.page(large.path, "olga")
    TestSet.objects.update(method_options={"seed": 5})
    work()
    assert not PairAnalysis.objects.exists() and not JOBS.exists()


def test_visitors_can_queue_only_a_few_and_leave_room_for_accounts(large, monkeypatch):
    monkeypatch.setattr(kept, "MOST_UNFINISHED_WITHOUT_ACCOUNT", 1)
    monkeypatch.setattr(kept, "MOST_UNFINISHED", 2)
    second, third = pair(large.second, large.first), pair(large.first, large.second)
    assert WORKING in large.page(large.path) and WORKING in large.page(large.path)
    turned_away = large.page(second)
    assert NO_ROOM in turned_away and "data-refreshing" in turned_away
    assert WORKING in large.page(second, "eve") and NO_ROOM in large.page(third, "eve")
    assert JOBS.count() == PairAnalysis.objects.count() == 2
    work()
    assert WORKING in large.page(third)


def test_no_worker_is_asked_for_what_the_page_lacks_the_package_to_show(large, monkeypatch):
    def refuse(self, options):
        raise InputError("There is no such metric.")

    monkeypatch.setattr(Computed, "metric", refuse)
    page = large.page(large.path)
    assert "package on the web server" in page and not JOBS.exists()


def test_nothing_is_asked_for_during_a_restore(large, monkeypatch):
    monkeypatch.setattr(restore_lock, "is_held", lambda: True)
    assert NO_ROOM in large.page(large.path) and not JOBS.exists()


@pytest.mark.parametrize("limit", ["MOST_KEPT", "MOST_KEPT_BYTES"])
def test_the_one_that_was_used_longest_ago_is_dropped(large, monkeypatch, limit):
    second, third = pair(large.second, large.first), pair(large.first, large.second)
    finished(large, large.path)
    size = PairAnalysis.objects.get().stored_bytes
    monkeypatch.setattr(kept, limit, 2 if limit == "MOST_KEPT" else 2.5 * size)
    finished(large, second)
    PairAnalysis.objects.update(used_at=F("used_at") - timedelta(hours=1))
    large.page(large.path, "olga")
    finished(large, third)
    assert JOBS.count() == 2 and PairBlock.objects.count() == 2 * 3 * 12
    assert WORKING not in large.page(large.path, "olga") and WORKING in large.page(second, "olga")


def test_a_page_whose_blocks_go_meanwhile_waits(large):
    finished(large, large.path)
    PairBlock.objects.all().delete()
    assert "data-refreshing" in large.page(large.path, "olga")


def test_it_gives_way_to_a_slow_job_and_goes_on_afterwards(large, monkeypatch):
    large.page(large.path, "olga")
    keep_block = kept.keep_block

    def keep_and_be_overtaken(*block):
        keep_block(*block)
        queue.request(Job.Kind.POWER, large.test_set.pk)
        Job.objects.filter(kind=Job.Kind.POWER).update(requested_at=hours(-1))

    with monkeypatch.context() as patch:
        patch.setattr(kept, "keep_block", keep_and_be_overtaken)
        runner.perform(Lease.claim(JOBS.get().pk))
    job = JOBS.get()
    assert (job.state, job.attempts, PairBlock.objects.count()) == (Job.State.WAITING, 0, 3)
    assert job.requested_at > timezone.now() - timedelta(minutes=1)
    assert "120 segments" in finished(large, large.path)


def test_a_failure_shows_its_cause_to_organizers_who_can_have_it_tried_again(large, monkeypatch):
    def fail(comparison, keep):
        keep(0, {"shown": b""})
        raise InputError(f"Cannot read {texts.SECRET}1.")

    large.set(releases_data=True)
    with monkeypatch.context() as patch:
        patch.setattr(stored, "summarize_text", fail)
        page = finished(large, large.path, by=None)
    assert "could not be finished" in page and "Cannot read" not in page
    assert "data-refreshing" not in page and not PairBlock.objects.exists()
    [manage] = re.findall(r'href="([^"]*)">have the failed', large.page(large.path, "olga"))
    assert "Comparing the entries no." in large.page(manage, "olga")
    large.post("olga", manage, action="retry")
    assert "120 segments" in finished(large, large.path, by=None)


@pytest.mark.parametrize("what", ["baseline", "test set", "task"])
def test_a_deletion_leaves_nothing_of_it(large, what):
    finished(large, large.path)
    large.page(pair(large.baseline, large.second), "olga")
    if what == "baseline":
        baseline_deletion.delete(large.users["olga"], large.baseline)
    elif what == "test set":
        erasing.erase_test_set(large.test_set)
    else:
        erasing.erase_task(large.task)
    assert not (JOBS.exists() or PairAnalysis.objects.exists() or PairBlock.objects.exists())


def test_no_copy_stays_of_a_text_that_is_removed(large):
    olga, text = large.users["olga"], SystemOutput(None, texts.output(0.1), [])
    human = rated_entries.add(olga, large.test_set, "Human", text, "")
    rate(large, [(name, n, n % 3) for name in ("Aurora", "Human") for n in range(1, 41)])
    work()
    assert "<mark" in finished(large, pair(large.first, human), metric="human")
    rated_entries.set_output(olga, human, None)
    assert not PairBlock.objects.exists()


def test_no_copy_stays_of_scores_whose_upload_is_undone(large):
    rate(large, [(name, n, n % 3) for name in ("Aurora", "Weak") for n in range(1, 41)])
    work()
    finished(large, large.path, metric="human")
    finished(large, large.path)
    undoing.undo(large.users["olga"], ScoresUpload.objects.get())
    assert list(PairAnalysis.objects.values_list("metric", flat=True)) == ["bleu"]


def test_scores_that_went_before_the_ranking_followed_fail_no_job(large):
    for name in ("Aurora", "Weak"):
        rate(large, [(name, n, n % 3) for n in range(1, 41)])
    work()
    undoing.undo(large.users["olga"], ScoresUpload.objects.latest("pk"))
    assert "These scores were removed" in large.page(large.path, metric="human")
    assert not JOBS.exists()


def test_an_entry_that_is_deleted_while_its_pair_is_asked_for_leaves_no_job(large, monkeypatch):
    def delete(pair):
        baseline_deletion.delete(large.users["olga"], large.baseline)

    monkeypatch.setattr(asked.AskedPair, "require_scores", delete)
    assert "data-refreshing" in large.page(large.path)
    assert not (JOBS.exists() or PairAnalysis.objects.exists())


def test_a_kept_text_is_not_shown_once_the_data_is_closed_or_the_entry_withdrawn(large):
    large.set(releases_data=True)
    assert texts.SECRET in finished(large, large.path, by=None)
    large.set(releases_data=False)
    assert texts.SECRET not in finished(large, large.path, by=None, q="source")
    large.set(releases_data=True)
    large.post("olga", f"{large.first.get_absolute_url()}withdraw")
    work()
    assert large.client().get(large.path).status_code == 404


def test_entries_by_document_count_by_their_text_and_show_their_latest_cut(campaign, monkeypatch):
    talks.settle(campaign, resegment=True)
    a = talks.enter(campaign, texts.output(0.2), "Own")
    b = talks.enter(campaign, texts.output(0.4), "Rival", "bob")
    work()
    at_once = details(campaign.page(pair(a, b), "olga"))
    monkeypatch.setattr(asked, "MOST_TEXT_AT_ONCE", 30_000)
    monkeypatch.setattr(comparisons, "_is_small", LruCache(0))
    monkeypatch.setattr(comparisons, "_comparisons", LruCache(0))
    assert WORKING not in campaign.page(pair(a, b))  # Without the outputs it is less.
    assert details(finished(campaign, pair(a, b))) == at_once

    first, second, *others = texts.reference()
    moved = upload([f"{first} {second}", "Ende", *others])
    talks.correct(campaign, "post", "/references", file=moved, replaces=1)
    finished(campaign, pair(a, b))
    blocks_now = PairAnalysis.objects.latest("pk").blocks
    shown = kept.zstd.decompress(blocks_now.get(form="shown", number=0).content)
    [segment] = blocks.read_segments(shown, [0])
    assert segment.a == talks.scored_text(campaign, a)[0] != texts.output(0.2)[0]
