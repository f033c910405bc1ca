"""JSON, workbooks and Parquet read back the same from a download and from a draw."""

import json

import pytest

from scoring.formats import CorpusReader, Selection, read_test_set, source_formats, write_source
from scoring.testsets.excerpts import excerpts
from scoring.testsets.rows import pick
from tests.scoring.formats.binary_samples import parquet, workbook
from tests.scoring.formats.samples import file, jsonl, read

COLUMNS = {
    "id": ["7", "8", "9"],
    "source": ["One two.", "Three\nfour.", "Five six."],
    "reference": ["SECRET a", "SECRET b", "SECRET c"],
}
ROWS = list(zip(*COLUMNS.values(), strict=True))
MAKERS = {
    "a.json": lambda: json.dumps({id: {"source": one, "reference": two} for id, one, two in ROWS}),
    "a.xlsx": lambda: workbook([("A title",), list(COLUMNS), *ROWS]),
    "a.parquet": lambda: parquet(COLUMNS, row_group_size=2),
}


@pytest.mark.parametrize(
    ("name", "format"), [("a.json", "json"), ("a.xlsx", "csv"), ("a.parquet", "jsonl")]
)
def test_the_source_is_handed_out_as_text_without_the_references(name, format):
    test_set = read(name, MAKERS[name]())
    assert source_formats(test_set) == [format]
    data, suffix = write_source(test_set, format)
    again = read(f"source{suffix}", data)
    assert (again.ids, again.sources, again.format) == (COLUMNS["id"], COLUMNS["source"], format)
    assert b"SECRET" not in data


def drawn(files, lines):
    corpus = CorpusReader(files)
    found = excerpts(corpus, pick(corpus, lines), Selection())
    return [file(one.name, data) for one, data in zip(files, found, strict=True)]


@pytest.mark.parametrize("name", MAKERS)
def test_a_draw_keeps_the_format(name):
    given = file(name, MAKERS[name]())
    again = read_test_set(*drawn([given], [2, 3]))
    assert (again.ids, again.sources) == (["8", "9"], COLUMNS["source"][1:])
    assert again.references == [COLUMNS["reference"][1:]]
    assert again.format == read_test_set(given).format


@pytest.mark.parametrize("name", MAKERS)
def test_a_draw_of_files_that_are_matched_by_id_keeps_the_pairs(name):
    sources = file("s.jsonl", jsonl({"id": id, "source": one} for id, one, _ in ROWS[::-1]))
    source, references = drawn([sources, file(name, MAKERS[name]())], [1, 3])
    assert read_test_set(source, [references]).references == [["SECRET c", "SECRET a"]]


def test_a_draw_of_json_keeps_numbers_and_other_fields():
    data = '[{"id": 1, "text": "a b", "score": [0.50, true, null]}, {"id": 2, "text": "c d"}]'
    [excerpt] = drawn([file("a.json", data)], [1])
    assert json.load(excerpt.open()) == json.loads(data)[:1]
