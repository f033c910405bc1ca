"""The ranking across a task's test sets, by the mean score of those who entered them all.

A contender is a team or a baseline, which has one entry in each test set. A leg is one test
set's share of the ranking.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import chain

from leaderboard.evaluation import kinds, shared_draws
from leaderboard.evaluation.board_ranking import BoardRanking, fingerprint
from leaderboard.evaluation.kinds.base import StatisticsById
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Measure, OverallRanking, Phase, Submission, Task, Team, Version
from leaderboard.rules import access, entries, splits
from scoring.inference import Method, rank_means

_BASELINE_PREFIX = "baseline-"


@dataclass(frozen=True)
class Leg:
    scored_part: ScoredPart
    measure: Measure
    entry_ids: Mapping[str, int]  # by contender
    statistics: StatisticsById

    def has_scored(self, contender: str) -> bool:
        return contender in self.entry_ids and self.entry_ids[contender] in self.statistics


def contender_of(entry: Submission) -> str:
    """Return what ties entries together across test sets: the team, or a baseline's name."""
    if entry.team.of_organizers:
        return _BASELINE_PREFIX + entry.name
    return team_contender(entry.team)


def team_contender(team: Team) -> str:
    return f"team-{team.pk}"


def baseline_name(contender: str) -> str | None:
    """Return the name of a contender that is a baseline, and None for a team."""
    is_baseline = contender.startswith(_BASELINE_PREFIX)
    return contender.removeprefix(_BASELINE_PREFIX) if is_baseline else None


def common_measures(versions: Sequence[Version]) -> list[list[Measure]]:
    """Return, for each metric that all versions have, its measure in each of them.

    A metric is left out if the versions disagree on whether higher is better.
    """
    if len(versions) < 2:
        return []
    by_name = [{measure.name: measure for measure in version.measures} for version in versions]
    common = []
    for name in by_name[0]:
        measures = [own[name] for own in by_name if name in own]
        directions = {measure.higher_is_better for measure in measures}
        if len(measures) == len(versions) and len(directions) == 1:
            common.append(measures)
    return common


def legs_by_metric(
    scored_parts: Sequence[ScoredPart], entry_ids: Sequence[Mapping[str, int]]
) -> Iterator[list[Leg]]:
    """Yield the legs of each common metric. `entry_ids` has each test set's entry by contender."""
    for measures in common_measures([scored_part.version for scored_part in scored_parts]):
        legs = []
        for scored_part, measure, ids in zip(scored_parts, measures, entry_ids, strict=True):
            statistics = kinds.kind_of(measure).statistics(scored_part, only=list(ids.values()))
            legs.append(Leg(scored_part, measure, ids, statistics))
        yield legs


def scored_everywhere(legs: Sequence[Leg], names: Mapping[str, str]) -> dict[str, str]:
    """Take names by contender, and return those of the contenders that every leg has scored."""
    return {
        contender: name
        for contender, name in names.items()
        if all(leg.has_scored(contender) for leg in legs)
    }


def is_fair(legs: Sequence[Leg], names: Mapping[str, str]) -> bool:
    """Return whether `rank` will give a ranking. Workers score every segment, so theirs is sure."""
    return all(
        kinds.kind_of(leg.measure).has_scoring_job or _commonly_scored(leg, names) for leg in legs
    )


def rank(legs: Sequence[Leg], names: Mapping[str, str], method: Method) -> BoardRanking | None:
    """Rank the contenders in `names` by their mean score over the legs.

    Return None if they have scores on different segments of a test set, as no mean is fair then.
    """
    shares = []
    for leg in legs:
        share = _commonly_scored(leg, names)
        if share is None:
            return None
        shares.append(share)
    signature = " + ".join(dict.fromkeys(leg.measure.signature for leg in legs))
    ranking = rank_means(shared_draws.line_up(shares, names), signature=signature, method=method)
    return BoardRanking.of(ranking, segments=sum(len(share.positions) for share in shares))


def _commonly_scored(leg: Leg, names: Mapping[str, str]) -> shared_draws.ScoredRows | None:
    """Return the leg's statistics on the segments with a score, if those are the same for all."""
    kind, version = kinds.kind_of(leg.measure), leg.scored_part.version
    tables = {contender: leg.statistics[leg.entry_ids[contender]] for contender in names}
    rows = kind.common_rows(list(tables.values()))
    if rows is None:
        return None
    if not rows.all():
        tables = {contender: table[rows] for contender, table in tables.items()}
    positions = leg.scored_part.positions[rows]
    return shared_draws.ScoredRows(
        version.test_set, kind.metric(version.options), positions, tables
    )


def rebuild(task_id: int, progress: Progress) -> Store:
    """Rank again whatever has changed, and delete the rankings that no longer apply."""
    task = Task.objects.get(pk=task_id)
    rows = OverallRanking.objects.filter(phase__task=task)
    stored = set(rows.values_list("fingerprint", flat=True))
    kept: list[str] = []
    new_rows: list[OverallRanking] = []
    for legs, names in chain.from_iterable(map(_wanted_rankings, task.phases.all())):
        first = legs[0].scored_part
        method = first.version.test_set.method
        digest = _fingerprint(legs, names, method)
        if digest in stored:
            kept.append(digest)
        elif ranking := rank(legs, names, method):
            row = OverallRanking(
                phase=first.version.test_set.phase,
                metric=legs[0].measure.name,
                segments=first.part,
                fingerprint=digest,
            )
            ranking.write_to(row)
            new_rows.append(row)

    def store() -> None:
        rows.exclude(fingerprint__in=kept).delete()
        OverallRanking.objects.bulk_create(new_rows, batch_size=10)

    return store


def _wanted_rankings(phase: Phase) -> Iterator[tuple[list[Leg], dict[str, str]]]:
    """Yield the legs and the contenders' names for each part and metric that can be ranked."""
    task, test_sets = phase.task, list(phase.test_sets.filter(counts_overall=True))
    official = [entries.official(test_set) for test_set in test_sets]
    entry_ids = [{contender_of(entry): entry.pk for entry in found} for found in official]
    sort_names = {
        contender_of(entry): _sort_name(task, entry) for found in official for entry in found
    }
    for part in splits.parts(phase):
        scored_parts = [ScoredPart.of(test_set.shown_version, part) for test_set in test_sets]
        for legs in legs_by_metric(scored_parts, entry_ids):
            names = scored_everywhere(legs, dict(sorted(sort_names.items())))
            if names and all(scored_part.size for scored_part in scored_parts):
                yield legs, names


def _sort_name(task: Task, entry: Submission) -> str:
    """Return the name that orders equal scores. It must not betray an anonymous team."""
    if entry.team.of_organizers:
        return entry.name
    return "" if access.hides_name(task, entry.team) else entry.team.name


def _fingerprint(legs: Sequence[Leg], names: Mapping[str, str], method: Method) -> str:
    return fingerprint(
        [legs[0].measure.name, asdict(method)],
        [leg.scored_part.key for leg in legs],
        [[leg.entry_ids[contender] for leg in legs] for contender in names],
        names,
    )
