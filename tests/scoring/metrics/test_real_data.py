"""Equality with the oracles on WMT24. Most of the time here is the oracles' own."""

from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context

import numpy as np
import pytest
from sacrebleu.metrics import BLEU, CHRF

import scoring
from scoring import MetricOptions
from scoring.metrics import SMOOTHING, compute_statistics, get_metric
from tests.scoring.metrics.oracles import (
    assert_close,
    assert_equals_rouge_score,
    assert_equals_sacrebleu,
    sacrebleu_metric,
)
from tests.shared import lines

TOKENIZERS = {"en-de": "13a", "en-zh": "zh", "en-ja": "char", "en-hi": "13a", "cs-uk": "13a"}


@cache
def campaign(data, pair):
    folder = data / "wmt24" / pair
    systems = {path.stem: lines(path) for path in sorted(folder.glob("systems/*.txt"))}
    assert len(systems) == (26 if pair == "en-de" else 6)
    return [lines(path) for path in sorted(folder.glob("ref?.txt"))], systems


def sample(data, pair, step, longest=10_000):
    """Every so many segments, each from the next system."""
    references, systems = campaign(data, pair)
    outputs = list(systems.values())
    rows = [row for row, text in enumerate(references[0]) if len(text) <= longest][1::step]
    output = [outputs[n % len(outputs)][row] for n, row in enumerate(rows)]
    return output, [[side[row] for row in rows] for side in references]


@pytest.fixture(scope="module")
def their_counts():
    """sacreBLEU's counts as `systems x segments x k`, on two cores."""
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:

        def count(oracle, references, outputs):
            parts = [slice(start, start + 100) for start in range(0, len(references[0]), 100)]
            sides = [
                [[side[part] for side in text] for part in parts] for text in (references, outputs)
            ]
            return np.concatenate(list(pool.map(_count, [oracle] * len(parts), *sides)), axis=1)

        yield count


def _count(oracle, references, outputs):
    oracle._ref_cache = oracle._cache_references(references)
    return np.array([oracle._extract_corpus_statistics(output, None) for output in outputs])


@pytest.mark.parametrize(("pair", "count"), [*((pair, 1) for pair in TOKENIZERS), ("en-de", 2)])
def test_bleu_equals_sacrebleu_on_every_system(data, their_counts, pair, count):
    references, systems = campaign(data, pair)
    references, outputs = references[:count], list(systems.values())
    metric = get_metric("bleu", MetricOptions(lang=pair[3:]))
    oracle = BLEU(tokenize=TOKENIZERS[pair], force=True)
    [ours] = compute_statistics([metric], references, outputs)
    assert_same(metric, ours, oracle, their_counts(oracle, references, outputs))


@pytest.mark.parametrize("pair", TOKENIZERS)
def test_chrf_and_chrf_plus_plus_equal_sacrebleu_on_every_system(data, their_counts, pair):
    [reference, *_], systems = campaign(data, pair)
    metrics, outputs = (get_metric("chrf"), get_metric("chrf++")), list(systems.values())
    plain, plus = compute_statistics(metrics, [reference], outputs)
    counts = their_counts(CHRF(word_order=2), [reference], outputs)
    # With one reference, chrF's counts are the first of chrF++'s, which halves the wait.
    assert_same(metrics[0], plain, CHRF(), counts[..., :18])
    assert_same(metrics[1], plus, CHRF(word_order=2), counts)


def assert_same(metric, ours, oracle, theirs):
    np.testing.assert_array_equal(ours, theirs)
    expected = [oracle._aggregate_and_compute(rows.tolist()).score for rows in theirs]
    assert_close(metric.score(np.sum(ours, axis=1)), expected)


@pytest.mark.parametrize("name", ["chrf", "chrf++"])
def test_chrf_equals_sacrebleu_with_two_references(data, name):
    assert_equals_sacrebleu(name, *sample(data, "en-de", 8))


@cache
def ter_sample(data, pair):
    """Options, texts and sacreBLEU's counts. Chinese and Japanese are split into characters."""
    is_asian = pair in ("en-zh", "en-ja")
    options = MetricOptions(ter_normalized=is_asian, ter_asian_support=is_asian)
    output, references = sample(data, pair, 20, longest=90 if is_asian else 400)
    [theirs] = _count(sacrebleu_metric("ter", options), references, [output])
    return options, references, output, theirs


@pytest.mark.parametrize("pair", TOKENIZERS)
def test_ter_equals_sacrebleu_on_a_sample(data, kernels, pair):
    options, references, output, theirs = ter_sample(data, pair)
    [[ours]] = compute_statistics([get_metric("ter", options)], references, [output], jobs=1)
    np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("pair", TOKENIZERS)
@pytest.mark.parametrize("tokenize", ["13a", "intl", "zh", "char", "none"])
def test_every_tokenizer_equals_sacrebleu_in_every_script(data, pair, tokenize):
    assert_equals_sacrebleu("bleu", *sample(data, pair, 20), tokenize=tokenize)


@pytest.mark.parametrize("smooth", SMOOTHING)
def test_every_smoothing_equals_sacrebleu(data, smooth):
    assert_equals_sacrebleu("bleu", *sample(data, "en-de", 12), smooth=smooth, lowercase=True)


@pytest.mark.parametrize("stem", [False, True])
def test_rouge_equals_rouge_score_on_ascii_text_with_sentences_as_lines(data, stem):
    def plain(segments):
        return [text.encode("ascii", "ignore").decode().replace(". ", ".\n") for text in segments]

    output, references = sample(data, "en-de", 12)
    assert_equals_rouge_score(plain(output), list(map(plain, references)), stem=stem)


def test_the_ascii_tokenizer_gives_rouge_scores_numbers_on_german(data):
    assert_equals_rouge_score(*sample(data, "en-de", 15), rouge_tokenize="ascii")


def test_bleu_gives_the_known_values(data):
    references, systems = campaign(data, "en-de")
    known = {"TranssionMT": 34.66, "ONLINE-B": 34.63, "GPT-4": 33.15, "TSU-HITs": 12.17}
    scores = {name: round(scoring.score(systems[name], references[:1]).score, 2) for name in known}
    assert scores == known
