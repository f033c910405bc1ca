"""Per-segment scores from elsewhere: a table of system, segment and score."""

import csv
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from scoring.errors import InputError
from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import shown
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File

_SYSTEM_HEADINGS = ("system", "systemid", "systemname", "sys", "sysname", "model")
_SEGMENT_HEADINGS = ("segment", "segmentid", "seg", "segid", "line", "id")
_SCORE_HEADINGS = ("score", "rating", "value")
_NUMBER = re.compile(r"[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]+)?")
_DECIMAL_COMMA = re.compile(r"[+-]?(0,[0-9]+|[0-9]+,([0-9]{1,2}|[0-9]{4,}))([eE][+-]?[0-9]+)?")
_DECIMAL_COMMA_OR_THOUSANDS = re.compile(r"[+-]?[0-9]+,[0-9]{3}")
_UNRATED = ("", "none", "null", "na", "n/a", "nan")
_LARGEST_SCORE = 1e12


@dataclass(frozen=True)
class Ratings:
    """Each system's score for each segment that it has one for. Repeats are averaged."""

    label: str
    scores: dict[str, dict[str, float]]
    # These two give the line on which each system and each segment first occurs.
    system_lines: dict[str, int]
    segment_lines: dict[str, int]
    warnings: list[str]

    def in_order(self) -> dict[str, int]:
        """Return a place for each segment, from 0, whatever the order of the rows."""
        # Sorting by length first puts 9 before 10.
        keys = sorted(self.segment_lines, key=lambda key: (len(key), key))
        return {key: at for at, key in enumerate(keys)}

    def places(self, size: int, ids: Sequence[str] | None = None) -> dict[str, int]:
        """Return each segment's place in a test set, from 0: by its id, or else by its number."""
        by_id = {_segment_key(id): at for at, id in enumerate(ids or ())}
        if self.segment_lines.keys() <= by_id.keys():
            return by_id
        by_number = {str(at + 1): at for at in range(size)}
        for key, line in self.segment_lines.items():
            # Here a 0 more likely shows numbers that start at 0 than ids mixed with numbers.
            is_id = key in by_id and key != "0"
            if key not in by_number and not is_id:
                or_by_id = ", or by the test set's own ids" if by_id else ""
                raise InputError(
                    f"{self.label}, line {line}: there is no segment “{shown(key, 60)}”. "
                    f"Segments go by their number, from 1 to {size:,}{or_by_id}."
                )
        if not self.segment_lines.keys() <= by_number.keys():
            raise InputError(f"{self.label} names some segments by id and others by number.")
        return by_number


@dataclass(frozen=True)
class _RatingColumns:
    """The index of each cell that is read from a row."""

    system: int
    segment: int
    score: int
    has_header: bool


def read_ratings(file: File, *, limits: Limits = DEFAULT_LIMITS) -> Ratings:
    """Read a TSV or CSV file of scores. A header may put the columns in any order, among others."""
    content = Content(file, limits, streamed=True)
    found: dict[str, dict[str, list[float]]] = {}
    system_lines: dict[str, int] = {}
    segment_lines: dict[str, int] = {}
    unrated_lines = []
    for line, system, segment, text in _rating_rows(content):
        if text.lower() in _UNRATED:
            unrated_lines.append(line)
            continue
        key = _segment_key(segment)
        found.setdefault(system, {}).setdefault(key, []).append(_score(text, content.at(line)))
        system_lines.setdefault(system, line)
        segment_lines.setdefault(key, line)
    if not found:
        raise InputError(f"{content.label} holds no score.")
    scores = {system: _averaged(by_segment) for system, by_segment in found.items()}
    warnings = []
    if unrated_lines:
        warnings.append(
            f"{content.at(unrated_lines[0])}: there is no score, so the segment counts as not "
            f"rated (such rows in all: {len(unrated_lines):,})."
        )
    if warning := _similar_names_warning(content, system_lines):
        warnings.append(warning)
    return Ratings(content.label, scores, system_lines, segment_lines, warnings)


def _averaged(by_segment: dict[str, list[float]]) -> dict[str, float]:
    return {key: math.fsum(scores) / len(scores) for key, scores in by_segment.items()}


def _similar_names_warning(content: Content, system_lines: dict[str, int]) -> str | None:
    """Warn of the first two names that look alike, as a slip would split a system in two."""
    spellings: dict[str, str] = {}
    for name, line in system_lines.items():
        # Only the start is normalized, as a long run of marks would take quadratic time.
        plain = unicodedata.normalize("NFKC", name[:200]).casefold().rstrip(".") + name[200:]
        first = spellings.setdefault(plain, name)
        if first != name:
            return (
                f"{content.at(line)}: “{shown(name, 60)}” looks like “{shown(first, 60)}” of line "
                f"{system_lines[first]:,}, but is spelled otherwise and counts as another system."
            )
    return None


def _segment_key(segment: str) -> str:
    """Return 7 for 7, 007 and 7.0, as data frames write whole numbers in all three ways."""
    match = re.fullmatch(r"0*([0-9]+)(\.0+)?", segment)
    return match[1] if match else segment


def _score(text: str, place: str) -> float:
    plain = text.replace("−", "-")
    if _DECIMAL_COMMA.fullmatch(plain):
        plain = plain.replace(",", ".")
    if _NUMBER.fullmatch(plain) and abs(float(plain)) <= _LARGEST_SCORE:
        return float(plain)
    if _DECIMAL_COMMA_OR_THOUSANDS.fullmatch(plain):
        fault = "may have a decimal comma or thousands"
    else:
        fault = "is not a score"
    raise InputError(f"{place}: “{shown(text, 60)}” {fault}. Write it like 0.85.")


def _rating_rows(content: Content) -> Iterator[tuple[int, str, str, str]]:
    """Yield the line, the system, the segment and the score of each row, as they are written."""
    rows = _split_rows(content)
    first = next(rows, None)
    if first is None:
        return
    first_line, first_row = first
    columns = _find_columns(first_row, content.at(first_line))
    if not columns.has_header:
        rows = chain([first], rows)
    width = len(first_row)
    least_width = max(columns.system, columns.segment, columns.score) + 1
    # Other columns may be large, so only what is kept counts toward the limit on size.
    kept_size = 0
    for line, row in rows:
        if len(row) < least_width or any(row[width:]):
            raise InputError(
                f"{content.at(line)}: {len(row)} cells, where the first row has {width}."
            )
        system, segment, score = row[columns.system], row[columns.segment], row[columns.score]
        kept_size += len(f"{system}\t{segment}\t{score}\n")
        if kept_size > content.limits.unpacked_bytes:
            raise content.limits.refusal("unpacked_bytes", content.label)
        if not system:
            raise InputError(f"{content.at(line)}: the system is empty.")
        if not segment:
            raise InputError(f"{content.at(line)}: the segment is empty.")
        yield line, system, segment, score


def _split_rows(content: Content) -> Iterator[tuple[int, list[str]]]:
    """Yield the line and the cells of each row that is not blank."""
    first_line = next((line for line in content.start.splitlines() if line.strip()), "")
    stated_delimiter = re.fullmatch(r"sep=(.)", first_line)
    if stated_delimiter:
        delimiter = stated_delimiter[1]
    elif "\t" in first_line:
        delimiter = "\t"
    else:
        delimiter = max(",;", key=first_line.count)
    lines = chain.from_iterable(content.raw_lines(any_end=True))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and not (stated_delimiter and cells[0] == "sep="):
                yield reader.line_num, cells
    except csv.Error:
        raise InputError(
            f"{content.at(reader.line_num)}: a cell opens with a quotation mark, and does not "
            "end with one."
        ) from None


def _find_columns(first_row: list[str], place: str) -> _RatingColumns:
    names = [re.sub(r"[\s_-]", "", cell.lower()) for cell in first_row]

    def index_of(headings: Sequence[str]) -> int | None:
        return next((names.index(heading) for heading in headings if heading in names), None)

    system, segment = index_of(_SYSTEM_HEADINGS), index_of(_SEGMENT_HEADINGS)
    if system is not None and segment is not None:
        score = index_of(_SCORE_HEADINGS)
        others = [at for at, name in enumerate(names) if name and at not in (system, segment)]
        if score is None and len(others) == 1:
            score = others[0]  # It is named after its metric.
        if score is not None:
            return _RatingColumns(system, segment, score, has_header=True)
    elif len(first_row) >= 3 and not any(first_row[3:]):
        return _RatingColumns(system=0, segment=1, score=2, has_header=False)
    raise InputError(
        f"{place}: the table needs the columns system, segment and score, parted by tabs or "
        "commas: those three alone and in that order, or named in a header."
    )
