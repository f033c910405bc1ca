"""The overall job, which stores a table for each phase, part, metric and filter of a task.

A table takes its cells from the stored rankings of the test sets. Their fingerprints tell whether
it must be built again, so a table that is up to date costs no query of its own.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

from leaderboard.evaluation import kinds
from leaderboard.evaluation.board_ranking import fingerprint
from leaderboard.evaluation.overall import lineups, means, stored
from leaderboard.evaluation.overall.contenders import Contender
from leaderboard.evaluation.overall.lineups import EnteredTestSet, Lineup
from leaderboard.evaluation.overall.roster import Contenders, Roster
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import OverallRanking, Phase, Task, TestSetRanking
from leaderboard.rules import entries, splits
from scoring.errors import InputError
from scoring.inference.overall import OverallCell


class _Place(NamedTuple):
    """What a row of `OverallRanking` is known by."""

    phase_id: int
    segments: str
    metric: str
    systems: str


@dataclass(frozen=True)
class _WantedTable:
    place: _Place
    phase: Phase
    test_sets: list[EnteredTestSet]
    contenders: Contenders
    fingerprint: str


def rebuild(task_id: int, progress: Progress) -> Store:
    """Rank again whatever has changed, and delete the tables that no longer apply."""
    task = Task.objects.get(pk=task_id)
    rows = OverallRanking.objects.filter(phase__task=task)
    found = rows.values_list("pk", "fingerprint", *_Place._fields)
    outdated = {(_Place(*place), digest): pk for pk, digest, *place in found}
    wanted = [table for phase in task.phases.all() for table in _wanted_tables(phase)]
    changed = [one for one in wanted if outdated.pop((one.place, one.fingerprint), None) is None]

    new_rows, kept = [], set()
    # Filters that admit the same entries have the same fingerprint, and share one table.
    built: dict[str, OverallRanking | None] = {}
    for table in changed:
        try:
            if table.fingerprint not in built:
                built[table.fingerprint] = _build(table)
        except InputError:
            if not _may_be_uninstalled(table):
                raise
            kept.add(table.place)  # A plug-in that is gone keeps its last table.
        if twin := built.get(table.fingerprint):
            content = {"summary": twin.summary, "pairs": twin.pairs}
            new_rows.append(
                OverallRanking(**table.place._asdict(), **content, fingerprint=table.fingerprint)
            )

    def store() -> None:
        rows.filter(pk__in=[pk for (at, _), pk in outdated.items() if at not in kept]).delete()
        OverallRanking.objects.bulk_create(new_rows, batch_size=10)

    return store


def _wanted_tables(phase: Phase) -> Iterator[_WantedTable]:
    roster = Roster.of(phase)
    versions = [test_set.shown_version for test_set in roster.test_sets]
    own = TestSetRanking.objects.filter(version__in=versions).order_by("version")
    own_fingerprints: dict[_Place, list[str]] = {}
    for digest, *key in own.values_list("fingerprint", "segments", "metric", "systems"):
        own_fingerprints.setdefault(_Place(phase.pk, *key), []).append(digest)
    contenders = {among.key: roster.contenders(among) for among in entries.filters(phase.task)}
    for part in splits.parts(phase):
        scored_parts = [ScoredPart.of(version, part) for version in versions]
        settings = fingerprint(
            phase.missing_counts_as_worst,
            [scored_part.key for scored_part in scored_parts],
            [(one.slug, one.title, asdict(one.method)) for one in roster.test_sets],
        )
        for filter_key, rows in contenders.items():
            test_sets = [
                EnteredTestSet(scored_part, rows.entry_ids[scored_part.version.test_set_id])
                for scored_part in scored_parts
            ]
            inputs = fingerprint(settings, vars(rows))
            for metric in lineups.metrics_of(test_sets):
                place = _Place(phase.pk, part, metric, filter_key)
                digest = fingerprint(inputs, metric, own_fingerprints.get(place))
                yield _WantedTable(place, phase, test_sets, rows, digest)


def _build(wanted: _WantedTable) -> OverallRanking | None:
    """Return an unsaved row with the table's summary and pairs, or None if there is no table."""
    cells = _own_cells(wanted)
    lineup = lineups.line_up(
        wanted.test_sets,
        wanted.place.metric,
        wanted.contenders.names,
        wanted.phase.missing_counts_as_worst,
        lambda entered, _: cells.get(entered.test_set.slug, {}),
    )
    table = means.rank(lineup, lineup.legs[0].test_set.method, cells) if lineup else None
    if lineup is None or table is None:
        return None
    row = OverallRanking()
    table = replace(table, ranking=replace(table.ranking, is_primary=_which_are_primary(lineup)))
    stored.write_to(row, table, lineup, wanted.contenders.after_results)
    return row


def _which_are_primary(lineup: Lineup) -> dict[str, bool]:
    """Tell it for each contender, unless all are primary, as in the official table."""
    is_primary = {one: Contender.of_id(one).is_official for one in lineup.names}
    return {} if all(is_primary.values()) else is_primary


def _own_cells(wanted: _WantedTable) -> dict[str, means.Cells]:
    """Return the cells of each test set's own ranking under the table's filter, by its slug."""
    place = wanted.place
    slug_of = {one.scored_part.version.pk: one.test_set.slug for one in wanted.test_sets}
    rows = TestSetRanking.objects.filter(
        version__in=slug_of, segments=place.segments, metric=place.metric, systems=place.systems
    )
    return {
        slug_of[version_id]: {
            int(one["id"]): OverallCell(one["score"], unbeaten=one["rank"][0] == 1)
            for one in summary["systems"]
        }
        for version_id, summary in rows.values_list("version", "summary")
    }


def _may_be_uninstalled(wanted: _WantedTable) -> bool:
    return any(
        kinds.kind_of(measure).may_be_uninstalled()
        for one in wanted.test_sets
        for measure in one.scored_part.version.measures
        if measure.name == wanted.place.metric
    )
