"""TER equals sacreBLEU's edit for edit, with the compiled kernel and without it."""

import random
import tracemalloc
from array import array
from functools import cache
from itertools import product

import pytest
from hypothesis import given, settings
from sacrebleu.metrics.lib_ter import translation_edit_rate

import scoring
from scoring import MetricOptions
from scoring.kernels import fastest
from scoring.kernels import ter as kernel
from scoring.metrics import ter
from tests.scoring.metrics.oracles import assert_equals_sacrebleu
from tests.scoring.metrics.test_generated_text import UNICODE, corpora

SWITCHES = ("ter_case_sensitive", "ter_normalized", "ter_no_punct", "ter_asian_support")


def our_edits(output, reference):
    return fastest(kernel.count_edits)(array("I", output), array("I", reference))


@cache
def their_edits(output, reference):
    return translation_edit_rate(list(output), list(reference))[0]


def assert_same_edits(output, reference):
    assert our_edits(output, reference) == their_edits(tuple(output), tuple(reference))


def words(start, stop):
    return list(range(start, stop))


def with_moved_phrases(draw, text):
    text = list(text)
    for _ in range(draw.randrange(4)):
        start = draw.randint(0, len(text))
        phrase = text[start : start + draw.randint(1, 12)]
        del text[start : start + len(phrase)]
        if draw.random() < 0.8:
            target = draw.randint(0, len(text))
            text[target:target] = phrase
    return text


@pytest.mark.parametrize("vocabulary", [2, 3, 6, 30])
def test_ties_among_few_words_are_broken_as_sacrebleu_breaks_them(kernels, vocabulary):
    draw = random.Random(vocabulary)
    for _ in range(150):
        reference = draw.choices(range(vocabulary), k=draw.randrange(14))
        assert_same_edits(draw.choices(range(vocabulary), k=draw.randrange(14)), reference)
        assert_same_edits(with_moved_phrases(draw, reference), reference)


# Each letter is a word. A search found these texts, on which the rule changes the count.
RARE_RULES = {
    "the earliest target wins a tie": ("bbaabbaaaa", "aabaaabbbbb"),
    "a repeated target is counted once": (
        "bacbabbbbcbbacabbcbbaaacaaacbaaaab",
        "caabbbabbccbacacbaccacbbbbabcccbaa",
    ),
    "950 candidates do not end the search": (
        "cbcbcabacbccbacabcabaacbabaabcbacccbcacccb",
        "abcbabbacbacccbcaabaaacaacaccbabaabab",
    ),
    "a steep band is no wider": ("ab", "x" * 119 + "a" + "x" * 6),
    "a steep band is no narrower": ("ab", "xxa" + "x" * 114),
}


@pytest.mark.parametrize("rule", RARE_RULES)
def test_the_rules_that_seldom_matter_are_sacrebleus_too(kernels, rule):
    output, reference = (list(text.encode()) for text in RARE_RULES[rule])
    assert_same_edits(output, reference)


@pytest.mark.parametrize("distance", [49, 50, 51])
def test_a_phrase_moves_at_most_fifty_places(kernels, distance):
    rest = words(1, distance + 1)
    assert our_edits([0, *rest], [*rest, 0]) == (1 if distance <= 50 else 2)
    assert_same_edits([0, *rest], [*rest, 0])
    assert_same_edits([*rest, 0], [0, *rest])


@pytest.mark.parametrize("length", [10, 11])
def test_a_phrase_has_at_most_ten_words(kernels, length):
    first, second = words(0, length), words(50, 62)
    assert (our_edits(first + second, second + first) == 1) == (length <= 10)
    assert_same_edits(first + second, second + first)


@pytest.mark.parametrize(
    ("short", "long"), [(1, 49), (1, 50), (1, 51), (1, 160), (2, 99), (2, 101), (3, 170), (7, 120)]
)
def test_the_band_follows_texts_of_very_different_lengths(kernels, short, long):
    draw = random.Random(long)
    for _ in range(5):
        many = draw.sample(range(long), long)
        few = draw.sample(many, short)
        assert_same_edits(few, many)
        assert_same_edits(many, few)


def test_the_search_ends_after_a_thousand_candidates(kernels):
    draw = random.Random(1)
    output, reference = (draw.choices(range(3), k=42) for _ in "12")
    search = kernel.ShiftSearch(array("I", output), array("I", reference))
    while search.make_best_shift():
        pass
    assert search.candidates == kernel.MOST_CANDIDATES
    assert_same_edits(output, reference)


@pytest.mark.parametrize("switches", list(product([False, True], repeat=4)), ids=str)
@settings(max_examples=15)
@given(corpus=corpora([*UNICODE, "'s", "A.B", "（", "カ", "\n-"]))
def test_every_mix_of_options_equals_sacrebleu(switches, corpus):
    assert_equals_sacrebleu("ter", *corpus, **dict(zip(SWITCHES, switches, strict=True)))


@pytest.mark.parametrize(
    ("output", "reference", "switches", "without", "with_them"),
    [
        ("Yes sir", "yes sir", ["ter_case_sensitive"], 0, 50),
        ("yes , sir", "yes, sir", ["ter_normalized"], 100, 0),
        ("yes sir", "yes, sir", ["ter_no_punct"], 50, 0),
        ("你们好吗", "你们好吧", ["ter_normalized", "ter_asian_support"], 100, 25),
    ],
)
def test_what_each_option_does(output, reference, switches, without, with_them):
    options = MetricOptions(**dict.fromkeys(switches, True))
    assert scoring.score([output], [[reference]], "ter").score == without
    assert scoring.score([output], [[reference]], "ter", options=options).score == with_them


def test_a_reference_is_normalized_twice_as_in_sacrebleu():
    assert_equals_sacrebleu("ter", ["it's."], [["it's."]], ter_normalized=True)
    options = MetricOptions(ter_normalized=True)
    assert scoring.score(["it's."], [["it's."]], "ter", options=options).score > 0


def test_memory_grows_with_the_band_and_not_with_the_square(compiled_kernels):
    reference = words(0, 20_000)
    output = reference[:9000] + reference[9005:9030] + reference[9000:9005] + reference[9030:]
    tracemalloc.start()
    try:
        assert our_edits(output, reference) == 1
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 500 * len(reference)


def test_only_a_slow_run_says_how_to_get_the_compiled_kernel(kernels, recwarn, monkeypatch):
    monkeypatch.setattr(ter, "_WORDS_OF_A_SLOW_RUN", 5)
    ter._say_how_to_compile.cache_clear()
    scoring.score(["a b c"], [["a b c"]], "ter")
    assert not recwarn
    scoring.rank({name: ["a b c"] for name in "ABC"}, [["a b c"]], "ter")
    advice = [one for one in recwarn if "Install a C compiler" in str(one.message)]
    assert len(advice) == (kernels == "plain")
