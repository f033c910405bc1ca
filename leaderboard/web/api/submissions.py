"""Checking a file, submitting it, and following it."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import File, Form, Query, Router, Schema, Status, UploadedFile
from pydantic import Field

from leaderboard.models import Submission
from leaderboard.participating import submitting
from leaderboard.results import status
from leaderboard.rules import access, entries, uploads
from leaderboard.rules.access import Role
from leaderboard.web.api.base import TEST_SET, Change, Json, Line, Paging, Text, with_token
from leaderboard.web.middleware import received_at

router = Router(tags=["Submissions"])

ONE = TEST_SET + "/submissions/{id:submission}"


class Check(Schema):
    segments: int
    warnings: list[str]


class NewSubmission(Schema):
    name: Line = Field(max_length=200, description="The system's name.")
    description: Text = Field("", max_length=5000)
    track: Text = Field("", description="One of the task's tracks, if it has any.")
    primary: bool = Field(False, description="Until a team chooses one, its latest is primary.")


class Outcome(Schema):
    """The numbers are null until it is ranked, and while the task hides scores."""

    metric: str
    state: str
    score: float | None = None
    ci: list[float] | None = None
    rank: list[int] | None = None
    group: int | None = None
    systems: int = Field(description="How many are ranked.")


class SubmissionInfo(Schema):
    id: int
    name: str
    description: str
    team: str
    track: str
    received_at: datetime
    state: str = Field(description=f"One of: {', '.join(status.LABELS)}.")
    settled: bool = Field(description="Poll until this is true.")
    primary: bool
    warnings: list[str]
    notes: list[str] = Field(description="Why it waits, has failed or is disqualified.")
    results: list[Outcome] = Field(description="The official metric first.")
    path: str = Field(description="Of its page.")


class SubmissionPage(Schema):
    items: list[SubmissionInfo]
    count: int


class Disqualification(Change):
    reason: Text = Field(max_length=2000, description="An empty one lets the entry back in.")


def _info(standing: status.Standing) -> Json:
    submission = standing.submission
    waits = "" if standing.settled else standing.why_stalled
    return vars(submission) | {
        "team": submission.team.name,
        "state": standing.state,
        "settled": standing.settled,
        "primary": standing.primary,
        "notes": list(filter(None, [waits, *standing.errors, submission.disqualified_for])),
        "results": [
            {**(one.place or {}), "metric": one.measure.name, "state": one.state}
            | {"systems": one.systems}
            for one in standing.outcomes
        ],
        "path": submission.get_absolute_url(),
    }


def _find(role: Role, test_set: str, pk: int) -> Submission:
    return role.submission(role.test_set(test_set), pk)


@router.post(TEST_SET + "/check", **with_token(Check))
def check_file(request: HttpRequest, task: str, test_set: str, file: File[UploadedFile]) -> Any:
    """Reads an output as a submission would. It uses no quota and stores nothing."""
    role = access.role(request.user, task)
    output = submitting.check(role, role.test_set(test_set), uploads.to_keep(file))
    return {"segments": len(output.segments), "warnings": output.warnings}


@router.post(TEST_SET + "/submissions", **with_token(SubmissionInfo, 201))
def submit(
    request: HttpRequest,
    task: str,
    test_set: str,
    file: File[UploadedFile],
    body: Form[NewSubmission],
) -> Any:
    """Sent twice in a row, the same file and fields are one submission, so a retry is safe."""
    role = access.role(request.user, task)
    fields = body.model_dump(exclude={"primary"})
    entry = Submission(test_set=role.test_set(test_set), chosen=body.primary, **fields)
    entry = submitting.submit(role, entry, uploads.to_keep(file), received_at(request))
    return Status(201, _info(status.standing(role, entry)))


@router.get(TEST_SET + "/submissions", **with_token(SubmissionPage))
def list_submissions(request: HttpRequest, task: str, test_set: str, paging: Query[Paging]) -> Any:
    """Your team's, or all of them for organizers. Latest first."""
    role = access.role(request.user, task)
    found = role.test_set(test_set)
    return paging.of(
        role.submissions(found), lambda rows: list(map(_info, status.standings(role, found, rows)))
    )


@router.get(ONE, **with_token(SubmissionInfo))
def read_submission(request: HttpRequest, task: str, test_set: str, submission: int) -> Any:
    role = access.role(request.user, task)
    return _info(status.standing(role, _find(role, test_set, submission)))


@router.post(ONE + "/primary", **with_token(SubmissionInfo))
def choose_primary(request: HttpRequest, task: str, test_set: str, submission: int) -> Any:
    role = access.role(request.user, task)
    entries.choose_primary(role, entry := _find(role, test_set, submission))
    return _info(status.standing(role, entry))


@router.post(ONE + "/withdraw", **with_token(SubmissionInfo))
def withdraw(request: HttpRequest, task: str, test_set: str, submission: int) -> Any:
    """It cannot be undone, and gives no quota back."""
    role = access.role(request.user, task)
    entries.withdraw(role, entry := _find(role, test_set, submission))
    return _info(status.standing(role, entry))


@router.post(ONE + "/disqualify", **with_token(SubmissionInfo))
def disqualify(
    request: HttpRequest, task: str, test_set: str, submission: int, body: Disqualification
) -> Any:
    """For organizers. The team sees the reason; the public does not."""
    role = access.organizer(request.user, task)
    entries.disqualify(role.user, entry := _find(role, test_set, submission), body.reason)
    return _info(status.standing(role, entry))
