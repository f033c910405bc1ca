"""Ratings that are written in Appraise's columns. Apart from WMT24's own, all are made up."""

import csv
import json

import pytest

from scoring.formats import File
from scoring.formats.scores import SegmentLayout, read_scores
from scoring.formats.scores.appraise import file_name_for
from scoring.formats.scores.appraise_writing import (
    AppraiseRating,
    AppraiseWriter,
    WhyUncounted,
    system_cell,
)
from scoring.formats.scores.pairs import LanguagePair
from scoring.marked_errors import MarkedError

EN_HI = LanguagePair("en", "hi")
AWKWARD = [
    *("=cmd|' /C calc'!A0", "-z", "@x", "a;=1", "tutorial1", "ende-tutorial2", "Total", "model"),
    *("canary", "a#dup", "a#bad#b", "#1", "en-hi_#_news_#_7", 'a, "b"; c', "a\tb", "a\nb", "None"),
    *("007", "doc", "a|b|c", "译", "```", "<a>", "{"),
]


def written(ratings, layout, languages=EN_HI, **settings):
    writer = AppraiseWriter(layout, languages, **{"first_segment": 0, **settings})
    return "".join(writer.lines(ratings))


def read(text, name="ratings.csv"):
    [scores] = read_scores([File.from_bytes(name, text.encode())]).sets
    return scores


def placed(text, layout, first_segment=None):
    tables = read(text).place(layout, first_segment).tables
    return {system: table[:, 0].tolist() for system, table in tables.items()}


def rating(row=0, score=50, system="A", text="text", **fields):
    return AppraiseRating("rater-1", system, row, score, text, **fields)


def test_each_row_of_wmt24_is_written_as_appraise_wrote_it(data):
    lines = (data / "ratings/wmt24-esa.csv").read_text().splitlines()
    documents = (data / "wmt24/en-hi/documents.tsv").read_text().splitlines()
    layout = SegmentLayout(len(documents), documents=[one.split("\t")[1] for one in documents])
    ratings, expected = [], []
    for line, cells in zip(lines, csv.reader(lines), strict=True):
        rater, system, row, _, _, target, score, document, _, spans, start, end = cells
        marks, spans = document.split("#")[1:], json.loads(spans)
        is_typical = len(marks) < 2 and "." in start and "." in end and "tutorial" not in system
        if target != "hin" or not is_typical or "canary" in document:
            continue
        errors = [
            MarkedError(None, None, span["severity"])
            if span["start_i"] == "missing"
            else MarkedError(span["start_i"], span["end_i"] + 1, span["severity"])
            for span in spans
        ]
        why = WhyUncounted(f"#{marks[0]}") if marks else None
        times = float(start), float(end)
        ratings.append(
            AppraiseRating(rater, system, int(row), int(score), "x" * 3000, errors, *times, why)
        )
        expected.append(line)
    assert len(expected) > 3000
    assert written(ratings, layout).splitlines() == expected


def test_a_span_ends_on_its_last_unit_of_utf16():
    errors = [MarkedError(0, 1, "minor"), MarkedError(2, 4, "major")]
    [cells] = csv.reader([written([rating(text="😀 ab", errors=errors)], SegmentLayout(1))])
    assert [(span["start_i"], span["end_i"]) for span in json.loads(cells[9])] == [(0, 1), (3, 4)]


@pytest.mark.parametrize("awkward", AWKWARD)
def test_no_name_or_id_loses_a_rating_or_becomes_a_formula(awkward):
    layout = SegmentLayout(4, documents=[awkward, awkward, "plain", "plain"])
    system = system_cell(awkward)
    text = written([rating(row, 10 + row, system) for row in range(4)], layout)

    assert placed(text, layout) == placed(text, None) == {system: [10, 11, 12, 13]}
    cells = [cell for row in csv.reader(text.splitlines()) for cell in row]
    assert not any(part[:1] in tuple("=+-@") for cell in cells for part in cell.split(";"))
    assert system_cell(system) == system


@pytest.mark.parametrize("documents", [None, ["a", "b"]])
@pytest.mark.parametrize("why", WhyUncounted)
def test_a_marked_rating_does_not_count(why, documents):
    layout = SegmentLayout(2, documents=documents)
    text = written([rating(0, 5, why_uncounted=why), rating(1, 80)], layout)
    assert placed(text, layout) == {"A": [0, 80]}
    assert (",BAD," in text) == (why == WhyUncounted.SPOILED)


@pytest.mark.parametrize("ids", [["1", "2", "3"], ["2", "0", "1"], ["7", "8", "9"], list("abc")])
def test_a_segments_number_is_never_taken_for_the_id_of_another(ids):
    layout = SegmentLayout(3, ids=ids)
    text = written([rating(1, 10), rating(2, 20)], layout, counted_rows=[1, 2])
    assert placed(text, layout, None if ids[0] in "12" else 0) == {"A": [0, 10, 20]}


@pytest.mark.parametrize(
    ("language", "cell"),
    [
        ("de", "deu"),
        ("id", "ind"),
        ("nb", "nob"),
        ("iw", "heb"),
        ("EN", "eng"),
        ("pt-BR", "pt-BR"),
        ("zho_Hans", "zho_Hans"),
        ("German", "deu"),
        ("xx", "xx"),
        ("x1", "und"),
        ("", "und"),
    ],
)
def test_any_language_reads_back_as_itself(language, cell):
    text = written([rating()], SegmentLayout(1), LanguagePair("", language))
    assert text.split(",")[4:6] == ["und", cell]
    assert read(text).is_for("fr", language)


def test_the_name_of_the_file_names_the_metric():
    text = written([rating()], SegmentLayout(1))
    assert read(text, f"mt-{file_name_for('human-fluency')}").metric == "human-fluency"
    assert read(text, "ratings.metric-人 (1).csv").metric == "人"
    assert read(text, "ratings-wave1.csv").metric == "ESA"


@pytest.mark.parametrize("fourth", ["REF", "TGT"])
def test_a_header_of_systems_is_not_taken_for_a_rating(fourth):
    systems = ["A", "B", fourth, "C", "D", "101", "E", "F"]
    text = f"segment,{','.join(systems)}\n1,1,2,3,4,5,6,7,8\n2,2,3,4,5,6,7,8,9\n"
    assert list(read(text).systems) == systems
