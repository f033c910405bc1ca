"""What a line that went through the wrong tool looks like."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

# What the bytes 0x80 to 0xBF, which continue a character in UTF-8, become in Windows-1252.
_TAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_CLOSING = "(?![“”‘’«»…–—®™\xa0])"  # these also follow a capital in sound text

GARBLED = re.compile(
    rf"\ufffd|â€|ï»¿|[ÂÃÄÅ]{_CLOSING}(?![ŠŽšž]){_TAIL}|(?<=[a-z])[ÂÃ]{_TAIL}"
    rf"|(?:[Î-Ù]{_TAIL}){{2}}|(?:[à-ï]{_TAIL}{_TAIL}){{2}}|\\u[0-9a-f]{{4}}|\\x[c-e][0-9a-f]\\x"
    r"|(?<!\S)\?{3,} \?{2,}"
)
SUBWORD = re.compile(
    r"\S@@(?: |$)|▁|￭| ##\w|(?:^| )Ġ\w+ Ġ|<unk>|</s>|<pad>| @[-,.]@ |&apos;| &quot; "
)
DETACHED = re.compile(r" [.,।](?: |$)|[\u4e00-\u9fff] [，。、]")
ATTACHED = re.compile(r"[^\s.][.,।](?: |$)|\S[，。、]")


def script_counts(texts: Sequence[str]) -> Counter[str]:
    """Letters by script. A Han, kana or Hangul letter counts for three, as it says as much."""
    counts: Counter[str] = Counter()
    for letter, count in Counter("".join(texts)).items():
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
