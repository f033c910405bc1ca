"""What each column of a table may hold, by its name and its first values."""

import re
from collections.abc import Sequence

from scoring.formats.common.model import Selection
from scoring.formats.tables.choosing import values
from scoring.formats.tables.columns import Column, find, matches, meaning_of_name

_TEXTS = ("source", "reference", "output", "result", "text", "unknown")
# Such a column mostly holds the name of a system, but may hold its output.
_MAY_NAME_AN_OUTPUT = ("system", "sys", "model", "team")
# Where more ids than this share repeat, they are those of something larger, such as a talk.
_LEAST_DISTINCT_IDS = 0.6


class Meanings:
    """The columns of one table, each with its meaning.

    A meaning is one that `meaning_of_name` gives, or "unknown" for text under an unlisted name, or
    "minor" for words that are too few or too often repeated beside the table's longest text.
    A list counts once, as a whole.
    """

    def __init__(self, columns: Sequence[Column], selection: Selection, label: str) -> None:
        self.columns = columns
        self.label = label  # The name of the file in messages.
        items = {item for column in columns for item in column.items}
        self._meanings = {column: _meaning(column) for column in columns if column not in items}
        for column in self._chosen(selection.id, selection.document, selection.domain):
            if self._meanings.get(column) == "unknown":
                self._meanings[column] = "label"
        varied = [column for column in self.having(*_TEXTS) if not values.is_constant(column)]
        if varied:
            longest = max(varied, key=values.mean_bytes)
            self._meanings |= dict.fromkeys(self._minor_beside(longest), "minor")
        texts = [column for column, meaning in self._meanings.items() if meaning in _TEXTS]
        self.has_text = bool(texts)
        # Where no column looks like text, the last one must be it.
        self.texts = texts or list(self._meanings)[-1:]

    def having(self, *meanings: str) -> list[Column]:
        """Return the columns of the first meaning, then those of the second, and so on."""
        return [
            column
            for wanted in meanings
            for column, found in self._meanings.items()
            if found == wanted
        ]

    def find(self, key: str) -> Column:
        """Return the column that a user chose, or refuse."""
        return find(self.columns, key, self.label)

    def _chosen(self, *keys: str | None) -> list[Column]:
        return [column for key in keys if key for column in matches(self.columns, key)]

    def _minor_beside(self, longest: Column) -> list[Column]:
        length, distinct = values.mean_bytes(longest), values.distinct_share(longest)

        def is_short(column: Column) -> bool:
            return values.mean_words(column) <= 3 and values.mean_bytes(column) < length / 3

        def is_repeated(column: Column) -> bool:
            repeats = 0 < values.distinct_share(column) <= distinct / 2
            return repeats and values.mean_bytes(column) < length / 2

        unlisted = [
            column
            for column in self.having("unknown")
            if is_short(column) or is_repeated(column) or values.is_constant(column)
            if not column.meaning and not column.language
        ]
        # A column named "source" may say where a text is from, and "ref" may cite a verse.
        misnamed = [
            column
            for column in self.having("source", "reference")
            if not column.meaning and values.filled_values(column) and is_short(column)
            if values.distinct_share(column) < 0.75 or values.has_digits_throughout(column)
        ]
        has_stand_in = set(self.having("result", "text", "unknown")).difference(unlisted)
        return [*unlisted, *misnamed] if has_stand_in else unlisted


def _meaning(column: Column) -> str:
    """Return what a column holds, as far as it tells without the other columns."""
    filled = values.filled_values(column)
    # In data sets of summaries, a column named "document" holds the text and not an id.
    if column.name.lower() == "document" and all(re.fullmatch(r"[!-~]+", one) for one in filled):
        return "document"
    by_name = column.meaning or meaning_of_name(column.field_name)
    if by_name == "id" and values.mean_words(column) > 3:
        return "unknown"  # "id" is also the code of Indonesian.
    may_be_output = by_name == "label" and column.name.lower() in _MAY_NAME_AN_OUTPUT
    if may_be_output and values.holds_prose(column):
        return "unknown"
    if by_name:
        return by_name
    if values.holds_audio(column) and not values.holds_codes(column):
        return "label"
    is_list_of_tokens = column.items and all(values.mean_words(one) <= 1 for one in column.items)
    if is_list_of_tokens:
        return "label"
    if not values.holds_codes(column):
        return "unknown"
    return "id" if column.at == 0 and could_be_ids(column) else "label"


def could_be_ids(column: Column) -> bool:
    """Return whether a column's values are mostly distinct, and are not scores."""
    is_distinct = values.distinct_share(column) > _LEAST_DISTINCT_IDS
    return is_distinct and not values.holds_scores(column)
