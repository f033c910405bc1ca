"""Rows taken from a corpus, and how to recognise them and their duplicates in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.formats import CorpusReader
from scoring.testsets.text import sentence_keys

Progress = Callable[[float], None]


@dataclass(frozen=True)
class Rows:
    """Some rows of a corpus. `lines` holds their ascending numbers there, counted from 1."""

    lines: list[int]
    sides: list[list[str]]
    documents: list[str] | None
    domains: list[str] | None


def share(progress: Progress | None, start: float, end: float) -> Progress | None:
    """Return the part of `progress` from `start` to `end`, as a whole of its own."""
    if progress is None:
        return None
    return lambda done: progress(start + (end - start) * done)


def rows_between(rows: NDArray[np.int64], start: int, end: int) -> NDArray[np.int64]:
    """Return those of the ascending `rows` from `start` to before `end`, counted from `start`."""
    low, high = rows.searchsorted([start, end])
    return rows[low:high] - start


def pick(corpus: CorpusReader, lines: Sequence[int], *, progress: Progress | None = None) -> Rows:
    """Return the rows at the ascending `lines`, which count from 1."""
    wanted = np.asarray(lines, np.int64) - 1
    sides: list[list[str]] = [[] for _ in corpus.names]
    documents: list[str] = []
    domains: list[str] = []
    start = 0
    for batch in corpus.batches(progress):
        end = start + len(batch.sides[0])
        here = rows_between(wanted, start, end).tolist()
        for kept, side in zip(sides, batch.sides, strict=True):
            kept += [side[at] for at in here]
        if batch.documents is not None:
            documents += [batch.documents[at] for at in here]
        if batch.domains is not None:
            domains += [batch.domains[at] for at in here]
        start = end
    if len(sides[0]) < len(lines):
        raise InputError(f"A draw has line {lines[-1]:,}, but the corpus ends at {start:,}.")
    return Rows(list(lines), sides, documents or None, domains or None)


class Taken:
    """The rows of earlier draws. `rows` holds their ascending numbers, counted from 0."""

    def __init__(self, draws: Sequence[Rows]) -> None:
        lines: set[int] = set()
        self._keys: set[str] = set()
        for draw in draws:
            lines.update(draw.lines)
            for side in draw.sides:
                self._keys.update(sentence_keys(side))
        self._keys.discard("")
        self.rows = np.array(sorted(lines), np.int64) - 1

    def among(self, start: int, count: int) -> NDArray[np.bool_]:
        """Return whether each of `count` rows from row `start` is taken."""
        is_taken = np.zeros(count, bool)
        is_taken[rows_between(self.rows, start, start + count)] = True
        return is_taken

    def repeated_by(self, keys: Sequence[Sequence[str]]) -> NDArray[np.bool_]:
        """Return whether each row has, on any side, the key of any side of a taken row."""
        found = [np.fromiter(map(self._keys.__contains__, side), bool, len(side)) for side in keys]
        return np.asarray(np.any(found, axis=0))

    def check_fits(self, segments: int) -> None:
        """Refuse draws that have rows beyond the end of a corpus of this size."""
        if len(self.rows) and self.rows[-1] >= segments:
            raise InputError(
                f"An earlier draw has line {self.rows[-1] + 1:,}, but the corpus ends at "
                f"{segments:,}, so it came from another corpus."
            )
