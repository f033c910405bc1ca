"""One upload for several test sets, and all of their sources in one download."""

from typing import Any, Self

from django.http import HttpRequest, HttpResponseBase
from ninja import File, Form, Router, Schema, Status, UploadedFile
from pydantic import Field

from leaderboard.participating.uploading import sending
from leaderboard.participating.uploading.plan import UploadPlan
from leaderboard.results import status
from leaderboard.rules import access, uploads
from leaderboard.web import text_files
from leaderboard.web.api.auth import for_anyone, with_token
from leaderboard.web.api.base import TASK, Text
from leaderboard.web.api.submission_info import ABOUT_READING, SubmissionInfo
from leaderboard.web.api.submissions import ColumnChoice, NewSubmission
from leaderboard.web.middleware import received_at
from scoring.wording import listed

router = Router(tags=["Submissions"])

_A_ZIP = {200: {"description": "The archive", "content": {"application/zip": {}}}}


class UploadOptions(ColumnChoice):
    phase: Text = Field("", description="The slug of a phase, if several are open.")
    skip_unmatched: bool = Field(
        False, description="Leave out what is for no open test set, and do not refuse the upload."
    )


class NewUpload(UploadOptions, NewSubmission):
    pass


class CheckedFile(Schema):
    file: str
    test_set: str
    segments: int
    documents: int | None = Field(description="How many it has, if it was read by document.")
    warnings: list[str]
    reading: str = Field(description=ABOUT_READING)


class EnteredFile(SubmissionInfo):
    file: str
    test_set: str
    repeat: bool = Field(description="It was sent before, and this is that submission.")


class UploadRemarks(Schema):
    left_out: list[str] = Field(description="The files that go to no test set.")
    missing: list[str] = Field(description="The open test sets that the upload has no file for.")
    warnings: list[str] = Field(description="Those two lists in sentences, with the reasons.")

    @classmethod
    def of(cls, plan: UploadPlan, **others: Any) -> Self:
        missing = [test_set.slug for test_set in plan.missing]
        warnings = [placement.why_left_out for placement in plan.left_out]
        if missing:
            warnings.append(f"The upload has no file for {listed(missing, most=50)}.")
        left_out = [placement.portion.label for placement in plan.left_out]
        return cls(left_out=left_out, missing=missing, warnings=warnings, **others)


class UploadCheck(UploadRemarks):
    files: list[CheckedFile]


class UploadInfo(UploadRemarks):
    submissions: list[EnteredFile]


def _checked(
    request: HttpRequest, task: str, files: list[UploadedFile], options: UploadOptions
) -> UploadPlan:
    return sending.check(
        access.role(request.user, task),
        [uploads.in_place(file) for file in files],
        received_at(request),
        phase=options.phase,
        skip_unmatched=options.skip_unmatched,
        selection=options.selection(),
    )


@router.post(TASK + "/check", **with_token(UploadCheck))
def check_upload(
    request: HttpRequest, task: str, file: File[list[UploadedFile]], body: Form[UploadOptions]
) -> UploadCheck:
    """Says which file would go to which test set. It uses no quota and stores nothing."""
    plan = _checked(request, task, file, body)
    files = [
        CheckedFile(
            file=one.portion.file.name,
            test_set=one.test_set.slug,
            segments=one.test_set.segment_count,
            documents=one.documents,
            warnings=one.warnings,
            reading=one.reading,
        )
        for one in plan.placements
        if one.test_set
    ]
    return UploadCheck.of(plan, files=files)


@router.post(TASK + "/submissions", **with_token(UploadInfo, 201))
def submit_upload(
    request: HttpRequest, task: str, file: File[list[UploadedFile]], body: Form[NewUpload]
) -> Status[UploadInfo]:
    """Enters one system for several test sets, whole or not at all. A retry is safe.

    `file` may be repeated, and may be a zip or a tar. A file goes to the open test set whose
    slug is in its path, else to the one with that language pair, else to the only one whose target
    language is a part of its name. Records with ids go to the test set that has those ids. A
    refusal has a line for each faulty file. A choice of columns holds for every table.
    """
    plan = _checked(request, task, file, body)
    details = sending.UploadDetails(body.name, body.description, body.track, body.primary)
    entered = [
        EnteredFile(
            **dict(SubmissionInfo.of(status.standing(plan.choices.role, receipt.submission))),
            file=placement.portion.file.name,
            test_set=receipt.submission.test_set.slug,
            repeat=receipt.is_repeat,
        )
        for placement, receipt in zip(plan.placed, sending.submit(plan, details), strict=True)
    ]
    return Status(201, UploadInfo.of(plan, submissions=entered))


@router.get(TASK + "/sources", **for_anyone(None, responses=_A_ZIP))
def download_sources(
    request: HttpRequest, task: str, phase: str = "", format: str = ""
) -> HttpResponseBase:
    """A zip of the sources that you may get, of one phase or of all, each named after its test set.

    A test set that does not offer the `format` comes in its first one.
    """
    return text_files.sources_archive(access.role(request.user, task), phase, format)
