import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from scoring import InputError, MetricOptions
from scoring.decoding import mbr
from scoring.decoding.similarity import matrices
from scoring.metrics import get_metric
from tests.scoring.decoding.oracles import all_pairs, brute_force
from tests.scoring.metrics.oracles import ROUGE_MEASURES, assert_close, sacrebleu_metric
from tests.shared import lines

OPTIONS = MetricOptions(rouge_tokenize="ascii")
NAMES = ["bleu", "chrf", "chrf++", "rouge1", "rouge2-recall", "rougeL", "rougeLsum-precision"]
TEXT = st.lists(
    st.sampled_from(["a ", "b ", "ab", "The ", "3.5", ", ", "ü", "港", "\n"]), max_size=12
)


def oracle(name):
    if name.startswith("rouge"):
        kind = name.partition("-")[0]
        scorer, measure = RougeScorer([kind]), ROUGE_MEASURES[name.removeprefix(kind)]
        return lambda a, b: 100 * getattr(scorer.score(b, a)[kind], measure)
    metric = sacrebleu_metric(name, OPTIONS, effective_order=True)
    return lambda a, b: metric.sentence_score(a, [b]).score


@pytest.mark.parametrize("name", [*NAMES, "ter"])
@settings(max_examples=25)
@given(st.lists(st.lists(TEXT.map("".join), min_size=1, max_size=5), min_size=1, max_size=3))
def test_every_pair_scores_as_in_the_oracle(name, pools):
    score = oracle(name)
    for pool, ours in zip(pools, matrices(get_metric(name, OPTIONS), pools), strict=True):
        np.fill_diagonal(ours, 0)
        assert_close(ours, all_pairs(pool, score))


@pytest.mark.parametrize("name", NAMES)
def test_the_choice_among_real_systems_is_that_of_brute_force(data, name):
    paths = sorted((data / "wmt24/en-de/systems").glob("*.txt"))[::3]
    pools = list(zip(*map(lines, paths), strict=True))[150::140]
    assert mbr(pools, get_metric(name, OPTIONS)) == brute_force(pools, oracle(name))


def test_a_repeated_candidate_counts_each_time():
    assert mbr([["a b", "a b c d", "c d"], ["a b", "a b c d", *["c d"] * 4]]) == [1, 2]


def test_of_equally_good_candidates_the_first_is_taken():
    assert mbr([["x", "a b", "b a"], ["", ""], ["alone"]]) == [1, 0, 0]


def test_by_ter_the_fewest_edits_win():
    assert mbr([["x y z", "a b c", "a b d"]], "ter") == [1]


def test_candidates_are_compared_in_the_unicode_form_that_was_asked_for():
    pool = ["x", "é", "e\u0301"]
    assert mbr([pool], "chrf") == [0]
    assert mbr([pool], get_metric("chrf", MetricOptions(normalize="nfc"))) == [1]


@pytest.mark.parametrize("pool", [[], "text", ["a", None]])
def test_a_pool_that_is_no_list_of_strings_is_refused(pool):
    with pytest.raises(InputError, match="Segment 2"):
        mbr([["a"], pool])
