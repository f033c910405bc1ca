"""Is this test set big enough? A worker estimates that from the systems scored so far."""

from dataclasses import asdict, dataclass, replace

from leaderboard.evaluation import kinds
from leaderboard.evaluation.board_ranking import fingerprint
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Job, Part, TestSet
from leaderboard.rules import entries, splits
from scoring.inference import Entry, Power


@dataclass(frozen=True)
class PowerReport:
    """What `TestSet.power` holds."""

    basis: str  # a fingerprint of the rankings that it was made from
    estimate: Power | None = None  # None while there are too few scored systems
    label: str = ""  # of the metric
    systems: int = 0
    part: str = ""  # in words
    signature: str = ""  # of the metric; early releases stored none
    is_partly_rated: bool = False  # The estimate is for the segments that two systems share.


def latest(test_set: TestSet) -> PowerReport | None:
    """Return the last report if it is in the official metric. It may lack the latest entries."""
    stored = test_set.power
    if not stored or stored.get("signature") != test_set.version.measures[0].signature:
        return None
    estimate = Power(**stored["estimate"]) if stored.get("estimate") else None
    return replace(PowerReport(**stored), estimate=estimate)


def why_no_estimate(test_set: TestSet) -> str:
    """Return why the official metric allows no estimate yet, whatever the systems, or nothing."""
    version = test_set.version
    official = version.measures[0]
    kind = kinds.kind_of(official)
    start = f"There is no estimate in {official.label}, the official metric,"
    if not kind.can_rank(version):
        return f"{start} as nothing can be scored yet. {kind.remedy} first."
    if official.signature != test_set.shown_version.measures[0].signature:
        return f"{start} until the ranking of version {version.number} is ready."
    return ""


def refresh(test_set: TestSet) -> Job | None:
    """Ask for a new report if the rankings have changed since the last, and return its job."""
    if why_no_estimate(test_set):
        return None
    job = queue.find(Job.Kind.POWER, test_set.pk)
    report = latest(test_set)
    if report and report.basis == _basis(test_set):
        return None
    if job is None or job.state == Job.State.DONE:
        queue.request(Job.Kind.POWER, test_set.pk)
    return queue.find(Job.Kind.POWER, test_set.pk)


def estimate(test_set_id: int, progress: Progress) -> Store:
    """Estimate the gap that the official metric detects on the final part."""
    report = _report(TestSet.objects.get(pk=test_set_id))
    return lambda: TestSet.objects.filter(pk=test_set_id).update(power=asdict(report))


def _report(test_set: TestSet) -> PowerReport:
    version = test_set.shown_version
    basis = _basis(test_set)
    scored_part = ScoredPart.of(version, splits.final_part(test_set.phase))
    official = version.measures[0]
    kind = kinds.kind_of(official)
    report = PowerReport(basis, label=official.label, signature=official.signature)
    if not kind.can_rank(version) or scored_part.size == 0:
        return report
    statistics = kind.statistics(scored_part)
    systems = [
        Entry(str(entry.pk), entry.name, statistics[entry.pk])
        for entry in entries.active(test_set).filter(derived=False)
        if kind.is_for(entry) and entry.pk in statistics
    ]
    power = kind.power_function()(
        kind.metric_among(scored_part, [int(system.id) for system in systems]),
        systems,
        documents=scored_part.documents,
        domains=scored_part.domains,
        method=kind.method_in(version, test_set.method),
    )
    return replace(
        report,
        estimate=power,
        systems=len(systems),
        part=Part(scored_part.part).label.lower(),
        is_partly_rated=power is not None and power.segments < scored_part.size,
    )


def _basis(test_set: TestSet) -> str:
    version = test_set.shown_version
    rows = version.rankings.filter(
        segments=splits.final_part(test_set.phase), systems=entries.Filter().key
    )
    return fingerprint(
        version.pk, list(rows.order_by("metric").values_list("segments", "fingerprint"))
    )
