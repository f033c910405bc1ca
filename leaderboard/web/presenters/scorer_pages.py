"""The organizers' pages on live metrics: who scores, who waits, and what has failed."""

from dataclasses import dataclass

from leaderboard.evaluation.kinds.live import Live
from leaderboard.models import LiveMetric, Submission, Task, TestSet
from leaderboard.organizing.live import changes, enrolling
from leaderboard.organizing.live.claims import Workload
from leaderboard.results import scorer_news
from leaderboard.web.presenters.elements import Tag


@dataclass(frozen=True)
class ScorerLine:
    machine: str
    is_running: bool
    last_seen: str


@dataclass(frozen=True)
class UnscoredLine:
    entry: Submission
    is_being_scored: bool = False
    error: str = ""


@dataclass(frozen=True)
class LiveMetricState:
    metric: LiveMetric
    tags: list[Tag]
    reads: str
    test_sets: list[TestSet]  # that have it
    taken_off: list[TestSet]
    is_official: bool  # in all of its test sets
    scorers: list[ScorerLine]
    waiting: list[UnscoredLine]
    failed: list[UnscoredLine]

    @property
    def is_working(self) -> bool:
        return bool(self.waiting) and any(scorer.is_running for scorer in self.scorers)


def states(task: Task) -> list[LiveMetricState]:
    metrics = list(task.live_metrics.all())
    test_sets = _test_sets(task) if metrics else []
    return [_state(metric, test_sets) for metric in metrics]


def state(metric: LiveMetric) -> LiveMetricState:
    return _state(metric, _test_sets(metric.task))


def _test_sets(task: Task) -> list[TestSet]:
    return list(TestSet.all_in(task).prefetch_related("versions"))


def _state(metric: LiveMetric, test_sets: list[TestSet]) -> LiveMetricState:
    with_it = [test_set for test_set in test_sets if Live.measure_in(test_set.version, metric)]
    official = [test_set.version.measures[0].name == metric.name for test_set in with_it]
    tags = [Tag("removed", "failed")] if metric.removed else []
    if any(official):
        tags.append(Tag("official" if all(official) else "official in some test sets", "open"))
    workload = Workload.of(metric, [test_set for test_set in with_it if not test_set.hidden])
    leased = set(workload.leases.values_list("submission", flat=True))
    errors = dict(workload.failures.values_list("submission", "error"))
    unscored = workload.unscored.select_related("team", "test_set__task").reverse()
    lines = [
        UnscoredLine(entry, entry.pk in leased, errors.get(entry.pk, ""))
        for entry in unscored.defer(
            "warnings", "test_set__meta", "test_set__origin", "test_set__example"
        )
    ]
    return LiveMetricState(
        metric=metric,
        tags=tags,
        reads=enrolling.what_it_reads(metric),
        test_sets=with_it,
        taken_off=changes.taken_off_from(metric),
        is_official=all(official),
        scorers=_scorer_lines(metric),
        waiting=[line for line in lines if not line.error],
        failed=[line for line in lines if line.error],
    )


def _scorer_lines(metric: LiveMetric) -> list[ScorerLine]:
    """Return the scorers that are running, and the last to stop on each other machine."""
    scorers = list(metric.scorers.all())
    listed = {scorer.machine for scorer in scorers if scorer.is_present}
    lines = []
    for scorer in scorers:
        if scorer.is_present or scorer.machine not in listed:
            listed.add(scorer.machine)
            last_seen = scorer_news.how_long_ago(scorer)
            lines.append(ScorerLine(scorer.machine, scorer.is_present, last_seen))
    return lines
