"""What each upload of scores has given, for the list from which organizers undo one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.models import OutsideScores, ScoresUpload, Task, TestSet, Version
from leaderboard.organizing.outside_scores import naming


@dataclass(frozen=True)
class UploadSummary:
    upload: ScoresUpload
    test_sets: list[str]  # their titles
    metrics: list[str]  # their latest labels
    entries: int
    replaced_all: bool


def uploads_of(task: Task, test_set: TestSet | None = None) -> QuerySet[ScoresUpload]:
    """Return the uploads that have scores in the task or in this test set, the latest first."""
    layers = OutsideScores.objects.filter(upload__task=task)
    if test_set:
        layers = layers.filter(submission__test_set=test_set)
    return task.scores_uploads.filter(pk__in=layers.values("upload")).select_related("user")


def summarize(task: Task, uploads: Sequence[ScoresUpload]) -> list[UploadSummary]:
    titles = dict(TestSet.all_in(task).values_list("pk", "title"))
    labels = {
        (version.test_set_id, Outside(measure).key): measure.label
        for version in Version.objects.filter(test_set__task=task).only("test_set", "metrics")
        for measure in naming.uploaded(version)
    }
    layers = OutsideScores.objects.filter(upload__in=uploads).order_by("pk")
    fields = ("upload", "submission", "submission__test_set", "signature", "is_opaque")
    by_upload = defaultdict(list)
    for layer in layers.values_list(*fields, named=True):
        by_upload[layer.upload].append(layer)
    summaries = []
    for upload in uploads:
        own = by_upload[upload.pk]
        keys = dict.fromkeys((layer.submission__test_set, layer.signature) for layer in own)
        summaries.append(
            UploadSummary(
                upload,
                test_sets=[titles[pk] for pk in dict.fromkeys(pk for pk, _ in keys)],
                metrics=list(dict.fromkeys(labels[key] for key in keys if key in labels)),
                entries=len({layer.submission for layer in own}),
                replaced_all=any(layer.is_opaque for layer in own),
            )
        )
    return summaries
