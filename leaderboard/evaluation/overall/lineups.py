"""Which test sets count in a table, and who is ranked in it. Nothing here resamples."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from leaderboard.evaluation import kinds
from leaderboard.evaluation.rated_only import ranks_rated_entries
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, TestSet, Version
from scoring.inference.overall import NO_ENTRIES, NO_REFERENCES, NO_SEGMENTS, UncountedTestSet

NO_SCORES = "no scores by this metric"


@dataclass(frozen=True)
class EnteredTestSet:
    """A part of a test set that is meant to count, with the entries that a table takes from it."""

    scored_part: ScoredPart
    entry_ids: Mapping[str, int]  # by contender
    # These entries are only rated. It may name those of other test sets too.
    rated_only: frozenset[int] = field(default=frozenset(), kw_only=True)

    @property
    def has_none_to_score(self) -> bool:
        return self.rated_only.issuperset(self.entry_ids.values())

    def meant_for(self, measure: Measure) -> list[int]:
        """Return the ids of the entries that are meant to have the measure's scores."""
        left_out = frozenset() if ranks_rated_entries(measure) else self.rated_only
        return [id_ for id_ in self.entry_ids.values() if id_ not in left_out]

    @property
    def test_set(self) -> TestSet:
        return self.scored_part.version.test_set


@dataclass(frozen=True)
class Leg(EnteredTestSet):
    """A test set that counts by one measure, with those of its entries that have that score."""

    measure: Measure

    @property
    def signature(self) -> str:
        return kinds.kind_of(self.measure).signature_in(self.scored_part.version)


@dataclass(frozen=True)
class Lineup:
    """All that one table is computed from."""

    legs: list[Leg]
    not_counted: list[UncountedTestSet]
    names: dict[str, str]  # by contender, of all who have a score in any leg
    missing_counts_as_worst: bool

    @property
    def measure(self) -> Measure:
        return self.legs[0].measure

    @cached_property
    def ranked(self) -> dict[str, str]:
        """Return the names of those who get a mean, by contender. The others are left out."""
        return {
            contender: name
            for contender, name in self.names.items()
            if self.missing_counts_as_worst or all(contender in leg.entry_ids for leg in self.legs)
        }


# This returns the ids of those entries of the test set that have a score by the measure.
FindScored = Callable[[EnteredTestSet, Measure], Container[int]]


def common_measures(versions: Sequence[Version]) -> list[str]:
    """Return the names of the metrics that all versions have, in the order of the first.

    A metric is left out if the versions disagree on whether higher is better, or if the site
    computes it for some and others have scores from outside under its name, as can be with WER.
    So is a tie-break, as each has other systems, which its test set's results have chosen.
    """
    offered = [
        [
            (measure.name, measure.higher_is_better, kinds.kind_of(measure).has_scoring_job)
            for measure in version.measures
            if not measure.breaks_tie
        ]
        for version in versions
    ]
    first = offered[0] if offered else []
    return [metric[0] for metric in first if all(metric in own for own in offered)]


def metrics_of(test_sets: Sequence[EnteredTestSet]) -> list[str]:
    """Return the metrics that get a table. A test set that cannot count has no say in them."""
    if len(test_sets) < 2:
        return []
    able = [one for one in test_sets if one.entry_ids and kinds.ranked(one.scored_part.version)]
    of_all = common_measures([one.scored_part.version for one in able])
    scored = [one.scored_part.version for one in able if not one.has_none_to_score]
    if not scored:
        return of_all
    # A test set whose entries are all only rated has a say only in the metrics that rank those.
    for_rated = {one.name for one in scored[0].measures if ranks_rated_entries(one)}
    return [name for name in common_measures(scored) if name in of_all or name not in for_rated]


def line_ups(
    test_sets: Sequence[EnteredTestSet], names: Mapping[str, str], missing_counts_as_worst: bool
) -> list[Lineup]:
    """Return a lineup for each metric by which any of these entries has a score.

    `names` go by contender. They order equal scores, and the tables carry them.
    """
    found = (
        line_up(test_sets, metric, names, missing_counts_as_worst, _with_statistics)
        for metric in metrics_of(test_sets)
    )
    return [lineup for lineup in found if lineup]


def line_up(
    test_sets: Sequence[EnteredTestSet],
    metric: str,
    names: Mapping[str, str],
    missing_counts_as_worst: bool,
    find_scored: FindScored,
) -> Lineup | None:
    """Return the lineup for one of `metrics_of`, or None if no test set counts by it."""
    legs, not_counted = [], []
    for entered in test_sets:
        leg_or_reason = _leg_or_reason(entered, metric, find_scored)
        if isinstance(leg_or_reason, Leg):
            legs.append(leg_or_reason)
        else:
            test_set = entered.test_set
            not_counted.append(UncountedTestSet(test_set.slug, test_set.title, leg_or_reason))
    scored = {contender for leg in legs for contender in leg.entry_ids}
    present = {contender: name for contender, name in names.items() if contender in scored}
    return Lineup(legs, not_counted, present, missing_counts_as_worst) if legs else None


def _leg_or_reason(entered: EnteredTestSet, metric: str, find_scored: FindScored) -> Leg | str:
    """Return the test set's leg, or else why it cannot count."""
    if not entered.entry_ids:
        return NO_ENTRIES
    scored_part = entered.scored_part
    measure = next((one for one in kinds.ranked(scored_part.version) if one.name == metric), None)
    if measure is None:
        return NO_ENTRIES if entered.has_none_to_score else NO_REFERENCES
    if not entered.meant_for(measure):
        return NO_ENTRIES
    if scored_part.size == 0:
        return NO_SEGMENTS
    scored = find_scored(entered, measure)
    entry_ids = {contender: id_ for contender, id_ in entered.entry_ids.items() if id_ in scored}
    return Leg(scored_part, entry_ids, measure) if entry_ids else NO_SCORES


def _with_statistics(entered: EnteredTestSet, measure: Measure) -> Container[int]:
    only = entered.meant_for(measure)
    return kinds.kind_of(measure).statistics(entered.scored_part, only=only)
