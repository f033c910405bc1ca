"""What makes a new version of a test set: corrections, and outside scores."""

from typing import Annotated

from django.http import HttpRequest
from ninja import File, Form, Router, Schema, UploadedFile
from pydantic import Field

from leaderboard.organizing import (
    corrections,
    outside_scores,
)
from leaderboard.rules import uploads
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.base import TEST_SET, Change, Line, Text
from leaderboard.web.api.testsets import DropBlank, TestSetInfo, as_organizer

router = Router(tags=["Test sets"])

Reason = Annotated[
    Text, Field(max_length=corrections.LONGEST_REASON, description="Everyone sees it.")
]


class NewReference(Schema):
    replaces: int | None = Field(None, description="The number of a reference, from 1.")
    reason: Reason = ""
    drop_blank_references: DropBlank = False


class ScoredSegments(Change):
    numbers: Text = Field(max_length=corrections.LONGEST_NUMBERS, description="Such as “3, 10-12”.")
    scored: bool = Field(False, description="False drops them; true takes them back.")
    reason: Reason = ""


class OutsideMetric(Schema):
    label: Line = Field(max_length=outside_scores.LONGEST_LABEL)
    higher_is_better: bool
    official: bool = False
    skip_unknown: bool = Field(False, description="Leave out systems that are not on the board.")


@router.post(TEST_SET + "/references", **with_token(TestSetInfo))
def upload_reference(
    request: HttpRequest,
    task: str,
    test_set: str,
    file: File[UploadedFile],
    body: Form[NewReference],
) -> TestSetInfo:
    """For organizers. Adds or replaces a reference, as a new version."""
    role, found = as_organizer(request, task, test_set)
    corrections.upload_reference(
        role.user,
        found,
        uploads.in_memory(file),
        body.replaces,
        body.reason,
        drop_blank=body.drop_blank_references,
    )
    return TestSetInfo.of(role, found)


@router.patch(TEST_SET + "/segments", **with_token(TestSetInfo))
def drop_segments(
    request: HttpRequest, task: str, test_set: str, body: ScoredSegments
) -> TestSetInfo:
    """For organizers. Drops segments from scoring or takes them back, as a new version."""
    role, found = as_organizer(request, task, test_set)
    corrections.set_scored(role.user, found, body.numbers, body.scored, body.reason)
    return TestSetInfo.of(role, found)


@router.post(TEST_SET + "/outside-scores", **with_token(TestSetInfo))
def upload_outside_scores(
    request: HttpRequest,
    task: str,
    test_set: str,
    file: File[UploadedFile],
    body: Form[OutsideMetric],
) -> TestSetInfo:
    """For organizers. A table of system, segment and score becomes a metric, in a new version."""
    role, found = as_organizer(request, task, test_set)
    _, warnings = outside_scores.upload(
        role.user, found, uploads.in_memory(file), **body.model_dump()
    )
    return TestSetInfo.of(role, found, warnings)
