"""Which test sets a file's path names: by slug, else by language pair, else by target language."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from scoring.formats.common.names import stem
from scoring.formats.routing.destinations import Destination, parts_of
from scoring.formats.streams.files import base_name

# This finds what people pack beside their outputs: notes, papers, scripts and logs.
_NO_OUTPUT = re.compile(
    r"(?i)(readme|licen[cs]e|changelog|notes?|description)(\.[a-z]+)?"
    r"|readme[._-].*|\..*|.*\.(md|rst|pdf|tex|bib|py|ipynb|log|toml|ya?ml|html|png|jpe?g)"
)


class _Fit(NamedTuple):
    """How well a name fits a path. A greater one is better."""

    parts: int = 0
    is_hyphenated: bool = False  # In `en-de/en-de.txt`, `en-de` is so and `de-en` is not.
    is_whole: bool = False  # It is all of the file's name but for the suffix.


def is_no_output(path: str) -> bool:
    """Return whether the path is that of a README, a script, a log or the like."""
    return bool(_NO_OUTPUT.fullmatch(base_name(path)))


def named_in(path: str, destinations: Sequence[Destination]) -> list[Destination]:
    """Return the test sets that the path names best. They are either all open or all closed.

    A closed one comes first only where the path singles it out. So `dev-en-de.txt` does not go to
    `en-de` after the dev phase, but `en-de.txt` may go to `test-en-de` once `en-de` has closed.
    """
    open_ones = [one for one in destinations if one.is_open]
    distinctive = [one for one in destinations if one.is_open or not one.is_named_after_languages]
    found = _by_slug(path, distinctive)
    if len(found) > 1:
        found = _best(path, found, lambda one: one.pairs) or found
    found = (
        found
        or _by_languages(path, open_ones, destinations)
        or _by_slug(path, destinations)
        or _by_languages(path, destinations, destinations)
        # This comes last, as a slug may have been changed because it named the wrong languages.
        or _best(path, destinations, lambda one: one.former_slugs)
    )
    found = [one for one in found if one.is_open] or found
    return [one for one in found if _fit(one.phase, path).parts] or found


def holds_known_pair(path: str, destinations: Sequence[Destination]) -> bool:
    """Return whether the path joins two of the test sets' languages, as `de-en` does."""
    codes = {code for one in destinations for code in (*one.source_codes, *one.target_codes)}
    neighbours = re.findall(r"(?<![^\W_])(?=([a-z]+)[-_2]([a-z]+)(?![^\W_]))", path.lower())
    return any(first != second and {first, second} <= codes for first, second in neighbours)


def _by_slug(path: str, among: Sequence[Destination]) -> list[Destination]:
    return _best(path, among, lambda one: [one.slug])


def _by_languages(
    path: str, among: Sequence[Destination], everything: Sequence[Destination]
) -> list[Destination]:
    if found := _best(path, among, lambda one: one.pairs):
        return found
    if holds_known_pair(path, everything):
        # It names another pair, so `de-en.txt` is not the output for en-de.
        among = [one for one in among if not one.source_lang]
    for place in (base_name(path), path):
        as_written = _best(place, among, lambda one: [one.target_lang])
        if found := as_written or _best(place, among, lambda one: one.target_codes):
            return found
    return []


def _best(
    path: str, among: Sequence[Destination], names_of: Callable[[Destination], Iterable[str]]
) -> list[Destination]:
    """Return those with a name that fits the path as well as any does."""
    fits = {one: max((_fit(name, path) for name in names_of(one)), default=_Fit()) for one in among}
    best = max(fits.values(), default=_Fit())
    return [one for one in among if fits[one] == best] if best != _Fit() else []


def _fit(name: str, path: str) -> _Fit:
    parts = parts_of(name)
    spaced, hyphenated, own_name = _spellings(path)
    if not parts or f" {' '.join(parts)} " not in spaced:
        return _Fit()
    return _Fit(len(parts), "-".join(parts) in hyphenated, name == own_name)


@lru_cache(maxsize=8)
def _spellings(path: str) -> tuple[str, str, str]:
    """Return the path as parts between spaces, the path with hyphens, and the file's own name."""
    return f" {' '.join(parts_of(path))} ", path.lower().replace("_", "-"), stem(base_name(path))
