import gzip
import zipfile

import pytest

from scoring.formats import File, TestSetText, read_test_set
from tests.scoring.formats.samples import (
    TARGETS,
    as_outputs,
    doc,
    file,
    output,
    refusal,
    text,
    xml,
    zipped,
)
from tests.shared import lines

CLEAN = text(TARGETS).encode()
XML, SGML = as_outputs()["out.xml"], as_outputs()["out.sgm"]
CASES = {
    "empty": ("a.txt", b"", "is empty"),
    "only a mark": ("a.txt", b"\xef\xbb\xbf", "is empty"),
    "Latin-1": ("a.txt", "a\nb\nun café noir\n".encode("cp1252"), "line 3 is not UTF-8"),
    "Latin-1 with CR": ("a.txt", "a\rb\run café noir\r".encode("cp1252"), "line 3 is not UTF-8"),
    "unmarked UTF-16": ("a.txt", "Сноу\nb\nc\n".encode("utf-16-le"), "a NUL character"),
    "NUL": ("a.txt", b"a\nb\0c\nd\n", "line 2: a NUL"),
    "half a character": ("a.txt", b"a\nb\n\xed\xa0\x80\n", "line 3 is not UTF-8"),
    "cut in a character": ("a.txt", b"a\nb\nc\xc3", "line 3 is not UTF-8"),
    "PDF": ("a.txt", b"%PDF-1.7\n", "a PDF file"),
    "old Office": ("a.txt", b"\xd0\xcf\x11\xe0\xa1\xb1", "a Word or Excel file"),
    "Word": ("a.docx", zipped({"word/document.xml": "<w/>"}), "a Word file"),
    "Word in a zip": ("a.zip", zipped({"a.docx": zipped({"word/document.xml": ""})}), "a Word"),
    "RTF": ("a.txt", rb"{\rtf1\ansi a}", "RTF"),
    "OpenDocument": ("a.ods", zipped({"META-INF/manifest.xml": ""}), "as .xlsx or CSV"),
    "Numbers": ("a.numbers", zipped({"Index/Document.iwa": ""}), "Numbers file. Save a table as"),
    "binary Excel": ("a.xlsb", zipped({"xl/workbook.bin": ""}), "as .xlsx or CSV"),
    "LZ4": ("a.lz4", b"\x04\x22\x4d\x18\x64", "packed with LZ4"),
    "cut gzip": ("a.gz", gzip.compress(CLEAN)[:-9], "damaged or cut short"),
    "cut zip": ("a.zip", zipped({"a": CLEAN})[:-9], "damaged or cut short"),
    "two files": ("a.zip", zipped({"x": "", "y": ""}), "2 files (x and y)"),
    "no file": ("a.zip", zipped({".DS_Store": ""}), "an empty archive"),
    "bzip2 zip": ("a.zip", zipped({"a": CLEAN}, zipfile.ZIP_BZIP2), "rare zip method"),
    "raw ampersand": ("a.xml", XML.replace("&amp;", "&"), "line 5, column 30: broken XML"),
    "cut XML": ("a.xml", XML[:-11], "The file is cut short"),
    "other XML": ("a.xml", "<html><body/></html>", "starts with <html>"),
    "no document id": ("a.xml", xml(doc("", hyp=TARGETS)), "line 3: this <doc> has no id"),
    "cut SGML": ("a.sgm", SGML[: SGML.index("fiel")], "line 6: the file is cut short"),
    "broken JSON": ("a.jsonl", '{"text": "a"}\n{"text": "b",}\n', "line 2, column 14: broken JSON"),
    "field twice": ("a.jsonl", '{"text": "a", "text": "b"}', "line 1: the field “text” is rep"),
    "escaped NUL": ("a.jsonl", r'{"text": "a\u0000"}', r"line 1: “text” holds \u0000"),
    "escaped half": ("a.jsonl", r'{"id": "\ud83d", "text": "a"}', r"line 1: “id” holds \ud83d"),
    "null": (
        "a.jsonl",
        '{"text": "a"}\n{"text": null}\n{"text": "c"}',
        "line 2: the text is missing",
    ),
    "ragged": ("a.csv", "id,hypothesis\n1,a\n2,b, c\n3,d\n", "line 3: 3 cells"),
    "open quote": ("a.csv", 'id,hypothesis\n1,a\n2,"b\n3,c\n', "line 3: a cell opens"),
    "header twice": ("a.csv", "id,text\n1,a\nid,text\n2,b\n", "line 3: the header is repeated"),
    "which column": ("a.tsv", "A b.\tC d.\n" * 3, "could be in column 1 or column 2"),
    "too few": ("a.txt", "a\nb\n", "has 2 lines, but the test set has 3"),
    "too many": ("a.txt", "a\nb\nc\nd\n\n", "has 4 lines, but the test set has 3"),
    "double spaced": ("a.txt", "a\n\nb\n\nc\n", "blank lines between its segments, from line 2"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_refusal_names_the_file_the_cause_and_the_place(case):
    name, data, expected = CASES[case]
    message = refusal(output, name, data)
    assert message.startswith(name) and expected in message


@pytest.mark.parametrize("pair", ["en-de", "en-zh", "cs-uk"])
@pytest.mark.parametrize("at", [40, 500, 900])
def test_a_wrong_count_names_the_line_where_it_slips(data, pair, at):
    test_set = read_test_set(File.from_path(data / "wmt24" / pair / "source.txt"))
    sound = lines(data / "wmt24" / pair / "systems/GPT-4.txt")
    for slipped in (sound[:at] + sound[at + 1 :], [*sound[:at], "Extra.", *sound[at:]]):
        message = refusal(output, "a.txt", text(slipped), test_set)
        assert f"has {len(slipped)} lines, but the test set has {len(sound)}" in message
        assert abs(int(message.split("near line ")[1].split(",")[0]) - at) <= 5


def test_no_line_is_named_where_lengths_give_nothing_away():
    message = refusal(output, "a.txt", "same\n" * 49, TestSetText(["same"] * 50, []))
    assert message == "a.txt has 49 lines, but the test set has 50."


def test_a_file_name_cannot_steer_the_terminal():
    assert refusal(output, "a\x1b[2J\udcff.txt", "").startswith(r"a\x1b[2J\udcff.txt")


@pytest.mark.parametrize(
    ("documents", "expected"),
    [("a\nb\n", "docs has 2 lines, but ref has 3"), ("news\ta\nb\nnews\tc\n", "docs, line 2")],
)
def test_document_ids_must_fit(documents, expected):
    assert expected in refusal(read_test_set, None, [file("ref", CLEAN)], file("docs", documents))
