"""An entry's text where a test set has resegmentation: as it came, and as it was cut."""

from leaderboard.models import Cut, Output, Submission, TestSet, Version


def is_cut(version: Version, entry: Submission) -> bool:
    """Return whether the version scores the entry by a cut, which a worker may have yet to make."""
    if version.resegment and not entry.rated_only:
        return True
    by_document = Output.objects.filter(submission=entry).exclude(documents=None)
    return bool(version.cut_digest) and by_document.exists()


def version_with_cut(entry: Submission) -> Version | None:
    """Return the latest version that the entry was cut for, if the test set still cuts it."""
    if not is_cut(entry.test_set.version, entry):
        return None
    digests = set(entry.cuts.values_list("digest", flat=True))
    return next(
        (
            version
            for version in reversed(entry.test_set.history)
            if version.cut_digest in digests and is_cut(version, entry)
        ),
        None,
    )


def stored_cut(version: Version, entry: Submission) -> list[str] | None:
    """Return the cut by which this version scores the entry, if it has one."""
    if not is_cut(version, entry):
        return None
    cuts = entry.cuts.filter(digest=version.cut_digest)
    return cuts.values_list("segments", flat=True).first()


def for_an_import(version: Version, output: Output) -> list[str]:
    """Return the lines that give the same entry in a test set that is made like this version.

    An output for documents that such a test set would not take is given in its segments.
    """
    if output.documents is None:
        return list(output.segments)
    current = version.columns("document").get("document", [""] * len(output.documents))
    if version.resegment and output.documents == current:
        return list(output.segments)
    cuts = Cut.objects.filter(submission=output.submission_id, digest=version.cut_digest)
    return cuts.values_list("segments", flat=True).first() or output.in_first_segments()


def document_ids(test_set: TestSet) -> list[str]:
    """Return the ids of the documents that an output must have, in their order."""
    return list(dict.fromkeys(test_set.version.columns("document").get("document", [])))
