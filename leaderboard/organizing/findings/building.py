"""The job that computes published findings from their plan."""

from collections.abc import Sequence
from dataclasses import replace

from leaderboard.evaluation import overall
from leaderboard.evaluation.board_ranking import BoardRanking, Entrant
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Archive, Publication, Version
from leaderboard.models.plans import PlannedTestSet
from leaderboard.organizing.findings import archive, contents
from leaderboard.organizing.findings.contents import Coverage
from leaderboard.organizing.findings.reproduction import Reproduction
from leaderboard.organizing.findings.results import FindingsResults, PublishedTestSet
from leaderboard.results import caveats
from leaderboard.rules import emails
from scoring.errors import InputError
from scoring.inference import Entry

# Ranking takes about this share of the job, and writing the download the rest.
_RANKING_SHARE = 0.8


def build(publication_id: int, progress: Progress) -> Store:
    publication = Publication.objects.get(pk=publication_id, results__isnull=True)
    plan = publication.plan
    scored_parts = [
        ScoredPart(Version.objects.get(pk=planned.version), plan.part, plan.percent, planned.split)
        for planned in plan.test_sets
    ]
    test_sets, reproductions = [], []
    for planned, scored_part in zip(plan.test_sets, scored_parts, strict=True):
        if scored_part.size == 0:
            raise InputError(f"The {plan.part} part of {planned.title} has no segment.")
        reproduction = Reproduction(planned, scored_part)
        reproductions.append(reproduction)
        test_sets.append(_rank_test_set(planned, scored_part, reproduction.command))
        progress(_RANKING_SHARE * len(test_sets) / len(plan.test_sets))
    overall_rankings = (
        _rank_overall(plan.test_sets, scored_parts, test_sets) if plan.overall else []
    )
    results = FindingsResults(test_sets, overall_rankings)
    download = archive.write(publication, results, reproductions)

    def store() -> None:
        Publication.objects.filter(pk=publication_id).update(results=results.to_json())
        Archive.objects.create(publication=publication, content=download)
        emails.findings_published(publication)

    return store


def _rank_test_set(
    planned: PlannedTestSet, scored_part: ScoredPart, command: str
) -> PublishedTestSet:
    coverages = contents.coverage(planned, scored_part)
    if lacking := contents.lacking(coverages, scored_part):
        # Publishing waits for every score, but a plan from an early release can lack some.
        raise InputError(
            f"“{lacking[0].name}” has no scores for version {planned.version_number} of "
            f"{planned.title}, so these findings would lack it. Publish them again."
        )
    rankings = [_rank(planned, scored_part, coverage) for coverage in coverages]
    return PublishedTestSet(planned.slug, planned.title, planned.version_number, rankings, command)


def _rank(planned: PlannedTestSet, scored_part: ScoredPart, coverage: Coverage) -> BoardRanking:
    """Rank the planned systems by one measure, and warn of those that it has no scores for."""
    measure, scored = coverage.measure, coverage.scored
    kind = kind_of(measure)
    statistics = kind.statistics(scored_part, only=[system.id for system in scored])
    unscored = [system.name for system in coverage.unscored]
    field = [Entry(str(system.id), system.name, statistics[system.id]) for system in scored]
    ranking = kind.rank(scored_part, field, planned.method)
    warnings = [*ranking.warnings, *caveats.not_scored(measure.label, unscored)]
    entrants = {
        str(one.id): Entrant(one.team, one.track, one.baseline, one.team_entries) for one in scored
    }
    return replace(ranking, warnings=warnings, entrants=entrants)


def _rank_overall(
    test_sets: Sequence[PlannedTestSet],
    scored_parts: Sequence[ScoredPart],
    published: Sequence[PublishedTestSet],
) -> list[BoardRanking]:
    rankings = []
    for lineup in contents.overall_fields(test_sets, scored_parts):
        cells = {
            test_set.slug: overall.cells_of(ranking)
            for test_set in published
            for ranking in test_set.rankings
            if ranking.metric == lineup.measure.name
        }
        if table := overall.rank(lineup, test_sets[0].method, cells):
            entrants = {one: _overall_entrant(test_sets, one) for one in lineup.ranked}
            rankings.append(replace(table.ranking, entrants=entrants))
    return rankings


def _overall_entrant(test_sets: Sequence[PlannedTestSet], contender: str) -> Entrant:
    """Return who the contender is, with its team's entries for all test sets counted together."""
    own = [one for planned in test_sets for one in planned.systems if one.contender == contender]
    if own[0].baseline:
        return Entrant(team="", track="", baseline=True)
    team_entries = sum(system.team_entries or 0 for system in own)
    return Entrant(own[0].team, track="", baseline=False, team_entries=team_entries or None)
