"""Baselines that take no model: the source copied, and the consensus of the primary outputs."""

from django.db import transaction

from leaderboard.evaluation import rankings, versions
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Job, Submission, TestSet, User
from leaderboard.participating import new_entries, teams
from leaderboard.rules import audit, entries, locks, schedule
from scoring import formats
from scoring.decoding import mbr
from scoring.errors import InputError
from scoring.metrics import get_metric

COPY = "Source copied"
CONSENSUS = "Consensus"
SIMILARITY = "rouge1"
FEWEST_VOTES = 3  # Of two outputs, each is as like the other, so neither could win.


@transaction.atomic
def add_copy(user: User, test_set: TestSet) -> Submission:
    """Enter the unchanged source as a baseline."""
    if not test_set.version.has_source_text:
        raise InputError("The test set has no source text to copy.")
    locks.lock(test_set)
    if entries.active(test_set).filter(team__of_organizers=True, name=COPY).exists():
        raise InputError(f"There is a baseline “{COPY}” already.")
    audit.record(user, test_set, "Added the copied source as a baseline.")
    entry = Submission(name=COPY, description="The source, unchanged.", submitted_by=user)
    entry.after_results = schedule.is_standing(test_set.phase)
    return _enter(test_set, entry, versions.handed_out(test_set).sources or [])


@transaction.atomic
def request_consensus(user: User, test_set: TestSet) -> None:
    _votes(test_set)  # If there are too few, the organizer learns it now.
    locks.lock(test_set)
    job = queue.find(Job.Kind.CONSENSUS, test_set.pk)
    if job and job.state == Job.State.WAITING:
        return
    audit.record(user, test_set, "Asked for the consensus of the primary outputs.")
    queue.request(Job.Kind.CONSENSUS, test_set.pk)


def make_consensus(test_set_id: int, progress: Progress) -> Store:
    """Enter the consensus as a baseline, in the place of an earlier one."""
    test_set = TestSet.objects.get(pk=test_set_id)
    outputs = [entry.output.segments for entry in _votes(test_set)]
    pools = list(zip(*outputs, strict=True))
    metric = get_metric(SIMILARITY, test_set.version.options)
    winners = mbr(pools, metric, progress=progress)
    segments = [pool[winner] for pool, winner in zip(pools, winners, strict=True)]
    description = (
        f"Derived from {len(outputs)} primary outputs: for each segment, the one with the highest "
        f"mean {metric.label} against the others."
    )

    def store() -> None:
        test_set.submissions.filter(derived=True).update(withdrawn=True)
        entry = Submission(name=CONSENSUS, description=description, derived=True)
        _enter(test_set, entry, segments)
        rankings.request(test_set)

    return store


def _votes(test_set: TestSet) -> list[Submission]:
    """Return the entries that the consensus is made from, and refuse if there are too few."""
    sources = versions.handed_out(test_set).sources
    scored = [entry for entry in entries.official(test_set) if not entry.rated_only]
    votes = [entry for entry in scored if not _is_the_copy(entry, sources)]
    if len(votes) < FEWEST_VOTES:
        raise InputError(
            f"A consensus needs {FEWEST_VOTES} primary outputs, and there are {len(votes)}."
        )
    return votes


def _is_the_copy(entry: Submission, sources: list[str] | None) -> bool:
    """Return whether it is the copied source, under whatever name it has now."""
    return entry.team.of_organizers and (entry.name == COPY or entry.output.segments == sources)


def _enter(test_set: TestSet, entry: Submission, segments: list[str]) -> Submission:
    entry.test_set = test_set
    entry.team = teams.of_organizers(test_set.task)
    return new_entries.enter_text(entry, formats.SystemOutput(entry.name, segments, []))
