"""Writing statistics as a long table, which reads back to the very same numbers."""

import csv
import io
from collections.abc import Mapping
from decimal import Context, Decimal

from scoring.formats.scores.cells import parse_score
from scoring.formats.scores.model import ScoreTable

# With this many digits, a mean times its count always rounds to the sum that it came from.
_ENOUGH_DIGITS = Context(prec=21)


def write_scores(tables: Mapping[str, ScoreTable], *, metric: str = "") -> str:
    """Return CSV with a row for each system and each segment that it has a score for.

    Segments are numbered from 1. Where any stands for several paragraphs, a column says for how
    many, and the score is their mean. With `metric`, a column names it.
    """
    has_counts = any((table[:, 1] > 1).any() for table in tables.values())
    header = ["system", "segment", "score"]
    if has_counts:
        header.append("paragraphs")
    if metric:
        header.append("metric")
    text = io.StringIO()
    writer = csv.DictWriter(text, header, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for system, table in tables.items():
        writer.writerows(
            {
                "system": system,
                "segment": number,
                "score": _mean(total, int(count)),
                "paragraphs": int(count),
                "metric": metric,
            }
            for number, (total, count) in enumerate(table.tolist(), 1)
            if count
        )
    return text.getvalue()


def _mean(total: float, count: int) -> str:
    shortest = repr(total / count)
    if parse_score(shortest, count) == total:
        return shortest
    return str(_ENOUGH_DIGITS.divide(Decimal(total), count))
