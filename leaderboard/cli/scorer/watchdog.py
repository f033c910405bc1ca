"""A small program that tidies up after a scorer that was killed, and could not do so itself.

It is given a folder, reads the id of a process group, and waits for its input to end. That happens
however the scorer ends. It is run by its path, and imports only the standard library.
"""

import contextlib
import os
import shutil
import signal
import sys

if __name__ == "__main__":
    if group := sys.stdin.read():
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(int(group), signal.SIGKILL)
    shutil.rmtree(sys.argv[1], ignore_errors=True)
