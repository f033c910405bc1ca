"""The reader of long tables, and of wide ones with a column for each system or metric."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache

from scoring.errors import InputError
from scoring.formats.common.messages import counted, listed
from scoring.formats.scores import appraise
from scoring.formats.scores.cells import is_number, parse_count, rough_number, segment_label
from scoring.formats.scores.collecting import FileScores, RawScore, within_limits
from scoring.formats.scores.headings import plain_heading
from scoring.formats.scores.model import Labelling
from scoring.formats.scores.pairs import LanguagePair, parse_pair, parse_target
from scoring.formats.scores.rows import CellTable
from scoring.formats.scores.shapes import TableShape
from scoring.formats.scores.totals import TOTALS, is_total, lines_of_totals
from scoring.formats.scores.unread import doubt_about_repeats
from scoring.formats.streams.content import Content

# In a column of item types these mark a check on the rater, whatever the other items are called.
_CONTROL_TYPES = ("bad", "chk", "control", "qc", "attention", "tutorial", "practice", "calibration")
# Only these headings say whether a segment's number starts again in each document.
_RESTARTS = {"docsegid": True, "globalsegid": False}


def read_table(table: CellTable, shape: TableShape, file: FileScores) -> None:
    """Add the scores of a table that has this shape."""
    if table.has_more_rows_than(file.kept.scores_left // len(shape.scores)):
        raise file.kept.too_many_scores(table.content.label)
    file.choices += shape.choices
    file.warnings += shape.warnings
    file.numbering = numbering_of(table, shape)
    is_from_appraise = _check_item_types(table, shape, file)
    file.by_people = file.by_people or is_from_appraise or "rater" in shape.roles

    @cache
    def totals() -> set[int]:
        return lines_of_totals(list(within_limits(rows_of(table, shape), table.content)))

    for row in rows_of(table, shape):
        if (is_total(row.system) or is_total(row.segment)) and row.line in totals():
            file.drop(row, TOTALS)
        elif is_from_appraise and (reason := appraise.reason_to_drop(row)):
            file.drop(row, reason)
        elif row.item_type in _CONTROL_TYPES:
            file.drop(row, appraise.CONTROL_ITEMS)
        else:
            require_names(row, shape, file)
            file.add(row)
    if file.numbering.by_position and "system" in shape.roles:
        _refuse_system_scores(file)
    if doubt := doubt_about_repeats(table, shape, file):
        file.warnings.append(doubt)


def numbering_of(table: CellTable, shape: TableShape) -> Labelling:
    has_documents = "document" in shape.roles
    if "segment" in shape.roles:
        heading = plain_heading(table.header[shape.roles["segment"]]) if table.header else ""
        if heading == "docsegid" and not has_documents:
            raise InputError(f"{table.content.label} needs a column that names the documents.")
        return Labelling(restarts=_RESTARTS.get(heading))
    if shape.scores[0].segment:
        return Labelling()
    if "rater" in shape.roles:
        raise InputError(
            f"{table.content.label} names raters but no segments. Add a column called segment."
        )
    return Labelling(by_position=True, restarts=has_documents)


def rows_of(table: CellTable, shape: TableShape) -> Iterator[RawScore]:
    """Yield each score of each row."""
    content, roles = table.content, shape.roles
    width = len(table.header or table.sample[0])
    needed = [roles.get("system", 0), roles.get("segment", 0), shape.scores[0].at]
    least_width = max(needed) + 1
    is_plain = roles.keys() <= {"system", "segment"}
    system_at, segment_at = roles.get("system"), roles.get("segment")
    for line, cells in table.rows():
        if len(cells) != width:
            if len(cells) < least_width or any(cells[width:]):
                raise InputError(
                    f"{content.at(line)}: {counted(len(cells), 'cell')}, where the first row has "
                    f"{width}."
                )
            cells += [""] * (width - len(cells))
        system = "" if system_at is None else cells[system_at]
        segment = "" if segment_at is None else segment_label(cells[segment_at])
        for column in shape.scores:
            row = RawScore(
                line, cells[column.at], column.system or system, column.segment or segment
            )
            row.metric = column.metric
            if not is_plain:
                _fill_in(row, {role: cells[at] for role, at in roles.items()}, content)
            yield row


def require_names(row: RawScore, shape: TableShape, file: FileScores) -> None:
    """Refuse a row with an empty cell where its table says what a score is of."""
    for role, name in (("system", row.system), ("segment", row.segment), ("metric", row.metric)):
        if not name and role in shape.roles:
            raise InputError(f"{file.content.at(row.line)}: the {role} is empty.")


def _fill_in(row: RawScore, said: dict[str, str], content: Content) -> None:
    """Add what the cells of the other roles say about a score."""
    row.document, row.domain = said.get("document", ""), said.get("domain", "")
    row.metric = f"{said.get('metric', '')} {row.metric}".strip()
    row.pair = _pair(said)
    row.rater, row.time = said.get("rater", ""), _time(said)
    row.item_type = said.get("item_type", "").lower()
    if "paragraphs" in said:
        try:
            row.paragraphs = parse_count(said["paragraphs"])
        except InputError as error:
            raise InputError(f"{content.at(row.line)}: {error}") from None


def _check_item_types(table: CellTable, shape: TableShape, file: FileScores) -> bool:
    """Return whether the types of the items are Appraise's, and warn of several unknown ones."""
    if "item_type" not in shape.roles:
        return False
    types = {row.item_type for row in within_limits(rows_of(table, shape), table.content)}
    if "tgt" not in types and len(kept := types.difference(_CONTROL_TYPES, [""])) > 1:
        file.warnings.append(
            f"{table.content.label} has items of several types ({listed(sorted(kept))}), "
            "and all of these count. Remove any rows that should not."
        )
    return "tgt" in types


def _pair(said: dict[str, str]) -> LanguagePair:
    if said.get("pair"):
        return parse_pair(said["pair"])
    if said.get("source_lang"):
        return LanguagePair(said["source_lang"], said.get("target_lang", ""))
    return parse_target(said.get("target_lang", ""))


def _time(said: dict[str, str]) -> float | None:
    """Return when a rating was given, if that is in seconds or as ISO 8601 has it."""
    text = said.get("time", "")
    if not text:
        return None
    if is_number(text):
        return rough_number(text)
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError):
        return None


def _refuse_system_scores(file: FileScores) -> None:
    scores = [own for found in file.found.values() for own in found.ratings.values()]
    systems = {system for found in file.found.values() for system in found.ratings}
    lengths = [length for found in file.found.values() for length in found.lengths.values()]
    if len(systems) > 1 and max(*lengths, *map(len, scores)) == 1:
        raise InputError(
            f"{file.content.label} has one score for each system. A ranking needs a score for "
            "each segment, in the columns system, segment and score."
        )
