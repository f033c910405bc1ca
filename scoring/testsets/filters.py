"""Why a row may not be drawn: one byte for each row, 0 if it may."""

import operator
from array import array
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from scoring.testsets.plan import Filters
from scoring.testsets.rows import Taken
from scoring.testsets.sentences import NO_SENTENCES, SentenceSet
from scoring.testsets.text import sentence_keys, word_counts

_TAKEN_LABELS = {
    "taken": "a place in an earlier draw",
    "taken_document": "a document in an earlier draw",
    "taken_duplicates": "a sentence that an earlier draw has",
}
_KEPT_OUT_LABEL = "a sentence that another test set has"
_NO_HASH = -1  # Python's hash() never returns this.
_PARTS = 32


class Sieve:
    """Finds the reason why each row of a corpus may not be drawn, batch by batch.

    `labels` has the wording of each reason that is in force, and `codes` its number, both by
    name. A row counts under the first reason that applies to it.
    """

    def __init__(
        self, filters: Filters, taken: Taken, kept_out: SentenceSet = NO_SENTENCES
    ) -> None:
        self._filters = filters
        self._taken = taken
        self._kept_out = kept_out
        self.labels = filters.labels()
        if len(taken.rows):
            self.labels |= _TAKEN_LABELS
        if kept_out:
            self.labels["kept_out"] = _KEPT_OUT_LABEL
        self.codes = {name: code for code, name in enumerate(self.labels, 1)}
        self._reasons = bytearray()
        self._source_hashes = array("q")

    def add(self, sides: Sequence[Sequence[str]], rows: NDArray[np.int64]) -> None:
        """Judge a batch of segments, which are in these rows of the corpus."""
        reasons = np.zeros(len(sides[0]), np.uint8)
        keys = self._needed_keys(sides)
        for name, fails in self._tests(sides, keys):
            self.mark(reasons, name, fails)
        if "duplicates" in self.codes:
            self._remember_sources(keys[0], reasons)
        if "taken" in self.codes:
            self.mark(reasons, "taken", self._taken.among(rows))
            self.mark(reasons, "taken_duplicates", self._taken.repeated_by(keys))
        if "kept_out" in self.codes:
            self.mark(reasons, "kept_out", self._kept_out.in_rows(keys))
        self._reasons += reasons.tobytes()

    def finish(self) -> NDArray[np.uint8]:
        """Return each row's reason. Duplicates can be found only now, when all rows are known."""
        reasons = np.frombuffer(self._reasons, np.uint8)
        if "duplicates" in self.codes:
            for later, _ in repeats(np.frombuffer(self._source_hashes, np.int64)):
                reasons[later] = self.codes["duplicates"]
            self._source_hashes = array("q")  # This frees eight bytes a row.
        return reasons

    def mark(self, reasons: NDArray[np.uint8], name: str, applies: NDArray[np.bool_]) -> None:
        """Give the named reason to the rows that it applies to, unless they already have one."""
        reasons[applies & (reasons == 0)] = self.codes[name]

    def _needed_keys(self, sides: Sequence[Sequence[str]]) -> list[list[str]]:
        """Return the sentence keys of only those sides that are compared, as keys take time."""
        if self.codes.keys() & {"copies", "taken", "kept_out"}:
            return [sentence_keys(side) for side in sides]
        if "duplicates" in self.codes:
            return [sentence_keys(sides[0])]
        return []

    def _remember_sources(self, keys: Sequence[str], reasons: NDArray[np.uint8]) -> None:
        """Keep a hash of each source, unless it is blank or a filter has removed its row."""
        hashes = np.array([hash(key) if key else _NO_HASH for key in keys], np.int64)
        hashes[reasons != 0] = _NO_HASH
        self._source_hashes.frombytes(hashes.tobytes())

    def _tests(
        self, sides: Sequence[Sequence[str]], keys: Sequence[Sequence[str]]
    ) -> Iterator[tuple[str, NDArray[np.bool_]]]:
        """Yield the name of each filter that judges a row by itself, and the rows that fail it."""
        filters = self._filters
        if filters.empty:
            yield "empty", blank_rows(sides)
        if filters.copies:
            yield "copies", copied_rows(keys)
        if filters.min_words or filters.max_words or filters.max_ratio:
            words = np.array([word_counts(side) for side in sides])
            fewest, most = words.min(axis=0), words.max(axis=0)
            if filters.min_words:
                yield "min_words", fewest < filters.min_words
            if filters.max_words:
                yield "max_words", most > filters.max_words
            if filters.max_ratio:
                # Dividing keeps a ratio that equals the limit: 1.16 * 25 is just under 29.
                with np.errstate(divide="ignore", invalid="ignore"):
                    too_far = most / fewest > filters.max_ratio
                yield "max_ratio", too_far


def blank_rows(sides: Sequence[Sequence[str]]) -> NDArray[np.bool_]:
    """Return whether each row has a side that is blank."""
    blank = np.zeros(len(sides[0]), bool)
    for side in sides:
        blank |= np.fromiter(map(operator.not_, map(str.strip, side)), bool, len(side))
    return blank


def copied_rows(keys: Sequence[Sequence[str]]) -> NDArray[np.bool_]:
    """Return whether each row has a target with its source's key, which must not be empty."""
    source, *targets = keys
    copied = np.zeros(len(source), bool)
    for target in targets:
        copied |= np.fromiter(map(operator.eq, source, target), bool, len(source))
    copied &= np.fromiter(map(bool, source), bool, len(source))
    return copied


def repeats(hashes: NDArray[np.int64]) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Yield, in parts, the places whose hash came before, and for each where it came first.

    Sorting all at once would take 40 bytes a row, so the hashes go in parts by their lowest bits.
    Among 20 million different texts, the chance that any two 64-bit hashes agree is 1 in 100,000.
    """
    parts = hashes.astype(np.uint8)
    parts %= _PARTS
    parts[hashes == _NO_HASH] = _PARTS  # The loop stops before this part.
    for part in range(_PARTS):
        places = np.flatnonzero(parts == part)
        _, first_of_hash, hash_of_place = np.unique(
            hashes[places], return_index=True, return_inverse=True
        )
        origins = places[first_of_hash[hash_of_place]]
        is_later = origins != places
        yield places[is_later], origins[is_later]
