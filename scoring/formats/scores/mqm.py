"""MQM as Google publishes it: a row for each error, or each segment's average."""

import math
import re
from collections import defaultdict

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.formats.scores import general
from scoring.formats.scores.collecting import FileScores, ScoreRow
from scoring.formats.scores.headings import find_roles, plain_heading
from scoring.formats.scores.rows import CellTable, grid_of, words_of_lines
from scoring.formats.scores.shapes import ScoreColumn, TableShape
from scoring.formats.streams.content import Content

_WEIGHTS = {"major": 5.0, "minor": 1.0, "neutral": 0.0, "noerror": 0.0}
_MINOR_PUNCTUATION = 0.1
_NON_TRANSLATION = 25.0
# Under this severity a row says whether the rater found an error that was planted.
_ATTENTION_TEST = "hotwtest"
_AVERAGES_HEADER = re.compile(r"\s*system +mqm_avg_score +seg_id[ \t]*[\r\n]")


def has_errors(table: CellTable) -> bool:
    header = table.header or []
    roles = find_roles(header)
    names_errors = {"category", "severity"} <= set(map(plain_heading, header))
    return names_errors and {"system", "segment"} <= roles.keys() and "score" not in roles


def read_errors(table: CellTable, file: FileScores) -> None:
    """Add up the weights of the errors that each rater found in each segment."""
    file.format, file.usual_metric = "MQM errors", "MQM"
    file.higher_is_better, file.by_people = False, True
    names = list(map(plain_heading, table.header or []))
    roles = find_roles(names)
    roles.pop("time", None)  # A later error does not replace an earlier one.
    # The two cells of an error travel as a row's score and its item type.
    roles["item_type"] = names.index("category")
    shape = TableShape(roles, [ScoreColumn(names.index("severity"))])
    file.numbering = general.numbering_of(table, shape)

    weights: dict[ScoreRow, list[float]] = defaultdict(list)
    first_lines: dict[ScoreRow, int] = {}
    for row, category in general.rows_of(table, shape):
        general.require_names(row, shape, file)
        if plain_heading(row.score) == _ATTENTION_TEST:
            file.drop(row, "of quality control")
            continue
        rating = row._replace(line=0, score="")
        weights[rating].append(_weight(row.score, category, table.content.at(row.line)))
        first_lines.setdefault(rating, row.line)
    for rating, own in weights.items():
        file.add(rating._replace(line=first_lines[rating], score=repr(math.fsum(own))))


def has_averages(content: Content) -> bool:
    return bool(_AVERAGES_HEADER.match(content.start))


def read_averages(content: Content, file: FileScores) -> None:
    """Read the averages as they are. Spaces part their cells, or a tab and a space."""
    file.format, file.usual_metric, file.by_people = "MQM averages", "mqm_avg_score", True
    table = grid_of(content, lambda: words_of_lines(content))
    general.read_table(table, TableShape({"system": 0, "segment": 2}, [ScoreColumn(1)]), file)
    file.higher_is_better = file.sum_of_scores() <= 0
    if file.higher_is_better:
        file.choices.append("the penalties are negated, so higher is better")


def _weight(severity: str, category: str, place: str) -> float:
    level, kind = plain_heading(severity), plain_heading(category)
    if kind.startswith("nontranslation"):
        return _NON_TRANSLATION
    if level == "minor" and kind.rpartition("/")[2] == "punctuation":
        return _MINOR_PUNCTUATION
    if level not in _WEIGHTS:
        raise InputError(
            f"{place}: the severity “{shown(severity, 60)}” has no weight. Those that have one "
            "are Major, Minor, Neutral and No-error."
        )
    return _WEIGHTS[level]
