"""A program in a process group of its own, which ends with all its children however we end."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Self

from leaderboard.cli.scorer.engines import WATCH_SECONDS, ScoringFailedError, Watch
from scoring.formats import Limits

_WATCHDOG = Path(__file__).with_name("watchdog.py")
# A program that is told to end gets this long, as `docker run` must pass that on to its container.
_GRACE_SECONDS = 2
_TAIL_BYTES, _TAIL_LINES = 3000, 12


class ProcessGroup:
    """A private folder for a program's files, and the program once it is started."""

    def __init__(self, token: str) -> None:
        self._environment = {
            name: value
            for name, value in os.environ.items()
            if name != "DEADHEAT_TOKEN" and token not in value
        }
        self._limits = Limits.from_environment()
        self.folder = Path(tempfile.mkdtemp(prefix="deadheat-scorer-"))
        self.errors = self.folder / "stderr"
        self._process: subprocess.Popen[bytes] | None = None
        self._watchdog = subprocess.Popen(
            [sys.executable, "-I", "-S", _WATCHDOG, self.folder],
            stdin=subprocess.PIPE,
            bufsize=0,
            env=self._environment,
            start_new_session=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(
        self, arguments: Sequence[str], *, stdin: int = subprocess.DEVNULL, stdout: int | IO[bytes]
    ) -> "subprocess.Popen[bytes]":
        """Start the program without a shell, and without the token in its environment."""
        with self.errors.open("ab") as errors:
            self._process = subprocess.Popen(
                arguments,
                stdin=stdin,
                stdout=stdout,
                stderr=errors,
                env=self._environment,
                start_new_session=True,
            )
        assert self._watchdog.stdin
        self._watchdog.stdin.write(b"%d" % self._process.pid)
        return self._process

    def wait(self, watch: Watch, *outputs: Path) -> int:
        """Return the exit status of the program, which writes to `outputs`, once it has ended."""
        assert self._process
        while True:
            with suppress(subprocess.TimeoutExpired):
                return self._process.wait(WATCH_SECONDS)
            watch()
            self.check_sizes(*outputs)

    def check_sizes(self, *outputs: Path) -> None:
        """Fail a program that writes without end, before it fills the disk."""
        for path in (self.errors, *outputs):
            with suppress(FileNotFoundError):
                if path.stat().st_size > self._limits.upload_bytes:
                    refusal = self._limits.refusal("upload_bytes", f"The program's {path.name}")
                    raise ScoringFailedError(str(refusal))

    def close(self) -> None:
        """Ask the group to end. The watchdog then kills what is left, and deletes the folder."""
        try:
            if self._process and self._process.poll() is None:
                with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
                    os.killpg(self._process.pid, signal.SIGTERM)
                    self._process.wait(_GRACE_SECONDS)
        finally:
            self._watchdog.communicate()
            if self._process:
                with suppress(BrokenPipeError), self._process:  # This closes its pipes too.
                    self._process.kill()


def last_words(path: Path) -> str:
    """Return the last lines that a program wrote, to follow a message. There may be none."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
        lines = file.read(_TAIL_BYTES).decode(errors="replace").splitlines()
    tail = "\n".join([line for line in lines if line.strip()][-_TAIL_LINES:])
    return f" Its last words:\n{tail}" if tail else ""


def how_it_ended(status: int) -> str:
    """Return the end of a sentence about a program with this exit status."""
    if status >= 0:
        return f"ended with status {status}"
    hint = ", perhaps for lack of memory" if -status == signal.SIGKILL else ""
    return f"was ended by signal {-status}{hint}"
