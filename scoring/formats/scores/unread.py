"""Noticing that a column which is not read tells apart scores that are averaged."""

from itertools import islice

from scoring.formats.common.messages import listed, shown
from scoring.formats.scores.cells import is_number, is_whole_number
from scoring.formats.scores.collecting import FileScores
from scoring.formats.scores.headings import is_unnamed, may_name_scores, plain_heading
from scoring.formats.scores.rows import CellTable
from scoring.formats.scores.shapes import TableShape

_ROWS_SEARCHED = 250_000
_REMARKS = ("comment", "comments", "note", "notes", "remark", "remarks")


def doubt_about_repeats(table: CellTable, shape: TableShape, file: FileScores) -> str:
    """Return a warning if two rows are averaged although a column of labels tells them apart."""
    header = table.header or []
    read = {*shape.roles.values(), *(column.at for column in shape.scores)}
    unread = [at for at, name in enumerate(header) if at not in read and _may_name_labels(name)]
    if not unread or not _has_repeats(file):
        return ""
    keys = [at for role, at in shape.roles.items() if role != "time"]
    earlier: dict[tuple[str, ...], tuple[int, list[str]]] = {}
    for line, cells in islice(table.rows(), _ROWS_SEARCHED):
        cells += [""] * (len(header) - len(cells))
        labels = [cells[at] if _is_label(cells[at]) else "" for at in unread]
        first_line, first = earlier.setdefault(tuple(cells[at] for at in keys), (line, labels))
        differing = [
            f"“{shown(header[at], 60)}”"
            for at, one, other in zip(unread, first, labels, strict=True)
            if one and other and one != other
        ]
        if differing:
            return (
                f"{table.content.at(line)} is averaged with {table.content.unit} {first_line}, "
                f"though they differ in {listed(differing)}. If such a column tells scores apart, "
                "call it document, metric, language_pair or rater."
            )
    return ""


def _has_repeats(file: FileScores) -> bool:
    return any(
        len({rating.segment for rating in ratings}) < len(ratings)
        for found in file.found.values()
        for ratings in found.ratings.values()
    )


def _may_name_labels(heading: str) -> bool:
    name = plain_heading(heading)
    if is_unnamed(heading) or name in _REMARKS:
        return False
    return may_name_scores(heading) or name.endswith("id")


def _is_label(cell: str) -> bool:
    """Return whether a cell is a short name or a count, and no text or measurement."""
    return len(cell.split()) <= 2 and (is_whole_number(cell) or not is_number(cell))
