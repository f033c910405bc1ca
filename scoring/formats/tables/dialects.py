"""How a TSV or CSV file is written: its delimiter and its quoting."""

import csv
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from scoring.formats.streams.content import Content

_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"]++|"")*+)"(?=[\t\r\n]|\Z)')
_CUT_QUOTED_CELL = r'(?<![^\t\n])"(?:[^"]++|"")*+\Z'
_SAMPLE_CHARS = 200_000
_SAMPLE_ROWS = 50


class _Evenness(NamedTuple):
    """How well a delimiter splits the first rows. Of two, the greater is the better."""

    # The share of rows with the usual number of cells, or 0 if the usual row has only one.
    even_share: float
    # In a sentence a space follows a comma or a semicolon, and in a table it does not.
    looks_like_delimiter: bool


class Quoting(NamedTuple):
    is_quoted: bool
    is_sure: bool = True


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


def _evenness(content: Content, delimiter: str) -> _Evenness:
    lines = re.findall(r"[^\r\n]+", content.start[:_SAMPLE_CHARS])
    rows: list[list[str]] = []
    with suppress(csv.Error):  # The reader of the whole file will report it, with its line.
        rows.extend(islice(csv.reader(lines, delimiter=delimiter), _SAMPLE_ROWS))
    usual_width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    if usual_width < 2:
        # Where no delimiter splits the rows, the comma wins.
        return _Evenness(0.0, looks_like_delimiter=delimiter == ",")
    spaced_rows = sum(row[-1].startswith(" ") for row in rows)
    return _Evenness(count / len(rows), looks_like_delimiter=spaced_rows < len(rows) / 2)


def tsv_quoting(content: Content) -> Quoting:
    """Return whether the quotation marks of a TSV file enclose cells, or belong to the text."""
    sample = _sample_with_quotation_marks(content)
    quoted_cells = _QUOTED_CELL.findall(sample)
    # A NUL stands in for each quoted cell, as no text holds one.
    rest = _QUOTED_CELL.sub("\0", sample)
    if len(sample) > _SAMPLE_CHARS:
        rest = re.sub(_CUT_QUOTED_CELL, "", rest)
    if not quoted_cells or '"' in rest:
        return Quoting(is_quoted=False)
    if any("\t" in cell or "\n" in cell for cell in quoted_cells):
        return Quoting(is_quoted=_count_row_widths(rest) <= _count_row_widths(sample))
    has_doubled_marks = any('""' in cell for cell in quoted_cells)
    has_unquoted_words = re.search(r"[^\W\d]", rest)
    if has_doubled_marks or not has_unquoted_words:
        return Quoting(is_quoted=True)
    # Spreadsheets also quote each cell that has a comma, and no other.
    if all("," in cell for cell in quoted_cells) and "," not in rest:
        return Quoting(is_quoted=True, is_sure=False)
    return Quoting(is_quoted=False)


def _sample_with_quotation_marks(content: Content) -> str:
    """Return some whole lines, from the first batch that holds a quotation mark on."""
    sample = ""
    for batch in content.raw_lines():
        text = "\n".join(batch)
        if sample or '"' in text:
            sample += text + "\n"
        if len(sample) > _SAMPLE_CHARS:
            break
    return sample


def _count_row_widths(text: str) -> int:
    """Return how many different numbers of cells the whole lines of the text have."""
    return len({line.count("\t") for line in text.split("\n")[:-1] if line.strip()})
