"""A version's text for code that reads it in order, and need not have all of it in memory."""

from collections.abc import Sequence
from typing import cast

from leaderboard.models import TestSet, Version
from leaderboard.models.columns import StoredColumn
from scoring import formats


def column(
    version: Version, name: str, positions: Sequence[int] | None = None
) -> StoredColumn | None:
    """Return the column's values at these positions or at all, if the version has that column."""
    blocks = version.blocks.filter(column=name)
    if not blocks.exists():
        return None
    everywhere = range(version.test_set.segment_count)
    return StoredColumn(blocks, everywhere if positions is None else positions)


def references(version: Version, positions: Sequence[int] | None = None) -> list[StoredColumn]:
    return list(
        filter(None, (column(version, one, positions) for one in version.reference_columns))
    )


def handed_out(test_set: TestSet) -> formats.TestSetText:
    """Return as much of `versions.handed_out` as it takes to write the source."""

    def as_list(version: Version, name: str) -> list[str] | None:
        return cast(list[str] | None, column(version, name))  # The writers only read it.

    first, latest = test_set.history[0], test_set.version
    documents = as_list(first, "document")
    if not documents and (latest.source_digest or not first.has_source_text):
        documents = as_list(latest, "document")
    return formats.TestSetText(
        sources=as_list(latest, "source"),
        audio=as_list(latest, "audio"),
        stated_size=test_set.segment_count,
        references=[],
        ids=as_list(first, "label"),
        documents=documents,
        domains=as_list(first, "domain"),
        format=test_set.format,
        # On `test_set` it would stay in memory, for each of an archive's test sets.
        meta=TestSet.objects.values_list("meta", flat=True).get(pk=test_set.pk),
    )
