"""JSON that is a list of scores, or an object with such a list for each column."""

import re

from scoring.errors import InputError
from scoring.formats.common.messages import counted, shown
from scoring.formats.scores.json_values import as_cell, whole_value
from scoring.formats.scores.rows import CellTable
from scoring.formats.streams.content import Content
from scoring.formats.tables.reader import MOST_COLUMNS, too_wide

_START = re.compile(
    r'\s*+(\{\s*+"(?:[^"\\]|\\.)*+"\s*+:\s*+)?'  # the name of the first column, if there is one
    r"\[\s*+(-?[0-9][0-9.eE+-]*+|null|NaN)\s*+(,|\]\s*+[,}]|\]\s*+$)"
)


def table_of_lists(content: Content) -> CellTable | None:
    """Return the file as a table, if it has this shape."""
    if not _START.match(content.start):
        return None
    value = whole_value(content)
    named = value if isinstance(value, dict) else {"score": value}
    # A single value beside the lists, such as their mean, is no column.
    columns = {as_cell(name): items for name, items in named.items() if isinstance(items, list)}
    content.unit = "item"
    if len(columns) > MOST_COLUMNS:
        raise too_wide(content, 1)
    first_name, first = next(iter(columns.items()))
    for name, items in columns.items():
        if len(items) != len(first):
            raise InputError(
                f"{content.label}: “{shown(name, 60)}” has {counted(len(items), 'item')}, but "
                f"“{shown(first_name, 60)}” has {len(first)}. Write null where a score is missing."
            )
    rows = [list(map(as_cell, row)) for row in zip(*columns.values(), strict=True)]
    return CellTable(content, list(columns), lambda: enumerate(rows, 1), has_records=True)
