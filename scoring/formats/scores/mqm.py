"""MQM as Google publishes it: a row for each error, or each segment's average."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from operator import attrgetter

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.formats.scores import general
from scoring.formats.scores.appraise import CONTROL_ITEMS
from scoring.formats.scores.cells import is_number
from scoring.formats.scores.collecting import FileScores, RawScore, within_limits
from scoring.formats.scores.guessing import roles_in
from scoring.formats.scores.headings import find_roles, plain_heading
from scoring.formats.scores.rows import CellRow, CellTable, numbered_lines
from scoring.formats.scores.shapes import ScoreColumn, TableShape
from scoring.formats.streams.content import Content

_WEIGHTS = {"major": 5.0, "minor": 1.0, "neutral": 0.0, "noerror": 0.0}
_MINOR_PUNCTUATION = 0.1
_NON_TRANSLATION = 25.0
# Under this severity a row says whether the rater found an error that was planted.
_ATTENTION_TEST = "hotwtest"
_WHAT_IS_RATED = attrgetter("system", "segment", "document", "domain", "metric", "pair", "rater")
_AVERAGES_COLUMNS = ["system", "mqm_avg_score", "seg_id"]
_AVERAGES_HEADER = re.compile(r"(?i)(?<![^\r\n])system +mqm_avg_score +seg_id[ \t]*+[\r\n]")


def has_errors(table: CellTable) -> bool:
    """Return whether the table has a column of severities in words, and none of scores."""
    names = list(map(plain_heading, table.header or []))
    if "severity" not in names or "score" in find_roles(names):
        return False
    severities = set(map(plain_heading, table.first_cells(names.index("severity"))))
    if "category" in names:
        return not any(map(is_number, severities))
    return not severities.isdisjoint(_WEIGHTS)


def read_errors(table: CellTable, file: FileScores) -> None:
    """Add up the weights of the errors that each rater found in each segment."""
    file.format, file.usual_metric = "MQM errors", "MQM"
    file.higher_is_better, file.by_people = False, True
    shape = _shape_of_errors(table)
    file.numbering = general.numbering_of(table, shape)

    # Each rating has its first row, and the weights of all its rows.
    ratings: dict[object, tuple[RawScore, list[float]]] = {}
    for row in within_limits(general.rows_of(table, shape), table.content):
        general.require_names(row, shape, file)
        if plain_heading(row.score) == _ATTENTION_TEST:
            file.drop(row, CONTROL_ITEMS)
            continue
        _first, weights = ratings.setdefault(_WHAT_IS_RATED(row), (row, []))
        weights.append(_weight(row.score, row.item_type, table.content.at(row.line)))
    for first, weights in ratings.values():
        file.add(replace(first, score=repr(math.fsum(weights)), item_type=""))
    if all(any(weights) for _first, weights in ratings.values()):
        file.warnings.append(
            f"{table.content.label} has no segment without an error. A segment without a row "
            "counts as not rated, so give each faultless one a row with the severity No-error."
        )


def _shape_of_errors(table: CellTable) -> TableShape:
    names = list(map(plain_heading, table.header or []))
    roles = roles_in(table)
    needed = ("system", "segment", "category")
    if lacking := [name for name in needed if name not in roles and name not in names]:
        raise InputError(
            f"{table.content.label} has MQM errors, but no column called {lacking[0]}. Add one."
        )
    roles.pop("time", None)  # A later error does not replace an earlier one.
    # The two cells of an error travel as a row's score and its item type.
    roles["item_type"] = names.index("category")
    return TableShape(roles, [ScoreColumn(names.index("severity"))])


def has_averages(content: Content) -> bool:
    return bool(_AVERAGES_HEADER.search(content.start))


def read_averages(content: Content, file: FileScores) -> None:
    """Read the averages as they are. Spaces part their cells, or a tab and a space."""
    file.format, file.usual_metric, file.by_people = "MQM averages", "mqm_avg_score", True
    table = CellTable(content, _AVERAGES_COLUMNS, lambda: _rows_of_averages(content))
    general.read_table(table, TableShape({"system": 0, "segment": 2}, [ScoreColumn(1)]), file)
    file.higher_is_better = file.sum_of_scores() <= 0
    if file.higher_is_better:
        file.choices.append("the penalties are negated, so higher is better")


def _rows_of_averages(content: Content) -> Iterator[CellRow]:
    """Yield the rows below the header. A system's name may have spaces."""
    is_below_header = False
    for line, text in numbered_lines(content):
        if text.lower().split() == _AVERAGES_COLUMNS:
            is_below_header = True
        elif is_below_header and text.strip():
            yield line, text.strip().rsplit(maxsplit=2)


def _weight(severity: str, category: str, place: str) -> float:
    level, kind = plain_heading(severity), plain_heading(category)
    if kind.startswith("nontranslation"):
        return _NON_TRANSLATION
    if level == "minor" and kind.rpartition("/")[2] == "punctuation":
        return _MINOR_PUNCTUATION
    if level not in _WEIGHTS:
        raise InputError(
            f"{place}: the severity “{shown(severity, 60)}” has no agreed weight. Change it to "
            "Major, Minor, Neutral or No-error, or add up your own weights and give a table of "
            "system, segment and score."
        )
    return _WEIGHTS[level]
