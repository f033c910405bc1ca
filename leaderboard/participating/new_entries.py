"""Storing entries that the rules have let in, and having them scored."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db import transaction

from leaderboard.evaluation import kinds, statistics
from leaderboard.jobs.scoring_jobs import ScoringJob
from leaderboard.models import Output, Submission, TestSet, Upload
from leaderboard.models.validators import validate_fields
from leaderboard.participating import systems
from leaderboard.participating.wanted_output import documents_of
from leaderboard.rules import entries
from scoring import formats


@dataclass(frozen=True)
class NewEntry:
    """A submission that is not saved yet, with its file and the output that was read from it."""

    submission: Submission
    upload: Upload
    output: formats.SystemOutput
    shares_upload: bool = False  # The file holds the outputs for other test sets too.

    @property
    def test_set(self) -> TestSet:
        return self.submission.test_set

    @cached_property
    def digest(self) -> str:
        """Return a digest of all that was typed, and of all that was sent for this test set."""
        submission = self.submission
        typed = json.dumps([submission.name, submission.description, submission.track])
        digest = hashlib.sha256(typed.encode())
        if self.shares_upload:
            digest.update(json.dumps(self.output.segments).encode())
        else:
            digest.update(self.upload.content)
        return digest.hexdigest()


def enter_text(submission: Submission, output: formats.SystemOutput) -> Submission:
    """Store an organizers' entry whose output came in no file of its own, and have it scored."""
    enter_all([NewEntry(submission, as_upload(submission.name, output), output)])
    return submission


def as_upload(name: str, output: formats.SystemOutput) -> Upload:
    """Return a file that holds the output, as a row that is not saved yet."""
    data, suffix = formats.write_segments(output.segments)
    return Upload(name=name + suffix, content=data)


@transaction.atomic
def enter_all(new: Sequence[NewEntry]) -> None:
    """Store entries that the rules have let in, each of its own system, and have them scored."""
    for entry in new:
        attach_system([entry])
    store(new)


def attach_system(of_one_system: Sequence[NewEntry]) -> None:
    """Check and digest what was typed for the entries, and then give them their system."""
    first = of_one_system[0].submission
    validate_fields(first, ["name", "description", "track"])
    for entry in of_one_system:
        entry.submission.digest = entry.digest
    systems.attach(first)
    for entry in of_one_system:
        entry.submission.system, entry.submission.description = first.system, first.description


def store(new: Sequence[NewEntry]) -> None:
    """Store the entries, and have them scored, in a few statements for them all."""
    submissions = [entry.submission for entry in new]
    for entry in new:
        entry.upload.task = entry.test_set.task
        entry.submission.upload = entry.upload
        entry.submission.warnings = entry.output.warnings
        entry.submission.reading = entry.output.reading
        if entry.submission.chosen:
            entries.forget_choice(entry.submission)
    uploads = {id(entry.upload): entry.upload for entry in new if entry.upload.pk is None}
    Upload.objects.bulk_create(uploads.values())
    Submission.objects.bulk_create(submissions)
    Output.objects.bulk_create(output_row(entry.submission.pk, entry.output) for entry in new)
    _request_scores(submissions)


def output_row(submission_id: int, output: formats.SystemOutput) -> Output:
    """Return the row that keeps a submission's text, which is not saved yet."""
    # Given the submission itself, the two would point at each other and keep the text in memory.
    documents = documents_of(output)
    return Output(submission_id=submission_id, segments=output.segments, documents=documents)


def _request_scores(submissions: Sequence[Submission]) -> None:
    by_jobs = defaultdict(list)
    for submission in submissions:
        version = submission.test_set.version
        jobs = frozenset(map(ScoringJob.of, kinds.scored_by_workers(version)))
        by_jobs[jobs, version.pk if version.cut_digest else None].append(submission)
    for alike in by_jobs.values():
        statistics.request_many([one.pk for one in alike], alike[0].test_set.version)
