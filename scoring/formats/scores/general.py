"""The reader of long tables, and of wide ones with a column for each system or metric."""

from collections import Counter
from collections.abc import Iterator, Sequence

from scoring.errors import InputError
from scoring.formats.common.messages import counted, listed
from scoring.formats.scores import appraise
from scoring.formats.scores.cells import is_number, parse_count, segment_label
from scoring.formats.scores.collecting import FileScores, KeptSize, ScoreRow
from scoring.formats.scores.headings import plain_heading
from scoring.formats.scores.model import Numbering
from scoring.formats.scores.pairs import LanguagePair, parse_pair, parse_target
from scoring.formats.scores.rows import CellTable
from scoring.formats.scores.shapes import TableShape
from scoring.formats.scores.totals import lines_of_totals

# In a column of item types these mark a check on the rater, whatever the other items are called.
_CONTROL_TYPES = ("bad", "chk", "control", "qc", "attention", "tutorial", "practice", "calibration")
# Only these headings say whether a segment's number starts again in each document.
_RESTARTS = {"docsegid": True, "globalsegid": False}


def read_table(table: CellTable, shape: TableShape, file: FileScores) -> None:
    """Add the scores of a table that has this shape."""
    file.choices += shape.choices
    file.numbering = numbering_of(table, shape)
    file.by_people = file.by_people or "rater" in shape.roles
    typed_rows = list(rows_of(table, shape))
    rows = [row for row, _type in typed_rows]
    totals = lines_of_totals(rows)
    types = {item_type for _row, item_type in typed_rows}
    is_from_appraise = "tgt" in types
    if is_from_appraise:
        file.by_people = True
    elif len(kept_types := types.difference(_CONTROL_TYPES, [""])) > 1:
        file.warnings.append(
            f"{table.content.label} has items of several types ({listed(sorted(kept_types))}), "
            "and all of these count. Remove any rows that should not."
        )
    for row, item_type in typed_rows:
        if row.line in totals:
            file.drop(row, "with a total or a mean")
        elif is_from_appraise and (reason := appraise.reason_to_drop(row, item_type)):
            file.drop(row, reason)
        elif item_type in _CONTROL_TYPES:
            file.drop(row, appraise.CONTROL_ITEMS)
        else:
            require_names(row, shape, file)
            file.add(row)
    if file.numbering.by_position and "system" in shape.roles:
        _refuse_system_scores(rows, table)


def numbering_of(table: CellTable, shape: TableShape) -> Numbering:
    has_documents = "document" in shape.roles
    if "segment" in shape.roles:
        heading = plain_heading(table.header[shape.roles["segment"]]) if table.header else ""
        if heading == "docsegid" and not has_documents:
            raise InputError(f"{table.content.label} needs a column that names the documents.")
        return Numbering(restarts=_RESTARTS.get(heading))
    if shape.scores[0].segment:
        return Numbering()
    if "rater" in shape.roles:
        raise InputError(
            f"{table.content.label} names raters but no segments. Add a column called segment."
        )
    return Numbering(by_position=True, restarts=has_documents)


def rows_of(table: CellTable, shape: TableShape) -> Iterator[tuple[ScoreRow, str]]:
    """Yield each score of each row, with the row's item type in small letters."""
    content, roles = table.content, shape.roles
    width = len(table.header or table.sample[0])
    needed = [roles.get("system", 0), roles.get("segment", 0), shape.scores[0].at]
    least_width, kept = max(needed) + 1, KeptSize(content.limits)
    for line, cells in table.rows():
        if len(cells) < least_width or any(cells[width:]):
            raise InputError(
                f"{content.at(line)}: {counted(len(cells), 'cell')}, where the first row has "
                f"{width}."
            )
        cells += [""] * (width - len(cells))
        said = {role: cells[at] for role, at in roles.items()}
        try:
            paragraphs = parse_count(said["paragraphs"]) if "paragraphs" in said else 1
        except InputError as error:
            raise InputError(f"{content.at(line)}: {error}") from None
        segment, pair, time = segment_label(said.get("segment", "")), _pair(said), _time(said)
        for column in shape.scores:
            row = ScoreRow(
                line,
                cells[column.at],
                system=column.system or said.get("system", ""),
                segment=column.segment or segment,
                document=said.get("document", ""),
                domain=said.get("domain", ""),
                metric=" ".join(filter(None, (said.get("metric"), column.metric))),
                pair=pair,
                rater=said.get("rater", ""),
                time=time,
                paragraphs=paragraphs,
            )
            kept.add(row, content.label)
            yield row, said.get("item_type", "").lower()


def require_names(row: ScoreRow, shape: TableShape, file: FileScores) -> None:
    """Refuse a row with an empty cell where its table says what a score is of."""
    for role, name in (("system", row.system), ("segment", row.segment), ("metric", row.metric)):
        if not name and role in shape.roles:
            raise InputError(f"{file.content.at(row.line)}: the {role} is empty.")


def _pair(said: dict[str, str]) -> LanguagePair:
    if said.get("pair"):
        return parse_pair(said["pair"])
    if said.get("source_lang"):
        return LanguagePair(said["source_lang"], said.get("target_lang", ""))
    return parse_target(said.get("target_lang", ""))


def _time(said: dict[str, str]) -> float | None:
    text = said.get("time", "")
    return float(text.replace("−", "-").replace(",", ".")) if text and is_number(text) else None


def _refuse_system_scores(rows: Sequence[ScoreRow], table: CellTable) -> None:
    counts = Counter((row.system, row.metric, row.pair) for row in rows)
    if len({row.system for row in rows}) > 1 and max(counts.values()) == 1:
        raise InputError(
            f"{table.content.label} has one score for each system. A ranking needs a score for "
            "each segment, in the columns system, segment and score."
        )
