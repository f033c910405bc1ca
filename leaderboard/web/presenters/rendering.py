"""Renders the large tables of a ranking, which are most of a page's work, and keeps some.

Readers see one board with small differences, such as the mark on their own entries. So a table can
be kept in pieces, and each reader's is put together from those.
"""

import hashlib
import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from leaderboard.config.lru import KeyLocks, SizedCache
from leaderboard.evaluation import stored_pairs
from leaderboard.results.labelled import Result

MOST_BYTES = 32 << 20
_BYTES_BESIDE_A_PIECE = 1000  # These are for its key, which may hold a label.

_rendered: SizedCache[SafeString] = SizedCache(MOST_BYTES)
_rendering = KeyLocks()


class Pieces:
    """The markup of one table's pieces."""

    def __init__(self, table_key: Hashable | None) -> None:
        self._table_key = table_key

    def get(self, key: Hashable, make: Callable[[], SafeString]) -> SafeString:
        """Return the piece. The key must name all that it depends on, beyond its table's."""
        if self._table_key is None:
            return make()
        return _kept((self._table_key, key), make)


@contextmanager
def pieces(name: str, results: Sequence[Result], choices: object) -> Iterator[Pieces]:
    """Yield the pieces of the table that shows the stored numbers of `results` under `choices`.

    Threads take turns at a table, so that each of its pieces is rendered once.
    """
    if results[0].row is None:  # Findings hold their rankings themselves.
        yield Pieces(None)
        return
    rows = [result.row for result in results]
    numbers = [row and (type(row), row.pk, stored_pairs.numbers_key(row)) for row in rows]
    table_key = hashlib.sha256(repr((name, numbers, choices)).encode()).digest()
    with _rendering.of(table_key):
        yield Pieces(table_key)


def kept(
    template: str, present: Callable[[], object], results: Sequence[Result], choices: Hashable
) -> SafeString:
    """Return the template, rendered with what `present` returns as its `table`.

    That must depend on nothing but the stored numbers of `results`, and `choices`.
    """
    with pieces(template, results, choices) as whole:
        return whole.get(None, lambda: render(template, table=present()))


def by_value(template: str, **context: Hashable) -> SafeString:
    """Return a small template that recurs across tables. It is kept under its whole context."""
    return _kept((template, *context.items()), lambda: render(template, **context))


def render(template: str, **context: object) -> SafeString:
    """Render without the templates' indentation, which would be most of a large board's bytes."""
    lines = (line.lstrip(" ") for line in render_to_string(template, context).split("\n"))
    return SafeString("\n".join(line for line in lines if line))


def _kept(key: Hashable, make: Callable[[], SafeString]) -> SafeString:
    return _rendered.get_or_make(key, make, lambda one: sys.getsizeof(one) + _BYTES_BESIDE_A_PIECE)
