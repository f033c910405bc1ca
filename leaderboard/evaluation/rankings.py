"""The ranking job, which stores a row for each version, part, metric and filter of a test set."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from leaderboard.evaluation import (
    awaited_scores,
    kinds,
    metric_warnings,
    missing_scores,
    screening,
    script_warnings,
)
from leaderboard.evaluation.board_ranking import fingerprint
from leaderboard.evaluation.filter_ranker import Contestant, FilterRanker
from leaderboard.evaluation.resegmenting import cuts
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import (
    Job,
    Measure,
    Phase,
    Screening,
    Submission,
    Task,
    TestSet,
    TestSetRanking,
    Version,
)
from leaderboard.rules import disclosure, entries, splits
from scoring.errors import InputError


def request(test_set: TestSet) -> None:
    queue.request(Job.Kind.RANK, test_set.pk)


def request_all(scope: Task | Phase) -> None:
    ids = list(TestSet.all_in(scope).values_list("pk", flat=True))
    queue.request_many(Job.Kind.RANK, ids, places={pk: place for place, pk in enumerate(ids)})


def request_with_screening(test_set: TestSet) -> None:
    """Have every entry screened again, in the transaction that changes the test set's language."""
    request(test_set)  # This waits for a worker that is storing screenings, so those go too.
    Screening.objects.filter(submission__test_set=test_set).delete()


def rebuild(test_set_id: int, progress: Progress) -> Store:
    """Rank again whatever has changed, in older versions too, so that they follow withdrawals.

    New entries are screened here too, as this job sees every entry, whatever its metrics. Their
    script is checked along with that.
    """
    test_set = TestSet.objects.select_related("task", "phase").get(pk=test_set_id)
    task = test_set.task
    active = list(entries.active(test_set))
    failed = entries.failed(test_set)

    cuts.request_missing(test_set.version)
    missing = missing_scores.find(test_set.version, active)
    missing_scores.request(missing)
    missing_scores.forget_needless_failures(test_set.version)
    latest_is_complete = missing_scores.can_show(test_set.version, missing, failed)
    # This is read before the statistics, so the rankings below hold all that it counts on.
    latest_is_complete &= not awaited_scores.hold_up(test_set.version, active)

    changed: list[TestSetRanking] = []
    rankable = [entry for entry in active if entry.pk not in failed]
    for version in test_set.history:
        its_entries = entries.of_version(version, rankable)
        for part in splits.parts(test_set.phase):
            changed += _changed_rows(ScoredPart.of(version, part), its_entries)

    screenings = screening.screen_new(test_set.version)
    script_warnings.renew(test_set, [one.submission_id for one in screenings])
    metric_warnings.drop_outdated(test_set)

    def store() -> None:
        # If the language has changed meanwhile, the next run must find these entries still due.
        same_language = TestSet.objects.filter(pk=test_set_id, target_lang=test_set.target_lang)
        if screenings and same_language.exists():
            screening.save(screenings)
        TestSetRanking.objects.bulk_create(
            changed,
            batch_size=10,
            update_conflicts=True,
            unique_fields=["version", "metric", "segments", "systems"],
            update_fields=["summary", "pairs", "fingerprint"],
        )
        if latest_is_complete:
            Version.objects.filter(pk=test_set.version.pk, ready=False).update(ready=True)
        if task.test_sets.count() > 1:
            queue.request(Job.Kind.OVERALL, task.pk)

    return store


def _changed_rows(scored_part: ScoredPart, rankable: list[Submission]) -> Iterator[TestSetRanking]:
    """Yield a new row for each metric and filter of this part whose inputs have changed."""
    rows = scored_part.version.rankings.filter(segments=scored_part.part)
    stored = {
        (metric, filter_key): digest
        for metric, filter_key, digest in rows.values_list("metric", "systems", "fingerprint")
    }
    had_derived = any(filter_key == entries.WITH_DERIVED.key for _, filter_key in stored)
    fields = _contestants_by_filter(scored_part.version.test_set, rankable, had_derived)
    for measure in kinds.ranked(scored_part.version):
        try:
            yield from _changed_rows_of_measure(scored_part, measure, rankable, fields, stored)
        except InputError:
            # A plug-in that is gone keeps its last ranking, and its scoring jobs say why.
            if not kinds.kind_of(measure).may_be_uninstalled():
                raise


def _contestants_by_filter(
    test_set: TestSet, rankable: list[Submission], had_derived: bool
) -> dict[str, list[Contestant]]:
    """Return who is ranked under the key of each filter that the task offers."""
    task = test_set.task
    filters = entries.filters(task)
    if had_derived or any(entry.derived for entry in rankable):
        filters.append(entries.WITH_DERIVED)
    primaries = entries.primaries(test_set, rankable)
    return {
        entry_filter.key: [
            Contestant(entry.pk, _sort_name(task, entry), entry.pk in primaries)
            for entry in rankable
            if entry_filter.admits(entry, primaries)
        ]
        for entry_filter in filters
    }


def _sort_name(task: Task, entry: Submission) -> str:
    """Return the name that orders equal scores. It must not betray an anonymous entry."""
    return "" if disclosure.hides_name(task, entry.team) else entry.name


def _changed_rows_of_measure(
    scored_part: ScoredPart,
    measure: Measure,
    rankable: Sequence[Submission],
    fields: Mapping[str, list[Contestant]],
    stored: Mapping[tuple[str, str], str],
) -> Iterator[TestSetRanking]:
    version = scored_part.version
    method = asdict(version.test_set.method)
    kind = kinds.kind_of(measure)
    # These are read before the statistics, so a change between the two reads shows in the next run.
    revisions, signature = kind.revisions(version), kind.signature_in(version)
    eligible = {entry.pk for entry in rankable if kind.is_for(entry)}
    ranker = FilterRanker(scored_part, measure, rankable)
    # Filters that admit the same entries have the same fingerprint, and share one ranking.
    built: dict[str, TestSetRanking] = {}
    for filter_key, contestants in fields.items():
        scored = [one for one in contestants if one.id in eligible and one.id in ranker.statistics]
        revised = [revisions.get(contestant.id) for contestant in scored]
        digest = fingerprint(scored, revised, signature, method, scored_part.key)
        if stored.get((measure.name, filter_key)) == digest:
            continue
        row = TestSetRanking(
            version=version,
            metric=measure.name,
            segments=scored_part.part,
            systems=filter_key,
            fingerprint=digest,
        )
        if twin := built.get(digest):
            row.summary, row.pairs = twin.summary, twin.pairs
        else:
            ranker.rank(scored).write_to(row)
            built[digest] = row
        yield row
