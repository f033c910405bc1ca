"""Equality with the oracles on text made to trip a tokenizer."""

import random
import string
from itertools import islice, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU

from scoring.metrics import SMOOTHING, lcs, vocabulary
from scoring.metrics.tokenizers import BUILT_IN_TOKENIZERS
from tests.scoring.metrics.oracles import assert_equals_rouge_score, assert_equals_sacrebleu

TOKENIZERS = ["13a", "intl", "zh", "char", "none"]
ASCII = [
    *("a", "b", "The", "the", "running", "runs", "0", "1", "3.5", "1,000", "2-3", "it's"),
    *("eightchr", "eightchrs", "sixteencharacter", "sixteencharacters", "x" * 70),
    *("&quot;", "&amp;", "&lt;", "&gt;", "&amp;lt;", "<skipped>", "-\n", "\n", "\0"),
    *"    \t\r\f\v\x1c..,,--",
    *string.punctuation,
]
UNICODE = [*ASCII, *"\xa0\x85\u2028\u2003\u3000\u200b\ufeff。，«»—…€٣½²中文𠀀あéßİΣ😀\u0301\ud800"]


@st.composite
def corpora(draw, pieces):
    """An output and its references, from so few pieces that n-grams match."""
    few = draw(st.lists(st.sampled_from(pieces), min_size=2, max_size=7))
    text = st.lists(st.sampled_from([" ", *few]), max_size=16).map("".join)
    size = draw(st.integers(1, 3))
    side = st.lists(text, min_size=size, max_size=size)
    return draw(side), draw(st.lists(side, min_size=1, max_size=3))


@pytest.mark.parametrize("tokenize", TOKENIZERS)
@given(corpus=corpora(UNICODE), smooth=st.sampled_from(SMOOTHING), lowercase=st.booleans())
def test_bleu_equals_sacrebleu(tokenize, corpus, smooth, lowercase):
    assert_equals_sacrebleu("bleu", *corpus, tokenize=tokenize, smooth=smooth, lowercase=lowercase)


@pytest.mark.parametrize("smooth", ["floor", "add-k"])
@settings(max_examples=30)
@given(corpus=corpora(ASCII), value=st.sampled_from([0, 0.01, 0.5, 1]))
def test_smoothing_values_equal_sacrebleu(smooth, corpus, value):
    assert_equals_sacrebleu("bleu", *corpus, smooth=smooth, smooth_value=value)


@pytest.mark.parametrize("name", ["chrf", "chrf++", "ter"])
@given(corpus=corpora(UNICODE))
def test_chrf_and_ter_equal_sacrebleu(name, corpus):
    assert_equals_sacrebleu(name, *corpus)


@settings(max_examples=60)
@given(corpus=corpora(ASCII), stem=st.booleans())
def test_rouge_equals_rouge_score_on_ascii(corpus, stem):
    assert_equals_rouge_score(*corpus, stem=stem)


@settings(max_examples=40)
@given(corpus=corpora(UNICODE))
def test_the_ascii_tokenizer_equals_rouge_score_on_any_text(corpus):
    assert_equals_rouge_score(*corpus, rouge_tokenize="ascii")


@pytest.mark.parametrize("tokenize", ["13a", "intl", "zh"])
def test_every_short_run_of_digits_and_stops_is_split_as_sacrebleu_splits_it(tokenize):
    texts = ["".join(run) for size in range(6) for run in product("a1.,- ", repeat=size)]
    split = BLEU(tokenize=tokenize).tokenizer
    found = BUILT_IN_TOKENIZERS[tokenize](texts)
    strings = found.strings()
    ours = [list(islice(strings, length)) for length in found.lengths]
    assert ours == [split(text.rstrip()).split() for text in texts]


@pytest.mark.parametrize("slots", [0, vocabulary._SLOTS_PER_WORD])
@pytest.mark.parametrize("alphabet", [1, 250, 251, 252, 70_000])
def test_words_match_only_when_they_are_equal_to_the_last_character(monkeypatch, slots, alphabet):
    monkeypatch.setattr(vocabulary, "_SLOTS_PER_WORD", slots)
    letters = "".join(map(chr, range(0x20000, 0x20000 + alphabet)))
    stems = [letters[-1] * size for size in range(20)]
    reference = [letters, *(stem + end for stem in stems for end in "a\0")]
    output = [stem + end for stem in stems for end in ("a", "\0", "b", "aa", "\U0010ffff", "\0\0")]
    split = BUILT_IN_TOKENIZERS["none"]
    known = vocabulary.Vocabulary([split([" ".join(reference)])])
    numbers = dict(zip(reference, known.references[0].ids.tolist(), strict=True))
    assert len({0, *numbers.values()}) == len(numbers) + 1
    found = known.tokens(split(output)).ids.tolist()
    assert found == [numbers.get(word, 0) for word in output]


@pytest.mark.parametrize("held", [4, lcs._HELD])
def test_lsum_picks_rouge_scores_subsequence_among_equals(monkeypatch, held):
    monkeypatch.setattr(lcs, "_HELD", held)
    draw = random.Random(held)
    output, reference = (
        [" ".join(draw.choices("aabbcd\n", k=draw.randrange(90))) for _ in range(60)] for _ in "12"
    )
    assert_equals_rouge_score(output, [reference])
