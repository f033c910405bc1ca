"""Scoring entries by a plug-in or a built-in metric, in one process that keeps its model loaded.

It is another process than ours, so that a metric that hangs or crashes fails only one entry.
"""

import json
import select
import subprocess
import sys
from contextlib import suppress
from typing import Any

from leaderboard.cli.scorer.engines import (
    WATCH_SECONDS,
    ClaimedEntry,
    Engine,
    ScoringFailedError,
    Traits,
    UnusableEngineError,
    Watch,
)
from leaderboard.cli.scorer.groups import ProcessGroup, how_it_ended, last_words


class PluginEngine(Engine):
    def __init__(self, name: str, token: str) -> None:
        self._name, self._token = name, token
        self._group: ProcessGroup | None = None
        self._start(watch=lambda: None)

    def score(self, entry: ClaimedEntry, watch: Watch) -> list[float]:
        if self._group is None or self._process.poll() is not None:
            self._start(watch)
        reply = self._exchange(json.dumps(vars(entry)).encode() + b"\n", watch)
        if "error" in reply:
            raise ScoringFailedError(reply["error"])
        scores: list[float] = reply["scores"]
        return scores

    def close(self) -> None:
        group, self._group = self._group, None
        if group:
            group.close()

    def _start(self, watch: Watch) -> None:
        self.close()
        self._group = ProcessGroup(self._token)
        # With -P, no file in the current folder can stand in for a module.
        program = [sys.executable, "-P", "-m", "leaderboard.cli.scorer.plugin_process", self._name]
        self._process = self._group.start(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        try:
            self.traits = Traits(**self._exchange(b"", watch))
        except ScoringFailedError as error:
            raise UnusableEngineError(str(error)) from None

    def _exchange(self, request: bytes, watch: Watch) -> dict[str, Any]:
        """Return the reply of `plugin_process`. If none comes, the process is ended."""
        group, stdin, stdout = self._group, self._process.stdin, self._process.stdout
        assert group
        assert stdin
        assert stdout
        try:
            with suppress(BrokenPipeError):
                stdin.write(request)
                stdin.flush()
            # A child of the metric may keep the pipe open after the metric has died.
            while not (is_ready := select.select([stdout], [], [], WATCH_SECONDS)[0]):
                if self._process.poll() is not None:
                    break
                watch()
                group.check_sizes()
            line = stdout.readline() if is_ready else b""
            if not line.endswith(b"\n"):
                ending = how_it_ended(group.wait(watch))
                raise ScoringFailedError(
                    f"The process of {self._name} {ending}.{last_words(group.errors)}"
                )
        except BaseException:
            self.close()
            raise
        group.errors.write_bytes(b"")  # What it has said so far explains no later entry's failure.
        reply: dict[str, Any] = json.loads(line)
        if "unusable" in reply:
            self.close()
            raise UnusableEngineError(reply["unusable"])
        return reply
