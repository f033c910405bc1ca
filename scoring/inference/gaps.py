"""Choosing the segments on which systems have ratings, where not every system has all."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from scoring.inference.entries import Entry, ScoredTestSet
from scoring.inference.field import Field, check_domains, line_up
from scoring.inference.method import Method
from scoring.inference.wording import TOO_FEW_TO_BOOTSTRAP
from scoring.metrics.mean import has_score

Mask = NDArray[np.bool_]


def rated(entry: Entry) -> Mask:
    """Return, for each segment, whether the system has a rating for it."""
    return has_score(entry.statistics)


def has_gaps(test_set: ScoredTestSet) -> bool:
    return not all(rated(entry).all() for entry in test_set.entries)


def without_unrated(test_set: ScoredTestSet, method: Method) -> ScoredTestSet:
    """Return the test set less the systems and the segments without any rating that counts."""
    check_domains(test_set.domains, test_set.entries)
    test_set = test_set.under(method)
    counted = test_set.domain_map.counted if test_set.domain_map else True
    entries = [entry for entry in test_set.entries if (rated(entry) & counted).any()]
    if not entries:
        return replace(test_set, entries=[])
    return _only(test_set, entries, np.any([rated(entry) for entry in entries], axis=0) & counted)


def on_shared_segments(whole: Field, entries: Sequence[Entry]) -> Field:
    """Line up these entries on the segments on which all of them were rated."""
    shared = np.all([rated(entry) for entry in entries], axis=0)
    field = line_up([_only(whole.test_sets[0], entries, shared)], whole.method)
    if field.sources[0].units.count < TOO_FEW_TO_BOOTSTRAP and field.method.test != "wilcoxon":
        return field.by_randomization()
    return field.with_sound_test()


def _only(test_set: ScoredTestSet, entries: Sequence[Entry], mask: Mask) -> ScoredTestSet:
    return replace(
        test_set,
        entries=[replace(entry, statistics=entry.statistics[mask]) for entry in entries],
        documents=list(compress(test_set.documents, mask)) if test_set.documents else None,
        domains=test_set.domain_map.only(mask) if test_set.domain_map else None,
    )
