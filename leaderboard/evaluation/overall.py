"""The ranking across a task's test sets: the mean score of those who entered them all."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from leaderboard.evaluation import rankings, versions
from leaderboard.evaluation.rankings import Json
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Measure, OverallRanking, Submission, Task, TestSet, Version
from leaderboard.rules import access, entries, splits
from scoring import inference


def common_measures(versions: Sequence[Version]) -> list[list[Measure]]:
    """For each metric that all versions have, its measure in each of them."""
    if len(versions) < 2:
        return []
    by_name = [{measure.name: measure for measure in version.measures} for version in versions]
    shared = [
        [one[name] for one in by_name] for name in by_name[0] if all(name in o for o in by_name)
    ]
    return [row for row in shared if len({measure.higher_is_better for measure in row}) == 1]


def contender(entry: Submission) -> str:
    """What ties entries together across test sets: the team, or a baseline's name."""
    return f"baseline-{entry.name}" if entry.team.of_organizers else f"team-{entry.team_id}"


def contenders(test_set: TestSet) -> dict[str, Submission]:
    active = list(entries.active(test_set))
    primaries = entries.primaries(test_set, active)
    return {contender(entry): entry for entry in reversed(active) if entry.pk in primaries}


def rank(
    scored_parts: Sequence[ScoredPart],
    measures: Sequence[Measure],
    submissions: Sequence[Mapping[str, int]],
    names: Mapping[str, str],
    method: inference.Method,
) -> Json | None:
    """`submissions` gives, for each test set, the entry of each contender in `names`.

    None for outside scores where contenders were rated on different segments: no mean is fair then.
    """
    texts = [versions.handed_out(scored_part.version.test_set) for scored_part in scored_parts]
    shares = []
    for scored_part, measure, entered in zip(scored_parts, measures, submissions, strict=True):
        found = scored_part.statistics(measure, [entered[key] for key in names])
        tables, places = [found[entered[key]] for key in names], scored_part.places
        if measure.outside:
            rated = tables[0][:, 1] > 0
            if any(((table[:, 1] > 0) != rated).any() for table in tables):
                return None
            tables, places = [table[rated] for table in tables], places[rated]
        shares.append((tables, places))
    parts = []
    for scored_part, measure, text, (tables, own) in zip(
        scored_parts, measures, texts, shares, strict=True
    ):
        alike = [
            p for other, (_, p) in zip(texts, shares, strict=True) if other.sources == text.sources
        ]
        # To share a draw, a test set counts nothing for the segments that it alone has dropped.
        # With most of them gone, a resample could hold none of its own.
        union = np.unique(np.concatenate(alike))
        places = union if 2 * len(own) >= len(union) else own
        field = [
            inference.Entry(key, name, _spread(table, own, places))
            for (key, name), table in zip(names.items(), tables, strict=True)
        ]
        documents = text.documents and [text.documents[at] for at in places]
        draw = rankings.fingerprint(text.sources, places.tolist())
        parts.append(inference.Part(scored_part.metric(measure), field, draw, documents))
    signature = " + ".join(dict.fromkeys(measure.signature for measure in measures))
    ranking = inference.rank_means(parts, signature=signature, method=method).as_dict()
    return ranking | {"segments": sum(len(own) for _, own in shares)}


def _spread(table: NDArray[Any], own: NDArray[np.intp], places: NDArray[np.intp]) -> NDArray[Any]:
    spread = np.zeros((len(places), table.shape[1]), table.dtype)
    spread[np.searchsorted(places, own)] = table
    return spread


def rebuild(task_id: int, progress: Progress) -> Store:
    task = Task.objects.get(pk=task_id)
    test_sets = list(task.test_sets.all())
    versions = [test_set.shown_version for test_set in test_sets]
    fields = list(map(contenders, test_sets))
    ids = [{key: entry.pk for key, entry in field.items()} for field in fields]
    known = set(task.overall_rankings.values_list("fingerprint", flat=True))
    wanted: dict[str, dict[str, Any] | None] = {}
    for part in splits.parts(task):
        scored_parts = [ScoredPart(version, part, task.public_percent) for version in versions]
        for measures in common_measures(versions):
            scored = [m.scored(measure) for m, measure in zip(scored_parts, measures, strict=True)]
            names = {
                key: _sort_name(task, entry)
                for key, entry in sorted(fields[0].items())
                if all(one.get(key) in done for one, done in zip(ids, scored, strict=True))
            }
            method = test_sets[0].method
            digest = rankings.fingerprint(
                [part, task.public_percent, measures[0].name, asdict(method)],
                [(version.pk, version.created_at) for version in versions],
                [[one[key] for one in ids] for key in names],
                names,
            )
            if digest in known:
                wanted[digest] = None
            elif names and all(scored_part.mask.any() for scored_part in scored_parts):
                ranking = rank(scored_parts, measures, ids, names, method)
                key = {"metric": measures[0].name, "segments": part}
                wanted[digest] = ranking and key | rankings.stored_fields(ranking)

    def store() -> None:
        task.overall_rankings.exclude(fingerprint__in=wanted).delete()
        for digest, values in wanted.items():
            if values:
                OverallRanking.objects.create(task=task, fingerprint=digest, **values)

    return store


def _sort_name(task: Task, entry: Submission) -> str:
    if entry.team.of_organizers:
        return entry.name
    return "" if access.hides_name(task, entry.team) else entry.team.name
