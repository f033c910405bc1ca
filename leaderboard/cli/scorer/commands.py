"""Scoring an entry by running the organizer's command on its files."""

import shutil
from collections.abc import Sequence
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
from leaderboard.cli.scorer.groups import ProcessGroup, how_it_ended, last_words
from leaderboard.cli.scorer.reading import read_segment_scores
from scoring.errors import InputError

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
            printed, written = group.folder / "stdout", placeholders.path_of("scores", group.folder)
            _start(group, placeholders.filled_in(self._arguments, entry, group.folder), printed)
            try:
                status = group.wait(watch, printed, written)
                if not status:
                    return self._read(printed, written, len(entry.output))
            except ScoringFailedError as error:
                message = f"{error}{last_words(group.errors)}"
                raise ScoringFailedError(message, timed_out=error.timed_out) from None
            raise _error_for(status, last_words(group.errors) or last_words(printed))

    def close(self) -> None:
        pass  # Each run ends its own processes.

    def _read(self, printed: Path, written: Path, segments: int) -> list[float]:
        if "scores" not in self._used:
            return read_segment_scores(printed, "The command's output", segments)
        if not written.is_file():
            raise ScoringFailedError("The command wrote no file at {scores}.")
        return read_segment_scores(written, "The file at {scores}", segments)


def _start(group: ProcessGroup, arguments: list[str], printed: Path) -> None:
    with printed.open("wb") as stdout:
        try:
            group.start(arguments, stdout=stdout)
        except OSError as error:
            raise UnusableEngineError(
                f"“{arguments[0]}” cannot be started: {error.strerror}."
            ) from None


def _error_for(status: int, its_words: str) -> Exception:
    ending = f"The command {how_it_ended(status)}"
    if status in _COULD_NOT_START:
        return UnusableEngineError(f"{ending}, so it could not start.{its_words}")
    return ScoringFailedError(f"{ending}.{its_words}")
