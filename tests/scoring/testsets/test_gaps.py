import io

import pytest

from scoring.formats import CorpusReader, Selection, read_test_set
from scoring.testsets import Plan, Rows, draw, folders, survey, write_training
from scoring.testsets.rows import pick
from tests.scoring.formats.samples import file, text, tmx

# The segments are in rows 2, 3, 6 and 7.
TABLE = file("c.tsv", "source\ttarget\n\na\tA\nb\tB\n\t\n\nc\tC\nd\tD\n\n")
DOCUMENTS = file("docs.csv", "doc_id,domain\nx,news\nx,news\ny,social\ny,social\n")
UNITS = [{"en": "a", "de": "A"}, {"en": "-"}, *({"en": one, "de": one.upper()} for one in "bcd")]
CORPORA = {
    "table": ([TABLE], None, [2, 3, 6, 7]),
    "documents": ([TABLE], DOCUMENTS, [2, 3, 6, 7]),
    "a line for each segment": ([TABLE, file("r.txt", text("ABCD"))], None, [2, 3, 6, 7]),
    "gaps of its own": (
        [TABLE, file("r.csv", "target,note\nA,\n,\nB,\nC,\nD,\n")],
        None,
        [2, 3, 6, 7],
    ),
    "second file": ([file("s.txt", text("abcd")), TABLE], None, [1, 2, 3, 4]),
    "tmx": ([file("c.tmx", tmx([*UNITS, {"en": "+"}]))], None, [1, 3, 4, 5]),
}


@pytest.mark.parametrize("name", CORPORA)
def test_gaps_are_neither_drawn_nor_counted_but_keep_their_numbers(name):
    files, documents, lines = CORPORA[name]
    corpus = CorpusReader(files, documents)
    sample = draw(corpus, Plan(2, offset=1))
    assert (sample.lines, sample.sides) == (lines[1::2], [["b", "d"], ["B", "D"]])
    assert survey(corpus).segments == sample.report.corpus_segments == 4
    assert read_test_set(files[0], files[1:], documents).size == 4

    names = folders.file_names(corpus)
    streams = [io.BytesIO() for _ in names]
    folders.write_draw(corpus, sample, streams, Selection())
    drawn = [file(name, stream.getvalue()) for name, stream in zip(names, streams, strict=True)]
    read_back = read_test_set(drawn[0], drawn[1 : len(files)], drawn[-2] if documents else None)
    assert [read_back.sources, *read_back.references] == sample.sides
    assert read_back.documents == sample.documents


def test_a_file_with_a_line_for_each_row_stays_in_step():
    corpus = CorpusReader([TABLE, file("r.txt", text(["", "A", "B", "", "?", "C", "D"]))])
    assert pick(corpus, [3, 6]).sides == [["b", "c"], ["B", "C"]]
    assert survey(corpus).segments == 4


def test_an_earlier_draw_may_have_taken_a_gap():
    corpus = CorpusReader([TABLE], DOCUMENTS)
    earlier = Rows([1, 3], [["", "b"], ["", "B"]], None, None)
    assert pick(corpus, earlier.lines).sides == [["b"], ["B"]]
    assert draw(corpus, Plan(3), taken=[earlier]).lines == [2, 6, 7]
    assert draw(corpus, Plan(1, unit="document"), taken=[earlier]).lines == [6, 7]
    streams = [io.BytesIO() for _ in range(3)]
    counts = write_training(corpus, [earlier], streams)
    assert (counts.written, counts.drawn, counts.duplicates) == (3, 1, 0)
    assert streams[0].getvalue() == b"a\nc\nd\n"


def test_gaps_make_no_document_and_no_domain():
    data = "doc_id\tdomain\tsource\ttarget\nx\tnews\ta\tA\n\ny\tnews\tb\tB\n"
    found = survey(CorpusReader([file("c.tsv", data)]))
    assert (found.documents, found.domains) == (2, {"news": 2})


def test_a_row_with_an_id_is_a_segment():
    data = "id\tsource\ttarget\n1\ta\tA\n2\t\t\n\n3\tc\tC\n"
    assert draw(CorpusReader([file("c.tsv", data)]), Plan(3)).lines == [1, 2, 4]


def test_rows_keep_their_numbers_over_many_batches():
    rows = [f"{row}\t{'word ' * 20}" if row % 7 else "" for row in range(1, 20_000)]
    corpus = CorpusReader([file("c.tsv", text(["source\ttarget", *rows]))])
    sample = draw(corpus, Plan(500))
    assert sample.sides[0] == list(map(str, sample.lines)) and len(sample.lines) == 500
