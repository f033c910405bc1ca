"""What MetricX writes: each record that it was given, with a penalty added as `prediction`."""

from scoring.formats.scores import general
from scoring.formats.scores.cells import is_number
from scoring.formats.scores.collecting import FileScores
from scoring.formats.scores.guessing import roles_in
from scoring.formats.scores.rows import CellTable
from scoring.formats.scores.shapes import ScoreColumn, TableShape, describe_columns


def recognizes(table: CellTable) -> bool:
    header = table.header or []
    if not table.has_records or not {"hypothesis", "prediction"} <= set(header):
        return False
    return any(map(is_number, table.first_cells(header.index("prediction"))))


def read(table: CellTable, file: FileScores) -> None:
    header = table.header or []
    roles = roles_in(table)
    # Any other score was in the input, and these roles belong to that one.
    for role in ("score", "metric", "rater", "time"):
        roles.pop(role, None)
    scores = [ScoreColumn(header.index("prediction"))]
    file.format, file.usual_metric = "MetricX's output", "MetricX"
    shape = TableShape(roles, scores, describe_columns(header, roles, scores))
    general.read_table(table, shape, file)
    file.higher_is_better = file.sum_of_scores() < 0
