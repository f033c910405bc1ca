"""Storing a prepared test set and its baselines, in the import's transaction."""

from dataclasses import asdict, replace

from leaderboard.evaluation import rankings
from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.models import OutsideScores, Phase, Submission, TestSet, User
from leaderboard.organizing import imported_baselines, rated_entries, testsets
from leaderboard.organizing.bundles.baseline_scores import BaselineScores
from leaderboard.organizing.bundles.preparing import PreparedTestSet
from leaderboard.rules import splits
from scoring.errors import InputError


def store(user: User | None, prepared: PreparedTestSet, phase: Phase) -> None:
    """Save the test set in this phase if it is new, and enter its new baselines."""
    test_set = prepared.test_set
    if prepared.first_version:
        test_set.task, test_set.phase = phase.task, phase
        if prepared.public_part:
            splits.arrange(test_set.split, phase.public_percent, prepared.public_part)
        testsets.store(user, test_set, prepared.first_version)
    elif not TestSet.all_in(phase).select_for_update(no_key=True).filter(pk=test_set.pk).exists():
        raise InputError("It was deleted meanwhile. Import the bundle again.")
    entered = imported_baselines.enter_new(user, test_set, prepared.baselines)
    entered += [rated_entries.enter(user, test_set, entry, None) for entry in prepared.without_text]
    for scores in prepared.outside_scores.metrics:
        _store_outside_scores(test_set, scores, entered)


def _store_outside_scores(
    test_set: TestSet, scores: BaselineScores, baselines: list[Submission]
) -> None:
    """Save the scores, and sign their measure in the first version, which nobody has seen yet."""
    tables = {one.pk: scores.tables[one.name] for one in baselines if one.name in scores.tables}
    signed, rows = Outside.prepare(scores.metric, tables)
    OutsideScores.objects.bulk_create(rows, batch_size=10)
    version = test_set.version
    measures = [
        replace(one, signature=signed.signature) if one.name == signed.name else one
        for one in version.measures
    ]
    version.metrics = [asdict(measure) for measure in measures]
    version.save(update_fields=["metrics"])
    rankings.request(test_set)
