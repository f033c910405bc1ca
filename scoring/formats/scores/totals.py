"""The rows of totals and means that people add to a table of scores."""

import math
import re
from collections.abc import Sequence

from scoring.formats.scores.cells import is_number, is_whole_number
from scoring.formats.scores.collecting import ScoreRow

_TOTAL = re.compile(r"(?i)((grand|sub) ?)?(totals?|sum|mean|average|avg|overall|median)[:.]?")


def is_total(name: str) -> bool:
    return bool(_TOTAL.fullmatch(name))


def lines_of_totals(rows: Sequence[ScoreRow]) -> set[int]:
    """Return the lines that sum up others. A real system or segment may be called Total too."""
    names = {row.system for row in rows} | {row.segment for row in rows}
    total_names = set(filter(is_total, names))
    if not total_names:
        return set()
    suspects = [row for row in rows if row.system in total_names or row.segment in total_names]
    suspect_lines = {row.line for row in suspects}
    others = [row for row in rows if row.line not in suspect_lines]
    if not others:
        return set()
    labels = {row.segment for row in others}
    are_numbered = all(map(is_whole_number, labels))
    found = {
        row.line
        for row in suspects
        if (row.segment in total_names and (are_numbered or not row.system))
        or (row.system in total_names and not row.segment and "" not in labels)
    }
    for name in total_names:
        own = [row for row in suspects if row.system == name]
        is_one_last_line = len({row.line for row in own}) == 1 and own[0].line > others[-1].line
        if is_one_last_line and _sums_up(own[0], others, labels):
            found.add(own[0].line)
    return found


def _sums_up(row: ScoreRow, others: Sequence[ScoreRow], labels: set[str]) -> bool:
    """Return whether a row has no segment's label, or the sum or the mean of the scores above."""
    if not row.segment or (row.segment not in labels and not is_whole_number(row.segment)):
        return True
    texts = [one.score for one in others if one.metric == row.metric and is_number(one.score)]
    if not texts or not is_number(row.score):
        return False
    total = sum(map(_roughly, texts))
    stated = _roughly(row.score)
    return any(math.isclose(stated, value, rel_tol=0.006) for value in (total, total / len(texts)))


def _roughly(text: str) -> float:
    return float(text.replace("−", "-").replace(",", "."))
