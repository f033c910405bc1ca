"""Parts of a test set to compare systems on: its domains, and its sources by length."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.inference.field import Floats

Masks = dict[str, NDArray[np.bool_]]  # For the label of each slice, which segments are in it.

MOST_DOMAINS = 12
LENGTH_BINS = 4


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float, replicates: Floats) -> "Estimate":
        low, high = np.quantile(replicates, [0.025, 0.975]).tolist()
        return cls(float(value), low, high)


@dataclass(frozen=True)
class Slice:
    """How the two systems score on some of the segments.

    A lead above 0 favours `a`, also where lower scores are better. `leads` holds the lead in each
    resample.
    """

    label: str
    segments: int
    a: Estimate
    b: Estimate
    lead: Estimate
    leads: Floats


def by_domain(domains: Sequence[str]) -> Masks:
    """Return masks for the largest domains, largest first, or none if there is only one."""
    largest = [name for name, _ in Counter(domains).most_common(MOST_DOMAINS)]
    if len(largest) < 2:
        return {}
    names = np.array(domains, object)
    return {name or "(none)": names == name for name in largest}


def by_length(texts: Sequence[str]) -> Masks:
    """Return masks for ranges of length that hold about equally many texts.

    Lengths are in characters, which, unlike words, can be counted in every script.
    """
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    shares = np.linspace(0, 1, LENGTH_BINS + 1)[1:]
    tops = np.unique(np.quantile(lengths, shares, method="lower")).tolist()
    if len(tops) < 2:
        return {}
    masks = {}
    shortest = int(lengths.min())
    for longest in tops:
        masks[f"{shortest:,}–{longest:,}"] = (lengths >= shortest) & (lengths <= longest)
        shortest = longest + 1
    return masks
