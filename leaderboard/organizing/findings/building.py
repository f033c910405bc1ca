"""The job that computes published findings from their plan."""

from collections.abc import Mapping
from dataclasses import asdict, replace

from leaderboard.evaluation.board_ranking import BoardRanking, Entrant
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.resegmenting import signatures
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Archive, Publication, Version
from leaderboard.models.plans import PlannedTestSet
from leaderboard.organizing.findings import archive, contents, human_ratings, planning, scripts
from leaderboard.organizing.findings.contents import Coverage
from leaderboard.organizing.findings.overall_tables import OverallRanker
from leaderboard.organizing.findings.reproduction import Reproduction
from leaderboard.organizing.findings.results import FindingsResults, PublishedTestSet
from leaderboard.results import caveats
from leaderboard.rules import emails
from scoring.errors import InputError
from scoring.inference import Entry
from scoring.inference.pairs import PairList

# The rankings take about these shares of the job, and writing the download the rest.
_TEST_SETS_SHARE, _OVERALL_SHARE = 0.4, 0.4


def build(publication_id: int, progress: Progress) -> Store:
    publication = Publication.objects.get(pk=publication_id, results__isnull=True)
    plan = publication.plan
    scored_parts = [
        ScoredPart(_as_planned(planned), plan.part, plan.percent, planned.split)
        for planned in plan.test_sets
    ]
    test_sets, reproductions = [], []
    for planned, scored_part in zip(plan.test_sets, scored_parts, strict=True):
        if scored_part.size == 0:
            raise InputError(f"The {plan.part} part of {planned.title} has no segment.")
        reproduction = Reproduction(planned, scored_part, contents.coverage(planned, scored_part))
        reproductions.append(reproduction)
        test_sets.append(_rank_test_set(reproduction))
        progress(_TEST_SETS_SHARE * len(test_sets) / len(plan.test_sets))
    ranker = OverallRanker(plan, reproductions, test_sets)
    tracks, overall, overall_reproductions = ["", *plan.tracks], [], {}
    for track in tracks:
        published, overall_reproductions[track] = ranker.rank(track)
        overall.append(published)
        progress(_TEST_SETS_SHARE + _OVERALL_SHARE * len(overall) / len(tracks))
    results = FindingsResults(test_sets, overall[0], overall[1:])
    download = archive.write(publication, results, reproductions, overall_reproductions)
    for planned in plan.test_sets:
        _as_planned(planned)  # This refuses if scores have changed while they were ranked.

    def store() -> None:
        Publication.objects.filter(pk=publication_id).update(results=results.to_json())
        Archive.objects.create(publication=publication, content=download)
        emails.findings_published(publication)

    return store


def _as_planned(planned: PlannedTestSet) -> Version:
    """Return the version with the measures and the method of the plan, and never save that.

    Refuse if the planned systems' scores are no longer those of the preview.
    """
    version = Version.objects.get(pk=planned.version)
    version.test_set.method_options = asdict(planned.method)
    if planned.measures:
        version.metrics = [one for one in version.metrics if one["name"] in planned.measures]
    has_lost_a_measure = len(version.metrics) < len(planned.measures)
    if has_lost_a_measure or planning.revisions_of(version, planned.systems) != planned.revisions:
        raise InputError(
            f"The scores of {planned.title} have changed since the preview of these findings, so "
            "they would hold something else. Publish them again."
        )
    return version


def _rank_test_set(files: Reproduction) -> PublishedTestSet:
    planned = files.planned
    if lacking := contents.lacking(files.coverages, files.scored_part):
        # Publishing waits for every score, but a plan from an early release can lack some.
        raise InputError(
            f"“{lacking[0].name}” has no scores for version {planned.version_number} of "
            f"{planned.title}, so these findings would lack it. Publish them again."
        )
    rankings = [_rank(files, coverage) for coverage in files.coverages]
    command = scripts.command_for(files)
    return PublishedTestSet(planned.slug, planned.title, planned.version_number, rankings, command)


def _rank(files: Reproduction, coverage: Coverage) -> BoardRanking:
    """Rank the planned systems by one measure, and warn of those that it has no scores for."""
    measure, scored, scored_part = coverage.measure, coverage.scored, files.scored_part
    kind = kind_of(measure)
    statistics = kind.statistics(scored_part, only=coverage.scored_ids)
    # Names order equal scores, so the systems are ranked under those that a command will see.
    field = [Entry(str(one.id), files.system_names[one.id], statistics[one.id]) for one in scored]
    ranking = kind.rank(scored_part, field, files.planned.method)
    ranking = _renamed(ranking, {str(system.id): system.name for system in scored})
    unscored = [system.name for system in coverage.unscored]
    warnings = [
        *ranking.warnings,
        *caveats.about_a_tie_break(measure, [one.measure for one in files.coverages if one.scored]),
        *human_ratings.about_left_out(measure, scored_part.version.test_set),
        *signatures.warnings(scored_part.version, measure, coverage.scored_ids),
        *caveats.not_scored(ranking, unscored),
    ]
    entrants = {
        str(one.id): Entrant(
            one.team, one.track, one.baseline, one.team_entries, rated_only=one.rated_only
        )
        for one in scored
    }
    ranked = {one.measure.name: one.scored_ids for one in files.coverages}
    signature = kind.signature_to_publish(scored_part, ranked)
    return replace(ranking, signature=signature, warnings=warnings, entrants=entrants)


def _renamed(ranking: BoardRanking, names: Mapping[str, str]) -> BoardRanking:
    systems = [replace(system, name=names[system.id]) for system in ranking.systems]
    return replace(ranking, systems=systems, pairs=PairList.of(ranking.pairs, systems))
