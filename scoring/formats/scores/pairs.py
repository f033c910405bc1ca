"""Language pairs, as score files spell them."""

import re
from functools import lru_cache
from typing import NamedTuple

from scoring.formats.common.languages import is_language
from scoring.languages import parse_language, split_pair

_LANGUAGE = r"[a-z]{2,3}(?:_[A-Z][A-Za-z]{1,3}){0,2}"
_PAIR = re.compile(rf"({_LANGUAGE})-({_LANGUAGE})")


class LanguagePair(NamedTuple):
    """A source and a target language. Either is empty if it is not stated."""

    source: str = ""
    target: str = ""

    def __str__(self) -> str:
        return "-".join(filter(None, self))

    def in_usual_codes(self) -> tuple[str, ...]:
        """Return a value that is the same for every spelling of the pair."""
        return tuple(map(_usual_code, self))

    def agrees_with(self, other: "LanguagePair") -> bool:
        """Return whether nothing that both state tells the two pairs apart."""
        return all(map(_agree, self, other))


@lru_cache(1024)
def parse_pair(text: str) -> LanguagePair:
    """Return the pair in a text that should be one. A lone language is taken for the target."""
    if text.count("-") == 1:
        # This also holds for en-ca, and for codes that no registry knows.
        return LanguagePair(*map(str.strip, text.split("-")))
    return parse_target(text)


@lru_cache(1024)
def parse_target(text: str) -> LanguagePair:
    """Return the pair in a text that should be a target language, such as pt-BR, but may be one."""
    halves = split_pair(text) if text else None
    return LanguagePair(*halves) if halves else LanguagePair("", text)


def pair_in(word: str) -> LanguagePair | None:
    """Return the pair that a word surely is, where it could be anything."""
    match = _PAIR.fullmatch(word)
    if match and all(is_language(half.partition("_")[0]) for half in match.groups()):
        return LanguagePair(*match.groups())
    return None


def _usual_code(name: str) -> str:
    language = parse_language(name)
    return f"{language.code}-{language.script}-{language.region}" if language.code else name.lower()


def _agree(one: str, other: str) -> bool:
    if not one or not other or one.lower() == other.lower():
        return True
    first, second = parse_language(one), parse_language(other)
    qualifiers = ((first.script, second.script), (first.region, second.region))
    differ_in_kind = any(a and b and a != b for a, b in qualifiers)
    return bool(first.code) and first.code == second.code and not differ_in_kind
