"""The kernel, its plain source and NumPy all count the n-gram matches that a `Counter` does."""

import random
import sys
import tracemalloc
from collections import Counter
from functools import reduce
from operator import or_

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_array_equal

from scoring.kernels import fastest
from scoring.kernels import ngrams as kernel
from scoring.metrics import compute_statistics, get_metric, ngrams
from scoring.metrics.ngrams import NgramIndex, Tokens, character_tokens
from tests.scoring.metrics.oracles import assert_equals_sacrebleu
from tests.scoring.metrics.test_generated_text import UNICODE, corpora
from tests.shared import lines

ORDERS = 4


@pytest.fixture(params=["compiled", "interpreted", "numpy"])
def each_way(request, monkeypatch):
    """Interpreted, the kernel raises an error at any index that would overrun an array in C."""
    if request.param == "compiled":
        request.getfixturevalue("compiled_kernels")
        return
    monkeypatch.setattr("scoring.kernels._compiled_module", lambda kernel: None)
    monkeypatch.setattr(ngrams, "has_kernel", lambda: request.param == "interpreted")


def as_tokens(segments):
    ids = [token for segment in segments for token in segment]
    return Tokens(np.array(ids, np.uint32), np.array(list(map(len, segments)), np.intp))


def counted(tokens, order):
    return Counter(tuple(tokens[at : at + order]) for at in range(len(tokens) - order + 1))


def clipped(output, references, order):
    allowed = reduce(or_, (counted(reference, order) for reference in references))
    return (counted(output, order) & allowed).total()


def assert_counts_as_a_counter(references, outputs, pooled):
    index = NgramIndex(list(map(as_tokens, references)), ORDERS, pooled=pooled)
    found = index.matches_of_each(list(map(as_tokens, outputs)))
    pools = [references] if pooled else [[reference] for reference in references]
    for pool, of_pool in zip(pools, found, strict=True):
        for output, of_output in zip(outputs, of_pool, strict=True):
            assert of_output.tolist() == [
                [clipped(segment, others, order) for order in range(1, ORDERS + 1)]
                for segment, *others in zip(output, *pool, strict=True)
            ]


def random_texts(draw, count, segments):
    tokens = draw.sample([0, 1, 2, 1 << 16, 1 << 31, (1 << 32) - 1], draw.randint(1, 4))
    return [
        [draw.choices(tokens, k=draw.choice([0, 0, 1, 2, 5, 20])) for _ in range(segments)]
        for _ in range(count)
    ]


@pytest.mark.parametrize("pooled", [False, True])
def test_matches_are_clipped_within_each_segment_and_output(each_way, pooled):
    draw = random.Random(pooled)
    for _ in range(80):
        references, outputs = draw.randint(1, 3), draw.randint(1, 3)
        texts = random_texts(draw, references + outputs, segments=draw.randint(1, 4))
        assert_counts_as_a_counter(texts[:references], texts[references:], pooled)


def test_the_counts_do_not_rest_on_the_hash(each_way, monkeypatch):
    monkeypatch.setattr(kernel.os, "urandom", bytes)  # Nearly all keys then share one chain.
    texts = random_texts(random.Random(5), 5, segments=20)
    assert_counts_as_a_counter(texts[:2], texts[2:], pooled=True)


def test_tokens_that_differ_only_in_their_high_bits_make_no_long_chain(monkeypatch):
    monkeypatch.setattr(kernel.os, "urandom", random.Random(1).randbytes)
    ids = np.arange(2048, dtype=np.uint32) << 21
    matcher = kernel.NgramMatcher(ids.data, kernel.find_bounds([len(ids), 0], len(ids)), 1, 1)
    matcher.start(0)
    matcher.add_reference(0)
    assert max(Counter(map(matcher.slot, matcher.keys[1:])).values()) <= 4


def test_characters_are_all_but_pythons_white_space(each_way):
    spaces = [point for point in range(0x3100) if chr(point).isspace()]
    near = "".join(chr(point + step) for point in spaces for step in (-1, 0, 1))
    segments = ["", near, " ", np.str_("é b"), f"\0\ud800\ufeff{chr(sys.maxunicode)}", ""]
    expected = as_tokens([list(map(ord, "".join(text.split()))) for text in segments])
    for found, due in zip(character_tokens(segments), expected, strict=True):
        assert_array_equal(found, due, strict=True)
    assert character_tokens(["", ""]).lengths.tolist() == [0, 0]


@pytest.mark.parametrize("lengths", [[2, 1], [2, 3], [5, -1], [-1, 5], [1 << 32, 4], []])
def test_the_kernel_refuses_lengths_that_are_not_those_of_its_text(kernels, lengths):
    lengths = np.array(lengths, np.intp).data
    with pytest.raises(ValueError, match="do not add up"):
        fastest(kernel.count_matches)(np.zeros(4, np.uint32).data, lengths, 1, 1, 2)
    with pytest.raises(ValueError, match="do not add up"):
        fastest(kernel.drop_spaces)("text", lengths)


@pytest.mark.parametrize("counts", [(0, 2, 1), (2, 0, 1), (1, 1, 0), (2, 1, 1), (-1, 3, 1)])
def test_the_kernel_refuses_counts_that_do_not_fit(kernels, counts):
    ids, lengths = np.zeros(4, np.uint32), np.array([2, 2], np.intp)
    with pytest.raises(ValueError, match="a length for each segment"):
        fastest(kernel.count_matches)(ids.data, lengths.data, *counts)


@pytest.mark.parametrize("name", ["bleu", "chrf++"])
@settings(max_examples=40)
@given(corpus=corpora(UNICODE))
def test_numpy_alone_equals_sacrebleu(name, corpus):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ngrams, "has_kernel", lambda: False)
        assert_equals_sacrebleu(name, *corpus)


@pytest.mark.parametrize("pair", ["en-de", "en-zh", "en-hi"])
def test_real_outputs_get_the_same_statistics_without_the_kernel(
    compiled_kernels, data, monkeypatch, pair
):
    folder = data / "wmt24" / pair
    references = [lines(path)[::4] for path in sorted(folder.glob("ref*.txt"))]
    outputs = [lines(path)[::4] for path in sorted(folder.glob("systems/*"))[:3]]
    metrics = [get_metric(name) for name in ("bleu", "chrf++", "rouge2")]
    by_kernel = compute_statistics(metrics, references, outputs, jobs=1)
    monkeypatch.setattr(ngrams, "has_kernel", lambda: False)
    by_numpy = compute_statistics(metrics, references, outputs, jobs=1)
    for ours, theirs in zip(by_kernel, by_numpy, strict=True):
        assert_array_equal(ours, theirs, strict=True)


def test_the_outputs_of_a_block_go_to_the_kernel_together(compiled_kernels, monkeypatch):
    called = []
    monkeypatch.setattr(ngrams, "fastest", lambda one: called.append(one) or fastest(one))
    compute_statistics([get_metric("bleu"), get_metric("chrf")], [["a b"]], [["a c"]] * 26)
    assert called.count(kernel.count_matches) == 2


@pytest.mark.parametrize(
    ("segment", "segments"), [("a", 2000), ("ab " * 1000, 10)], ids=["short", "long"]
)
def test_many_outputs_take_little_more_memory_than_their_statistics(kernels, segment, segments):
    text = [segment] * segments
    tracemalloc.start()
    try:
        statistics = get_metric("chrf").score_block([text], [text] * 100)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 2 * statistics.nbytes + 10_000_000
