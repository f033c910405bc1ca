"""TMX: a row for each translation unit, and a column for each language."""

from collections.abc import Iterator
from dataclasses import replace

from scoring.formats.parsed import as_label
from scoring.formats.streams.content import Content, Progress
from scoring.formats.streams.xml_reader import XmlReader
from scoring.formats.tables.reader import MOST_COLUMNS, Record, Rows, TableReader, too_wide


class TmxReader(TableReader):
    format = "tmx"

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        self._source_lang = ""  # Reading the rows finds it.
        columns = self._columns_of_records()
        source = _source_language([column.key for column in columns], self._source_lang)
        # By its name, Indonesian would be taken for an id, and Maltese for an output.
        self.columns = [
            replace(column, meaning="source" if column.key == source else "unknown")
            for column in columns
        ]

    def rows(self, progress: Progress | None = None) -> Iterator[Rows]:
        reader = _TmxUnitReader(self.content)
        for _ in reader.parse(progress):
            self._source_lang = reader.source_lang
            yield reader.take_units()


def _source_language(languages: list[str], declared: str) -> str | None:
    """Return the declared language, or else the only one that differs from it just in region."""
    if declared in languages:
        return declared
    alike = [lang for lang in languages if lang.partition("-")[0] == declared.partition("-")[0]]
    return alike[0] if len(alike) == 1 else None


class _TmxUnitReader(XmlReader):
    """Makes a record of each <tu>, with a field for the language of each <tuv>."""

    code_tags = frozenset(("bpt", "ept", "it", "ph", "ut"))

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        self.source_lang = ""
        self._finished_lines: list[int] = []
        self._finished_units: list[Record] = []
        self._unit = Record()
        self._unit_line = 0
        self._lang = ""

    def take_units(self) -> Rows:
        """Return the units that were finished since the last call."""
        finished = self._finished_lines, self._finished_units
        self._finished_lines, self._finished_units = [], []
        return finished

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "tuv":
            self._lang = self._language(attributes.get("xml:lang") or attributes.get("lang", ""))
        elif tag == "tu":
            self._unit = Record()
            self._unit_line = self.line
        elif tag == "header":
            self.source_lang = self._language(attributes.get("srclang", ""))

    def closed(self, tag: str) -> None:
        if tag == "tu":
            self._finished_lines.append(self._unit_line)
            self._finished_units.append(self._unit)
            self._unit = Record()

    def segment(self, text: str) -> None:
        # A second text in the same language gets a column such as "de (2)".
        name, count = self._lang or "unnamed", 1
        while name in self._unit:
            count += 1
            name = f"{self._lang} ({count})"
        self._unit[name] = text
        if len(self._unit) > MOST_COLUMNS:
            raise too_wide(self.content, self.line)

    def _language(self, code: str) -> str:
        return as_label(code, self.content, self.line).lower().replace("_", "-")
