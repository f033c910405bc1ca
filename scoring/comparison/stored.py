"""A comparison that is worked out once, to be stored and shown many times."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np

from scoring.comparison import blocks
from scoring.comparison.blocks import BlockForm
from scoring.comparison.compared import ComparedPair, Setting
from scoring.comparison.ngrams import Advantages, Ngram, NgramTally
from scoring.comparison.report import Comparison
from scoring.comparison.slices import Estimate, Slice
from scoring.comparison.tokens import Phrase
from scoring.inference.field import Floats
from scoring.metrics import Metric

# All of a comparison but its blocks and its segments' leads, as JSON. It holds no system's name.
Summary = dict[str, Any]
# This takes a block's number, and the block in each of its forms.
KeepBlock = Callable[[int, Mapping[BlockForm, bytes]], None]
ReadBlocks = Callable[[BlockForm, Sequence[int]], Iterator[bytes]]


def summarize_scores(comparison: Comparison) -> Summary:
    """Return the part of the summary that rests on no output's text."""
    return {
        "has_sources": comparison.setting.has_sources,
        "has_references": comparison.setting.has_references,
        "whole": _slice_as_json(comparison.whole) if comparison.whole else None,
        "by_domain": list(map(_slice_as_json, comparison.by_domain)),
        "by_length": list(map(_slice_as_json, comparison.by_length)),
    }


def summarize_text(comparison: Comparison, keep: KeepBlock) -> Summary:
    """Hand one block after the other to `keep`, and return the rest of the summary."""
    tally = NgramTally()
    for number in comparison.block_numbers:
        segments = comparison.segments_of_block(number)
        forms = {
            form: blocks.write_block(form, segments, comparison.tokenization) for form in BlockForm
        }
        tally.add(blocks.read_sides(forms[BlockForm.TOKENS]))
        keep(number, forms)
    return {
        "bounds": comparison.bounds,
        "about_tokens": comparison.about_tokens,
        "ngrams": [
            [[ngram.phrase.spaced, ngram.own, ngram.other] for ngram in ahead]
            for ahead in tally.advantages()
        ],
    }


class StoredComparison(ComparedPair):
    """A comparison that is read back from its summary and its blocks.

    If the summary is of the scores alone, it cannot be asked for n-grams or segments.
    """

    def __init__(
        self,
        metric: Metric,
        names: tuple[str, str],
        languages: tuple[str, str],
        summary: Summary,
        leads: Floats,
        read: ReadBlocks,
    ) -> None:
        has_texts = summary["has_sources"], summary["has_references"]
        super().__init__(metric, Setting(*names, *has_texts, *languages))
        self._summary = summary
        self._leads = leads
        self._read = read

    @cached_property
    def whole(self) -> Slice | None:
        return _slice_from_json(self._summary["whole"]) if self._summary["whole"] else None

    @cached_property
    def by_domain(self) -> list[Slice]:
        return list(map(_slice_from_json, self._summary["by_domain"]))

    @cached_property
    def by_length(self) -> list[Slice]:
        return list(map(_slice_from_json, self._summary["by_length"]))

    @cached_property
    def ngrams(self) -> Advantages:
        ahead_in_a, ahead_in_b = (
            [Ngram(Phrase.of(spaced), own, other) for spaced, own, other in ahead]
            for ahead in self._summary["ngrams"]
        )
        return ahead_in_a, ahead_in_b

    @property
    def leads(self) -> Floats:
        return self._leads

    @cached_property
    def bounds(self) -> list[int]:
        return list(self._summary["bounds"])

    @property
    def about_tokens(self) -> str:
        """Return what held where the n-grams were counted, which may have other tokenizers."""
        return str(self._summary["about_tokens"])

    def blocks(self, form: BlockForm, numbers: Sequence[int]) -> Iterator[bytes]:
        return self._read(form, numbers)


def _slice_as_json(part: Slice) -> dict[str, Any]:
    return asdict(part) | {"leads": part.leads.tolist()}


def _slice_from_json(stored: Mapping[str, Any]) -> Slice:
    a, b, lead = (Estimate(**stored[name]) for name in ("a", "b", "lead"))
    return Slice(stored["label"], stored["segments"], a, b, lead, np.array(stored["leads"]))
