"""What a line that went through the wrong tool looks like."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress

import numpy as np

# What the bytes 0x80 to 0xBF, which continue a character in UTF-8, become in Windows-1252.
_TAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_CLOSING = "(?![“”‘’«»…–—®™\xa0])"  # these also follow a capital in sound text


@dataclass(frozen=True)
class Marks:
    """Every match of `pattern` holds one of `hints` or matches `loose`, which are found sooner."""

    pattern: str
    hints: tuple[str, ...]
    loose: str | None = None

    def find(self, texts: Sequence[str]) -> dict[int, str]:
        """The first match in each text that has one."""
        whole = "\n".join(texts)
        hints = [hint for hint in self.hints if hint in whole]
        suspects = {at for hint in hints for at, text in enumerate(texts) if hint in text}
        if self.loose and re.search(self.loose, whole):
            suspects.update(compress(range(len(texts)), map(re.compile(self.loose).search, texts)))
        matches = ((at, re.search(self.pattern, texts[at])) for at in sorted(suspects))
        return {at: match[0] for at, match in matches if match}


GARBLED = Marks(
    rf"\ufffd|â€|ï»¿|[ÂÃÄÅ]{_CLOSING}(?![ŠŽšž]){_TAIL}|(?<=[a-z])[ÂÃ]{_TAIL}"
    rf"|(?:[Î-Ù]{_TAIL}){{2}}|(?:[à-ï]{_TAIL}{_TAIL}){{2}}|\\u[0-9a-f]{{4}}|\\x[c-e][0-9a-f]\\x"
    r"|(?<!\S)\?{3,} \?{2,}",
    ("\ufffd", "\\", "??? ?"),
    f"[Â-ï]{_TAIL}",
)
SUBWORD = Marks(
    r"\S@@(?: |$)|▁|￭| ##\w|(?:^| )Ġ\w+ Ġ|<unk>|</s>|<pad>| @[-,.]@ |&apos;| &quot; ",
    ("@@", "@ ", "▁", "￭", "##", "Ġ", "<", "&"),
)
DETACHED = Marks(r" [.,।](?: |$)|[\u4e00-\u9fff] [，。、]", (" .", " ,", " ।", " ，", " 。", " 、"))
ATTACHED = r"[.,।](?<=[^\s.].)(?: |$)|[，。、](?<=\S.)"


def script_counts(texts: Sequence[str]) -> Counter[str]:
    """Letters by script. A Han, kana or Hangul letter counts for three, as it says as much."""
    counts: Counter[str] = Counter()
    points = np.bincount(np.frombuffer("".join(texts).encode("utf-32-le", "replace"), "<u4"))
    for point in np.flatnonzero(points).tolist():
        letter, count = chr(point), int(points[point])
        if script := _script(letter):
            counts[script] += count * (3 if unicodedata.east_asian_width(letter) == "W" else 1)
    return counts


@cache
def _script(letter: str) -> str:
    name = unicodedata.name(letter, "") if letter.isalpha() else ""
    return re.split("[ -]", re.sub("^(FULL|HALF)WIDTH ", "", name))[0]


def outside_form(texts: Sequence[str], form: str) -> list[int]:
    return [
        at
        for at, text in enumerate(texts)
        if not unicodedata.is_normalized("NFD" if form == "NFD" else "NFC", text)
    ]


def is_decomposed(text: str) -> bool:
    """Piece by piece, as normalizing a long run of marks takes quadratic time."""
    pieces = (text[start : start + 200] for start in range(0, len(text), 190))
    return any(len(unicodedata.normalize("NFC", piece)) < len(piece) for piece in pieces)
