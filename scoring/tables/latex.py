"""Tables as LaTeX floats that fit the page of a plain article, with no package but booktabs."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, tee

from scoring.tables.table import CELLS_REMEMBERED, Table, column_widths, padded
from scoring.tables.text import for_latex, printable, width

# An article's line holds about this many characters, in the normal size and in the small one.
_LINE, _SMALL_LINE = 64, 70
_GAP = 2  # between two columns, in characters
_NARROWEST_WRAPPED = 12
# These heights count lines. The page is what is left of one below a table's header.
_PAGE_HEIGHT, _RULE_HEIGHT = 43, 0.42
_CAPTION_LINE = 74  # characters
_TIGHTER = r"\small\setlength{\tabcolsep}{4pt}"
# A dense table has smaller print, narrower gaps, and this width for names.
_DENSE = r"\footnotesize\setlength{\tabcolsep}{3pt}"
_DENSE_LINE, _DENSE_GAP = 80, 1.5
_DENSE_NAME = 20
_BOLD_WIDENS = 1.1
_MOST_FLOATS_HELD_BACK = 16
_BEYOND_LATIN = re.compile("[^\x00-\u017f\u2010-\u2027]")


def blocks(tables: Sequence[Table]) -> Iterator[list[str]]:
    """Yield a comment on what the tables need, and then the lines of each float."""
    needs = r"% Needs \usepackage{booktabs}"
    if any(map(_goes_beyond_latin, tables)):
        needs += ", and XeLaTeX or LuaLaTeX with a font that has all of its letters"
    yield [needs]
    for number, lines in enumerate(chain.from_iterable(map(_floats, tables)), 1):
        yield [*lines, r"\clearpage"] if number % _MOST_FLOATS_HELD_BACK == 0 else lines


def _goes_beyond_latin(table: Table) -> bool:
    cells = chain(table.header, *table.rows_to_measure, table.small_print.values())
    return bool(_BEYOND_LATIN.search(_caption(table) + printable("".join(cells))))


def fits_densely(table: Table) -> bool:
    """Say whether a dense table is narrow enough for the page."""
    wrap_at = _wrapped_columns(table)
    needed = 0.0
    for column, cells in enumerate(column_widths(table.rows)):
        heading = max(map(width, _heading_lines(table, column)), default=0)
        needed += wrap_at.get(column, max(heading, cells * _BOLD_WIDENS)) + _DENSE_GAP
    return needed <= _DENSE_LINE


def _floats(table: Table) -> Iterator[list[str]]:
    """Yield the table as one float, or as several if it is too long for a page."""
    wrap_at = _wrapped_columns(table)
    headings = [_heading(table, column) for column in range(len(table.header))]
    widths = column_widths([headings, *_cells(table, table.rows_to_measure, wrap_at)])
    to_write, to_fit = tee(table.rows)
    all_cells = padded(chain([headings], _cells(table, to_write, wrap_at)), table.align, widths)
    rows = (" & ".join(row) + r" \\" for row in all_cells)
    header = next(rows)
    environment, size = (
        ("table*", _DENSE) if table.dense else ("table", _TIGHTER if wrap_at else "")
    )
    for number, own_rows in enumerate(_rows_by_float(table, to_fit, wrap_at)):
        lines = [rf"\begin{{{environment}}}", rf"\centering{size}"]
        lines += [rf"\begin{{tabular}}{{{table.align}}}", r"\toprule", header, r"\midrule"]
        for row in own_rows:
            if row in table.rules and row != own_rows[0]:
                lines.append(r"\midrule")
            lines.append(next(rows))
        continued = rf"\caption{{{for_latex(_title(table))}, continued.}}"
        lines += [r"\bottomrule", r"\end{tabular}", continued if number else _caption(table)]
        lines.append(rf"\end{{{environment}}}")
        if number > 0:
            lines.append(r"\clearpage")  # LaTeX can hold back only a few dozen floats.
        yield lines


def _heading_lines(table: Table, column: int) -> list[str]:
    """Return a heading, which in a dense table is broken so as not to widen its column."""
    return table.stacked_heading(column) if table.dense else [table.header[column]]


def _heading(table: Table, column: int) -> str:
    lines = list(map(for_latex, _heading_lines(table, column)))
    stacked = r"\\".join(lines)
    return rf"\shortstack[{table.align[column]}]{{{stacked}}}" if len(lines) > 1 else stacked


def _wrapped_columns(table: Table) -> dict[int, int]:
    """Return the width in characters of each column that must wrap, which is none if all fit.

    Only columns of names wrap. They share the room that the others leave.
    """
    widths = column_widths([table.header, *table.rows_to_measure])
    has_small_print = {column for _, column in table.small_print}
    if table.dense:
        too_wide = {column for column, size in enumerate(widths) if size > _DENSE_NAME}
        names = {column for column in too_wide if table.align[column] == "l"}
        return dict.fromkeys(names | has_small_print, _DENSE_NAME)
    needed = sum(widths) + _GAP * len(widths)
    if needed <= _LINE and not has_small_print:
        return {}
    long = {
        column
        for column, side in enumerate(table.align)
        if side == "l" and widths[column] > _NARROWEST_WRAPPED
    }
    wrapped = long | has_small_print
    room = _SMALL_LINE - needed + sum(widths[column] for column in wrapped)
    return {column: max(room // len(wrapped), _NARROWEST_WRAPPED) for column in wrapped}


def _cells(
    table: Table, rows: Iterable[Sequence[str]], wrap_at: dict[int, int]
) -> Iterator[list[str]]:
    written = lru_cache(CELLS_REMEMBERED)(_cell)
    bold, small_print, dense = table.bold, table.small_print, table.dense
    for row, texts in enumerate(rows):
        yield [
            written(text, (row, at) in bold, small_print.get((row, at)), wrap_at.get(at), dense)
            for at, text in enumerate(texts)
        ]


def _cell(text: str, bold: bool, small_print: str | None, wrap_at: int | None, dense: bool) -> str:
    text = for_latex(text)
    if wrap_at is not None:
        text = re.sub(r"(\\_|[./])(?=\S)", r"\1\\allowbreak{}", text)
    if bold:
        text = rf"\textbf{{{text}}}"
    if wrap_at is None:
        return text
    if small_print:
        size = "scriptsize" if dense else "footnotesize"
        text += rf"\par{{\{size} {for_latex(small_print)}}}"
    share = wrap_at / (_DENSE_LINE if dense else _SMALL_LINE)
    return rf"\parbox[t]{{{share:.2f}\linewidth}}{{\raggedright {text}\strut}}"


def _rows_by_float(
    table: Table, rows: Iterable[Sequence[str]], wrap_at: dict[int, int]
) -> Iterator[list[int]]:
    """Yield the numbers of each float's rows. The first has fewer, as it has the whole caption."""
    caption = " ".join([_title(table), *table.opening, *table.notes, *table.signatures])
    lines_of = lru_cache(CELLS_REMEMBERED)(_height)
    own_rows: list[int] = []
    room = _PAGE_HEIGHT - len(caption) / _CAPTION_LINE
    for row, texts in enumerate(rows):
        heights = [
            lines_of(texts[column], table.small_print.get((row, column), ""), size)
            for column, size in wrap_at.items()
        ]
        height = max(heights, default=1) + (_RULE_HEIGHT if row in table.rules else 0)
        if height > room and own_rows:
            yield own_rows
            own_rows = []
            room = _PAGE_HEIGHT - 2  # Its caption takes a line, and a gap above it.
        own_rows.append(row)
        room -= height
    yield own_rows


def _height(text: str, small_print: str, wrap_at: int) -> int:
    """Estimate how many lines a cell takes."""
    return max(1, sum(math.ceil(width(one) / wrap_at) for one in (text, small_print)))


def _title(table: Table) -> str:
    return table.title or "Scores"


def _caption(table: Table) -> str:
    """Return the caption. A dense table's notes follow it, as LaTeX caps a caption's length."""
    opening = list(map(for_latex, [f"{_title(table)}.", *table.opening]))
    notes = list(map(for_latex, table.notes))
    for signature in table.signatures:
        breakable = for_latex(signature).replace(r"\textbar{}", r"|\allowbreak{}")
        notes.append(rf"\texttt{{{breakable}}}")
    if table.dense and notes:
        return rf"\caption{{{' '.join(opening)}}}\smallskip\raggedright {' '.join(notes)}"
    return rf"\caption{{{' '.join([*opening, *notes])}}}"
