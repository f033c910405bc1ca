"""JSON Lines. Nested fields are named by their path, as in refs.refA.ref or references.2."""

import json
import re
from collections.abc import Iterator
from typing import Any

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.formats.streams.content import Content, Progress
from scoring.formats.tables.reader import MOST_COLUMNS, Record, Rows, TableReader, too_wide

_SUSPECT_ESCAPE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
_NO_CHARACTER = re.compile("[\0\ud800-\udfff]")
_LONGEST_LIST = 50
_NAME_CHARS = 200


class JsonLines(TableReader):
    format = "jsonl"

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        # Numbers stay as they are written, so that the id 7 is the id "7".
        self._decoder = json.JSONDecoder(
            object_pairs_hook=_without_repeats,
            parse_int=str,
            parse_float=lambda text: text.removesuffix(".0"),
            parse_constant=lambda _: None,
            strict=False,
        )
        self._name_fields(scan=not content.streamed)

    def rows(self, progress: Progress | None = None) -> Iterator[Rows]:
        done = 0
        for batch in self.content.raw_lines(progress):
            lines = [number for number, text in enumerate(batch, done + 1) if text.strip()]
            yield lines, [self._record(batch[line - done - 1], line) for line in lines]
            done += len(batch)

    def _record(self, text: str, line: int) -> Record:
        try:
            value = self._decoder.decode(text.lstrip("\ufeff"))
        except json.JSONDecodeError as error:
            raise InputError(
                f"{self.content.at(line)}, column {error.pos + 1}: broken JSON: "
                f"{error.msg.removesuffix(' at').removesuffix(' starting')}. "
                "Each line must be one whole record."
            ) from None
        except RecursionError:
            raise self.content.limits.refusal("nesting", self.content.at(line)) from None
        except InputError as error:
            raise InputError(f"{self.content.at(line)}: {error}") from None
        if not isinstance(value, dict | str):
            raise InputError(f"{self.content.at(line)}: this is not a JSON object.")
        record = Record()
        self._flatten({"text": value} if isinstance(value, str) else value, "", 1, record, line)
        if _SUSPECT_ESCAPE.search(text):
            for name, field in record.items():
                if found := _NO_CHARACTER.search(name + field):
                    raise InputError(
                        f"{self.content.at(line)}: “{shown(name)}” holds \\u{ord(found[0]):04x}, "
                        "which is a NUL or half of a character. Remove it."
                    )
        return record

    def _flatten(self, value: Any, path: str, depth: int, record: Record | None, line: int) -> None:
        if depth > self.content.limits.nesting:
            raise self.content.limits.refusal("nesting", self.content.at(line))
        if isinstance(value, list) and len(value) > _LONGEST_LIST:
            record = None  # tokens or vectors, of which only the depth matters
        for name, item in value.items() if isinstance(value, dict) else enumerate(value, 1):
            if isinstance(item, str):
                if record is not None:
                    record[f"{path}{name}"[:_NAME_CHARS]] = item
            elif isinstance(item, dict | list):
                self._flatten(item, f"{path}{name}."[:_NAME_CHARS], depth + 1, record, line)
        if record and len(record) > MOST_COLUMNS:
            raise too_wide(self.content, line)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        name = next(a for (a, _), b in zip(pairs, [*fields, None], strict=False) if a != b)
        raise InputError(f"the field “{shown(name)}” is repeated in one record.")
    return fields
