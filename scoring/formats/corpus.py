"""Parallel text too large to hold, as batches of rows."""

from collections.abc import Iterator, Sequence

from scoring.errors import InputError
from scoring.formats.content import Content, Progress, filled
from scoring.formats.documents import split_documents
from scoring.formats.files import File
from scoring.formats.limits import DEFAULT_LIMITS, Limits
from scoring.formats.messages import counted, shown
from scoring.formats.model import NO_SELECTION, Batch, Selection
from scoring.formats.names import numbered_apart

Columns = list[list[str]]


class Corpus:
    def __init__(
        self,
        files: Sequence[File],
        documents: File | None = None,
        *,
        selection: Selection = NO_SELECTION,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        self._contents = [Content(file, limits, streamed=True) for file in files]
        self._documents = documents and Content(documents, limits, streamed=True)
        self.names = numbered_apart([shown(c.name, 200) for c in self._contents], "{1}.{0}")

    def batches(self, progress: Progress | None = None) -> Iterator[Batch]:
        contents = self._contents + ([self._documents] if self._documents else [])
        streams = [
            ([lines] for lines in content.lines(None if i else progress))
            for i, content in enumerate(contents)
        ]
        done = 0
        for columns in side_by_side(streams, [content.label for content in contents]):
            documents = domains = None
            if self._documents:
                documents, domains = split_documents(columns.pop(), self._documents, done)
            done += len(columns[0])
            yield Batch(columns, documents, domains)


def read_segments(file: File, *, limits: Limits = DEFAULT_LIMITS) -> Iterator[list[str]]:
    return Content(file, limits, streamed=True).lines()


def side_by_side(streams: Sequence[Iterator[Columns]], labels: Sequence[str]) -> Iterator[Columns]:
    """Join streams of columns row by row. Rows at the end that are blank in all are dropped."""
    held: list[Columns] = [[[]] for _ in streams]
    done = blank = 0
    while True:
        for i, stream in enumerate(streams):
            if not held[i][0]:
                held[i] = next(stream, [[]])
        size = min(len(columns[0]) for columns in held)
        if not size:
            break
        batch = [column[:size] for columns in held for column in columns]
        held = [[column[size:] for column in columns] for columns in held]
        done += size
        used = max(map(filled, batch))
        # Blank rows are only counted until a later row shows that they are not the end.
        while used and blank:
            step = min(blank, 10_000)
            yield [[""] * step for _ in batch]
            blank -= step
        blank += size - used
        if used:
            yield batch if used == size else [column[:used] for column in batch]
    counts = [done + _rows_left(*pair) for pair in zip(held, streams, strict=True)]
    if max(counts) > done:
        longest, shortest = counts.index(max(counts)), counts.index(done)
        raise InputError(
            f"{labels[shortest]} has {counted(done, 'line')}, but {labels[longest]} has "
            f"{counts[longest]}. Each must have one line for each segment."
        )
    if done == blank:
        raise InputError(f"{labels[0]} holds no text.")


def _rows_left(held: Columns, stream: Iterator[Columns]) -> int:
    seen, last = len(held[0]), max(map(filled, held))
    for columns in stream:
        if used := max(map(filled, columns)):
            last = seen + used
        seen += len(columns[0])
    return last
