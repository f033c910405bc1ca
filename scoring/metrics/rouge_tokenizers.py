"""ROUGE's tokens are runs of letters, marks and digits, in lower case."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import islice

from scoring.metrics.characters import CharacterKinds
from scoring.metrics.options import MetricOptions
from scoring.metrics.tokenizers import tokenize_none
from scoring.metrics.words import Lines, Words

# A kept character joins its kept neighbours in a word. One that stands alone is a word itself.
_DROPPED, _KEPT, _ALONE = 1, 2, 3

_WITHOUT_SPACES = (
    (0x0E00, 0x109F),  # Thai, Lao, Tibetan, Myanmar
    (0x1780, 0x17FF),  # Khmer
    (0x1950, 0x19FF),  # Tai Le, New Tai Lue
    (0x1A20, 0x1AAF),  # Tai Tham
    (0x1B00, 0x1B7F),  # Balinese
    (0x3000, 0x312F),  # iteration marks, kana, Bopomofo
    (0x3190, 0x31FF),  # Kanbun, more Bopomofo and kana
    (0x3400, 0xA4CF),  # Han, Yi
    (0xA980, 0xA9FF),  # Javanese, more Myanmar
    (0xAA60, 0xAADF),  # more Myanmar, Tai Viet
    (0xF900, 0xFAFF),  # compatibility Han
    (0xFF66, 0xFF9F),  # half-width kana
    (0x1AFF0, 0x1B16F),  # historic and small kana
)


@CharacterKinds
def _unicode_kinds(character: str) -> int:
    point, category = ord(character), unicodedata.category(character)
    # Han is told by its block, as newer Pythons know more of it and scores must not depend on that.
    if 0x20000 <= point <= 0x3FFFF:
        return _ALONE
    # A variation selector counts as a mark, but would make a word of the rest of an emoji.
    is_variation_selector = 0xFE00 <= point <= 0xFE0F or 0xE0100 <= point <= 0xE01EF
    is_letter_mark_or_number = category[0] in "LMN"
    if is_variation_selector or not is_letter_mark_or_number:
        return _DROPPED
    is_digit = category == "Nd"
    if not is_digit and any(low <= point <= high for low, high in _WITHOUT_SPACES):
        return _ALONE
    return _KEPT


@CharacterKinds
def _ascii_kinds(character: str) -> int:
    return _KEPT if character.isascii() and character.isalnum() else _DROPPED


def rouge_words(segments: Sequence[str], options: MetricOptions) -> Words:
    lines = Lines([text.lower() for text in segments])
    kinds_of = _ascii_kinds if options.rouge_tokenize == "ascii" else _unicode_kinds
    kinds = kinds_of(lines.points)
    words = lines.words(kinds != _DROPPED, kinds == _KEPT)
    if not options.stem:
        return words
    stems = map(_stemmer(), words.strings())
    return tokenize_none([" ".join(islice(stems, length)) for length in words.lengths.tolist()])


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    porter = PorterStemmer()

    @lru_cache(maxsize=1 << 16)
    def stem(word: str) -> str:
        # The rouge-score package leaves short words as they are, too.
        return str(porter.stem(word)) if len(word) > 3 else word

    return stem
