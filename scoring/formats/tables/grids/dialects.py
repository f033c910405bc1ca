"""Which delimiter a TSV or CSV file is written with."""

import csv
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from scoring.formats.streams.content import Content

_SAMPLE_CHARS = 200_000
_SAMPLE_ROWS = 50


class _Evenness(NamedTuple):
    """How well a delimiter splits the first rows. Of two, the greater is the better."""

    # The share of rows with the usual number of cells, or 0 if the usual row has only one.
    even_share: float
    # In a sentence a space follows a comma or a semicolon, and in a table it does not.
    looks_like_delimiter: bool


def stated_delimiter(content: Content) -> str | None:
    """Return the delimiter that a first line such as "sep=;" states, which is then no row."""
    stated = re.match(r'"?sep=([,;\t|])"?[\r\n]', content.start)
    return stated[1] if stated else None


def csv_delimiter(content: Content) -> str:
    """Return the delimiter that the file states, or else the one that splits it most evenly.

    Spreadsheets often use a semicolon.
    """
    if stated := stated_delimiter(content):
        return stated
    return max("\t;|,", key=lambda delimiter: _evenness(content, delimiter))


def splits_evenly(content: Content, delimiter: str) -> bool:
    """Return whether the delimiter gives all the first rows the same two or more cells."""
    evenness = _evenness(content, delimiter)
    return evenness.even_share == 1 and evenness.looks_like_delimiter


def usual_width(content: Content, delimiter: str) -> int:
    """Return how many cells most of the first rows have, if cells may be quoted."""
    return _most_common_width(_first_rows(content, delimiter))[0]


def _evenness(content: Content, delimiter: str) -> _Evenness:
    rows = _first_rows(content, delimiter)
    width, count = _most_common_width(rows)
    if width < 2:
        # Where no delimiter splits the rows, the comma wins.
        return _Evenness(0.0, looks_like_delimiter=delimiter == ",")
    spaced_rows = sum(row[-1].startswith(" ") for row in rows)
    return _Evenness(count / len(rows), looks_like_delimiter=spaced_rows < len(rows) / 2)


def _first_rows(content: Content, delimiter: str) -> list[list[str]]:
    lines = re.findall(r"[^\r\n]+", content.start[:_SAMPLE_CHARS])
    rows: list[list[str]] = []
    with suppress(csv.Error):  # The reader of the whole file will report it, with its line.
        rows.extend(islice(csv.reader(lines, delimiter=delimiter), _SAMPLE_ROWS))
    return rows


def _most_common_width(rows: list[list[str]]) -> tuple[int, int]:
    """Return the most common number of cells, and how many rows have it."""
    return Counter(map(len, rows)).most_common(1)[0] if rows else (1, 0)


def format_with_column(content: Content, key: str) -> str | None:
    """Return "tsv" or "csv" if text is such a table and has this column. CSV must name it."""
    first_line = content.start.splitlines()[0].lower()
    for format, delimiter in (("tsv", "\t"), ("csv", csv_delimiter(content))):
        names = [cell.strip(' "') for cell in first_line.split(delimiter)]
        has_column = format == "tsv" if key.isdigit() else key.lower() in names
        if has_column and splits_evenly(content, delimiter):
            return format
    return None
