"""A real Redis that speaks only TLS, with a certificate for "localhost" from a private CA."""

import shutil
import sys

import pytest
import trustme
from celery import Celery
from kombu.exceptions import OperationalError

from leaderboard.jobs import queue
from leaderboard.models import Job
from tests.leaderboard.config.reading import read_settings
from tests.processes import Process, Site, free_port, listens


@pytest.fixture(scope="module")
def urls(tmp_path_factory):
    """Addresses of the one server, by what a client should make of its certificate."""
    if not shutil.which("redis-server"):
        pytest.skip("needs redis-server")
    folder, port = tmp_path_factory.mktemp("redis"), free_port()
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    trustme.CA().cert_pem.write_to_path(folder / "other.pem")
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(folder / "own")
    options = ["--bind", "127.0.0.1", "--port", 0, "--save", "", "--requirepass", "hunter2#"]
    options += ["--tls-port", port, "--tls-auth-clients", "no"]
    options += ["--tls-cert-file", "own", "--tls-key-file", "own"]
    server = Process(["redis-server", *options], folder / "redis.log", cwd=folder)
    server.wait_for(lambda: listens(port))
    by_name = f"rediss://:hunter2%23@localhost:{port}/0"
    by_address = by_name.replace("localhost", "127.0.0.1")
    yield {
        "trusted": f"{by_name}?ssl_ca_certs={folder}/ca.pem",
        "unknown CA": by_name,
        "other CA": f"{by_name}?ssl_ca_certs={folder}/other.pem",
        "wrong name": f"{by_address}?ssl_ca_certs={folder}/ca.pem",
        "any name": f"{by_address}?ssl_ca_certs={folder}/ca.pem&ssl_check_hostname=false",
        "unchecked": f"{by_address}?ssl_cert_reqs=CERT_NONE",
    }
    server.kill()


def celery_for(url):
    app = Celery(set_as_current=False, fixups=[])
    app.config_from_object(read_settings(REDIS_URL=url), namespace="CELERY")
    return app


@pytest.mark.parametrize("case", ["trusted", "any name", "unchecked"])
def test_a_certificate_is_taken_if_it_is_trusted_or_the_operator_says_so(urls, case):
    with celery_for(urls[case]).connection_for_write() as connection:
        assert connection.default_channel.client.ping()


@pytest.mark.parametrize("case", ["unknown CA", "other CA", "wrong name"])
def test_any_other_certificate_is_refused(urls, case):
    connection = celery_for(urls[case]).connection_for_write()
    with connection, pytest.raises(OperationalError, match="certificate verify failed"):
        connection.ensure_connection(max_retries=0)


def test_the_web_process_says_why_in_its_log_and_on_the_status_page(
    urls, admin_client, settings, monkeypatch, caplog
):
    def use(case):
        settings.REDIS_URL = urls[case]
        monkeypatch.setattr(queue, "app", celery_for(urls[case]))

    monkeypatch.setattr(queue, "_paused_until", 0)
    monkeypatch.setattr(queue, "SEND_SECONDS", 30)
    use("wrong name")
    assert not queue.notify(Job.objects.create(kind=Job.Kind.RANK, target=0))
    for text in (caplog.text, admin_client.get("/status/").text):
        assert "certificate is not valid for" in text and "hunter2" not in text
    use("trusted")
    assert "cannot reach Redis" not in admin_client.get("/status/").text


def test_a_worker_says_why_in_its_log(urls, tmp_path):
    with Site(tmp_path, REDIS_URL=urls["unknown CA"]) as site:
        worker = site.start([sys.executable, "-m", "celery", "-A", "leaderboard", "worker", "-c1"])
        worker.wait_for(lambda: "certificate verify failed" in worker.output)
    assert "hunter2" not in worker.output


def test_a_worker_starts_with_a_trusted_server(urls, tmp_path):
    with Site(tmp_path, REDIS_URL=urls["trusted"]) as site:
        assert "Connected to rediss://" in site.worker().output
