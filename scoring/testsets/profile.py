"""What a corpus looks like, gathered batch by batch in a few bytes for each row."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.formats import CorpusReader
from scoring.testsets.filters import repeats
from scoring.testsets.positions import tally
from scoring.testsets.rows import Progress

MOST_DOMAINS = 10_000
LENGTH_EDGES = [0, 10, *(lead * 10**power for power in range(1, 5) for lead in (2, 3, 5, 7, 10))]
_BIN_OF_TENS = np.searchsorted(LENGTH_EDGES, np.arange(0, LENGTH_EDGES[-1], 10), "right") - 1


class LengthCounts:
    """One side's lengths in characters, in the bins of LENGTH_EDGES; the last bin is open."""

    def __init__(self) -> None:
        self.bins = np.zeros(len(LENGTH_EDGES) - 1, np.int64)
        self._characters = 0

    def add(self, texts: Sequence[str]) -> None:
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        self._characters += int(lengths.sum())
        bins = _BIN_OF_TENS.take(lengths // 10, mode="clip")
        self.bins += np.bincount(bins, minlength=len(self.bins))

    def mean(self) -> float:
        return self._characters / max(int(self.bins.sum()), 1)


class Domains:
    def __init__(self) -> None:
        self._code_of: dict[str, int] = {}
        self._codes = array("H")

    def add(self, names: Sequence[str]) -> None:
        for name in dict.fromkeys(names):
            self._code_of.setdefault(name, len(self._code_of))
        if len(self._code_of) > MOST_DOMAINS:
            raise InputError(
                f"The first {len(self._codes) + len(names):,} segments have more than "
                f"{MOST_DOMAINS:,} different domains. Check which column holds the domain; "
                "in a file of document ids it comes first."
            )
        self._codes.extend(map(self._code_of.__getitem__, names))

    def codes(self) -> NDArray[np.uint16] | None:
        return np.frombuffer(self._codes, np.uint16) if self._codes else None

    def counts(self) -> dict[str, int]:
        codes = self.codes()
        return {} if codes is None else dict(zip(self._code_of, tally(codes).tolist(), strict=True))


class Documents:
    """Rows with one id are one document, also where other rows lie between them."""

    def __init__(self) -> None:
        self._opens_run = bytearray()
        self._runs = array("q")

    def add(self, ids: Sequence[str]) -> None:
        hashes = np.fromiter(map(hash, ids), np.int64, len(ids))
        opens = np.ones(len(ids), bool)
        opens[1:] = hashes[1:] != hashes[:-1]
        self._opens_run += opens.tobytes()
        self._runs.frombytes(hashes[opens].tobytes())

    def finish(self) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """For each row its document's number, in order of appearance, and whether it opens it."""
        repeated = np.zeros(len(self._runs), bool)
        origin = np.arange(len(self._runs), dtype=np.int32)
        for later, first in repeats(np.frombuffer(self._runs, np.int64)):
            repeated[later], origin[later] = True, first
        self._runs = array("q")
        numbers = (np.cumsum(~repeated, dtype=np.int32) - 1)[origin]
        opens = np.frombuffer(self._opens_run, bool)
        runs = np.cumsum(opens, dtype=np.int32)
        runs -= 1
        return numbers[runs], opens & ~repeated[runs]


@dataclass(frozen=True)
class Survey:
    segments: int
    sides: int
    documents: int | None
    domains: dict[str, int]


def survey(corpus: CorpusReader, *, progress: Progress | None = None) -> Survey:
    """Count a corpus's segments, documents and domains, which also reads it for faults."""
    segments, documents, domains = 0, Documents(), Domains()
    for batch in corpus.batches(progress):
        segments += len(batch.sides[0])
        documents.add(batch.documents or ())
        domains.add(batch.domains or ())
    count = int(np.count_nonzero(documents.finish()[1]))
    return Survey(segments, len(corpus.names), count or None, domains.counts())
