"""The files of a test set with resegmentation. Each function returns a name and the content."""

from django.http import Http404
from django.shortcuts import get_object_or_404

from leaderboard.models import TestSet
from leaderboard.models.long_values import StoredStrings
from leaderboard.participating import entry_texts
from leaderboard.rules import entries
from leaderboard.rules.access import PhaseRole


def documents_file(role: PhaseRole, test_set: TestSet) -> tuple[str, bytes]:
    """Return the ids of the documents, one on each line, to whoever may get the source."""
    role.require_source()
    ids = entry_texts.document_ids(test_set) if test_set.version.resegment else []
    if not ids:
        raise Http404("This test set takes no outputs by document.")
    lines = "".join(f"{' '.join(document.splitlines())}\n" for document in ids)
    return f"{role.task.slug}-{test_set.slug}-documents.txt", lines.encode()


def cut_file(role: PhaseRole, test_set: TestSet, pk: int) -> tuple[str, StoredStrings]:
    """Return an entry's latest cut, under a name that has no suffix yet.

    Even its own team gets it only with the references.
    """
    role.require_data()
    own = role.submissions(test_set).filter(pk=pk).first()
    entry = own or get_object_or_404(entries.active(test_set), pk=pk)
    version = entry_texts.version_with_cut(entry)
    if version is None:
        raise Http404("This entry has not been resegmented.")
    segments = StoredStrings(entry.cuts.filter(digest=version.cut_digest), "segments")
    return f"{role.task.slug}-{test_set.slug}-cut-{pk}", segments
