"""Reading a test set's text from the rows of a version."""

from dataclasses import replace
from itertools import compress

from django.db.models import QuerySet

from leaderboard.config.lru import LruCache
from leaderboard.models import Segment, Submission, TestSet, Version
from scoring import formats

_handed_out: LruCache[formats.TestSetText] = LruCache(8)


def handed_out(test_set: TestSet) -> formats.TestSetText:
    """Return the text that participants get.

    It holds no reference, so nothing that is made from it can leak one.
    """
    first = test_set.history[0]
    return _handed_out.get((first.pk, first.created_at), lambda: _without_references(first))


def whole(version: Version) -> formats.TestSetText:
    """Return all of the version's text, with its references and its dropped segments."""
    return replace(_without_references(version), references=_references(version.segments.all()))


def references(version: Version) -> list[list[str]]:
    """Return a list for each reference, with its text for each scored segment."""
    return _references(version.segments.filter(scored=True))


def documents(version: Version) -> list[str] | None:
    """Return the document id of each scored segment, or None if the test set has no ids."""
    ids = list(version.segments.filter(scored=True).values_list("document", flat=True))
    return ids if any(ids) else None


def sources(version: Version) -> list[str]:
    """Return the source of each scored segment."""
    return list(version.segments.filter(scored=True).values_list("source", flat=True))


def output(version: Version, submission: Submission) -> list[str]:
    """Return the submission's output for each scored segment."""
    segments: list[str] = submission.output.segments
    if version.scored_count == len(segments):
        return segments
    return list(compress(segments, version.segments.values_list("scored", flat=True)))


def _references(segments: QuerySet[Segment]) -> list[list[str]]:
    by_segment = segments.values_list("references", flat=True)
    return [list(reference) for reference in zip(*by_segment, strict=True)]


def _without_references(version: Version) -> formats.TestSetText:
    rows = version.segments.values_list("source", "label", "document", "domain", "scored")
    sources, labels, documents, domains, scored = map(list, zip(*rows, strict=True))
    return formats.TestSetText(
        sources=sources,
        references=[],
        ids=labels if any(labels) else None,
        documents=documents if any(documents) else None,
        domains=domains if any(domains) else None,
        scored=None if all(scored) else scored,
        format=version.test_set.format,
        meta=version.test_set.meta,
    )
