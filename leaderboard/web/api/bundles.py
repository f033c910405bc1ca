"""Importing a bundle, and exporting a task as one."""

from django.http import FileResponse, HttpRequest
from ninja import File, Form, Router, Schema, UploadedFile
from pydantic import Field

from leaderboard.models import Task
from leaderboard.organizing.bundles import importing
from leaderboard.organizing.bundles.files import ArchiveFiles
from leaderboard.organizing.bundles.report import ImportReport
from leaderboard.rules import access, uploads
from leaderboard.web import downloads
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.base import TASK, Slug, like

router = Router(tags=["Bundles"])

_A_ZIP = {"responses": {200: {"description": "The bundle", "content": {"application/zip": {}}}}}


class ImportOptions(Schema):
    dry_run: bool = Field(False, description="Only say what the import would do.")


class NewTaskImport(ImportOptions):
    slug: Slug = like(Task, "slug", default=...)


class ImportedTestSetInfo(Schema):
    slug: str
    phase: str
    is_new: bool
    segments: int
    references: int
    metrics: list[str]
    new_baselines: list[str]
    participants_get: str = Field(description="What they can download now, in words.")
    warnings: list[str] = Field(description="About the text that is new.")


class ImportInfo(Schema):
    task: str
    is_new: bool
    dry_run: bool
    summary: str
    changes: list[str] = Field(description="To the settings of a task that was there already.")
    warnings: list[str] = Field(description="About the bundle's settings that were not taken.")
    test_sets: list[ImportedTestSetInfo]


@router.post("/import", **with_token(ImportInfo))
def import_task(
    request: HttpRequest, file: File[UploadedFile], body: Form[NewTaskImport]
) -> ImportReport:
    """For those who may create tasks. Makes one from a bundle, as a zip or tar.gz file."""
    user = access.require_creator(request.user)
    bundle = ArchiveFiles.of(uploads.in_place(file))
    return importing.as_new_task(user, bundle, body.slug, dry_run=body.dry_run)


@router.post(TASK + "/import", **with_token(ImportInfo))
def import_bundle(
    request: HttpRequest, task: str, file: File[UploadedFile], body: Form[ImportOptions]
) -> ImportReport:
    """For organizers. Adds what a bundle has and the task lacks. A refusal names every fault."""
    role = access.organizer(request.user, task)
    bundle = ArchiveFiles.of(uploads.in_place(file))
    return importing.into(role.user, bundle, role.task, dry_run=body.dry_run)


@router.get(TASK + "/export", **with_token(None), openapi_extra=_A_ZIP)
def export_task(request: HttpRequest, task: str) -> FileResponse:
    """For organizers. A bundle with all text, entries, answers and scores, secret or not."""
    return downloads.task_export(access.organizer(request.user, task))
