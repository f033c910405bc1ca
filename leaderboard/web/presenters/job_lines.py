"""Jobs in words: what each does and for whom, as far as the reader may know that."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page
from django.db.models import Model, QuerySet
from django.http import QueryDict
from django.urls import reverse

from leaderboard.jobs.failures import TARGET_MODELS
from leaderboard.models import (
    Corpus,
    Draw,
    Job,
    OverlapCheck,
    PairAnalysis,
    Publication,
    Submission,
    Task,
    TestSet,
    User,
)
from leaderboard.rules import access
from leaderboard.web.presenters import long_lists

_JOBS_A_PAGE = 20


@dataclass(frozen=True)
class _JobWording:
    named: str  # with a place for the job's subject, and perhaps one for its metric
    unnamed: str  # for a reader who may not know the subject


_WORDINGS: dict[str, _JobWording] = {
    Job.Kind.CUT: _JobWording("Resegmenting {}", "Resegmenting an entry"),
    Job.Kind.CUT_SLOW: _JobWording("Resegmenting the long text of {}", "Resegmenting a long entry"),
    Job.Kind.SCORE: _JobWording("Scoring {}", "Scoring an entry"),
    Job.Kind.SCORE_SLOW: _JobWording(
        "Computing the slow metrics for {}", "Computing the slow metrics for an entry"
    ),
    Job.Kind.RANK: _JobWording("Ranking {}", "Ranking a test set"),
    Job.Kind.OVERALL: _JobWording("Making the overall ranking", "Making the overall ranking"),
    Job.Kind.POWER: _JobWording(
        "Estimating whether {} is big enough", "Estimating whether a test set is big enough"
    ),
    Job.Kind.SURVEY: _JobWording("Reading {}", "Reading a corpus"),
    Job.Kind.DRAW: _JobWording("Drawing a test set from {}", "Drawing a test set from a corpus"),
    Job.Kind.TRAINING: _JobWording("Writing the training data of {}", "Writing training data"),
    Job.Kind.OVERLAP: _JobWording("Searching {}", "Searching a training file"),
    Job.Kind.PUBLISH: _JobWording("Computing {}", "Computing findings"),
    Job.Kind.CONSENSUS: _JobWording("Making the consensus for {}", "Making a consensus"),
    Job.Kind.MAIL: _JobWording("Sending email", "Sending email"),
    Job.Kind.COMPARE: _JobWording("Comparing {}", "Comparing two entries"),
}
_FOR_ONE_METRIC = _JobWording(
    "Computing the metric “{metric}” for {}", "Computing a slow metric for an entry"
)
# Each target is loaded with what names it, and without its large columns.
_TARGETS: dict[type[Model], QuerySet[Any]] = {
    Submission: Submission.objects.select_related("team", "test_set__task").only(
        "name", "team__name", "test_set__slug", "test_set__title", "test_set__task"
    ),
    TestSet: TestSet.objects.select_related("task").only("slug", "title", "task"),
    Task: Task.objects.all(),
    Corpus: Corpus.objects.select_related("task").only("name", "task"),
    Draw: Draw.objects.select_related("corpus__task").only("corpus__name", "corpus__task"),
    OverlapCheck: OverlapCheck.objects.select_related("test_set__task").only(
        "name", "test_set__slug", "test_set__title", "test_set__task"
    ),
    Publication: Publication.objects.select_related("task").only("number", "task"),
    PairAnalysis: PairAnalysis.objects.select_related("version__test_set__task").only(
        "a", "b", "version__test_set__slug", "version__test_set__title", "version__test_set__task"
    ),
}


@dataclass(frozen=True)
class JobLine:
    job: Job
    text: str
    url: str = ""
    error: str = ""  # It may quote a reference or an address, so it is empty for most readers.


@dataclass(frozen=True)
class _JobSubject:
    task: Task
    name: str
    url: str  # where the task's organizers see the job


def describe(jobs: Sequence[Job], reader: User) -> list[JobLine]:
    """Return a line for each job. It takes a query for each model that their targets have.

    Only a task's organizers are told more than the task, and only those who may see it that much.
    """
    subjects = _subjects(jobs)
    task_ids = {subject.task.pk for subject in subjects.values()}
    seen = set(access.tasks(reader).filter(pk__in=task_ids).values_list("pk", flat=True))
    organized = task_ids
    if not reader.is_superuser:
        organized = set(reader.organized_tasks.values_list("pk", flat=True))

    def line(job: Job) -> JobLine:
        wording = _FOR_ONE_METRIC if job.metric else _WORDINGS[job.kind]
        subject = subjects.get(job.pk)
        if job.kind == Job.Kind.MAIL:
            return JobLine(job, wording.unnamed, error=job.error if reader.is_superuser else "")
        if subject is None:
            return JobLine(job, f"{wording.unnamed}, for something that has been deleted")
        task = subject.task
        if task.pk in organized:
            text = f"{wording.named.format(subject.name, metric=job.metric)} in “{task}”"
            return JobLine(job, text, subject.url, job.error)
        if task.pk in seen:
            return JobLine(job, f"{wording.unnamed} in “{task}”", task.get_absolute_url())
        return JobLine(job, f"{wording.unnamed} in a task that is not open to you")

    return list(map(line, jobs))


def page_of(jobs: QuerySet[Job], reader: User, params: QueryDict) -> "Page[JobLine]":
    """Return the lines of that page of the jobs which `params` asks for."""
    page: Page[Any] = long_lists.named_page(jobs, "jobs", params, _JOBS_A_PAGE)
    page.object_list = describe(list(page), reader)
    return page


def queued_again(jobs: Sequence[Job], reader: User) -> str:
    """Return the message for jobs that were just asked for again."""
    if len(jobs) > 1:
        return f"The {len(jobs):,} failed jobs are queued again."
    return f"Queued again: {describe(jobs, reader)[0].text}."


def _subjects(jobs: Iterable[Job]) -> dict[int, _JobSubject]:
    """Return, by the job's id, the subject of each job whose target still exists."""
    by_model = defaultdict(list)
    for job in jobs:
        if job.kind in TARGET_MODELS:
            by_model[TARGET_MODELS[job.kind]].append(job)
    subjects = {}
    for model, its_jobs in by_model.items():
        targets = _TARGETS[model].in_bulk([job.target for job in its_jobs])
        for job in its_jobs:
            if target := targets.get(job.target):
                subjects[job.pk] = _subject(job, target)
    return subjects


def _subject(job: Job, target: Model) -> _JobSubject:
    match target:
        case Submission(team=team, test_set=test_set):
            name = f"“{target}” (no. {target.pk}) of the team “{team}”, on “{test_set}”"
            return _JobSubject(test_set.task, name, target.get_absolute_url())
        case TestSet(task=task):
            route = "design" if job.kind == Job.Kind.POWER else "manage-test-set"
            url = reverse(route, args=[task.slug, target.slug])
            return _JobSubject(task, f"the test set “{target}”", url)
        case Task():
            return _JobSubject(target, "", reverse("overall", args=[target.slug]))
        case Corpus(task=task):
            return _JobSubject(task, f"the corpus “{target}”", target.get_absolute_url())
        case Draw(corpus=corpus):
            return _JobSubject(corpus.task, f"the corpus “{corpus}”", target.get_absolute_url())
        case OverlapCheck(test_set=test_set):
            name = f"“{target}” for the sentences of “{test_set}”"
            return _JobSubject(test_set.task, name, target.get_absolute_url())
        case Publication(task=task):
            return _JobSubject(task, f"findings no. {target.number}", target.get_absolute_url())
        case PairAnalysis(version=version):
            test_set = version.test_set
            url = reverse("manage-test-set", args=[test_set.task.slug, test_set.slug])
            return _JobSubject(test_set.task, f"the {target} on “{test_set}”", url)
    raise NotImplementedError(job.kind)
