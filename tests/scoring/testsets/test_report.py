import pytest

from scoring.testsets import Filters, Plan, draw
from scoring.testsets.report import PUBLIC_CORPUS, Domain
from tests.scoring.testsets.corpora import corpus_of, numbered, pairs


def test_a_sound_draw_warns_only_that_references_can_be_looked_up():
    assert draw(numbered(1000), Plan(100)).report.warnings == [PUBLIC_CORPUS]
    assert "look the references up" in PUBLIC_CORPUS


@pytest.mark.parametrize(
    ("method", "expected"), [("stride", [5] * 20), ("consecutive", [50, 50] + [0] * 18)]
)
def test_positions_show_where_the_lines_came_from(method, expected):
    positions = draw(numbered(1000), Plan(100, method)).report.positions
    assert positions.edges == list(range(0, 1001, 50))
    assert (positions.corpus, positions.sample) == ([50] * 20, expected)


def test_lengths_and_domains_stand_beside_the_whole_corpus():
    texts = ["a" * 12, "b" * 12, "", "c" * 40]
    corpus = corpus_of(texts, documents=["law\t1", "news\t2", "news\t2", "news\t3"])
    report = draw(corpus, Plan(2, filters=Filters(empty=True))).report
    (lengths,) = report.lengths
    assert lengths.edges == [0, 10, 20, 30, 50]
    assert (lengths.corpus, lengths.sample) == ([1, 2, 0, 1], [0, 2, 0, 0])
    assert (lengths.corpus_mean, lengths.sample_mean) == (16, 12)
    assert report.domains == [Domain("news", 3, 1), Domain("law", 1, 1)]


@pytest.mark.parametrize(
    ("corpus", "plan", "warning"),
    [
        (pairs(("a", "b"), ("c", "")), Plan(2), "1 segment with an empty side (corpus line 2)"),
        (pairs(("a", "A"), ("c", "c")), Plan(2), "equal to the source (corpus lines 1 and 2)"),
        (pairs(("a", "b"), ("A", "d")), Plan(2), "repeats an earlier one (corpus line 2)"),
        (numbered(9), Plan(2, "consecutive"), "Consecutive segments share"),
        (corpus_of(["ab", "c" * 98]), Plan(1), "2 characters on average, against 50"),
        (numbered(2, ["law\t1", "news\t2"]), Plan(1), "nothing from the domain 'news'"),
    ],
)
def test_a_flaw_in_the_test_set_is_named(corpus, plan, warning):
    found, _ = draw(corpus, plan).report.warnings
    assert warning in found
