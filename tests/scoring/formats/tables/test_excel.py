import gzip

import pytest

from scoring.formats import CorpusReader, Limits, preview, read_test_set
from scoring.formats.tables.excel import workbook as loading
from scoring.formats.tables.excel.writing import workbook_of
from tests.scoring.formats.binary_samples import (
    cell,
    number,
    shared,
    shared_workbook_parts,
    sheet,
    workbook,
    workbook_parts,
)
from tests.scoring.formats.samples import file, read, refusal, zipped

HEADER = ("source", "reference")
ROWS = [HEADER, ("a b", "c d"), ("e f", "g h")]
ERROR = '<c r="{}" t="e"><f>-x</f><v>#NAME?</v></c>'


def test_shared_strings_numbers_and_results_of_formulas_are_read():
    found = read("a.xlsx", zipped(shared_workbook_parts()))
    assert (found.ids, found.sources) == (["1", "2"], ["a b", "c d"])
    assert (found.references, found.format, found.warnings) == ([["e f", "c d"]], "excel", [])


@pytest.mark.parametrize("table", [None, "text", "csv"])
def test_a_workbook_is_told_by_its_content(table):
    assert read("a.gz", gzip.compress(workbook(ROWS)), table=table).sources == ["a b", "e f"]


def test_titles_blank_rows_and_margins_go_as_in_csv():
    rows = [(), ("", "Our test set"), (), *(("", *row) for row in (*ROWS[:2], (), ROWS[2]))]
    found = read("a.xlsx", workbook(rows))
    assert found.references == [["c d", "g h"]]
    assert "row 6" in found.warnings[0]
    assert preview(file("a.xlsx", workbook(rows))).suggested.source == "2"


@pytest.mark.parametrize(
    ("stored", "expected", "is_warned_of"),
    [
        (number(2024), "2024", False),
        (number(0.30000000000000004), "0.3", True),
        (number(45293, style=1), "2024-01-02", True),
        ('<c r="{}" t="b"><v>1</v></c>', "TRUE", False),
        ('<c r="{}" t="str"><f>""</f><v></v></c>', "", False),
        ("one_x000D_\ntwo\nthree", "one\ntwo\nthree", False),
        ("_x005F_x000D_", "_x000D_", False),
    ],
)
def test_each_kind_of_cell_becomes_text(stored, expected, is_warned_of):
    found = read("a.xlsx", workbook([*ROWS, ("i j", stored)]))
    assert found.references[0][2] == expected
    assert ["cell B4" in warning for warning in found.warnings] == [True] * is_warned_of


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        (ERROR, "the cell B4 holds the error #NAME?"),
        ('<c r="{}"><f>A4</f><v/></c>', "the cell B4 is a formula"),
        ('<c r="{}"><f>A4</f></c>', "the cell B4 is a formula"),
        ('<c r="{}"><f>A4</f><v>0</v></c>', "the cell B4 is a formula"),
        ("a_x0000_", "a NUL"),
    ],
)
def test_a_cell_without_a_true_value_is_refused(stored, expected):
    data = workbook([*ROWS, ("", stored)], settings='<calcPr fullCalcOnLoad="1"/>')
    assert f"a.xlsx, row 4: {expected}" in refusal(read, "a.xlsx", data)


def test_an_error_in_a_column_that_is_not_read_does_no_harm():
    assert read("a.xlsx", workbook([(*HEADER, "score"), ("a b", "c d", ERROR)])).size == 1


def test_of_several_sheets_only_one_may_be_visible_and_filled():
    sheets = {"Empty": "", "dev": sheet(ROWS[:2]), "test": sheet(ROWS)}
    assert "sheets dev and test" in refusal(read, "a.xlsx", zipped(workbook_parts(sheets)))
    found = read("a.xlsx", zipped(workbook_parts(sheets, hidden=["dev"])))
    assert found.size == 2 and "only “test” is read" in found.warnings[0]
    found = read("a.xlsx", zipped(workbook_parts({"Read me": sheets["dev"], "test": sheet(ROWS)})))
    assert found.size == 2 and "only “test” is read" in found.warnings[0]


def with_cell(xml):
    return zipped(workbook_parts({"Sheet": f"{sheet(ROWS)}<row>{xml}</row>"}))


def test_a_far_cell_is_refused_unless_it_is_only_formatted():
    assert read("a.xlsx", with_cell('<c r="XFD1048576" s="1"/>')).size == 2
    assert "row 1,048,576 and column XFD" in refusal(read, "a", with_cell(cell("XFD1048576", "x")))
    assert "row 900,000 and column J" in refusal(read, "a", with_cell(cell("J900000", "x")))


def test_a_shared_string_counts_each_time_that_it_is_used():
    given = file("a.xlsx", workbook([(shared(1),)] * 100, strings=["", "x" * 1000]))
    assert read_test_set(given, limits=Limits(unpacked_bytes=100_000)).sources[-1] == "x" * 1000
    assert "UNPACKED" in refusal(read_test_set, given, limits=Limits(unpacked_bytes=99_999))


@pytest.mark.parametrize(
    ("part", "xml", "expected"),
    [
        ("xl/sharedStrings.xml", '<sst uniqueCount="99999999999999"/>', "more cells"),
        ("xl/sharedStrings.xml", '<!DOCTYPE a [<!ENTITY e "x">]><sst/>', "damaged"),
        ("xl/sharedStrings.xml", "<sst/>", "damaged"),
        ("xl/styles.xml", "<a>" * 40, "MAX_NESTING"),
        ("xl/styles.xml", " " * 20_000, "MAX_UNPACKED_BYTES"),
        ("xl/worksheets/sheet1.xml", "<worksheet><sheetData>", "damaged"),
        ("xl/worksheets/sheet1.xml", "<worksheet/>", "holds no text"),
    ],
    ids=range(7),
)
def test_a_bad_part_is_refused(part, xml, expected):
    given = file("a.xlsx", zipped({**shared_workbook_parts(), part: xml}))
    assert expected in refusal(read_test_set, given, limits=Limits(unpacked_bytes=20_000))


def test_a_panic_is_a_refusal(monkeypatch):
    class Panicking:
        def from_filelike(_):
            raise type("PanicException", (BaseException,), {})

    monkeypatch.setattr(loading, "CalamineWorkbook", Panicking)
    assert "workbook is damaged" in refusal(read, "a.xlsx", workbook(ROWS))


def test_as_a_corpus_it_has_the_limits_of_a_test_set():
    message = refusal(CorpusReader, [file("a.xlsx", workbook(ROWS))], limits=Limits(segments=2))
    assert "MAX_SEGMENTS" in message and "A workbook is read whole" in message


def test_a_written_workbook_reads_back_the_same():
    texts = ["=1+1", "007", " a <b> & c", "a\nb", "a\x0bb", "_x000D_", "_x4E2D_"]
    assert read("a.xlsx", workbook_of([["source"], *([one] for one in texts)])).sources == texts
