"""Processes that are killed, and jobs that kill theirs."""

import socket

import pytest

from tests import texts
from tests.processes import until
from tests.remote import SET, Remote


def test_a_worker_is_killed_in_mid_job(deployed, gate):
    deployed.serve()
    worker = deployed.worker()
    remote = Remote(deployed, "ada", metrics="moody,bleu")
    remote.submit("ada", "Interrupted", gate.output)
    gate.reached()
    worker.kill()
    gate.open()
    remote.submit("ada", "Sent with no worker")
    deployed.worker()
    remote.assert_each_is_ranked_once()


def test_the_web_process_is_killed_in_mid_upload(deployed):
    deployed.start_all()
    remote = Remote(deployed, "ada", quota_total=2)
    remote.submit("ada", "Before")
    request = deployed.http.build_request(
        "POST",
        f"{SET}/submissions",
        headers=remote.tokens["ada"],
        data={"name": "Cut off"},
        files={"file": texts.encoded(texts.output(0))},
    )
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    with socket.create_connection(("127.0.0.1", deployed.port)) as connection:
        connection.sendall(f"POST {SET}/submissions HTTP/1.1\r\n{head}\r\n".encode())
        connection.sendall(request.read()[:-500])
        deployed.server.kill()
    deployed.serve()
    remote.submit("ada", "Cut off")
    remote.assert_each_is_ranked_once()


def test_a_killed_embedded_server_resumes_without_waiting_for_the_lease(embedded, gate):
    embedded.environment["DEADHEAT_LEASE_SECONDS"] = "3600"
    embedded.serve()
    remote = Remote(embedded, "ada", metrics="moody,bleu")
    remote.submit("ada", "Running", gate.output)
    gate.reached()
    remote.submit("ada", "Waiting")
    embedded.server.kill()
    gate.open()
    embedded.serve()
    remote.assert_each_is_ranked_once()


@pytest.mark.parametrize(
    ("order", "message"), [("die", "after 5 attempts"), ("wait never", "time limit of 8 seconds")]
)
@pytest.mark.parametrize("kind", ["embedded", "deployed"])
def test_a_job_that_dies_or_never_ends_fails_alone_and_gives_its_quota_back(
    request, kind, order, message
):
    site = request.getfixturevalue(kind)
    site.environment["DEADHEAT_JOB_SECONDS"] = "8"
    site.start_all()
    remote = Remote(site, "ada", "bob", metrics="moody", quota_total=1)
    bad = remote.submit("ada", "Bad", [order, *texts.output(0)[1:]])
    remote.submit("bob", "Good")
    until(lambda: remote.status(bad)["settled"], 120)
    assert remote.status(bad)["state"] == "failed" and message in remote.status(bad)["notes"][0]
    remote.submit("ada", "Second try")
    remote.assert_each_is_ranked_once(but=[bad])


def test_slow_work_never_holds_up_fast_work(embedded, gate):
    embedded.serve()
    remote = Remote(embedded, "ada", metrics="bleu,moody")
    remote.submit("ada", "Stuck", gate.output)
    gate.reached()
    number = remote.submit("ada", "Next")
    states = until(lambda: (s := remote.status(number))["state"] == "ranked" and s["results"])
    assert [result["state"] for result in states] == ["ranked", "queued"]
    gate.open()
    remote.assert_each_is_ranked_once()
