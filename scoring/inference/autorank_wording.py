"""What a ranking by AutoRank says about its method and its weak spots."""

from collections.abc import Sequence
from typing import NamedTuple

from scoring.inference.autorank_metric import ObservedPart
from scoring.inference.units import MIN_DOCUMENTS, Units
from scoring.metrics.base import Metric
from scoring.wording import counted, listed

DEPENDS_ON_THE_FIELD = (
    "AutoRank depends on who else is in the field: when a system joins or leaves, the others' "
    "values change, and so can their order."
)
# The description of a mean over test sets starts with these sentences.
ABOUT_A_MEAN = (
    "Each test set's AutoRank is that of its own ranking, where the best system gets 1 and the "
    "worst gets the number of systems.",
    DEPENDS_ON_THE_FIELD,
)


class LackingSystem(NamedTuple):
    name: str
    lacks: tuple[str, ...]  # the labels of the parts that have not scored it


class PartWithGaps(NamedTuple):
    label: str
    fewest: int  # the number of units with a score, of the system that has the fewest
    units: Units
    lacks_a_domain: bool  # Scores are averaged by domain, and some system has none in one.


def describe(metrics: Sequence[Metric], gaps: Sequence[PartWithGaps]) -> list[str]:
    """Return the sentences that come before those on the test."""
    sentences = [
        f"AutoRank puts {_all_of([metric.label for metric in metrics])} on a common scale and "
        "averages over the metrics, so that the best system gets 1 and the worst gets the number "
        "of systems.",
        DEPENDS_ON_THE_FIELD,
        "The scale stays the same in every resample, so an interval can reach beyond those ends.",
    ]
    if gaps:
        sentences.append(
            f"Some segments lack a score by {_all_of([part.label for part in gaps])}. A system's "
            "mean is over the scores that it has, and stands in for a resample with none of them."
        )
    return sentences


def about_left_out(left_out: Sequence[LackingSystem]) -> list[str]:
    """Return one warning for all the systems that lack the same metrics."""
    return [f"AutoRank leaves out {names}, which {lack}." for names, lack in _by_gap(left_out)]


def nobody_has_all(left_out: Sequence[LackingSystem]) -> str:
    reasons = "; ".join(f"{names} {lack}" for names, lack in _by_gap(left_out))
    return f"No system has a score by every metric of AutoRank: {reasons}."


def about_the_fit(parts: Sequence[ObservedPart], gaps: Sequence[PartWithGaps]) -> list[str]:
    """Return the reasons to doubt the scale or the intervals. None of them names a system."""
    systems = len(parts[0].scores) if parts else 0
    if systems < 2:
        return []
    warnings = []
    if systems == 2:
        warnings.append(
            "With two systems, AutoRank only counts the metrics that prefer each, by whatever gap."
        )
    if flat := [part.metric.label for part in parts if part.scale.spread == 0]:
        warnings.append(
            f"All systems have the same score by {_all_of(flat)}, which adds nothing to AutoRank."
        )
    if crowded := [part.metric.label for part in parts if part.scale.is_whole_range]:
        warnings.append(
            f"Three quarters of the systems or more share the best score by {_all_of(crowded)}. "
            "AutoRank scales that by the gap to the worst system, not to the 25th percentile."
        )
    warnings += [
        f"A system has scores by {part.label} for only {counted(part.fewest, part.units.kind)} of "
        f"{part.units.count:,}, so its interval and its tests can be too confident."
        for part in gaps
        if part.fewest < min(MIN_DOCUMENTS, part.units.count)
    ]
    warnings += [
        f"A system has no score by {part.label} in some domain, so its mean is over the others."
        for part in gaps
        if part.lacks_a_domain
    ]
    return warnings


def _by_gap(left_out: Sequence[LackingSystem]) -> list[tuple[str, str]]:
    """Return the names of those who lack the same metrics, each with a phrase like "lack TER"."""
    names_by_gap: dict[tuple[str, ...], list[str]] = {}
    for name, lacks in left_out:
        names_by_gap.setdefault(lacks, []).append(name)
    return [
        (_all_of(names), f"{'lacks' if len(names) == 1 else 'lack'} {_all_of(lacks)}")
        for lacks, names in names_by_gap.items()
    ]


def _all_of(items: Sequence[str]) -> str:
    return listed(items, most=len(items))
