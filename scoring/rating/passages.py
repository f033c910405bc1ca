"""Drawing the passages that a round of human rating covers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

import numpy as np

from scoring.errors import InputError
from scoring.inference.averaging import obstacle
from scoring.testsets.positions import stride

LONGEST_PASSAGE = 10
# WMT's test sets start with a line that marks them for those who filter training data.
_CANARY_LABEL, _CANARY_TEXT = "canary", "CANARY GUID"
# Passages differ in length, so a few strides are tried for the one nearest to the size. They take
# so many passages more than the mean length calls for, and start so far into their first step.
_MORE_PASSAGES = (0, -1, 1, -2, 2, -3, 3)
_STARTS = (0.5, 0.3, 0.7, 0.1, 0.9)

Positions = list[int]


def draw_passages(
    available: Collection[int],
    size: int,
    *,
    documents: Sequence[str] | None = None,
    domains: Sequence[str] | None = None,
    sources: Sequence[str] | None = None,
    scored: Collection[int] | None = None,
) -> list[Positions]:
    """Return passages that have about `size` of the available segments, or all if they are fewer.

    Segments go by their positions, at which `documents`, `domains` and `sources` describe them.
    A passage is a document, a run of a long one's segments, or a single segment without an id.
    WMT's canary line is never drawn. It is known by its labels, or else by its source.

    Each domain gets the share of the segments that it has among the `scored` ones, as far as it
    has any left. So a later round has the mix of the first. By default those are the available.
    """
    if size < 1:
        raise InputError(f"A round needs at least one segment, not {size}.")
    usable = sorted(set(available) - _canary(documents, domains, sources))
    if not usable:
        return []
    domain_of = defaultdict(str, {} if obstacle(domains) else enumerate(domains or ()))
    by_domain = _passages_by_domain(usable, documents, domain_of)
    left = Counter(domain_of[position] for position in usable)
    weights = Counter(domain_of[position] for position in {*usable, *(scored or ())})
    drawn: list[Positions] = []
    owed = 0.0  # What one domain draws too few or too many is made up for in the next.
    for domain, share in _shares(size, weights, left).items():
        taken = _nearest_stride(by_domain[domain], share + owed)
        owed += share - sum(map(len, taken))
        drawn += taken
    if not drawn:  # The size is less than half a passage.
        of_largest = by_domain[left.most_common(1)[0][0]]
        return [of_largest[len(of_largest) // 2]]
    return sorted(drawn)


def _canary(
    documents: Sequence[str] | None, domains: Sequence[str] | None, sources: Sequence[str] | None
) -> set[int]:
    """Return the position of the canary line, if there is one. It is alone under its label."""
    found = {at for at, source in enumerate(sources or ()) if source.startswith(_CANARY_TEXT)}
    for labels in (documents, domains):
        named = [at for at, label in enumerate(labels or ()) if label.lower() == _CANARY_LABEL]
        if len(named) == 1:
            found.update(named)
    return found


def _passages_by_domain(
    positions: Positions, documents: Sequence[str] | None, domain_of: Mapping[int, str]
) -> dict[str, list[Positions]]:
    """Cut the segments into passages. Those with one id are one document, wherever they lie."""
    by_document = defaultdict(list)
    for position in positions:
        document = documents[position] if documents else ""
        by_document[domain_of[position], document or position].append(position)
    by_domain = defaultdict(list)
    for (domain, _), whole in by_document.items():
        by_domain[domain] += _even_runs(whole)
    return by_domain


def _even_runs(positions: Positions) -> list[Positions]:
    if len(positions) <= LONGEST_PASSAGE:
        return [positions]
    count = -(-len(positions) // LONGEST_PASSAGE)
    starts = [*stride(len(positions), count).tolist(), len(positions)]
    return [positions[start:end] for start, end in pairwise(starts)]


def _shares(size: int, weights: Mapping[str, int], left: Mapping[str, int]) -> dict[str, float]:
    """Share out the size by weight. What a domain has too few segments for goes to the others."""
    shares = dict.fromkeys(left, 0.0)
    unshared, weight = float(size), sum(weights[domain] for domain in left)
    for domain in sorted(left, key=lambda domain: left[domain] / weights[domain]):
        shares[domain] = min(left[domain], unshared * weights[domain] / weight)
        unshared -= shares[domain]
        weight -= weights[domain]
    return shares


def _nearest_stride(passages: list[Positions], size: float) -> list[Positions]:
    """Return passages at even steps, with as nearly `size` segments as the tried strides give."""
    lengths, total = np.array([len(passage) for passage in passages]), len(passages)
    likely = round(size / lengths.mean())
    counts = dict.fromkeys(min(max(likely + more, 0), total) for more in _MORE_PASSAGES)
    strides = [
        stride(total, count, int(start * (total // count))) if count else np.arange(0)
        for count in counts
        for start in _STARTS
    ]
    nearest = min(strides, key=lambda chosen: abs(lengths[chosen].sum() - size))
    return [passages[at] for at in nearest]
