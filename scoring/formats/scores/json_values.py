"""JSON with its lists kept whole, for the layouts that the readers of tables would flatten."""

import json
from collections.abc import Iterator
from typing import Any

from scoring.errors import InputError
from scoring.formats.scores.rows import numbered_lines
from scoring.formats.streams.content import Content
from scoring.formats.tables.records.jsonl import broken_json, json_decoder
from scoring.formats.tables.whole import most_values, read_whole

_DECODER = json_decoder()


def values_of_lines(content: Content) -> Iterator[tuple[int, Any]]:
    """Yield the number and the value of each line that is not blank. Numbers stay texts."""
    for line, text in numbered_lines(content):
        if text.strip():
            yield line, _decode(text.lstrip("\ufeff"), content, line)


def whole_value(content: Content) -> Any:
    """Return the one value of a file. Numbers stay texts."""
    with read_whole(content, "A JSON file") as whole:
        text = "".join(whole.text())
    if sum(map(text.count, ",[{")) > most_values(content.limits):
        raise content.limits.refusal("segments", content.label)
    return _decode(text, content, 1)


def as_cell(value: object) -> str:
    """Return a value as the cell of a table would hold it, with nothing that cannot be stored."""
    text = value if isinstance(value, str) else "" if value is None else type(value).__name__
    if not text.isascii():
        text = text.encode(errors="replace").decode()
    return text.replace("\0", "?").strip()


def _decode(text: str, content: Content, first_line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        place = f"{content.label}, line {first_line + error.lineno - 1}, column {error.colno}"
        raise InputError(f"{place}: {broken_json(error)}") from None
    except RecursionError:
        raise content.limits.refusal("nesting", content.label) from None
    except InputError as error:
        raise InputError(f"{content.at(first_line)}: {error}") from None
