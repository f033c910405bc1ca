import random

import pytest

from scoring.errors import InputError
from scoring.testsets import Filters, Plan, draw
from tests.scoring.testsets.corpora import corpus_of, pairs, removed, wmt

ROWS = [
    ("The tide is high", "Die Flut ist hoch"),
    ("No target here", " "),
    ("", "Keine Quelle hier"),
    ("Berlin, Paris, Rome", "berlin paris rome"),
    ("Yes", "Ja"),
    ("one two three four five six seven", "eins zwei drei vier fünf sechs sieben"),
    ("Far too", "Viel zu lang für das"),
    ("The tide is high!", "Es ist Flut"),
    ("The ferry leaves at noon", "小船中午离开港口。"),
]


@pytest.mark.parametrize(
    ("settings", "gone"),
    [
        ({"empty": True}, {2, 3}),
        ({"copies": True}, {4}),
        ({"min_words": 2}, {2, 3, 5}),
        ({"max_words": 5}, {6}),
        ({"max_ratio": 2}, {2, 3, 7}),
        ({"max_ratio": 2.5}, {2, 3}),
        ({"duplicates": True}, {8}),
    ],
)
def test_each_filter_removes_its_rows_and_counts_them(settings, gone):
    sample = draw(pairs(*ROWS), Plan(len(ROWS) - len(gone), filters=Filters(**settings)))
    assert set(range(1, 10)) - set(sample.lines) == gone
    assert removed(sample) == dict.fromkeys(settings, len(gone))


def test_a_row_counts_under_one_filter_only():
    sample = draw(pairs(*ROWS), Plan(2, filters=Filters(True, True, True, 2, 6, 2)))
    assert sample.lines == [1, 9]
    assert list(removed(sample).values()) == [2, 1, 1, 1, 1, 1]
    assert sample.report.available == 2


def test_a_source_whose_first_pair_was_removed_is_no_duplicate():
    corpus = pairs(("Rain", ""), ("Rain", "Regen"), ("Rain", "Der Regen"))
    assert draw(corpus, Plan(1, filters=Filters(empty=True, duplicates=True))).lines == [2]


def test_blank_rows_are_neither_duplicates_nor_copies():
    corpus = pairs(("", ""), ("", ""), ("Rain", "Regen"))
    assert draw(corpus, Plan(3, filters=Filters(duplicates=True, copies=True))).lines == [1, 2, 3]


def test_a_ratio_equal_to_the_limit_stays():
    corpus = pairs(("a " * 25, "b " * 29))
    assert draw(corpus, Plan(1, filters=Filters(max_ratio=1.16))).lines == [1]


def test_duplicates_are_found_across_batches():
    sources = [f"sentence {n}" for n in random.Random(0).choices(range(30_000), k=60_000)]
    first = {}
    for line, source in enumerate(sources, 1):
        first.setdefault(source, line)
    sample = draw(corpus_of(sources), Plan(len(first), filters=Filters(duplicates=True)))
    assert sample.lines == list(first.values())


@pytest.mark.parametrize("filters", [Filters(copies=True), Filters(max_ratio=2)])
def test_a_filter_that_compares_sides_refuses_a_single_side(filters):
    with pytest.raises(InputError, match="only one"):
        draw(corpus_of(["alone"]), Plan(1, filters=filters))


@pytest.mark.parametrize("pair", ["en-de", "en-zh", "en-ja", "en-hi", "cs-uk"])
def test_the_ratio_filter_spares_good_translations_in_any_script(data, pair):
    sample = draw(wmt(data, pair), Plan(10, filters=Filters(max_ratio=3)))
    assert removed(sample)["max_ratio"] < 0.01 * sample.report.corpus_segments
