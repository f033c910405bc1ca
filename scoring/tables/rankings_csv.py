"""Rankings as CSV. Numbers are not rounded, and every row repeats the settings behind it."""

from collections.abc import Iterator, Sequence

from scoring.inference import Ranking, RatedPair, RatedSystem
from scoring.tables.layout import write_csv

_SYSTEM_COLUMNS = ["group", "rank_best", "rank_worst", "system", "score", "ci_low", "ci_high"]
_PAIR_COLUMNS = ["a", "b", "delta", "wins", "ties", "p", "significant"]
_METHOD_COLUMNS = ["test", "unit", "units", "correction", "alpha", "resamples", "seed"]

_Cells = list[str | float]


def systems_as_csv(rankings: Sequence[Ranking]) -> str:
    """Write a row for each system of each ranking."""
    header = ["metric", *_SYSTEM_COLUMNS, "signature", *_METHOD_COLUMNS]
    with_segments = any(map(_has_gaps, rankings))
    if with_segments:
        header.append("segments")

    def rows() -> Iterator[_Cells]:
        for ranking in rankings:
            settings = _settings(ranking)
            for system in ranking.systems:
                row: _Cells = [ranking.metric, system.group, *system.rank, system.name]
                row += [system.score, *system.ci, *settings]
                if with_segments:
                    row.append(system.segments if isinstance(system, RatedSystem) else "")
                yield row

    return write_csv(header, rows())


def pairs_as_csv(rankings: Sequence[Ranking]) -> str:
    """Write a row for each pair of each ranking."""
    header = ["metric", *_PAIR_COLUMNS, "signature", *_METHOD_COLUMNS]
    with_segments = any(map(_has_gaps, rankings))
    if with_segments:
        header += ["segments", "disagrees"]

    def rows() -> Iterator[_Cells]:
        for ranking in rankings:
            settings = _settings(ranking)
            for pair in ranking.pairs:
                row: _Cells = [ranking.metric, pair.a, pair.b, pair.delta, pair.wins, pair.ties]
                row += [pair.p, pair.significant, *settings]
                if isinstance(pair, RatedPair):
                    row += [pair.segments, pair.disagrees]
                elif with_segments:
                    row += ["", ""]
                yield row

    return write_csv(header, rows())


def _has_gaps(ranking: Ranking) -> bool:
    """Say whether the systems were rated on different segments."""
    return any(isinstance(system, RatedSystem) for system in ranking.systems)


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
