"""Moving entries from one of a team's systems to another. The caller holds the locks."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from leaderboard.evaluation import rankings
from leaderboard.models import Phase, Submission, System, Team, TestSet
from leaderboard.models.names import fold_name
from leaderboard.participating import systems
from leaderboard.participating.editing import details
from leaderboard.rules import audit, entries, schedule
from leaderboard.rules.access import Role


def namesake(system: System, name: str) -> System | None:
    """Return the team's other system of this name. One without entries is deleted instead."""
    others = system.team.systems.filter(folded_name=fold_name(name)).exclude(pk=system.pk)
    others.filter(submissions=None).delete()
    return others.first()


def move(role: Role, entry: Submission, target: System, at: datetime) -> None:
    """Make one entry part of another system."""
    with _keeping_primaries(entry.team, _closed_phases(role, entry.team, at)):
        _hand_over([entry], target)
    event = f"Moved entry no. {entry.pk} from “{entry.system}” to {systems.described(target)}."
    audit.record(role.user, entry.test_set, event)


def merge(role: Role, source: System, target: System, at: datetime) -> None:
    """Give all of the source's entries to the target, and delete the source.

    The target gains the answers that it lacks, and is primary where the source was in its track.
    """
    team, primary_in = source.team, set(source.primary_in.all())
    in_same_track = {
        phase
        for phase in primary_in
        if systems.competing_track(source, phase) == systems.competing_track(target, phase)
    }
    closed = _closed_phases(role, team, at)
    audit.record(role.user, role.task, f"Merged {systems.described(source)} into “{target}”.")
    with _keeping_primaries(team, closed | (primary_in - in_same_track)):
        _hand_over(list(source.submissions.all()), target)
        source.answers.exclude(question__in=target.answers.values("question")).update(system=target)
        target.primary_in.add(*in_same_track)
        source.delete()
    for phase in primary_in:
        rankings.request_all(phase)


def _hand_over(entered: Sequence[Submission], target: System) -> None:
    rows = Submission.objects.filter(pk__in=[entry.pk for entry in entered])
    rows.update(system=target)
    rows.filter(description="").update(description=target.description)
    details.rank_again(entered)


def _closed_phases(role: Role, team: Team, at: datetime) -> set[Phase]:
    """Return the phases in which the team's official entries are fixed, whoever is asking."""
    return {
        phase
        for phase in role.task.phases.all()
        if schedule.revealed(phase, at)
        or schedule.why_closed(phase, team, at)
        or role.why_unregistered
    }


@contextmanager
def _keeping_primaries(team: Team, phases: Collection[Phase]) -> Iterator[None]:
    """Choose again each of the team's primary entries in these phases that the block displaces."""
    entered = TestSet.objects.filter(phase__in=phases, pk__in=team.submissions.values("test_set"))
    test_sets = list(entered.select_related("phase").prefetch_related("versions"))

    def primaries() -> set[int]:
        return {
            entry_id
            for test_set in test_sets
            for entry_id in entries.primaries(
                test_set, entries.rankable(test_set).filter(team=team)
            )
        }

    before = primaries()
    yield
    for entry in team.submissions.filter(pk__in=before - primaries()):
        entries.forget_choice(entry)
        entry.chosen = True
        entry.save(update_fields=["chosen"])
