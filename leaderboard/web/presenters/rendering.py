"""Renders the large tables of a ranking, which are most of a page's work, and keeps some."""

from collections.abc import Callable, Hashable, Sequence

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from leaderboard.config.lru import LruCache
from leaderboard.results.labelled import Result

_rendered: LruCache[SafeString] = LruCache(80)


def kept(
    template: str, present: Callable[[], object], results: Sequence[Result], choices: Hashable
) -> SafeString:
    """Return the template, rendered with what `present` returns as its `table`.

    That must depend on nothing but the stored numbers of `results`, and `choices`.
    """

    def render() -> SafeString:
        return _without_indentation(render_to_string(template, {"table": present()}))

    if results[0].row is None:  # Findings hold their rankings themselves.
        return render()
    rows = [result.row for result in results]
    numbers = tuple(row and (type(row), row.pk, row.fingerprint) for row in rows)
    return _rendered.get((template, numbers, choices), render)


def _without_indentation(markup: SafeString) -> SafeString:
    """Drop the templates' indentation, which would be most of the bytes of a large board."""
    lines = (line.lstrip(" ") for line in markup.split("\n"))
    return SafeString("\n".join(line for line in lines if line))
