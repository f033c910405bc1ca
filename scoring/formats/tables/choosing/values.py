"""What the first values of a column show, whatever its name."""

import re
from collections.abc import Iterable, Sequence
from statistics import fmean

from scoring.formats.tables.columns import Column, is_audio_column

# A code is one word of ASCII with a digit or a slash in it, such as 17, doc-3 or clips/a.wav.
_CODE = re.compile(r"(?=.*[\d/])[!-~]{1,300}")
_FRACTION = re.compile(r"[-+]?\d*[.,](?!0$)[\d.,]+(e[-+]?\d+)?|-\d+(\.0)?")
# Where a script has no spaces (Thai to Myanmar, Khmer, kana and Han), two letters count as a word.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+")
_COMPARED_CHARS = 1000


def filled_values(column: Column) -> list[str]:
    """Return the first values that are not empty, each cut to a length that is quick to look at."""
    return [value[:_COMPARED_CHARS] for value in column.sample if value]


def holds_codes(column: Column) -> bool:
    """Return whether a column has nothing but codes, or nothing at all."""
    return all(_CODE.fullmatch(value) for value in filled_values(column))


def holds_audio(column: Column) -> bool:
    return is_audio_column(column.name, column.sample)


def holds_prose(column: Column) -> bool:
    """Return whether a column has sentences, and mostly another in each row."""
    return mean_words(column) > 3 and distinct_share(column) > 0.5


def has_digits_throughout(column: Column) -> bool:
    return all(re.search(r"\d", value) for value in filled_values(column))


def holds_scores(column: Column) -> bool:
    return any(_FRACTION.fullmatch(value) for value in filled_values(column))


def distinct_share(column: Column) -> float:
    """Return the share of the first values that repeat no earlier one."""
    values = [value for value in column.sample if value]
    return len(set(values)) / len(values) if values else 0.0


def is_constant(column: Column) -> bool:
    return len(column.sample) > 2 and len(set(column.sample)) == 1


def mean_words(column: Column) -> float:
    return fmean([len(_WORD.findall(value)) for value in filled_values(column)] or [0])


def mean_bytes(column: Column) -> float:
    """Return the usual length in UTF-8, which differs less between scripts than in characters."""
    return fmean([len(value.encode()) for value in filled_values(column)] or [0])


def copies_among(columns: Sequence[Column], texts: Iterable[str]) -> list[Column]:
    """Return the columns whose first values are nearly all among the texts, in any order.

    Spaces and letter case don't count, as scripts often tokenize what they copy.
    """
    known = set(map(_bare, texts))
    copies = []
    for column in columns:
        values = filled_values(column)
        if sum(_bare(value) in known for value in values) > 0.9 * len(values):
            copies.append(column)
    return copies


def _bare(text: str) -> str:
    return "".join(text[:_COMPARED_CHARS].split())[: _COMPARED_CHARS // 2].casefold()
