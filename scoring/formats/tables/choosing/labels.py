"""Choosing the columns of a table that name its rows, their documents and their domains."""

import re

from scoring.formats.common.messages import shown
from scoring.formats.common.model import Selection, TestSetText, UnclearColumnsError
from scoring.formats.parsed import GivenAs
from scoring.formats.tables.choosing import values
from scoring.formats.tables.choosing.layout import Layout
from scoring.formats.tables.choosing.meanings import Meanings, could_be_ids
from scoring.formats.tables.columns import Column, matches

# These name a segment's own id, unlike talk_id, which may be that of something larger.
_OWN_ID = re.compile(r"(?i)((seg|segment|sent|sentence|line|tu|u|gu|uu)[\W_]?)?id|key|idx|index")
_MOST_KEYS = 5


def add_labels(
    layout: Layout,
    meanings: Meanings,
    role: GivenAs,
    selection: Selection,
    test_set: TestSetText | None,
) -> None:
    """Add the columns of the documents, the domains, the ids and the keys to the texts."""

    def label_column(meaning: str, key: str | None) -> Column | None:
        # A test set's chosen column is looked for only in the file of the source. The choice of no
        # column holds for the files of references too.
        if key and role is not GivenAs.REFERENCES:
            return meanings.find(key)
        if key == "" and role is not GivenAs.OUTPUT:
            return None
        return next((one for one in meanings.having(meaning) if one not in texts), None)

    # The name of a segment's audio may be its id, or its document's, as well.
    texts = layout.sides if layout.has_audio else layout.texts
    layout.document = label_column("document", selection.document)
    layout.domain = label_column("domain", selection.domain)
    if selection.id:
        layout.id = _chosen_id(selection.id, layout, meanings, role, test_set)
    for column in layout.sides:
        if column in layout.labels:
            text = "the output" if role is GivenAs.OUTPUT else "a reference"
            raise UnclearColumnsError(
                f"{meanings.label}: {column.described} is {text}, so it cannot hold ids, "
                "documents or domains too."
            )
    if not layout.id and selection.id != "":
        layout.id = _named_id(layout, meanings)
        layout.keys = _keys(layout, meanings)


def _chosen_id(
    key: str, layout: Layout, meanings: Meanings, role: GivenAs, test_set: TestSetText | None
) -> Column | None:
    """Return the chosen column, or None if the choice was meant for another file.

    A command has one choice for all its files. An output of a test set without ids must have it.
    """
    if len(meanings.columns) == 1:
        return None
    if matches(meanings.columns, key):
        return meanings.find(key)
    if role is not GivenAs.OUTPUT:
        return None
    if not test_set or not test_set.ids:
        return meanings.find(key)
    if key != test_set.meta.get("fields", {}).get("id"):
        layout.warnings.append(f"{meanings.label} has no column “{shown(key)}” to take ids from.")
    return None


def _named_id(layout: Layout, meanings: Meanings) -> Column | None:
    used = [*layout.texts, layout.document, layout.domain]
    if layout.has_audio and layout.source:
        used.remove(layout.source)
    ids = [column for column in meanings.having("id") if column not in used]
    own_ids = [column for column in ids if _OWN_ID.fullmatch(column.name)]
    own_ids.sort(key=lambda column: column.name.lower() != "id")
    others = [column for column in ids if _names_each_row(column, layout.document)]
    return next(iter([*own_ids, *others]), None)


def _names_each_row(column: Column, document: Column | None) -> bool:
    """Return whether a column tells rows apart, if need be together with their documents."""
    if values.distinct_share(column) == 1 or could_be_ids(column):
        return True
    pairs = list(zip(document.sample, column.sample, strict=True)) if document else []
    return bool(pairs) and len(set(pairs)) == len(pairs) and not values.is_constant(column)


def _keys(layout: Layout, meanings: Meanings) -> list[Column]:
    """Return the columns with a value of its own for each row, and then any unused source."""
    used = [*layout.texts, *layout.labels]
    distinct = [
        column
        for column in meanings.having("id", "label", "minor")
        if column not in used and all(column.sample)
        if values.distinct_share(column) == 1 and not values.holds_scores(column)
    ]
    sources = [column for column in meanings.having("source") if column not in used]
    return distinct[:_MOST_KEYS] + sources[:1]
