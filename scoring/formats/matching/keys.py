"""Matching a table's rows by a column that is no id by its name, such as fname or the source."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.formats.common.model import SourceMeta, TestSetText
from scoring.formats.parsed import ParsedFile


@dataclass(frozen=True)
class SharedKey:
    """A column of a file, and a column of the test set that has just the same values."""

    name: str
    in_file: list[str]
    in_test_set: list[str]
    is_number: bool

    def agrees_with(self, order: Sequence[int | None]) -> bool:
        """Return whether this order of the file's rows gives each segment its own value."""
        return [None if row is None else self.in_file[row] for row in order] == self.in_test_set

    def order(self) -> list[int]:
        """Return the file's row for each segment. Rows with equal values keep their order."""
        rows = sorted(range(len(self.in_file)), key=self.in_file.__getitem__)
        segments = sorted(range(len(rows)), key=self.in_test_set.__getitem__)
        return [row for _segment, row in sorted(zip(segments, rows, strict=True))]


def shared_key(parsed: ParsedFile, test_set: TestSetText) -> SharedKey | None:
    """Return a key that the file shares with the test set. Numbers, which say least, come last.

    Any two counts have the same values, so numbers are a key only under the same name.
    """
    own = _with_ids(parsed.keys, parsed.ids, parsed.meta)
    if not own or parsed.size != test_set.size:
        return None
    known = _with_ids(test_set.keys, test_set.ids, test_set.meta)
    by_values = {tuple(sorted(one)): one for one in (*known.values(), test_set.source_lines) if one}
    shared = []
    for name, column in own.items():
        values = tuple(sorted(column))
        is_number = all(map(str.isdigit, column))
        partner = known.get(name) if is_number else by_values.get(values)
        if partner and tuple(sorted(partner)) == values:
            shared.append(SharedKey(name, column, partner, is_number))
    return min(shared, key=lambda key: key.is_number, default=None)


def _with_ids(
    keys: dict[str, list[str]], ids: list[str] | None, meta: SourceMeta
) -> dict[str, list[str]]:
    return {**keys, meta.get("fields", {}).get("id", "id"): ids} if ids else keys


def order_warnings(parsed: ParsedFile, test_set: TestSetText) -> list[str]:
    """Return a warning for each key which suggests that a file is not in the test set's order."""
    return [
        f"{parsed.label}: the rows are read in their order, though “{name}” suggests another. "
        "If it holds the ids, choose it for them (--id-column)."
        for name, column in parsed.keys.items()
        if _is_shuffled_count(column) or _is_mostly_elsewhere(column, test_set.keys.get(name))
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
