"""Every action is safe to send twice: the first changes something, and the second nothing."""

from datetime import datetime
from urllib.parse import urlencode, urlsplit

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import resolve, reverse

from leaderboard.models import User
from tests.leaderboard.campaign import hours
from tests.leaderboard.web.every_action import BUTTONS, CALLS
from tests.leaderboard.web.open_forms import OpenForm
from tests.leaderboard.world import arguments, furnish, operations, routes

# These tables only count requests, or remember them.
BOOKKEEPING = ("leaderboard_ratewindow", "leaderboard_sentform", "leaderboard_cache")
ONLY_CHECKS = {"check_file", "check_upload", "renew_claim"}  # A renewal changes only times.
# test_first_operator.py follows this link twice, on a site that has no operator yet.
TESTED_ELSEWHERE = {"setup"}


@pytest.fixture
def world(campaign, mail_server):
    campaign.set(quota_total=9, deadline=hours(5), results_at=hours(9), board="part")
    c = furnish(campaign)
    for name in c.users:
        c.token(name)
    return c


def stored():
    """All rows of all tables, without their times."""
    tables = [name for name in connection.introspection.table_names() if name not in BOOKKEEPING]
    with connection.cursor() as cursor:
        return {
            name: [
                [value for value in row if value is not None and not isinstance(value, datetime)]
                for row in cursor.execute(f"SELECT * FROM {name}").fetchall()
            ]
            for name in tables
        }


def rewound(values):
    for value in values.values():
        if hasattr(value, "seek"):
            value.seek(0)
    return values


def faults_of(send, *repeats):
    """Send once, and then in each of the ways that are to change nothing more."""
    before = stored()
    first = send()
    after = stored()
    if first.status_code >= 400 or after == before:
        form = first.context and first.context.get("form")
        yield f"the first did nothing ({first.status_code}, {form and form.errors})"
    for repeat in repeats:
        if (status := repeat().status_code) >= 500:
            yield f"{repeat.__name__}: status {status}"
        before, after = after, stored()
        if tables := [name for name, rows in after.items() if rows != before[name]]:
            yield f"{repeat.__name__}: changed {tables}"


def press(c, action):
    prepared = action.first(c) if action.first else None
    if isinstance(prepared, str):
        path = prepared
    else:
        ids = arguments(c, action.route) | (prepared or {})
        path = reverse(action.route, kwargs={key: ids[key] for key in dict(routes())[action.route]})
    client = Client()
    if action.by:
        client.force_login(User.objects.get(username=action.by))
    page = OpenForm(client, path, action.after).send(**action.sent).text if action.after else None
    form = OpenForm(client, path, action.button, page)

    def from_the_same_page():
        return form.send(follow=False, **rewound(action.sent))

    def from_another_tab():
        return form.send(follow=False, **rewound(action.sent), csrfmiddlewaretoken="another")

    repeats = [from_the_same_page] + ([] if action.can_be_meant_again else [from_another_tab])
    return resolve(urlsplit(form.path).path).url_name, list(faults_of(from_the_same_page, *repeats))


def answer_by_script(c):
    """A rater's page sends each answer as JSON, with no button."""
    path = reverse("rate-answer", args=[c.rita.token, c.rita.assignment.pk, 2])

    def again():
        answer = {"place": 1, "scores": [70], "errors": [[0, 3, "minor"]], "revision": 1}
        return Client().post(path, answer, "application/json")

    return faults_of(again, again)


def test_each_button_of_each_page(world):
    faults, reached = [], set()
    for action in BUTTONS:
        with transaction.atomic():
            route, found = press(world, action)
            transaction.set_rollback(True)
        reached.add(route)
        faults += [f"{action.route}, {action.button}: {fault}" for fault in found]
    faults += [f"rate-answer: {fault}" for fault in answer_by_script(world)]
    assert not faults, "\n".join(faults)

    for route, needed in routes():
        if route not in {*reached, "rate-answer", *TESTED_ELSEWHERE}:
            path = reverse(route, kwargs={key: arguments(world, route)[key] for key in needed})
            assert world.client("olga").post(path).status_code == 405, f"{route} is not tried"


def call(c, action, method, template, body):
    ids = arguments(c, action.route) | ((action.first(c) if action.first else None) or {})
    sent = {name: c.beta.pk if value == "BETA" else value for name, value in action.sent.items()}
    path, options = template.format(**ids), {"headers": c.token(action.by)}
    if "application/json" in body:
        options["content_type"] = "application/json"
    elif not body:
        path, sent = f"{path}?{urlencode(sent)}", {}

    def again():
        return getattr(Client(), method)(path, rewound(sent), **options)

    return list(faults_of(again, again))


def test_each_call_of_the_api(world):
    changing = {name: route for name, route in operations() if route[0] != "get"}
    assert {action.route for action in CALLS} == set(changing) - ONLY_CHECKS
    faults = []
    for action in CALLS:
        with transaction.atomic():
            found = call(world, action, *changing[action.route])
            transaction.set_rollback(True)
        faults += [f"{action.route}: {fault}" for fault in found]
    assert not faults, "\n".join(faults)
