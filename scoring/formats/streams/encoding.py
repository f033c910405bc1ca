"""Turning bytes into text: UTF-8, or else UTF-16 or UTF-32 where the first bytes show it."""

import codecs
import json
from collections.abc import Iterator
from itertools import chain

from scoring.errors import InputError

# ISO-2022-JP switches to Japanese with these bytes. It is all ASCII, and so it would pass as UTF-8.
_ISO_2022_JP = b"\x1b$B"


def decode(blocks: Iterator[bytes], label: str) -> Iterator[str]:
    """Yield the text of the blocks, which holds no NUL and no half of a character.

    A database cannot store those. `label` names the file in a refusal.
    """
    first = next(blocks, b"")
    if first.isascii() and _ISO_2022_JP in first:
        before_switch, _, _ = first.partition(_ISO_2022_JP)
        raise _refusal(label, before_switch.count(b"\n") + 1, "UTF-8")
    texts = codecs.iterdecode(chain([first], blocks), json.detect_encoding(first))
    lines = _LineCounter()
    try:
        for number, text in enumerate(texts):
            if number == 0:
                # The codec takes off one byte-order mark, but each tool may have added its own.
                text = text.lstrip("\ufeff")
            if "\0" in text:
                lines.advance(text.partition("\0")[0])
                raise InputError(
                    f"{label}, line {lines.current}: a NUL character, which no text holds. The "
                    "file is binary, damaged, or partly in UTF-16. Save it as plain text in UTF-8."
                )
            lines.advance(text)
            if text:
                yield text
    except UnicodeDecodeError as error:
        lines.advance(error.object[: error.start].decode(error.encoding))
        encoding = error.encoding.removesuffix("-le").removesuffix("-be").upper()
        raise _refusal(label, lines.current, encoding) from None


def _refusal(label: str, line: int, encoding: str) -> InputError:
    return InputError(f"{label}: line {line} is not {encoding}; save the file as UTF-8.")


class _LineCounter:
    """Keeps the number of the line that the text so far has reached."""

    def __init__(self) -> None:
        self._line_feeds = 0
        self._returns = 0

    def advance(self, text: str) -> None:
        self._line_feeds += text.count("\n")
        if not self._line_feeds:
            self._returns += text.count("\r")

    @property
    def current(self) -> int:
        # A CR ends a line only in a file with no LF.
        return (self._line_feeds or self._returns) + 1
