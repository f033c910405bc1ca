"""What is refused before its body is read, under any web server."""

import ast
import inspect
import re
import sqlite3
from dataclasses import replace

import pytest
from django.db import OperationalError
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from leaderboard.accounts import tokens
from leaderboard.config import restore_lock
from leaderboard.models import ApiToken, Task
from leaderboard.organizing import tasks
from leaderboard.web.api.root import api
from leaderboard.web.body_limits import FILE_ROUTES
from tests import texts
from tests.shared import ROOT

MB, GB = 10**6, 10**9
SUBMIT, CORPUS = "/tasks/mt/en-de/submit/", "/manage/mt/corpora/new/"
API_SET = "/api/v1/tasks/mt/test-sets/en-de"


class BodyWasReadError(BaseException):
    """Django turns any plain Exception into a reply."""


class Untouchable:
    def read(self, *_):
        raise BodyWasReadError

    readline = read


def declare(campaign, by, path, size, method="POST", **headers):
    """The reply to a request that only declares its body, or None if the site reads the body."""
    client = Client(enforce_csrf_checks=True)
    client.cookies["csrftoken"] = "a" * 32
    if path.startswith("/api/"):
        headers |= campaign.token(by)
    elif by:
        client.force_login(campaign.users[by])
    body = {"CONTENT_LENGTH": str(size), "wsgi.input": Untouchable()}
    body["CONTENT_TYPE"] = "multipart/form-data; boundary=b"
    try:
        return client.generic(method, path, headers=headers, **body)
    except BodyWasReadError:
        return None


def test_each_route_has_its_limit_and_its_senders(campaign):
    campaign.users["eve"].organized_tasks.add(tasks.create(None, Task(slug="own", title="Own")))
    design = "/manage/mt/test-sets/en-de/design/"
    expected = {
        (None, "/accounts/login/", 1000): "read",
        (None, "/accounts/login/", 80 * GB): 413,
        (None, "/healthz", 80 * GB): 413,
        (None, "/nowhere", 80 * GB): 404,
        (None, "/new-task/", MB): 403,
        ("olga", "/new-task/", 2 * MB): "read",
        ("olga", "/new-task/", 3 * MB): 413,
        (None, SUBMIT, MB): 403,
        ("ada", SUBMIT, 200 * MB): "read",
        ("olga", SUBMIT, 201 * MB): 413,
        ("ada", "/tasks/unknown/en-de/submit/", MB): 404,
        (None, f"{API_SET}/submissions", MB): 401,
        ("ada", f"{API_SET}/submissions", 200 * MB): "read",
        ("ada", f"{API_SET}/submissions", 201 * MB): 413,
        ("ada", f"{API_SET}/references", MB): 403,
        ("olga", "/api/v1/tasks/mt/test-sets", 2 * GB): "read",
        ("olga", "/manage/mt/uploads/new/", 3 * GB): 413,
        (None, CORPUS, GB): 403,
        ("ada", CORPUS, GB): 403,
        ("eve", CORPUS, GB): 403,
        ("olga", CORPUS, 80 * GB): "read",
        ("olga", CORPUS, 81 * GB): 413,
        ("ada", design, GB): 403,
        ("olga", design, 20 * GB): "read",
        ("olga", design, 21 * GB): 413,
    }
    replies = {case: declare(campaign, *case) for case in expected}
    assert {case: getattr(one, "status_code", "read") for case, one in replies.items()} == expected
    assert declare(campaign, "olga", CORPUS, GB, "GET").status_code == 413


def test_a_refusal_is_a_page_for_people_and_json_for_the_api(campaign):
    limit = "the file is larger than 200 MB, which is the limit (DEADHEAT_MAX_UPLOAD_BYTES)"
    page = declare(campaign, "ada", SUBMIT, GB).text
    assert limit in page and "Sign out" in page
    assert limit in declare(campaign, "ada", f"{API_SET}/check", GB).json()["detail"]
    check = declare(campaign, "ada", SUBMIT, GB, **{"HX-Request": "true"})
    assert check.status_code == 200 and limit in check.text and "<html" not in check.text

    page = declare(campaign, None, SUBMIT, MB).text
    assert "not signed in" in page and "/accounts/login/?next=" in page
    revoked = declare(campaign, None, f"{API_SET}/check", MB, Authorization="Bearer dh_gone")
    assert "not revoked" in revoked.json()["detail"] and revoked["WWW-Authenticate"] == "Bearer"


def test_a_file_of_exactly_the_limit_gets_in_with_its_form(campaign, settings):
    lines = [f"{line} {'x' * 3000}" for line in texts.output(0)]
    settings.LIMITS = replace(settings.LIMITS, upload_bytes=len(texts.encoded(lines)))
    assert campaign.send("ada", lines, description="語" * 5000).status_code == 302


def views(patterns, prefix=""):
    """Yield each route with the function that was written for it."""
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from views(pattern.url_patterns, route)
        elif inspect.isfunction(pattern.callback):
            yield route, inspect.unwrap(pattern.callback)


def functions_that_take_files():
    for path in (ROOT / "leaderboard").rglob("*.py"):
        if ".FILES" not in (source := path.read_text()):
            continue
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.FunctionDef) and ".FILES" in ast.unparse(node):
                yield module, node.name


def test_exactly_the_routes_that_take_files_have_an_allowance():
    routes = {(f.__module__, f.__name__): route for route, f in views(get_resolver().url_patterns)}
    # A function that is no view stands for itself, as nothing tells which routes lead to it.
    taking_files = {routes.get(function, function) for function in functions_that_take_files()}
    for path, methods in api.get_openapi_schema()["paths"].items():
        for method, operation in methods.items():
            if "multipart/form-data" in operation.get("requestBody", {}).get("content", {}):
                assert method == "post"
                taking_files.add(resolve(re.sub(r"{\w+}", "1", path)).route)
    in_middleware = {("leaderboard.accounts.sent_forms", "_digest")}  # It keeps no file.
    assert taking_files - in_middleware == set(FILE_ROUTES)


def test_only_the_health_check_answers_to_any_host(db, client):
    for host in ("10.0.3.7:8000", "[fd00::7]", "other.example.org"):
        assert client.get("/healthz", headers={"Host": host}).json()["status"] == "ok"
        for path in ("/", "/accounts/password/reset/", "/api/v1/tasks", "/healthz/"):
            assert client.get(path, headers={"Host": host}).status_code == 400


def test_reading_with_a_token_writes_nothing_during_a_restore(campaign):
    with restore_lock.holding():
        assert campaign.api("ada", "get", "/mt").status_code == 200
    assert ApiToken.objects.get().used_at is None


@pytest.mark.parametrize("restoring", [True, False])
def test_a_change_that_a_restore_has_overtaken_is_told_so(campaign, monkeypatch, restoring):
    lock = restore_lock.holding()

    def wait_in_vain(token):
        if restoring:
            lock.__enter__()
        busy = sqlite3.OperationalError("database is locked")
        busy.sqlite_errorname = "SQLITE_BUSY"
        raise OperationalError from busy

    monkeypatch.setattr(tokens, "owner", wait_in_vain)
    reply = Client(raise_request_exception=False).post(
        "/api/v1/tasks/mt/reveal", headers=campaign.token("olga")
    )
    if restoring:
        lock.__exit__(None, None, None)
    assert reply.status_code == 503 and ("being restored" in reply.text) == restoring
