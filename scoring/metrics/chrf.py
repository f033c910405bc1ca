"""chrF (Popović 2015) and chrF++ (Popović 2017).

    chrF = (1 + beta**2) * P * R / (beta**2 * P + R),    beta = 2

for precision P and recall R, each averaged over the orders that both sides have.
A segment's statistics have three numbers for each order: the output's n-grams, the reference's
n-grams and the matches. Character orders 1 to 6 come first, then chrF++'s word orders 1 and 2.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from scoring.metrics.base import (
    SACREBLEU_VERSION,
    References,
    Scores,
    Statistics,
    divide,
)
from scoring.metrics.blocks import BatchMetric, BatchScorer, Outputs, fill_blanks
from scoring.metrics.ngrams import NgramIndex, Tokens, character_tokens, has_kernel, ngram_totals
from scoring.metrics.options import DEFAULT_OPTIONS, MetricOptions
from scoring.metrics.tokenizers import tokenize_chrf
from scoring.metrics.vocabulary import Vocabulary

CHARACTER_ORDERS = 6
BETA = 2


class Chrf(BatchMetric):
    name = "chrf"
    label = "chrF"
    worst_score = 0.0
    word_orders = 0

    def __init__(self, options: MetricOptions = DEFAULT_OPTIONS) -> None:
        super().__init__(options)
        for_characters, for_words = (26e-9, 15e-9) if has_kernel() else (50e-9, 20e-9)
        self.seconds_per_character = for_characters + (for_words if self.word_orders else 0)

    def settings(self) -> Mapping[str, object]:
        return {
            "case": "mixed",
            "eff": "yes",
            "nc": CHARACTER_ORDERS,
            "nw": self.word_orders,
            "space": "no",
            "version": SACREBLEU_VERSION,
        }

    def index_for_batches(self, references: References) -> BatchScorer:
        references = fill_blanks(references)
        characters = NgramIndex([character_tokens(side) for side in references], CHARACTER_ORDERS)
        if self.word_orders:
            vocabulary = Vocabulary([tokenize_chrf(side) for side in references])
            words = NgramIndex(vocabulary.references, self.word_orders)

        def statistics(outputs: Outputs) -> Statistics:
            counts = _count(characters, [character_tokens(output) for output in outputs])
            if self.word_orders:
                tokens = list(vocabulary.tokens_of_each(outputs, tokenize_chrf))
                counts = np.concatenate([counts, _count(words, tokens)], axis=-1)
            if len(references) == 1:
                return np.asarray(counts[0])
            best_reference = self.score(counts).argmax(axis=0, keepdims=True)
            return np.asarray(np.take_along_axis(counts, best_reference[..., None], axis=0)[0])

        return statistics

    def score(self, totals: Statistics) -> Scores:
        precision, recall = _precision_and_recall(totals)
        return np.asarray(
            100 * divide((1 + BETA**2) * precision * recall, BETA**2 * precision + recall)
        )

    def details(self, totals: Statistics) -> dict[str, float]:
        precision, recall = _precision_and_recall(totals)
        return {"precision": 100 * float(precision), "recall": 100 * float(recall)}


class ChrfPlusPlus(Chrf):
    name = "chrf++"
    label = "chrF++"
    word_orders = 2


def _count(index: NgramIndex, outputs: Sequence[Tokens]) -> Statistics:
    """Return the statistics as `references x outputs x segments x (3 * orders)`."""
    matches = index.matches_of_each(outputs)
    orders = matches.shape[-1]
    in_reference = ngram_totals(index.lengths, orders)[:, None]
    lengths = np.array([output.lengths for output in outputs])
    in_output = ngram_totals(lengths, orders) * (in_reference > 0)
    columns = np.broadcast_arrays(in_output, in_reference, matches)
    return np.stack(columns, axis=-1, dtype=np.int32).reshape(*matches.shape[:-1], 3 * orders)


def _precision_and_recall(totals: Statistics) -> tuple[Scores, Scores]:
    columns = np.moveaxis(np.asarray(totals), -1, 0)
    in_output, in_reference, matches = columns[0::3], columns[1::3], columns[2::3]
    orders = ((in_output > 0) & (in_reference > 0)).sum(axis=0)
    # We add order by order, as sacreBLEU does, since rounding decides between references that tie.
    precision = np.asarray(sum(divide(matches, in_output)))
    recall = np.asarray(sum(divide(matches, in_reference)))
    return divide(precision, orders), divide(recall, orders)
