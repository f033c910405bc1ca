"""The queries behind one result, and the check that they still get the same answers."""

import hashlib
import pickle
import re
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import chain, islice
from typing import Any

from django.db import connection
from django.utils import timezone

from leaderboard.config.lru import LruCache
from leaderboard.config.reuse import revision

Row = tuple[Any, ...]

# SQLite returns a date that it has computed, such as the latest of several, as text.
_DATE_AS_TEXT = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)?")

_recording: ContextVar["Reads | None"] = ContextVar("recording", default=None)
# Many results have a query in common, which then runs only once for each revision.
_answers: LruCache[bytes] = LruCache(2000)


def digest(value: object) -> bytes:
    return hashlib.sha256(pickle.dumps(value)).digest()


@dataclass(frozen=True)
class AnsweredQuery:
    sql: str
    params: Any
    key: bytes  # a digest of those two
    answer: bytes  # a digest of its rows

    def ask_again(self) -> bytes:
        with connection.cursor() as cursor:
            cursor.execute(self.sql, self.params)
            return digest(cursor.fetchall())


@dataclass
class Reads:
    """All that one result was made from."""

    since: datetime
    # This is the first moment at which the clock alone may change the result.
    until: datetime
    queries: list[AnsweredQuery] = field(default_factory=list)
    # It is false once the making has done more than read, which a copy would leave undone.
    is_repeatable: bool = True
    _confirmed_at: Hashable | None = None  # a revision at which all the answers were the same

    @property
    def size(self) -> int:
        """Return roughly how many bytes of memory these take."""
        return sum(500 + len(query.sql) + 50 * len(query.params or ()) for query in self.queries)

    def include(self, part: "Reads") -> None:
        """Depend on all that a part of the result depends on."""
        self.queries += part.queries
        self.until = min(self.until, part.until)
        self.is_repeatable &= part.is_repeatable

    def note(self, sql: str, params: Any, rows: list[Row]) -> None:
        key = hashlib.sha256(repr((sql, params)).encode()).digest()
        self.queries.append(AnsweredQuery(sql, params, key, digest(rows)))
        self.until = min([self.until, *(date for date in _dates(rows) if date >= self.since)])

    def still_hold(self) -> bool:
        """Return whether a new result would be made from the same. Most often one query tells."""
        if not self.since <= timezone.now() < self.until:
            return False
        with unrecorded():
            return self._have_the_same_answers()

    def _have_the_same_answers(self) -> bool:
        now = revision.current()
        if now is not None:
            if now == self._confirmed_at:
                return True
            for query in self.queries:
                if _answers.get((now, query.key), query.ask_again) != query.answer:
                    return False
            if revision.current() == now:
                self._confirmed_at = now
                return True
        # With a commit in between, other threads' answers may have come in any order. The order
        # matters: a page that reads the jobs first must not get a ranking that is older than they.
        return all(query.ask_again() == query.answer for query in self.queries)


def current() -> Reads | None:
    """Return the reads of the result that this thread is making, if it makes one."""
    return _recording.get()


@contextmanager
def recording() -> Iterator[Reads]:
    """Record the block's queries. They also count for a recording around this one.

    A result ends at the first date ahead in any row that was read, such as a deadline. It also ends
    with the minute, which covers midnight in any time zone, and words such as "5 minutes ago".
    """
    outer = current()
    if outer:  # It may pass on dates that it has read.
        reads = Reads(outer.since, outer.until)
    else:
        now = timezone.now()
        reads = Reads(now, now.replace(second=0, microsecond=0) + timedelta(minutes=1))
    try:
        with (
            nullcontext() if outer else connection.execute_wrapper(_record),
            _recording_into(reads),
        ):
            yield reads
    finally:
        if outer:
            outer.include(reads)


@contextmanager
def unrecorded() -> Iterator[None]:
    """Leave out the block's queries. What they read must follow from rows that are recorded."""
    with _recording_into(None):
        yield


@contextmanager
def _recording_into(reads: Reads | None) -> Iterator[None]:
    token = _recording.set(reads)
    try:
        yield
    finally:
        _recording.reset(token)


def _record(
    execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]
) -> Any:
    """Run a query for Django, and note the very rows that it is about to get."""
    reads, wrapper = current(), context["cursor"]
    if isinstance(wrapper.cursor, _FetchedCursor):
        wrapper.cursor = wrapper.cursor.original
    result = execute(sql, params, many, context)
    if reads is None:
        return result
    if not sql.startswith("SELECT"):
        reads.is_repeatable = False
        return result
    rows = wrapper.fetchall()
    reads.note(sql, params, rows)
    wrapper.cursor = _FetchedCursor(wrapper.cursor, rows)
    return wrapper.cursor


class _FetchedCursor:
    """Stands in for a cursor whose rows we have fetched, and hands them out as that would."""

    def __init__(self, original: Any, rows: list[Row]) -> None:
        self.original = original
        self._rows = iter(rows)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.original, name)

    def __iter__(self) -> Iterator[Row]:
        return self._rows

    def fetchone(self) -> Row | None:
        return next(self._rows, None)

    def fetchmany(self, size: int = 1) -> list[Row]:
        return list(islice(self._rows, size))

    def fetchall(self) -> list[Row]:
        return list(self._rows)


def _dates(rows: list[Row]) -> Iterator[datetime]:
    for value in chain.from_iterable(rows):
        if isinstance(value, str) and _DATE_AS_TEXT.fullmatch(value):
            with suppress(ValueError):  # It may be a name that only looks like a date.
                value = datetime.fromisoformat(value)
        if isinstance(value, datetime):
            yield value if value.tzinfo else value.replace(tzinfo=UTC)
