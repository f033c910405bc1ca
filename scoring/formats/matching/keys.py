"""Matching a table's rows by a column that is no id by its name, such as fname or the source."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.formats.common.model import TestSetText
from scoring.formats.parsed import ParsedFile


@dataclass(frozen=True)
class SharedKey:
    """A column of a file, and a column of the test set that has just the same values."""

    described: str  # The phrase by which a message names the file's column.
    in_file: list[str]
    in_test_set: list[str]

    @property
    def is_number(self) -> bool:
        return all(map(str.isdigit, self.in_file))

    def agrees_with(self, order: Sequence[int | None]) -> bool:
        """Return whether this order of the file's rows gives each segment its own value."""
        return [None if row is None else self.in_file[row] for row in order] == self.in_test_set

    def order(self) -> list[int]:
        """Return the file's row for each segment. Rows with equal values keep their order."""
        rows = sorted(range(len(self.in_file)), key=self.in_file.__getitem__)
        segments = sorted(range(len(rows)), key=self.in_test_set.__getitem__)
        return [row for _segment, row in sorted(zip(segments, rows, strict=True))]


def shared_key(parsed: ParsedFile, test_set: TestSetText) -> SharedKey | None:
    """Return a key that the file shares with the test set. Numbers, which say least, come last."""
    own = {**parsed.keys, "its ids": parsed.ids} if parsed.ids else parsed.keys
    if not own or parsed.size != test_set.size:
        return None
    known = [*test_set.keys.values(), test_set.ids, test_set.sources]
    by_values = {tuple(sorted(column)): column for column in known if column}
    shared = [
        SharedKey(described, column, partner)
        for described, column in own.items()
        if (partner := by_values.get(tuple(sorted(column))))
    ]
    return min(shared, key=lambda key: key.is_number, default=None)


def order_warnings(parsed: ParsedFile, test_set: TestSetText) -> list[str]:
    """Return a warning for each key which suggests that a file is not in the test set's order."""
    return [
        f"{parsed.label}: the rows are read in their order, though {described} suggests another. "
        "To match them by a column, use --id-column."
        for described, column in parsed.keys.items()
        if _is_shuffled_count(column) or _is_mostly_elsewhere(column, test_set.keys.get(described))
    ]


def _is_shuffled_count(column: list[str]) -> bool:
    counts = ([str(number) for number in range(start, start + len(column))] for start in (0, 1))
    return any(column != count and set(column) == set(count) for count in counts)


def _is_mostly_elsewhere(column: list[str], namesake: list[str] | None) -> bool:
    """Return whether the test set has most of a column's values, but in other rows."""
    if not namesake:
        return False
    in_place = sum(own == other for own, other in zip(column, namesake, strict=False))
    return len(set(column) & set(namesake)) - in_place > len(column) / 2
