"""Rankings as CSV. Numbers are not rounded, and every row repeats the settings behind it.

Programs read these files, so a new column goes at the end.
"""

from collections.abc import Iterable, Iterator, Sequence

from scoring.inference import RankedSystem, Ranking, RatedSystem
from scoring.inference.overall import LeftOutSystem, OverallTable
from scoring.inference.pairs import PairList
from scoring.inference.part_scores import parts_of
from scoring.presentation.bars import Bars
from scoring.presentation.context import Context
from scoring.tables.layout import csv_lines, write_csv

_SYSTEM_COLUMNS = ["group", "rank_best", "rank_worst", "system", "score", "ci_low", "ci_high"]
_PAIR_COLUMNS = ["a", "b", "delta", "wins", "ties", "p", "significant"]
_METHOD_COLUMNS = ["test", "unit", "units", "correction", "alpha", "resamples", "seed"]
_TIE_COLUMNS = ["unbeaten", "tied"]
_OVERALL_COLUMNS = ["left_out", "lacks", "unbeaten_in"]
# Only a site's downloads have these.
_CREDIT_COLUMNS = ["id", "team", "track", "contrastive", "baseline", "derived", "team_entries"]
_SCOPE_COLUMNS = ["filter", "part", "version"]

_Cells = list[str | float]


def systems_as_csv(rankings: Sequence[Ranking], context: Context) -> str:
    """Write a row for each system of each ranking. A combined one adds its parts' scores."""
    with_segments = any(map(_has_gaps, rankings))
    part_names = list(dict.fromkeys(part.metric for one in rankings for part in parts_of(one)))
    header = [*_system_header(context, with_segments), *(f"score_{name}" for name in part_names)]

    def rows() -> Iterator[_Cells]:
        for ranking in rankings:
            by_part = {part.metric: part.scores for part in parts_of(ranking)}
            starts = _system_rows(ranking, context, with_segments)
            for system, start in zip(ranking.systems, starts, strict=True):
                yield [*start, *(by_part.get(name, {}).get(system.id, "") for name in part_names)]

    return _write(rankings, header, rows())


def overall_as_csv(tables: Sequence[OverallTable[Ranking]], context: Context) -> str:
    """Write each table as a ranking with more columns. Those left out have no rank and no mean."""
    slugs = list(dict.fromkeys(column.slug for table in tables for column in table.columns))
    header = _system_header(context, with_segments=False)
    if context.scope:
        header += ["full_name", "system_names"]
    header += [*_OVERALL_COLUMNS, *(f"score_{slug}" for slug in slugs)]

    def rows() -> Iterator[_Cells]:
        for table in tables:
            ranking = table.ranking
            starts = _system_rows(ranking, context, with_segments=False)
            for system, start in zip(ranking.systems, starts, strict=True):
                yield [*start, *_overall_cells(table, system, slugs, context)]
            for unranked in table.left_out:
                start = _left_out_row(ranking, unranked, context)
                yield [*start, *_overall_cells(table, unranked, slugs, context)]

    return _write([table.ranking for table in tables], header, rows())


def _write(rankings: Sequence[Ranking], header: list[str], rows: Iterable[_Cells]) -> str:
    """Write rows that start with their metric. If any is by domain, a last column says so."""
    average_of: dict[object, str] = {one.metric: one.method.average for one in rankings}
    if not _is_any_by_domain(rankings):
        return write_csv(header, rows)
    return write_csv([*header, "average"], ([*row, average_of[row[0]]] for row in rows))


def _is_any_by_domain(rankings: Sequence[Ranking]) -> bool:
    return any(ranking.method.average == "domains" for ranking in rankings)


def _overall_cells(
    table: OverallTable[Ranking],
    system: RankedSystem | LeftOutSystem,
    slugs: Sequence[str],
    context: Context,
) -> _Cells:
    credit = context.credit(system)
    names = [credit.full_name, " | ".join(credit.system_names)] if context.scope else []
    own = list(zip(table.columns, table.cells[system.id], strict=True))
    lacks = " ".join(column.slug for column, cell in own if cell.missing)
    unbeaten_in = " ".join(column.slug for column, cell in own if cell.unbeaten)
    scores = {column.slug: cell.score for column, cell in own if cell.score is not None}
    is_left_out = isinstance(system, LeftOutSystem)
    return [*names, is_left_out, lacks, unbeaten_in, *(scores.get(slug, "") for slug in slugs)]


def _system_header(context: Context, with_segments: bool) -> list[str]:
    header = ["metric", *_SYSTEM_COLUMNS, "signature", *_METHOD_COLUMNS]
    if with_segments:
        header.append("segments")
    header += _TIE_COLUMNS
    if context.scope:
        header += [
            *_CREDIT_COLUMNS,
            *_SCOPE_COLUMNS,
            "notes",
            "after_results",
            *context.more_columns,
        ]
    return header


def _system_rows(ranking: Ranking, context: Context, with_segments: bool) -> Iterator[_Cells]:
    settings = _settings(ranking)
    for system, bars in zip(ranking.systems, Bars.of(ranking).by_row, strict=True):
        row: _Cells = [ranking.metric, system.group, *system.rank, system.name]
        row += [system.score, *system.ci, *settings]
        if with_segments:
            row.append(system.segments if isinstance(system, RatedSystem) else "")
        row += [system.unbeaten, " ".join(bar.letter for bar in bars)]
        yield [*row, *_from_the_site(system, context)]


def _left_out_row(ranking: Ranking, system: LeftOutSystem, context: Context) -> _Cells:
    row: _Cells = [ranking.metric]
    row += [system.name if column == "system" else "" for column in _SYSTEM_COLUMNS]
    row += [*_settings(ranking), False, ""]
    return [*row, *_from_the_site(system, context)]


def pairs_as_csv(rankings: Sequence[Ranking], context: Context) -> Iterator[str]:
    """Yield the header and then a row for each pair of each ranking, some rows at a time."""
    header = ["metric", *_PAIR_COLUMNS, "signature", *_METHOD_COLUMNS]
    with_segments = any(map(_has_gaps, rankings))
    if with_segments:
        header += ["segments", "disagrees"]
    if context.scope:
        header += [f"{side}_{column}" for side in "ab" for column in _CREDIT_COLUMNS]
        header += _SCOPE_COLUMNS
    by_domain = _is_any_by_domain(rankings)
    yield csv_lines([[*header, "average"] if by_domain else header])
    for ranking in rankings:
        ending = [*_scope(context), ranking.method.average] if by_domain else _scope(context)
        yield from _pair_rows(ranking, context, with_segments, ending)


def _pair_rows(
    ranking: Ranking, context: Context, with_segments: bool, ending: _Cells
) -> Iterator[str]:
    """Yield the rows of one ranking. Each text is escaped once, however many pairs repeat it."""
    pairs = PairList.of(ranking.pairs, ranking.systems)
    metric = _after_commas([ranking.metric]).removeprefix(",")
    names = [_after_commas([system.name]) for system in ranking.systems]
    credits = [_after_commas(_credit(system, context)) for system in ranking.systems]
    settings, end = _after_commas(_settings(ranking)), _after_commas(ending)
    no_segments = ",," if with_segments else ""
    for block in pairs.blocks():
        yield "".join(
            f"{metric}{names[a]}{names[b]},{delta},{wins},{ties},{p},{significant}{settings}"
            f"{',{},{}'.format(*rated) if rated else no_segments}{credits[a]}{credits[b]}{end}\n"
            for a, b, delta, wins, ties, p, significant, *rated in block.tolist()
        )


def _after_commas(cells: _Cells) -> str:
    """Return the cells as they stand within a row, each with a comma before it."""
    return csv_lines([["", *cells]]).removesuffix("\n") if cells else ""


def _has_gaps(ranking: Ranking) -> bool:
    """Say whether the systems were rated on different segments."""
    return any(isinstance(system, RatedSystem) for system in ranking.systems)


def _credit(system: RankedSystem | LeftOutSystem, context: Context) -> _Cells:
    if context.scope is None:
        return []
    credit = context.credit(system)
    kind: _Cells = [credit.contrastive, credit.baseline, credit.derived]
    return [system.id, credit.team, credit.track, *kind, credit.team_entries or ""]


def _scope(context: Context) -> _Cells:
    scope = context.scope
    return [scope.filter, scope.part, scope.version] if scope else []


def _from_the_site(system: RankedSystem | LeftOutSystem, context: Context) -> _Cells:
    if context.scope is None:
        return []
    notes, after_results = " ".join(context.notes), context.credit(system).after_results
    more = [cells.get(system.id, "") for cells in context.more_columns.values()]
    return [*_credit(system, context), *_scope(context), notes, after_results, *more]


def _settings(ranking: Ranking) -> _Cells:
    method = ranking.method
    return [
        ranking.signature,
        method.test,
        method.unit,
        ranking.units,
        method.correction,
        method.alpha,
        method.resamples,
        method.seed,
    ]
