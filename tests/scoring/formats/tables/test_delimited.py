import csv
import random

import pytest

from scoring.formats import CorpusReader, TestSetText, preview, read_evaluation, read_test_set
from tests.scoring.formats.samples import SOURCES, TARGETS, file, output, read, refusal, table, text

HEADER = ("source", "reference")
SPANNING = [("One.", '"Eins.'), ("Two.", "Zwei."), ("Three.", 'Drei."')]
FILLER = [(f"Source {number} " * 10, f"Ziel {number}") for number in range(3000)]


def bare(rows):
    return text(map("\t".join, rows))


def pairs(test_set):
    return list(zip(test_set.sources, test_set.references[0], strict=True))


@pytest.mark.parametrize("before", [[], FILLER, [("Yes", '"Ja, gut"'), *FILLER]])
def test_a_quotation_that_may_span_rows_is_refused_wherever_it_is(before):
    data = bare([HEADER, *before, *SPANNING])
    lines = f"lines {len(before) + 2} to {len(before) + 4}"
    for message in refusal(read, "a.tsv", data), refusal(CorpusReader, [file("a.tsv", data)]):
        assert lines in message and "--no-quoted" in message and "--quoted" in message
    assert pairs(read("a.tsv", data, quoted=False))[-3:] == SPANNING
    assert read("a.tsv", data, quoted=True).size == len(before) + 1


@pytest.mark.parametrize(
    "rows",
    [
        [*SPANNING, ("Inch", '5" lang')],
        [*SPANNING, *FILLER, ("Inch", '5" lang')],
        [('"One.', "Eins."), ("Two.", 'Zwei."'), ("Three.", "Drei.")],
        [("One.", '"Eins.'), ('Two."', "Zwei."), ("Three.", "Drei.")],
    ],
)
def test_rows_stay_apart_where_the_file_cannot_be_quoted(rows):
    expected = [(source.rstrip(), target) for source, target in rows]
    assert pairs(read("a.tsv", bare([HEADER, *rows]))) == expected


def test_a_broken_row_inside_a_quotation_does_not_hide_it():
    rows = [HEADER, SPANNING[0], ("No target",), *SPANNING[1:]]
    assert "lines 2 to 5" in refusal(read, "a.tsv", bare(rows))


def test_lines_joined_late_in_a_quoted_corpus_are_warned_of():
    corpus = CorpusReader([file("a.tsv", bare([HEADER, ("A", '"""B"""'), *FILLER, *SPANNING]))])
    list(corpus.batches())
    [warning] = corpus.warnings
    assert "lines 3003 to 3005" in warning


def test_a_preview_does_not_settle_a_quotation_that_may_span_rows():
    assert preview(file("a.tsv", bare([HEADER, *SPANNING]))).suggested.quoted is None


def test_the_number_of_segments_tells_how_an_output_is_quoted():
    for data in bare([("source", "hypothesis"), *SPANNING]), 'hypothesis\n"Eins.\nZwei.\nDrei."\n':
        assert output("a.tsv", data).segments == ['"Eins.', "Zwei.", 'Drei."']
        [joined] = output("a.tsv", data, TestSetText(["All of it."], [])).segments
        assert joined.startswith("Eins.\n") and joined.endswith("Drei.")


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.tsv", "\t")])
def test_what_the_csv_module_writes_reads_back(name, delimiter, quoting):
    choices = random.Random(1).choices
    for _ in range(150):
        cells = ["".join(["a", *choices(['"', " ", "\n", ",", "b"], k=5), "z"]) for _ in range(4)]
        rows = [tuple(cells[:2]), tuple(cells[2:])]
        assert (
            pairs(read(name, table([HEADER, *rows], delimiter=delimiter, quoting=quoting))) == rows
        )


def test_spaces_are_kept_inside_a_quoted_cell_and_allowed_after_it():
    data = 'source,reference\nA, "Er: ""ja"" \n  \nso" \nB," \nC"  \n'
    assert pairs(read("a.csv", data)) == [("A", 'Er: "ja" \n  \nso'), ("B", " \nC")]
    assert pairs(read("a.tsv", 'source\treference\n A\t"""B"""\n')) == [(" A", '"B"')]


@pytest.mark.parametrize("header", ["my_model", "0", "German text", "Llama 3.1 8B"])
@pytest.mark.parametrize("suffix", ["csv", "tsv"])
def test_one_row_too_many_shows_a_header(header, suffix):
    data = table([one] for one in [header, *TARGETS])
    found = output(f"a.{suffix}", data)
    assert (found.segments, found.warnings) == (TARGETS, [])
    assert f"line 1: a header (“{header}”)" in found.reading
    test_set = read_test_set(file("a.txt", text(SOURCES)), [file(f"b.{suffix}", data)])
    assert test_set.references == [TARGETS]


def test_outputs_show_the_header_of_a_reference(tmp_path):
    files = {"r.csv": ["German text", *TARGETS], "o.csv": ["Translation", *TARGETS]}
    for name, cells in files.items():
        (tmp_path / name).write_text(table([cell] for cell in cells), "utf-8")
    reference, system = (str(tmp_path / name) for name in files)
    test_set, [found] = read_evaluation(None, [reference], None, [system])
    assert test_set.references == [TARGETS] == [found.segments]


@pytest.mark.parametrize("first", ["Guten Morgen", "Summary"])
def test_a_first_row_that_is_a_segment_is_kept(first):
    test_set = TestSetText(["Hello", *SOURCES[1:]], [])
    segments = [first, *TARGETS[1:]]
    assert output("a.csv", table([one] for one in segments), test_set).segments == segments


@pytest.mark.parametrize(
    ("first_source", "cells"),
    [
        (SOURCES[0], [TARGETS[0], *TARGETS]),
        (SOURCES[0], ["Summary", *TARGETS[1:]]),
        ("Hello", ["Hallo", *TARGETS]),
        ("Hello", ["Hypothesis", *TARGETS[1:]]),
    ],
)
def test_a_wrong_number_of_rows_is_not_mended_by_the_first_row(first_source, cells):
    test_set = TestSetText([first_source, *SOURCES[1:]], [])
    data = table([cell] for cell in cells)
    assert "but the test set has 3" in refusal(output, "a.csv", data, test_set)
