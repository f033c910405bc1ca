"""The files of a test set with resegmentation. Each function returns a name and the content."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from leaderboard.models import TestSet
from leaderboard.participating import entry_texts
from leaderboard.rules import entries
from leaderboard.rules.access import PhaseRole
from scoring import formats


def documents_file(role: PhaseRole, test_set: TestSet) -> tuple[str, bytes]:
    """Return the ids of the documents, one on each line, to whoever may get the source."""
    role.require_source()
    ids = entry_texts.document_ids(test_set) if test_set.version.resegment else []
    if not ids:
        raise Http404("This test set takes no outputs by document.")
    lines = "".join(f"{' '.join(document.splitlines())}\n" for document in ids)
    return f"{role.task.slug}-{test_set.slug}-documents.txt", lines.encode()


def cut_file(role: PhaseRole, test_set: TestSet, pk: int) -> tuple[str, bytes]:
    """Return an entry's text as it was cut. Even its own team gets it only with the references."""
    role.require_data()
    entry = role.submissions(test_set).filter(pk=pk).first()
    segments = entry_texts.as_cut(role, entry or get_object_or_404(entries.active(test_set), pk=pk))
    if segments is None:
        raise Http404("This entry has not been resegmented.")
    data, suffix = formats.write_segments(segments)
    return f"{role.task.slug}-{test_set.slug}-cut-{pk}{suffix}", data
