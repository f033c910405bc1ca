"""Which failed jobs still matter, and what can be done about them.

A failed job's row stays as it is when it stops mattering, because it is also the record that an
entry was never scored, and so has used no quota.
"""

from django.db import transaction
from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from leaderboard.jobs import queue
from leaderboard.models import (
    Corpus,
    Draw,
    Job,
    Mail,
    OverlapCheck,
    PairAnalysis,
    Publication,
    Submission,
    Task,
    TestSet,
)
from scoring.errors import InputError

# The model whose id a job's target is. The mail job has none, as it serves the whole site.
TARGET_MODELS: dict[str, type[Model]] = {
    Job.Kind.CUT: Submission,
    Job.Kind.CUT_SLOW: Submission,
    Job.Kind.SCORE: Submission,
    Job.Kind.SCORE_SLOW: Submission,
    Job.Kind.RANK: TestSet,
    Job.Kind.OVERALL: Task,
    Job.Kind.POWER: TestSet,
    Job.Kind.SURVEY: Corpus,
    Job.Kind.DRAW: Draw,
    Job.Kind.TRAINING: Corpus,
    Job.Kind.OVERLAP: OverlapCheck,
    Job.Kind.PUBLISH: Publication,
    Job.Kind.CONSENSUS: TestSet,
    Job.Kind.COMPARE: PairAnalysis,
}


def outstanding() -> QuerySet[Job]:
    """Return the failed jobs whose work is still wanted, the latest first."""
    is_wanted = Q(Exists(Mail.objects.all()), kind=Job.Kind.MAIL)
    for model in dict.fromkeys(TARGET_MODELS.values()):
        targets = model._base_manager.filter(pk=OuterRef("target"))
        if model is Submission:
            # An entry that is only rated needs no score, but one that came by document a cut.
            needs_work = Q(rated_only=False) | Q(output__documents__isnull=False)
            targets = targets.filter(Submission.ACTIVE, needs_work)
        kinds = [kind for kind, its_model in TARGET_MODELS.items() if its_model is model]
        is_wanted |= Q(Exists(targets), kind__in=kinds)
    return Job.objects.filter(is_wanted, state=Job.State.FAILED).order_by("-requested_at", "-pk")


def alarming() -> QuerySet[Job]:
    """Return the outstanding jobs that the operator has not dismissed."""
    return outstanding().filter(dismissed=False)


@transaction.atomic
def retry(jobs: QuerySet[Job]) -> list[Job]:
    """Ask again for those of the jobs that are outstanding, and return them.

    Of two calls at once, the second waits for the rows and then finds that they have not failed.
    """
    wanted = dict(outstanding().filter(pk__in=jobs.values("pk")).values_list("pk", "kind"))
    still_failed = Job.objects.filter(pk__in=list(wanted), state=Job.State.FAILED).order_by("pk")
    retried: list[Job] = []
    # The kinds are in the order in which workers lock them: scoring, ranking, the overall tables.
    for kind in Job.Kind:
        if kind in wanted.values():
            of_kind = list(still_failed.filter(kind=kind).select_for_update())
            for metric in sorted({job.metric for job in of_kind}):
                targets = [job.target for job in of_kind if job.metric == metric]
                queue.request_many(kind, targets, metric=metric)
            retried += of_kind
    return retried


def retry_scoring(submissions: QuerySet[Submission]) -> None:
    """Have those scored again that had failed, and are now back in the running."""
    retry(Job.objects.filter(kind__in=Job.SCORING_KINDS, target__in=submissions.values("pk")))


def dismiss(job: Job) -> bool:
    """End the alarm for a job that will never succeed, and return whether it has failed at all.

    Organizers and teams still see that it has failed, and organizers can still try it again.
    """
    if job.kind == Job.Kind.MAIL:
        raise InputError("The site tries email again by itself. Discard the unsent email instead.")
    return bool(Job.objects.filter(pk=job.pk, state=Job.State.FAILED).update(dismissed=True))
