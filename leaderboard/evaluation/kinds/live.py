"""Measures whose scores come from `deadheat scorer`, entry by entry, such as COMET on a GPU."""

from collections.abc import Collection, Mapping

from leaderboard.evaluation import arrays, live_texts
from leaderboard.evaluation.backlogs import Backlog
from leaderboard.evaluation.kinds.base import StatisticsById
from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import LiveMetric, LiveScores, Measure, Submission, Version
from scoring.metrics import MetricOptions
from scoring.metrics.base import References


class Live(Outside):
    """Its scores are ranked and published as uploaded ones are, but each rests on a version."""

    name = "live"
    remedy = "Add a reference"  # If a scorer is all that is lacking, its backlog says so.
    power_needs = "two systems with different scores. Run its scorer on some baselines."

    @classmethod
    def measure_of(cls, metric: LiveMetric) -> Measure:
        """Return the measure that the metric has now in each of its test sets."""
        better = "higher" if metric.higher_is_better else "lower"
        fields = f"better:{better}|references:{metric.references}|run:{metric.run}"
        return Measure(
            name=metric.name,
            label=metric.label,
            signature=f"{metric.name}|live|{fields}",
            higher_is_better=metric.higher_is_better,
            slow=False,
            kind=cls.name,
            reads_reference=metric.references != LiveMetric.ReferencesRead.NONE,
            reads_one_reference=metric.references == LiveMetric.ReferencesRead.ONE,
            reads_source=metric.reads_source,
            scores_key=metric.scores_key,
        )

    @classmethod
    def measure_in(cls, version: Version, metric: LiveMetric) -> Measure | None:
        """Return the version's measure of this metric, if it has one."""
        live = (measure for measure in version.measures if measure.kind == cls.name)
        return next((measure for measure in live if measure.name == metric.name), None)

    def renewed(self, references: References, options: MetricOptions) -> Measure:
        """Take up the current run, or going back to a version would mix two models' scores."""
        metric = LiveMetric.objects.get(pk=LiveMetric.id_in(self.measure.scores_key))
        is_over = metric.run > LiveMetric.run_in(self.measure.scores_key)
        return self.measure_of(metric) if is_over else self.measure

    def change_note(self) -> str:
        return f"Changed how {self.measure.label} is scored or shown."

    def can_rank(self, version: Version) -> bool:
        return version.reference_count > 0 or not self.measure.reads_reference

    def is_for(self, entry: Submission) -> bool:
        return not entry.rated_only

    def backlog(self, version: Version) -> Backlog | None:
        return Backlog.of(version, self.measure) if self.can_rank(version) else None

    def statistics(
        self, scored_part: ScoredPart, only: Collection[int] | None = None
    ) -> StatisticsById:
        if scored_part.size == 0:
            return {}
        row_ids = self._row_ids(scored_part.version)
        wanted = [pk for entry_id, pk in row_ids.items() if only is None or entry_id in only]
        rows = LiveScores.objects.filter(pk__in=wanted).values_list("submission", "npy")
        positions = scored_part.positions
        return {entry_id: arrays.unpack(npy)[positions] for entry_id, npy in rows.iterator(20)}

    def revisions(self, version: Version) -> Mapping[int, str]:
        return {entry_id: str(pk) for entry_id, pk in self._row_ids(version).items()}

    def _row_ids(self, version: Version) -> dict[int, int]:
        """Return the id of each submission's scores. Of several that hold, the first stay."""
        done = LiveScores.objects.filter(
            key=self.measure.scores_key,
            version__in=live_texts.serving(version, self.measure),
            step=LiveScores.Step.DONE,
        )
        return dict(done.order_by("-finished_at").values_list("submission", "pk"))
