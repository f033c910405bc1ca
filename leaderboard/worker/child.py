"""The process in which one slow job runs. Its arguments are the job's id and its claim."""

import os
import signal
import sys
import threading

import django


def _take_pipe_from_parent() -> int:
    """Return the pipe that came as standard input, and put the null device in its place.

    On Windows, a library such as NumPy or SciPy looks at standard input as it loads, and hangs
    while another thread waits on it (numpy issue 24290). A job may load one at any time.
    """
    pipe = os.dup(sys.stdin.fileno())
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, sys.stdin.fileno())
    os.close(nothing)
    return pipe


def _exit_with_parent(pipe: int) -> None:
    os.read(pipe, 1)  # This returns only when the parent's end of the pipe closes.
    os._exit(1)


def main(job_id: int, claims: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent.
    threading.Thread(target=_exit_with_parent, args=[_take_pipe_from_parent()], daemon=True).start()
    django.setup()
    from leaderboard.jobs import lease
    from leaderboard.models import Job
    from leaderboard.worker import runner

    if job := Job.objects.filter(pk=job_id, claims=claims).first():
        runner.perform(lease.Lease(job))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
