"""Redis, PostgreSQL and the disk let us down."""

import os
import resource
import signal

import pytest

from tests import texts
from tests.processes import until
from tests.remote import Remote


def test_redis_is_frozen_then_down_then_back_empty(deployed, redis):
    deployed.start_all()
    remote = Remote(deployed, "ada")
    remote.submit("ada", "Before")
    remote.assert_each_is_ranked_once()
    redis.process.signal(signal.SIGSTOP)
    number = remote.submit("ada", "While frozen")
    assert "Before" in deployed.http.get("/tasks/mt/en-de/").text
    redis.stop()
    remote.submit("ada", "While down")
    assert deployed.http.get("/healthz").status_code == 200
    until(lambda: "cannot reach Redis" in str(remote.status(number)["notes"]))
    redis.start()
    remote.assert_each_is_ranked_once()


def test_messages_that_redis_loses_are_sent_again(deployed, redis):
    deployed.serve()
    remote = Remote(deployed, "ada")
    number = remote.submit("ada", "Queued in the old Redis")
    assert "celery -A leaderboard worker" in remote.status(number)["notes"][0]
    redis.stop()
    redis.start()
    deployed.worker()
    remote.assert_each_is_ranked_once()


def test_a_message_is_delivered_ten_times(deployed):
    deployed.serve()
    remote = Remote(deployed, "ada")
    remote.submit("ada", "Once")
    deployed.shell(
        "from leaderboard.celery import app\n"
        "for job in list(Job.objects.all()) * 9:\n"
        "    app.send_task('deadheat.run_job', [job.pk], queue=job.queue)"
    )
    deployed.worker("-c", "2")
    remote.assert_each_is_ranked_once()
    assert deployed.shell("print(Job.objects.get(kind='score').claims)") == "1\n"


def test_postgresql_crashes_under_a_job_and_restarts(deployed, postgresql, gate):
    deployed.start_all()
    remote = Remote(deployed, "ada", metrics="moody,bleu")
    remote.submit("ada", "Running", gate.output)
    gate.reached()
    postgresql.stop()
    try:
        gate.open()
        refused = remote.send("ada", "While down")
        assert refused.status_code == 503 and "database does not answer" in refused.text
        assert "database does not answer" in deployed.http.get("/tasks/mt/en-de/").text
        assert deployed.http.get("/healthz").status_code == 503
    finally:
        postgresql.start()
    remote.submit("ada", "After")
    remote.assert_each_is_ranked_once()


def test_a_worker_keeps_its_connection_between_jobs_and_replaces_a_broken_one(deployed):
    deployed.serve()
    deployed.worker(PGAPPNAME="worker")
    remote = Remote(deployed, "ada")
    remote.submit("ada", "Before")
    remote.assert_each_is_ranked_once()
    ended = deployed.shell(
        "from django.db import connection\n"
        "cursor = connection.cursor()\n"
        'cursor.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity"\n'
        "    \" WHERE application_name = 'worker'\")\n"
        "print(cursor.rowcount)"
    )
    assert ended == "2\n"  # One is the sweeper's.
    remote.submit("ada", "After")
    remote.assert_each_is_ranked_once()
    assert "Traceback" not in deployed.logs


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_a_full_disk_gives_a_clear_error_and_no_half_written_submission(embedded):
    """A limit on the size of the server's files stands in for the disk."""
    server = embedded.serve().popen.pid
    remote = Remote(embedded, "ada", quota_total=2)
    remote.submit("ada", "Before")
    remote.assert_each_is_ranked_once()
    largest = max(path.stat().st_size for path in embedded.data.glob("*.sqlite3*"))
    unlimited = resource.prlimit(server, resource.RLIMIT_FSIZE)
    resource.prlimit(server, resource.RLIMIT_FSIZE, (largest + 100_000, unlimited[1]))
    for size in (9000, 15_000):  # held in memory, and spooled to a temporary file
        lines = [f"{line} {os.urandom(size).hex()}" for line in texts.output(0)]
        refused = remote.send("ada", "No room", lines)
        assert refused.status_code == 507 and "disk is full" in refused.text
    assert "Before" in embedded.http.get("/tasks/mt/en-de/").text
    resource.prlimit(server, resource.RLIMIT_FSIZE, unlimited)
    remote.submit("ada", "After")
    remote.assert_each_is_ranked_once()
    assert embedded.shell("print(Upload.objects.count(), Output.objects.count())") == "2 2\n"
