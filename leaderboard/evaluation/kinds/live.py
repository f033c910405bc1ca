"""Measures whose scores come from `deadheat scorer`, entry by entry, such as COMET on a GPU."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.db.models import QuerySet
from numpy.typing import NDArray

from leaderboard.evaluation import arrays, live_texts
from leaderboard.evaluation.backlogs import Backlog
from leaderboard.evaluation.kinds.outside import Outside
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
        return not self._lacks_a_reference(version)

    def is_for(self, entry: Submission) -> bool:
        return not entry.rated_only

    def backlog(self, version: Version) -> Backlog | None:
        return Backlog.of(version, self.measure) if self.can_rank(version) else None

    def tables_in(
        self, version: Version, only: Collection[int] | None = None
    ) -> Iterator[tuple[int, NDArray[Any]]]:
        row_ids = dict(self._done(version).values_list("submission", "pk"))
        wanted = [pk for entry_id, pk in row_ids.items() if only is None or entry_id in only]
        rows = LiveScores.objects.filter(pk__in=wanted).values_list("submission", "npy")
        return ((entry_id, arrays.unpack(npy)) for entry_id, npy in rows.iterator(20))

    def revisions(self, version: Version) -> Mapping[int, str]:
        """Name the time too, as other scores can get the same id after a restore."""
        rows = self._done(version).values_list("submission", "pk", "finished_at")
        return {entry_id: f"{pk} {finished_at}" for entry_id, pk, finished_at in rows}

    def _done(self, version: Version) -> QuerySet[LiveScores]:
        """Return the scores that hold. A submission's earliest come last, and so stay in a dict."""
        done = LiveScores.objects.filter(
            key=self.measure.scores_key,
            version__in=live_texts.serving(version, self.measure),
            step=LiveScores.Step.DONE,
        )
        return done.order_by("-finished_at")
