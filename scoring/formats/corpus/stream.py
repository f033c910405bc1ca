"""One file of a corpus, read in batches."""

import re
from collections.abc import Iterator
from itertools import compress

from scoring.errors import InputError
from scoring.formats.checks.structure import layout_warning
from scoring.formats.common.messages import what_was_read
from scoring.formats.common.model import RECORD_FORMATS
from scoring.formats.common.names import stem
from scoring.formats.corpus.gaps import Extent
from scoring.formats.reading import GivenFile
from scoring.formats.streams.content import Progress
from scoring.formats.streams.side_by_side import Columns
from scoring.formats.tables.choosing import Layout
from scoring.formats.tables.columns import Column
from scoring.formats.tables.segments import are_segments, may_have_gaps

_SEGMENT = "x"  # This marks the row of a segment. Other rows have an empty mark.


class CorpusStream:
    """One file's share of a corpus's columns.

    `kinds` says of each column whether it is a side, a document, a domain, or a mark on each row
    that is a segment. `names` has a file name for each side.
    """

    def __init__(self, file: GivenFile) -> None:
        self.content = file.content
        self.format = file.format
        self.names = [file.content.name if file.format == "text" else self._file_name("")]
        self.kinds = ["side"]
        self.warnings: list[str] = []
        self.reading = ""
        self.has_ids = False
        self.keys: list[Column] = []
        self.table = file.table()
        self._picked: list[Column] = []
        if self.table:
            self._layout = self.table.layout(file.role, file.selection)
            self._pick_columns(self._layout)
            self.warnings = self.table.warnings
            self.reading = what_was_read(self.content.label, self._layout.choices)
        elif self.format == "text" and (layout := layout_warning(next(self.content.lines(), []))):
            self.warnings = [f"{self.content.label}: {layout}"]

    def columns(self, progress: Progress | None, *, skips_gaps: bool = False) -> Iterator[Columns]:
        if not self.table:
            yield from ([lines] for lines in self.content.lines(progress))
            return
        has_marks = "mark" in self.kinds
        # A row that has an id and no text is a segment.
        ids = [self._layout.id] if has_marks and self._layout.id else []
        wanted = [*self._picked, *ids]
        for lines, cells in self.table.cells(wanted, progress):
            if self.format in RECORD_FORMATS and None in cells[0]:
                place = self.content.at(lines[cells[0].index(None)])
                raise InputError(f"{place}: this record has no {self._picked[0].title}.")
            columns = [[cell or "" for cell in column] for column in cells[: len(self._picked)]]
            if has_marks:
                keep = are_segments(self.table, self._layout, dict(zip(wanted, cells, strict=True)))
                columns.append([_SEGMENT if is_kept else "" for is_kept in keep])
                if skips_gaps:
                    columns = [list(compress(column, keep)) for column in columns]
            if columns[0]:
                yield columns

    def extent(self, progress: Progress | None) -> Extent:
        """Read the file through, to count its rows and find its gaps."""
        if "mark" in self.kinds:
            return Extent.of((columns[-1] for columns in self.columns(progress)), has_gaps=True)
        return Extent.of(columns[0] for columns in self.columns(progress))

    def _pick_columns(self, layout: Layout) -> None:
        self._picked = layout.texts
        self.keys = layout.keys
        self.kinds = ["side" for _ in layout.texts]
        if len(layout.texts) > 1:
            self.names = [self._file_name(column.name or column.key) for column in layout.texts]
        for kind, column in (("document", layout.document), ("domain", layout.domain)):
            if column:
                self._picked.append(column)
                self.kinds.append(kind)
        if self.table and may_have_gaps(self.table):
            self.kinds.append("mark")
        # In JSON Lines a document id may serve as the id of its record.
        self.has_ids = bool(layout.id or (layout.document and self.format in RECORD_FORMATS))

    def _file_name(self, column_name: str) -> str:
        """Return a name such as corpus.de.txt, for one side as plain text."""
        side = re.sub(r"[^\w-]+", "_", column_name)[:40]
        return ".".join(filter(None, [stem(self.content.name), side, "txt"]))
