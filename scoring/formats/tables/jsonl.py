"""JSON Lines. Nested fields are named by their path, as in refs.refA.ref or references.2."""

import json
import re
from collections.abc import Iterator
from typing import Any

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.formats.streams.content import Content, Progress
from scoring.formats.tables.reader import MOST_COLUMNS, Record, Rows, TableReader, too_wide

# Only an escape can put a NUL or half of a character into a record.
_SUSPECT_ESCAPE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
_NUL_OR_HALF_CHARACTER = re.compile("[\0\ud800-\udfff]")
_LONGEST_LIST = 50
_LONGEST_NAME = 200


class JsonLinesReader(TableReader):
    format = "jsonl"

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        # Numbers stay as they are written, so that the id 7 is the id "7".
        self._decoder = json.JSONDecoder(
            object_pairs_hook=_refuse_repeated_fields,
            parse_int=str,
            parse_float=lambda text: text.removesuffix(".0"),
            parse_constant=lambda _: None,
            strict=False,
        )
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
        record = Record()
        self._flatten(value, "", 1, record, line)
        if _SUSPECT_ESCAPE.search(text):
            self._refuse_unstorable(record, line)
        return record

    def _decode(self, text: str, line: int) -> object:
        try:
            # Where files were joined, any line may start with a byte-order mark.
            return self._decoder.decode(text.lstrip("\ufeff"))
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise InputError(
                f"{self.content.at(line)}, column {error.pos + 1}: broken JSON: {cause}. "
                "Each line must be one whole record."
            ) from None
        except RecursionError:
            raise self.content.limits.refusal("nesting", self.content.at(line)) from None
        except InputError as error:
            raise InputError(f"{self.content.at(line)}: {error}") from None

    def _flatten(self, value: Any, path: str, depth: int, record: Record | None, line: int) -> None:
        """Put each string of an object or a list into `record`, under its path.

        Without a record, only check how deep the value is nested.
        """
        if depth > self.content.limits.nesting:
            raise self.content.limits.refusal("nesting", self.content.at(line))
        if isinstance(value, list) and len(value) > _LONGEST_LIST:
            record = None  # So long a list holds tokens or a vector, not references.
        items = value.items() if isinstance(value, dict) else enumerate(value, 1)
        for name, item in items:
            if isinstance(item, str):
                if record is not None:
                    record[f"{path}{name}"[:_LONGEST_NAME]] = item
            elif isinstance(item, dict | list):
                self._flatten(item, f"{path}{name}."[:_LONGEST_NAME], depth + 1, record, line)
        if record and len(record) > MOST_COLUMNS:
            raise too_wide(self.content, line)

    def _refuse_unstorable(self, record: Record, line: int) -> None:
        for name, value in record.items():
            if found := _NUL_OR_HALF_CHARACTER.search(name + value):
                raise InputError(
                    f"{self.content.at(line)}: “{shown(name)}” holds \\u{ord(found[0]):04x}, "
                    "which is a NUL or half of a character. Remove it."
                )


def _refuse_repeated_fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return the object of these pairs. The json module alone would keep the last of a name."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        seen = set()
        for name, _value in pairs:
            if name in seen:
                raise InputError(f"the field “{shown(name)}” is repeated in one record.")
            seen.add(name)
    return fields
