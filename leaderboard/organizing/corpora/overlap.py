"""Looking for a test set's sentences in a training file."""

from __future__ import annotations

from contextlib import ExitStack

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from leaderboard.evaluation import versions
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Job, OverlapCheck, TestSet
from leaderboard.organizing.corpora import digests, leftovers
from leaderboard.rules import locks, uploads
from scoring.errors import InputError
from scoring.formats import File
from scoring.testsets.overlap import search_file


def start(test_set: TestSet, upload: UploadedFile[bytes]) -> OverlapCheck:
    """Store the training file and ask a worker to search it, unless that was asked before."""
    if not test_set.version.has_source_text and not test_set.version.reference_count:
        raise InputError("The test set has no source text and no reference to look for.")
    digest = digests.of_uploads([upload], test_set.version.digest)
    check = OverlapCheck(test_set=test_set, name=uploads.name_of(upload), digest=digest)
    uploads.store(check.name, upload, check.file)
    with transaction.atomic():
        locks.lock(test_set)
        # A file that was refused is not kept, and may pass now that a limit is higher.
        twins = test_set.overlap_checks.filter(digest=digest).exclude(file="", result__isnull=True)
        if twin := twins.first():
            uploads.delete_on_commit(check.file)
            return twin
        check.save()
        queue.request(Job.Kind.OVERLAP, check.pk)
    return check


@transaction.atomic
def delete(check: OverlapCheck) -> None:
    """Delete the check with its job and its file, whether it has a result or not."""
    leftovers.remove_jobs(Job.Kind.OVERLAP, [check.pk])
    uploads.delete_on_commit(check.file)
    OverlapCheck.objects.filter(pk=check.pk).only("pk").delete()


def search(check_id: int, progress: Progress) -> Store:
    """Search the file, and delete it once it is searched or refused.

    After any other fault, such as one of the storage, the file stays for another try.
    """
    check = OverlapCheck.objects.get(pk=check_id)
    if not check.file:
        raise InputError(f"{check.name} was not kept. Upload it again.")
    text = versions.whole(check.test_set.version)
    row = OverlapCheck.objects.filter(pk=check_id)
    sides = [text.sources or [""] * text.size, *text.references]
    stored = uploads.stored(check.name, check.file)
    try:
        # A reader that stops midway leaves its file open, and Windows deletes no open file.
        with ExitStack() as opened:
            training = File(stored.name, lambda: opened.enter_context(stored.open()))
            found = search_file(sides, training, limits=settings.LIMITS, progress=progress)
    except InputError:
        row.update(file="")
        uploads.delete_on_commit(check.file)
        raise

    def store() -> None:
        row.update(result=found.as_dict(), file="")
        uploads.delete_on_commit(check.file)

    return store
