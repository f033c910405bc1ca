"""How a TSV or CSV file is written: its delimiter, its quoting and its header."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from scoring.formats.common.languages import is_language
from scoring.formats.streams.content import Content
from scoring.formats.tables.columns import meaning_of_name

_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"]++|"")*+)"(?=[\t\r\n]|\Z)')
_CUT_QUOTED_CELL = r'(?<![^\t\n])"(?:[^"]++|"")*+\Z'
_SAMPLE_CHARS = 200_000
_SAMPLE_ROWS = 50
_LONGEST_COLUMN_NAME = 40
_SENTENCE_ENDS = (".", "!", "?", "。")


class _Evenness(NamedTuple):
    """How well a delimiter splits the first rows. Of two, the greater is the better."""

    # The share of rows with the usual number of cells, or 0 if the usual row has only one.
    even_share: float
    # In a sentence a space follows a comma or a semicolon, and in a table it does not.
    looks_like_delimiter: bool


class Quoting(NamedTuple):
    is_quoted: bool
    is_sure: bool = True


def csv_delimiter(content: Content) -> str:
    """Return the delimiter that the file states, or else the one that splits it most evenly.

    Spreadsheets often use a semicolon.
    """
    if stated := re.match(r'"?sep=([,;\t|])"?[\r\n]', content.start):
        return stated[1]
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


def is_header(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Return whether a row clearly names the columns of the rows below it."""
    names = [cell.strip() for cell in row if cell.strip()]
    if not names:
        return False
    if any(len(name) > _LONGEST_COLUMN_NAME or name.endswith(_SENTENCE_ENDS) for name in names):
        return False
    known = sum(bool(meaning_of_name(name)) or is_language(name) for name in names)
    if known >= 2 or known == len(names):
        return True
    if known and all(re.fullmatch(r"[a-z][a-z0-9_]*", name) for name in names):
        return True
    # A data frame numbers its columns from 0 where they have no names.
    if len(names) > 1 and names == [str(number) for number in range(len(names))]:
        return True
    return _stands_above_numbers(row, below)


def _stands_above_numbers(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Return whether the first cell has no digit, though all those below it are numbers."""
    first_cells = [cells[0].strip() for cells in below if cells and cells[0].strip()]
    is_numbered = len(row) > 1 and len(first_cells) > 1 and all(map(str.isdigit, first_cells))
    return is_numbered and not any(character.isdigit() for character in row[0])


def may_be_header(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Return whether a row has only a few words in each cell, above rows that are much longer."""
    if not below or any(len(cell.split()) > 3 or cell.endswith(_SENTENCE_ENDS) for cell in row):
        return False
    lengths = sorted(sum(map(len, cells)) for cells in below)
    median_length = lengths[len(lengths) // 2]
    return 1.5 * sum(map(len, row)) < median_length
