import pytest

from scoring.formats import TestSetText, read_test_set
from scoring.formats.common.names import system_names
from tests.scoring.formats.samples import (
    doc,
    file,
    jsonl,
    output,
    read,
    refusal,
    table,
    xml,
)

RECORDS = TestSetText(["One.", "Two.", "Three."], [], ids=["a", "b", "c"])
WMT = read(
    "set.xml",
    xml(doc("x", src=["A", "B"]), doc("s", 'testsuite="t"', src=["S"]), doc("y", src=["C"])),
)


def records(ids):
    return jsonl({"id": id, "text": f"text {id}"} for id in ids)


def test_records_and_rows_are_matched_by_id_in_any_order():
    rows = table([("hypothesis", "id"), *((f"text {id}", id) for id in "cab")])
    for name, data in (("out.jsonl", records("cab")), ("out.csv", rows)):
        assert output(name, data, RECORDS).segments == ["text a", "text b", "text c"]


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        ("ac", "out.jsonl: 1 missing id: b."),
        ("abcd", "out.jsonl, line 4: 1 extra id: d."),
        ("abcb", "out.jsonl, line 4: 1 repeated id: b."),
        ("aax", "line 2: 1 repeated id: a. out.jsonl, line 3: 1 extra id: x. out.jsonl: 2 missing"),
        ("xyz", "3 missing ids: a, b and c."),
    ],
)
def test_missing_extra_and_repeated_ids_are_named(ids, expected):
    assert expected in refusal(output, "out.jsonl", records(ids), RECORDS)


@pytest.mark.parametrize("ids", [[3, 1, 2], [2, 0, 1], ["3", "1", "2"], ["3.0", "1.0", "2.0"]])
def test_line_numbers_are_the_ids_of_a_test_set_without_any(ids):
    rows = list(zip(ids, ["Third.", "First.", "Second."], strict=True))
    files = {
        "out.jsonl": jsonl({"id": id, "text": one} for id, one in rows),
        "out.csv": table([("id", "text"), *rows]),
        "bare.csv": table(rows),
    }
    for name, data in files.items():
        assert output(name, data).segments == ["First.", "Second.", "Third."], name


def test_ids_that_cannot_be_matched_get_a_warning():
    found = output("out.jsonl", records("cab"))
    assert found.segments == ["text c", "text a", "text b"]
    assert "its order is kept" in found.warnings[0]


def test_segment_ids_start_again_in_each_document():
    data = xml(doc("y", hyp=["c"]), doc("s", hyp=["s"]), doc("x", hyp={2: "b", 1: "a"}))
    assert WMT.ids == ["x:1", "x:2", "s:1", "y:1"]
    assert output("out.xml", data, WMT).segments == ["a", "b", "s", "c"]


@pytest.mark.parametrize(
    ("name", "data"),
    [("out.xml", xml(doc("x", hyp=["a", "b"]), doc("y", hyp=["c"]))), ("out.txt", "a\nb\nc\n")],
)
def test_a_test_suite_may_be_left_out_with_a_warning(name, data):
    found = output(name, data, WMT)
    assert found.segments == ["a", "b", "", "c"]
    assert "not scored: s:1" in found.warnings[0]


def test_a_scored_segment_may_not_be_left_out():
    data = xml(doc("x", hyp={2: "b"}), doc("y", hyp=["c"]))
    assert "1 missing id: x:1" in refusal(output, "out.xml", data, WMT)


def test_references_follow_the_sources_ids():
    test_set = read_test_set(file("src.jsonl", records("ab")), [file("ref.jsonl", records("ba"))])
    assert test_set.references == [["text a", "text b"]]


def test_a_test_set_may_not_repeat_an_id():
    assert "line 3: 1 repeated id: a" in refusal(read, "set.jsonl", records("aba"))


@pytest.mark.parametrize(
    ("systems", "names"),
    [
        ([("x/Claude-3.5.TXT.gz", None), ("x/out.de", None)], ["Claude-3.5", "out.de"]),
        ([("a/out.txt", None), ("b/out.txt", None)], ["a/out", "b/out"]),
        ([("a.txt", None), ("a.txt", None)], ["a", "a (2)"]),
        ([("a.xml", "S"), ("b.xml", "S"), ("b.xml", "T")], ["a/S", "b/S", "T"]),
    ],
)
def test_systems_get_the_shortest_names_that_tell_them_apart(systems, names):
    assert system_names(systems) == names
