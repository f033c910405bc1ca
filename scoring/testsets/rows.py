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
    lines: list[int]  # 1-based, ascending
    sides: list[list[str]]
    documents: list[str] | None
    domains: list[str] | None


def share(progress: Progress | None, start: float, end: float) -> Progress | None:
    """The part of `progress` from `start` to `end`, as a whole of its own."""
    if progress is None:
        return None
    return lambda done: progress(start + (end - start) * done)


def pick(corpus: CorpusReader, lines: Sequence[int], *, progress: Progress | None = None) -> Rows:
    """The rows at ascending 1-based `lines`."""
    wanted = np.asarray(lines, np.int64) - 1
    sides: list[list[str]] = [[] for _ in corpus.names]
    documents: list[str] = []
    domains: list[str] = []
    start = 0
    for batch in corpus.batches(progress):
        end = start + len(batch.sides[0])
        here = (wanted[slice(*wanted.searchsorted([start, end]))] - start).tolist()
        columns = (*batch.sides, batch.documents, batch.domains)
        for kept, column in zip((*sides, documents, domains), columns, strict=True):
            if column is not None:
                kept += [column[at] for at in here]
        start = end
    if len(sides[0]) < len(lines):
        raise InputError(f"A draw has line {lines[-1]:,}, but the corpus ends at {start:,}.")
    return Rows(list(lines), sides, documents or None, domains or None)


class Taken:
    """Earlier draws. A row is their duplicate if any side of it is any side of one of theirs."""

    def __init__(self, draws: Sequence[Rows]) -> None:
        self.rows = np.array(sorted({line - 1 for one in draws for line in one.lines}), np.int64)
        self._keys = {key for one in draws for side in one.sides for key in sentence_keys(side)}
        self._keys.discard("")

    def within(self, start: int, count: int) -> NDArray[np.int64]:
        """The taken rows among `count` rows from row `start`, counted from there."""
        low, high = self.rows.searchsorted([start, start + count])
        return self.rows[low:high] - start

    def repeated_by(self, keys: Sequence[Sequence[str]]) -> NDArray[np.bool_]:
        found = [np.fromiter(map(self._keys.__contains__, side), bool, len(side)) for side in keys]
        return np.asarray(np.any(found, axis=0))

    def check_fits(self, segments: int) -> None:
        if len(self.rows) and self.rows[-1] >= segments:
            raise InputError(
                f"An earlier draw has line {self.rows[-1] + 1:,}, but the corpus ends at "
                f"{segments:,}, so it came from another corpus."
            )
