"""Parts of a test set to compare systems on: its domains, and its sources by length."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Slices = dict[str, NDArray[np.bool_]]

MOST_DOMAINS = 12
LENGTH_BINS = 4


def by_domain(domains: Sequence[str]) -> Slices:
    """The largest domains, largest first. Nothing where there is only one."""
    names = np.array(domains, object)
    largest = [name for name, _ in Counter(domains).most_common(MOST_DOMAINS)]
    return {name or "(none)": names == name for name in largest} if len(largest) > 1 else {}


def by_length(texts: Sequence[str]) -> Slices:
    """Bins of about equal size. Characters, unlike words, can be counted in every script."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    shares = np.linspace(0, 1, LENGTH_BINS + 1)[1:]
    tops = np.unique(np.quantile(lengths, shares, method="lower")).tolist()
    if len(tops) < 2:
        return {}
    return {
        f"{below + 1:,}–{top:,}": (lengths > below) & (lengths <= top)
        for below, top in pairwise([int(lengths.min()) - 1, *tops])
    }
