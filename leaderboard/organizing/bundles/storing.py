"""Storing a prepared test set and its baselines, in the import's transaction."""

from dataclasses import asdict

from leaderboard.evaluation import rankings
from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.models import OutsideScores, Phase, Submission, TestSet, User
from leaderboard.organizing import repeats, testsets
from leaderboard.organizing.bundles.listed_scores import BaselineScores
from leaderboard.organizing.bundles.preparing import PreparedTestSet
from leaderboard.participating import submitting, teams
from leaderboard.rules import audit, splits


def store(user: User | None, prepared: PreparedTestSet, phase: Phase) -> None:
    """Save the test set in this phase if it is new, and enter its new baselines."""
    test_set = prepared.test_set
    if prepared.first_version:
        test_set.task, test_set.phase = phase.task, phase
        if prepared.public_part:
            splits.arrange(test_set.split, phase.public_percent, prepared.public_part)
        testsets.store(user, test_set, prepared.first_version)
    entered = _enter_baselines(user, prepared)
    for scores in prepared.outside_scores:
        _store_outside_scores(test_set, scores, entered)


def _enter_baselines(user: User | None, prepared: PreparedTestSet) -> list[Submission]:
    if not prepared.baselines:
        return []
    test_set = prepared.test_set
    team = teams.of_organizers(test_set.task)
    entered = []
    for baseline in prepared.baselines:
        listed, output = baseline.listed, baseline.output
        # Another import may have entered it since it was prepared.
        if prepared.first_version or repeats.is_new_baseline(test_set, listed.name, output):
            entry = Submission(
                test_set=test_set,
                team=team,
                submitted_by=user,
                name=listed.name,
                description=listed.description,
                track=listed.track,
            )
            submitting.enter(entry, baseline.upload, output)
            entered.append(entry)
    if entered:
        audit.record(user, test_set, f"Imported {', '.join(map(str, entered))}.")
    return entered


def _store_outside_scores(
    test_set: TestSet, scores: BaselineScores, baselines: list[Submission]
) -> None:
    """Save the scores, and sign their measure in the first version, which nobody has seen yet."""
    tables = {one.pk: scores.tables[one.name] for one in baselines if one.name in scores.tables}
    signed, rows = Outside.prepare(scores.metric, tables)
    OutsideScores.objects.bulk_create(rows, batch_size=10)
    version = test_set.version
    measures = [signed if one.name == signed.name else one for one in version.measures]
    version.metrics = [asdict(measure) for measure in measures]
    version.save(update_fields=["metrics"])
    rankings.request(test_set)
