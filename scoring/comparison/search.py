"""A search of the segments, for a reader's text or for an n-gram's tokens.

`static/deadheat/report.js` searches by the same rules in the page that stands alone.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from scoring.comparison.spans import RewrittenText, Span, merged
from scoring.comparison.tokens import Phrase, Tokenization
from scoring.comparison.words import GRAPHEME, UNSPACED
from scoring.metrics import MetricOptions
from scoring.metrics.base import normalized

# A reader asks either for a text or, by an n-gram's link, for exactly its tokens.
Query = str | Phrase

_NFC = MetricOptions(normalize="nfc")
_GRAPHEME = regex.compile(GRAPHEME)
_OTHER_SPACE = regex.compile(r"[^\S ]")
_SPACED_LETTER = rf"[\p{{L}}\p{{M}}\p{{N}}--[{UNSPACED}]]"
# Only the first space between two words tells anything. Tokenizers add others around punctuation.
_IDLE_SPACE = regex.compile(rf" (?:(?<!{_SPACED_LETTER} )|(?! *+{_SPACED_LETTER}))", regex.VERSION1)


@dataclass(frozen=True)
class Search:
    """Finds `folded_text` in any text, and each of the `phrases` in outputs and references."""

    folded_text: str
    phrases: list[Phrase]
    tokenization: Tokenization

    def hits_in_source(self, text: str) -> list[Span]:
        return merged(_spans_of(self.folded_text, text))

    def hits_in_translation(self, text: str) -> list[Span]:
        """Return the hits in an output or a reference, in order and apart from each other."""
        hits = list(_spans_of(self.folded_text, text))
        if self.phrases:
            for spans in self.tokenization.locate(self.phrases, text).values():
                hits += spans
        return merged(hits)


def fold(text: str) -> str:
    """Return the text without what a search ignores: case, Unicode form and idle spaces."""
    return str(_IDLE_SPACE.sub("", _fold_characters(text)))


def _fold_characters(text: str) -> str:
    [composed] = normalized([text], _NFC)
    # Turkish pairs its dotted and dotless i otherwise than English, so all four count as one.
    caseless = composed.casefold().replace("ı", "i").replace("i\u0307", "i")
    # Folding the case can take a letter apart again.
    [composed] = normalized([_OTHER_SPACE.sub(" ", caseless)], _NFC)
    return composed


def _spans_of(wanted: str, text: str) -> Iterator[Span]:
    """Yield the spans of whole graphemes in which the text, once folded, has `wanted`."""
    if not wanted or wanted not in fold(text):
        return
    graphemes = _GRAPHEME.findall(text)
    folded_graphemes = {grapheme: _fold_characters(grapheme) for grapheme in set(graphemes)}
    spaced = RewrittenText(graphemes, [folded_graphemes[grapheme] for grapheme in graphemes])
    characters = list(spaced.text)
    for space in _IDLE_SPACE.finditer(spaced.text):
        characters[space.start()] = ""
    folded = RewrittenText(spaced.text, characters)

    start = folded.text.find(wanted)
    while start >= 0:
        end = start + len(wanted)
        yield spaced.original(*folded.original(start, end))
        start = folded.text.find(wanted, end)
