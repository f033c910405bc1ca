"""A running site among idle crowds, bodies that it must not take, backups and restores."""

import http.client
import resource
import signal
import socket
import sqlite3
import sys
from contextlib import ExitStack, closing

import pytest

from tests import texts
from tests.forms import Visitor
from tests.processes import Site, until
from tests.remote import SET, Remote

MB = 10**6
LONG_OUTPUT = [f"{line} {'x' * 5000}" for line in texts.output(0)]
CORPUS = "/manage/mt/corpora/new/"


@pytest.fixture(scope="module")
def remote(tmp_path_factory, migrated_sqlite):
    """A site that starts with the soft limit on open files that most systems have."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard < 8000:
        pytest.skip("needs a hard limit of 8,000 open files")
    with Site(tmp_path_factory.mktemp("door"), DEADHEAT_MAX_UPLOAD_BYTES="6MB") as site:
        site.copy_database(migrated_sqlite)
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, hard))
        try:
            site.serve()
            resource.setrlimit(resource.RLIMIT_NOFILE, (8000, hard))
            site.http.timeout = 10
            site.http.headers["Connection"] = "close"  # Each request has to get in anew.
            yield Remote(site, "ada", metrics="bleu")
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
        assert "uncaptured" not in site.logs


@pytest.fixture
def connect(remote):
    with ExitStack() as stack:

        def connect(first_bytes=b""):
            client = socket.create_connection(("127.0.0.1", remote.site.port), timeout=10)
            stack.enter_context(client).sendall(first_bytes)
            return client

        yield connect


def head(path, headers, method="POST"):
    lines = [f"{method} {path} HTTP/1.1", "Host: localhost"]
    lines += [f"{name}: {value}" for name, value in headers.items()]
    return "\r\n".join([*lines, "", ""]).encode()


def reply(client):
    response = http.client.HTTPResponse(client)
    response.begin()
    return response.status, response.read().decode()


def first_status(client):
    """The status of the next reply, even if it is 100 Continue."""
    return int(client.recv(12, socket.MSG_PEEK | socket.MSG_WAITALL).split()[1])


def test_2000_idle_readers_are_held_and_an_upload_gets_in(remote, connect):
    readers = [connect() for _ in range(2000)]
    for reader in (readers[-1], readers[0]):
        reader.sendall(head("/healthz", {}, "GET"))
        assert reply(reader)[0] == 200
    remote.submit("ada", "Among the readers")


def test_an_upload_gets_in_past_more_unfinished_headers_than_fit(remote, connect):
    crowd = [connect(b"GET / HTTP/1.1\r\nHo") for _ in range(4200)]
    remote.submit("ada", "Past the limit", LONG_OUTPUT)
    assert crowd[0].recv(1) == b""


def test_a_body_is_refused_or_invited_at_its_headers(remote, connect):
    otto = Visitor(remote.site.url).sign_up("otto")
    session = {"Cookie": f"sessionid={otto.http.cookies['sessionid']}"}

    def answer(path, size, headers):
        expecting = {"Content-Length": size, "Expect": "100-continue", **headers}
        return first_status(connect(head(path, expecting)))

    assert first_status(connect(head("/", {"Content-Length": 70 * 10**9}))) == 413
    assert answer("/accounts/login/", 100, {}) == 100
    assert answer(f"{SET}/submissions", 5 * MB, {}) == 401
    assert answer(f"{SET}/submissions", 5 * MB, remote.tokens["ada"]) == 100
    assert answer(f"{SET}/submissions", 7 * MB, remote.tokens["ada"]) == 413
    assert answer(CORPUS, 70 * 10**9, {}) == 403
    assert answer(CORPUS, 70 * 10**9, session) == 403
    remote.call("olga", "POST", "/api/v1/tasks/mt/organizers", json={"account": "otto"})
    assert answer(CORPUS, 70 * 10**9, session) == 100


def test_a_chunked_body_is_held_to_the_same_limits(remote, connect):
    chunk = b"10000\r\n" + b"x" * 0x10000 + b"\r\n"
    for headers, chunks, status in (({}, 8, 401), (remote.tokens["ada"], 100, 413)):
        client = connect(head(f"{SET}/check", {"Transfer-Encoding": "chunked", **headers}))
        client.sendall(chunk * chunks)  # The body never ends.
        assert reply(client)[0] == status

    form = remote.http.build_request("POST", "/", files={"file": texts.encoded(LONG_OUTPUT)})
    headers = {"Content-Type": form.headers["Content-Type"], **remote.tokens["ada"]}
    checked = remote.http.post(f"{SET}/check", content=iter([form.read()]), headers=headers)
    assert "Content-Length" not in checked.request.headers and checked.json()["segments"] == 120


def test_a_client_that_reads_only_after_sending_everything_gets_its_page(remote, connect):
    for size, status, words in ((30 * MB, 413, "larger than 6 MB"), (6 * MB, 403, "signed in")):
        client = connect(head("/tasks/mt/en-de/submit/", {"Content-Length": size}))
        client.sendall(b"x" * size)
        found_status, page = reply(client)
        assert found_status == status and words in page and "<html" in page


def test_a_refused_body_is_never_taken_for_a_request(remote, connect):
    before = head("/healthz", {}, "GET")
    client = connect(before + head(f"{SET}/check", {"Content-Length": MB}) + before)
    received = b""
    while b"revoked" not in received:
        received += client.recv(4096)
    client.sendall(before)
    client.shutdown(socket.SHUT_WR)
    received += client.makefile("rb").read()
    assert [part[:3] for part in received.split(b"HTTP/1.1 ")[1:]] == [b"200", b"401"]


def test_admission_waits_neither_for_the_write_lock_nor_for_a_thread(remote, connect):
    [unused_token] = remote.site.accounts("bob")
    change = head("/api/v1/tasks/mt/reveal", remote.tokens["ada"])
    with closing(sqlite3.connect(remote.site.data / "deadheat.sqlite3", timeout=30)) as database:
        database.execute("BEGIN IMMEDIATE")
        blocked = [connect(change) for _ in range(9)]
        expecting = {"Content-Length": MB, "Expect": "100-continue", **unused_token}
        assert first_status(connect(head(f"{SET}/submissions", expecting))) == 100
    assert {reply(client)[0] for client in blocked} == {403}


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_full_temporary_folder_gets_a_reply_and_keeps_no_file(remote):
    server = remote.site.server.popen.pid
    remote.site.idle()
    unlimited = resource.prlimit(server, resource.RLIMIT_FSIZE)
    resource.prlimit(server, resource.RLIMIT_FSIZE, (5 * MB, unlimited[1]))
    try:
        refused = remote.send("ada", "No room", b"x" * (6 * MB))
    finally:
        resource.prlimit(server, resource.RLIMIT_FSIZE, unlimited)
    assert refused.status_code == 507 and "disk is full" in refused.text
    until(lambda: remote.site.server.temporary_bytes() == 0, 10)


def paused_in(site, function, *arguments):
    """Start a command that goes no further than its first call of this function of the site."""
    module, _, name = function.rpartition(".")
    code = f"""
import os, time, django
os.environ["DJANGO_SETTINGS_MODULE"] = "leaderboard.settings"
django.setup()
import {module} as module
from leaderboard.cli import main
def paused(*arguments):
    print("paused")
    time.sleep(600)
module.{name} = paused
main()
"""
    process = site.start([sys.executable, "-c", code, *arguments])
    process.wait_for(lambda: "paused" in process.output)
    return process


@pytest.mark.parametrize("kind", ["embedded", "deployed"])
def test_during_a_restore_changes_and_the_health_check_say_so_and_readers_go_on(kind, request):
    if kind == "deployed":
        site = request.getfixturevalue("deployed")
        site.serve()
        remote = Remote(site, "ada")
    else:
        remote = request.getfixturevalue("remote")
        site = remote.site
    site.run("backup", "site.zip")
    load = "leaderboard.operations.backups.tables.load"
    restore = paused_in(site, load, "restore", "--replace", "site.zip")
    site.http.timeout = 10
    health, refused = site.http.get("/healthz"), remote.send("ada", "Meanwhile")
    assert health.status_code == refused.status_code == 503
    assert "being restored" in health.text and "being restored" in refused.json()["detail"]
    assert refused.headers["Retry-After"]
    assert remote.call("ada", "GET", "/api/v1/tasks/mt")["title"] == "MT"

    restore.kill()
    until(lambda: site.http.get("/healthz").status_code == 200)
    remote.submit("ada", "A killed restore leaves no lock")


def test_a_backup_that_is_told_to_stop_leaves_no_file(remote):
    folder = remote.site.folder
    dump = "leaderboard.operations.backups.tables.dump"
    backup = paused_in(remote.site, dump, "backup", "stopped.zip")
    assert list(folder.glob(".backup-*"))
    backup.signal(signal.SIGTERM)
    assert backup.popen.wait() != 0 and "Traceback" not in backup.output
    assert not list(folder.glob(".backup-*")) and not (folder / "stopped.zip").exists()
