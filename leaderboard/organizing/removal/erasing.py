"""Deleting the rows, jobs and stored files of a task or a test set. No rule is checked here.

The caller holds `locks.lock_whole`. Jobs go first, as a worker holds its job's row while it stores
a result, and stores nothing once the row is gone. No file, output or array is loaded.
"""

from collections.abc import Collection
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from leaderboard.evaluation.pair_analyses import kept as kept_pairs
from leaderboard.models import (
    Corpus,
    CorpusFile,
    Draw,
    Job,
    OverlapCheck,
    PairAnalysis,
    Round,
    Submission,
    System,
    Task,
    Team,
    TestSet,
    TrainingData,
)
from leaderboard.rules import uploads


def erase_test_set(test_set: TestSet) -> None:
    """Delete it with all that only it has used. A sample that it was drawn as goes too."""
    task, row = test_set.task, TestSet.objects.filter(pk=test_set.pk)
    draws = Draw.objects.filter(test_set=test_set)
    _delete_jobs_of_test_sets(row)
    _delete_jobs([Job.Kind.DRAW], draws)
    _hold_up_new_rows(row)
    _hold_up_new_rows(test_set.rounds.all())
    _delete_files(test_set.overlap_checks.all())
    system_ids, team_ids, upload_ids = (
        set(test_set.submissions.values_list(field, flat=True))
        for field in ("system", "team", "upload")
    )
    draws.only("pk").delete()
    row.only("pk").delete()
    task.uploads.filter(pk__in=upload_ids, submissions=None).only("pk").delete()
    task.scores_uploads.filter(layers=None).only("pk").delete()
    task.raters.filter(in_rounds=None).delete()
    _delete_unused_splits(task)
    _tidy_systems(system_ids, test_set.phase_id)
    for team in Team.objects.filter(pk__in=team_ids, of_organizers=False):
        team.delete_if_unused()


def erase_task(task: Task) -> None:
    test_sets, corpora = TestSet.objects.filter(task=task), Corpus.objects.filter(task=task)
    row = Task.objects.filter(pk=task.pk)
    _delete_jobs_of_test_sets(test_sets)
    _delete_jobs([Job.Kind.OVERALL], row)
    _delete_jobs([Job.Kind.SURVEY], corpora)
    _delete_jobs([Job.Kind.DRAW], Draw.objects.filter(corpus__task=task))
    # A run that has written training data must get to its end, where it deletes that file.
    training = Job.objects.filter(kind=Job.Kind.TRAINING, target__in=corpora.values("pk"))
    training.exclude(state=Job.State.RUNNING).delete()
    for rows in (row, test_sets, corpora, Round.objects.filter(test_set__task=task)):
        _hold_up_new_rows(rows)
    _delete_files(OverlapCheck.objects.filter(test_set__task=task))
    _delete_files(CorpusFile.objects.filter(corpus__task=task))
    _delete_files(TrainingData.objects.filter(corpus__task=task))
    row.delete()


def _delete_jobs_of_test_sets(test_sets: QuerySet[TestSet]) -> None:
    """Delete them in the order in which a worker that ends one job asks for the next."""
    _delete_jobs([Job.Kind.CONSENSUS, Job.Kind.POWER], test_sets)
    _delete_jobs([Job.Kind.OVERLAP], OverlapCheck.objects.filter(test_set__in=test_sets))
    _delete_jobs(Job.SCORING_KINDS, Submission.objects.filter(test_set__in=test_sets))
    _delete_jobs([Job.Kind.RANK], test_sets)
    kept_pairs.drop(PairAnalysis.objects.filter(version__test_set__in=test_sets))


def _delete_jobs(kinds: Collection[str], targets: QuerySet[Any]) -> None:
    Job.objects.filter(kind__in=kinds, target__in=targets.values("pk")).delete()


def _hold_up_new_rows(rows: QuerySet[Any]) -> None:
    """Take a lock that is stronger than `locks.lock`: nothing new can point to these rows."""
    list(rows.select_for_update().values("pk"))


def _delete_files(rows: QuerySet[Any]) -> None:
    for stored_name in rows.exclude(file="").values_list("file", flat=True):
        uploads.delete_named_on_commit(stored_name)


def _delete_unused_splits(task: Task) -> None:
    """Delete those that divide no test set now, unless findings rest on them."""
    publications = task.publications.defer("results")
    published = {planned.split for one in publications for planned in one.plan.test_sets}
    task.splits.filter(test_sets=None).exclude(pk__in=published).only("pk").delete()


def _tidy_systems(system_ids: Collection[int], phase_id: int) -> None:
    """Undo the choice of those with no entry left in the phase, and delete those with none at all.

    One with answers stays out of sight, so that its team need not answer again for a new entry.
    """
    systems = System.objects.filter(pk__in=system_ids)
    in_phase = Submission.objects.filter(system=OuterRef("pk"), test_set__phase=phase_id)
    for system in systems.filter(~Exists(in_phase), primary_in=phase_id):
        system.primary_in.remove(phase_id)
    systems.filter(submissions=None, answers=None).delete()
