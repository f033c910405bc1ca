"""Which column of a documents file holds the document ids, and which the domains.

Names tell, where there are any. Else the values do: documents are runs of rows that lie within
domains, and a column that counts rows holds no documents.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from scoring.formats.common.messages import shown
from scoring.formats.common.model import Selection, UnclearColumnsError
from scoring.formats.tables.choosing import values
from scoring.formats.tables.columns import Column, find, meaning_of_name

_ADD_A_HEADER = "To choose, add a header that names the columns doc_id and domain."
_OPTIONS = "Beside a test set that is no table, --document-column and --domain-column choose too."


@dataclass(frozen=True, eq=False)
class Labels:
    """A column of a documents file, with its values."""

    column: Column
    values: list[str]

    @cached_property
    def distinct(self) -> int:
        return len(set(self.values))

    @cached_property
    def run_lengths(self) -> list[int]:
        return [len(list(run)) for _value, run in groupby(self.values)]

    @cached_property
    def has_digits(self) -> bool:
        """Whether most values have a digit, as ids do and the names of domains do not."""
        return sum(bool(re.search(r"\d", one)) for one in set(self.values)) > self.distinct / 2

    @property
    def is_unique(self) -> bool:
        return self.distinct == len(self.values) > 1

    @property
    def is_in_runs(self) -> bool:
        """Whether equal values stand together, and some do."""
        return len(self.run_lengths) == self.distinct and not self.is_unique

    @property
    def counts_rows(self) -> bool:
        return self.is_unique and self._counts([len(self.values)])

    def counts_within(self, other: "Labels") -> bool:
        """Return whether this counts rows, and starts again wherever the other column changes."""
        return 1 < len(other.run_lengths) < len(self.values) and self._counts(other.run_lengths)

    def lies_within(self, other: "Labels") -> bool:
        """Return whether each value here goes with only one value of the other column."""
        return len(set(zip(self.values, other.values, strict=True))) == self.distinct

    def _counts(self, run_lengths: list[int]) -> bool:
        start = 1 if self.values[0].lstrip("0") else 0
        due = (start + at for length in run_lengths for at in range(length))
        return all(
            value == str(number).zfill(len(value))
            for value, number in zip(self.values, due, strict=True)
        )


@dataclass(frozen=True)
class DocumentColumns:
    document: Labels
    domain: Labels | None = None
    warning: str = ""


def kind_of_name(name: str) -> str | None:
    """Return what `meaning_of_name` does, but for a file that holds labels and no texts."""
    if re.fullmatch(r"doc(ument)?s?([\W_]?(id|name|no|number|idx|index)s?)?", name.lower()):
        return "document"
    return "domain" if name.lower() == "domains" else meaning_of_name(name)


def choose_columns(columns: Sequence[Labels], selection: Selection, label: str) -> DocumentColumns:
    """Return the columns that were chosen or are named, and the only ones that fit for the rest."""
    if len(columns) == 1:
        return DocumentColumns(columns[0])
    if selection.is_settled:
        return DocumentColumns(document=columns[1], domain=columns[0])
    domain = _chosen(columns, selection.domain, label)
    document = _chosen(columns, selection.document, label)
    free = [one for one in columns if one not in (document, domain)]
    domain = domain or next(iter(_named(free, "domain")), None)
    if document:
        return DocumentColumns(document, domain)
    free = [one for one in free if one is not domain]
    if named := _named(free, "document"):
        # Beside doc_id, a column named "document" holds a title or the text.
        first = min(named, key=lambda one: one.column.name.lower() == "document")
        return DocumentColumns(first, domain)
    has_header = bool(columns[0].column.name)
    if has_header:
        grouping = [one for one in free if not one.is_unique and one.distinct > 1]
        free = grouping or _named(free, "id") or free
    if has_header or len(columns) > 2:
        # Documents and domains are handed out, so sentences must not be taken for them.
        free = [one for one in free if not values.holds_prose(one.column)] or free
    found = DocumentColumns(free[0]) if len(free) == 1 else _by_values(free, label)
    return replace(found, domain=domain) if domain or has_header else found


def _chosen(columns: Sequence[Labels], key: str | None, label: str) -> Labels | None:
    if not key:
        return None
    by_column = {one.column: one for one in columns}
    return by_column[find(list(by_column), key, label)]


def _named(columns: Sequence[Labels], kind: str | None) -> list[Labels]:
    return [one for one in columns if kind_of_name(one.column.name) == kind]


def _by_values(columns: Sequence[Labels], label: str) -> DocumentColumns:
    counters = [one for one in columns if one.values[0].isdigit()]
    for counter in counters:
        if counted := [one for one in columns if counter.counts_within(one)]:
            others = [one for one in columns if one is not counter]
            return _with_domain(max(counted, key=lambda one: one.has_digits), others)
    if len(columns) == 2:
        return _of_two(columns[0], columns[1], label)
    return _of_many(columns, label)


def _of_two(first: Labels, second: Labels, label: str) -> DocumentColumns:
    """Take a domain and then a document, as WMT writes them, unless the values speak against it."""
    is_first_finer = first.distinct > second.distinct and first.lies_within(second)
    is_first_an_id = is_first_finer and (first.has_digits or not second.has_digits)
    if is_first_an_id and not first.is_unique:
        return DocumentColumns(first, second)
    if first.counts_rows or (is_first_an_id and second.has_digits):
        return DocumentColumns(second)  # The first column names the segments.
    if is_first_an_id:
        doubt = f"each segment may be a document of its own, named in {first.column.title}"
    elif second.counts_rows and not first.is_unique:
        doubt = "it only counts the rows"
    elif not second.lies_within(first):
        doubt = "some of them are then in several domains"
    else:
        return DocumentColumns(second, first)
    warning = f"{label}: {second.column.title} is taken for the documents, though {doubt}."
    return DocumentColumns(second, None if is_first_an_id else first, f"{warning} {_ADD_A_HEADER}")


def _of_many(columns: Sequence[Labels], label: str) -> DocumentColumns:
    """Take the one column of runs that looks like ids, or else the only column of runs."""
    in_runs = [one for one in columns if one.is_in_runs and one.distinct > 1]
    candidates = [one for one in in_runs if one.has_digits]
    if not candidates and not any(one.is_unique or one.has_digits for one in columns):
        candidates = [one for one in in_runs if all(map(one.lies_within, in_runs))]
    if len(candidates) != 1:
        raise _unclear(candidates or columns, label)
    return _with_domain(candidates[0], columns)


def _with_domain(document: Labels, columns: Sequence[Labels]) -> DocumentColumns:
    """Add the column before the documents' as their domains, where it is so as in WMT's files."""
    at = columns.index(document)
    before = columns[at - 1]
    is_domain = at > 0 and not before.has_digits
    return DocumentColumns(document, before if is_domain and document.lies_within(before) else None)


def _unclear(columns: Sequence[Labels], label: str) -> UnclearColumnsError:
    places = " or in ".join(
        f"{one.column.title} (“{shown(one.values[0], 30)}”)" for one in columns[:5]
    )
    doubt = f"{label}: the document ids could be in {places}. {_ADD_A_HEADER}"
    return UnclearColumnsError(doubt, _OPTIONS)
