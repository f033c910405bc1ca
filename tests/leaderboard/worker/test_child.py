"""The process in which a slow job runs."""

import subprocess
import sys

# This stands in for all that the child loads and does, from Django's start on.
SCRIPT = """
import os, sys, time
import django
from leaderboard.worker import child

def report_and_work():
    reads_nothing = os.path.samestat(os.fstat(0), os.stat(os.devnull))
    print(reads_nothing, "numpy" in sys.modules, flush=True)
    time.sleep(60)
    os._exit(0)

django.setup = report_and_work
child.main(1, 1)
"""


def test_the_child_ends_with_its_parent_but_never_waits_on_standard_input():
    """On Windows, loading NumPy or SciPy hangs while a thread waits on standard input."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", SCRIPT], text=True, **pipes) as child:
        assert child.stdout.readline() == "True False\n"
        assert child.poll() is None
        child.stdin.close()
        assert child.wait() == 1
