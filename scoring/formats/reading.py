"""From a file to what it holds: the one place that knows every format.

A format's reader is imported when a file needs it, so that the commands start sooner on plain text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scoring.formats.common.model import NO_SELECTION, Selection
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

    def table(self) -> "TableReader | None":
        if self.format in ("text", "xml", "sgml"):
            return None
        from scoring.formats.tables.delimited import Delimited
        from scoring.formats.tables.jsonl import JsonLines
        from scoring.formats.tables.tmx import Tmx

        if self.format in ("tsv", "csv"):
            return Delimited(self.content, self.format, self.selection)
        return JsonLines(self.content) if self.format == "jsonl" else Tmx(self.content)

    def read(self) -> ParsedFile:
        if table := self.table():
            from scoring.formats.tables.parsing import parse_table

            return parse_table(table, self.role, self.selection)
        if self.format != "text":
            from scoring.formats.wmt.parsing import parse_wmt
            from scoring.formats.wmt.sgml import read_sgml
            from scoring.formats.wmt.xml import read_xml

            file = (read_xml if self.format == "xml" else read_sgml)(self.content)
            return parse_wmt(file, self.role, self.selection)
        lines = [line for batch in self.content.lines() for line in batch]
        if self.role.is_source:
            return ParsedFile(self.content.label, "text", len(lines), source=lines)
        return ParsedFile(self.content.label, "text", len(lines), sides=[TargetSide(None, lines)])


def given_files(
    contents: Sequence[Content], selection: Selection, *, has_source: bool
) -> list[GivenFile]:
    """The files of a test set or a corpus, of which the first may be the source."""
    formats = [_format(content, selection, not at) for at, content in enumerate(contents)]
    first = GivenAs.REFERENCES_FIRST
    if has_source:
        # Reference files replace the source's own references, unless those were chosen too.
        is_chosen = selection.references and set(formats[1:]) <= {"text", "sgml"}
        first = GivenAs.SOURCE_FIRST if is_chosen or len(contents) == 1 else GivenAs.SOURCE
    roles = [first] + [GivenAs.REFERENCES] * (len(contents) - 1)
    return [GivenFile(*items, selection) for items in zip(contents, formats, roles, strict=True)]


def _format(content: Content, selection: Selection, is_first: bool) -> str:
    """A choice of TSV or CSV is for the first file, and for others that split as evenly."""
    if not selection.table:
        return detect(content)
    if is_first or selection.table == "text":
        return selection.table
    from scoring.formats.tables.dialects import csv_delimiter, evenness

    delimiter = "\t" if selection.table == "tsv" else csv_delimiter(content)
    return selection.table if evenness(content, delimiter) == (1.0, True) else detect(content)
