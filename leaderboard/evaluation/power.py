"""Is this test set big enough? A worker estimates it from the systems scored so far."""

from dataclasses import asdict

import numpy as np

from leaderboard.evaluation import rankings, statistics
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Job, Part, TestSet
from leaderboard.rules import entries, splits
from scoring import plots
from scoring.inference import Entry, Power, estimate_power


def refresh(test_set: TestSet) -> Job | None:
    """Ask for a new estimate if the ranking has changed since the last. Return the job, if open."""
    job = queue.find(Job.Kind.POWER, test_set.pk)
    if (test_set.power or {}).get("basis") == _basis(test_set):
        return None
    if job is None or job.state == Job.State.DONE:
        queue.request(Job.Kind.POWER, test_set.pk)
    return queue.find(Job.Kind.POWER, test_set.pk)


def latest(test_set: TestSet) -> Power | None:
    fields = (test_set.power or {}).get("estimate")
    return Power(**fields) if fields else None


def estimate(test_set_id: int, progress: Progress) -> Store:
    test_set = TestSet.objects.get(pk=test_set_id)
    task, version = test_set.task, test_set.shown_version
    result: dict[str, object] = {"basis": _basis(test_set)}
    scored_part = ScoredPart(version, splits.final_part(task), task.public_percent)
    if (measures := statistics.computed(version)) and scored_part.mask.any():
        scored = scored_part.statistics(measures[0])
        systems = [
            Entry(str(entry.pk), entry.name, scored[entry.pk])
            for entry in entries.active(test_set).filter(derived=False)
            if entry.pk in scored
        ]
        metric = scored_part.metric(measures[0])
        found = estimate_power(
            metric, systems, documents=scored_part.documents, method=test_set.method
        )
        result |= {"estimate": found and asdict(found), "label": metric.label}
        result |= {"systems": len(systems), "part": Part(scored_part.part).label.lower()}
    return lambda: TestSet.objects.filter(pk=test_set_id).update(power=result)


def chart(power: Power, label: str) -> plots.Figure:
    sizes = np.geomspace(max(power.segments / 10, 1), power.segments * 30, 40).round().tolist()
    gaps = [power.gap_at(int(size)) for size in sizes]
    low, high = (
        [gap * edge / power.gap for gap in gaps] for edge in (power.gap_low, power.gap_high)
    )
    title = "Smallest gap detected with 80% power"
    svg = plots.line_chart(
        title,
        sizes,
        gaps,
        x_label="Segments",
        y_label=f"Gap in {label}",
        band=(low, high),
        point=(power.segments, power.gap, "this test set"),
        log_x=True,
    )
    return plots.Figure(title, "The band holds four in five pairs of neighbouring systems.", svg)


def _basis(test_set: TestSet) -> str:
    version = test_set.shown_version
    rows = version.rankings.filter(segments=splits.final_part(test_set.task), systems="all")
    inputs = rows.order_by("metric").values_list("segments", "fingerprint")
    return rankings.fingerprint(version.pk, list(inputs))
