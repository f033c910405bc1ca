"""TMX: a row for each translation unit, and a column for each language."""

from collections.abc import Iterator
from dataclasses import replace

from scoring.formats.parsed import as_label
from scoring.formats.streams.content import Content, Progress
from scoring.formats.streams.xml_reader import XmlReader
from scoring.formats.tables.reader import MOST_COLUMNS, Record, Rows, TableReader, too_wide


class Tmx(TableReader):
    format = "tmx"

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        self._source_lang = ""
        self._name_fields(scan=not content.streamed)
        keys, lang = [column.key for column in self.columns], self._source_lang
        declared = [key for key in keys if key == lang] or [
            key for key in keys if key.partition("-")[0] == lang.partition("-")[0]
        ]
        # By its name, Indonesian would be taken for an id, and Maltese for an output.
        self.columns = [
            replace(column, meaning="source" if declared == [column.key] else "unknown")
            for column in self.columns
        ]

    def rows(self, progress: Progress | None = None) -> Iterator[Rows]:
        reader = _TmxUnitReader(self.content)
        for _ in reader.parse(progress):
            self._source_lang = reader.source_lang
            lines, units, reader.lines, reader.units = reader.lines, reader.units, [], []
            yield lines, units


class _TmxUnitReader(XmlReader):
    code_tags = frozenset(("bpt", "ept", "it", "ph", "ut"))

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        self.source_lang = ""
        self.lines: list[int] = []
        self.units: list[Record] = []
        self._unit, self._line, self._lang = Record(), 0, ""

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "tuv":
            self._lang = self._code(attributes.get("xml:lang") or attributes.get("lang", ""))
        elif tag == "tu":
            self._unit, self._line = Record(), self.line
        elif tag == "header":
            self.source_lang = self._code(attributes.get("srclang", ""))

    def closed(self, tag: str) -> None:
        if tag == "tu":
            self.lines.append(self._line)
            self.units.append(self._unit)
            self._unit = Record()

    def segment(self, text: str) -> None:
        name, count = self._lang or "unnamed", 1
        while name in self._unit:
            count += 1
            name = f"{self._lang} ({count})"
        self._unit[name] = text
        if len(self._unit) > MOST_COLUMNS:
            raise too_wide(self.content, self.line)

    def _code(self, lang: str) -> str:
        return as_label(lang, self.content, self.line).lower().replace("_", "-")
