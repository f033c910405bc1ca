import gzip
import sys

import pytest

from scoring.formats import CorpusReader, Limits, Selection, preview, read_test_set
from tests.scoring.formats.binary_samples import parquet
from tests.scoring.formats.samples import SOURCES, TARGETS, file, output, read, refusal

COLUMNS = {"id": [1, 2, 3], "source": SOURCES, "reference": TARGETS}
CHOICE = Selection(source="translation.en", references=("translation.de",))
DELTA = {"use_dictionary": False, "column_encoding": {"source": "DELTA_BYTE_ARRAY"}}


@pytest.mark.parametrize("options", [{}, {"row_group_size": 2, "compression": "zstd"}, DELTA])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_it_is_read_however_it_was_written(options, pack):
    found = read("a", pack(parquet(COLUMNS, **options)))
    assert (found.ids, found.sources, found.references) == (["1", "2", "3"], SOURCES, [TARGETS])


def test_nested_fields_have_the_names_of_json_and_bytes_and_vectors_are_left_out():
    row = {
        "translation": {"en": "a b", "de": "c d"},
        "summary": ["e f", "g h"],
        "audio": {"bytes": b"RIFF\0", "path": "a.wav"},
        "vector": [0.5] * 51,
        "score": 2.0,
        "gap": float("nan"),
    }
    data = parquet({name: [value] * 3 for name, value in row.items()}, row_group_size=2)
    [stream] = CorpusReader([file("a", data)], selection=CHOICE).streams
    assert {column.name: column.sample[2] for column in stream.table.columns} == {
        "translation.en": "a b",
        "translation.de": "c d",
        "summary": "e f\ng h",
        "summary.1": "e f",
        "summary.2": "g h",
        "audio.path": "a.wav",
        "score": "2",
    }


def test_a_map_is_read_as_an_object():
    pa = pytest.importorskip("pyarrow", reason="needs deadheat[parquet]")
    maps = pa.array([{"en": "a b", "de": "c d"}], pa.map_(pa.string(), pa.string()))
    given = file("a", parquet({"translation": maps}))
    assert read_test_set(given, selection=CHOICE).references == [["c d"]]
    assert preview(given, selection=CHOICE).rows == [["a b", "c d"]]


def test_bytes_count_against_no_limit():
    given = file("a", parquet({**COLUMNS, "audio": [bytes([n]) * 100_000 for n in range(3)]}))
    assert read_test_set(given, limits=Limits(unpacked_bytes=50_000)).sources == SOURCES


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["a", None, "c"], "a.parquet, row 2: the text is missing"),
        (["a", "b", "c\0"], r"a.parquet, row 3: “text” holds \u0000"),
        ([b"a", b"b", b"c"], "Columns of bytes are not read"),
    ],
)
def test_a_refusal_names_the_cause_and_the_row(texts, expected):
    assert expected in refusal(output, "a.parquet", parquet({"text": texts}))


def test_a_file_that_is_cut_short_is_refused():
    assert "damaged or cut short" in refusal(read, "a.parquet", parquet(COLUMNS)[:-20])


@pytest.mark.parametrize("options", [{}, DELTA])
def test_a_text_that_is_stored_once_counts_for_each_row(options):
    given = file("a", parquet({"source": ["x" * 1000] * 2000}, **options))
    assert read_test_set(given, limits=Limits(unpacked_bytes=2 * 10**6)).size == 2000
    assert "UNPACKED" in refusal(read_test_set, given, limits=Limits(unpacked_bytes=2 * 10**6 - 1))


@pytest.mark.parametrize(
    ("limit", "most"), [("segments", 3), ("nesting", 3), ("segment_chars", 26)]
)
def test_a_file_at_a_limit_is_read_and_one_past_it_is_not(limit, most):
    given = file("a", parquet({**COLUMNS, "meta": [{"a": {"b": 1}}] * 3}))
    assert read_test_set(given, limits=Limits(**{limit: most})).size == 3
    assert limit.upper() in refusal(read_test_set, given, limits=Limits(**{limit: most - 1}))


def test_the_columns_are_limited():
    assert "1,000 columns" in refusal(read, "a", parquet({f"c{n}": [1] for n in range(1001)}))


def test_a_corpus_is_streamed_past_the_limits_of_a_test_set():
    given = file("a", parquet({"source": ["a b"] * 2500, "reference": ["c d"] * 2500}))
    batches = CorpusReader([given], limits=Limits(segments=1, upload_bytes=1)).batches()
    assert [len(batch.sides[1]) for batch in batches] == [1000, 1000, 500]


def test_without_the_extra_the_refusal_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "scoring.formats.tables.records.parquet", raising=False)
    assert "install deadheat[parquet]" in refusal(read, "a.parquet", b"PAR1\x15\x04")
