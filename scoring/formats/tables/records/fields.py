"""Nested records as flat ones. A field is named by its path, as in refs.refA.ref or summary.2."""

import re
from typing import Any

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.formats.streams.content import Content
from scoring.formats.tables.columns import meaning_of_name
from scoring.formats.tables.reader import MOST_COLUMNS, Record, too_wide

# A list with more items than this holds tokens or a vector, not references. Under the name of a
# source it holds sentences.
LONGEST_LIST = 50
_LONGEST_NAME = 200
_NUL_OR_HALF_CHARACTER = re.compile("[\0\ud800-\udfff]")


def flat_record(nested: dict[str, Any], content: Content, line: int) -> Record:
    """Return each text and number in a record under its path. Nulls and booleans are left out."""
    record = Record()
    _flatten(nested, "", 1, record, content, line)
    return record


def _flatten(
    value: Any, path: str, depth: int, record: Record | None, content: Content, line: int
) -> None:
    """Put the fields of an object or a list into `record`. Without one, only check the nesting."""
    if depth > content.limits.nesting:
        raise content.limits.refusal("nesting", content.at(line))
    if isinstance(value, list) and len(value) > LONGEST_LIST:
        is_source = meaning_of_name(path) in ("source", "text")
        if record is not None and is_source and all(isinstance(item, str) for item in value):
            record[path.removesuffix(".")] = "\n".join(value)
        record = None
    items = value.items() if isinstance(value, dict) else enumerate(value, 1)
    for name, item in items:
        if isinstance(item, str):
            if record is not None:
                record[f"{path}{name}"[:_LONGEST_NAME]] = item
        elif isinstance(item, dict | list):
            _flatten(item, f"{path}{name}."[:_LONGEST_NAME], depth + 1, record, content, line)
        elif record is not None and (text := _written(item)):
            record[f"{path}{name}"[:_LONGEST_NAME]] = text
    if record and len(record) > MOST_COLUMNS:
        raise too_wide(content, line)


def _written(value: object) -> str | None:
    """Return a number or a date as text. Data frames store a missing value as NaN."""
    if value is None or isinstance(value, bool) or str(value) == "nan":
        return None
    return str(value).removesuffix(".0")


def refuse_unstorable(record: Record, content: Content, line: int) -> None:
    """Refuse a record with a character that no database or UTF-8 file can hold."""
    for name, value in record.items():
        if found := _NUL_OR_HALF_CHARACTER.search(name + value):
            raise InputError(
                f"{content.at(line)}: “{shown(name)}” holds \\u{ord(found[0]):04x}, "
                "which is a NUL or half of a character. Remove it."
            )
