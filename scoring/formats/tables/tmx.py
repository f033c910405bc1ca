"""TMX: a row for each translation unit, and a column for each language."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from scoring.formats.common.languages import same_language
from scoring.formats.common.messages import listed, shown
from scoring.formats.common.model import NO_SELECTION, Selection, TestSetText
from scoring.formats.parsed import GivenAs, as_label
from scoring.formats.streams.content import Content, Progress
from scoring.formats.streams.xml_reader import XmlReader
from scoring.formats.tables.choosing import Layout
from scoring.formats.tables.columns import Column
from scoring.formats.tables.reader import MOST_COLUMNS, Record, Rows, TableReader, too_wide
from scoring.languages import parse_language, split_pair

# After a code, this stands for any region of its language.
_ANY_REGION = "-*"


class TmxReader(TableReader):
    """Reads regional codes of one language as one column, such as `en-*`, if no unit has two.

    A selection that names one of these codes gets only the texts that have it.
    """

    format = "tmx"

    def __init__(self, content: Content, selection: Selection = NO_SELECTION) -> None:
        super().__init__(content)
        # Reading the rows finds the declared source, and the languages that a unit has twice.
        self._source_lang = ""
        self._side_by_side: set[str] = set()
        by_code = self._columns_of_records()
        self._by_language: dict[str, list[Column]] = {}
        for column in by_code:
            self._by_language.setdefault(_language_of(column.key), []).append(column)
        named = (selection.source, selection.output, *selection.references)
        self._chosen = {key.strip().lower() for key in named if key}
        columns = list(filter(None, map(self._column_in_place_of, by_code)))
        source = _source_column(columns, self._source_lang)
        # By its name, Indonesian would be taken for an id, and Maltese for an output.
        self.columns = [
            replace(column, meaning="source" if column is source else "unknown")
            for column in columns
        ]

    def rows(self, progress: Progress | None = None) -> Iterator[Rows]:
        reader = _TmxUnitReader(self.content)
        for _ in reader.parse(progress):
            self._source_lang = reader.source_lang
            self._side_by_side |= reader.side_by_side
            yield reader.take_units()

    def layout(
        self, role: GivenAs, selection: Selection, test_set: TestSetText | None = None
    ) -> Layout:
        """Return the layout, and say which regional codes it takes together or leaves out."""
        layout = super().layout(role, selection, test_set)
        for column in layout.texts:
            language = _language_of(column.key)
            codes = listed([one.key for one in self._by_language[language]])
            if column.key.endswith(_ANY_REGION):
                layout.choices.append(f"{codes} as one language")
            elif len(self._by_language[language]) > 1 and self._go_together(language):
                self.warnings.append(
                    f"{self.content.label} has {codes}, of which only {shown(column.key)} is read. "
                    f"To read them as one language, choose “{language}{_ANY_REGION}”."
                )
        return layout

    def _go_together(self, language: str) -> bool:
        scripts = {parse_language(column.key).script for column in self._by_language[language]}
        return bool(language) and language not in self._side_by_side and len(scripts - {""}) < 2

    def _column_in_place_of(self, column: Column) -> Column | None:
        """Return the column that holds the texts of one code, or None if an earlier one does."""
        language = _language_of(column.key)
        alike = self._by_language[language]
        is_chosen_apart = any(one.key in self._chosen for one in alike)
        is_chosen_whole = f"{language}{_ANY_REGION}" in self._chosen
        if not is_chosen_whole and (is_chosen_apart or not self._go_together(language)):
            return replace(column, name=_name_of(column.key))
        if len(alike) == 1 and not is_chosen_whole:
            # Only the start of a corpus has been searched, so other regions may follow.
            at = column.key + _ANY_REGION if self.content.streamed else column.key
            return replace(column, name=_name_of(column.key), at=at)
        return _joined(alike, language) if column is alike[0] else None


def _joined(columns: list[Column], language: str) -> Column:
    """Return one column for all the regions of a language."""
    script = max(parse_language(column.key).script for column in columns).lower()
    rows = zip(*(column.sample for column in columns), strict=True)
    return Column(
        key=language + _ANY_REGION,
        name=f"{language}-{script}" if script else language,
        at=columns[0].key + _ANY_REGION,
        sample=[next(filter(None, row), "") for row in rows],
    )


def _language_of(key: str) -> str:
    """Return the language of a column, or "" if it is unknown or the column holds second texts."""
    return "" if key.endswith(")") else parse_language(key).code


def _name_of(code: str) -> str:
    """Return a code with its region in capitals, if it would else be taken for a pair: `en-MY`."""
    pair = split_pair(code)
    return f"{pair[0]}-{pair[1].upper()}" if pair else code


def _source_column(columns: list[Column], declared: str) -> Column | None:
    """Return the column with the declared code, or else the only one in the declared language."""
    firsts = [column for column in columns if not column.key.endswith(")")]
    found = (
        [column for column in firsts if column.key == declared]
        or [column for column in firsts if column.key.split("-")[0] == declared.split("-")[0]]
        or [column for column in firsts if same_language(column.key, declared)]
    )
    return found[0] if len(found) == 1 else None


class _Unit(Record):
    """The texts of a <tu> by their codes. Under `en-us-*` it has that text or any other English."""

    def __missing__(self, key: str) -> str | None:  # type: ignore[override]
        if not key.endswith(_ANY_REGION):
            return None
        code = key.removesuffix(_ANY_REGION)
        if code in self:
            return self[code]
        language = _language_of(code)
        return next((text for one, text in self.items() if _language_of(one) == language), None)


class _TmxUnitReader(XmlReader):
    """Makes a record of each <tu>, with a field for the language of each <tuv>."""

    code_tags = frozenset(("bpt", "ept", "it", "ph", "ut"))

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        self.source_lang = ""
        self.side_by_side: set[str] = set()  # the languages that some unit has under two codes
        self._last_codes: set[str] = set()
        self._finished_lines: list[int] = []
        self._finished_units: list[Record] = []
        self._unit = _Unit()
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
            self._unit = _Unit()
            self._unit_line = self.line
        elif tag == "header":
            self.source_lang = self._language(attributes.get("srclang", ""))

    def closed(self, tag: str) -> None:
        if tag == "tu":
            self._note_codes()
            self._finished_lines.append(self._unit_line)
            self._finished_units.append(self._unit)
            self._unit = _Unit()

    def segment(self, text: str) -> None:
        # A second text in the same language gets a column such as "de (2)".
        name, count = self._lang or "unnamed", 1
        while name in self._unit:
            count += 1
            name = f"{self._lang} ({count})"
        self._unit[name] = text
        if len(self._unit) > MOST_COLUMNS:
            raise too_wide(self.content, self.line)

    def _note_codes(self) -> None:
        if self._unit.keys() != self._last_codes:
            self._last_codes = set(self._unit)
            counts = Counter(map(_language_of, self._unit))
            self.side_by_side.update(language for language, count in counts.items() if count > 1)

    def _language(self, code: str) -> str:
        return as_label(code, self.content, self.line).lower().replace("_", "-")
