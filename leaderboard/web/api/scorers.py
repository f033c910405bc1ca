"""The routes that `deadheat scorer` uses. They are the only ones that take a scorer token."""

from typing import Annotated, Literal

from django.conf import settings
from django.http import HttpRequest
from ninja import File, Path, Router, Schema, UploadedFile
from pydantic import Field, TypeAdapter, ValidationError

from leaderboard.models import LiveMetric, ScorerToken, Task, User
from leaderboard.organizing.live import claims, reports, scorer_tokens
from leaderboard.organizing.live.enrolling import Declaration
from leaderboard.rules import access
from leaderboard.web.api.auth import for_scorers
from leaderboard.web.api.base import TASK, Change, Line, OptionalLine, Slug, Text, like
from scoring.errors import InputError

router = Router(tags=["Scorers"])

SCORER = TASK + "/scorers/{slug:process}"
CLAIM = SCORER + "/claims/{int:claim}"

Process = Annotated[str, Path(max_length=64, description="A name that the scorer has made up.")]
_SCORES = TypeAdapter(list[float])
_BYTES_A_SCORE = 32


class WorkRequest(Change):
    label: Line = like(LiveMetric, "label", default=...)
    higher_is_better: bool = True
    reads_source: bool = True
    references: Literal["none", "one", "all"] = Field("one", description="Those that it reads.")
    test_sets: list[Slug] = Field([], max_length=1000, description="Empty for all of them.")
    machine: OptionalLine = Field("", max_length=100, description="Organizers see this name.")
    is_starting: bool = Field(True, description="False once the site has answered this scorer.")
    retry: bool = Field(False, description="Have the failed entries wait again first.")


class EntryToScore(Schema):
    """Each text has a string for every segment that is scored."""

    claim: int
    submission: int
    test_set: str
    source_lang: str
    target_lang: str
    lease_seconds: int = Field(description="Renew the claim more often than this.")
    sources: list[str] | None
    references: list[list[str]]
    output: list[str]


class WorkReply(Schema):
    label: str
    entry: EntryToScore | None = Field(description="Null if there is nothing for this scorer now.")
    waiting: int = Field(description="Entries without a score, also those that scorers hold.")
    failed: int
    notes: list[str] = Field(description="Why test sets are left out.")


class FailureReport(Change):
    error: Text = Field(min_length=1, max_length=5000, description="Only organizers see it.")
    timed_out: bool = Field(False, description="If so, one other scorer may still try the entry.")


class ClaimState(Schema):
    held: bool = Field(description="If false, the claim was over, and nothing has changed.")


@router.post(SCORER + "/claims", **for_scorers(WorkReply))
def claim_entry(
    request: HttpRequest, task: str, process: Process, body: WorkRequest
) -> claims.ClaimOutcome:
    """For organizers and scorer tokens. The first request makes the metric.

    Until the entry is reported on, asking again gives the same one.
    """
    user, found = _organizer_and_task(request, task)
    declared = Declaration(process=process, **body.model_dump(exclude={"retry"}))
    return claims.claim(user, found, declared, retry=body.retry)


@router.post(CLAIM + "/renewal", **for_scorers(ClaimState))
def renew_claim(request: HttpRequest, task: str, process: Process, claim: int) -> ClaimState:
    """For organizers and scorer tokens."""
    _, found = _organizer_and_task(request, task)
    return ClaimState(held=reports.renew(found, process, claim))


@router.post(CLAIM + "/scores", **for_scorers(ClaimState))
def post_scores(
    request: HttpRequest, task: str, process: Process, claim: int, file: File[UploadedFile]
) -> ClaimState:
    """For organizers and scorer tokens. The file is a JSON list with a number for each segment."""
    _, found = _organizer_and_task(request, task)
    if (file.size or 0) > _BYTES_A_SCORE * settings.LIMITS.segments:
        raise settings.LIMITS.refusal("segments", "The scores")
    try:
        scores = _SCORES.validate_json(file.read(), strict=True)
    except ValidationError:
        raise InputError("The file must be a JSON list of numbers.") from None
    return ClaimState(held=reports.store_scores(found, process, claim, scores))


@router.post(CLAIM + "/failure", **for_scorers(ClaimState))
def post_failure(
    request: HttpRequest, task: str, process: Process, claim: int, body: FailureReport
) -> ClaimState:
    """For organizers and scorer tokens. The entry is handed out no more, until they ask for it."""
    _, found = _organizer_and_task(request, task)
    held = reports.store_failure(found, process, claim, body.error, timed_out=body.timed_out)
    return ClaimState(held=held)


@router.delete(SCORER, **for_scorers(ClaimState))
def stop_scorer(request: HttpRequest, task: str, process: Process) -> ClaimState:
    """For organizers and scorer tokens. Another scorer can have this one's entry at once."""
    _, found = _organizer_and_task(request, task)
    return ClaimState(held=reports.leave(found, process))


def _organizer_and_task(request: HttpRequest, task_slug: str) -> tuple[User, Task]:
    sender = request.auth  # type: ignore[attr-defined]
    if isinstance(sender, ScorerToken):
        return sender.user, scorer_tokens.task_of(sender, task_slug)
    return sender, access.organizer(sender, task_slug).task
