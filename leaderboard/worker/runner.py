"""Runs one job: fast kinds in the worker itself, slow kinds in a child process."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError, connection

from leaderboard.config.assets import PACKAGE
from leaderboard.evaluation import overall, power, rankings, statistics
from leaderboard.jobs.lease import Lease, Progress, Store
from leaderboard.models import Job
from leaderboard.organizing import baselines
from leaderboard.organizing.corpora import drawing, overlap, training
from leaderboard.organizing.findings import publishing
from leaderboard.rules import emails
from scoring.errors import InputError

logger = logging.getLogger(__name__)

WORK: dict[str, Callable[[int, Progress], Store]] = {
    Job.Kind.SCORE: statistics.compute_fast,
    Job.Kind.SCORE_SLOW: statistics.compute_slow,
    Job.Kind.RANK: rankings.rebuild,
    Job.Kind.OVERALL: overall.rebuild,
    Job.Kind.POWER: power.estimate,
    Job.Kind.SURVEY: drawing.run_survey,
    Job.Kind.DRAW: drawing.run_draw,
    Job.Kind.TRAINING: training.write,
    Job.Kind.OVERLAP: overlap.search,
    Job.Kind.PUBLISH: publishing.build,
    Job.Kind.CONSENSUS: baselines.make_consensus,
    Job.Kind.MAIL: emails.deliver,
}


def run(job_id: int) -> None:
    lease = Lease.claim(job_id)
    if lease is None:
        return
    with _renewing(lease):
        # A job that is tried again may be what killed its last worker.
        if lease.job.queue == "fast" and lease.job.attempts == 1:
            perform(lease)
        else:
            _perform_in_child(lease)


def perform(lease: Lease) -> None:
    try:
        lease.finish(WORK[lease.job.kind](lease.job.target, _throttled(lease.report)))
    except ObjectDoesNotExist:
        lease.finish(None)  # its subject was deleted meanwhile
    except InputError as error:
        lease.fail(str(error))
    except Exception as error:
        logger.exception("Job %s failed on attempt %d", lease.job, lease.job.attempts)
        lease.retry(f"{type(error).__name__}; the worker's log has the details")


def _perform_in_child(lease: Lease) -> None:
    """A process can be stopped at a time limit, and may die without taking the server along."""
    job = lease.job
    command = [sys.executable, "-P", "-m", "leaderboard.worker.child", str(job.pk), str(job.claims)]
    environment = os.environ | {
        "DEADHEAT_DATA_DIR": str(settings.DATA_DIR),
        "PYTHONPATH": os.pathsep.join([*filter(None, sys.path), str(PACKAGE.parent)]),
    }
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment) as child:
        try:
            code = child.wait(settings.JOB_SECONDS)
        except subprocess.TimeoutExpired:
            child.kill()
            lease.fail(f"Stopped at the time limit of {settings.JOB_SECONDS} seconds.")
        else:
            if code:
                lease.retry(f"its process ended with code {code}")


@contextmanager
def _renewing(lease: Lease) -> Iterator[None]:
    finished = threading.Event()
    # A little past the limit, so that a child process is stopped before its lease runs out.
    give_up_at = time.monotonic() + settings.JOB_SECONDS + settings.LEASE_SECONDS

    def renew() -> None:
        while not finished.wait(settings.LEASE_SECONDS / 5) and time.monotonic() < give_up_at:
            try:
                lease.renew()
            except DatabaseError as error:
                logger.warning("Cannot renew the lease of job %s: %s", lease.job, error)
            finally:
                connection.close()

    threading.Thread(target=renew, name="lease", daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def _throttled(report: Progress) -> Progress:
    last = time.monotonic()

    def progress(share: float) -> None:
        nonlocal last
        if time.monotonic() - last > 0.3:
            last = time.monotonic()
            report(share)

    return progress
