"""Handing a file to the reader of its format.

A format's reader is imported when a file needs it, so that the commands start sooner on plain text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scoring.errors import InputError
from scoring.formats.common.model import NO_SELECTION, Selection, TestSetText
from scoring.formats.detection import detect
from scoring.formats.parsed import GivenAs, ParsedFile, TargetSide
from scoring.formats.streams.content import Content

if TYPE_CHECKING:
    from scoring.formats.tables.reader import TableReader


@dataclass(frozen=True)
class GivenFile:
    """A file, its format, and what it was given as."""

    content: Content
    format: str
    role: GivenAs
    selection: Selection = NO_SELECTION

    def __post_init__(self) -> None:
        # A choice of TSV, CSV or plain text is meant for the files that are text.
        if self.content.binary_format:
            object.__setattr__(self, "format", self.content.binary_format)

    def table(self) -> "TableReader | None":
        """Return a reader of the file's rows, or None if its format has no columns."""
        if self.format in ("tsv", "csv"):
            from scoring.formats.tables.grids.delimited import DelimitedReader

            return DelimitedReader(self.content, self.format, self.selection)
        if self.format == "jsonl":
            from scoring.formats.tables.records.jsonl import JsonLinesReader

            return JsonLinesReader(self.content)
        if self.format == "tmx":
            from scoring.formats.tables.tmx import TmxReader

            return TmxReader(self.content, self.selection)
        if self.format == "json":
            from scoring.formats.tables.records.json_file import JsonReader

            return JsonReader(self.content)
        if self.format == "excel":
            from scoring.formats.tables.excel.reader import ExcelReader

            return ExcelReader(self.content, self.selection)
        if self.format == "parquet":
            return _parquet_reader(self.content)
        return None

    def read(self, test_set: TestSetText | None = None) -> ParsedFile:
        """Read the whole file into memory. `test_set` is the one that an output is for."""
        if table := self.table():
            from scoring.formats.tables.parsing import parse_table

            return parse_table(table, self.role, self.selection, test_set)
        parsed = self._read_plain_text() if self.format == "text" else self._read_wmt()
        parsed.keeps_order = self.selection.id == ""
        return parsed

    def _read_plain_text(self) -> ParsedFile:
        lines = self.content.all_lines()
        if self.role.is_source:
            return ParsedFile(self.content.label, "text", len(lines), source=lines)
        return ParsedFile(self.content.label, "text", len(lines), sides=[TargetSide(None, lines)])

    def _read_wmt(self) -> ParsedFile:
        from scoring.formats.wmt.parsing import parse_wmt
        from scoring.formats.wmt.sgml import read_sgml
        from scoring.formats.wmt.xml import read_xml

        file = read_xml(self.content) if self.format == "xml" else read_sgml(self.content)
        return parse_wmt(file, self.role, self.selection)


def _parquet_reader(content: Content) -> "TableReader":
    try:
        from scoring.formats.tables.records.parquet import ParquetReader
    except ImportError:
        raise InputError(
            f"{content.label} is a Parquet file. To read it, install deadheat[parquet], or save "
            "it as JSON Lines."
        ) from None
    return ParquetReader(content)


def given_files(
    contents: Sequence[Content], selection: Selection, *, has_source: bool
) -> list[GivenFile]:
    """Return the files of a test set or a corpus, each with its format and its role.

    With `has_source` the first file is the source. All the others hold references.
    """
    first, *others = contents
    first_format = selection.table or detect(first)
    references = [
        GivenFile(content, _later_format(content, selection), GivenAs.REFERENCES, selection)
        for content in others
    ]
    role = _source_role(references, selection) if has_source else GivenAs.REFERENCES_FIRST
    return [GivenFile(first, first_format, role, selection), *references]


def _source_role(references: list[GivenFile], selection: Selection) -> GivenAs:
    """Return whether the references in the source's own file are read too.

    Files of references replace them, unless some were chosen that can only be the source file's.
    """
    if not references:
        return GivenAs.SOURCE_FIRST
    others_offer_a_choice = any(file.format not in ("text", "sgml") for file in references)
    if selection.references and not others_offer_a_choice:
        return GivenAs.SOURCE_FIRST
    return GivenAs.SOURCE


def _later_format(content: Content, selection: Selection) -> str:
    """Return the format of a file after the first.

    A choice of TSV or CSV is meant for the first file. It holds for a later one that splits evenly.
    """
    if not selection.table or content.binary_format:
        return detect(content)
    if selection.table == "text":
        return "text"
    from scoring.formats.tables.grids.dialects import csv_delimiter, splits_evenly

    delimiter = "\t" if selection.table == "tsv" else csv_delimiter(content)
    return selection.table if splits_evenly(content, delimiter) else detect(content)
