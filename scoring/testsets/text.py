"""When two sentences are the same, and how many words one has, in any script.

Both work on many segments at once, as an array of code points.
"""

import html
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

# A chunk of this many characters bounds the temporary arrays, and keeps them in the cache.
_CHUNK = 1 << 17

# A character's traits take one byte. Its three lowest bits say that it has been classified, that
# it belongs in a sentence's key, and that it is part of a word between spaces. The other bits hold
# its weight, which is the share of a word that it counts as.
_KNOWN, _IN_KEY, _IN_WORD = 1, 2, 4
_WEIGHT_SHIFT = 3
_WHOLE_WORD = 24

# In scripts without spaces a character counts as so many 24ths of a word. Han and kana are fitted
# to WMT24 en-zh and en-ja, so that a translation has about as many words as its English source.
# The others assume a word of four letters, vowel signs and tone marks.
_UNSPACED = (
    (0x0E00, 0x109F, 6),  # Thai, Lao, Tibetan, Myanmar
    (0x1780, 0x17FF, 6),  # Khmer
    (0x1950, 0x19FF, 6),  # Tai Le, New Tai Lue
    (0x1A20, 0x1AAF, 6),  # Tai Tham
    (0x1B00, 0x1B7F, 6),  # Balinese
    (0x3000, 0x312F, 8),  # CJK punctuation, kana, Bopomofo
    (0x31F0, 0x31FF, 8),
    (0x3400, 0x9FFF, 15),  # Han
    (0xA000, 0xA4CF, 15),  # Yi
    (0xA980, 0xA9DF, 6),  # Javanese
    (0xF900, 0xFAFF, 15),
    (0xFF00, 0xFF9F, 8),  # full-width forms, half-width kana
    (0x20000, 0x3FFFF, 15),
)

# The traits of each code point are filled in when it first turns up, because classifying all of
# Unicode would take longer than most runs.
_traits = np.zeros(sys.maxunicode + 1, np.uint8)
_nfkc = partial(unicodedata.normalize, "NFKC")


def sentence_keys(texts: Sequence[str]) -> list[str]:
    """Return a key for each text, such that equal keys mean the same sentence.

    A key lacks what tokenizers and editors change: case, spacing, punctuation, HTML entities and
    Unicode form. A text of punctuation alone keeps it, so that only a blank text has an empty key.
    """
    folded = [_nfkc(html.unescape(text) if "&" in text else text).casefold() for text in texts]
    keys: list[str] = []
    for codes, starts in _chunks(folded):
        keep = (_classify(codes) & _IN_KEY) != 0
        key_lengths = np.add.reduceat(keep, starts, dtype=np.int32)
        bounds = [0, *key_lengths.cumsum().tolist()]
        kept = codes[keep].tobytes().decode("utf-32-le")
        keys += [kept[start:end] for start, end in pairwise(bounds)]
    return [key or "".join(text.split()) for key, text in zip(keys, texts, strict=True)]


def word_counts(texts: Sequence[str]) -> NDArray[np.int32]:
    """Return each text's words between spaces, plus an estimate for scripts without spaces."""
    counts = [np.zeros(0, np.int32)]
    for codes, starts in _chunks(texts):
        traits = _classify(codes)
        in_word = (traits & _IN_WORD) != 0
        weights = traits >> _WEIGHT_SHIFT
        # A word between spaces has all its weight on its first character.
        opens_word = in_word[1:] > in_word[:-1]
        weights[1:] += opens_word * np.uint8(_WHOLE_WORD)
        sums = np.add.reduceat(weights, starts, dtype=np.int32)
        rounded = (sums + _WHOLE_WORD // 2) // _WHOLE_WORD
        counts.append(np.maximum(rounded, sums > 0))  # Any weight at all makes one word.
    return np.concatenate(counts)


def _chunks(texts: Sequence[str]) -> Iterator[tuple[NDArray[np.uint32], NDArray[np.int64]]]:
    """Yield runs of whole texts as code points, and the place where each text starts in its run.

    Each text gets a space in front. That keeps its first word apart from the text before, and
    leaves no text empty, which `reduceat` would get wrong.
    """
    bounds = np.concatenate([[0], (np.fromiter(map(len, texts), np.int64) + 1).cumsum()])
    first = 0
    while first < len(texts):
        last = min(int(bounds.searchsorted(bounds[first] + _CHUNK)), len(texts))
        joined = (" " + " ".join(texts[first:last])).encode("utf-32-le", "surrogatepass")
        yield np.frombuffer(joined, "<u4"), bounds[first:last] - bounds[first]
        first = last


def _classify(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """Return the traits of each code point."""
    traits = _traits.take(codes)
    if not traits.all():
        for code in np.unique(codes[traits == 0]).tolist():
            _traits[code] = _traits_of(code)
        traits = _traits.take(codes)
    return traits


def _traits_of(code: int) -> int:
    char = chr(code)
    if char.isspace():
        return _KNOWN
    category = unicodedata.category(char)
    # U+2581 is SentencePiece's mark for a space.
    is_ignored = category.startswith("P") or category in ("Cc", "Cf", "Cs") or char == "\u2581"
    traits = _KNOWN if is_ignored else _KNOWN | _IN_KEY
    # Khmer and Thai put a zero-width space between words, whose letters already count.
    if char == "\u200b":
        return traits
    for low, high, weight in _UNSPACED:
        if low <= code <= high:
            return traits if is_ignored else traits | (weight << _WEIGHT_SHIFT)
    return traits | _IN_WORD
