"""TER (Snover et al. 2006), with sacreBLEU's edits. Lower is better.

    TER = fewest edits to any reference / mean reference length

A segment's statistics are those two numbers. `scoring.kernels.ter` counts the edits.
"""

import warnings
from array import array
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from scoring.errors import SlowRunWarning
from scoring.kernels import HOW_TO_COMPILE, fastest, is_compiled
from scoring.kernels.ter import count_edits
from scoring.metrics.base import (
    SACREBLEU_VERSION,
    References,
    Scorer,
    Scores,
    Statistics,
    divide,
    is_blank,
)
from scoring.metrics.blocks import BlockMetric
from scoring.metrics.ngrams import Tokens
from scoring.metrics.options import DEFAULT_OPTIONS, MetricOptions
from scoring.metrics.tokenizers import tokenize_none
from scoring.metrics.vocabulary import Vocabulary
from scoring.metrics.words import Words

# Without the compiled kernel, this many words take about a second.
_WORDS_OF_A_SLOW_RUN = 5000


def ter_words(segments: Sequence[str], options: MetricOptions) -> Words:
    """Split the segments into the words that TER edits."""
    return tokenize_none(_prepared(segments, options))


def _prepared(segments: Sequence[str], options: MetricOptions) -> Sequence[str]:
    """Return the segments with the case and the punctuation that the options ask for."""
    if not options.ter_normalized and not options.ter_no_punct:
        return segments if options.ter_case_sensitive else [text.lower() for text in segments]
    from sacrebleu.tokenizers.tokenizer_ter import TercomTokenizer

    tokenizer = TercomTokenizer(
        normalized=options.ter_normalized,
        no_punct=options.ter_no_punct,
        asian_support=options.ter_asian_support,
        case_sensitive=options.ter_case_sensitive,
    )
    # The method's own cache would keep 65,536 texts alive, of any length.
    tokenize = TercomTokenizer.__call__.__wrapped__
    return [tokenize(tokenizer, text.rstrip()) for text in segments]


class Ter(BlockMetric):
    name = "ter"
    label = "TER"
    higher_is_better = False
    worst_score = 100.0
    # A worker may have no compiled kernel, so on a site TER stays off the fast queue.
    slow = True

    def __init__(self, options: MetricOptions = DEFAULT_OPTIONS) -> None:
        super().__init__(options)
        self.seconds_per_character = 0.2e-6 if is_compiled(count_edits) else 30e-6
        self._words_scored = 0

    def settings(self) -> Mapping[str, object]:
        options = self.options
        return {
            "case": "mixed" if options.ter_case_sensitive else "lc",
            "tok": "tercom",
            "norm": "yes" if options.ter_normalized else "no",
            "punct": "no" if options.ter_no_punct else "yes",
            "asian": "yes" if options.ter_asian_support else "no",
            "version": SACREBLEU_VERSION,
        }

    def index_block(self, references: References) -> Scorer:
        # sacreBLEU prepares a reference twice, and normalizing again can split more.
        vocabulary = Vocabulary(
            [ter_words(_prepared(side, self.options), self.options) for side in references]
        )
        references_of_segment = _given_references(references, vocabulary.references)
        mean_lengths = [sum(map(len, given)) / len(given) for given in references_of_segment]

        def statistics(output: Sequence[str]) -> Statistics:
            tokens = vocabulary.tokens(ter_words(output, self.options))
            self._advise_if_slow(len(tokens.ids))
            count = fastest(count_edits)
            edits = [
                min(count(words, reference) for reference in given)
                for words, given in zip(_by_segment(tokens), references_of_segment, strict=True)
            ]
            return np.column_stack([edits, mean_lengths])

        return statistics

    def score(self, totals: Statistics) -> Scores:
        edits, length = np.moveaxis(np.asarray(totals), -1, 0)
        # Against an empty reference, any edit at all makes the score 100.
        return np.asarray(100 * np.where(length > 0, divide(edits, length), edits > 0))

    def details(self, totals: Statistics) -> dict[str, float]:
        return {"edits": int(totals[0]), "reference_length": float(totals[1])}

    def _advise_if_slow(self, words: int) -> None:
        self._words_scored += words
        if self._words_scored > _WORDS_OF_A_SLOW_RUN and not is_compiled(count_edits):
            _say_how_to_compile()


def _by_segment(tokens: Tokens) -> "list[array[int]]":
    """Return each segment's words in the form that the kernel takes."""
    words = array("I", tokens.ids.tobytes())
    bounds = [0, *np.cumsum(tokens.lengths).tolist()]
    return [words[start:stop] for start, stop in pairwise(bounds)]


def _given_references(texts: References, tokens: Sequence[Tokens]) -> "list[list[array[int]]]":
    """Return each segment's references that are not blank, or an empty one if all are."""
    texts_of_segments = zip(*texts, strict=True)
    words_of_segments = zip(*map(_by_segment, tokens), strict=True)
    given = []
    for its_texts, its_words in zip(texts_of_segments, words_of_segments, strict=True):
        kept = [
            words for text, words in zip(its_texts, its_words, strict=True) if not is_blank(text)
        ]
        given.append(kept or [array("I")])
    return given


@cache
def _say_how_to_compile() -> None:
    """Give the advice once in a process."""
    warnings.warn(
        "TER is running without its compiled kernel, which gives the same numbers about a "
        f"hundred times as fast. {HOW_TO_COMPILE}",
        SlowRunWarning,
        stacklevel=1,
    )
