"""Reading parallel text that is too large for memory, as batches of rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from scoring.errors import InputError
from scoring.formats.assembly import read_test_set
from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import shown
from scoring.formats.common.model import NO_SELECTION, Batch, Selection, TestSetText
from scoring.formats.common.names import numbered_apart, stem
from scoring.formats.reading import GivenFile, given_files
from scoring.formats.streams.content import Content, Progress
from scoring.formats.streams.files import File
from scoring.formats.streams.side_by_side import Columns, side_by_side
from scoring.formats.tables.choosing import Layout
from scoring.formats.tables.columns import Column
from scoring.formats.tables.documents import split_documents


class CorpusReader:
    """Reads the source's file, and then the references', side by side.

    `names` has a file name for each side. WMT files, and files that must be matched by id, cannot
    be streamed. They are read into `whole`, like a test set.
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
        given = given_files(contents, selection, has_source=True)
        self.streams = [CorpusStream(file) for file in given]
        self.documents = Content(documents, limits, streamed=True) if documents else None
        self.whole: TestSetText | None = None
        self.warnings = [warning for stream in self.streams for warning in stream.warnings]
        names = [name for stream in self.streams for name in stream.names]
        if not self._can_be_streamed():
            source, *references = files
            self.whole = read_test_set(
                source, references, documents, selection=selection, limits=limits
            )
            self.warnings = self.whole.warnings
            if len(names) != 1 + len(self.whole.references):
                names = _names_by_side(contents[0].name, len(self.whole.references))
        # A repeated name gets its number in front, so that it keeps its suffix.
        self.names = numbered_apart([shown(name, 200) for name in names], "{1}.{0}")

    def batches(self, progress: Progress | None = None) -> Iterator[Batch]:
        if self.whole:
            yield _as_batch(self.whole)
            return
        kinds = [kind for stream in self.streams for kind in stream.kinds]
        rows_before = 0
        for columns in self._joined_columns(progress):
            by_kind: dict[str, Columns] = {"side": [], "document": [], "domain": []}
            # The lines of a documents file come last, and have no kind.
            for kind, column in zip(kinds, columns, strict=False):
                by_kind[kind].append(column)
            documents = by_kind["document"][0] if by_kind["document"] else None
            domains = by_kind["domain"][0] if by_kind["domain"] else None
            if self.documents:
                documents, own_domains = split_documents(columns[-1], self.documents, rows_before)
                domains = own_domains or domains
            rows_before += len(columns[0])
            yield Batch(by_kind["side"], documents, domains)

    def _can_be_streamed(self) -> bool:
        all_have_rows = all(stream.format == "text" or stream.table for stream in self.streams)
        files_with_ids = sum(stream.has_ids for stream in self.streams)
        return all_have_rows and files_with_ids <= 1

    def _joined_columns(self, progress: Progress | None) -> Iterator[Columns]:
        """Return batches of the columns of all the files. The first file reports the progress."""
        first, *others = self.streams
        readers = [first.columns(progress), *(stream.columns(None) for stream in others)]
        labels = [stream.content.label for stream in self.streams]
        if self.documents:
            readers.append([lines] for lines in self.documents.lines())
            labels.append(self.documents.label)
        return side_by_side(readers, labels)


class CorpusStream:
    """One file's share of a corpus's columns.

    `kinds` says of each column whether it is a side, a document or a domain, and `names` has a
    file name for each side.
    """

    def __init__(self, file: GivenFile) -> None:
        self.content = file.content
        self.format = file.format
        self.names = [file.content.name if file.format == "text" else self._file_name("")]
        self.kinds = ["side"]
        self.warnings: list[str] = []
        self.has_ids = False
        self.table = file.table()
        self._picked: list[Column] = []
        if self.table:
            self._pick_columns(self.table.layout(file.role, file.selection))
            self.warnings = self.table.warnings

    def columns(self, progress: Progress | None) -> Iterator[Columns]:
        if not self.table:
            yield from ([lines] for lines in self.content.lines(progress))
            return
        for lines, columns in self.table.cells(self._picked, progress):
            if self.format == "jsonl" and None in columns[0]:
                place = self.content.at(lines[columns[0].index(None)])
                raise InputError(f"{place}: this record has no {self._picked[0].title}.")
            yield [[cell or "" for cell in column] for column in columns]

    def _pick_columns(self, layout: Layout) -> None:
        self._picked = layout.texts
        self.kinds = ["side" for _ in layout.texts]
        if len(layout.texts) > 1:
            self.names = [self._file_name(column.name or column.key) for column in layout.texts]
        for kind, column in (("document", layout.document), ("domain", layout.domain)):
            if column:
                self._picked.append(column)
                self.kinds.append(kind)
        # In JSON Lines a document id may serve as the id of its record.
        self.has_ids = bool(layout.id or (layout.document and self.format == "jsonl"))

    def _file_name(self, column_name: str) -> str:
        """Return a name such as corpus.de.txt, for one side as plain text."""
        side = re.sub(r"[^\w-]+", "_", column_name)[:40]
        return ".".join(filter(None, [stem(self.content.name), side, "txt"]))


def _names_by_side(file_name: str, references: int) -> list[str]:
    sides = ["source", *(f"ref{number}" for number in range(1, references + 1))]
    return [f"{stem(file_name)}.{side}.txt" for side in sides]


def _as_batch(whole: TestSetText) -> Batch:
    """Return the scored segments of a test set as one batch."""
    return Batch(
        sides=[whole.only_scored(side) for side in (whole.sources or [], *whole.references)],
        documents=whole.only_scored(whole.documents) if whole.documents else None,
        domains=whole.only_scored(whole.domains) if whole.domains else None,
    )


def read_segments(file: File, *, limits: Limits = DEFAULT_LIMITS) -> Iterator[list[str]]:
    """Yield all the text of a file in batches, whichever side it belongs to."""
    [source] = given_files([Content(file, limits, streamed=True)], NO_SELECTION, has_source=True)
    if source.format == "text":
        yield from source.content.lines()
    elif table := source.table():
        for _lines, columns in table.cells(table.columns):
            yield list(filter(None, chain.from_iterable(columns)))
    else:
        whole = read_test_set(file, limits=limits)
        yield whole.sources or []
        yield from whole.references
