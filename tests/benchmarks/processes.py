"""Time and memory of whole processes, with their workers. Linux only."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tests.shared import ROOT

# An installed package has its bytecode; a checkout gets it on the first run.
_ENVIRONMENT = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def script(name):
    """A console script of the running Python's environment."""
    return Path(sys.executable).with_name(name)


def run(command):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
            cwd=ROOT,
            env=_ENVIRONMENT,
        )
        ended, peaks = threading.Event(), [0]

        def watch():
            while not ended.wait(0.05):
                peaks.append(_kilobytes(process.pid))

        threading.Thread(target=watch, daemon=True).start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        ended.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{command[0]} failed:\n{errors.read()}")
        megabytes = max(usage.ru_maxrss, *peaks) * 1024 / 1e6
        return Run(seconds, usage.ru_utime + usage.ru_stime, megabytes, output.read())


def _kilobytes(pid):
    """The sum of the peak resident sizes of a process and its living descendants."""
    total = 0
    with suppress(OSError):
        for line in Path(f"/proc/{pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                total += int(line.split()[1])
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(map(_kilobytes, children.read_text().split()))
    return total
