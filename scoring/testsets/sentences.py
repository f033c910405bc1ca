"""A set of sentences that knows each of them again in a corpus, without keeping their text."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from scoring.testsets.text import sentence_keys


class SentenceSet:
    """Takes texts in batches, and keeps eight bytes for each sentence that is not blank.

    Those are a hash of the sentence's key, so the set holds only in the process that made it.
    """

    def __init__(self, batches: Iterable[Sequence[str]] = ()) -> None:
        hashes = array("q")
        for batch in batches:
            hashes.extend(map(hash, filter(None, sentence_keys(batch))))
        self._hashes = np.unique(np.array(hashes, np.int64))

    def __len__(self) -> int:
        return len(self._hashes)

    def has(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        """Return whether each text is one of the sentences."""
        return self.in_rows([sentence_keys(texts)])

    def in_rows(self, keys: Sequence[Sequence[str]]) -> NDArray[np.bool_]:
        """Return whether each row has one of the sentences, given the keys of each side."""
        found = np.zeros(len(keys[0]), bool)
        if len(self):
            for side in keys:
                hashes = np.fromiter(map(hash, side), np.int64, len(side))
                found |= self._hashes.take(self._hashes.searchsorted(hashes), mode="clip") == hashes
        return found


NO_SENTENCES = SentenceSet()
