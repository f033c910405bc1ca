"""A kept ranking page is always the page that its reader would get from a fresh rendering."""

from contextlib import contextmanager
from copy import copy
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.contrib import messages
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from leaderboard.config.lru import SizedCache
from leaderboard.config.reuse import results, revision
from leaderboard.models import Job, Submission, Team, TestSetRanking, User, Worker
from leaderboard.web.presenters import rendering
from leaderboard.web.views import rankings
from tests.leaderboard.campaign import hours, work
from tests.leaderboard.web.every_action import CALLS
from tests.leaderboard.world import arguments, furnish, operations

PAGE = "/tasks/mt/en-de/"
READERS = (None, "ada", "abe", "bob", "eve", "olga")


@pytest.fixture
def clock(monkeypatch):
    """Return a function that stops the clock at a moment, by default early in the next minute."""

    def stop_at(moment=None):
        moment = moment or timezone.now().replace(second=1) + timedelta(minutes=1)
        monkeypatch.setattr("django.utils.timezone.now", lambda: moment)
        return moment

    return stop_at


@contextmanager
def with_nothing_kept():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(results, "_results", SizedCache(0))
        patch.setattr(rendering, "_rendered", SizedCache(0))
        yield


def seen(campaign, reader):
    response = campaign.client(reader).get(PAGE)
    return response.status_code, response.text


def fresh(campaign, reader):
    with with_nothing_kept():
        return seen(campaign, reader)


def is_rendered(client):
    return bool(client.get(PAGE).templates)


def test_each_reader_keeps_a_page_of_their_own(entered, clock):
    entered.set(anonymity="all", board="part", results_at=hours(9))
    for reader in READERS:
        entered.client(reader)
    clock()
    pages = {reader: seen(entered, reader) for reader in READERS}
    assert len(set(pages.values())) == len(READERS)
    for reader in READERS:
        assert not is_rendered(entered.client(reader))
        assert seen(entered, reader) == pages[reader] == fresh(entered, reader)
    for name, readers in (("Aurora", {"ada", "abe", "olga"}), ("Borealis", {"bob", "olga"})):
        assert {reader for reader in READERS if name in pages[reader][1]} == readers
    assert not is_rendered(Client())

    hidden_part = f"{PAGE}?part=hidden"
    statuses = [entered.client(one).get(hidden_part).status_code for one in ("olga", "ada", None)]
    assert statuses == [200, 403, 403]


def send(c, action, method, template, body):
    ids = arguments(c, action.route) | ((action.first(c) if action.first else None) or {})
    sent = {name: c.beta.pk if value == "BETA" else value for name, value in action.sent.items()}
    path, options = template.format(**ids), {"headers": c.token(action.by)}
    for value in sent.values():
        getattr(value, "seek", int)(0)
    if "application/json" in body:
        options["content_type"] = "application/json"
    elif not body:
        path, sent = f"{path}?{urlencode(sent)}", {}
    assert getattr(Client(), method)(path, sent, **options).status_code < 400, action.route


def test_no_action_leaves_a_kept_page_stale(campaign, mail_server, clock, monkeypatch):
    """After each action, one reader's page is compared: the actor's, or the next of the others."""
    campaign.set(quota_total=2, deadline=hours(5), results_at=hours(9), board="part")
    c = furnish(campaign)
    for name in c.users:
        c.token(name)
        c.client(name)
    clock()
    before = {reader: seen(c, reader) for reader in READERS}
    assert not any(is_rendered(c.client(reader)) for reader in READERS)
    kept, calls = results._results, dict(operations())
    stale, changed = [], 0
    for number, action in enumerate(CALLS):
        reader = READERS[number % len(READERS)] if action.by == "olga" else action.by
        as_before = copy(kept)
        as_before._sized = kept._sized.copy()
        monkeypatch.setattr(results, "_results", as_before)
        with transaction.atomic():
            send(c, action, *calls[action.route])
            page = seen(c, reader)
            stale += [action.route] * (page != fresh(c, reader))
            changed += page != before[reader]
            transaction.set_rollback(True)
    assert stale == []
    assert changed > len(CALLS) / 2


def sign_out(c):
    Session.objects.all().delete()


def change_the_password(c):
    c.users["ada"].set_password("other words")
    c.users["ada"].save()


def change_the_account(**values):
    return lambda c: User.objects.filter(username="ada").update(**values)


def delete_the_account(c):
    c.users["ada"].delete()


@pytest.mark.parametrize(
    "change",
    [sign_out, change_the_password, change_the_account(is_active=False), delete_the_account],
)
def test_a_reader_who_is_no_longer_signed_in_gets_the_page_of_a_visitor(entered, change):
    entered.set(anonymity="all")
    client = entered.client("ada")
    etag = client.get(PAGE)["ETag"]
    session = client.cookies["sessionid"].value
    change(entered)
    for _ in range(2):
        client.cookies["sessionid"] = session
        assert client.get(PAGE, headers={"If-None-Match": etag}).text == entered.page(PAGE)
    assert "Aurora" not in entered.page(PAGE)


@pytest.mark.parametrize(
    ("reader", "change"),
    [
        ("ada", change_the_account(username="ada2")),
        ("ada", change_the_account(is_superuser=True)),
        ("ada", lambda c: c.users["ada"].memberships.all().delete()),
        ("olga", lambda c: c.task.organizers.clear()),
        ("bob", lambda c: Team.objects.filter(pk=c.alpha.pk).update(name="Renamed")),
        (None, lambda c: Submission.objects.filter(pk=c.first.pk).update(name="Renamed")),
        (None, lambda c: Job.objects.filter(kind="rank").update(state="failed")),
    ],
)
def test_a_change_shows_although_nothing_has_logged_or_announced_it(entered, reader, change):
    before = seen(entered, reader)
    change(entered)
    assert before != seen(entered, reader) == fresh(entered, reader)


def test_other_scores_show_under_a_fingerprint_that_has_come_again(entered):
    """After a restore, a team's next entry gets the id of one that the backup lacks."""
    before = seen(entered, "ada")
    for row in TestSetRanking.objects.all():
        row.summary["systems"][0]["score"] += 0.5
        row.save()
    assert before != seen(entered, "ada") == fresh(entered, "ada")


def test_each_step_of_a_submission_shows(entered):
    def pages():
        found = [seen(entered, reader) for reader in (None, "ada", "bob")]
        assert found == [fresh(entered, reader) for reader in (None, "ada", "bob")]
        return found[0][1]

    pages()
    entered.submit("bob", "Newcomer")
    assert "Scoring 1 submission" in pages()
    work("score")
    assert "Updating the ranking" in pages()
    work()
    assert "data-refreshing" not in pages()


def test_each_date_shows_at_its_very_moment(entered, clock):
    start = hours(1).replace(second=0, microsecond=0)
    opens, deadline, extension, out = (start + timedelta(seconds=n) for n in (10, 20, 30, 40))
    entered.set(opens_at=opens, deadline=deadline, results_at=out, anonymity="all")
    entered.phase.extensions.create(team=entered.alpha, until=extension)
    Session.objects.update(expire_date=(expiry := start + timedelta(seconds=50)))
    tick = timedelta(microseconds=1)
    for reader, moment in (
        (None, opens),
        ("bob", deadline + tick),
        ("ada", extension + tick),
        (None, out),
        ("olga", expiry),
    ):
        clock(moment - 2 * tick)
        before = seen(entered, reader)
        assert not is_rendered(entered.client(reader))
        clock(moment)
        assert before != seen(entered, reader) == fresh(entered, reader)


def test_a_daily_quota_starts_again_at_midnight_in_the_task_s_zone(entered, clock):
    entered.set(quota_daily=1, time_zone="Asia/Kathmandu")
    evening = timezone.now().astimezone(entered.task.zone).replace(hour=23, minute=59, second=59)
    Submission.objects.update(received_at=evening - timedelta(hours=1))
    clock(evening)
    assert "today&#x27;s quota" in entered.page(PAGE, "ada")
    clock(evening + timedelta(seconds=1))
    assert "Submit an output" in entered.page(PAGE, "ada")


def test_a_message_shows_once_and_only_to_its_reader(entered):
    plain = entered.page(PAGE, "ada")
    entered.client("ada").post(f"{entered.first.get_absolute_url()}primary")
    work()
    assert 'role="status"' not in entered.page(PAGE, "abe")
    assert 'role="status"' in entered.page(PAGE, "ada")
    assert entered.page(PAGE, "ada") == plain


def test_a_reader_gets_a_304_for_their_own_page_only(entered):
    etag = entered.client("ada").get(PAGE)["ETag"]
    for reader, status in (("ada", 304), ("abe", 200), ("abe", 200), (None, 200), (None, 200)):
        response = entered.client(reader).get(PAGE, headers={"If-None-Match": etag})
        assert response.status_code == status
        assert response["Vary"] == "Cookie"
        assert response["Cache-Control"] == "private, no-cache"
        assert not response.cookies
    entered.submit("bob", "Newcomer")
    assert entered.client("ada").get(PAGE, headers={"If-None-Match": etag}).status_code == 200


@pytest.mark.parametrize(
    "extra",
    [
        lambda request, _: get_token(request),
        lambda request, _: request.session.update({"seen": True}),
        lambda request, _: messages.info(request, "Welcome."),
        lambda _, response: response.set_cookie("seen", "1"),
        lambda _, response: response.setdefault("Vary", "Accept-Language"),
        lambda request, _: request.user.save(),
    ],
)
def test_a_page_that_does_more_than_read_is_not_kept(campaign, monkeypatch, extra):
    renderings = []

    def render(request, *_):
        renderings.append(response := HttpResponse())
        extra(request, response)
        return response

    monkeypatch.setattr(rankings, "_render_ranking", render)
    for _ in range(2):
        campaign.client("ada").get(PAGE)
        campaign.client("ada").cookies.pop("messages", None)
    assert len(renderings) == 2


def test_a_page_is_not_kept_if_a_middleware_has_loaded_the_session(entered, monkeypatch):
    monkeypatch.setattr("leaderboard.web.body_limits.admit", lambda request, _: request.user.pk)
    assert "Sign out" in entered.page(PAGE, "ada")
    sign_out(entered)
    assert "Sign out" not in entered.page(PAGE, "ada")


def test_signs_of_life_do_not_end_a_page(entered, clock):
    entered.submit("bob", "Newcomer")
    Worker.objects.create(name="one", queue="fast", seen_at=hours(1))
    clock()
    entered.page(PAGE, "ada")
    Worker.objects.update(seen_at=hours(2))
    Job.objects.update(progress=0.5, lease_until=hours(1))
    assert not is_rendered(entered.client("ada"))


def test_what_a_page_costs(entered, clock, monkeypatch):
    """The test's transaction has no revisions, so it names them itself."""

    def cost(reader):
        with CaptureQueriesContext(connection) as queries:
            templates = [one.name for one in entered.client(reader).get(PAGE).templates]
        rows, cells = (templates.count(f"rankings/{one}.html") for one in ("row", "matrix_cells"))
        return len(queries), rows, cells

    def start_revision():
        name = object()
        monkeypatch.setattr(revision, "current", lambda: name)

    entered.client("bob")
    monkeypatch.setattr(rendering, "_rendered", SizedCache(rendering.MOST_BYTES))
    clock()
    start_revision()
    assert cost("ada")[1:] == (3, 3)
    assert cost("ada")[1:] == (0, 0)
    assert cost("ada") == (0, 0, 0)
    queries, rows, cells = cost("bob")
    assert queries <= 14 and (rows, cells) == (2, 0)  # His own row, and hers as others see it.

    start_revision()
    cost("ada")
    assert cost("bob") == (4, 0, 0)  # These read his session, account, rights and team.
