"""Reading parallel text that is too large for memory, as batches of rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, compress, product

from scoring.errors import InputError
from scoring.formats.assembly import read_test_set
from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import shown
from scoring.formats.common.model import (
    NO_SELECTION,
    Batch,
    Selection,
    TestSetText,
)
from scoring.formats.common.names import numbered_apart, stem
from scoring.formats.corpus.gaps import Extent, row_of_segment, segment_of_row
from scoring.formats.corpus.stream import CorpusStream
from scoring.formats.documents import (
    DocumentsReader,
    open_documents,
    selection_for_documents,
)
from scoring.formats.reading import given_files
from scoring.formats.streams.content import Content, Progress
from scoring.formats.streams.files import File
from scoring.formats.streams.side_by_side import Columns, side_by_side
from scoring.formats.streams.sides import side_files


class CorpusReader:
    """Reads the source's file, and then the references', side by side.

    `names` has a file name for each side. WMT files, and files that must be matched by id, cannot
    be streamed. They are read into `whole`, like a test set. `readings` says what was read.

    The rows that a test set leaves out, such as a table's blank rows, are gaps: they are no
    segments, but keep their numbers, as stored draws name their rows by these.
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
        sides = side_files(files, selection, limits, has_source=True, streamed=True)
        files, selection = sides.files, sides.selection
        self.selection = selection  # This lacks what chose among the files of an archive.
        selection = replace(selection, source_is="text")  # Every side of a corpus is text.
        self._archive_warnings = sides.warnings
        contents = [Content(file, limits, streamed=True) for file in files]
        given = given_files(contents, selection, has_source=True)
        self.streams = [CorpusStream(file) for file in given]
        self.documents = Content(documents, limits, streamed=True) if documents else None
        self.whole: TestSetText | None = None
        self.documents_reader = None
        self._readers: list[CorpusStream | DocumentsReader] = list(self.streams)
        if self.documents:
            chosen = selection_for_documents(selection, given[0].format)
            self.documents_reader = open_documents(self.documents, chosen)
            self._readers.append(self.documents_reader)
        readings = [reader.reading for reader in self._readers if reader.reading]
        self._skipped: list[Sequence[int]] | None = None
        names = [name for stream in self.streams for name in stream.names]
        if not self._can_be_streamed():
            source, *references = files
            self.whole = read_test_set(
                source, references, documents, selection=selection, limits=limits
            )
            readings = self.whole.readings
            if len(names) != 1 + len(self.whole.references):
                names = _names_by_side(contents[0].name, len(self.whole.references))
        self.readings = [*sides.readings, *readings]
        # A repeated name gets its number in front, so that it keeps its suffix.
        self.names = numbered_apart([shown(name, 200) for name in names], "{1}.{0}")

    @property
    def warnings(self) -> list[str]:
        """The warnings so far. Reading the batches may add to them."""
        if self.whole:
            return [*self._archive_warnings, *self.whole.warnings]
        of_files = (warning for reader in self._readers for warning in reader.warnings)
        return [*self._archive_warnings, *of_files]

    def batches(self, progress: Progress | None = None) -> Iterator[Batch]:
        if self.whole:
            yield _as_batch(self.whole)
            return
        skipped = self._skipped_gaps(progress)
        gaps = skipped[0] if skipped else ()
        rows = segments = 0
        for columns in self._joined_columns(progress, skips_gaps=bool(skipped)):
            by_kind = self._by_kind(columns)
            if not all(map(all, by_kind["mark"])):
                keep = list(map(all, zip(*by_kind["mark"], strict=True)))
                gaps = [row for row, is_kept in enumerate(keep, rows) if not is_kept]
                by_kind = self._by_kind([list(compress(column, keep)) for column in columns])
            documents, domains = (next(iter(by_kind[one]), None) for one in ("document", "domain"))
            yield Batch(by_kind["side"], documents, domains, gaps)
            gaps = ()
            rows += len(columns[0])
            segments += len(by_kind["side"][0])
        if not segments:
            raise InputError(f"{self.streams[0].content.label} holds no segments.")

    def rows_in(self, stream: CorpusStream, rows: Sequence[int]) -> Sequence[int]:
        """Return where some rows of the corpus are in one of its files, counted from 0."""
        skipped = self._skipped_gaps(None)
        if not skipped:
            return rows
        own_gaps = skipped[self.streams.index(stream)]
        return [row_of_segment(segment_of_row(row, skipped[0]), own_gaps) for row in rows]

    def _can_be_streamed(self) -> bool:
        all_have_rows = all(stream.format == "text" or stream.table for stream in self.streams)
        files_with_ids = sum(stream.has_ids for stream in self.streams)
        return all_have_rows and files_with_ids <= 1 and not self._has_keys_in_two_orders()

    def _has_keys_in_two_orders(self) -> bool:
        """Return whether two files start with some of the same keys, but not in the same rows."""
        return any(
            one.sample != other.sample and not set(one.sample).isdisjoint(other.sample)
            for first, second in combinations(self.streams, 2)
            for one, other in product(first.keys, second.keys)
            if one.name == other.name
        )

    def _skipped_gaps(self, progress: Progress | None) -> list[Sequence[int]]:
        """Return each file's gaps, if the files are in step only without them, or else nothing.

        A second file may have a line for each segment of a table, or for each of its rows.
        """
        if self._skipped is None:
            self._skipped = self._find_skipped_gaps((lambda _: progress(0)) if progress else None)
        return self._skipped

    def _find_skipped_gaps(self, progress: Progress | None) -> list[Sequence[int]]:
        if len(self._readers) == 1:
            return []
        extents = {one: one.extent(progress) for one in self.streams if "mark" in one.kinds}
        if not any(extent.gaps for extent in extents.values()):
            return []
        found = [extents.get(stream) or stream.extent(progress) for stream in self.streams]
        gaps = [extent.gaps for extent in found]
        if self.documents_reader:
            found.append(Extent.of(columns[0] for columns in self.documents_reader.columns()))
        rows_agree = len({extent.rows for extent in found}) == 1
        segments_agree = len({extent.segments for extent in found}) == 1
        return gaps if segments_agree and not rows_agree else []

    def _joined_columns(self, progress: Progress | None, *, skips_gaps: bool) -> Iterator[Columns]:
        """Return batches of the columns of all the files. The first file reports the progress."""
        readers = [
            stream.columns(None if at else progress, skips_gaps=skips_gaps)
            for at, stream in enumerate(self.streams)
        ]
        if self.documents_reader:
            readers.append(self.documents_reader.columns())
        return side_by_side(readers, [reader.content.label for reader in self._readers])

    def _by_kind(self, columns: Columns) -> dict[str, Columns]:
        """Sort the joined columns by their kinds. A documents file's go before a table's own."""
        by_kind: dict[str, Columns] = {"side": [], "document": [], "domain": [], "mark": []}
        remaining = iter(columns)
        for reader in self._readers:
            for kind in reader.kinds:
                at = 0 if reader is self.documents_reader else len(by_kind[kind])
                by_kind[kind].insert(at, next(remaining))
        return by_kind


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
        yield from table.all_texts()
    else:
        whole = read_test_set(
            file, selection=Selection(is_settled=True, source_is="text"), limits=limits
        )
        yield whole.sources or []
        yield from whole.references
