"""Ranking jobs: from statistics to a row for each metric, part and filter."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache
from itertools import zip_longest
from typing import Any

from numpy.typing import NDArray

from leaderboard.evaluation import arrays, statistics
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Job, Measure, Submission, Task, TestSet, TestSetRanking, Version
from leaderboard.rules import access, entries, splits
from scoring.errors import InputError
from scoring.inference import Entry, Method

Json = dict[str, Any]


def request(test_set: TestSet) -> None:
    queue.request(Job.Kind.RANK, test_set.pk)


def fingerprint(*inputs: object) -> str:
    return hashlib.sha256(json.dumps(inputs, default=str).encode()).hexdigest()


def stored_fields(ranking: Json) -> Json:
    """A ranking as the fields of a row, without a name in them."""
    systems = [{**system, "name": ""} for system in ranking["systems"]]
    summary = {key: value for key, value in ranking.items() if key != "pairs"}
    return {
        "summary": summary | {"systems": systems},
        "pairs": arrays.pack(arrays.pair_table(ranking)),
    }


def sort_name(task: Task, entry: Submission) -> str:
    """Equal scores are put in order by name, which must not betray an anonymous one."""
    return "" if access.hides_name(task, entry.team) else entry.name


def rebuild(test_set_id: int, progress: Progress) -> Store:
    """Older versions too, so that they follow withdrawals. What has not changed is left alone."""
    test_set = TestSet.objects.select_related("task").get(pk=test_set_id)
    active = list(entries.active(test_set))
    lost = entries.failed(test_set)
    complete = _catch_up(test_set.version, active, lost)
    active = [entry for entry in active if entry.pk not in lost]
    changed: list[TestSetRanking] = []
    for version, later in zip_longest(test_set.history, test_set.history[1:]):
        # What came after a correction was never scored against the version before it.
        then = [entry for entry in active if not later or entry.received_at <= later.created_at]
        primaries = entries.primaries(test_set, then)
        for part in splits.parts(test_set.task):
            changed += _changed_rows(test_set, version, part, then, primaries)

    def store() -> None:
        TestSetRanking.objects.bulk_create(
            changed,
            batch_size=10,
            update_conflicts=True,
            unique_fields=["version", "metric", "segments", "systems"],
            update_fields=["summary", "pairs", "fingerprint"],
        )
        if complete:
            Version.objects.filter(pk=test_set.version.pk, ready=False).update(ready=True)
        if test_set.task.test_sets.count() > 1:
            queue.request(Job.Kind.OVERALL, test_set.task_id)

    return store


def _catch_up(version: Version, active: list[Submission], lost: set[int]) -> bool:
    """Ask for any score that is missing and not under way. Say if the version can be shown.

    It cannot while an older entry waits, or has failed where that would take it off the board.
    """
    jobs = Job.objects.filter(
        kind__in=Job.SCORING_KINDS, target__in=version.test_set.submissions.values("pk")
    )
    # Jobs before statistics: a job that ends between the two reads then shows in the second.
    states = {(kind, pk): state for kind, pk, state in jobs.values_list("kind", "target", "state")}
    scored = set(version.statistics.values_list("signature", "submission"))
    shown = version.test_set.shown_version
    on_board = set(shown.statistics.values_list("submission", flat=True)) - lost
    vital = {version.measures[0].name, *(measure.name for measure in shown.measures)}
    complete = True
    for measure in statistics.computed(version):
        kind = statistics.job_kind(measure)
        for entry in active:
            state = states.get((kind, entry.pk))
            if (measure.signature, entry.pk) in scored:
                continue
            if state == Job.State.FAILED:
                is_vital = measure.name in vital and entry.pk in on_board
                complete = complete and not is_vital
                continue
            complete = complete and entry.received_at > version.created_at
            if state not in Job.UNFINISHED:
                queue.request(kind, entry.pk)
                states[kind, entry.pk] = Job.State.WAITING
    return complete


def _changed_rows(
    test_set: TestSet, version: Version, part: str, active: list[Submission], primaries: set[int]
) -> Iterator[TestSetRanking]:
    task, method = test_set.task, test_set.method
    scored_part = ScoredPart(version, part, task.public_percent)
    rows = version.rankings.filter(segments=part).values_list("metric", "systems", "fingerprint")
    known = {(metric, systems): digest for metric, systems, digest in rows}
    filters = entries.filters(task)
    if any(entry.derived for entry in active) or entries.WITH_DERIVED.key in {k for _, k in known}:
        filters.append(entries.WITH_DERIVED)
    load = cache(scored_part.statistics)
    for measure in statistics.ranked(version):
        scored = scored_part.scored(measure)
        built: dict[str, Json] = {}
        for one in filters:
            among = [e for e in active if e.pk in scored and one.admits(e, primaries)]
            systems = [(e.pk, sort_name(task, e), e.pk in primaries) for e in among]
            digest = fingerprint(systems, asdict(method), task.public_percent, version.created_at)
            if known.get((measure.name, one.key)) == digest:
                continue
            if digest not in built:
                try:
                    built[digest] = _build(scored_part, measure, systems, load(measure), method)
                except InputError:
                    if not measure.slow:
                        raise
                    break  # a plug-in that is gone keeps its last ranking; its scoring jobs say why
            key = {"version": version, "metric": measure.name, "segments": part, "systems": one.key}
            yield TestSetRanking(**key, **built[digest], fingerprint=digest)
        load.cache_clear()


def _build(
    scored_part: ScoredPart,
    measure: Measure,
    systems: list[tuple[int, str, bool]],
    tables: dict[int, NDArray[Any]],
    method: Method,
) -> Json:
    """`systems` are ids with the names to sort by, and whether each is primary."""
    field = [Entry(str(pk), name, tables[pk]) for pk, name, _ in systems]
    ranking = scored_part.rank(measure, field if scored_part.mask.any() else [], method)
    primary = {str(pk): is_primary for pk, _, is_primary in systems}
    for system in ranking["systems"]:
        system["primary"] = primary[system["id"]]
    return stored_fields(ranking)
