"""The results that this process keeps. Each is pickled, so that every user gets a copy.

With one object for all, a row that one of them loaded into it would reach the next unrecorded.
"""

import pickle
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import wraps
from typing import ParamSpec, TypeVar

from leaderboard.config.lru import KeyLocks, SizedCache
from leaderboard.config.reuse import reads

P = ParamSpec("P")
T = TypeVar("T")

MOST_BYTES = 64 << 20
_BYTES_BESIDE_A_RESULT = 1000  # These are for its key, and for the objects that hold it.


@dataclass(frozen=True)
class _KeptResult:
    pickled: bytes
    reads: reads.Reads


_results: SizedCache[_KeptResult] = SizedCache(MOST_BYTES)
_making = KeyLocks()


def kept(key: Hashable, make: Callable[[], T]) -> T:
    """Return what `make` would return now, and call it only if no earlier result still holds.

    The key must name all that `make` depends on, other than the database and the clock. Of threads
    that want a result at once, one makes it. An exception is never kept.
    """
    result: T = pickle.loads(_find_or_make(key, make).pickled)
    return result


def _find_or_make(key: Hashable, make: Callable[[], object]) -> _KeptResult:
    earlier = _results.get(key)
    if earlier and _take_up(earlier):
        return earlier
    with _making.of(key):
        latest = _results.get(key)
        if latest and latest is not earlier and _take_up(latest):
            return latest
        with reads.recording() as its_reads:
            made = _KeptResult(pickle.dumps(make()), its_reads)
        if its_reads.is_repeatable:
            _results.put(key, made, len(made.pickled) + its_reads.size + _BYTES_BESIDE_A_RESULT)
        return made


def _take_up(result: _KeptResult) -> bool:
    """Return whether the result still holds. If so, whatever is being made now depends on it."""
    if not result.reads.still_hold():
        return False
    if outer := reads.current():
        outer.include(result.reads)
    return True


def shared(function: Callable[P, T]) -> Callable[P, T]:
    """Let the results that are being recorded share this part of their work.

    It is kept under all that its arguments hold. Outside a recording it is simply called.
    """

    @wraps(function)
    def wrapper(*arguments: P.args, **named: P.kwargs) -> T:
        if reads.current() is None:
            return function(*arguments, **named)
        key = function, reads.digest((arguments, named))
        return kept(key, lambda: function(*arguments, **named))

    return wrapper
