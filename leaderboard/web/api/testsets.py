"""Test sets: their sources, and how organizers add and correct them."""

from dataclasses import asdict, replace
from typing import Annotated, Any

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from ninja import File, Form, Query, Router, Schema, Status, UploadedFile
from pydantic import Field

from leaderboard.evaluation import versions
from leaderboard.models import TestSet
from leaderboard.organizing import corrections, outside_scores, testsets
from leaderboard.rules import access, uploads
from leaderboard.rules.access import Role
from leaderboard.web import downloads
from leaderboard.web.api.base import (
    TASK,
    TEST_SET,
    Change,
    Json,
    Line,
    Paging,
    Slug,
    Text,
    for_anyone,
    with_token,
)
from scoring import formats
from scoring.inference import Method
from scoring.metrics import MetricOptions

router = Router(tags=["Test sets"])

Language = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]{1,34}$")]
Reason = Annotated[Text, Field(max_length=500, description="Everyone sees it.")]


class MetricInfo(Schema):
    name: str
    label: str
    signature: str
    higher_is_better: bool


class TestSetInfo(Schema):
    slug: str
    title: str
    source_lang: str
    target_lang: str
    segments: int
    source_formats: list[str]
    version: int
    metrics: list[MetricInfo] = Field(description="The official one first.")
    method: dict[str, Any]
    warnings: list[str] = Field(description="About the references; for organizers alone.")


class TestSetPage(Schema):
    items: list[TestSetInfo]
    count: int


class NewTestSet(Schema):
    slug: Slug
    title: Line | None = Field(None, max_length=200)
    source_lang: Language | None = None
    target_lang: Language
    metrics: Text = Field("bleu,chrf", description="Parted by commas, the official one first.")


class TestSetSettings(Change):
    """Only the fields that are given change."""

    title: Line = Field("", max_length=200)
    metrics: list[Text] = Field([], description="The official one first.")
    test: Text = Method.test
    unit: Text = Method.unit
    correction: Text = Method.correction
    alpha: float = Method.alpha
    resamples: int = Method.resamples
    seed: int = Field(Method.seed, ge=0, le=2**53)


class NewReference(Schema):
    replaces: int | None = Field(None, description="The number of a reference, from 1.")
    reason: Reason = ""


class ScoredSegments(Change):
    numbers: Text = Field(max_length=20_000, description="Such as “3, 10-12”.")
    scored: bool = Field(False, description="False drops them; true takes them back.")
    reason: Reason = ""


class OutsideMetric(Schema):
    label: Line = Field(max_length=60)
    higher_is_better: bool
    official: bool = False
    skip_unknown: bool = Field(False, description="Leave out systems that are not on the board.")


def _test_set(role: Role, test_set: TestSet, *warnings: str) -> Json:
    version = test_set.version
    return vars(test_set) | {
        "segments": test_set.segment_count,
        "version": version.number,
        "metrics": version.metrics,
        "method": asdict(test_set.method),
        "warnings": [*warnings, *version.warnings] if role.organizes else [],
    }


def _managed(request: HttpRequest, task: str, test_set: str) -> tuple[Role, TestSet]:
    role = access.organizer(request.user, task)
    return role, role.test_set(test_set)


@router.get(TASK + "/test-sets", **for_anyone(TestSetPage))
def list_test_sets(request: HttpRequest, task: str, paging: Query[Paging]) -> Any:
    role = access.role(request.user, task)
    found = role.task.test_sets.prefetch_related("versions")
    return paging.of(found, lambda rows: [_test_set(role, row) for row in rows])


@router.post(TASK + "/test-sets", **with_token(TestSetInfo, 201))
def add_test_set(
    request: HttpRequest,
    task: str,
    body: Form[NewTestSet],
    source: File[UploadedFile],
    references: File[list[UploadedFile]] = [],  # noqa: B006 (only read)
    documents: File[UploadedFile | None] = None,
) -> Any:
    """For organizers. The references may come later."""
    role = access.organizer(request.user, task)
    text = formats.read_test_set(
        uploads.in_memory(source),
        list(map(uploads.in_memory, references)),
        uploads.in_memory(documents) if documents else None,
        limits=settings.LIMITS,
    )
    names = versions.offered(body.metrics.replace(",", " ").split())
    scoring = versions.Scoring(names, asdict(MetricOptions(lang=body.target_lang)))
    test_set = TestSet(
        task=role.task,
        slug=body.slug,
        title=body.title or body.slug,
        source_lang=body.source_lang or "",
        target_lang=body.target_lang,
    )
    return Status(201, _test_set(role, testsets.create(role.user, test_set, text, scoring)))


@router.get(TEST_SET, **for_anyone(TestSetInfo))
def read_test_set(request: HttpRequest, task: str, test_set: str) -> Any:
    role = access.role(request.user, task)
    return _test_set(role, role.test_set(test_set))


@router.patch(TEST_SET, **with_token(TestSetInfo))
def change_test_set(request: HttpRequest, task: str, test_set: str, body: TestSetSettings) -> Any:
    """For organizers. Other metrics make a new version; `test` and the rest are as in `rank`."""
    role, found = _managed(request, task, test_set)
    given = body.given()
    details = {"title": given.pop("title")} if "title" in given else {}
    with transaction.atomic():
        scoring = versions.Scoring.of(corrections.latest(found))
        names = versions.offered(given.pop("metrics", scoring.names), scoring.names)
        method = replace(found.method, **given)
        corrections.reconfigure(role.user, found, details, replace(scoring, names=names), method)
    return _test_set(role, found)


_A_FILE = {200: {"description": "The file", "content": {"application/octet-stream": {}}}}


@router.get(TEST_SET + "/source", **for_anyone(None, responses=_A_FILE))
def download_source(request: HttpRequest, task: str, test_set: str, format: str = "") -> Any:
    """In one of the test set's `source_formats`; the first by default."""
    role = access.role(request.user, task)
    return downloads.source_file(role, role.test_set(test_set), format)


@router.post(TEST_SET + "/references", **with_token(TestSetInfo))
def upload_reference(
    request: HttpRequest,
    task: str,
    test_set: str,
    file: File[UploadedFile],
    body: Form[NewReference],
) -> Any:
    """For organizers. Adds or replaces a reference, as a new version."""
    role, found = _managed(request, task, test_set)
    corrections.upload_reference(role.user, found, uploads.in_memory(file), **body.model_dump())
    return _test_set(role, found)


@router.patch(TEST_SET + "/segments", **with_token(TestSetInfo))
def drop_segments(request: HttpRequest, task: str, test_set: str, body: ScoredSegments) -> Any:
    """For organizers. Drops segments from scoring or takes them back, as a new version."""
    role, found = _managed(request, task, test_set)
    corrections.set_scored(role.user, found, **body.model_dump())
    return _test_set(role, found)


@router.post(TEST_SET + "/outside-scores", **with_token(TestSetInfo))
def upload_outside_scores(
    request: HttpRequest,
    task: str,
    test_set: str,
    file: File[UploadedFile],
    body: Form[OutsideMetric],
) -> Any:
    """For organizers. A table of system, segment and score becomes a metric, in a new version."""
    role, found = _managed(request, task, test_set)
    _, warnings = outside_scores.upload(
        role.user, found, uploads.in_memory(file), **body.model_dump()
    )
    return _test_set(role, found, *warnings)
