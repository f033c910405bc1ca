"""The process in which one slow job runs. Its arguments are the job's id and its claim."""

import os
import signal
import sys
import threading

import django


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # This returns only when the parent's end of the pipe closes.
    os._exit(1)


def main(job_id: int, claims: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    django.setup()
    from leaderboard.jobs import lease
    from leaderboard.models import Job
    from leaderboard.worker import runner

    if job := Job.objects.filter(pk=job_id, claims=claims).first():
        runner.perform(lease.Lease(job))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
