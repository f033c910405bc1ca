import csv
import gzip
import json

import pytest

from scoring.formats import CorpusReader, Selection, preview, read_segments, read_test_set
from tests.scoring.formats.samples import (
    SOURCES,
    TARGETS,
    as_test_sets,
    file,
    jsonl,
    output,
    read,
    refusal,
    table,
    text,
    tmx,
)

PAIRS = list(zip(SOURCES, TARGETS, strict=True))
HEADED = [("source", "reference"), *PAIRS]
TALKS = ["A talk on ferries and harbours", "A talk on ferries and harbours", "A talk on the snow"]
THREE = [("German", "talk", "English"), *zip(TARGETS, TALKS, SOURCES, strict=True)]


def sides(test_set):
    return [test_set.sources, *test_set.references]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", table(HEADED, delimiter=";")),
        ("a.csv", "sep=;\n" + table(HEADED, delimiter=";")),
        ("a.csv", table(HEADED, delimiter="\t")),
        ("a.csv", table(HEADED, quoting=csv.QUOTE_ALL)),
        ("a.csv", "My test set,\n,\n" + table(HEADED)),
        ("a.csv", table([*row, "", ""] for row in HEADED)),
        ("a.csv", table(row[::-1] for row in HEADED)),
        ("a.tsv", table(HEADED, delimiter="\t")),
        ("a.tsv", table(HEADED)),
        ("a.tsv", table(HEADED, delimiter=";")),
    ],
)
def test_tables_are_read_as_spreadsheets_save_them(name, data):
    assert sides(read(name, data)) == [SOURCES, TARGETS]


def test_one_column_of_sentences_with_commas_is_one_column():
    lines = ["Yes, we can.", "No, we can't.", "Well, maybe."]
    assert output("a.tsv", text(lines)).segments == lines


def test_quotation_marks_in_a_bare_tsv_are_text():
    rows = [('"Yes"', '"Ja'), ("No", 'Nein"'), ('"A" or "B"', "C")]
    assert sides(read("a.tsv", text(map("\t".join, rows)))) == [*map(list, zip(*rows, strict=True))]


def test_columns_taken_by_their_order_are_warned_of():
    test_set = read("a.csv", table(PAIRS))
    assert sides(test_set) == [SOURCES, TARGETS]
    assert "column 1 is taken as the source" in test_set.warnings[-1]


def test_a_table_under_another_suffix_is_one_only_by_choice():
    data = text(map("\t".join, HEADED))
    assert read("a.txt", data).sources == data.splitlines()
    assert sides(read("a.txt", data, table="tsv")) == [SOURCES, TARGETS]
    assert read("a.tsv", data, table="text").sources == data.splitlines()


def test_among_three_texts_the_organizer_must_choose():
    assert "“German”, “talk” and “English”. Choose" in refusal(read, "a.csv", table(THREE))
    assert "no column, field or language “x”" in refusal(read, "a.csv", table(THREE), source="x")
    test_set = read("a.csv", table(THREE), source="english", references=("1",), document="talk")
    assert (sides(test_set), test_set.documents) == ([SOURCES, TARGETS], TALKS)


def test_a_remark_in_one_record_is_not_taken_for_the_source():
    data = jsonl([{"reference": "a", "remarks": "check this"}, {"reference": "b"}])
    assert sides(read_test_set(None, [file("a.jsonl", data)])) == [None, ["a", "b"]]


def test_summaries_keep_their_line_breaks():
    rows = [("id", "article", "highlights"), ("a", "Long.\nText.", "Short.\nOne.")]
    record = json.dumps(dict(zip(*rows, strict=True)))
    for name, data in (("a.csv", table(rows)), ("a.jsonl", record)):
        assert sides(read(name, data)) == [["Long.\nText."], ["Short.\nOne."]]


def test_wmt25_hands_out_test_suites_and_documents_without_a_reference():
    records = [
        {"doc_id": f"x_#_{n}", "collection_id": collection, "src_text": "s", "refs": refs}
        for n, (collection, refs) in enumerate(
            [("general", {"refA": {"ref": "r"}}), ("general", {}), ("testsuites", {})]
        )
    ]
    test_set = read("a.jsonl", jsonl(records))
    assert (test_set.references, test_set.scored) == ([["r", "", ""]], [True, False, False])


def test_tmx_goes_by_its_source_language_and_drops_inline_codes():
    data = tmx([{"id": "Ya X", "en-GB": "Yes"}, {"en-GB": "Alone"}], source="EN")
    test_set = read("a.tmx", data.replace("X", "<ph>&lt;br/></ph><hi>pak</hi>"))
    assert sides(test_set) == [["Yes"], ["Ya pak"]]
    assert "left out 1 row without both languages, in line 4" in test_set.warnings[0]


def test_tmx_languages_are_chosen_from_a_preview():
    data = tmx([{"en": "Yes", "de": "Ja", "fr": "Oui"}])
    shown = preview(file("a.tmx", data))
    assert ([key for key, _ in shown.columns], shown.rows) == (
        ["en", "de", "fr"],
        [["Yes", "Ja", "Oui"]],
    )
    assert sides(read("a.tmx", data, source="fr", references=("de",))) == [["Oui"], ["Ja"]]


@pytest.mark.parametrize("name", ["set.csv", "set.tsv", "set.tmx"])
def test_a_previews_suggestion_reads_the_file(name):
    given = file(name, as_test_sets()[name])
    assert sides(read_test_set(given, selection=preview(given).suggested)) == [SOURCES, TARGETS]


def test_there_is_no_preview_where_there_is_no_choice():
    assert preview(file("a.txt", "a\tb\n")) is None
    assert preview(file("a.xml", as_test_sets()["set.xml"])) is None


def test_a_corpus_streams_its_files_in_step():
    count = 50_000
    source = text(f"source {n}" for n in range(count))
    target = gzip.compress(text(f"a far longer target {n}" for n in range(count)).encode())
    documents = text(f"news\td{n}" for n in range(count))
    corpus = CorpusReader([file("c.en", source), file("c.de.gz", target)], file("docs", documents))
    batches = list(corpus.batches())
    rows = [row for b in batches for row in zip(*b.sides, b.documents, b.domains, strict=True)]
    assert len(batches) > 1 and corpus.names == ["c.en", "c.de"]
    assert rows == [
        (f"source {n}", f"a far longer target {n}", f"d{n}", "news") for n in range(count)
    ]


def test_a_corpus_of_unequal_sides_is_refused_with_both_counts():
    corpus = CorpusReader([file("c.en", "a\nb\nc\n"), file("c.de", "a\nb\n")])
    assert "c.de has 2 lines, but c.en has 3" in refusal(list, corpus.batches())


def test_a_corpus_takes_chosen_columns():
    selection = Selection(source="English", references=("German",))
    [batch] = CorpusReader([file("a.csv", table(THREE))], selection=selection).batches()
    assert batch.sides == [SOURCES, TARGETS]


@pytest.mark.parametrize("name", as_test_sets())
def test_all_of_a_files_text_can_be_searched(name):
    found = {one for batch in read_segments(file(name, as_test_sets()[name])) for one in batch}
    assert {*SOURCES, *TARGETS} <= found
