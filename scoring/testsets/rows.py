"""Rows taken from a corpus, and how to recognise them and their duplicates in it."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.formats import Batch, CorpusReader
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


class Numbering:
    """Follows a corpus's batches, and tells which row each segment is in. Both count from 0.

    They differ by the gaps: rows that are no segments, such as a table's blank rows.
    """

    def __init__(self) -> None:
        self.segments = 0
        self._segments_before_gaps = array("q")

    @property
    def rows(self) -> int:
        return self.segments + len(self._segments_before_gaps)

    def follow(self, batches: Iterable[Batch]) -> Iterator[tuple[NDArray[np.int64], Batch]]:
        """Yield each batch that has segments, after their rows."""
        for batch in batches:
            numbered_gaps = enumerate(batch.gaps, len(self._segments_before_gaps))
            self._segments_before_gaps.extend(row - count for count, row in numbered_gaps)
            start, self.segments = self.segments, self.segments + len(batch.sides[0])
            if self.segments > start:
                yield self.rows_of(np.arange(start, self.segments, dtype=np.int64)), batch

    def rows_of(self, segments: NDArray[np.int64]) -> NDArray[np.int64]:
        before_gaps = np.frombuffer(self._segments_before_gaps, np.int64)
        return segments + before_gaps.searchsorted(segments, "right")

    def segments_of(self, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the segments in those of the rows that are no gaps."""
        before_gaps = np.frombuffer(self._segments_before_gaps, np.int64)
        gaps = before_gaps + np.arange(len(before_gaps))
        rows = np.setdiff1d(rows, gaps)
        return rows - gaps.searchsorted(rows)


def _are_among(rows: NDArray[np.int64], wanted: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Return whether each of the rows is wanted. Both ascend, and there is at least one row."""
    low, high = wanted.searchsorted([rows[0], rows[-1] + 1])
    return np.isin(rows, wanted[low:high])


def pick(corpus: CorpusReader, lines: Sequence[int], *, progress: Progress | None = None) -> Rows:
    """Return the rows at the ascending `lines`, which count from 1. A gap is passed over."""
    wanted = np.asarray(lines, np.int64) - 1
    found: list[int] = []
    sides: list[list[str]] = [[] for _ in corpus.names]
    documents: list[str] = []
    domains: list[str] = []
    numbering = Numbering()
    for rows, batch in numbering.follow(corpus.batches(progress)):
        here = np.flatnonzero(_are_among(rows, wanted)).tolist()
        found += (rows[here] + 1).tolist()
        for kept, side in zip(sides, batch.sides, strict=True):
            kept += [side[at] for at in here]
        if batch.documents is not None:
            documents += [batch.documents[at] for at in here]
        if batch.domains is not None:
            domains += [batch.domains[at] for at in here]
    if lines and lines[-1] > numbering.rows:
        raise InputError(
            f"A draw has line {lines[-1]:,}, but the corpus ends at {numbering.rows:,}."
        )
    return Rows(found, sides, documents or None, domains or None)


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

    def among(self, rows: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Return whether each of a batch's rows is taken."""
        return _are_among(rows, self.rows)

    def repeated_by(self, keys: Sequence[Sequence[str]]) -> NDArray[np.bool_]:
        """Return whether each row has, on any side, the key of any side of a taken row."""
        found = [np.fromiter(map(self._keys.__contains__, side), bool, len(side)) for side in keys]
        return np.asarray(np.any(found, axis=0))

    def check_fits(self, rows: int) -> None:
        """Refuse draws that have rows beyond the end of a corpus of this many rows."""
        if len(self.rows) and self.rows[-1] >= rows:
            raise InputError(
                f"An earlier draw has line {self.rows[-1] + 1:,}, but the corpus ends at "
                f"{rows:,}, so it came from another corpus."
            )
