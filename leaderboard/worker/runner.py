"""Runs one job: fast kinds in the worker itself, slow kinds in a child process."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError, connection

from leaderboard.config.assets import PACKAGE
from leaderboard.jobs import turns
from leaderboard.jobs.lease import Lease, Progress
from leaderboard.worker.work import AFTER_FAILURE, work_of
from scoring.errors import InputError, StorageError

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 5
# This pause doubles with each attempt, so that together they outlast a short outage of the storage.
FIRST_STORAGE_PAUSE = timedelta(seconds=5)
_SECONDS_BETWEEN_REPORTS = 0.3


def run(job_id: int) -> None:
    """Do the job or a more urgent one, unless other workers have taken them."""
    lease = turns.claim(job_id)
    if lease is None:
        return
    with _renewing(lease):
        # A job that is tried again may be what killed its last worker.
        if lease.job.queue == "fast" and lease.job.attempts == 1:
            perform(lease)
        else:
            _perform_in_child(lease)


def perform(lease: Lease) -> None:
    """Do the job in this process. Bad input fails it, and any other error has it tried again."""
    try:
        work = work_of(lease.job)
        store = work(lease.job.target, _throttled(lease.report))
        lease.finish(store)
    except ObjectDoesNotExist:
        lease.finish(None)  # Its target was deleted meanwhile.
    except InputError as error:
        fail(lease, str(error))
    except Exception as error:
        logger.exception("Job %s failed on attempt %d", lease.job, lease.job.attempts)
        if isinstance(error, StorageError):
            pause = FIRST_STORAGE_PAUSE * 2 ** (lease.job.attempts - 1)
            retry(lease, str(error).removesuffix("."), pause)
        else:
            retry(lease, f"{type(error).__name__}; the worker's log has the details")


def fail(lease: Lease, error: str) -> None:
    """Give the job up for good, and do what its kind needs after that."""
    follow_up = AFTER_FAILURE.get(lease.job.kind)
    lease.fail(error, partial(follow_up, lease.job.target) if follow_up else None)


def retry(lease: Lease, cause: str, pause: timedelta = timedelta()) -> None:
    """Give the job back after a fault that may pass, or fail it if that was its last attempt."""
    if lease.job.attempts < MAX_ATTEMPTS:
        lease.give_back(pause)
    else:
        fail(lease, f"Gave up after {MAX_ATTEMPTS} attempts: {cause}.")


def _perform_in_child(lease: Lease) -> None:
    """Do the job in a process that can be stopped at a time limit, and can die on its own."""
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
            fail(lease, f"Stopped at the time limit of {settings.JOB_SECONDS} seconds.")
        else:
            if code:
                retry(lease, f"its process ended with code {code}")


@contextmanager
def _renewing(lease: Lease) -> Iterator[None]:
    """Keep the lease alive from another thread while the block runs."""
    finished = threading.Event()
    # It gives up a little past the limit, so that a child is stopped before its lease runs out.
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
    """Pass on only a few reports a second, as each is a write to the database."""
    last = time.monotonic()

    def progress(share: float) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_REPORTS:
            last = time.monotonic()
            report(share)

    return progress
