"""Entries that keep their resampled scores in the worker's memory, from one ranking to the next.

Those scores depend on no other entry. After an upload, each ranking and each overall table
therefore loads and resamples only the new entry. A worker that has forgotten computes the same.
"""

import sys
from collections.abc import Callable, Collection, Hashable, Mapping
from datetime import datetime
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from leaderboard.config.lru import SizedCache
from leaderboard.evaluation.kinds.base import StatisticsById
from scoring.inference import Entry

MEMORY_BYTES = 200_000_000
_BYTES_OF_A_KEY = 500

# What the library has worked out from one entry's statistics, under the library's own names.
_Known = dict[Hashable, object]
_memory: SizedCache[_Known] = SizedCache(MEMORY_BYTES)

# This returns the statistics of the submissions that have these ids.
Load = Callable[[Collection[int]], StatisticsById]


class RememberingEntry(Entry):
    """An entry whose statistics are loaded only if it does not recall what a ranking needs."""

    _known: _Known
    _submission_id: int
    _among: "RememberedEntries"

    def __init__(self, id_: str, name: str, submission_id: int, among: "RememberedEntries") -> None:
        known = among.known[submission_id]
        # An `Entry` is frozen.
        vars(self).update(
            id=id_, name=name, _known=known, _submission_id=submission_id, _among=among
        )

    @cached_property
    def statistics(self) -> NDArray[Any]:
        return self._among.statistics(self._submission_id)

    def recall(self, what: Hashable) -> Any:
        return self._known.get(what)

    def remember(self, what: Hashable, value: object) -> None:
        self._known[what] = value
        self._among.keep(self._submission_id)


class RememberedEntries:
    """Some submissions to one test set, by one measure and on one choice of its segments."""

    def __init__(self, subject: Hashable, received_at: Mapping[int, datetime], load: Load) -> None:
        """Take all that decides their statistics besides themselves, and their times by id.

        The time tells a submission from one that had its id before a backup was restored.
        """
        self._keys = {id_: (subject, id_, at) for id_, at in received_at.items()}
        self.known = {id_: _memory.get(key) or {} for id_, key in self._keys.items()}
        self._new = {id_ for id_, known in self.known.items() if not known}
        self._load = load

    def entry(self, submission_id: int, id_: str, name: str) -> Entry:
        """Return the submission as a system with this id and name."""
        return RememberingEntry(id_, name, submission_id, self)

    def statistics(self, submission_id: int) -> NDArray[Any]:
        """Load the new ones together, and the others apart from them, as they are seldom needed."""
        return (self._of_new if submission_id in self._new else self._of_others)[submission_id]

    def keep(self, submission_id: int) -> None:
        known = self.known[submission_id]
        size = _BYTES_OF_A_KEY + sum(map(sys.getsizeof, list(known.values())))
        _memory.put(self._keys[submission_id], known, size)

    @cached_property
    def _of_new(self) -> StatisticsById:
        return self._load(self._new)

    @cached_property
    def _of_others(self) -> StatisticsById:
        return self._load(self._keys.keys() - self._new)
