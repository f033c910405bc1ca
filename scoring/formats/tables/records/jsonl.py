"""JSON Lines, and the decoder that it shares with whole JSON files."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.formats.streams.content import Content, Progress
from scoring.formats.tables.reader import Record, Rows, TableReader
from scoring.formats.tables.records.fields import flat_record, refuse_unstorable

# Only an escape can put a NUL or half of a character into a record.
SUSPECT_ESCAPE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")


class JsonLinesReader(TableReader):
    format = "jsonl"

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        self._decoder = json_decoder()
        self.columns = self._columns_of_records()

    def rows(self, progress: Progress | None = None) -> Iterator[Rows]:
        first_line = 1
        for batch in self.content.raw_lines(progress):
            lines = [line for line, text in enumerate(batch, first_line) if text.strip()]
            yield lines, [self._record(batch[line - first_line], line) for line in lines]
            first_line += len(batch)

    def _record(self, text: str, line: int) -> Record:
        value = self._decode(text, line)
        if isinstance(value, str):
            value = {"text": value}
        if not isinstance(value, dict):
            raise InputError(f"{self.content.at(line)}: this is not a JSON object.")
        record = flat_record(value, self.content, line)
        if SUSPECT_ESCAPE.search(text):
            refuse_unstorable(record, self.content, line)
        return record

    def _decode(self, text: str, line: int) -> object:
        try:
            # Where files were joined, any line may start with a byte-order mark.
            return self._decoder.decode(text.lstrip("\ufeff"))
        except json.JSONDecodeError as error:
            raise InputError(
                f"{self.content.at(line)}, column {error.pos + 1}: {broken_json(error)} "
                "Each line must be one whole record."
            ) from None
        except RecursionError:
            raise self.content.limits.refusal("nesting", self.content.at(line)) from None
        except InputError as error:
            raise InputError(f"{self.content.at(line)}: {error}") from None


def json_decoder(number: Callable[[str], str] = str) -> json.JSONDecoder:
    """Return a decoder that leaves numbers as they are written, so that the id 7 is the id "7"."""
    return json.JSONDecoder(
        object_pairs_hook=_refuse_repeated_fields,
        parse_int=number,
        parse_float=lambda text: number(text.removesuffix(".0")),
        parse_constant=lambda _: None,
        strict=False,
    )


def broken_json(error: json.JSONDecodeError) -> str:
    """Return the decoder's complaint as a sentence that follows its place."""
    return f"broken JSON: {error.msg.removesuffix(' at').removesuffix(' starting')}."


def _refuse_repeated_fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return the object of these pairs. The json module alone would keep the last of a name."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        seen = set()
        for name, _value in pairs:
            if name in seen:
                raise InputError(f"the field “{shown(name)}” is repeated in one object.")
            seen.add(name)
    return fields
