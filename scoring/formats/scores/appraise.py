"""Appraise's export of human ratings, under the rules by which WMT24 counted them.

Its columns are rater, system, line, item type, source and target language, score, document,
whether the score is the whole document's, the error spans if it is ESA, and start and end time.
"""

import re
from collections.abc import Sequence

from scoring.errors import InputError
from scoring.formats.common.messages import counted
from scoring.formats.scores.cells import is_number, segment_label
from scoring.formats.scores.collecting import FileScores, ScoreRow
from scoring.formats.scores.model import Numbering
from scoring.formats.scores.pairs import LanguagePair
from scoring.formats.scores.rows import CellTable

CONTROL_ITEMS = "of quality control"
_ITEM_TYPES = ("TGT", "BAD", "REF", "CHK")
_WIDTHS = (11, 12)
_TUTORIAL = re.compile(r"(.*-)?tutorial\d*")


def recognizes(table: CellTable) -> bool:
    """Return whether the rows are Appraise's, even if someone has added a header."""
    return not table.has_records and bool(table.sample) and _is_row(_trimmed(table.sample[0]))


def read(table: CellTable, file: FileScores) -> None:
    file.format, file.higher_is_better, file.by_people = "Appraise's export", True, True
    file.numbering = Numbering(usual_first=None)
    file.usual_metric = "ESA" if len(_trimmed(table.sample[0])) == max(_WIDTHS) else "DA"
    for line, all_cells in table.rows():
        cells = _trimmed(all_cells)
        if not _is_row(cells):
            raise InputError(
                f"{table.content.at(line)}: this row of {counted(len(cells), 'cell')} is not like "
                "the others of Appraise's export."
            )
        rater, system, segment, item_type, source, target, score, document, is_whole = cells[:9]
        row = ScoreRow(
            line,
            score,
            system=system,
            segment=segment_label(segment),
            document=document,
            pair=LanguagePair(source, target),
            rater=rater,
            time=float(cells[-1].replace("−", "-").replace(",", ".")),
        )
        if reason := reason_to_drop(row, item_type.lower()):
            file.drop(row, reason)
        elif is_whole.lower() == "true":
            file.drop(row, "with a score for a whole document")
        else:
            file.add(row)


def reason_to_drop(row: ScoreRow, item_type: str) -> str | None:
    """Return why a row does not count, if it does not."""
    document, *marks = row.document.split("#")
    if item_type != "tgt" or "bad" in marks:
        return CONTROL_ITEMS
    if _TUTORIAL.fullmatch(row.system) or _TUTORIAL.fullmatch(document):
        return "of tutorials"
    if document == "canary":
        return "of the canary"
    for mark in ("dup", "incomplete"):
        if mark in marks:
            return f"of documents marked #{mark}"
    return None


def _is_row(cells: Sequence[str]) -> bool:
    return (
        len(cells) in _WIDTHS
        and all(cells[:3])
        and cells[3].upper() in _ITEM_TYPES
        and cells[8].lower() in ("true", "false")
        and is_number(cells[-1])
    )


def _trimmed(cells: list[str]) -> list[str]:
    """Return a row without the empty cells that a spreadsheet adds at its end."""
    return cells[: max((at + 1 for at, cell in enumerate(cells) if cell), default=0)]
