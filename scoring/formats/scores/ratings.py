"""Per-segment scores from elsewhere: a table of system, segment and score."""

import csv
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scoring.errors import InputError
from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import shown
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File

_HEADINGS = {
    "system": ("system", "systemid", "systemname", "sys", "sysname", "model"),
    "segment": ("segment", "segmentid", "seg", "segid", "line", "id"),
    "score": ("score", "rating", "value"),
}
_NUMBER = re.compile(r"[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]+)?")
_DECIMAL_COMMA = re.compile(r"[+-]?(0,[0-9]+|[0-9]+,([0-9]{1,2}|[0-9]{4,}))([eE][+-]?[0-9]+)?")
_EITHER = re.compile(r"[+-]?[0-9]+,[0-9]{3}")
_UNRATED = ("", "none", "null", "na", "n/a", "nan")
_LARGEST = 1e12


@dataclass(frozen=True)
class Ratings:
    """Each system's score for each segment that it has one for. Repeats are averaged."""

    label: str
    scores: dict[str, dict[str, float]]
    system_lines: dict[str, int]  # where each first occurs
    segment_lines: dict[str, int]
    warnings: list[str]

    def in_order(self) -> dict[str, int]:
        """A place for each segment, whatever the order of the rows."""
        keys = sorted(self.segment_lines, key=lambda key: (len(key), key))
        return {key: at for at, key in enumerate(keys)}

    def places(self, size: int, ids: Sequence[str] | None = None) -> dict[str, int]:
        """Each segment's place in a test set, from 0: by its id there, or else by its number."""
        by_id = {_key(id_): at for at, id_ in enumerate(ids or ())}
        if self.segment_lines.keys() <= by_id.keys():
            return by_id
        numbers = {str(at + 1): at for at in range(size)}
        for key, line in self.segment_lines.items():
            if key not in numbers and (key not in by_id or key == "0"):
                either = ", or by the test set's own ids" if by_id else ""
                raise InputError(
                    f"{self.label}, line {line}: there is no segment “{shown(key, 60)}”. "
                    f"Segments go by their number, from 1 to {size:,}{either}."
                )
        if not self.segment_lines.keys() <= numbers.keys():
            raise InputError(f"{self.label} names some segments by id and others by number.")
        return numbers


def read_ratings(file: File, *, limits: Limits = DEFAULT_LIMITS) -> Ratings:
    """TSV or CSV. A header may put the columns in any order, among others."""
    content = Content(file, limits, streamed=True)
    found: dict[str, dict[str, list[float]]] = {}
    system_lines: dict[str, int] = {}
    segment_lines: dict[str, int] = {}
    unrated = []
    size = 0
    for line, system, segment, text in _rows(content):
        size += len(system) + len(segment) + len(text) + 3
        if size > limits.unpacked_bytes:
            raise limits.refusal("unpacked_bytes", content.label)
        if not system or not segment:
            raise InputError(
                f"{content.at(line)}: the {'segment' if system else 'system'} is empty."
            )
        if text.lower() in _UNRATED:
            unrated.append(line)
            continue
        key = _key(segment)
        found.setdefault(system, {}).setdefault(key, []).append(_score(text, content.at(line)))
        system_lines.setdefault(system, line)
        segment_lines.setdefault(key, line)
    if not found:
        raise InputError(f"{content.label} holds no score.")
    scores = {
        system: {key: math.fsum(values) / len(values) for key, values in rated.items()}
        for system, rated in found.items()
    }
    warnings = [
        f"{content.at(line)}: there is no score, so the segment counts as not rated "
        f"(such rows in all: {len(unrated):,})."
        for line in unrated[:1]
    ]
    warnings += _twins(content, system_lines)
    return Ratings(content.label, scores, system_lines, segment_lines, warnings)


def _twins(content: Content, system_lines: dict[str, int]) -> list[str]:
    """A slip in a name would split one system's ratings in two."""
    spellings: dict[str, str] = {}
    for name, line in system_lines.items():
        plain = unicodedata.normalize("NFKC", name[:200]).casefold().rstrip(".") + name[200:]
        if (first := spellings.setdefault(plain, name)) != name:
            return [
                f"{content.at(line)}: “{shown(name, 60)}” looks like “{shown(first, 60)}” of line "
                f"{system_lines[first]:,}, but is spelled otherwise and counts as another system."
            ]
    return []


def _key(segment: str) -> str:
    """7, 007 and 7.0 are one segment: data frames write whole numbers in all three ways."""
    match = re.fullmatch(r"0*([0-9]+)(\.0+)?", segment)
    return match[1] if match else segment


def _score(text: str, place: str) -> float:
    plain = text.replace("−", "-")
    if _DECIMAL_COMMA.fullmatch(plain):
        plain = plain.replace(",", ".")
    if not _NUMBER.fullmatch(plain) or abs(float(plain)) > _LARGEST:
        why = (
            "may have a decimal comma or thousands"
            if _EITHER.fullmatch(plain)
            else "is not a score"
        )
        raise InputError(f"{place}: “{shown(text, 60)}” {why}. Write it like 0.85.")
    return float(plain)


def _rows(content: Content) -> Iterator[tuple[int, str, str, str]]:
    columns: list[int] = []
    width = 0
    for line, row in _cells(content):
        if not columns:
            columns, is_header = _columns(row, content.at(line))
            width = len(row)
            if is_header:
                continue
        if len(row) <= max(columns) or any(row[width:]):
            raise InputError(
                f"{content.at(line)}: {len(row)} cells, where the first row has {width}."
            )
        system, segment, score = (row[at] for at in columns)
        yield line, system, segment, score


def _cells(content: Content) -> Iterator[tuple[int, list[str]]]:
    first = next((line for line in content.start.splitlines() if line.strip()), "")
    hint = re.fullmatch(r"sep=(.)", first)
    delimiter = hint[1] if hint else "\t" if "\t" in first else max(",;", key=first.count)
    lines = (line for batch in content.raw_lines(any_end=True) for line in batch)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and not (hint and cells[0] == "sep="):
                yield reader.line_num, cells
    except csv.Error:
        raise InputError(
            f"{content.at(reader.line_num)}: a cell opens with a quotation mark, and does not "
            "end with one."
        ) from None


def _columns(row: list[str], place: str) -> tuple[list[int], bool]:
    """Where the system, the segment and the score are, and whether `row` is a header."""
    names = [re.sub(r"[\s_-]", "", cell.lower()) for cell in row]
    system, segment, score = (
        next((names.index(name) for name in aliases if name in names), None)
        for aliases in _HEADINGS.values()
    )
    if system is not None and segment is not None:
        others = [at for at, name in enumerate(names) if name and at not in (system, segment)]
        if score is not None or len(others) == 1:
            return [system, segment, others[0] if score is None else score], True
    elif len(row) >= 3 and not any(row[3:]):
        return [0, 1, 2], False
    raise InputError(
        f"{place}: the table needs the columns system, segment and score, parted by tabs or "
        "commas: those three alone and in that order, or named in a header."
    )
