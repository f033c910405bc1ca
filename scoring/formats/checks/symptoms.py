"""What a line that went through the wrong tool looks like."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import repeat
from string import ascii_letters, ascii_lowercase
from typing import Literal

import numpy as np
from numpy.typing import NDArray

UnicodeForm = Literal["NFC", "NFD"]
Positions = NDArray[np.intp]

_BATCH_LINES = 1000  # A batch without a hint is passed over as a whole.

# The bytes 0x80 to 0xBF, which continue a character in UTF-8, become these in Windows-1252.
_TAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
# These signs also follow a capital in sound text.
_NOT_CLOSING = "(?![“”‘’«»…–—®™\xa0])"


@dataclass(frozen=True)
class Marks:
    """The marks that one kind of mistake leaves in text.

    `pattern` is slow, so it is tried only on the lines that hold one of `hints` or match `loose`.
    Every match of `pattern` must therefore do one of those. A hint must hold more than spaces and
    ASCII letters. A match of `loose` must start with two characters beyond ASCII, of which the
    first is in Latin-1.
    """

    pattern: str
    hints: tuple[str, ...]
    loose: str | None = None

    def find(self, texts: Sequence[str]) -> dict[int, str]:
        """Return the first mark in each text that has one, by the index of the text."""
        return find_marks([self], texts)[self]

    def suspects(self, batch: "_LineBatch") -> set[int]:
        suspects = {at for hint in self.hints for at in batch.lines_with(hint)}
        if self.loose:
            search = re.compile(self.loose).search
            suspects.update(at for at in batch.lines_with_odd_pair() if search(batch.lines[at]))
        return suspects


def find_marks(kinds: Sequence[Marks], texts: Sequence[str]) -> dict[Marks, dict[int, str]]:
    """Do as `Marks.find` does for several kinds at once, which is faster."""
    found: dict[Marks, dict[int, str]] = {marks: {} for marks in kinds}
    for start in range(0, len(texts), _BATCH_LINES):
        batch = _LineBatch(texts[start : start + _BATCH_LINES])
        for marks, first_marks in found.items():
            for at in sorted(marks.suspects(batch)):
                if match := re.search(marks.pattern, batch.lines[at]):
                    first_marks[start + at] = match[0]
    return found


class _LineBatch:
    """Some lines, which are searched as one text.

    A search starts from the *signs*, which are all characters but spaces and ASCII letters. Every
    hint holds one, and most text has few.
    """

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        self._points = code_points("\n".join(lines))
        low_bytes = self._points.astype(np.uint8)
        # The bit 0x20 makes a capital small, and a byte below "a" wraps round to a high one.
        is_no_letter = (low_bytes | 0x20) - ord("a") >= len(ascii_lowercase)
        is_sign = (is_no_letter & (low_bytes != ord(" "))) | (self._points > 0xFF)
        self._sign_positions = np.flatnonzero(is_sign)
        self._signs = self._points[self._sign_positions]
        # Python finds a byte many times faster than NumPy compares code points.
        self._low_bytes_of_signs = self._signs.astype(np.uint8).tobytes()

    @cached_property
    def _ends(self) -> Positions:
        return np.cumsum(np.fromiter(map(len, self.lines), np.intp, len(self.lines)) + 1)

    def lines_with(self, hint: str) -> set[int]:
        """Return the index of each line that holds the hint."""
        sign = hint.lstrip(" " + ascii_letters)[0]
        if ord(sign) & 0xFF not in self._low_bytes_of_signs:
            return set()
        starts = self._sign_positions.compress(self._signs == ord(sign)) - hint.index(sign)
        if len(starts) and len(hint) > 1:
            starts = starts[(starts >= 0) & (starts <= len(self._points) - len(hint))]
            for offset, character in enumerate(hint):
                starts = starts[self._points[starts + offset] == ord(character)]
        return self._lines_at(starts)

    def lines_with_odd_pair(self) -> set[int]:
        """Return the lines with two characters beyond ASCII in a row, the first in Latin-1."""
        beyond_ascii = self._sign_positions.compress(self._signs > 0x7F)
        firsts, seconds = beyond_ascii[:-1], beyond_ascii[1:]
        pairs = firsts[seconds == firsts + 1]
        return self._lines_at(pairs[self._points[pairs] <= 0xFF])

    def _lines_at(self, starts: Positions) -> set[int]:
        return set(self._ends.searchsorted(starts, side="right").tolist()) if len(starts) else set()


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
    for point in np.flatnonzero(occurrences > 0).tolist():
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
    is_in_form = map(unicodedata.is_normalized, repeat(form), texts)
    return np.flatnonzero(~np.fromiter(is_in_form, bool, len(texts))).tolist()


def is_decomposed(text: str) -> bool:
    """Return whether NFC would join some letter of the text with a mark.

    The text is taken in pieces that overlap, as normalizing a long run of marks takes quadratic
    time.
    """
    pieces = (text[start : start + 200] for start in range(0, len(text), 190))
    return any(len(unicodedata.normalize("NFC", piece)) < len(piece) for piece in pieces)
