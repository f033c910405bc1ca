"""WER and CER beside jiwer, and beside plug-ins that have their names."""

import sys
import threading
import tracemalloc

import jiwer
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scoring
from scoring import InputError, MetricOptions
from scoring.comparison.tokens import tokenization_of
from scoring.decoding.similarity import matrices
from scoring.metrics import get_metric, metric_names
from scoring.metrics.base import resegmented_signature
from scoring.metrics.registry import metric_behind
from tests.scoring.metrics.installing import install_package
from tests.scoring.metrics.oracles import assert_close
from tests.scoring.metrics.test_generated_text import UNICODE, corpora
from tests.shared import lines

NAMES = ["wer", "cer"]
PLUGIN = "tests.scoring.metrics.example_plugin.exact_match:ExactMatch"
REMOVE_PUNCTUATION = jiwer.RemovePunctuation()


def by_jiwer(name, output, reference, options):
    steps = [jiwer.ToLowerCase()] if options.wer_lowercase else []
    steps += [REMOVE_PUNCTUATION] if options.wer_no_punct else []
    both = jiwer.Compose([*steps, getattr(jiwer, f"{name}_default")])
    return 100 * getattr(jiwer, name)(reference, output, both, both)


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=60)
@given(corpus=corpora(UNICODE), lowercase=st.booleans(), no_punct=st.booleans())
def test_generated_text_equals_jiwer(name, corpus, lowercase, no_punct):
    output, [reference, *_] = corpus
    options = MetricOptions(wer_lowercase=lowercase, wer_no_punct=no_punct)
    ours = scoring.score(output, [reference], name, options=options)
    assert_close(ours.score, by_jiwer(name, output, reference, options))
    pairs = zip(output, reference, strict=True)
    assert_close(ours.segment_scores, [by_jiwer(name, [a], [b], options) for a, b in pairs])


def test_every_kind_of_white_space_splits_as_in_jiwer():
    spaces = [chr(point) for point in range(sys.maxunicode + 1) if chr(point).isspace()]
    output = [f"{one}a{one}b c{one}{one}d {one}e{one}" for one in spaces]
    ours = scoring.score(output, [["a b c d e"] * len(output)], "wer").segment_scores
    assert_close(ours, [100 * jiwer.wer("a b c d e", text) for text in output])


def test_gpt4_has_its_known_scores(data):
    output, reference = (lines(data / "wmt24/en-de" / n) for n in ("systems/GPT-4.txt", "refA.txt"))
    scores = [scoring.score(output, [reference], name).score for name in NAMES]
    assert [round(score, 2) for score in scores] == [58.97, 40.98]
    assert_close(scores, [by_jiwer(name, output, reference, MetricOptions()) for name in NAMES])


@pytest.mark.parametrize("pair", ["en-de", "en-zh", "en-ja", "en-hi", "cs-uk"])
def test_real_outputs_equal_jiwer_without_case_and_punctuation(data, pair):
    folder, options = data / "wmt24" / pair, MetricOptions(wer_lowercase=True, wer_no_punct=True)
    output, reference = (lines(folder / name)[::12] for name in ("systems/GPT-4.txt", "refA.txt"))
    for name in NAMES:
        ours = scoring.score(output, [reference], name, options=options)
        assert_close(ours.score, by_jiwer(name, output, reference, options))
        assert ours.signature == f"{name}|nrefs:1|case:lc|punct:no|jiwer:4.0.0"


def test_a_score_passes_100_and_an_empty_reference_counts_each_insertion():
    result = scoring.score(["a b c d", "x y", ""], [["a", "", "b"]], "wer")
    assert (result.score, result.segment_scores) == (300, [300, 200, 100])


def test_several_references_give_the_fewest_edits_over_their_mean_length():
    references = [["a b c d", "", ""], ["a b", "x y z", ""], [" ", "x", ""]]
    result = scoring.score(["a b c d e", "", "q"], references, "wer")
    assert result.details == {"edits": 1 + 1 + 1, "reference_length": 3 + 2 + 0}


@pytest.mark.parametrize("name", NAMES)
def test_one_long_document_takes_little_memory_and_a_sites_slow_queue(name):
    reference = " ".join(f"w{number % 997}" for number in range(20_000))
    metric = get_metric(name)
    scoring.score(["a"], [["a"]], metric)
    tracemalloc.start()
    result = scoring.score([reference.replace("w500 ", "w5x0 ")], [[reference]], metric)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert result.details["edits"] == 20 and peak < 10**7
    assert metric.is_slow_on([["a", "b"], ["c", reference]])
    assert not metric.is_slow_on([[reference[:2000]] * 100]) and not metric.is_slow_on([])


@pytest.mark.parametrize("name", NAMES)
def test_mbr_scores_each_pair_as_the_metric_does(name):
    metric = get_metric(name, MetricOptions(wer_lowercase=True, wer_no_punct=True, normalize="nfc"))
    pools = [["A, b é", "a b e\u0301", "", "a\tb c d e", "?"], ["one"]]
    for pool, matrix in zip(pools, matrices(metric, pools), strict=True):
        assert_close(
            matrix, [[scoring.score([a], [[b]], metric).score for b in pool] for a in pool]
        )


def test_a_comparison_counts_the_words_of_wer():
    tokens = tokenization_of(get_metric("wer", MetricOptions(wer_no_punct=True)), "en")
    assert tokens.spaced(["It's late, Ann."]) == ["Its late Ann"]
    assert "WER's own: what stands between spaces, without punctuation" in tokens.description


def test_a_plugin_keeps_its_name_and_a_stored_signature_keeps_its_metric(tmp_path, monkeypatch):
    options, built_in = MetricOptions(), get_metric("wer").signature([["a"]])
    with monkeypatch.context() as installed:
        install_package(tmp_path, installed, "old-wer", "1.0", {"WER": PLUGIN})
        result = scoring.score(["a"], [["a"]], "wer")
        assert (result.score, result.signature) == (100, "WER|nrefs:1|package:old-wer-1.0")
        assert [name for name in metric_names() if name.lower() in NAMES] == ["cer", "WER"]
        assert metric_behind("WER", result.signature, options).label == "Exact match"
        resegmented = resegmented_signature(result.signature, "word")
        assert metric_behind("WER", resegmented, options).label == "Exact match"
        assert metric_behind("wer", built_in, options).label == "WER"
    assert scoring.score(["a"], [["a"]], "wer").signature == built_in
    with pytest.raises(InputError, match="The plug-in metric WER is no longer installed"):
        metric_behind("WER", result.signature, options)


def test_other_threads_run_while_a_long_segment_is_scored():
    scorer = get_metric("cer").index_block([["abc" * 10_000]])
    scorer(["a"])  # An import would let other threads run too.
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)  # This thread then gives way only where it chooses to.
    try:
        go.set()
        for _ in range(20):
            if not ran:
                scorer(["cba" * 10_000])
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()
