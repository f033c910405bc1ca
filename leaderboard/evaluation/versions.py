"""Reading a test set's text from the blocks of a version."""

import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from leaderboard.config.lru import LruCache, SizedCache
from leaderboard.evaluation.source_kinds import has_first_text
from leaderboard.models import Cut, Output, TestSet, Version, blocks
from scoring import formats
from scoring.errors import InputError

_SOURCES = "source", "audio"
_LABELS = "label", "document", "domain"

_handed_out: LruCache[formats.TestSetText] = LruCache(8)
# An overall table needs these for all of its test sets. The limit is in bytes.
_scored_positions: SizedCache[NDArray[np.intp]] = SizedCache(30_000_000)


class NotCutError(InputError):
    """An entry has no text in a version's segments, as no worker has cut it to them."""


@dataclass(frozen=True)
class Segment:
    """One source with its references, as one version has it."""

    number: int  # It counts from 1, and is the same in every version.
    source: str
    references: list[str]
    scored: bool
    audio: str = ""  # A segment has this, or a source, or neither.


def handed_out(test_set: TestSet) -> formats.TestSetText:
    """Return the text that participants get.

    It holds no reference, so nothing that is made from it can leak one. It keeps the first
    version's document ids, as outputs may name their segments by those. The source is the latest.
    """

    def read() -> formats.TestSetText:
        columns = handed_out_columns(test_set, Version.columns, "scored")
        return replace(text_of(test_set, columns), meta=test_set.meta)

    last = _last_handed_out(test_set)
    return _handed_out.get((last.pk, last.created_at), read)


def handed_out_columns(
    test_set: TestSet, read: Callable[..., dict[str, Any]], *others: str
) -> dict[str, Any]:
    """Return the columns that participants get, and these others of the first version.

    `read` is called as `Version.columns` is.
    """
    first, last = test_set.history[0], _last_handed_out(test_set)
    if last == first:
        return read(first, *_SOURCES, *_LABELS, *others)
    return read(last, *_SOURCES, "document") | read(first, *_LABELS, *others)


def _last_handed_out(test_set: TestSet) -> Version:
    return test_set.history[0] if has_first_text(test_set.version) else test_set.version


def without_references(version: Version) -> formats.TestSetText:
    """Return the sources, with this version's document ids, domains and dropped segments."""
    return _text(version, [])


def whole(version: Version) -> formats.TestSetText:
    """Return all of the version's text, with its references and its dropped segments."""
    return _text(version, version.reference_columns)


def segments(version: Version, numbers: Collection[int]) -> list[Segment]:
    """Return the few segments that have these numbers, in order, without reading all the others."""
    columns = [*_SOURCES, "scored", *version.reference_columns]
    stored = version.blocks.filter(column__in=columns)
    rows = blocks.read_rows(stored, [number - 1 for number in numbers])
    return [_segment(version, position + 1, row) for position, row in rows.items()]


def scored_positions(version: Version) -> NDArray[np.intp]:
    """Return where each scored segment stands in the source, counted from 0."""
    key = version.pk, version.created_at
    return _scored_positions.get_or_make(
        key, lambda: np.array(version.scored_numbers(), np.intp) - 1, sys.getsizeof
    )


def references(version: Version) -> list[list[str]]:
    """Return a list for each reference, with its text for each scored segment."""
    columns = version.scored_columns(*version.reference_columns)
    return [columns[name] for name in version.reference_columns]


def documents(version: Version) -> list[str] | None:
    """Return the document id of each scored segment, or None if the test set has no ids."""
    ids = version.scored_columns("document")["document"]
    return ids if any(ids) else None


def domains(version: Version) -> list[str] | None:
    """Return the domain of each scored segment, or None if the test set has no domains."""
    names = version.scored_columns("domain")["domain"]
    return names if any(names) else None


def sources(version: Version) -> list[str]:
    """Return the source of each scored segment."""
    return version.scored_columns("source")["source"]


def output(version: Version, submission_id: int) -> list[str]:
    """Return the submission's text as this version scores it, for each scored segment.

    It may have been cut to the references, so it is only for those who may see them.
    """
    all_segments = whole_output(version, submission_id)
    if version.scored_count == len(all_segments):
        return all_segments
    return list(compress(all_segments, version.columns("scored")["scored"]))


def whole_output(version: Version, submission_id: int) -> list[str]:
    """Do as `output` does, for the dropped segments too. It never cuts, and may refuse."""
    for rows in _places_of_output(version, submission_id):
        segments: list[str] | None = rows.values_list("segments", flat=True).first()
        if segments is not None:
            return segments
    if not Output.objects.filter(submission=submission_id).exists():
        raise Output.DoesNotExist
    raise NotCutError(f"This entry has not been resegmented for version {version.number}.")


def can_give_output(version: Version, submission_id: int) -> bool:
    """Return whether `output` has the submission's text. It may have none, or lack its cut."""
    return any(rows.exists() for rows in _places_of_output(version, submission_id))


def _places_of_output(version: Version, submission_id: int) -> list[QuerySet[Any]]:
    """Return the rows that may hold the text in this version's segments. The first found counts."""
    # A submission and its `output` would point at each other, and so keep the text in memory.
    as_sent = Output.objects.filter(submission=submission_id, documents=None)
    cut = Cut.objects.filter(submission=submission_id, digest=version.cut_digest)
    if version.resegment:
        return [cut, as_sent.filter(submission__rated_only=True)]
    return [as_sent, cut]


def cut_alike(version: Version, others: Iterable[Version]) -> list[Version]:
    """Return those of the others in which each entry has the text that it has in this version."""
    cutting = version.resegment, version.cut_digest
    return [other for other in others if (other.resegment, other.cut_digest) == cutting]


def _segment(version: Version, number: int, row: dict[str, Any]) -> Segment:
    its_references = [row[name] for name in version.reference_columns]
    return Segment(
        number, row.get("source", ""), its_references, row["scored"], row.get("audio", "")
    )


def _text(version: Version, reference_columns: list[str]) -> formats.TestSetText:
    columns = version.columns(*_SOURCES, *_LABELS, "scored", *reference_columns)
    references = [columns[name] for name in reference_columns]
    test_set = version.test_set
    return replace(text_of(test_set, columns), references=references, meta=test_set.meta)


def text_of(test_set: TestSet, columns: Mapping[str, Any]) -> formats.TestSetText:
    """Return the text in these columns, without references and without the test set's `meta`."""
    scored = columns.get("scored", [])
    return formats.TestSetText(
        sources=columns.get("source"),
        audio=columns.get("audio"),
        stated_size=test_set.segment_count,
        references=[],
        ids=columns.get("label"),
        documents=columns.get("document"),
        domains=columns.get("domain"),
        scored=None if all(scored) else scored,
        format=test_set.format,
    )
