"""Whatever the bytes, the readers give a sound result or an InputError."""

import gzip
import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.errors import InputError
from scoring.formats import (
    CorpusReader,
    Selection,
    check_output,
    check_references,
    preview,
    read_outputs,
    read_segments,
    read_test_set,
    source_formats,
    write_source,
)
from tests.scoring.formats.binary_samples import parquet, shared_workbook_parts
from tests.scoring.formats.samples import PLAIN, as_outputs, as_test_sets, file, read, zipped
from tests.scoring.formats.tables.test_json import SHAPES
from tests.scoring.formats.wmt.test_wmt import CAMPAIGN

WORKBOOK_PARTS = shared_workbook_parts()
SEEDS = {name: data.encode() for name, data in (as_outputs() | as_test_sets()).items()}
SEEDS["all.xml"] = CAMPAIGN.encode()
SEEDS["wmt25.jsonl"] = (
    b'{"doc_id":"a_#_1","collection_id":"general","src_text":"s","refs":{"A":{"ref":"r"}}}\n'
    b'{"doc_id":"a_#_2","collection_id":"testsuites","src_text":"t","refs":{}}\n'
)
SEEDS["out.gz"] = gzip.compress(SEEDS["out.txt"], mtime=0)
SEEDS["out.zip"] = zipped({"out.csv": SEEDS["out.csv"]})
SEEDS |= {f"{name}.json": json.dumps(value, indent=1).encode() for name, value in SHAPES.items()}
SEEDS["line.json"] = json.dumps(SHAPES["by_id"]).encode()
SEEDS["set.xlsx"] = zipped(WORKBOOK_PARTS)
TEST_SETS = [PLAIN, read("a.xml", SEEDS["set.xml"]), read("a.xml", CAMPAIGN)]
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"',;:<>&/\\{}[]=1\xff\xc3"),
    *rb"\u0000 \ud800 &#0; &#xD800; &x; <!-- <![CDATA[ <seg> </seg> <seg/> <doc> </doc>".split(),
    *b"<p> <ref> <hyp/> <tu/> <tuv/> null [] {} sep=; id doc_id domain source reference".split(),
    b' testsuite="t"',
    b"\xef\xbb\xbf",
    b"",
]
PLACES = st.integers(0, 10_000)
EDITS = st.lists(st.tuples(PLACES, st.sampled_from([0, 1, 4, 30, 999]), st.sampled_from(PIECES)))
CELL_VALUES = [
    *("", "0", "-1", "1e999", "NaN", "99999999999", "_x0000_"),
    *("A0", "a9", "XFD1048576", "s", "e", "b", "d", "str", "hidden"),
]
JSON_KEYS = st.sampled_from(["", "0", "1", "d1", "id", "source", "de", "data", "columns", "index"])
JSON_VALUES = st.recursive(
    st.sampled_from([None, True, 1, 0.5, "", "id", "a b", "\0", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(JSON_KEYS, inner, max_size=3),
    max_leaves=8,
)
COLUMNS = st.sampled_from([None, None, "", "1", "2", "id", "source", "de", "A"])
SELECTIONS = st.just(Selection()) | st.builds(
    Selection,
    table=st.sampled_from([None, "csv", "tsv", "text"]),
    header=st.none() | st.booleans(),
    quoted=st.none() | st.booleans(),
    source=COLUMNS,
    references=st.lists(COLUMNS.filter(bool), max_size=2),
    document=COLUMNS,
    domain=COLUMNS,
)


def edited(data, edits):
    for place, removed, piece in edits[:3]:
        at = place % (len(data) + 1)
        data = data[:at] + piece + data[at + removed :]
    return data


def assert_storable(*values):
    written = json.dumps(values, ensure_ascii=False).replace("\\\\", "")
    assert not re.search("[\ud800-\udfff]|\\\\u0000", written)


def read_every_way(given, selection):
    plain = file("plain.txt", "a\nb\nc\n")
    for source, references in ((given, []), (None, [given]), (given, [given]), (plain, [given])):
        with suppress(InputError):
            found = read_test_set(source, references, selection=selection)
            columns = [found.sources, *found.references, found.ids, found.documents, found.domains]
            assert {len(one) for one in (*columns, found.scored) if one is not None} == {found.size}
            assert_storable(columns, found.meta, found.warnings, check_references(found))
            for format in source_formats(found):
                write_source(found, format)
    for test_set in TEST_SETS:
        with suppress(InputError):
            for one in read_outputs(given, test_set):
                assert len(one.segments) == test_set.size
                assert_storable(vars(one), check_output(one.segments, test_set, lang="de"))
    with suppress(InputError):
        for batch in CorpusReader([given], selection=selection).batches():
            assert len(set(map(len, batch.sides))) == 1
            assert_storable(vars(batch))
    with suppress(InputError):
        assert_storable(list(read_segments(given)))
    with suppress(InputError):
        if shown := preview(given, selection=selection):
            assert_storable(shown.columns, shown.rows)


@pytest.mark.parametrize("name", SEEDS)
@settings(max_examples=60)
@given(edits=EDITS, selection=SELECTIONS)
def test_a_damaged_file_gives_a_result_or_a_refusal(name, edits, selection):
    read_every_way(file(name, edited(SEEDS[name], edits)), selection)


@settings(max_examples=100)
@given(
    part=st.sampled_from(["xl/worksheets/sheet1.xml", *WORKBOOK_PARTS]),
    place=PLACES,
    value=st.sampled_from(CELL_VALUES),
    selection=SELECTIONS,
)
def test_a_workbook_with_a_changed_value_gives_a_result_or_a_refusal(part, place, value, selection):
    """An edit of the zip only breaks its checksum, so this one is made in the XML."""
    xml = WORKBOOK_PARTS[part]
    values = list(re.finditer(r'(?<==")[^"]*|(?<=>)[^<]+', xml))
    start, end = values[place % len(values)].span()
    changed = {**WORKBOOK_PARTS, part: xml[:start] + value + xml[end:]}
    read_every_way(file("a.xlsx", zipped(changed)), selection)


@settings(max_examples=100)
@given(changes=st.lists(st.tuples(PLACES, st.integers(0, 255)), max_size=3), selection=SELECTIONS)
def test_a_damaged_parquet_file_gives_a_result_or_a_refusal(changes, selection):
    columns = {"id": [1, 2, 3], "source": ["a b", "c", ""], "refs": [[{"text": "d e"}]] * 3}
    data = bytearray(parquet(columns, compression="none", store_schema=False))
    for place, byte in changes:
        data[place % len(data)] = byte
    read_every_way(file("a.parquet", bytes(data)), selection)


@settings(max_examples=150)
@given(value=st.lists(JSON_VALUES, max_size=3) | st.dictionaries(JSON_KEYS, JSON_VALUES))
def test_json_of_any_shape_gives_a_result_or_a_refusal(value):
    read_every_way(file("a.json", json.dumps(value)), Selection())


@pytest.mark.parametrize("suffix", ["txt", "csv", "tsv", "json", "jsonl", "xml", "sgm", "tmx"])
@settings(max_examples=60)
@given(pieces=st.lists(st.sampled_from(PIECES) | st.binary(max_size=3)), selection=SELECTIONS)
def test_any_bytes_give_a_result_or_a_refusal(suffix, pieces, selection):
    read_every_way(file(f"a.{suffix}", b"".join(pieces)), selection)
