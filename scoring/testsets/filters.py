"""Why a row may not be drawn: one byte for each row, 0 if it may."""

import operator
from array import array
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from scoring.testsets.plan import Filters
from scoring.testsets.rows import Taken
from scoring.testsets.text import sentence_keys, word_counts

_TAKEN_LABELS = {
    "taken": "a place in an earlier draw",
    "taken_document": "a document in an earlier draw",
    "taken_duplicates": "a sentence that an earlier draw has",
}
_NO_HASH = -1  # Python's hash() never returns it
_PARTS = 32


class Sieve:
    """Takes a corpus batch by batch. A row counts under the first reason that applies to it."""

    def __init__(self, filters: Filters, taken: Taken) -> None:
        self._filters, self._taken = filters, taken
        self.labels = filters.labels() | (_TAKEN_LABELS if len(taken.rows) else {})
        self.codes = {name: code for code, name in enumerate(self.labels, 1)}
        self._reasons = bytearray()
        self._sources = array("q")

    def add(self, sides: Sequence[Sequence[str]]) -> None:
        reasons = np.zeros(len(sides[0]), np.uint8)
        keyed = sides if "copies" in self.codes or "taken" in self.codes else sides[:1]
        needs_keys = self.codes.keys() & {"copies", "taken", "duplicates"}
        keys = [sentence_keys(side) for side in keyed] if needs_keys else []
        for name, fails in self._tests(sides, keys):
            reasons[fails & (reasons == 0)] = self.codes[name]
        if "duplicates" in self.codes:
            hashes = np.array([hash(key) if key else _NO_HASH for key in keys[0]], np.int64)
            hashes[reasons != 0] = _NO_HASH
            self._sources.frombytes(hashes.tobytes())
        if "taken" in self.codes:
            earlier = self._taken.repeated_by(keys) * np.uint8(self.codes["taken_duplicates"])
            earlier[self._taken.within(len(self._reasons), len(reasons))] = self.codes["taken"]
            reasons = np.where(reasons, reasons, earlier)
        self._reasons += reasons.tobytes()

    def finish(self) -> NDArray[np.uint8]:
        reasons = np.frombuffer(self._reasons, np.uint8)
        self._taken.check_fits(len(reasons))
        if "duplicates" in self.codes:
            for later, _ in repeats(np.frombuffer(self._sources, np.int64)):
                reasons[later] = self.codes["duplicates"]
            self._sources = array("q")
        return reasons

    def _tests(
        self, sides: Sequence[Sequence[str]], keys: Sequence[Sequence[str]]
    ) -> Iterator[tuple[str, NDArray[np.bool_]]]:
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
    blank = np.zeros(len(sides[0]), bool)
    for side in sides:
        blank |= np.fromiter(map(operator.not_, map(str.strip, side)), bool, len(side))
    return blank


def copied_rows(keys: Sequence[Sequence[str]]) -> NDArray[np.bool_]:
    source, *targets = keys
    copied = np.zeros(len(source), bool)
    for target in targets:
        copied |= np.fromiter(map(operator.eq, source, target), bool, len(source))
    copied &= np.fromiter(map(bool, source), bool, len(source))
    return copied


def repeats(hashes: NDArray[np.int64]) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """The places whose hash came before, and where it came first.

    Sorting all at once would take 40 bytes a row, so the hashes go in parts by their lowest bits.
    Among 20 million different texts, the chance that any two 64-bit hashes agree is 1 in 100,000.
    """
    parts = hashes.astype(np.uint8)
    parts %= _PARTS
    parts[hashes == _NO_HASH] = _PARTS
    for part in range(_PARTS):
        places = np.flatnonzero(parts == part)
        _, first, which = np.unique(hashes[places], return_index=True, return_inverse=True)
        origins = places[first[which]]
        later = origins != places
        yield places[later], origins[later]
