"""What a line that went through the wrong tool looks like."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from typing import Literal

import numpy as np
from numpy.typing import NDArray

UnicodeForm = Literal["NFC", "NFD"]

_BATCH_LINES = 200  # A batch without a hint is passed over as a whole.

# The bytes 0x80 to 0xBF, which continue a character in UTF-8, become these in Windows-1252.
_TAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
# These signs also follow a capital in sound text.
_NOT_CLOSING = "(?![“”‘’«»…–—®™\xa0])"


@dataclass(frozen=True)
class Marks:
    """The marks that one kind of mistake leaves in text.

    `pattern` is slow, so it is tried only on the lines that hold one of `hints` or match `loose`.
    Every match of `pattern` must therefore do one of those.
    """

    pattern: str
    hints: tuple[str, ...]
    loose: str | None = None

    def find(self, texts: Sequence[str]) -> dict[int, str]:
        """Return the first mark in each text that has one, by the index of the text."""
        found = {}
        for start in range(0, len(texts), _BATCH_LINES):
            batch = texts[start : start + _BATCH_LINES]
            for at in sorted(self._suspects(batch)):
                if match := re.search(self.pattern, batch[at]):
                    found[start + at] = match[0]
        return found

    def _suspects(self, texts: Sequence[str]) -> set[int]:
        whole = "\n".join(texts)
        hints = [hint for hint in self.hints if hint in whole]
        suspects = {at for hint in hints for at, text in enumerate(texts) if hint in text}
        if self.loose and re.search(self.loose, whole):
            loose_matches = map(re.compile(self.loose).search, texts)
            suspects.update(compress(range(len(texts)), loose_matches))
        return suspects


GARBLED = Marks(
    pattern=(
        r"\ufffd"  # A decoder gave up on a byte.
        # These are UTF-8 read as Windows-1252: punctuation and a byte-order mark, then Latin
        # letters, then letters of two bytes such as Cyrillic, and of three such as Han.
        r"|â€|ï»¿"
        rf"|[ÂÃÄÅ]{_NOT_CLOSING}(?![ŠŽšž]){_TAIL}|(?<=[a-z])[ÂÃ]{_TAIL}"
        rf"|(?:[Î-Ù]{_TAIL}){{2}}"
        rf"|(?:[à-ï]{_TAIL}{_TAIL}){{2}}"
        r"|(?<!\S)\?{3,} \?{2,}"  # An encoder wrote a question mark for each letter.
    ),
    hints=("\ufffd", "??? ?"),
    loose=f"[Â-ï]{_TAIL}",
)
# These two find a full stop or a comma with a space before it, and one without.
DETACHED = Marks(
    pattern=r" [.,।](?: |$)|[\u4e00-\u9fff] [，。、]",
    hints=(" .", " ,", " ।", " ，", " 。", " 、"),
)
ATTACHED = r"[.,।](?<=[^\s.].)(?: |$)|[，。、](?<=\S.)"


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")


def script_counts(texts: Sequence[str]) -> Counter[str]:
    """Return the number of letters in each script.

    A Han, kana or Hangul letter counts for three, as it says about as much as three others.
    """
    counts: Counter[str] = Counter()
    occurrences = np.bincount(code_points("".join(texts)))
    for point in np.flatnonzero(occurrences).tolist():
        letter = chr(point)
        if script := _script(letter):
            weight = 3 if unicodedata.east_asian_width(letter) == "W" else 1
            counts[script] += weight * int(occurrences[point])
    return counts


@cache
def _script(character: str) -> str:
    """Return the first word of a letter's Unicode name, and "" for any other character."""
    name = unicodedata.name(character, "") if character.isalpha() else ""
    name = re.sub("^(FULL|HALF)WIDTH ", "", name)
    return re.split("[ -]", name)[0]


def outside_form(texts: Sequence[str], form: UnicodeForm) -> list[int]:
    """Return the index of each text that is not in this Unicode form."""
    return [at for at, text in enumerate(texts) if not unicodedata.is_normalized(form, text)]


def is_decomposed(text: str) -> bool:
    """Return whether NFC would join some letter of the text with a mark.

    The text is taken in pieces that overlap, as normalizing a long run of marks takes quadratic
    time.
    """
    pieces = (text[start : start + 200] for start in range(0, len(text), 190))
    return any(len(unicodedata.normalize("NFC", piece)) < len(piece) for piece in pieces)
