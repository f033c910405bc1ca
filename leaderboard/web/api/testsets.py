"""Test sets: their sources, and how organizers add and change them."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from ninja import File, Form, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate
from pydantic import Field

from leaderboard.evaluation.metric_choice import DEFAULT_METRICS, MetricChoice
from leaderboard.models import TestSet, Version
from leaderboard.organizing import (
    overall_rules,
    testset_settings,
    testsets,
)
from leaderboard.organizing.removal import deleting, hiding
from leaderboard.rules import access, phase_names, unclear_columns, uploads
from leaderboard.rules.access import Role
from leaderboard.web import text_files
from leaderboard.web.api.auth import for_anyone, with_token
from leaderboard.web.api.base import TASK, TEST_SET, Language, Line, Slug, Text, like
from leaderboard.web.api.methods import MethodInfo
from leaderboard.web.api.paging import ConvertedRows, Paging
from leaderboard.web.api.scoring import ABOUT_RESEGMENT, MetricInfo, MetricSettings, ScoringSettings
from scoring import formats
from scoring.formats import speech
from scoring.metrics import MetricOptions

router = Router(tags=["Test sets"])

DropBlank = Annotated[
    bool, Field(description="Do not score the segments whose references are all blank.")
]

SourceIs = Annotated[
    Literal["text", "audio"] | None,
    Field(description="Audio is named by links, file names or ids. By default it is worked out."),
]

_ABOUT_HIDDEN = "Only organizers see it. It takes no entries, and is in no overall ranking."
_A_FILE = {200: {"description": "The file", "content": {"application/octet-stream": {}}}}


class TestSetInfo(Schema):
    slug: str
    title: str
    phase: str
    counts_overall: bool
    hidden: bool = Field(description=_ABOUT_HIDDEN)
    source_lang: str
    target_lang: str
    segments: int
    source_kind: str = Field(
        description="text; audio, for links, file names or ids; or none, for references alone."
    )
    source_formats: list[str]
    version: int
    metrics: list[MetricInfo] = Field(description="The official one first.")
    metric_options: MetricSettings
    resegment: bool = Field(description=ABOUT_RESEGMENT)
    method: MethodInfo
    warnings: list[str] = Field(description="About the references; for organizers alone.")

    @classmethod
    def of(cls, role: Role, test_set: TestSet, warnings: Sequence[str] = ()) -> Self:
        """Describe the latest version. `warnings` are about the change that was just made."""
        version = test_set.version
        return cls(
            slug=test_set.slug,
            title=test_set.title,
            phase=test_set.phase.slug,
            counts_overall=test_set.counts_overall,
            hidden=test_set.hidden,
            source_lang=test_set.source_lang,
            target_lang=test_set.target_lang,
            segments=test_set.segment_count,
            source_kind=version.source_kind,
            source_formats=test_set.source_formats,
            version=version.number,
            metrics=[MetricInfo.from_orm(measure) for measure in version.measures],
            metric_options=MetricSettings.of(version.options),
            resegment=bool(version.resegment),
            method=MethodInfo.from_orm(test_set.method),
            warnings=[*warnings, *version.warnings] if role.organizes else [],
        )


class NewTestSet(Schema):
    slug: Slug = like(TestSet, "slug", default=...)
    title: Line | None = like(TestSet, "title", default=None)
    source_lang: Language | None = like(TestSet, "source_lang", default=None)
    target_lang: Language = like(TestSet, "target_lang", default=...)
    metrics: Text = Field(
        ",".join(DEFAULT_METRICS), description="Parted by commas, the official one first."
    )
    phase: Slug | None = Field(None, description="Needed if the task has several phases.")
    drop_blank_references: DropBlank = False
    source_is: SourceIs = None
    resegment: bool = Field(False, description=ABOUT_RESEGMENT)


class TestSetSettings(ScoringSettings):
    """Only the fields that are given change."""

    slug: Slug = like(TestSet, "slug")
    title: Line = like(TestSet, "title")
    source_lang: Language | Literal[""] = like(TestSet, "source_lang")
    target_lang: Language = like(TestSet, "target_lang")
    phase: Slug = Field("", description="It can change until a team has entered the test set.")
    counts_overall: bool = like(TestSet, "counts_overall")
    hidden: bool = Field(False, description=_ABOUT_HIDDEN)


def as_organizer(request: HttpRequest, task: str, test_set: str) -> tuple[Role, TestSet]:
    role = access.organizer(request.user, task)
    return role, role.test_set(test_set)


def _of_task_or_phase(role: Role, phase: str) -> QuerySet[TestSet]:
    test_sets = role.test_sets.select_related("phase")
    return test_sets.filter(phase=role.phase_named(phase)) if phase else test_sets


@router.get(TASK + "/test-sets", **for_anyone(list[TestSetInfo]))
@paginate(Paging)
def list_test_sets(request: HttpRequest, task: str, phase: str = "") -> ConvertedRows[TestSet]:
    """Those of the whole task, or of one phase."""
    role = access.role(request.user, task)
    test_sets = _of_task_or_phase(role, phase).prefetch_related("versions")
    return ConvertedRows(test_sets, lambda page: [TestSetInfo.of(role, one) for one in page])


@router.post(TASK + "/test-sets", **with_token(TestSetInfo, 201))
def add_test_set(
    request: HttpRequest,
    task: str,
    body: Form[NewTestSet],
    source: File[UploadedFile | None] = None,
    references: File[list[UploadedFile]] = [],  # noqa: B006 (only read)
    documents: File[UploadedFile | None] = None,
) -> Status[TestSetInfo]:
    """For organizers. The references may come later. A test set for speech needs no source."""
    role = access.organizer(request.user, task)
    phase = phase_names.named_or_only(role.task, body.phase or "")
    files = uploads.ParallelFiles(
        uploads.in_memory(source) if source else None,
        [uploads.in_memory(reference) for reference in references],
        uploads.in_memory(documents) if documents else None,
    )
    selection = formats.Selection(lang=body.target_lang, source_is=body.source_is)
    with unclear_columns.advising("To choose, upload it on the site's page or in a bundle."):
        text = files.read_test_set(selection)
    if body.resegment:
        text = speech.for_resegmenting(text, selection)
    if body.drop_blank_references:
        text = formats.drop_blank_segments(text)
    names = body.metrics.replace(",", " ").split()
    test_set = TestSet(
        task=role.task,
        phase=phase,
        slug=body.slug,
        title=body.title or body.slug,
        source_lang=body.source_lang or "",
        target_lang=body.target_lang,
    )
    metrics = MetricChoice(names, MetricOptions(lang=body.target_lang), resegment=body.resegment)
    testsets.create(role.user, test_set, text, metrics)
    return Status(201, TestSetInfo.of(role, test_set))


@router.patch(TASK + "/test-sets", **with_token(list[TestSetInfo]))
def change_test_sets(
    request: HttpRequest, task: str, body: ScoringSettings, phase: str = ""
) -> list[TestSetInfo]:
    """For organizers. Changes all test sets of the task or of one phase, or none of them."""
    role = access.organizer(request.user, task)
    test_sets = list(_of_task_or_phase(role, phase))
    testset_settings.change_all(role.user, test_sets, body.choose_metrics, body.method_changes())
    return [TestSetInfo.of(role, test_set) for test_set in test_sets]


@router.get(TEST_SET, **for_anyone(TestSetInfo))
def read_test_set(request: HttpRequest, task: str, test_set: str) -> TestSetInfo:
    role = access.role(request.user, task)
    return TestSetInfo.of(role, role.test_set(test_set))


@router.patch(TEST_SET, **with_token(TestSetInfo))
def change_test_set(
    request: HttpRequest, task: str, test_set: str, body: TestSetSettings
) -> TestSetInfo:
    """For organizers. Other metrics make a new version; `test` and the rest are as in `rank`."""
    role, found = as_organizer(request, task, test_set)
    given = body.given()
    details = {name: given[name] for name in ("slug", *TestSet.DETAILS) if name in given}
    phase = phase_names.named_or_only(role.task, body.phase) if "phase" in given else None

    def choose_metrics(latest: Version) -> MetricChoice:
        chosen = body.choose_metrics(latest)
        return chosen.for_language(body.target_lang) if "target_lang" in given else chosen

    testset_settings.change(
        role.user, found, details, choose_metrics, body.method_changes(), phase=phase
    )
    if "counts_overall" in given:
        overall_rules.choose_test_sets(role.user, found.phase, {found.slug: body.counts_overall})
        found.refresh_from_db(fields=["counts_overall"])
    if "hidden" in given:
        hiding.set_hidden(role.user, found, body.hidden)
    return TestSetInfo.of(role, found)


@router.delete(TEST_SET, **with_token(None, 204))
def delete_test_set(
    request: HttpRequest, task: str, test_set: str, confirm: str = ""
) -> Status[None]:
    """For organizers. Deletes the test set with its entries, unless it is in published findings.

    Once a team has entered, `confirm` must be the test set's address. Without that, the refusal
    says what would go.
    """
    role = access.organizer(request.user, task)
    deleting.delete_test_set(role.user, role.test_set(test_set), confirm)
    return Status(204, None)


@router.get(TEST_SET + "/source", **for_anyone(None, responses=_A_FILE))
def download_source(
    request: HttpRequest, task: str, test_set: str, format: str = ""
) -> HttpResponseBase:
    """In one of the test set's `source_formats`; the first by default."""
    role = access.role(request.user, task)
    return text_files.source_file(role, role.test_set(test_set), format)
