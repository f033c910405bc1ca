"""A file that is one JSON value. Its records are counted from 1, as their lines are not known."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from scoring.errors import InputError
from scoring.formats.common.limits import LimitError
from scoring.formats.common.messages import listed
from scoring.formats.common.model import Selection, TestSetText
from scoring.formats.parsed import GivenAs
from scoring.formats.streams.content import Content, Progress
from scoring.formats.tables.choosing import Layout
from scoring.formats.tables.reader import Record, Rows, TableReader
from scoring.formats.tables.records.fields import flat_record, refuse_unstorable
from scoring.formats.tables.records.json_shapes import records_in
from scoring.formats.tables.records.jsonl import SUSPECT_ESCAPE, broken_json, json_decoder
from scoring.formats.tables.whole import most_values, read_whole

_BATCH_RECORDS = 1000


class JsonReader(TableReader):
    format = "json"

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        content.unit = "record"
        with read_whole(content, "A JSON file") as whole:
            text = _text(whole)
            self._has_suspect_escape = bool(SUSPECT_ESCAPE.search(text))
            document = _decode(text, whole)
            del text
            _limit_nesting(document, whole)
            self._is_object = isinstance(document, dict)
            self._records = records_in(document, whole)
        self.columns = self._columns_of_records()

    def rows(self, progress: Progress | None = None) -> Iterator[Rows]:
        count = len(self._records)
        for start in range(0, count, _BATCH_RECORDS):
            numbers = range(start + 1, min(start + _BATCH_RECORDS, count) + 1)
            if progress:
                progress(numbers[-1] / count)
            yield numbers, list(map(self._record, numbers))

    def layout(
        self, role: GivenAs, selection: Selection, test_set: TestSetText | None = None
    ) -> Layout:
        """Also warn of ids out of order, since programs reorder the keys of an object freely."""
        layout = super().layout(role, selection, test_set)
        ids = list(layout.id.sample) if layout.id and self._is_object else []
        in_order = sorted(ids, key=lambda id: (len(id), id))
        if role is not GivenAs.OUTPUT and all(map(str.isdigit, ids)) and ids != in_order:
            self.warnings.append(
                f"{self.content.label}: its ids do not rise ({listed(ids)}). A file without ids "
                "must have its segments in that same order."
            )
        return layout

    def excerpt(self, numbers: Sequence[int]) -> bytes:
        """Return a JSON array of the records with these numbers, in that order."""
        records = ",\n".join(_as_json(self._records[number - 1]) for number in numbers)
        # Half of a character in a field that is not read is written as the escape that it was.
        return f"[\n{records}\n]\n".encode(errors="backslashreplace")

    def _record(self, number: int) -> Record:
        record = flat_record(self._records[number - 1], self.content, number)
        if self._has_suspect_escape:
            refuse_unstorable(record, self.content, number)
        return record


class _NumberText(str):
    """A number as it was written, which an excerpt writes without quotation marks again."""

    __slots__ = ()


def _text(content: Content) -> str:
    """Return the file's text, unless its values would take too much memory once decoded."""
    most = most_values(content.limits)
    blocks, values = [], 0
    for block in content.text():
        values += block.count(",") + block.count("[") + block.count("{")
        if values > most:
            raise LimitError(
                f"{content.label} has more than {most:,} commas and brackets, which is the limit "
                "for JSON (DEADHEAT_MAX_SEGMENTS). Leave out the fields that are not needed."
            )
        blocks.append(block)
    return "".join(blocks)


def _decode(text: str, content: Content) -> Any:
    try:
        return json_decoder(_NumberText).decode(text)
    except json.JSONDecodeError as error:
        line_end = "\n" if "\n" in text else "\r"
        line = text.count(line_end, 0, error.pos) + 1
        column = error.pos - text.rfind(line_end, 0, error.pos)
        message = f"{content.label}, line {line}, column {column}: {broken_json(error)}"
        if error.msg == "Extra data":
            message += " A file must be one JSON value, or have one object on each line."
        elif text.startswith("'", error.pos):
            message += " Python prints data with single quotes: write it with json.dump instead."
        elif text.startswith(("```", "//", "/*"), error.pos):
            message += " Remove the comments, and any ``` around the JSON."
        raise InputError(message) from None
    except RecursionError:
        raise content.limits.refusal("nesting", content.label) from None
    except InputError as error:
        raise InputError(f"{content.label}: {error}") from None


def _limit_nesting(document: Any, content: Content) -> None:
    level = [document]
    for _ in range(content.limits.nesting):
        level = [
            item
            for value in level
            for item in (value.values() if isinstance(value, dict) else value)
            if isinstance(item, dict | list) and item
        ]
        if not level:
            return
    raise content.limits.refusal("nesting", content.label)


def _as_json(value: Any) -> str:
    if isinstance(value, dict):
        fields = (f"{_as_json(name)}: {_as_json(item)}" for name, item in value.items())
        return f"{{{', '.join(fields)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_as_json, value))}]"
    return value if isinstance(value, _NumberText) else json.dumps(value, ensure_ascii=False)
