"""Checking a file, submitting it, and following it."""

from typing import Any, Self

from django.http import HttpRequest
from ninja import File, Form, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate
from pydantic import AwareDatetime, Field

from leaderboard.models import Submission, System
from leaderboard.models.questions import AnswerValue
from leaderboard.participating import answers, submitting
from leaderboard.participating.answers import Answers
from leaderboard.participating.editing import one_entry
from leaderboard.results import status
from leaderboard.rules import access, entries, uploads
from leaderboard.rules.access import Role
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.base import TEST_SET, Change, Line, Text, like
from leaderboard.web.api.paging import ConvertedRows, Paging
from leaderboard.web.middleware import received_at

router = Router(tags=["Submissions"])

SUBMISSION = TEST_SET + "/submissions/{id:submission}"


class FileCheck(Schema):
    segments: int
    warnings: list[str]


class NewSubmission(Schema):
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
        description="An empty one lets the entry back in.",
    )


class OutcomeInfo(Schema):
    """The numbers are null until it is ranked, and while the task hides scores."""

    metric: str
    state: status.EntryState
    score: float | None = None
    ci: list[float] | None = None
    rank: list[int] | None = None
    group: int | None = None
    systems: int = Field(description="How many are ranked.")

    @classmethod
    def of(cls, outcome: status.Outcome) -> Self:
        place = outcome.place
        return cls(
            metric=outcome.measure.name,
            state=outcome.state,
            score=place.score if place else None,
            ci=list(place.ci) if place else None,
            rank=list(place.rank) if place else None,
            group=place.group if place else None,
            systems=outcome.systems,
        )


class SubmissionInfo(Schema):
    id: int
    system: int = Field(description="The id of the system that it belongs to.")
    name: str
    description: str
    team: str
    track: str
    received_at: AwareDatetime
    state: status.EntryState
    settled: bool = Field(description="Poll until this is true.")
    primary: bool
    after_results: bool = Field(description="It came to a standing board, and is not official.")
    answers: dict[str, AnswerValue] = Field(description="Its system's, private ones too.")
    warnings: list[str]
    flag: str = Field(
        description="For organizers: says so if the output is mostly empty or equals a reference."
    )
    notes: list[str] = Field(description="Why it waits, has failed or is disqualified.")
    results: list[OutcomeInfo] = Field(description="The official metric first.")
    path: str = Field(description="The address of its page.")

    @classmethod
    def of(cls, standing: status.Standing, given: Answers | None = None) -> Self:
        """Describe the submission. `given` saves the query for its system's answers."""
        submission = standing.submission
        why_it_waits = "" if standing.settled else standing.why_stalled
        notes = [why_it_waits, *standing.errors, submission.disqualified_for]
        return cls(
            id=submission.pk,
            system=submission.system_id,
            name=submission.name,
            description=submission.description,
            team=submission.team.name,
            track=submission.track,
            received_at=submission.received_at,
            state=standing.state,
            settled=standing.settled,
            primary=standing.primary,
            after_results=submission.after_results,
            answers=answers.of(submission.system) if given is None else given,
            warnings=submission.warnings,
            flag=standing.flag,
            notes=[note for note in notes if note],
            results=[OutcomeInfo.of(outcome) for outcome in standing.outcomes],
            path=submission.get_absolute_url(),
        )


def _info(role: Role, submission: Submission) -> SubmissionInfo:
    return SubmissionInfo.of(status.standing(role, submission))


def _find(role: Role, test_set: str, pk: int) -> Submission:
    return role.submission(role.test_set(test_set), pk)


@router.post(TEST_SET + "/check", **with_token(FileCheck))
def check_file(
    request: HttpRequest, task: str, test_set: str, file: File[UploadedFile]
) -> FileCheck:
    """Reads an output as a submission would. It uses no quota and stores nothing."""
    role = access.role(request.user, task)
    output = submitting.check(role, role.test_set(test_set), uploads.to_keep(file))
    return FileCheck(segments=len(output.segments), warnings=output.warnings)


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
    entry = submitting.submit(role, entry, uploads.to_keep(file), received_at(request))
    return Status(201, _info(role, entry))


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
    return _info(role, _find(role, test_set, submission))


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
    return _info(role, one_entry.change(role, entry, edit, received_at(request)))


@router.post(SUBMISSION + "/primary", **with_token(SubmissionInfo))
def choose_primary(
    request: HttpRequest, task: str, test_set: str, submission: int
) -> SubmissionInfo:
    role = access.role(request.user, task)
    entry = _find(role, test_set, submission)
    entries.choose_primary(role, entry, received_at(request))
    return _info(role, entry)


@router.post(SUBMISSION + "/withdraw", **with_token(SubmissionInfo))
def withdraw(request: HttpRequest, task: str, test_set: str, submission: int) -> SubmissionInfo:
    """It cannot be undone, and gives no quota back."""
    role = access.role(request.user, task)
    entry = _find(role, test_set, submission)
    entries.withdraw(role, entry, received_at(request))
    return _info(role, entry)


@router.post(SUBMISSION + "/disqualify", **with_token(SubmissionInfo))
def disqualify(
    request: HttpRequest, task: str, test_set: str, submission: int, body: Disqualification
) -> SubmissionInfo:
    """For organizers. The team sees the reason; the public does not."""
    role = access.organizer(request.user, task)
    entry = _find(role, test_set, submission)
    entries.disqualify(role.user, entry, body.reason)
    return _info(role, entry)
