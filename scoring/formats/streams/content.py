"""A file as text: unpacked, decoded, held to its limits, and cut into lines."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from scoring.errors import InputError
from scoring.formats.common.limits import Limits
from scoring.formats.common.messages import shown
from scoring.formats.streams import archives
from scoring.formats.streams.encoding import decode
from scoring.formats.streams.files import BLOCK_BYTES, File, base_name

Progress = Callable[[float], None]

# A row or record holds several segments, and escapes make each longer.
SEGMENTS_IN_A_RECORD = 8


class Content:
    """With `streamed`, the caller keeps little in memory, and the limits of a corpus apply."""

    def __init__(self, file: File, limits: Limits, *, streamed: bool = False) -> None:
        self.file = file
        self.limits = limits
        self.streamed = streamed
        self.label = shown(file.name, 300)
        with file.open() as raw:
            self._size = raw.seek(0, 2)
            self._hold_to("upload_bytes", self._size)
            raw.seek(0)
            with archives.unpacked(raw, file.name, self.label) as (_, name, packed):
                self.name: str = name or base_name(file.name)
        if packed and not streamed:
            # Unpacking is quick, so a file past the limit is refused before any of it is kept.
            for _block in self._blocks():
                pass
        self.start: str = next(self.text(), "")
        if not self.start:
            raise InputError(f"{self.label} is empty.")

    @property
    def suffix(self) -> str:
        return self.name.rpartition(".")[2].lower() if "." in self.name else ""

    def at(self, line: int) -> str:
        return f"{self.label}, line {line}"

    def text(self, progress: Progress | None = None) -> Iterator[str]:
        return decode(self._blocks(progress), self.label)

    def lines(self, progress: Progress | None = None) -> Iterator[list[str]]:
        """Plain text's segments, in batches."""
        for batch in self.raw_lines(progress, self.limits.segment_chars):
            yield list(map(str.rstrip, batch))

    def all_lines(self) -> list[str]:
        return [line for batch in self.lines() for line in batch]

    def raw_lines(
        self, progress: Progress | None = None, longest: int | None = None, *, any_end: bool = False
    ) -> Iterator[list[str]]:
        """Lines that keep their white space. With `any_end`, a lone CR always ends one."""
        longest = longest or SEGMENTS_IN_A_RECORD * self.limits.segment_chars
        blocks = _with_line_feeds(self.text(progress)) if any_end else self.text(progress)
        end = "\n" if any_end else self._line_end
        rest, count = "", 0
        for block in blocks:
            batch = block.split(end)
            batch[0] = rest + batch[0]
            if len(rest) + len(block) > longest:
                for number, line in enumerate(batch, count + 1):
                    if len(line) - line.endswith("\r") > longest:
                        raise self.limits.refusal("segment_chars", self.at(number))
            rest = batch.pop()
            count += len(batch)
            self.hold_count(count)
            if batch:
                yield batch
        if rest:
            self.hold_count(count + 1)
            yield [rest]

    def hold_count(self, segments: int) -> None:
        if segments > self.limits.segments and not self.streamed:
            raise self.limits.refusal("segments", self.label)

    def hold_length(self, characters: int, line: int) -> None:
        if characters > self.limits.segment_chars:
            raise self.limits.refusal("segment_chars", self.at(line))

    @cached_property
    def _line_end(self) -> str:
        """A CR ends a line only in a file with no LF; elsewhere it is white space."""
        if "\n" in self.start:
            return "\n"
        size, has_return = 0, False
        for block in self.text():
            size, has_return = size + len(block), has_return or "\r" in block
            too_long = size > SEGMENTS_IN_A_RECORD * self.limits.segment_chars
            if "\n" in block or (too_long and not has_return):
                return "\n"
        return "\r"

    def _blocks(self, progress: Progress | None = None) -> Iterator[bytes]:
        with (
            self.file.open() as raw,
            archives.unpacked(raw, self.file.name, self.label) as (stream, _, packed),
        ):
            size = 0
            while block := archives.read(stream, BLOCK_BYTES, self.label):
                size += len(block)
                self._hold_to("unpacked_bytes" if packed else "upload_bytes", size)
                if progress:
                    progress(min(1.0, raw.tell() / max(self._size, 1)))
                yield block

    def _hold_to(self, limit: str, size: int) -> None:
        limit = "corpus_bytes" if self.streamed else limit
        if size > getattr(self.limits, limit):
            raise self.limits.refusal(limit, self.label)


def _with_line_feeds(blocks: Iterator[str]) -> Iterator[str]:
    after_return = False
    for block in blocks:
        text = block.removeprefix("\n") if after_return else block
        after_return = block.endswith("\r")
        yield text.replace("\r\n", "\n").replace("\r", "\n")


def filled(lines: Sequence[str | None]) -> int:
    """How many lines there are without the blank ones at the end."""
    count = len(lines)
    while count and not lines[count - 1]:
        count -= 1
    return count
