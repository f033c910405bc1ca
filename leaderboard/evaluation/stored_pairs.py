"""Reading the pairs of stored rankings, which take 20 MB for each metric at 1,000 systems.

Few pairs come along with their row. Many take a query of their own, and all the requests that use
them at one time share one copy.
"""

import mmap
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import wraps
from typing import ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary

from django.db.models import BinaryField, Case, QuerySet, When
from django.db.models.functions import Length
from django.db.models.lookups import LessThan

from leaderboard.config import reuse
from leaderboard.evaluation import arrays
from leaderboard.models import BaseRanking, blobs
from scoring.inference.pairs import PairTable

Row = TypeVar("Row", bound=BaseRanking)
Arguments = ParamSpec("Arguments")
Found = TypeVar("Found")

FEW_BYTES = 500_000
MOST_ATTEMPTS = 10

_in_use: WeakValueDictionary[Hashable, PairTable] = WeakValueDictionary()
_loading = threading.Lock()


class _ReplacedError(Exception):
    """A worker has stored a newer ranking since this row was read."""


def from_one_run(read: Callable[Arguments, Found]) -> Callable[Arguments, Found]:
    """Decorate a function that reads rows and their pairs, so that it never mixes two rankings.

    It starts again if a worker comes in between. Building a ranking takes far longer than reading
    one, so only a fault can use up the attempts.
    """

    @wraps(read)
    def until_it_holds(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Found:
        for _ in range(MOST_ATTEMPTS - 1):
            with suppress(_ReplacedError):
                return read(*args, **kwargs)
        return read(*args, **kwargs)

    return until_it_holds


def rows_of(rankings: QuerySet[Row], *, pairs: bool) -> list[Row]:
    """Return the rows. `pairs` says whether `table_of` will be asked for any of theirs."""
    rankings = rankings.defer("pairs")
    if not pairs:
        return list(rankings)
    if_few = When(LessThan(Length("pairs"), FEW_BYTES), then="pairs")
    with_few = rankings.annotate(few_pairs=Case(if_few, output_field=BinaryField()))
    return cast(list[Row], list(with_few))


def table_of(row: BaseRanking, *, wanted: bool = True) -> PairTable | None:
    """Return the pairs of a row from `rows_of`, within a function that is `from_one_run`.

    If they are not `wanted`, they are read only for a row that needs them to find its ties.
    """
    if not wanted and "tied" in row.summary:
        return None
    if few := getattr(row, "few_pairs", None):
        return arrays.view(few)
    key = numbers_key(row)
    with _loading:
        table = _in_use.get(key)
        if table is None:
            table = _in_use[key] = _load(row)
        return table


def numbers_key(row: BaseRanking) -> Hashable:
    """Return the key under which a process may keep what it has made from the row's numbers.

    A fingerprint is made from ids, which other entries get again after a backup is restored.
    """
    return row.fingerprint, row.metric, tuple(one["score"] for one in row.summary["systems"])


@reuse.unrecorded()  # The row's fingerprint decides its pairs.
def _load(row: BaseRanking) -> PairTable:
    same_row = type(row)._default_manager.filter(pk=row.pk)
    size = same_row.values_list(Length("pairs"), flat=True).first()
    if size is None:
        raise _ReplacedError
    # Unlike the heap, a mapping gives its memory back to the system after its last reader.
    packed = mmap.mmap(-1, size)
    for piece in blobs.read(same_row.filter(fingerprint=row.fingerprint), "pairs", 0, size):
        packed.write(piece)
    if packed.tell() < size:
        raise _ReplacedError
    return arrays.view(memoryview(packed).toreadonly())
