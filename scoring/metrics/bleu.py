"""BLEU (Papineni et al. 2002), with the smoothing methods of Chen and Cherry (2014).

    BLEU = BP * (p1 * p2 * p3 * p4) ** (1 / 4),    BP = min(1, exp(1 - r / c))

for clipped n-gram precisions p, output length c and reference length r.
Statistics: c, r, matches of orders 1 to 4, the output's n-grams of orders 1 to 4.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from scoring.metrics import extras
from scoring.metrics.base import (
    SACREBLEU_VERSION,
    References,
    Scorer,
    Scores,
    Statistics,
    divide,
)
from scoring.metrics.blocks import BlockMetric, fill_blanks
from scoring.metrics.languages import default_tokenizer
from scoring.metrics.ngrams import NgramIndex, ngram_totals
from scoring.metrics.options import DEFAULT_OPTIONS, DEFAULT_SMOOTH_VALUES, MetricOptions
from scoring.metrics.tokenizers import BUILT_IN_TOKENIZERS
from scoring.metrics.words import Vocabulary, Words

ORDERS = 4


class Bleu(BlockMetric):
    name = "bleu"
    label = "BLEU"
    seconds_per_character = 25e-9

    def __init__(self, options: MetricOptions = DEFAULT_OPTIONS) -> None:
        super().__init__(options)
        tokenizer = options.tokenize or default_tokenizer(options.lang)
        self.tokenizer = "flores101" if tokenizer == "spm" else tokenizer
        if self.tokenizer not in BUILT_IN_TOKENIZERS:
            extras.require_tokenizer(self.tokenizer)
            self.slow = True
            self.seconds_per_character = 300e-9
        default = DEFAULT_SMOOTH_VALUES.get(options.smooth, 0.0)
        self.smooth_value = default if options.smooth_value is None else abs(options.smooth_value)

    def settings(self) -> Mapping[str, object]:
        smooth = self.options.smooth
        if smooth in DEFAULT_SMOOTH_VALUES:
            # sacreBLEU prints two decimals, which would give 0.001 and 0.002 one signature.
            short = f"{self.smooth_value:.2f}"
            smooth += f"[{short if float(short) == self.smooth_value else self.smooth_value}]"
        return {
            "case": "lc" if self.options.lowercase else "mixed",
            "eff": "no",
            "tok": extras.tokenizer_signature(self.tokenizer),
            "smooth": smooth,
            "version": SACREBLEU_VERSION,
        }

    def segment_signature(self, references: References) -> str:
        return self.signature(references).replace("|eff:no|", "|eff:yes|")

    def index_block(self, references: References) -> Scorer:
        vocabulary = Vocabulary([self.words(side) for side in fill_blanks(references)])
        index = NgramIndex(vocabulary.references, ORDERS, pooled=True)
        shortest_first = np.sort(index.lengths, axis=0)
        segments = np.arange(len(references[0]))

        def statistics(output: Sequence[str]) -> Statistics:
            tokens = vocabulary.tokens(self.words(output))
            closest = np.abs(shortest_first - tokens.lengths).argmin(axis=0)
            columns = (
                tokens.lengths,
                shortest_first[closest, segments],
                index.matches(tokens)[0],
                ngram_totals(tokens.lengths, ORDERS),
            )
            return np.column_stack(columns).astype(np.int32)

        return statistics

    def score(self, totals: Statistics) -> Scores:
        return self._score(totals, effective_order=False)

    def segment_scores(self, statistics: Statistics) -> Scores:
        """Sentence BLEU: the mean leaves out the orders that a segment is too short for."""
        return self._score(statistics, effective_order=True)

    def details(self, totals: Statistics) -> dict[str, float]:
        precisions, _ = self._precisions(totals)
        return {
            **{f"precision_{n}": 100 * float(p) for n, p in enumerate(precisions, 1)},
            "brevity_penalty": float(_brevity_penalty(totals)),
            "output_length": int(totals[0]),
            "reference_length": int(totals[1]),
        }

    def words(self, segments: Sequence[str]) -> Words:
        if self.options.lowercase:
            segments = [text.lower() for text in segments]
        built_in = BUILT_IN_TOKENIZERS.get(self.tokenizer)
        return (built_in or extras.sacrebleu_tokenizer(self.tokenizer))(segments)

    def _score(self, totals: Statistics, *, effective_order: bool) -> Scores:
        totals = np.asarray(totals)
        precisions, ngrams = self._precisions(totals)
        orders: int | Scores = ORDERS
        if effective_order:
            counted = ngrams > 0
            counted[0] = True
            precisions = np.where(counted, precisions, 1.0)
            orders = counted.sum(axis=0)
        mean = precisions.prod(axis=0) ** (1 / orders)
        return np.asarray(100 * _brevity_penalty(totals) * mean)

    def _precisions(self, totals: Statistics) -> tuple[Scores, Scores]:
        """Smoothed precisions and their denominators, with the order as the first axis."""
        columns = np.array(np.moveaxis(totals, -1, 0), np.float64, order="C")
        matches, ngrams = columns[2 : 2 + ORDERS], columns[2 + ORDERS :]
        any_match = matches[0] > 0
        missed = matches == 0
        if self.options.smooth == "add-k":
            matches[1:] += self.smooth_value
            ngrams[1:] += self.smooth_value
        elif self.options.smooth == "floor":
            matches[missed] = self.smooth_value
        elif self.options.smooth == "exp" and missed.any():
            matches[missed] = 0.5 ** missed.cumsum(axis=0)[missed]
        return divide(matches, ngrams) * any_match, ngrams


def _brevity_penalty(totals: Statistics) -> Scores:
    output, reference = totals[..., 0], totals[..., 1]
    penalty = np.exp(1 - divide(reference, output)) * (output > 0)
    return np.where(output < reference, penalty, 1.0)
