"""Choosing which columns of a table are read.

What a user chose holds first. For the rest, `meanings` tells from each column's name and first
values what it may hold. `parallel` picks a test set's texts from among them, and `doubts` asks
whether another reading fits too. `output` does both for a system's text, and `labels` picks the
ids. `documents` picks the columns of the file that names each segment's document.
"""

from collections.abc import Sequence

from scoring.formats.common.model import Selection, TestSetText
from scoring.formats.parsed import GivenAs
from scoring.formats.tables.choosing.labels import add_labels
from scoring.formats.tables.choosing.layout import Layout
from scoring.formats.tables.choosing.meanings import Meanings
from scoring.formats.tables.choosing.output import output_layout
from scoring.formats.tables.choosing.parallel import parallel_layout
from scoring.formats.tables.columns import Column

__all__ = ["Layout", "lay_out"]


def lay_out(
    columns: Sequence[Column],
    role: GivenAs,
    selection: Selection,
    label: str,
    test_set: TestSetText | None = None,
) -> Layout:
    """Return the columns to read: those that were chosen, and the likeliest for the rest.

    `label` names the file in messages. `test_set` is what is known of the test set that an output
    is for, by which a copy of its source or its reference is told from the output.
    """
    meanings = Meanings(columns, selection, label)
    if role is GivenAs.OUTPUT:
        layout = output_layout(meanings, selection, test_set)
    else:
        layout = parallel_layout(meanings, role, selection)
    add_labels(layout, meanings, role, selection, test_set)
    if len(columns) > 1:
        layout.describe(role)
    return layout
