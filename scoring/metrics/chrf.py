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
    Scorer,
    Scores,
    Statistics,
    divide,
)
from scoring.metrics.blocks import BlockMetric, fill_blanks
from scoring.metrics.ngrams import NgramIndex, Tokens, character_tokens, ngram_totals
from scoring.metrics.tokenizers import tokenize_chrf
from scoring.metrics.vocabulary import Vocabulary

CHARACTER_ORDERS = 6
BETA = 2


class Chrf(BlockMetric):
    name = "chrf"
    label = "chrF"
    worst_score = 0.0
    seconds_per_character = 35e-9
    word_orders = 0

    def settings(self) -> Mapping[str, object]:
        return {
            "case": "mixed",
            "eff": "yes",
            "nc": CHARACTER_ORDERS,
            "nw": self.word_orders,
            "space": "no",
            "version": SACREBLEU_VERSION,
        }

    def index_block(self, references: References) -> Scorer:
        references = fill_blanks(references)
        characters = NgramIndex([character_tokens(side) for side in references], CHARACTER_ORDERS)
        if self.word_orders:
            vocabulary = Vocabulary([tokenize_chrf(side) for side in references])
            words = NgramIndex(vocabulary.references, self.word_orders)

        def statistics(output: Sequence[str]) -> Statistics:
            counts = _count(characters, character_tokens(output))
            if self.word_orders:
                word_counts = _count(words, vocabulary.tokens(tokenize_chrf(output)))
                counts = np.concatenate([counts, word_counts], axis=-1)
            if len(references) == 1:
                return np.asarray(counts[0])
            best_reference = self.score(counts).argmax(axis=0)
            return np.asarray(counts[best_reference, np.arange(len(output))])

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
    seconds_per_character = 60e-9
    word_orders = 2


def _count(index: NgramIndex, output: Tokens) -> Statistics:
    """Return the statistics against each reference, as `references x segments x (3 * orders)`."""
    matches = index.matches(output)
    sides, segments, orders = matches.shape
    in_reference = ngram_totals(index.lengths, orders)
    in_output = ngram_totals(output.lengths, orders) * (in_reference > 0)
    counts = np.stack([in_output, in_reference, matches], axis=-1, dtype=np.int32)
    return counts.reshape(sides, segments, 3 * orders)


def _precision_and_recall(totals: Statistics) -> tuple[Scores, Scores]:
    columns = np.moveaxis(np.asarray(totals), -1, 0)
    in_output, in_reference, matches = columns[0::3], columns[1::3], columns[2::3]
    orders = ((in_output > 0) & (in_reference > 0)).sum(axis=0)
    # We add order by order, as sacreBLEU does, since rounding decides between references that tie.
    precision = np.asarray(sum(divide(matches, in_output)))
    recall = np.asarray(sum(divide(matches, in_reference)))
    return divide(precision, orders), divide(recall, orders)
