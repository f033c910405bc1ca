"""WMT25's automatic scores: a file for each system, and a record for each document.

A record has a list for each metric, with a score for each paragraph. Higher is better in all.
"""

import re
from collections.abc import Iterator
from typing import Any

from scoring.errors import InputError
from scoring.formats.scores.collecting import FileScores, ScoreRow
from scoring.formats.scores.document_ids import wmt25_id
from scoring.formats.scores.json_values import as_cell, values_of_lines, whole_value
from scoring.formats.scores.model import Numbering
from scoring.formats.scores.pairs import parse_pair
from scoring.formats.streams.content import Content

_START = re.compile(r'[\s\[]*+\{[^{}]*"metric_scores"\s*:\s*\{')


def recognizes(content: Content) -> bool:
    return bool(_START.match(content.start))


def read(content: Content, file: FileScores) -> None:
    file.format, file.higher_is_better = "WMT25's scores", True
    file.numbering = Numbering(by_position=True, restarts=True)
    for line, record in _records(content):
        if not _is_record(record):
            raise InputError(
                f"{content.at(line)}: a record needs “document_id”, and “metric_scores” with a "
                "list of scores for each metric."
            )
        pair_text, domain = as_cell(record.get("language_pair")), as_cell(record.get("domain"))
        document = wmt25_id(pair_text, domain, as_cell(record["document_id"]))
        system, pair = as_cell(record.get("system")), parse_pair(pair_text)
        for name, scores in record["metric_scores"].items():
            metric = as_cell(name)
            for number, score in enumerate(scores or [], 1):
                file.add(
                    ScoreRow(
                        line, as_cell(score), system, str(number), document, domain, metric, pair
                    )
                )


def _records(content: Content) -> Iterator[tuple[int, Any]]:
    if not content.start.lstrip().startswith("["):
        return values_of_lines(content)
    content.unit = "record"
    return enumerate(whole_value(content), 1)


def _is_record(record: Any) -> bool:
    if not isinstance(record, dict) or not isinstance(record.get("document_id"), str):
        return False
    by_metric = record.get("metric_scores")
    return isinstance(by_metric, dict) and all(
        isinstance(scores, list | None) for scores in by_metric.values()
    )
