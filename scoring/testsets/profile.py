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
LENGTH_EDGES = [
    *(0, 10, 20, 30, 50, 70),
    *(100, 200, 300, 500, 700),
    *(1_000, 2_000, 3_000, 5_000, 7_000),
    *(10_000, 20_000, 30_000, 50_000, 70_000),
    100_000,
]
# Every edge is a multiple of ten, so a length's bin can be looked up here by `length // 10`.
_BIN_OF_TENS = np.searchsorted(LENGTH_EDGES, np.arange(0, LENGTH_EDGES[-1], 10), "right") - 1


class LengthCounts:
    """Counts one side's lengths in characters, in the bins of LENGTH_EDGES. The last is open."""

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
    """Keeps each row's domain as a code of two bytes, numbered in order of appearance."""

    def __init__(self) -> None:
        self._code_of: dict[str, int] = {}
        self._codes = array("H")

    def add(self, names: Sequence[str]) -> None:
        for name in dict.fromkeys(names):
            self._code_of.setdefault(name, len(self._code_of))
        if len(self._code_of) > MOST_DOMAINS:
            raise InputError(
                f"The first {len(self._codes) + len(names):,} segments have more than "
                f"{MOST_DOMAINS:,} different domains. Check which column holds the domain."
            )
        self._codes.extend(map(self._code_of.__getitem__, names))

    def codes(self) -> NDArray[np.uint16] | None:
        """Return each row's code, or None if the corpus has no domains."""
        return np.frombuffer(self._codes, np.uint16) if self._codes else None

    def counts(self) -> dict[str, int]:
        """Return the number of rows in each domain."""
        codes = self.codes()
        if codes is None:
            return {}
        return dict(zip(self._code_of, tally(codes).tolist(), strict=True))


@dataclass(frozen=True)
class DocumentIndex:
    """Each row's document, numbered in order of appearance, and whether the row is its first."""

    of_row: NDArray[np.int32]
    opens: NDArray[np.bool_]

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.opens))

    def having(self, rows: NDArray[np.bool_] | NDArray[np.int64]) -> NDArray[np.bool_]:
        """Return whether each document has any of the rows, given as a mask or as numbers."""
        return self._mask(self.of_row[rows])

    def rows_of(self, documents: NDArray[np.bool_] | NDArray[np.int64]) -> NDArray[np.bool_]:
        """Return whether each row is in one of the documents, given as a mask or as numbers."""
        return self._mask(documents)[self.of_row]

    def _mask(self, documents: NDArray[np.bool_] | NDArray[np.integer]) -> NDArray[np.bool_]:
        mask = np.zeros(self.count, bool)
        mask[documents] = True
        return mask


class Documents:
    """Finds a corpus's documents. Rows with one id are one, also where others lie between them.

    A run is a stretch of rows with the same id. To save memory, only each run keeps a hash of its
    id, and each row keeps a byte that says whether it opens a run.
    """

    def __init__(self) -> None:
        self._opens_run = bytearray()
        self._run_hashes = array("q")

    def add(self, ids: Sequence[str]) -> None:
        hashes = np.fromiter(map(hash, ids), np.int64, len(ids))
        opens_run = np.ones(len(ids), bool)
        opens_run[1:] = hashes[1:] != hashes[:-1]
        self._opens_run += opens_run.tobytes()
        self._run_hashes.frombytes(hashes[opens_run].tobytes())

    def finish(self) -> DocumentIndex:
        # A run may go on with a document that an earlier run began.
        goes_on = np.zeros(len(self._run_hashes), bool)
        first_run = np.arange(len(self._run_hashes), dtype=np.int32)
        for later, first in repeats(np.frombuffer(self._run_hashes, np.int64)):
            goes_on[later] = True
            first_run[later] = first
        self._run_hashes = array("q")  # This frees eight bytes a run.
        document_of_run = (np.cumsum(~goes_on, dtype=np.int32) - 1)[first_run]

        opens_run = np.frombuffer(self._opens_run, bool)
        run_of_row = np.cumsum(opens_run, dtype=np.int32)
        run_of_row -= 1
        return DocumentIndex(document_of_run[run_of_row], opens=opens_run & ~goes_on[run_of_row])


@dataclass(frozen=True)
class Survey:
    """What a corpus holds, as sites store it. `domains` has the number of segments in each."""

    segments: int
    sides: int
    documents: int | None
    domains: dict[str, int]


def survey(corpus: CorpusReader, *, progress: Progress | None = None) -> Survey:
    """Count a corpus's segments, documents and domains, which also reads it for faults."""
    segments = 0
    documents, domains = Documents(), Domains()
    for batch in corpus.batches(progress):
        segments += len(batch.sides[0])
        documents.add(batch.documents or ())
        domains.add(batch.domains or ())
    return Survey(segments, len(corpus.names), documents.finish().count or None, domains.counts())
