"""A comparison that is worked out once, to be stored and shown many times."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from scoring.comparison import blocks
from scoring.comparison.blocks import BlockForm
from scoring.comparison.compared import ComparedPair, Setting
from scoring.comparison.ngrams import Ngram, NgramTally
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
    """One whose summary is of the scores alone lists no n-gram and no segment."""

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
        self.whole = _slice_from_json(summary["whole"]) if summary["whole"] else None
        self.by_domain = list(map(_slice_from_json, summary["by_domain"]))
        self.by_length = list(map(_slice_from_json, summary["by_length"]))
        ahead_in_a, ahead_in_b = (
            [Ngram(Phrase.of(spaced), own, other) for spaced, own, other in ahead]
            for ahead in summary.get("ngrams", ([], []))
        )
        self.ngrams = ahead_in_a, ahead_in_b
        self.bounds = summary.get("bounds", [0])
        self.leads = leads
        self._about_tokens: str = summary.get("about_tokens", "")
        self._read = read

    @property
    def about_tokens(self) -> str:
        """Return what held where the n-grams were counted, which may have other tokenizers."""
        return self._about_tokens

    def blocks(self, form: BlockForm, numbers: Sequence[int]) -> Iterator[bytes]:
        return self._read(form, numbers)


def _slice_as_json(part: Slice) -> dict[str, Any]:
    return asdict(part) | {"leads": part.leads.tolist()}


def _slice_from_json(stored: Mapping[str, Any]) -> Slice:
    a, b, lead = (Estimate(**stored[name]) for name in ("a", "b", "lead"))
    return Slice(stored["label"], stored["segments"], a, b, lead, np.array(stored["leads"]))
