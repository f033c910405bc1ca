"""Comparisons with sacreBLEU and rouge-score."""

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU, CHRF, TER

import scoring
from scoring import MetricOptions

ROUGE_KINDS = ["rouge1", "rouge2", "rougeL", "rougeLsum"]
ROUGE_MEASURES = {"": "fmeasure", "-recall": "recall", "-precision": "precision"}


def assert_close(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9, equal_nan=False)


def sacrebleu_metric(name, options, **more):
    if name == "bleu":
        return BLEU(
            tokenize=options.tokenize,
            lowercase=options.lowercase,
            smooth_method=options.smooth,
            smooth_value=options.smooth_value,
            force=True,
            **more,
        )
    more.pop("effective_order", None)
    if name == "ter":
        return TER(
            case_sensitive=options.ter_case_sensitive,
            normalized=options.ter_normalized,
            no_punct=options.ter_no_punct,
            asian_support=options.ter_asian_support,
            **more,
        )
    return CHRF(word_order=2 * (name == "chrf++"), **more)


def assert_equals_sacrebleu(name, output, references, **settings):
    """The corpus score and every segment's. To sacreBLEU, None is what a blank is to us."""
    options = MetricOptions(**settings)
    ours = scoring.score(output, references, name, options=options)
    rows = [
        [text if text.strip() else None for text in row] for row in zip(*references, strict=True)
    ]
    rows = [row if any(row) else ["", *row[1:]] for row in rows]
    corpus = sacrebleu_metric(name, options)
    assert_close(ours.score, corpus.corpus_score(output, list(zip(*rows, strict=True))).score)
    assert ours.signature == f"{name}|{corpus.get_signature()}"
    sentence = sacrebleu_metric(name, options, effective_order=True)
    assert_close(
        ours.segment_scores,
        [
            sentence.sentence_score(text, [side for side in row if side is not None]).score
            for text, row in zip(output, rows, strict=True)
        ],
    )


def assert_equals_rouge_score(output, references, **settings):
    """Every kind and measure. Each takes the reference that is best by that measure."""
    options = MetricOptions(**settings)
    oracle = RougeScorer(ROUGE_KINDS, use_stemmer=options.stem)
    theirs = [list(map(oracle.score, side, output)) for side in references]
    for kind in ROUGE_KINDS:
        for suffix, measure in ROUGE_MEASURES.items():
            values = [[getattr(row[kind], measure) for row in side] for side in theirs]
            expected = 100 * np.max(values, axis=0)
            ours = scoring.score(output, references, kind + suffix, options=options)
            assert_close(ours.segment_scores, expected)
            assert_close(ours.score, expected.mean())
