"""Appraise's export of human ratings, under the rules by which WMT24 counted them.

Its columns are rater, system, line, item type, source and target language, and score. If whole
documents were shown, the document follows, then whether the score is that document's, and for ESA
the error spans. Last come the start and the end time.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.errors import InputError
from scoring.formats.common.messages import counted, shown
from scoring.formats.scores.cells import is_number, rough_number, segment_label
from scoring.formats.scores.collecting import FileScores, RawScore
from scoring.formats.scores.headings import find_roles
from scoring.formats.scores.model import Labelling
from scoring.formats.scores.pairs import LanguagePair
from scoring.formats.scores.rows import CellTable
from scoring.formats.scores.totals import TOTALS, is_total

CONTROL_ITEMS = "of quality control"
LANGUAGE = re.compile(r"(?i)[a-z]{2,3}([-_]\w+)*")
NO_LANGUAGE = "und"
_ITEM_TYPES = ("TGT", "BAD", "REF", "CHK")
_METRIC_IN_NAME = re.compile(r"ratings\.metric-([\w-]+)[^/]*$")
_TUTORIAL = re.compile(r"(.*-)?tutorial\d*")
_PLACES = {"rater": 0, "system": 1, "score": 6}
_DOCUMENT, _IS_WHOLE_DOCUMENT, _SPANS = 7, 8, 9
_LEAST_WIDTH = 9


@dataclass(frozen=True)
class _Columns:
    """Which of the optional columns a row has."""

    has_document: bool
    has_spans: bool

    @property
    def end_time(self) -> int:
        return _LEAST_WIDTH - 1 + 2 * self.has_document + self.has_spans


def recognizes(table: CellTable) -> bool:
    """Return whether the rows are Appraise's, even with a header, an index or further columns.

    A header that has another order, or adds a document, a metric or a domain, is followed instead.
    """
    start = _first_column(table)
    if start is None or table.has_records:
        return False
    roles = find_roles((table.header or [])[start:])
    is_in_order = all(roles.get(role, at) == at for role, at in _PLACES.items())
    has_own_document = "document" in roles and roles["document"] != _DOCUMENT
    return is_in_order and not has_own_document and not roles.keys() & {"metric", "domain"}


def read(table: CellTable, file: FileScores) -> None:
    start = _first_column(table) or 0
    columns = _columns_of(table.sample[0][start:])
    assert columns is not None
    file.format, file.higher_is_better, file.by_people = "Appraise's export", True, True
    file.numbering = Labelling(usual_first=None)
    file.usual_metric = "ESA" if columns.has_spans else "DA"
    if named := _METRIC_IN_NAME.search(table.content.file.name):
        file.usual_metric = named[1]
    for line, all_cells in table.rows():
        cells = all_cells[start:]
        if any(map(is_total, all_cells[: start + 1])) and not _columns_of(cells):
            file.drop(RawScore(line, ""), TOTALS)
            continue
        if fault := _fault_of(cells, columns):
            raise InputError(f"{table.content.at(line)}: {fault}.")
        rater, system, segment, item_type, source, target, score = cells[:7]
        row = RawScore(
            line,
            score,
            system=system,
            segment=segment_label(segment),
            document=cells[_DOCUMENT] if columns.has_document else "",
            pair=LanguagePair(*("" if one == NO_LANGUAGE else one for one in (source, target))),
            rater=rater,
            item_type=item_type.lower(),
            time=rough_number(cells[columns.end_time]),
        )
        if reason := reason_to_drop(row):
            file.drop(row, reason)
        elif columns.has_document and cells[_IS_WHOLE_DOCUMENT].lower() == "true":
            file.drop(row, "with a score for a whole document")
        else:
            file.add(row)


def file_name_for(metric: str) -> str:
    """Return the name of a file whose ratings are read as this metric's, as no column can say."""
    return f"ratings.metric-{metric}.csv"


def reason_to_drop(row: RawScore) -> str | None:
    """Return why a row does not count, if it does not."""
    document, *marks = row.document.split("#")
    if row.item_type != "tgt" or "bad" in marks:
        return CONTROL_ITEMS
    if _TUTORIAL.fullmatch(row.system) or _TUTORIAL.fullmatch(document):
        return "of tutorials"
    if document == "canary":
        return "of the canary"
    for mark in ("dup", "incomplete"):
        if mark in marks:
            return f"of documents marked #{mark}"
    return None


def _first_column(table: CellTable) -> int | None:
    """Return where Appraise's columns start, which is after any index of a data frame."""
    for start in (0, 1):
        cells = table.sample[0][start:]
        columns = _columns_of(cells)
        if columns and is_number(cells[columns.end_time]):
            return start
    return None


def _columns_of(cells: Sequence[str]) -> _Columns | None:
    """Return the columns of a row, or None if it is not one of Appraise's."""
    if len(cells) < _LEAST_WIDTH or cells[3].upper() not in _ITEM_TYPES:
        return None
    if not all(map(LANGUAGE.fullmatch, cells[4:6])):
        return None
    has_document = cells[_IS_WHOLE_DOCUMENT].lower() in ("true", "false")
    has_spans = has_document and len(cells) > _SPANS and not is_number(cells[_SPANS])
    columns = _Columns(has_document, has_spans)
    has_times = len(cells) > columns.end_time and is_number(cells[columns.end_time - 1])
    return columns if has_times else None


def _fault_of(cells: Sequence[str], columns: _Columns) -> str:
    if _columns_of(cells) != columns:
        return (
            f"this row of {counted(len(cells), 'cell')} is not like the first of Appraise's export"
        )
    if not all(cells[:3]):
        return "the rater, the system or the line is empty"
    end_time = cells[columns.end_time]
    return "" if is_number(end_time) else f"the end time “{shown(end_time, 60)}” is not a number"
