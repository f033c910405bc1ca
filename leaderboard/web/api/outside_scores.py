"""One upload of outside scores for any of a task's test sets, and taking one back."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal, Self

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import File, Form, Router, Schema, Status, UploadedFile
from pydantic import Field, ValidationError

from leaderboard.models import ScoresUpload
from leaderboard.organizing.corrections.base import NoChangeError
from leaderboard.organizing.outside_scores import LONGEST_LABEL, remarks, sending, undoing
from leaderboard.organizing.outside_scores.answers import MetricAnswer, ScoreAnswers
from leaderboard.organizing.outside_scores.effects import MetricEffect, TestSetEffect
from leaderboard.organizing.outside_scores.plan import ScoresPlan
from leaderboard.organizing.outside_scores.reading import SentScores
from leaderboard.rules import access, uploads
from leaderboard.web.api.auth import with_token
from leaderboard.web.api.base import TASK, Change, OptionalLine, Text
from scoring.errors import InputError
from scoring.wording import listed

router = Router(tags=["Test sets"])


class MetricChoices(Change):
    label: OptionalLine = Field("", max_length=LONGEST_LABEL)
    higher_is_better: bool | None = None
    by_people: bool | None = None
    skip: bool = False


class ScoreChoices(Change):
    metrics: dict[str, MetricChoices] = {}
    test_sets: dict[str, str | None] = {}
    first_segments: dict[str, Literal[0, 1]] = {}
    entries: dict[str, dict[str, int | Literal["skip", "add"]]] = {}


class NewScores(Schema):
    preview: bool = Field(False, description="Say what it would do, and change nothing.")
    test_set: Text = Field("", description="The slug of the only test set that is to get scores.")
    label: OptionalLine = Field(
        "", max_length=LONGEST_LABEL, description="Take one metric, and give it this name."
    )
    higher_is_better: bool | None = Field(None, description="For metrics whose files do not say.")
    official: OptionalLine = Field("", description="The name of the metric that becomes official.")
    replace: bool = Field(False, description="Remove all earlier scores by these metrics.")
    unknown: Literal["refuse", "skip", "add"] = Field(
        "refuse", description="For names that are no entry. Added entries are only rated."
    )
    choices: Text = Field(
        "{}",
        description="JSON with any of these, by the names in the files: `metrics` (each with "
        "`label`, `higher_is_better`, `by_people` or `skip`), `test_sets` (a slug or null for a "
        "language pair), `first_segments` (0 or 1 for a language pair), and `entries` (by a test "
        'set\'s slug and a name: an id, "skip" or "add").',
    )

    def answers(self, files: SentScores) -> ScoreAnswers:
        try:
            choices = ScoreChoices.model_validate_json(self.choices)
        except ValidationError as error:
            [first, *_] = error.errors()
            place = ".".join(map(str, ["choices", *first["loc"]]))
            raise InputError(f"{place}: {first['msg']}.") from None
        metrics = self._metric_answers(files, choices)
        by_label = {(answer.label or name).casefold(): name for name, answer in metrics.items()}
        if self.official and self.official.casefold() not in by_label:
            raise InputError(f"official: the upload has no metric “{self.official}”.")
        return ScoreAnswers(
            metrics=metrics,
            test_sets=choices.test_sets,
            first_segments=dict(choices.first_segments),
            entries={slug: dict(own) for slug, own in choices.entries.items()},
            unknown="" if self.unknown == "refuse" else self.unknown,
            official=by_label[self.official.casefold()] if self.official else None,
            replace=self.replace,
        )

    def _metric_answers(self, files: SentScores, choices: ScoreChoices) -> dict[str, MetricAnswer]:
        if strange := [name for name in choices.metrics if name not in files.metrics]:
            raise InputError(f"choices.metrics: the files have no metric {listed(strange, 'or')}.")
        usual = files.answers_for_one(MetricAnswer(self.label)) if self.label else {}
        undirected = {one.metric for one in files.content.sets if one.higher_is_better is None}
        answers = {}
        for name in files.metrics:
            answer = usual.get(name, MetricAnswer())
            if name in undirected:
                answer = replace(answer, higher_is_better=self.higher_is_better)
            if name in choices.metrics:
                answer = replace(answer, **choices.metrics[name].given())
            answers[name] = answer
        return answers


class ScoredSystemInfo(Schema):
    name: str = Field(description="As in the files.")
    entry: int | None = Field(description="Null for one that the upload adds.")
    mean: float | None = Field(description="On the whole test set, with the scores that stay.")
    new: int
    replaced: int


class UploadedMetricInfo(Schema):
    test_set: str
    name: str
    label: str
    higher_is_better: bool
    by_people: bool
    readings: list[str] = Field(description="How the files were read and numbered.")
    dropped: list[str] = Field(description="How many rows were dropped, and why.")
    systems: list[ScoredSystemInfo]
    without_scores: list[int] = Field(description="The ids of primary entries and baselines.")

    @classmethod
    def of(cls, effect: TestSetEffect, metric: MetricEffect) -> Self:
        systems = [
            ScoredSystemInfo(
                name=one.system.name,
                entry=one.system.entry.pk if one.system.entry else None,
                mean=effect.mean(metric, one),
                new=one.new,
                replaced=one.replaced,
            )
            for one in metric.systems
        ]
        return cls(
            test_set=effect.test_set.slug,
            name=metric.measure.name,
            label=metric.measure.label,
            higher_is_better=metric.measure.higher_is_better,
            by_people=metric.measure.by_people,
            readings=remarks.readings(metric),
            dropped=remarks.dropped(metric),
            systems=systems,
            without_scores=[entry.pk for entry in effect.without_scores(metric)],
        )


class ScoresUploadInfo(Schema):
    id: int | None = Field(description="Null for a preview, and if it has changed no score.")
    refusals: list[str] = Field(description="In a preview, why the upload would be refused.")
    warnings: list[str]
    metrics: list[UploadedMetricInfo]

    @classmethod
    def of(cls, plan: ScoresPlan, upload: ScoresUpload | None = None) -> Self:
        warnings = remarks.after_storing(plan)
        if not plan.refusals and not plan.changes_anything:
            warnings.insert(0, plan.why_unchanged)
        return cls(
            id=upload.pk if upload else None,
            refusals=plan.refusals,
            warnings=warnings,
            metrics=[
                UploadedMetricInfo.of(effect, metric)
                for effect in plan.effects
                for metric in effect.metrics
            ],
        )


@router.post(TASK + "/outside-scores", **with_token(ScoresUploadInfo))
def upload_scores(
    request: HttpRequest, task: str, file: File[list[UploadedFile]], body: Form[NewScores]
) -> ScoresUploadInfo:
    """For organizers. Adds the scores of all metrics and test sets in the files, or of none."""
    role = access.organizer(request.user, task)
    test_sets = [role.test_set(body.test_set)] if body.test_set else list(role.test_sets)
    files = SentScores.read([uploads.in_memory(one) for one in file])
    answers = body.answers(files)
    if not body.preview:
        with suppress(NoChangeError):  # A script may send the same files again.
            return ScoresUploadInfo.of(*sending.send(role.user, files, test_sets, answers))
    return ScoresUploadInfo.of(ScoresPlan(files, test_sets, answers))


@router.delete(TASK + "/outside-scores/{int:upload}", **with_token(None, 204))
def undo_scores(request: HttpRequest, task: str, upload: int) -> Status[None]:
    """For organizers. Takes an upload's scores away, and brings back those that it replaced."""
    role = access.organizer(request.user, task)
    undoing.undo(role.user, get_object_or_404(role.task.scores_uploads, pk=upload))
    return Status(204, None)
