"""ROUGE-1, -2, -L and -Lsum (Lin 2004): the mean over segments, each against its best reference.

    P = matches / output's units,    R = matches / reference's units,    F1 = 2 P R / (P + R)

A segment's statistics are its P, R and F1, and a 1, which sums to the number of segments.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

import numpy as np

from scoring.metrics import extras
from scoring.metrics.base import References, Scorer, Scores, Statistics, divide
from scoring.metrics.blocks import BlockMetric
from scoring.metrics.lcs import Subsequences
from scoring.metrics.ngrams import NgramIndex, Tokens, ngram_totals
from scoring.metrics.options import DEFAULT_OPTIONS, MetricOptions
from scoring.metrics.rouge_tokenizers import rouge_words
from scoring.metrics.sentence_splitting import (
    sentence_language,
    splitter_name,
    with_sentences_as_lines,
)
from scoring.metrics.trie import Ints
from scoring.metrics.vocabulary import Vocabulary
from scoring.metrics.words import Words

_MEASURES = ("precision", "recall", "f1")


class _UnitCounts(NamedTuple):
    """How many n-grams or words an output and the references have, and how many they share."""

    matches: Ints  # references x segments
    in_reference: Ints  # references x segments
    in_output: Ints  # segments


_Matcher = Callable[[Sequence[str]], _UnitCounts]


def rouge_name(kind: str, measure: str) -> str:
    return f"rouge{kind}" if measure == "f1" else f"rouge{kind}-{measure}"


class Rouge(BlockMetric):
    """The ROUGE of one `kind` (1, 2, L or Lsum) and one `measure` (precision, recall or f1)."""

    worst_score = 0.0

    def __init__(self, kind: str, measure: str, options: MetricOptions = DEFAULT_OPTIONS) -> None:
        super().__init__(options)
        self.kind = kind
        self.column = _MEASURES.index(measure)
        self.name = rouge_name(kind, measure)
        self.label = f"ROUGE-{kind}" if measure == "f1" else f"ROUGE-{kind} {measure}"
        self.splits_sentences = kind == "Lsum" and options.split_sentences
        self.seconds_per_character = 20e-9 if kind.isdigit() else 35e-9
        if self.splits_sentences:
            self.seconds_per_character = 400e-9
        if options.stem:
            extras.require("Stemming", extras.STEMMER)

    def settings(self) -> Mapping[str, object]:
        split = {}
        if self.splits_sentences:
            split = {"split": splitter_name(), "lang": sentence_language(self.options.lang)}
        return {
            "case": "lc",
            "tok": self.options.rouge_tokenize,
            "stem": "porter" if self.options.stem else "no",
            **split,
            "version": 1,
        }

    def index_block(self, references: References) -> Scorer:
        index = self._index_ngrams if self.kind.isdigit() else self._index_subsequences
        match = index(references)

        def statistics(output: Sequence[str]) -> Statistics:
            matches, in_reference, in_output = match(output)
            precision, recall = divide(matches, in_output), divide(matches, in_reference)
            f1 = divide(2 * precision * recall, precision + recall)
            rows = np.stack([precision, recall, f1, np.ones_like(f1)], axis=-1)
            best_reference = rows[..., self.column].argmax(axis=0)
            return np.asarray(rows[best_reference, np.arange(len(output))])

        return statistics

    def score(self, totals: Statistics) -> Scores:
        totals = np.asarray(totals)
        return np.asarray(100 * divide(totals[..., self.column], totals[..., 3]))

    def details(self, totals: Statistics) -> dict[str, float]:
        means = 100 * divide(totals[:3], totals[3])
        return dict(zip(_MEASURES, means.tolist(), strict=True))

    def _index_ngrams(self, references: References) -> _Matcher:
        order = int(self.kind)
        vocabulary = Vocabulary([rouge_words(side, self.options) for side in references])
        index = NgramIndex(vocabulary.references, order)
        in_reference = ngram_totals(index.lengths, order)[..., -1]

        def match(output: Sequence[str]) -> _UnitCounts:
            tokens = vocabulary.tokens(rouge_words(output, self.options))
            in_output = ngram_totals(tokens.lengths, order)[..., -1]
            return _UnitCounts(index.matches(tokens)[..., -1], in_reference, in_output)

        return match

    def _index_subsequences(self, references: References) -> _Matcher:
        references = list(map(self._with_sentence_breaks, references))
        vocabulary = Vocabulary([self._words_by_line(side) for side in references])
        sides = list(map(self._lines, references, vocabulary.references))
        indexed = [[Subsequences(lines) for lines in side] for side in sides]
        in_reference = np.array([_count_words(side) for side in sides])

        def match(output: Sequence[str]) -> _UnitCounts:
            output = self._with_sentence_breaks(output)
            segments = self._lines(output, vocabulary.tokens(self._words_by_line(output)))
            matches = [list(map(Subsequences.union, side, segments)) for side in indexed]
            return _UnitCounts(np.array(matches), in_reference, _count_words(segments))

        return match

    def _with_sentence_breaks(self, segments: Sequence[str]) -> Sequence[str]:
        """Return the segments with each sentence on a line of its own, if the options ask so."""
        if not self.splits_sentences:
            return segments
        language = sentence_language(self.options.lang)
        return [with_sentences_as_lines(text, language) for text in segments]

    def _words_by_line(self, segments: Sequence[str]) -> Words:
        """Return the words of each line of the segments. To ROUGE-L, a segment is one line."""
        lines = segments if self.kind == "L" else "\n".join(segments).split("\n")
        return rouge_words(lines, self.options)

    def _lines(self, segments: Sequence[str], tokens: Tokens) -> list[list[list[int]]]:
        """Return each segment as lines of word numbers."""
        ids = tokens.ids.tolist()
        bounds = pairwise(accumulate(tokens.lengths.tolist(), initial=0))
        lines = (ids[start:end] for start, end in bounds)
        if self.kind == "L":
            return [[line] for line in lines]
        return [list(islice(lines, text.count("\n") + 1)) for text in segments]


def _count_words(segments: Sequence[Sequence[Sequence[int]]]) -> Ints:
    return np.array([sum(map(len, lines)) for lines in segments])
