"""Parallel text too large to hold, as batches of rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from scoring.errors import InputError
from scoring.formats.assembly import read_test_set
from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import counted, shown
from scoring.formats.common.model import NO_SELECTION, Batch, Selection, TestSetText
from scoring.formats.common.names import numbered_apart, stem
from scoring.formats.reading import GivenFile, given_files
from scoring.formats.streams.content import Content, Progress, filled
from scoring.formats.streams.files import File
from scoring.formats.tables.columns import Column
from scoring.formats.tables.documents import split_documents

Columns = list[list[str]]


class CorpusReader:
    """The source's file, then the references'. `names` has a file name for each side.

    WMT files, and files that must be matched by id, are held in memory like a test set.
    """

    def __init__(
        self,
        files: Sequence[File],
        documents: File | None = None,
        *,
        selection: Selection = NO_SELECTION,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        if not files:
            raise InputError("A corpus needs at least one file.")
        contents = [Content(file, limits, streamed=True) for file in files]
        self._streams = [
            _Stream(file) for file in given_files(contents, selection, has_source=True)
        ]
        self._documents = documents and Content(documents, limits, streamed=True)
        self._whole: TestSetText | None = None
        self.warnings = [warning for stream in self._streams for warning in stream.warnings]
        names = [name for stream in self._streams for name in stream.names]
        is_wmt = any(stream.format in ("xml", "sgml") for stream in self._streams)
        if is_wmt or sum(stream.has_ids for stream in self._streams) > 1:
            whole = read_test_set(
                files[0], files[1:], documents, selection=selection, limits=limits
            )
            self._whole, self.warnings = whole, whole.warnings
            if len(names) != 1 + len(whole.references):
                sides = ["source", *(f"ref{at + 1}" for at in range(len(whole.references)))]
                names = [f"{stem(contents[0].name)}.{side}.txt" for side in sides]
        self.names = numbered_apart([shown(name, 200) for name in names], "{1}.{0}")

    def batches(self, progress: Progress | None = None) -> Iterator[Batch]:
        if whole := self._whole:
            sides = [whole.only_scored(side) for side in (whole.sources or [], *whole.references)]
            labels = [x and whole.only_scored(x) for x in (whole.documents, whole.domains)]
            yield Batch(sides, *labels)
            return
        streams = [s.columns(None if at else progress) for at, s in enumerate(self._streams)]
        files = [stream.content.label for stream in self._streams]
        if self._documents:
            streams.append([lines] for lines in self._documents.lines())
            files.append(self._documents.label)
        kinds = [kind for stream in self._streams for kind in stream.kinds]
        done = 0
        for columns in side_by_side(streams, files):
            by_kind: dict[str, Columns] = {"side": []}
            for kind, column in zip(kinds, columns, strict=False):
                by_kind.setdefault(kind, []).append(column)
            documents, domains = (by_kind.get(kind, [None])[0] for kind in ("document", "domain"))
            if self._documents:
                documents, listed = split_documents(columns[-1], self._documents, done)
                domains = listed or domains
            done += len(columns[0])
            yield Batch(by_kind["side"], documents, domains)


class _Stream:
    """One file's share of the columns, and the kind of each: side, document or domain."""

    def __init__(self, file: GivenFile) -> None:
        self.content, self.format = file.content, file.format
        self.names = [file.content.name if file.format == "text" else self._name("")]
        self.kinds = ["side"]
        self.warnings: list[str] = []
        self.has_ids = False
        self._table = table = file.table()
        self._picked: list[Column] = []
        if not table:
            return
        layout = table.layout(file.role, file.selection)
        self._picked = [column for column in (layout.source, *layout.sides) if column]
        self.kinds *= len(self._picked)
        if len(self._picked) > 1:
            self.names = [self._name(column.name or column.key) for column in self._picked]
        for kind, column in (("document", layout.document), ("domain", layout.domain)):
            if column:
                self._picked.append(column)
                self.kinds.append(kind)
        self.warnings = table.warnings
        self.has_ids = bool(layout.id or (layout.document and file.format == "jsonl"))

    def _name(self, side: str) -> str:
        side = re.sub(r"[^\w-]+", "_", side)[:40]
        return ".".join(filter(None, [stem(self.content.name), side, "txt"]))

    def columns(self, progress: Progress | None) -> Iterator[Columns]:
        if not self._table:
            yield from ([lines] for lines in self.content.lines(progress))
            return
        for lines, columns in self._table.cells(self._picked, progress):
            if self.format == "jsonl" and None in columns[0]:
                place = self.content.at(lines[columns[0].index(None)])
                raise InputError(f"{place}: this record has no {self._picked[0].title}.")
            yield [[cell or "" for cell in column] for column in columns]


def read_segments(file: File, *, limits: Limits = DEFAULT_LIMITS) -> Iterator[list[str]]:
    """All the text of a file in batches, whatever its side."""
    [source] = given_files([Content(file, limits, streamed=True)], NO_SELECTION, has_source=True)
    if source.format == "text":
        yield from source.content.lines()
    elif table := source.table():
        for _, columns in table.cells(table.columns):
            yield list(filter(None, chain.from_iterable(columns)))
    else:
        whole = read_test_set(file, limits=limits)
        yield from (whole.sources or [], *whole.references)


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
