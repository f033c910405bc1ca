"""BLEU (Papineni et al. 2002), with the smoothing methods of Chen and Cherry (2014).

    BLEU = BP * (p1 * p2 * p3 * p4) ** (1 / 4),    BP = min(1, exp(1 - r / c))

for clipped n-gram precisions p, output length c and reference length r.
A segment's statistics are c, r, the matches of orders 1 to 4, and the output's n-grams of
orders 1 to 4.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from scoring.metrics import extras
from scoring.metrics.base import (
    SACREBLEU_VERSION,
    References,
    Scores,
    Statistics,
    divide,
)
from scoring.metrics.blocks import BatchMetric, BatchScorer, Outputs, fill_blanks
from scoring.metrics.languages import default_tokenizer
from scoring.metrics.ngrams import NgramIndex, has_kernel, ngram_totals
from scoring.metrics.options import DEFAULT_OPTIONS, DEFAULT_SMOOTH_VALUES, MetricOptions
from scoring.metrics.tokenizers import BUILT_IN_TOKENIZERS
from scoring.metrics.vocabulary import Vocabulary
from scoring.metrics.words import Words

ORDERS = 4


class Bleu(BatchMetric):
    name = "bleu"
    label = "BLEU"
    worst_score = 0.0

    def __init__(self, options: MetricOptions = DEFAULT_OPTIONS) -> None:
        super().__init__(options)
        self.seconds_per_character = 17e-9 if has_kernel() else 25e-9
        tokenizer = options.tokenize or default_tokenizer(options.lang)
        self.tokenizer = "flores101" if tokenizer == "spm" else tokenizer
        if self.tokenizer not in BUILT_IN_TOKENIZERS:
            extras.require_tokenizer(self.tokenizer)
            self.slow = True
            self.seconds_per_character = 300e-9
        if options.smooth_value is None:
            self.smooth_value = DEFAULT_SMOOTH_VALUES.get(options.smooth, 0.0)
        else:
            self.smooth_value = abs(options.smooth_value)  # -0.0 must get the signature of 0.0.

    def settings(self) -> Mapping[str, object]:
        return {
            "case": "lc" if self.options.lowercase else "mixed",
            "eff": "no",
            "tok": extras.tokenizer_signature(self.tokenizer),
            "smooth": self._smoothing_signature(),
            "version": SACREBLEU_VERSION,
        }

    def _smoothing_signature(self) -> str:
        if self.options.smooth not in DEFAULT_SMOOTH_VALUES:
            return self.options.smooth
        # sacreBLEU prints two decimals, which would give 0.001 and 0.002 one signature.
        value = f"{self.smooth_value:.2f}"
        if float(value) != self.smooth_value:
            value = str(self.smooth_value)
        return f"{self.options.smooth}[{value}]"

    def segment_signature(self, references: References) -> str:
        return self.signature(references).replace("|eff:no|", "|eff:yes|")

    def index_for_batches(self, references: References) -> BatchScorer:
        vocabulary = Vocabulary([self.words(side) for side in fill_blanks(references)])
        index = NgramIndex(vocabulary.references, ORDERS, pooled=True)
        # Of two references that are equally close to the output's length, the shorter counts.
        shortest_first = np.sort(index.lengths, axis=0)
        segments = np.arange(len(references[0]))

        def statistics(outputs: Outputs) -> Statistics:
            tokens = list(vocabulary.tokens_of_each(outputs, self.words))
            lengths = np.array([output.lengths for output in tokens])
            closest = np.abs(shortest_first - lengths[:, None]).argmin(axis=1)
            columns = (
                lengths[..., None],
                shortest_first[closest, segments, None],
                index.matches_of_each(tokens)[0],
                ngram_totals(lengths, ORDERS),
            )
            return np.concatenate(columns, axis=-1, dtype=np.int32)

        return statistics

    def score(self, totals: Statistics) -> Scores:
        return self._score(totals, effective_order=False)

    def segment_scores(self, statistics: Statistics) -> Scores:
        """Return sentence BLEU, which leaves out the orders that a segment is too short for."""
        return self._score(statistics, effective_order=True)

    def details(self, totals: Statistics) -> dict[str, float]:
        precisions, _ = self._precisions(totals)
        by_order = {
            f"precision_{order}": 100 * float(precision)
            for order, precision in enumerate(precisions, 1)
        }
        return {
            **by_order,
            "brevity_penalty": float(_brevity_penalty(totals)),
            "output_length": int(totals[0]),
            "reference_length": int(totals[1]),
        }

    def words(self, segments: Sequence[str]) -> Words:
        """Split the segments into the words that BLEU counts."""
        if self.options.lowercase:
            segments = [text.lower() for text in segments]
        if self.tokenizer in BUILT_IN_TOKENIZERS:
            return BUILT_IN_TOKENIZERS[self.tokenizer](segments)
        return extras.sacrebleu_tokenizer(self.tokenizer)(segments)

    def _score(self, totals: Statistics, *, effective_order: bool) -> Scores:
        totals = np.asarray(totals)
        precisions, ngrams = self._precisions(totals)
        orders: int | Scores = ORDERS
        if effective_order:
            counted = ngrams > 0
            counted[0] = True
            precisions = np.where(counted, precisions, 1.0)
            orders = counted.sum(axis=0)
        geometric_mean = precisions.prod(axis=0) ** (1 / orders)
        return np.asarray(100 * _brevity_penalty(totals) * geometric_mean)

    def _precisions(self, totals: Statistics) -> tuple[Scores, Scores]:
        """Return the smoothed precisions and their denominators, with the order as first axis."""
        # This is a copy, so the smoothing can change it in place.
        columns = np.array(np.moveaxis(totals, -1, 0), np.float64, order="C")
        matches, ngrams = columns[2 : 2 + ORDERS], columns[2 + ORDERS :]
        # An output that has no word right scores 0 with any smoothing.
        has_a_right_word = matches[0] > 0
        self._smooth(matches, ngrams)
        return divide(matches, ngrams) * has_a_right_word, ngrams

    def _smooth(self, matches: Scores, ngrams: Scores) -> None:
        """Change the counts in place, so that one order without a match does not make BLEU 0."""
        missed = matches == 0
        if self.options.smooth == "add-k":
            matches[1:] += self.smooth_value
            ngrams[1:] += self.smooth_value
        elif self.options.smooth == "floor":
            matches[missed] = self.smooth_value
        elif self.options.smooth == "exp" and missed.any():
            # The first order without a match gets half a match, the next a quarter, and so on.
            matches[missed] = 0.5 ** missed.cumsum(axis=0)[missed]


def _brevity_penalty(totals: Statistics) -> Scores:
    output_length, reference_length = totals[..., 0], totals[..., 1]
    penalty = np.exp(1 - divide(reference_length, output_length)) * (output_length > 0)
    return np.where(output_length < reference_length, penalty, 1.0)
