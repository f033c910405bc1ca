"""Reading one cell as a score, a count or a segment's label."""

import re
from decimal import Decimal

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.metrics.mean import LARGEST_SCORE

_NUMBER = re.compile(r"[+-]?([0-9]++[.]?[0-9]*+|[.][0-9]++)([eE][+-]?[0-9]++)?")
_DECIMAL_COMMA = re.compile(r"[+-]?(0,[0-9]+|[0-9]++,([0-9]{1,2}|[0-9]{4,}))([eE][+-]?[0-9]+)?")
_DECIMAL_COMMA_OR_THOUSANDS = re.compile(r"[+-]?[0-9]++,[0-9]{3}")
_WHOLE_NUMBER = re.compile(r"([0-9]++)(\.0+)?")
_UNRATED = frozenset(("", "none", "null", "na", "n/a", "nan", "#n/a", "<na>"))
_MOST_DIGITS = 12


def is_unrated(text: str) -> bool:
    return text.lower() in _UNRATED


def is_number(text: str) -> bool:
    """Return whether a cell is meant as a number, even one whose comma is in doubt."""
    return bool(_NUMBER.fullmatch(text.replace("−", "-").replace(",", ".")))


def rough_number(text: str) -> float:
    """Return the value of a cell that `is_number`, with any comma taken for a decimal one."""
    return float(text.replace("−", "-").replace(",", "."))


def is_whole_number(label: str) -> bool:
    """Return whether a label could count segments."""
    return label.isascii() and label.isdigit() and len(label) <= _MOST_DIGITS


def segment_label(text: str) -> str:
    """Return 7 for 7, 007 and 7.0, as data frames write whole numbers in all three ways."""
    if text[:1] != "0" and "." not in text:
        return text
    match = _WHOLE_NUMBER.fullmatch(text)
    return (match[1].lstrip("0") or "0") if match else text


def parse_score(text: str, times: int = 1) -> float | None:
    """Return a score, or None if the cell says that there is none.

    The score is multiplied by `times` before it is rounded, so a mean can give its sum exactly.
    """
    plain = text
    if not _NUMBER.fullmatch(plain):
        if is_unrated(text):
            return None
        plain = _with_decimal_point(text)
    score = float(plain)
    if abs(score) > LARGEST_SCORE:
        raise _no_score(text, "is not a score")
    return score if times == 1 or not score else float(Decimal(plain) * times)


def parse_count(text: str) -> int:
    """Return the number of paragraphs that a score is the mean of. An empty cell means one."""
    count = segment_label(text or "1")
    if not is_whole_number(count) or count == "0":
        raise InputError(f"“{shown(text, 60)}” is not a number of paragraphs.")
    return int(count)


def _with_decimal_point(text: str) -> str:
    plain = text.replace("−", "-")
    if _DECIMAL_COMMA.fullmatch(plain):
        return plain.replace(",", ".")
    if _DECIMAL_COMMA_OR_THOUSANDS.fullmatch(plain):
        raise _no_score(text, "may have a decimal comma or thousands")
    if not _NUMBER.fullmatch(plain):
        raise _no_score(text, "is not a score")
    return plain


def _no_score(text: str, fault: str) -> InputError:
    return InputError(f"“{shown(text, 60)}” {fault}. Write it like 0.85.")
