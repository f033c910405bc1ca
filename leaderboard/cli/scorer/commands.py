"""Scoring an entry by running the organizer's command on its files."""

import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from leaderboard.cli.scorer import placeholders
from leaderboard.cli.scorer.engines import (
    ClaimedEntry,
    Engine,
    ScoringFailedError,
    Traits,
    UnusableEngineError,
    Watch,
)
from leaderboard.cli.scorer.groups import ProcessGroup, how_it_ended
from leaderboard.cli.scorer.reading import read_segment_scores
from scoring.errors import InputError
from scoring.formats.common.limits import DEFAULT_LIMITS

# With these a shell, `env` or `docker run` says that it could not start the program in it.
_COULD_NOT_START = (126, 127)


class CommandEngine(Engine):
    def __init__(
        self, arguments: Sequence[str], token: str, *, lower_is_better: bool, reference_free: bool
    ) -> None:
        """Refuse a command that can be seen to be of no use, before the site hears of it."""
        used = placeholders.used_in(arguments)
        if not shutil.which(arguments[0]):
            hint = " Give its words apart, as no shell reads them." if " " in arguments[0] else ""
            raise UnusableEngineError(f"There is no program “{arguments[0]}” to run.{hint}")
        if not used & {"output", "jsonl"}:
            raise InputError("The command must read the entry. Give it {output} or {jsonl}.")
        if reference_free and "reference" in used:
            raise InputError("--reference-free does not go with {reference}.")
        reads_reference = bool(used & {"reference", "jsonl"}) and not reference_free
        self.traits = Traits(
            higher_is_better=not lower_is_better,
            reads_source=bool(used & {"source", "jsonl"}),
            references="one" if reads_reference else "none",
        )
        self._arguments, self._token, self._used = arguments, token, used

    def score(self, entry: ClaimedEntry, watch: Watch) -> list[float]:
        if "source_lang" in self._used and not entry.source_lang:
            raise ScoringFailedError(
                "The command needs {source_lang}. Enter the source language in the test set's "
                "settings, and try again."
            )
        with ProcessGroup(self._token) as group:
            printed = group.folder / "stdout"
            self._start(
                group, placeholders.filled_in(self._arguments, entry, group.folder), printed
            )
            try:
                self._check_status(group, group.wait(partial(_watch_size, printed, watch)))
                return self._read(group.folder, printed, len(entry.output))
            except ScoringFailedError as error:
                raise ScoringFailedError(f"{error}{group.last_words()}") from None

    def close(self) -> None:
        pass  # Each run ends its own processes.

    def _start(self, group: ProcessGroup, arguments: list[str], printed: Path) -> None:
        with printed.open("wb") as stdout:
            try:
                group.start(arguments, stdout=stdout)
            except OSError as error:
                raise UnusableEngineError(
                    f"“{arguments[0]}” cannot be started: {error.strerror}."
                ) from None

    def _check_status(self, group: ProcessGroup, status: int) -> None:
        ending = f"The command {how_it_ended(status)}"
        if status in _COULD_NOT_START:
            raise UnusableEngineError(f"{ending}, so it could not start.{group.last_words()}")
        if status:
            raise ScoringFailedError(f"{ending}.")

    def _read(self, folder: Path, printed: Path, segments: int) -> list[float]:
        if "scores" not in self._used:
            return read_segment_scores(printed, "The command's output", segments)
        written = placeholders.path_of("scores", folder)
        if not written.is_file():
            raise ScoringFailedError("The command wrote no file at {scores}.")
        return read_segment_scores(written, "The file at {scores}", segments)


def _watch_size(printed: Path, watch: Watch) -> None:
    """Do as `watch` does, and end a command that prints without end before it fills the disk."""
    watch()
    if printed.stat().st_size > DEFAULT_LIMITS.upload_bytes:
        megabytes = DEFAULT_LIMITS.upload_bytes // 10**6
        raise ScoringFailedError(f"The command printed more than {megabytes} MB.")
