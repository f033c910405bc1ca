"""Systems' scores side by side, for the whole test set or segment by segment."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from scoring.tables.layout import write_csv, write_json, write_tables
from scoring.tables.table import Table
from scoring.wording import decimals


@dataclass(frozen=True)
class ReportedMetric:
    """What a table of scores says about one of its metrics."""

    label: str
    higher_is_better: bool
    signature: str
    segment_signature: str = ""  # It is needed only in a report by segment.


@dataclass(frozen=True)
class SystemScores:
    """One system's results. Each mapping has the names of the metrics as its keys."""

    name: str
    scores: dict[str, float]
    details: dict[str, dict[str, float]]
    segment_scores: dict[str, list[float]]  # It is empty unless the report is by segment.


@dataclass(frozen=True)
class ScoreReport:
    """All that `deadheat score` prints."""

    metrics: dict[str, ReportedMetric]  # by name, in the order of the columns
    systems: list[SystemScores]
    segments: list[int] | None = None  # the number of each segment, in a report by segment

    @property
    def by_segment(self) -> bool:
        return self.segments is not None

    def as_dict(self) -> dict[str, Any]:
        """Return the report in the shape of the JSON of `deadheat score`."""
        metrics = self.metrics.items()
        result: dict[str, Any] = {
            "systems": [self._system_as_dict(system) for system in self.systems],
            "signatures": {name: metric.signature for name, metric in metrics},
            "metrics": {
                name: {"label": metric.label, "higher_is_better": metric.higher_is_better}
                for name, metric in metrics
            },
        }
        if self.by_segment:
            result["segments"] = self.segments
            result["segment_signatures"] = {
                name: metric.segment_signature for name, metric in metrics
            }
        return result

    def _system_as_dict(self, system: SystemScores) -> dict[str, Any]:
        result = {"name": system.name, "scores": system.scores, "details": system.details}
        if self.by_segment:
            return {**result, "segment_scores": system.segment_scores}
        return result


class _ScoreRow(NamedTuple):
    keys: list[str]  # the system's name and, in a report by segment, the segment's number
    scores: list[float]  # one for each metric


def format_scores(report: ScoreReport, format: str, *, columns: int = 100) -> str:
    """Write the report in one of the `FORMATS`. `columns` is the width of the terminal."""
    if format == "json":
        return write_json(report.as_dict())
    if format == "csv":
        return _as_csv(report)
    return write_tables([_as_table(report)], format, columns)


def _as_csv(report: ScoreReport) -> str:
    signature_columns = [f"{name}_signature" for name in report.metrics]
    header = [*_key_columns(report), *report.metrics, *signature_columns]
    signatures = _signatures(report)
    return write_csv(header, ([*row.keys, *row.scores, *signatures] for row in _rows(report)))


def _as_table(report: ScoreReport) -> Table:
    metrics = report.metrics.values()
    key_columns = [column.capitalize() for column in _key_columns(report)]
    header = [*key_columns, *(metric.label for metric in metrics)]
    rows = _rows(report)
    places = [decimals(row.scores[column] for row in rows) for column in range(len(metrics))]
    cells = []
    for row in rows:
        scores = [f"{score:.{digits}f}" for score, digits in zip(row.scores, places, strict=True)]
        cells.append([*row.keys, *scores])
    return Table(
        title="",
        header=header,
        align="l" + "r" * (len(header) - 1),
        rows=cells,
        signatures=_signatures(report),
        notes=[
            f"For {metric.label}, lower is better."
            for metric in metrics
            if not metric.higher_is_better
        ],
    )


def _key_columns(report: ScoreReport) -> list[str]:
    return ["system", "segment"] if report.by_segment else ["system"]


def _signatures(report: ScoreReport) -> list[str]:
    if report.by_segment:
        return [metric.segment_signature for metric in report.metrics.values()]
    return [metric.signature for metric in report.metrics.values()]


def _rows(report: ScoreReport) -> list[_ScoreRow]:
    """Return a row for each system, or one for each segment of each system."""
    rows = []
    for system in report.systems:
        if report.segments is None:
            rows.append(_ScoreRow([system.name], [system.scores[name] for name in report.metrics]))
            continue
        columns = [system.segment_scores[name] for name in report.metrics]
        for number, *scores in zip(report.segments, *columns, strict=True):
            rows.append(_ScoreRow([system.name, str(number)], scores))
    return rows
