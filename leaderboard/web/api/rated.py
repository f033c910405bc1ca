"""Entries that are only rated: adding one, marking a baseline as one, and giving one a text."""

from django.http import HttpRequest
from ninja import File, Form, Router, Status, UploadedFile
from pydantic import Field

from leaderboard.models import Submission, TestSet
from leaderboard.organizing import rated_entries
from leaderboard.participating import submitting
from leaderboard.rules import access, uploads
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.base import TEST_SET, Line, Text, like
from leaderboard.web.api.submission_info import SubmissionInfo
from leaderboard.web.api.submissions import SUBMISSION, ColumnChoice, naming_the_parameters
from scoring.errors import InputError
from scoring.formats import SystemOutput

router = Router(tags=["Submissions"])


class RatedText(ColumnChoice):
    reference: int | None = Field(
        None, description="The number of the reference to copy, from 1, in place of a file."
    )

    def output(self, test_set: TestSet, file: UploadedFile | None) -> SystemOutput | None:
        """Return the text of the reference or of the file, or None if neither is given."""
        if self.reference is not None and file is not None:
            raise InputError("Give a reference or a file, but not both.")
        if self.reference is not None:
            return rated_entries.reference_text(test_set, self.reference)
        if file is None:
            return None
        upload = uploads.to_keep(file)
        with naming_the_parameters(upload):
            return submitting.read(test_set, upload, self.selection())


class NewRatedEntry(RatedText):
    name: Line = like(Submission, "name", default=..., description="As the ratings have it.")
    description: Text = like(Submission, "description")


@router.post(TEST_SET + "/rated-entries", **with_token(SubmissionInfo, 201))
def add_rated_entry(
    request: HttpRequest,
    task: str,
    test_set: str,
    body: Form[NewRatedEntry],
    file: File[UploadedFile | None] = None,
) -> Status[SubmissionInfo]:
    """For organizers. Adds a baseline that no metric scores, and that uploaded scores rank.

    Its text is a copy of a `reference`, or a `file`. With neither, it has none.
    """
    role = access.organizer(request.user, task)
    found = role.test_set(test_set)
    output = body.output(found, file)
    entry = rated_entries.add(role.user, found, body.name, output, body.description)
    return Status(201, SubmissionInfo.seen_by(role, entry))


@router.post(SUBMISSION + "/rated-only", **with_token(SubmissionInfo))
def mark_as_only_rated(
    request: HttpRequest, task: str, test_set: str, submission: int
) -> SubmissionInfo:
    """For organizers. No metric scores the baseline. A consensus made after it is deleted."""
    role = access.organizer(request.user, task)
    entry = role.submission(role.test_set(test_set), submission)
    return SubmissionInfo.after(role, entry, rated_entries.mark(role.user, entry))


@router.delete(SUBMISSION + "/rated-only", **with_token(SubmissionInfo))
def let_metrics_score(
    request: HttpRequest, task: str, test_set: str, submission: int
) -> SubmissionInfo:
    """For organizers. The entry becomes a baseline like any other, for which it needs a text."""
    role = access.organizer(request.user, task)
    entry = role.submission(role.test_set(test_set), submission)
    return SubmissionInfo.after(role, entry, rated_entries.unmark(role.user, entry))


@router.post(SUBMISSION + "/text", **with_token(SubmissionInfo))
def set_rated_text(
    request: HttpRequest,
    task: str,
    test_set: str,
    submission: int,
    body: Form[RatedText],
    file: File[UploadedFile | None] = None,
) -> SubmissionInfo:
    """For organizers. Gives an entry that is only rated the text of a `reference` or a `file`."""
    role = access.organizer(request.user, task)
    entry = role.submission(role.test_set(test_set), submission)
    output = body.output(entry.test_set, file)
    if output is None:
        raise InputError("Give a reference or a file.")
    return SubmissionInfo.after(role, entry, rated_entries.set_output(role.user, entry, output))


@router.delete(SUBMISSION + "/text", **with_token(SubmissionInfo))
def remove_rated_text(
    request: HttpRequest, task: str, test_set: str, submission: int
) -> SubmissionInfo:
    """For organizers. Deletes the text of an entry that is only rated. Its ratings stay."""
    role = access.organizer(request.user, task)
    entry = role.submission(role.test_set(test_set), submission)
    return SubmissionInfo.after(role, entry, rated_entries.set_output(role.user, entry, None))
