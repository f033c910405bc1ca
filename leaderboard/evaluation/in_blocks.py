"""A version's text for code that reads it in order, and need not have all of it in memory."""

from collections.abc import Sequence
from dataclasses import replace

from leaderboard.evaluation import versions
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
    text = versions.text_of(test_set, versions.handed_out_columns(test_set, _columns))
    # On `test_set` it would stay in memory, for each of an archive's test sets.
    return replace(text, meta=TestSet.objects.values_list("meta", flat=True).get(pk=test_set.pk))


def _columns(version: Version, *names: str) -> dict[str, StoredColumn]:
    return {name: found for name in names if (found := column(version, name))}
