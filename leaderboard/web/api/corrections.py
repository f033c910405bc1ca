"""A test set's versions, and what makes a new one: corrections, and outside scores."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import File, Form, Router, UploadedFile
from ninja.pagination import paginate

from leaderboard.models import TestSet, Version
from leaderboard.organizing import outside_scores
from leaderboard.organizing.corrections import (
    metrics,
    preview,
    reasons,
    references,
    segments,
    sources,
)
from leaderboard.organizing.corrections.base import Correction
from leaderboard.rules import access, uploads
from leaderboard.rules.access import Role
from leaderboard.web.api import correction_schemas as schemas
from leaderboard.web.api.auth import for_anyone, with_token
from leaderboard.web.api.base import TEST_SET
from leaderboard.web.api.correction_schemas import CorrectedTestSet, VersionInfo
from leaderboard.web.api.paging import ConvertedRows, Paging
from leaderboard.web.api.testsets import TestSetInfo, as_organizer

router = Router(tags=["Test sets"])


def _correct(
    role: Role, test_set: TestSet, correction: Correction, options: schemas.CorrectionOptions
) -> CorrectedTestSet:
    if options.preview:
        report = preview.dry_run(test_set, correction, options.based_on)
    else:
        report = preview.apply_and_report(role.user, test_set, correction, options.based_on)
    return CorrectedTestSet.after(role, test_set, report, options)


@router.post(TEST_SET + "/references", **with_token(CorrectedTestSet))
def upload_reference(
    request: HttpRequest,
    task: str,
    test_set: str,
    file: File[UploadedFile],
    body: Form[schemas.NewReference],
) -> CorrectedTestSet:
    """For organizers. Adds or replaces a reference, as a new version."""
    role, found = as_organizer(request, task, test_set)
    upload = references.ReferenceUpload(
        uploads.in_memory(file), body.replaces, body.drop_blank_references, reason=body.reason
    )
    return _correct(role, found, upload, body)


@router.patch(TEST_SET + "/references/{int:number}", **with_token(CorrectedTestSet))
def correct_segment(
    request: HttpRequest, task: str, test_set: str, number: int, body: schemas.NewWording
) -> CorrectedTestSet:
    """For organizers. Gives one segment of this reference a new text, as a new version."""
    role, found = as_organizer(request, task, test_set)
    edit = references.ReferenceEdit(number, body.segment, body.text, reason=body.reason)
    return _correct(role, found, edit, body)


@router.post(TEST_SET + "/references/{int:number}/remove", **with_token(CorrectedTestSet))
def remove_reference(
    request: HttpRequest, task: str, test_set: str, number: int, body: schemas.ReferenceToRemove
) -> CorrectedTestSet:
    """For organizers. Removes a reference, even the only one, as a new version."""
    role, found = as_organizer(request, task, test_set)
    removal = references.ReferenceRemoval(number, body.drop_blank_references, reason=body.reason)
    return _correct(role, found, removal, body)


@router.patch(TEST_SET + "/segments", **with_token(CorrectedTestSet))
def drop_segments(
    request: HttpRequest, task: str, test_set: str, body: schemas.ScoredSegments
) -> CorrectedTestSet:
    """For organizers. Drops segments from scoring or takes them back, as a new version."""
    role, found = as_organizer(request, task, test_set)
    change = segments.ScoredChange(body.numbers, body.scored, reason=body.reason)
    return _correct(role, found, change, body)


@router.post(TEST_SET + "/documents", **with_token(CorrectedTestSet))
def upload_documents(
    request: HttpRequest,
    task: str,
    test_set: str,
    file: File[UploadedFile],
    body: Form[schemas.CorrectionOptions],
) -> CorrectedTestSet:
    """For organizers. Adds or replaces the document ids and any domains, as a new version."""
    role, found = as_organizer(request, task, test_set)
    upload = segments.DocumentsUpload(uploads.in_memory(file), reason=body.reason)
    return _correct(role, found, upload, body)


@router.post(TEST_SET + "/documents/remove", **with_token(CorrectedTestSet))
def remove_documents(
    request: HttpRequest, task: str, test_set: str, body: schemas.LabelsToRemove
) -> CorrectedTestSet:
    """For organizers. Removes the document ids and the domains, as a new version."""
    role, found = as_organizer(request, task, test_set)
    removal = segments.DocumentsRemoval(body.documents, body.domains, reason=body.reason)
    return _correct(role, found, removal, body)


@router.post(TEST_SET + "/source/replace", **with_token(CorrectedTestSet))
def upload_source(
    request: HttpRequest,
    task: str,
    test_set: str,
    file: File[UploadedFile],
    body: Form[schemas.NewSource],
) -> CorrectedTestSet:
    """For organizers. Adds or replaces the source, which may name audio, as a new version."""
    role, found = as_organizer(request, task, test_set)
    upload = sources.SourceUpload(uploads.in_memory(file), body.source_is, reason=body.reason)
    return _correct(role, found, upload, body)


@router.post(TEST_SET + "/source/remove", **with_token(CorrectedTestSet))
def remove_source(
    request: HttpRequest, task: str, test_set: str, body: schemas.SourceToRemove
) -> CorrectedTestSet:
    """For organizers. Removes the source, as a new version."""
    role, found = as_organizer(request, task, test_set)
    return _correct(role, found, sources.SourceRemoval(reason=body.reason), body)


@router.post(TEST_SET + "/outside-scores", **with_token(TestSetInfo))
def upload_outside_scores(
    request: HttpRequest,
    task: str,
    test_set: str,
    file: File[UploadedFile],
    body: Form[schemas.OutsideMetric],
) -> TestSetInfo:
    """For organizers. Adds one metric's scores to those that the test set has."""
    role, found = as_organizer(request, task, test_set)
    _, warnings = outside_scores.upload(
        role.user, found, uploads.in_memory(file), **body.model_dump()
    )
    return TestSetInfo.of(role, found, warnings)


@router.post(TEST_SET + "/outside-scores/{metric}/remove", **with_token(CorrectedTestSet))
def remove_outside_scores(
    request: HttpRequest, task: str, test_set: str, metric: str, body: schemas.ScoresToRemove
) -> CorrectedTestSet:
    """For organizers. Removes the outside scores whose `name` is `metric`, as a new version."""
    role, found = as_organizer(request, task, test_set)
    return _correct(role, found, metrics.ScoresRemoval(metric, reason=body.reason), body)


@router.get(TEST_SET + "/versions", **for_anyone(list[VersionInfo]))
@paginate(Paging)
def list_versions(request: HttpRequest, task: str, test_set: str) -> ConvertedRows[Version]:
    """The earliest comes first."""
    role = access.role(request.user, task)
    versions = role.test_set(test_set).versions.all()
    return ConvertedRows(versions, lambda page: [VersionInfo.of(role, one) for one in page])


@router.patch(TEST_SET + "/versions/{int:number}", **with_token(VersionInfo))
def change_reason(
    request: HttpRequest, task: str, test_set: str, number: int, body: schemas.NewReason
) -> VersionInfo:
    """For organizers. Corrects the reason that the version's note ends with."""
    role, found = as_organizer(request, task, test_set)
    version = get_object_or_404(found.versions, number=number)
    reasons.change(role.user, version, body.reason)
    return VersionInfo.of(role, version)


@router.post(TEST_SET + "/versions/{int:number}/restore", **with_token(CorrectedTestSet))
def restore_version(
    request: HttpRequest, task: str, test_set: str, number: int, body: schemas.VersionToRestore
) -> CorrectedTestSet:
    """For organizers. Makes a new version with this one's text, metrics and outside scores."""
    role, found = as_organizer(request, task, test_set)
    going_back = metrics.GoingBack(number, body.keep_metrics, reason=body.reason)
    return _correct(role, found, going_back, body)
