import json
import tracemalloc
from collections import Counter
from dataclasses import asdict

import pytest

from scoring.errors import InputError
from scoring.testsets import METHODS, UNITS, Filters, Plan, Report, draw
from tests.scoring.testsets.corpora import corpus_of, numbered, pairs, removed, wmt
from tests.shared import lines


def test_ten_thousand_of_a_million_are_lines_1_101_201_and_so_on():
    sample = draw(corpus_of(range(1, 1_000_001)), Plan(10_000))
    assert sample.lines == list(range(1, 1_000_000, 100))
    assert sample.sides == [[str(line) for line in sample.lines]]


def test_1000_of_1999_are_not_the_first_half():
    assert draw(numbered(1999), Plan(1000)).lines == [1, *range(2, 1999, 2)]


@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        (Plan(1), [1]),
        (Plan(4), [1, 3, 6, 8]),
        (Plan(4, offset=2), [3, 5, 8, 10]),
        (Plan(10), list(range(1, 11))),
        (Plan(3, "consecutive"), [1, 2, 3]),
        (Plan(3, "consecutive", offset=7), [8, 9, 10]),
    ],
)
def test_a_draw_has_the_planned_lines_with_their_text(plan, expected):
    sample = draw(numbered(10), plan)
    assert sample.lines == expected
    assert sample.sides == [[f"{side} {n}" for n in expected] for side in ("source", "target")]
    assert sample.documents is sample.domains is None


def test_a_random_draw_follows_its_seed_even_zero():
    corpus = numbered(1000)
    one, same, other = (draw(corpus, Plan(50, "random", seed=seed)).lines for seed in (0, 0, 1))
    assert one == same != other
    assert one[0] < 200 < 800 < one[-1]


def test_a_stride_over_documents_takes_them_whole():
    sample = draw(numbered(10, list("aaabccddde")), Plan(2, unit="document"))
    assert sample.lines == [1, 2, 3, 5, 6]
    assert sample.documents == list("aaacc")
    assert (sample.report.segments, sample.report.documents) == (5, 2)


def test_a_document_in_pieces_is_still_one():
    corpus = numbered(6, list("abacba"))
    assert draw(corpus, Plan(1, unit="document")).lines == [1, 3, 6]
    with pytest.raises(InputError, match="4 documents: the corpus has only 3"):
        draw(corpus, Plan(4, unit="document"))


def test_a_document_is_whole_across_batches():
    corpus = numbered(60_000, [f"doc{row // 25_000}" for row in range(60_000)])
    sample = draw(corpus, Plan(1, unit="document", offset=1))
    assert sample.lines == list(range(25_001, 50_001))


def test_filters_leave_gaps_in_a_document_and_say_so():
    corpus = pairs(("x", ""), ("a", "b"), ("c", ""), ("d", "e"), documents=list("pqqq"))
    sample = draw(corpus, Plan(1, unit="document", filters=Filters(empty=True)))
    assert sample.lines == [2, 4]
    assert "lack 1 segment" in sample.report.warnings[0]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("unit", UNITS)
def test_domains_keep_their_shares_where_a_plain_stride_would_see_one(method, unit):
    domains = (["law"] * 2 + ["news"] * 3 + ["chat"] * 5) * 20
    corpus = numbered(200, [f"{domain}\t{row}" for row, domain in enumerate(domains)])
    assert set(draw(corpus, Plan(20)).domains) == {"law"}
    sample = draw(corpus, Plan(20, method, unit, by_domain=True))
    assert Counter(sample.domains) == {"law": 4, "news": 6, "chat": 10}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("unit", UNITS)
def test_the_same_plan_again_and_again_shares_out_the_corpus(method, unit):
    corpus, draws = numbered(60, [row // 3 for row in range(60)]), []
    plan = Plan(15 if unit == "segment" else 5, method, unit)
    for _ in range(4):
        draws.append(draw(corpus, plan, taken=draws))
    assert sorted(line for one in draws for line in one.lines) == list(range(1, 61))
    with pytest.raises(InputError, match="only 0 after leaving out 60 segments with a place in"):
        draw(corpus, plan, taken=draws)


def test_a_later_draw_shares_no_sentence_on_any_side():
    corpus = pairs(
        ("Good day", "Guten Tag"),
        ("Rain", ""),
        ("good day!", "Hallo"),
        ("Hello", "Guten Tag"),
        ("Guten Tag", "Bonjour"),
        ("Snow", ""),
        ("Sun", "Sonne"),
    )
    dev = draw(corpus, Plan(2, "consecutive"))
    test = draw(corpus, Plan(2), taken=[dev])
    assert test.lines == [6, 7]
    assert removed(test) == {"taken": 2, "taken_duplicates": 3}


def test_a_draw_of_documents_avoids_those_that_an_earlier_draw_touched():
    corpus = numbered(6, list("aaabbc"))
    sample = draw(corpus, Plan(2, unit="document"), taken=[draw(corpus, Plan(1))])
    assert sample.lines == [4, 5, 6]
    assert removed(sample)["taken_document"] == 2


def test_an_earlier_draw_from_a_longer_corpus_is_refused():
    with pytest.raises(InputError, match="line 51, but the corpus ends at 10"):
        draw(numbered(10), Plan(2), taken=[draw(numbered(100), Plan(2))])


@pytest.mark.parametrize(
    ("corpus", "plan", "cause"),
    [
        (numbered(5), Plan(6), "Cannot draw 6 segments: the corpus has only 5"),
        (numbered(5), Plan(10**30), "the corpus has only 5"),
        (
            pairs(("a", ""), ("b", "c"), ("d", "e")),
            Plan(3, filters=Filters(empty=True)),
            "has 3, but only 2 after leaving out 1 segment with an empty side",
        ),
        (numbered(5), Plan(1, unit="document"), "needs document ids"),
        (numbered(2, ["a", "b"]), Plan(1, by_domain=True), "needs domains"),
        (corpus_of(range(70), range(93)), Plan(1), r"70\b.*\b93"),
    ],
)
def test_a_draw_that_cannot_be_made_is_refused_with_the_numbers(corpus, plan, cause):
    with pytest.raises(InputError, match=cause):
        draw(corpus, plan)


def test_a_report_survives_json():
    corpus = numbered(9, [f"news\t{row // 2}" for row in range(9)])
    report = draw(corpus, Plan(3, filters=Filters(empty=True))).report
    assert Report.from_dict(json.loads(json.dumps(asdict(report)))) == report


def test_progress_rises_to_one():
    seen = []
    draw(numbered(60_000), Plan(10), progress=seen.append)
    assert seen == sorted(seen)
    assert 0 <= seen[0] < 0.5
    assert seen[-1] == 1


def test_memory_grows_by_a_few_bytes_a_row(monkeypatch):
    monkeypatch.setattr("scoring.formats.streams.content.BLOCK_BYTES", 4096)
    monkeypatch.setattr("scoring.testsets.positions.BLOCK", 1024)
    monkeypatch.setattr("scoring.testsets.lines.BLOCK_BYTES", 4096)

    def peak(size):
        corpus = numbered(size, [f"news\t{row // 10}" for row in range(size)])
        plan = Plan(10, unit="document", by_domain=True, filters=Filters(duplicates=True))
        tracemalloc.start()
        try:
            draw(corpus, plan)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(100)  # what is set up once must not count
    assert (peak(24_000) - peak(12_000)) / 12_000 < 30


def test_real_documents_come_whole_and_aligned(data):
    folder = data / "wmt24" / "en-de"
    sample = draw(wmt(data), Plan(30, unit="document", by_domain=True))
    ids = [line.split("\t")[1] for line in lines(folder / "documents.tsv")]
    assert len(set(sample.documents)) == 30
    assert sample.lines == [n for n, one in enumerate(ids, 1) if one in sample.documents]
    references = lines(folder / "refA.txt")
    assert sample.sides[1] == [references[line - 1] for line in sample.lines]
