"""The overall job, which stores a table for each phase, part, metric and filter of a task.

A table takes its cells from the stored rankings of the test sets. Their fingerprints tell whether
it must be built again, so a table that is up to date costs no query of its own.
"""

import time
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import NamedTuple

from leaderboard.evaluation import kinds
from leaderboard.evaluation.board_ranking import fingerprint
from leaderboard.evaluation.overall import lineups, means, stored
from leaderboard.evaluation.overall.contenders import Contender
from leaderboard.evaluation.overall.lineups import EnteredTestSet, Lineup
from leaderboard.evaluation.overall.roster import Contenders, Roster
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Job, OverallRanking, Phase, Task, TestSetRanking
from leaderboard.rules import entries, splits
from scoring.errors import InputError
from scoring.inference.overall import OverallCell

# After this long the job stores what it has, and lets others run before it goes on.
TURN_SECONDS = 2.0


class _StoredRow(NamedTuple):
    pk: int
    fingerprint: str


class _Place(NamedTuple):
    """What a row of `OverallRanking` is known by."""

    phase_id: int
    segments: str
    metric: str
    systems: str


@dataclass(frozen=True)
class _WantedTable:
    place: _Place
    roster: Roster
    test_sets: list[EnteredTestSet]
    contenders: Contenders
    inputs: str  # a digest of all but the test sets' own rankings
    own_fingerprints: list[str]  # of those rankings

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.inputs, self.place.metric, sorted(self.own_fingerprints))


def rebuild(task_id: int, progress: Progress) -> Store:
    """Rank again whatever has changed, and delete the tables that no longer apply."""
    task = Task.objects.get(pk=task_id)
    shown_ids = list(task.test_sets.values_list("pk", flat=True))
    rows = OverallRanking.objects.filter(phase__task=task)
    found = rows.values_list("pk", "fingerprint", *_Place._fields)
    stored_rows = {_Place(*place): _StoredRow(pk, digest) for pk, digest, *place in found}
    wanted = {one.place: one for phase in task.phases.all() for one in _wanted_tables(phase)}

    def stored_row(table: _WantedTable) -> _StoredRow:
        return stored_rows.get(table.place, _StoredRow(0, ""))

    changed = [one for one in wanted.values() if one.fingerprint != stored_row(one).fingerprint]
    # Those that were stored longest ago go first, so that no table waits for ever.
    changed.sort(key=lambda table: stored_row(table).pk)
    new_rows, is_finished = _build_for_one_turn(changed)
    outdated = [row.pk for at, row in stored_rows.items() if at in new_rows or at not in wanted]

    def store() -> None:
        if task.test_sets.filter(pk__in=shown_ids).count() < len(shown_ids):
            return  # One was hidden or deleted meanwhile, and that has asked for another run.
        rows.filter(pk__in=outdated).delete()
        OverallRanking.objects.bulk_create(filter(None, new_rows.values()), batch_size=10)
        if not is_finished:
            queue.request(Job.Kind.OVERALL, task_id)

    return store


def _build_for_one_turn(
    changed: list[_WantedTable],
) -> tuple[dict[_Place, OverallRanking | None], bool]:
    """Return the new row of each place that was seen to, and whether those are all of them."""
    turn_ends = time.monotonic() + TURN_SECONDS
    new_rows: dict[_Place, OverallRanking | None] = {}
    # Filters that admit the same entries have the same fingerprint, and share one table.
    built: dict[str, OverallRanking | None] = {}
    for table in changed:
        if table.fingerprint not in built:
            if any(built.values()) and time.monotonic() > turn_ends:
                return new_rows, False
            own = _own_rankings(table)
            if _have_yet_to_follow(own, table):
                continue  # The job that ranks them again will ask for another run.
            try:
                built[table.fingerprint] = _build(table, own)
            except InputError:
                if _may_be_uninstalled(table):
                    continue  # A plug-in that is gone keeps its last table.
                raise
        twin = built[table.fingerprint]
        new_rows[table.place] = twin and OverallRanking(
            **table.place._asdict(),
            summary=twin.summary,
            pairs=twin.pairs,
            fingerprint=twin.fingerprint,
        )
    return new_rows, True


def _wanted_tables(phase: Phase) -> Iterator[_WantedTable]:
    roster = Roster.of(phase)
    versions = [test_set.shown_version for test_set in roster.test_sets]
    own = TestSetRanking.objects.filter(version__in=versions)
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
                EnteredTestSet(
                    scored_part,
                    rows.entry_ids[scored_part.version.test_set_id],
                    rated_only=roster.rated_only,
                )
                for scored_part in scored_parts
            ]
            inputs = fingerprint(settings, vars(rows))
            for metric in lineups.metrics_of(test_sets):
                place = _Place(phase.pk, part, metric, filter_key)
                of_cells = own_fingerprints.get(place, [])
                yield _WantedTable(place, roster, test_sets, rows, inputs, of_cells)


def _build(wanted: _WantedTable, own: Mapping[str, TestSetRanking]) -> OverallRanking | None:
    """Return an unsaved row with the table's summary and pairs, or None if there is no table."""
    cells = {slug: _cells(ranking) for slug, ranking in own.items()}
    lineup = lineups.line_up(
        wanted.test_sets,
        wanted.place.metric,
        wanted.contenders.names,
        wanted.roster.phase.missing_counts_as_worst,
        lambda entered, _: cells.get(entered.test_set.slug, {}),
    )
    if lineup is None:
        return None
    methods = {leg.test_set.slug: leg.test_set.method for leg in lineup.legs}
    table = means.rank(lineup, methods, cells, wanted.roster.received_at)
    if table is None:
        return None
    # A ranking may have changed since, and could change back before the next run.
    as_read = replace(wanted, own_fingerprints=[ranking.fingerprint for ranking in own.values()])
    row = OverallRanking(fingerprint=as_read.fingerprint)
    table = replace(table, ranking=replace(table.ranking, is_primary=_which_are_primary(lineup)))
    stored.write_to(row, table, lineup, wanted.contenders.after_results)
    return row


def _which_are_primary(lineup: Lineup) -> dict[str, bool]:
    """Tell it for each contender, unless all are primary, as in the official table."""
    is_primary = {one: Contender.of_id(one).is_official for one in lineup.names}
    return {} if all(is_primary.values()) else is_primary


def _own_rankings(wanted: _WantedTable) -> dict[str, TestSetRanking]:
    """Return each test set's own ranking under the table's filter, by its slug."""
    place = wanted.place
    slug_of = {one.scored_part.version.pk: one.test_set.slug for one in wanted.test_sets}
    rows = TestSetRanking.objects.filter(
        version__in=slug_of, segments=place.segments, metric=place.metric, systems=place.systems
    )
    return {slug_of[row.version_id]: row for row in rows.defer("pairs")}


def _have_yet_to_follow(own: Mapping[str, TestSetRanking], wanted: _WantedTable) -> bool:
    """Return whether any of these rankings is of scores that have changed since.

    A table would then take its cells from the old scores, and its means from the new ones.
    """
    return any(
        own[one.test_set.slug].summary["signature"]
        != kinds.kind_of(measure).signature_in(one.scored_part.version)
        for one in wanted.test_sets
        for measure in one.scored_part.version.measures
        if measure.name == wanted.place.metric and one.test_set.slug in own
    )


def _cells(row: TestSetRanking) -> means.Cells:
    """Return what `means.cells_of` does, without the cost of reading the whole ranking."""
    return {
        int(one["id"]): OverallCell(one["score"], unbeaten=one["rank"][0] == 1)
        for one in row.summary["systems"]
    }


def _may_be_uninstalled(wanted: _WantedTable) -> bool:
    return any(
        kinds.kind_of(measure).may_be_uninstalled()
        for one in wanted.test_sets
        for measure in one.scored_part.version.measures
        if measure.name == wanted.place.metric
    )
