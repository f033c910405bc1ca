from collections import Counter
from itertools import chain

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.errors import InputError
from scoring.rating.passages import LONGEST_PASSAGE, draw_passages
from tests.benchmarks.simulated_rounds import DrawnRound, en_hi


def flat(passages):
    return list(chain.from_iterable(passages))


def ids(lengths):
    return [f"doc{number}" for number, length in enumerate(lengths) for _ in range(length)]


@st.composite
def labelled(draw):
    """Documents and domains, where ids may be blank, lie apart or span domains."""
    stretch = st.tuples(
        st.sampled_from(["", *"abcdefghijklmnop"]),
        st.sampled_from(["", "news", "social"]),
        st.integers(1, 25),
    )
    stretches = draw(st.lists(stretch, min_size=1, max_size=20))
    rows = [(document, domain) for document, domain, length in stretches for _ in range(length)]
    return [document for document, _ in rows], [domain for _, domain in rows]


@settings(max_examples=40)
@given(labelled(), st.sets(st.integers(1, 200)), st.integers(1, 300))
def test_any_draw_is_made_of_available_runs_of_single_documents(labels, used, size):
    documents, domains = labels
    available = set(range(len(documents))) - used
    passages = draw_passages(available, size, documents=documents, domains=domains)
    drawn = flat(passages)

    assert drawn
    assert len(drawn) == len(set(drawn))
    assert set(drawn) <= available
    assert abs(len(drawn) - min(size, len(available))) <= LONGEST_PASSAGE
    assert size < len(available) or set(drawn) == available
    for passage in passages:
        assert passage == sorted(passage)
        assert len({(documents[at], domains[at]) for at in passage}) == 1
        assert len(passage) <= (LONGEST_PASSAGE if documents[passage[0]] else 1)
    backwards = sorted(available, reverse=True)
    assert passages == draw_passages(backwards, size, documents=documents, domains=domains)


@settings(max_examples=40)
@given(st.integers(1, 500), st.integers(0, 2000))
def test_without_ids_the_size_is_exact_and_the_steps_are_even(size, more):
    passages = draw_passages(range(size + more), size)
    assert list(map(len, passages)) == [1] * size
    steps = np.diff([*flat(passages), size + more + passages[0][0]])
    assert steps.max() - steps.min() <= 1


@pytest.mark.parametrize(
    ("length", "runs"), [(10, [10]), (11, [5, 6]), (21, [7, 7, 7]), (38, [9, 10, 9, 10])]
)
def test_a_long_document_is_cut_into_even_runs(length, runs):
    passages = draw_passages(range(length), length, documents=ids([length]))
    assert list(map(len, passages)) == runs
    assert flat(passages) == list(range(length))


def test_segments_with_one_id_are_one_document_wherever_they_lie():
    documents = ["a", "b", "a", "", "b", ""]
    assert draw_passages(range(6), 6, documents=documents) == [[0, 2], [1, 4], [3], [5]]


def test_domains_get_their_share_in_segments_however_long_their_documents_are():
    domains = ["novels"] * 600 + ["talks"] * 400
    documents = ids([30] * 20 + [1] * 400)
    drawn = flat(draw_passages(range(1000), 100, documents=documents, domains=domains))
    assert Counter(domains[at] for at in drawn) == {"novels": 60, "talks": 40}


@pytest.mark.parametrize(("left", "news"), [(100, 50), (20, 20), (0, 0)])
def test_a_later_round_keeps_the_mix_as_far_as_a_domain_has_segments_left(left, news):
    domains = ["news"] * 500 + ["talks"] * 500
    drawn = flat(draw_passages(range(500 - left, 1000), 100, domains=domains, scored=range(1000)))
    assert (len(drawn), sum(at < 500 for at in drawn)) == (100, news)


@pytest.mark.parametrize("count", [100, 300])
def test_a_draw_from_many_small_domains_is_still_broad(count):
    labels = ids([10] * count)
    passages = draw_passages(range(10 * count), 40, documents=labels, domains=labels)
    assert [4 * passage[0] // (10 * count) for passage in passages] == [0, 1, 2, 3]


def test_a_size_below_any_passage_gets_one():
    assert draw_passages(range(30), 1, documents=ids([10] * 3)) == [list(range(10, 20))]


def test_nothing_available_gives_nothing_and_no_size_is_refused():
    assert draw_passages([], 5) == []
    with pytest.raises(InputError, match="at least one segment"):
        draw_passages(range(5), 0)


@pytest.mark.parametrize(
    "columns",
    [
        {"documents": ["canary", "a", "b"]},
        {"documents": ["a", "b", "c"], "domains": ["Canary", "news", "news"]},
        {"sources": ["CANARY GUID 1234", "One.", "Two."]},
    ],
)
def test_the_canary_line_is_never_drawn(columns):
    assert draw_passages(range(3), 3, **columns) == [[1], [2]]
    assert draw_passages([0], 3, **columns) == []


def test_a_real_document_may_be_named_canary():
    assert draw_passages(range(2), 2, documents=["canary"] * 2) == [[0, 1]]


def test_a_draw_from_100_000_segments_is_near_its_size_although_lengths_alternate():
    documents = ids([1, 9] * 10_000)
    drawn = flat(draw_passages(range(100_000), 10_000, documents=documents))
    assert len(drawn) == pytest.approx(10_000, rel=0.02)


@pytest.mark.parametrize("size", [50, 100, 200])
def test_on_wmt24_a_round_and_its_tie_break_have_the_size_and_the_mix(data, size):
    whole = en_hi()
    first = DrawnRound.of(whole, size)
    second = DrawnRound.of(whole, size, used=first.positions)
    assert not {*first.segments.documents} & {*second.segments.documents}
    for drawn in (first, second):
        assert abs(drawn.segments.count - size) <= 2
        counts = Counter(drawn.segments.domains)
        for domain, total in Counter(whole.domains).items():
            assert abs(counts[domain] - size * total / whole.count) <= 4
