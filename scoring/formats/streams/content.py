"""A file as text: unpacked, decoded, held to its limits, and cut into lines."""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain

from scoring.errors import InputError
from scoring.formats.common.limits import Limits
from scoring.formats.common.messages import shown
from scoring.formats.streams import archives, entries
from scoring.formats.streams.encoding import decode
from scoring.formats.streams.files import BLOCK_BYTES, File, base_name

# It is called with the share of the file that has been read, from 0 to 1.
Progress = Callable[[float], None]

# A row or record may be this many times as long as a segment: it holds several, and escapes
# make each longer.
SEGMENTS_IN_A_RECORD = 8

# This matches an XML declaration of an encoding such as ISO-8859-1, but not of any UTF.
_LEGACY_DECLARATION = re.compile(rb"""\s*+<\?xml\s[^>]*?\bencoding\s*=\s*["'](?!(?i:utf))""")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")


class Content:
    """The text of a file. Each method that yields reads the file again from its beginning.

    With `streamed`, the caller keeps little in memory, and the limits of a corpus apply.
    """

    file: File
    label: str  # The name of the file in messages.
    name: str  # The name of the innermost file, if it is packed.
    start: str  # The first block of text, from which the format is told.
    is_packed: bool
    # This is "excel" or "parquet" for a table that is not text. Only its `blocks` can be read.
    binary_format: str | None
    _start_is_all = False
    unit = "line"  # What places are counted in. A reader whose rows have no lines sets another.

    def __init__(self, file: File, limits: Limits, *, streamed: bool = False) -> None:
        self.limits = limits
        self.streamed = streamed
        self.label = shown(file.name, 300)
        with file.reading() as raw:
            self._size = raw.seek(0, 2)
        self._limit_bytes("upload_bytes", self._size)
        with archives.unpacked(file, limits, streamed=streamed) as inner:
            self.file = replace(file, entry=inner.entry)
            self.name = inner.name or base_name(file.name)
            self.is_packed = inner.is_packed
            if streamed or not self.is_packed:
                self._read_start(self._limited(inner))
                return
            # Unpacking is quick, so a file past the limit is refused before any of it is kept.
            for _block in self._limited(inner):
                pass
        self._read_start(self.blocks())

    def _read_start(self, blocks: Iterator[bytes]) -> None:
        first_block = next(blocks, b"")
        self._declares_legacy_encoding = bool(_LEGACY_DECLARATION.match(first_block))
        self.binary_format = _binary_format(first_block)
        if self.binary_format:
            self.start = ""
            return
        if self._declares_legacy_encoding:
            # The XML parser may yet decode it. The tags that tell the format are in ASCII.
            self.start = first_block.decode("utf-8", "replace")
        else:
            texts = decode(chain([first_block], blocks), self.label)
            self.start = next(texts, "")
            if not self.is_packed and len(first_block) == self._size:
                # Such a file need not be decoded again. If its end is damaged, `text` will say so.
                with suppress(InputError):
                    self._start_is_all = next(texts, None) is None
        if not self.start:
            raise InputError(f"{self.label} is empty.")

    @property
    def suffix(self) -> str:
        return self.name.rpartition(".")[2].lower() if "." in self.name else ""

    @cached_property
    def is_legacy_xml(self) -> bool:
        """Whether this is XML that only the encoding in its declaration can decode.

        An editor that saves a file as UTF-8 leaves the old declaration in it. To follow that
        declaration would garble the text, so the first character beyond ASCII decides.
        """
        if not self._declares_legacy_encoding:
            return False
        # This error handler turns each byte that is not UTF-8 into a surrogate.
        for text in codecs.iterdecode(self.blocks(), "utf-8", "surrogateescape"):
            if first := _BEYOND_ASCII.search(text):
                return "\udc80" <= first[0] <= "\udcff"
        return False

    def at(self, line: int) -> str:
        """Return the place with which a message about this line begins."""
        return f"{self.label}, {self.unit} {line}"

    def blocks(self, progress: Progress | None = None) -> Iterator[bytes]:
        """Yield the unpacked bytes, in blocks."""
        with archives.unpacked(self.file, self.limits, streamed=self.streamed) as inner:
            for block in self._limited(inner):
                if progress:
                    progress(min(1.0, inner.raw.tell() / max(self._size, 1)))
                yield block

    def text(self, progress: Progress | None = None) -> Iterator[str]:
        """Yield the decoded text, in blocks."""
        if self._start_is_all and not progress:
            return iter([self.start])
        return decode(self.blocks(progress), self.label)

    def lines(self, progress: Progress | None = None) -> Iterator[list[str]]:
        """Yield the segments of plain text in batches, without white space at their ends."""
        for batch in self.raw_lines(progress, self.limits.segment_chars):
            yield list(map(str.rstrip, batch))

    def all_lines(self) -> list[str]:
        return [line for batch in self.lines() for line in batch]

    def raw_lines(
        self, progress: Progress | None = None, longest: int | None = None, *, any_end: bool = False
    ) -> Iterator[list[str]]:
        """Yield batches of lines that keep their white space.

        With `any_end`, a lone CR ends a line even in a file that has LFs.
        """
        longest = longest or self.longest_record
        if any_end:
            blocks, line_end = _with_line_feeds(self.text(progress)), "\n"
        else:
            blocks, line_end = self.text(progress), self._line_end
        unfinished, count = "", 0
        for block in blocks:
            batch = block.split(line_end)
            batch[0] = unfinished + batch[0]
            if len(unfinished) + len(block) > longest:
                self._refuse_long_lines(batch, count + 1, longest)
            unfinished = batch.pop()
            count += len(batch)
            self.limit_segments(count)
            if batch:
                yield batch
        if unfinished:
            self.limit_segments(count + 1)
            yield [unfinished]

    @property
    def longest_record(self) -> int:
        """The most characters that a row, a record or a tag may have."""
        return SEGMENTS_IN_A_RECORD * self.limits.segment_chars

    def limit_segments(self, count: int) -> None:
        """Refuse the file if `count` is more segments than it may hold."""
        if count > self.limits.segments and not self.streamed:
            raise self.limits.refusal("segments", self.label)

    def limit_length(self, characters: int, line: int) -> None:
        """Refuse the file if a segment of this length is too long."""
        if characters > self.limits.segment_chars:
            raise self.limits.refusal("segment_chars", self.at(line))

    def _limited(self, inner: archives.Unpacked) -> Iterator[bytes]:
        size = 0
        for block in archives.blocks_of(inner.stream, BLOCK_BYTES, self.label):
            size += len(block)
            self._limit_bytes("unpacked_bytes" if inner.is_packed else "upload_bytes", size)
            yield block

    def _limit_bytes(self, limit: str, size: int) -> None:
        limit = "corpus_bytes" if self.streamed else limit
        if size > getattr(self.limits, limit):
            raise self.limits.refusal(limit, self.label)

    def _refuse_long_lines(self, lines: list[str], first_number: int, longest: int) -> None:
        for number, line in enumerate(lines, first_number):
            if len(line.removesuffix("\r")) > longest:
                raise self.limits.refusal("segment_chars", self.at(number))

    @cached_property
    def _line_end(self) -> str:
        """The character that ends a line: LF, or CR in a file with no LF."""
        if "\n" in self.start:
            return "\n"
        size, has_return = 0, False
        for block in self.text():
            size += len(block)
            has_return = has_return or "\r" in block
            # Such a first line is refused either way, so there is no need to read on.
            is_too_long = size > self.longest_record and not has_return
            if "\n" in block or is_too_long:
                return "\n"
        return "\r"


def _binary_format(first_block: bytes) -> str | None:
    if first_block.startswith(b"PAR1\x15"):
        return "parquet"
    # A workbook is the only zip that is not unpacked.
    return "excel" if first_block.startswith(entries.ZIP) else None


def _with_line_feeds(blocks: Iterator[str]) -> Iterator[str]:
    """Turn each CR and CRLF into an LF, also where a CRLF is split between two blocks."""
    is_after_return = False
    for block in blocks:
        text = block.removeprefix("\n") if is_after_return else block
        is_after_return = block.endswith("\r")
        yield text.replace("\r\n", "\n").replace("\r", "\n")


def filled(lines: Sequence[str | None]) -> int:
    """Return the number of lines, not counting the blank ones at the end."""
    count = len(lines)
    while count and not lines[count - 1]:
        count -= 1
    return count
