"""Checking a file, submitting it, following it, and changing its standing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.http import HttpRequest
from ninja import File, Form, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate
from pydantic import Field

from leaderboard.models import Submission, System, Upload
from leaderboard.organizing import baseline_deletion, disqualifying, slots
from leaderboard.participating import answers, submitting
from leaderboard.participating.editing import one_entry
from leaderboard.participating.entry_changes import choosing, withdrawing
from leaderboard.participating.uploading import columns
from leaderboard.participating.wanted_output import documents_of
from leaderboard.results import status
from leaderboard.rules import access, uploads
from leaderboard.rules.access import Role
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.base import TEST_SET, Change, Line, Text, like
from leaderboard.web.api.paging import ConvertedRows, Paging
from leaderboard.web.api.submission_info import ABOUT_READING, SubmissionInfo
from leaderboard.web.middleware import received_at
from scoring.errors import InputError
from scoring.formats import Selection, UnclearColumnsError
from scoring.formats.common.model import id_choice

router = Router(tags=["Submissions"])

SUBMISSION = TEST_SET + "/submissions/{id:submission}"


class FileCheck(Schema):
    segments: int = Field(description="The test set's.")
    documents: int | None = Field(description="How many it has, if it was read by document.")
    warnings: list[str]
    reading: str = Field(description=ABOUT_READING)


class ColumnChoice(Schema):
    output_column: Text = Field(
        "", description="In a table, the name or number of the column that holds the output."
    )
    id_column: Text = Field(
        "", description="In a table, the column of segment ids, or `none` to keep its order."
    )

    def selection(self) -> Selection:
        return Selection(output=self.output_column or None, id=id_choice(self.id_column))


class NewSubmission(ColumnChoice):
    name: Line = like(Submission, "name", default=..., description="The system's name.")
    description: Text = like(Submission, "description")
    track: Text = Field("", description="One of the task's tracks, if it has any.")
    primary: bool = Field(
        False,
        description="Until a team chooses one, its latest is primary, in each track if the phase "
        "says so.",
    )


class ChangeOfDetails(Change):
    name: Line = like(System, "name")
    description: Text = like(System, "description")
    track: Text = like(System, "track")
    answers: dict[Text, Any] = Field(
        {},
        description="The system's, by the key of each question: a text, a number, true or false, "
        "an option or a list of options. Null removes one, and those not named stay.",
    )

    def details(self) -> dict[str, str]:
        return self.model_dump(exclude_unset=True, include=set(System.DETAILS))


class ChangeOfSubmission(ChangeOfDetails):
    """Only the fields that are given change."""

    separate: bool = Field(False, description="Make it a new system, under its name.")


class Disqualification(Change):
    reason: Text = like(
        Submission,
        "disqualified_for",
        default=...,
        description="An empty one lets the entry back in. Another one corrects the reason.",
    )


def _find(role: Role, test_set: str, pk: int) -> Submission:
    return role.submission(role.test_set(test_set), pk)


@contextmanager
def naming_the_parameters(upload: Upload) -> Iterator[None]:
    """Tell the caller how to choose, if the block finds the file's columns unclear."""
    try:
        yield
    except UnclearColumnsError as error:
        advice = columns.advice_to_programs([(uploads.kept(upload), error.doubt)])
        raise InputError(f"{error.doubt} {advice}") from None


@router.post(TEST_SET + "/check", **with_token(FileCheck))
def check_file(
    request: HttpRequest,
    task: str,
    test_set: str,
    file: File[UploadedFile],
    body: Form[ColumnChoice],
) -> FileCheck:
    """Reads an output as a submission would. It uses no quota and stores nothing."""
    role = access.role(request.user, task)
    found, upload = role.test_set(test_set), uploads.to_keep(file)
    with naming_the_parameters(upload):
        output = submitting.check(role, found, upload, body.selection())
    return FileCheck(
        segments=found.segment_count,
        documents=len(output.segments) if documents_of(output) else None,
        warnings=output.warnings,
        reading=output.reading,
    )


@router.post(TEST_SET + "/submissions", **with_token(SubmissionInfo, 201))
def submit(
    request: HttpRequest,
    task: str,
    test_set: str,
    file: File[UploadedFile],
    body: Form[NewSubmission],
) -> Status[SubmissionInfo]:
    """Sent twice in a row, the same file and fields are one submission, so a retry is safe."""
    role = access.role(request.user, task)
    entry = Submission(
        test_set=role.test_set(test_set),
        name=body.name,
        description=body.description,
        track=body.track,
        chosen=body.primary,
    )
    upload = uploads.to_keep(file)
    with naming_the_parameters(upload):
        entry = submitting.submit(role, entry, upload, received_at(request), body.selection())
    return Status(201, SubmissionInfo.seen_by(role, entry))


@router.get(TEST_SET + "/submissions", **with_token(list[SubmissionInfo]))
@paginate(Paging)
def list_submissions(request: HttpRequest, task: str, test_set: str) -> ConvertedRows[Submission]:
    """Your team's, or all of them for organizers. Latest first."""
    role = access.role(request.user, task)
    found = role.test_set(test_set)

    def describe(page: list[Submission]) -> list[SubmissionInfo]:
        given = answers.by_system(System.objects.filter(submissions__in=page))
        return [
            SubmissionInfo.of(standing, given.get(standing.submission.system_id, {}))
            for standing in status.standings(role, found, page)
        ]

    return ConvertedRows(role.submissions(found), describe)


@router.get(SUBMISSION, **with_token(SubmissionInfo))
def read_submission(
    request: HttpRequest, task: str, test_set: str, submission: int
) -> SubmissionInfo:
    role = access.role(request.user, task)
    return SubmissionInfo.seen_by(role, _find(role, test_set, submission))


@router.patch(SUBMISSION, **with_token(SubmissionInfo))
def change_submission(
    request: HttpRequest, task: str, test_set: str, submission: int, body: ChangeOfSubmission
) -> SubmissionInfo:
    """Changes this entry alone, but `answers` are its system's. Only `track` heeds deadlines.

    Under the name of another of the team's systems, the entry moves to that one.
    """
    role = access.role(request.user, task)
    edit = one_entry.EntryEdit(body.details(), body.answers, body.separate)
    entry = _find(role, test_set, submission)
    return SubmissionInfo.seen_by(role, one_entry.change(role, entry, edit, received_at(request)))


@router.post(SUBMISSION + "/primary", **with_token(SubmissionInfo))
def choose_primary(
    request: HttpRequest, task: str, test_set: str, submission: int
) -> SubmissionInfo:
    role = access.role(request.user, task)
    entry = _find(role, test_set, submission)
    return SubmissionInfo.after(role, entry, choosing.choose(role, entry, received_at(request)))


@router.delete(SUBMISSION + "/primary", **with_token(SubmissionInfo))
def undo_primary(request: HttpRequest, task: str, test_set: str, submission: int) -> SubmissionInfo:
    """Undoes the team's choice of this entry. `team_primary` says which one is primary now."""
    role = access.role(request.user, task)
    entry = _find(role, test_set, submission)
    return SubmissionInfo.after(role, entry, choosing.undo(role, entry, received_at(request)))


@router.post(SUBMISSION + "/withdraw", **with_token(SubmissionInfo))
def withdraw(request: HttpRequest, task: str, test_set: str, submission: int) -> SubmissionInfo:
    """It gives no quota back. `team_primary` says which entry is primary now.

    Organizers can withdraw a team's entry, and the team is told.
    """
    role = access.role(request.user, task)
    entry = _find(role, test_set, submission)
    return SubmissionInfo.after(
        role, entry, withdrawing.withdraw(role, entry, received_at(request))
    )


@router.delete(SUBMISSION + "/withdraw", **with_token(SubmissionInfo))
def undo_withdrawal(
    request: HttpRequest, task: str, test_set: str, submission: int
) -> SubmissionInfo:
    """A team can do so for as long as it can change its entries, and organizers at any time."""
    role = access.role(request.user, task)
    entry = _find(role, test_set, submission)
    return SubmissionInfo.after(role, entry, withdrawing.undo(role, entry, received_at(request)))


@router.post(SUBMISSION + "/disqualify", **with_token(SubmissionInfo))
def disqualify(
    request: HttpRequest, task: str, test_set: str, submission: int, body: Disqualification
) -> SubmissionInfo:
    """For organizers. The team sees the reason; the public does not."""
    role = access.organizer(request.user, task)
    entry = _find(role, test_set, submission)
    return SubmissionInfo.after(
        role, entry, disqualifying.disqualify(role.user, entry, body.reason)
    )


@router.post(SUBMISSION + "/slot", **with_token(SubmissionInfo))
def give_slot_back(
    request: HttpRequest, task: str, test_set: str, submission: int
) -> SubmissionInfo:
    """For organizers. The entry counts for no quota, but stays in the ranking. The team is told."""
    role = access.organizer(request.user, task)
    entry = _find(role, test_set, submission)
    return SubmissionInfo.after(role, entry, slots.give_back(role.user, entry))


@router.delete(SUBMISSION + "/slot", **with_token(SubmissionInfo))
def take_slot_back(
    request: HttpRequest, task: str, test_set: str, submission: int
) -> SubmissionInfo:
    """For organizers. The entry counts for the quotas again. The team is told."""
    role = access.organizer(request.user, task)
    entry = _find(role, test_set, submission)
    return SubmissionInfo.after(role, entry, slots.take_back(role.user, entry))


@router.delete(SUBMISSION, **with_token(None, 204))
def delete_baseline(
    request: HttpRequest, task: str, test_set: str, submission: int
) -> Status[None]:
    """For organizers. Deletes a baseline for good, and any consensus that was made after it.

    A baseline that published findings hold cannot be deleted.
    """
    role = access.organizer(request.user, task)
    baseline_deletion.delete(role.user, _find(role, test_set, submission))
    return Status(204, None)
