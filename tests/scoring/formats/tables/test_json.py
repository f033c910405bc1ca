import json

import pytest

from scoring.formats import CorpusReader, Limits, TestSetText, read_test_set
from scoring.formats.tables.records import json_file
from tests.scoring.formats.samples import SOURCES, TARGETS, file, jsonl, output, read, refusal

PAIRS = list(zip(SOURCES, TARGETS, strict=True))
RECORDS = [{"source": source, "reference": target} for source, target in PAIRS]


def keyed(items, keys="012"):
    return dict(zip(keys, items, strict=True))


SHAPES = {
    "array": RECORDS,
    "by_id": keyed(RECORDS, ["d-1", "d-2", "d-3"]),
    "wrapped": {"version": 1.1, "source": "wmt24", "langs": ["en", "de"], "data": RECORDS},
    "parallel": {"source": SOURCES, "reference": TARGETS, "meta": {"year": 2024}},
    "columns": {"source": keyed(SOURCES), "reference": keyed(TARGETS)},
    "split": {"columns": ["source", "reference"], "index": [0, 1, 2], "data": PAIRS},
}
MORE_SHAPES = {
    "by word": keyed(RECORDS, ["ferry", "yes", "snow"]),
    "columns by word": {"source": keyed(SOURCES, "xyz"), "reference": keyed(TARGETS, "xyz")},
    "wrapped by id": {"data": keyed(RECORDS)},
    "wrapped twice": {"wmt24": {"test": RECORDS}},
    "pandas's table": {"schema": {"fields": [{"name": "source"}]}, "data": RECORDS},
    "pandas's values": PAIRS,
}
OUTPUTS = {
    "texts": TARGETS,
    "texts by id": {"3": TARGETS[2], "1": TARGETS[0], "2": TARGETS[1]},
    "wrapped texts": {"model": "big", "predictions": TARGETS, "bleu": 31.2},
    "wrapped ids": {"config": {"beam": 5}, "predictions": keyed(TARGETS[::-1], "321")},
    "parallel": {"id": [3, 2, 1], "hypothesis": TARGETS[::-1]},
    "lists of one": [[text] for text in TARGETS],
    "lists by id": keyed([[text] for text in TARGETS]),
    "own ids": keyed([{"seg_id": 3 - at, "text": one} for at, one in enumerate(TARGETS[::-1])]),
}


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("shape", SHAPES | MORE_SHAPES)
def test_each_shape_gives_the_same_test_set(shape, indent):
    data = json.dumps((SHAPES | MORE_SHAPES)[shape], indent=indent)
    choice = {"source": "1", "references": ("2",)} if shape == "pandas's values" else {}
    found = read("a.json", data, **choice)
    assert (found.sources, found.references, found.format) == (SOURCES, [TARGETS], "json")


@pytest.mark.parametrize(("name", "indent"), [("a.json", None), ("stdin", None), ("a.json", 1)])
@pytest.mark.parametrize("shape", OUTPUTS)
def test_each_shape_gives_the_same_output(shape, name, indent):
    assert output(name, json.dumps(OUTPUTS[shape], indent=indent)).segments == TARGETS


@pytest.mark.parametrize(
    "layout", ['{"data": [\n%s\n]}', '{"n": 3,\n"data": [%s]}', "[%s]\r\n\r\n"]
)
def test_line_breaks_may_stand_anywhere(layout):
    assert read("a.json", layout % ",\n".join(map(json.dumps, RECORDS))).sources == SOURCES


def test_keys_that_were_sorted_as_text_get_a_warning_where_they_set_the_order():
    texts = {str(number): f"Text {number}." for number in range(1, 12)}
    assert not read("a.json", json.dumps(texts)).warnings
    data = json.dumps(texts, sort_keys=True)
    assert "do not rise (1, 10, 11, 2" in read("a.json", data).warnings[0]
    found = output("a.json", data, TestSetText(["x"] * 11, []))
    assert (found.segments, found.warnings) == (list(texts.values()), [])


def test_the_keys_are_the_ids():
    assert read("a.json", json.dumps(SHAPES["by_id"])).ids == ["d-1", "d-2", "d-3"]


@pytest.mark.parametrize(
    "record",
    [
        {"id": 7, "source": "a b", "references": ["c d", "e f"]},
        {"src_text": "a b", "refs": {"A": {"ref": "c d"}}},
        {"source": "a b", "reference": "c d", "scores": [1, 2]},
        {"en": "a b", "de": "c d"},
        {"translation": {"en": "a b", "de": "c d"}},
        {"line": "a b"},
    ],
)
def test_an_object_that_is_one_record_reads_as_in_json_lines(record):
    whole, lines = (read(name, json.dumps(record)) for name in ("a.json", "a.jsonl"))
    assert (whole.sources, whole.references, whole.ids) == (["a b"], lines.references, lines.ids)


def test_json_lines_may_start_with_a_record_longer_than_a_block():
    assert read("a.json", jsonl([{"text": "a" * 600_000}, {"text": "b"}])).size == 2


@pytest.mark.parametrize("line", ["[Music]", "[1]", '["Hi," he said]', '["a", "b"]', "{name} left"])
def test_text_may_start_with_a_bracket(line):
    assert read("a.txt", f"{line}\n").sources == [line]
    assert read("a.en", f"{line}\nMore.\n").sources == [line, "More."]


REFUSED = {
    "rows or columns": ([SOURCES, TARGETS], "2 segments of 3 texts, or 3 segments"),
    "ids twice over": ({"d1": keyed(TARGETS), "d2": keyed(TARGETS)}, "ids d1 and d2, or columns"),
    "no known key": ({"x": {"p": "a b"}, "y": {"p": "c d"}}, "ids x and y, or columns"),
    "two splits": ({"dev": RECORDS, "test": RECORDS}, "dev (3 items) and test (3 items)"),
    "uneven": ({"source": SOURCES, "reference": TARGETS[:2]}, "reference (2 items)"),
    "other ids": ({"src": keyed(SOURCES), "ref": keyed(TARGETS, "123")}, "different ids"),
    "one or many": ({"text": "A set.", "data": RECORDS}, "in text, or the segments in data"),
    "short row": ({"columns": ["a", "b"], "data": [["x"]]}, "record 1: 1 value"),
    "null": (["a", None, "c"], "a.json, record 2: the text is missing"),
    "repeated id": ([{"id": 1, "text": "a"}] * 3, "a.json, record 2: 1 repeated id"),
    "NUL": (["a", "b", "\0"], r"record 3: “text” holds \u0000"),
    "nothing": ([], "holds no text"),
    "repeated key": ('{"1": "a", "1": "b"}', "“1” is repeated"),
    "last comma": ('[\n"a",\n"b" "c"]', "line 3, column 5: broken JSON"),
    "cut short": ('[\r"a",\r"b', "line 3, column 1: broken JSON"),
    "two values": ('{\n"text": "a"\n}\n{\n"text": "b"\n}', "line 4, column 1: broken JSON: Extra"),
    "fenced": ('```json\n[\n"a"\n]\n```', "line 1, column 1: broken JSON"),
    "comment": ('// made today\n[\n"a"\n]', "Remove the comments"),
    "printed": (str(TARGETS), "json.dump"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_the_cause_and_a_true_place(case):
    value, expected = REFUSED[case]
    data = value if isinstance(value, str) else json.dumps(value, indent=2)
    assert expected in refusal(output, "a.json", data)


@pytest.mark.parametrize(
    ("limit", "most"), [("segments", 3), ("nesting", 4), ("segment_chars", 26), ("upload_bytes", 0)]
)
def test_the_limits_of_a_test_set_hold_for_a_corpus_too(limit, most):
    data = json.dumps({"data": RECORDS, "meta": {"a": [[1]]}}, indent=1)
    given, most = file("a.json", data), most or len(data)

    def as_corpus(limits):
        return list(CorpusReader([given], limits=limits).batches())

    assert as_corpus(Limits(**{limit: most}))[0].sides == [SOURCES, TARGETS]
    past = Limits(**{limit: most - 1})
    assert limit.upper() in refusal(read_test_set, given, limits=past)
    assert limit.upper() in refusal(as_corpus, past)
    assert limit == "segment_chars" or "is read whole" in refusal(as_corpus, past)


def test_very_many_values_are_refused_before_they_are_decoded(monkeypatch):
    monkeypatch.setattr(json_file, "most_values", lambda limits: 10)
    assert "more than 10 commas" in refusal(output, "a.json", "[" + "[]," * 5)


def test_nesting_past_the_decoders_own_depth_is_refused():
    assert "MAX_NESTING" in refusal(output, "a.json", "[" * 100_000, TestSetText(["a"], []))


@pytest.mark.parametrize("name", ["a.xlf", "a.sdlxliff", "a.xml", "a"])
@pytest.mark.parametrize("start", ["", '<?xml version="1.0"?>\n'])
def test_xliff_is_refused_by_name(name, start):
    message = refusal(read, name, f'{start}<xliff version="2.0">\n<file/></xliff>')
    assert "is an XLIFF file" in message and "TMX" in message
