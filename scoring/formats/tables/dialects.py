"""How a TSV or CSV file is written: its delimiter, its quoting and its header."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from scoring.formats.common.languages import is_language
from scoring.formats.streams.content import Content
from scoring.formats.tables.columns import meaning_of_name

_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"]++|"")*+)"(?=[\t\r\n]|\Z)')
_SAMPLE_CHARS = 200_000


def csv_delimiter(content: Content) -> str:
    """The one that splits the first rows most evenly. Spreadsheets often use a semicolon."""
    if stated := re.match(r'"?sep=([,;\t|])"?[\r\n]', content.start):
        return stated[1]
    return max("\t;|,", key=lambda delimiter: evenness(content, delimiter))


def evenness(content: Content, delimiter: str) -> tuple[float, bool]:
    """The share of the first rows that have the usual number of cells, if that is two or more."""
    lines = re.findall(r"[^\r\n]+", content.start[:_SAMPLE_CHARS])
    rows: list[list[str]] = []
    with suppress(csv.Error):  # the reader proper reports it, with its line
        rows.extend(islice(csv.reader(lines, delimiter=delimiter), 50))
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    if width < 2:
        return 0.0, delimiter == ","
    # In text a space follows a comma or a semicolon; in a table it does not.
    is_tight = 2 * sum(row[-1].startswith(" ") for row in rows) < len(rows)
    return count / len(rows), is_tight


def tsv_quoting(content: Content) -> tuple[bool, bool]:
    """Whether cells are quoted, and whether the file leaves no doubt of that."""
    sample = ""
    for batch in content.raw_lines():
        text = "\n".join(batch)
        if sample or '"' in text:
            sample += text + "\n"
        if len(sample) > _SAMPLE_CHARS:
            break
    cells = _QUOTED_CELL.findall(sample)
    rest = _QUOTED_CELL.sub("\0", sample)
    if len(sample) > _SAMPLE_CHARS:
        rest = re.sub(r'(?<![^\t\n])"(?:[^"]++|"")*+\Z', "", rest)  # a cell that the sample cuts
    if not cells or '"' in rest:
        return False, True
    if any("\t" in cell or "\n" in cell for cell in cells):
        return _widths(rest) <= _widths(sample), True
    if any('""' in cell for cell in cells) or not re.search(r"[^\W\d]", rest):
        return True, True
    # Spreadsheets also quote each cell that has a comma, and no other.
    if all("," in cell for cell in cells):
        return "," not in rest, "," in rest
    return False, True


def _widths(text: str) -> int:
    return len({line.count("\t") for line in text.split("\n")[:-1] if line.strip()})


def is_header(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    names = [cell.strip() for cell in row if cell.strip()]
    if not names or any(len(name) > 40 or name[-1] in ".!?。" for name in names):
        return False
    known = sum(bool(meaning_of_name(name)) or is_language(name) for name in names)
    if known >= min(2, len(names)) or (len(names) > 1 and names == [*map(str, range(len(names)))]):
        return True
    if known and all(re.fullmatch(r"[a-z][a-z0-9_]*", name) for name in names):
        return True
    first = [cells[0].strip() for cells in below if cells and cells[0].strip()]
    is_numbered = len(row) > 1 and len(first) > 1 and all(map(str.isdigit, first))
    return is_numbered and not any(map(str.isdigit, row[0]))


def may_be_header(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """A few words over columns of sentences."""
    sizes = sorted(sum(map(len, cells)) for cells in below)
    is_short = all(len(cell.split()) <= 3 and cell[-1:] not in list(".!?。") for cell in row)
    return is_short and bool(sizes) and 1.5 * sum(map(len, row)) < sizes[len(sizes) // 2]
