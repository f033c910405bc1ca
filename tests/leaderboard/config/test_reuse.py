import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import Max
from django.db.utils import ConnectionHandler
from django.utils import timezone

from leaderboard.config import reuse, stores
from leaderboard.config.lru import SizedCache
from leaderboard.config.reuse import results, revision
from leaderboard.models import Job, User


@pytest.fixture
def now(monkeypatch):
    moment = timezone.now().replace(second=1) + timedelta(minutes=1)
    monkeypatch.setattr("django.utils.timezone.now", lambda: moment)
    return moment


def names():
    return [user.username for user in User.objects.order_by("pk")]


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_revision_ends_with_a_commit_of_any_connection(
    kind, request, tmp_path, monkeypatch, django_db_blocker
):
    if kind == "postgresql":
        monkeypatch.setenv("DATABASE_URL", request.getfixturevalue(kind).new_database())
    settings = {"default": stores.database(tmp_path)}
    own, other = (ConnectionHandler(settings)["default"] for _ in range(2))
    monkeypatch.setattr(revision, "connection", own)
    monkeypatch.setattr(revision, "SECONDS", 1e12)

    def is_ended_by(writer, sql):
        before = revision.current()
        with writer.cursor() as cursor:
            cursor.execute(sql)
        return revision.current() != before

    with django_db_blocker.unblock(), closing(own), closing(other):
        assert is_ended_by(own, "CREATE TABLE numbers (number int)")
        assert is_ended_by(other, "INSERT INTO numbers VALUES (1)")
        other.cursor().execute("BEGIN")
        other.cursor().execute("UPDATE numbers SET number = 2")
        if kind == "postgresql":  # There, a later transaction can end first.
            assert is_ended_by(own, "INSERT INTO numbers VALUES (3)")
        assert is_ended_by(other, "COMMIT")
        # PostgreSQL's own vacuuming may end a revision at any time.
        assert not all(is_ended_by(other, "SELECT * FROM numbers") for _ in range(3))


def test_a_result_depends_on_what_its_shared_parts_have_read(db, now):
    calls = []

    @reuse.shared
    def part():
        calls.append("part")
        return names()

    def whole(key):
        return reuse.kept(key, lambda: calls.append(key) or part())

    assert whole("a") == whole("b") == whole("b") == []
    User.objects.create(username="ada", date_joined=now - timedelta(days=1))
    assert whole("b") == whole("a") == ["ada"]
    assert calls == ["a", "part", "b", "b", "part", "a"]


def test_a_part_that_raised_has_been_read_too(db, now):
    def whole():
        with suppress(User.DoesNotExist):
            return reuse.shared(User.objects.get)(username="ada").username

    assert reuse.kept("key", whole) is None
    User.objects.create(username="ada")
    assert reuse.kept("key", whole) == "ada"


def test_an_unrecorded_query_is_not_asked_again(db):
    with reuse.recording() as reads:
        reuse.unrecorded()(names)()
        Job.objects.count()
    assert ["leaderboard_job" in query.sql for query in reads.queries] == [True]


def test_a_part_is_kept_under_all_that_its_arguments_hold(db, now):
    user, name_of = User(pk=1, username="ada"), reuse.shared(User.get_username)
    with reuse.recording():
        assert name_of(user) == "ada"
        user.username = "bob"
        assert name_of(user) == "bob"


def test_each_user_of_a_result_gets_a_copy(db, now):
    for _ in range(2):
        reuse.kept("key", names).append("eve")
    assert reuse.kept("key", names) == []


def test_a_date_that_the_database_has_computed_ends_a_result(db, now):
    soon = now + timedelta(seconds=5)
    Job.objects.create(kind="rank", target=1, lease_until=soon, error="2027-13-45 00:00:00")
    with reuse.recording() as reads:
        Job.objects.aggregate(Max("lease_until"), Max("error"))
    assert reads.until == soon


def test_a_recorded_cursor_gives_all_its_rows(db):
    with reuse.recording(), connection.cursor() as cursor:
        cursor.execute("SELECT 1 UNION SELECT 2 UNION SELECT 3")
        assert (cursor.fetchone(), cursor.fetchmany(1), list(cursor)) == ((1,), [(2,)], [(3,)])
        assert cursor.execute("SELECT 4").fetchall() == [(4,)]


def test_answers_from_before_a_commit_are_not_mixed_with_later_ones(db, now, monkeypatch):
    monkeypatch.setattr(revision, "current", lambda: now)
    for key in ("a", "a", "b"):
        reuse.kept(key, names)
    User.objects.create(username="ada")
    revisions = iter([now])  # The commit comes right after the first look.
    monkeypatch.setattr(revision, "current", lambda: next(revisions, "later"))
    assert reuse.kept("b", names) == ["ada"]


def test_the_kept_results_stay_within_their_limit(monkeypatch, now):
    monkeypatch.setattr(results, "_results", cache := SizedCache(10_000))
    for key in range(50):
        reuse.kept(key, lambda: None)
    assert [key for key in range(50) if cache.get(key)] == list(range(41, 50))


def test_one_thread_makes_what_several_want(monkeypatch, now):
    monkeypatch.setattr(revision, "current", lambda: "the same")
    calls, all_have_missed = [], threading.Barrier(4, timeout=10)
    lock_of = results._making.of

    @contextmanager
    def in_step(key):
        all_have_missed.wait()
        with lock_of(key):
            yield

    monkeypatch.setattr(results._making, "of", in_step)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: reuse.kept("key", lambda: calls.append(1)), range(4)))
    assert calls == [1]
