"""What every kind of measure must be able to do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from leaderboard.evaluation.backlogs import Backlog
from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, Submission, Version
from scoring.inference import Entry, Method, Power, Ranking, estimate_power, rank_statistics
from scoring.metrics import Metric, MetricOptions
from scoring.metrics.base import References

# For each submission's id, a table with a row for each segment of a part.
StatisticsById = Mapping[int, NDArray[Any]]
# For each measure's name, the ids of the submissions that it ranks.
IdsByMeasure = Mapping[str, Collection[int]]


class MeasureKind(ABC):
    """One measure, with the behaviour of its kind."""

    name: ClassVar[str]
    # Whether a worker makes its statistics. If not, a submission may stay without any for good.
    has_scoring_job: ClassVar[bool]
    # What the organizers can do if no entry has statistics, as the start of a sentence.
    remedy: ClassVar[str]
    # What an estimate of the detectable gap needs, as the end of a sentence.
    power_needs: ClassVar[str]
    # The sentences that the description of a mean over test sets starts with.
    about_a_mean: ClassVar[tuple[str, ...]] = ()
    # Whether a round of rating gave its scores, so that the raters' answers lie behind them.
    is_rated_here: ClassVar[bool] = False

    def __init__(self, measure: Measure) -> None:
        self.measure = measure

    @abstractmethod
    def metric(self, options: MetricOptions) -> Metric:
        """Return the library's metric that turns the statistics into scores."""

    @abstractmethod
    def renewed(self, references: References, options: MetricOptions) -> Measure:
        """Return the measure for a new version that has these references and options."""

    @abstractmethod
    def change_note(self) -> str:
        """Return a sentence for the note of a version in which the signature has changed."""

    @abstractmethod
    def can_rank(self, version: Version) -> bool:
        """Return whether the version has all that the measure needs."""

    def _lacks_a_reference(self, version: Version) -> bool:
        """Return whether the version has none, though the measure reads one or a text cut to it."""
        needs_one = self.measure.reads_reference or bool(version.resegment)
        return needs_one and version.reference_count == 0

    @abstractmethod
    def statistics(
        self, scored_part: ScoredPart, only: Collection[int] | None = None
    ) -> StatisticsById:
        """Return the statistics of each submission that has some, or `only` of these."""

    @abstractmethod
    def signature_to_publish(self, scored_part: ScoredPart, ranked: IdsByMeasure) -> str:
        """Return the signature that a command prints from the files of findings.

        Those hold only the segments of this part, and only the submissions that are `ranked`.
        """

    def method_in(self, version: Version, usual: Method) -> Method:
        """Return the method that tests this measure, where the test set's own is `usual`."""
        return usual

    def ranking_function(self) -> Callable[..., Ranking]:
        """Return `rank_statistics`, or another function of the library with its arguments."""
        return rank_statistics

    def power_function(self) -> Callable[..., Power | None]:
        """Return `estimate_power`, or another function of the library with its arguments."""
        return estimate_power

    def common_rows(self, tables: Sequence[NDArray[Any]]) -> NDArray[np.bool_] | None:
        """Return which rows hold a score, or None if that differs between the tables."""
        return np.ones(len(tables[0]), bool)

    def may_be_uninstalled(self) -> bool:
        """Return whether the metric can come from a package that the operator may remove."""
        return self.measure.slow  # Plug-ins and the tokenizers of optional packages are all slow.

    def scores_to_publish(self, scored_part: ScoredPart, ids: Collection[int]) -> StatisticsById:
        """Return the statistics of these submissions that the findings must include.

        There are none if anyone can compute them from the findings' other files.
        """
        return {}

    def metric_among(self, scored_part: ScoredPart, ids: Collection[int]) -> Metric:
        """Return the metric as it scores in a ranking of the submissions with these ids.

        Only a measure with parts depends on who is ranked.
        """
        return self.metric(scored_part.version.options)

    def signature_in(self, version: Version) -> str:
        """Return the signature of this version's rankings, with those of any parts."""
        return self.measure.signature

    def is_for(self, entry: Submission) -> bool:
        """Return whether the entry is meant to have this measure's scores."""
        return not entry.rated_only

    def revisions(self, version: Version) -> Mapping[int, str]:
        """Return, by a submission's id, a text that changes whenever its statistics do.

        Statistics that are fixed once they are stored need none.
        """
        return {}

    def backlog(self, version: Version) -> Backlog | None:
        """Return what scorers still owe this version, or None if they owe it nothing ever."""
        return None

    def rank(
        self, scored_part: ScoredPart, systems: Sequence[Entry], method: Method
    ) -> BoardRanking:
        """Rank systems by the statistics that `statistics` gave for the same part."""
        ranking = self.ranking_function()(
            self.metric(scored_part.version.options),
            systems,
            signature=self.measure.signature,
            documents=scored_part.documents,
            domains=scored_part.domains,
            method=self.method_in(scored_part.version, method),
        )
        return BoardRanking.of(ranking, scored_part.size)
