from collections import Counter
from functools import reduce
from operator import or_
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from scoring.comparison import ngrams
from scoring.comparison.ngrams import Ngram
from scoring.comparison.tokens import Phrase
from tests.scoring.comparison.pairs import advantages

TEXT = st.lists(st.sampled_from(["a", "b", "港", "नाव"]), max_size=9).map(" ".join)
ROWS = st.integers(3, 5).flatmap(lambda n: st.lists(st.tuples(*[TEXT] * n), min_size=1, max_size=4))


def count(text):
    tokens = text.split()
    return Counter(
        tuple(tokens[at : at + n]) for n in range(1, 5) for at in range(len(tokens) - n + 1)
    )


def matches(output, references):
    rows = zip(output, *references, strict=True)
    return sum((count(own) & reduce(or_, map(count, refs)) for own, *refs in rows), Counter())


@given(ROWS)
def test_counts_equal_those_of_brute_force(rows):
    a, b, *references = zip(*rows, strict=True)
    counts = matches(a, references), matches(b, references)
    for found, own, other in zip(
        advantages(a, b, references, 999), counts, counts[::-1], strict=True
    ):
        expected = [Ngram(Phrase(g), own[g], other[g]) for g in own - other]
        assert Counter(found) == Counter(expected)


@given(ROWS)
def test_blocks_change_neither_a_count_nor_the_order_of_equal_leads(rows):
    a, b, *references = zip(*rows, strict=True)
    with mock.patch.object(ngrams, "_FEWEST_ROWS_ADDED", 1):
        in_blocks = advantages(a, b, references, 3, segments_a_block=1)
    assert in_blocks == advantages(a, b, references, 3)


def test_of_equal_leads_that_with_the_earlier_words_goes_first():
    a, b = ["x", "y z"], ["z", ""]
    ahead, _ = advantages(a, b, [["", "z y"]], 2, segments_a_block=1)
    assert [ngram.phrase.text for ngram in ahead] == ["y", "z"]


def test_only_the_largest_leads_of_each_order_are_listed():
    reference = ["a b", "b", "c b", "c"]
    ahead, behind = advantages(reference, ["a", "", "", ""], [reference], each=1)
    assert ahead == [Ngram(Phrase.of("b"), 3, 0), Ngram(Phrase.of("a b"), 1, 0)]
    assert behind == []
