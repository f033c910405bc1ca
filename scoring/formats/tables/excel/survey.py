"""Looking through the XML of a workbook before calamine loads it.

Calamine allocates whatever a file asks for, and a failed allocation ends the process. It also
gives an error, or a formula without a result, as an empty cell. So both are looked for here.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from xml.parsers import expat

from scoring.formats.streams.content import Content

_DIGITS = "0123456789"
_MOST_COLUMN_LETTERS = 3


@dataclass
class SheetSurvey:
    """What one part of a workbook has in its cells. Rows and columns count from 1."""

    filled: int = 0
    last_row: int = 0
    last_column: int = 0
    uses_of_strings: Counter[int] = field(default_factory=Counter)
    # This has the error, such as #N/A, by row and column. It is "=" for a result that is missing.
    faults: dict[tuple[int, int], str] = field(default_factory=dict)
    formulas_of_zero: list[tuple[int, int]] = field(default_factory=list)


class WorkbookSurvey:
    """Collects what the parts of a workbook say. Any fault of their XML raises an exception."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self.parts: dict[str, SheetSurvey] = {}  # These are named in lower case.
        self.string_lengths: list[int] = []
        self.declared_strings = 0
        self.awaits_calculation = False
        self.hidden_sheets: set[str] = set()
        self._relation_of_sheet: dict[str, str] = {}
        self._target_of_relation: dict[str, str] = {}

    def sheets(self) -> dict[str, SheetSurvey]:
        """Return the cells of each sheet, by its name. A sheet that is a chart has none."""
        sheets = {}
        for name, relation in self._relation_of_sheet.items():
            target = self._target_of_relation[relation].lower().lstrip("/").removeprefix("xl/")
            if not target.startswith(("chartsheets/", "dialogsheets/", "macrosheets/")):
                sheets[name] = self.parts[f"xl/{target}"]
        return sheets

    def add(self, name: str, blocks: Iterable[bytes]) -> None:
        """Survey one part, given its name and its bytes."""
        self._name = name
        self._sheet = self.parts[name] = SheetSurvey()
        self._depth = self._column = 0
        self._row = 1
        self._cell_type: str | None = None  # This is None outside a cell.
        self._text: list[str] = []
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._open
        parser.EndElementHandler = self._close
        parser.CharacterDataHandler = self._text.append
        parser.StartDoctypeDeclHandler = _refuse_doctype
        size = 0
        for block in blocks:
            parser.Parse(block, False)
            size += len(block)
            # Expat reads an unfinished tag anew with each block, which takes quadratic time.
            if size - parser.CurrentByteIndex > self._content.longest_record:
                raise self._content.limits.refusal("segment_chars", self._content.label)
        parser.Parse(b"", True)

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > self._content.limits.nesting:
            raise self._content.limits.refusal("nesting", self._content.label)
        tag = tag.rpartition(":")[2]
        if self._cell_type is not None:
            self._open_in_cell(tag)
        elif tag == "c":
            self._open_cell(attributes)
        elif tag == "row":
            self._row = int(attributes.get("r", self._row))
        elif tag == "si":
            if self._name != "xl/sharedstrings.xml" or self._depth != 2:
                raise ValueError("A shared string is out of its place.")
            self._text.clear()
        else:
            self._note_structure(tag, attributes)

    def _open_cell(self, attributes: dict[str, str]) -> None:
        if place := attributes.get("r"):
            letters = place.rstrip(_DIGITS)
            self._cell_row, self._column = int(place[len(letters) :]), _column_number(letters)
        else:
            self._cell_row, self._column = self._row, self._column + 1
        self._cell_type = attributes.get("t", "n")
        self._is_filled = self._has_formula = False
        self._text.clear()

    def _open_in_cell(self, tag: str) -> None:
        if tag in ("c", "row", "si"):
            raise ValueError("A cell is left open.")
        self._is_filled = True
        self._has_formula = self._has_formula or tag == "f"

    def _note_structure(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "sst":
            stated = int(attributes.get("uniqueCount") or 0)
            self.declared_strings = max(self.declared_strings, stated)
        elif tag == "calcPr":
            self.awaits_calculation = attributes.get("fullCalcOnLoad") in ("1", "true")
        elif tag == "sheet" and self._name == "xl/workbook.xml":
            [relation] = (value for name, value in attributes.items() if name.endswith(":id"))
            self._relation_of_sheet[attributes["name"]] = relation
            if attributes.get("state", "visible") != "visible":
                self.hidden_sheets.add(attributes["name"])
        elif tag == "Relationship" and self._name == "xl/_rels/workbook.xml.rels":
            self._target_of_relation[attributes["Id"]] = attributes["Target"]

    def _close(self, tag: str) -> None:
        self._depth -= 1
        tag = tag.rpartition(":")[2]
        if tag == "c":
            if self._is_filled:
                self._note_cell()
            self._cell_type = None
        elif tag == "f" and self._cell_type not in (None, "s"):
            self._text.clear()
        elif tag == "row":
            self._row, self._column = self._row + 1, 0
        elif tag == "si":
            self.string_lengths.append(sum(map(len, self._text)))

    def _note_cell(self) -> None:
        sheet, place = self._sheet, (self._cell_row, self._column)
        if self._cell_row < 1:
            raise ValueError("Rows count from 1.")
        sheet.filled += 1
        sheet.last_row = max(sheet.last_row, self._cell_row)
        sheet.last_column = max(sheet.last_column, self._column)
        if self._cell_type == "inlineStr":
            return
        value = "".join(self._text).strip()
        if self._cell_type == "s":
            sheet.uses_of_strings[int(value or 0)] += 1
        elif self._cell_type == "e":
            sheet.faults[place] = value or "#N/A"
        elif self._has_formula and self._cell_type == "n" and not value:
            sheet.faults[place] = "="
        elif self._has_formula and value == "0":
            sheet.formulas_of_zero.append(place)


def _refuse_doctype(*_: object) -> None:
    raise ValueError("No workbook has a DOCTYPE.")


@cache
def _column_number(letters: str) -> int:
    if len(letters) > _MOST_COLUMN_LETTERS or not (letters.isascii() and letters.isalpha()):
        raise ValueError("This is not the name of a column.")
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def column_letters(number: int) -> str:
    """Return the name of a column, such as A for 1 and AA for 27."""
    higher, last = divmod(number - 1, 26)
    return (column_letters(higher) if higher else "") + chr(ord("A") + last)
