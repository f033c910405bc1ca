import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.formats import TestSetText, read_test_set, source_formats, write_segments, write_source
from tests.scoring.formats.samples import (
    SOURCES,
    TARGETS,
    as_test_sets,
    file,
    jsonl,
    output,
    read,
    refusal,
    sgml,
    table,
    text,
)

PIECES = [
    *"aä港1 \t\n\",;<>&'\\#\u2028\x85\ufeff",
    "id",
    "&amp;",
    "</seg>",
    "<doc><p>",
    '{"a":',
    "%PDF-1",
]
SEGMENTS = st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), min_size=1)
FILES = {**as_test_sets(), "set.sgm": sgml("srcset", SOURCES), "set.txt": text(SOURCES)}


def downloaded(test_set, format=None):
    data, suffix = write_source(test_set, format or source_formats(test_set)[0])
    return file(f"source{suffix}", data)


@pytest.mark.parametrize("name", FILES)
def test_the_source_is_offered_in_its_own_format_and_as_text(name):
    test_set = read(name, FILES[name])
    assert downloaded(test_set).name == name.replace("set", "source")
    assert source_formats(test_set)[-1] == "text"
    for format in source_formats(test_set):
        again = read_test_set(downloaded(test_set, format))
        assert (again.sources, again.references) == (SOURCES, [])


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=60)
@given(segments=SEGMENTS)
def test_any_source_reads_back_from_its_download(name, segments):
    sources = [one.strip() for one in segments]
    test_set = read(name, FILES[name])
    ids = test_set.ids and [f"d:{number}" for number in range(len(sources))]
    if test_set.format == "sgml":  # it has no line breaks to keep
        sources = [one.replace("\n", "x") for one in sources]
    test_set = TestSetText(sources, [], ids=ids, format=test_set.format, meta=test_set.meta)
    if test_set.format == "text":  # what was read as plain text does not start like another format
        test_set = replace(test_set, sources=["First.", *(f"x{one}" for one in sources)])
    assert read_test_set(downloaded(test_set)).sources == test_set.sources


@settings(max_examples=300)
@given(segments=SEGMENTS)
def test_any_segments_read_back_the_same(segments):
    segments = [one.rstrip() for one in segments]
    data, suffix = write_segments(segments)
    assert output(f"out{suffix}", data, TestSetText(["x"] * len(segments), [])).segments == segments


def test_ordinary_segments_are_written_as_plain_text():
    assert write_segments(TARGETS) == (text(TARGETS).encode(), ".txt")


def test_a_source_with_a_line_break_is_not_offered_as_text():
    test_set = read("a.jsonl", jsonl([{"doc_id": "d", "src_text": "a\nb", "tgt_lang": "de"}]))
    assert source_formats(test_set) == ["jsonl"]
    assert json.loads(write_source(test_set, "jsonl")[0]) == {
        "doc_id": "d",
        "src_text": "a\nb",
        "tgt_lang": "de",
    }
    assert "offered as jsonl only" in refusal(write_source, test_set, "text")


def test_columns_that_had_to_be_chosen_need_no_choice_in_the_download():
    rows = [("talk", "field", "Foo", "Bar"), ("first talk", "fine arts", "a b", "c d")]
    choice = {"source": "Foo", "references": ("Bar",), "document": "talk", "domain": "field"}
    again = read_test_set(downloaded(read("a.csv", table(rows), **choice)))
    assert (again.sources, again.references) == (["a b"], [])
    assert (again.documents, again.domains) == (["first talk"], ["fine arts"])


@pytest.mark.parametrize("name", as_test_sets())
def test_no_reference_reaches_the_download_or_the_labels(name):
    data = as_test_sets(targets=["SECRET one", "SECRET two", "SECRET three"])[name]
    data = data.replace("<doc ", '<doc title="SECRET" ').replace('{"id"', '{"note": "SECRET", "id"')
    test_set = read(name, data)
    assert "SECRET" in test_set.references[0][0]
    assert "SECRET" not in json.dumps([test_set.meta, test_set.ids, test_set.documents])
    for format in source_formats(test_set):
        assert b"SECRET" not in write_source(test_set, format)[0]
