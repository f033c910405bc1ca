"""What a deletion would take along, what stands in its way, and how it is confirmed."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, QuerySet

from leaderboard.models import (
    Draw,
    HeldUpload,
    Item,
    LiveScores,
    OutsideScores,
    Publication,
    Round,
    Submission,
    Task,
    Team,
    TestSet,
)
from scoring.wording import counted, listed


@dataclass(frozen=True)
class Loss:
    """All that goes with one task or test set."""

    address: str
    items: list[str]  # such as "2 baselines"
    teams: list[Team]  # those that lose entries, or with a task their registration

    def require_confirmation(self, typed: str) -> None:
        """Refuse a deletion that costs teams something, unless the address was typed."""
        if self.teams and typed.strip().lower() != self.address.lower():
            everything = listed(self.items, most=len(self.items))
            raise ValidationError(
                {
                    "confirm": f"Nothing was deleted. This would delete {everything}, for good. "
                    f"If you mean that, give the address “{self.address}”."
                }
            )


def of_test_set(test_set: TestSet) -> Loss:
    entered = test_set.submissions.all()
    teams = list(test_set.task.teams.filter(of_organizers=False, pk__in=entered.values("team")))
    entries = _entries_of_teams(entered)
    items = [
        f"{counted(test_set.segment_count, 'segment')} in "
        f"{counted(test_set.versions.count(), 'version')}",
        entries and f"{entries} of {counted(len(teams), 'team')}",
        _baselines(entered),
        *_what_others_scored(entered),
        _rounds(test_set.rounds.all()),
        _if_any(test_set.overlap_checks.count(), "overlap check"),
        "the sample that was drawn for it"
        if Draw.objects.filter(test_set=test_set).exists()
        else "",
    ]
    return Loss(test_set.slug, list(filter(None, items)), teams)


def of_task(task: Task) -> Loss:
    entered = Submission.objects.filter(test_set__task=task)
    teams = list(task.teams.filter(of_organizers=False))
    held = HeldUpload.objects.filter(task=task)
    unconfirmed = sum(
        one.count() for one in (task.drafts, task.bulk_drafts, task.held_scores, held)
    )
    items = [
        _if_any(TestSet.objects.filter(task=task).count(), "test set"),
        _if_any(len(teams), "team"),
        _entries_of_teams(entered),
        _baselines(entered),
        *_what_others_scored(entered),
        _rounds(Round.objects.filter(test_set__task=task)),
        _if_any(task.live_metrics.filter(removed=False).count(), "live metric"),
        _if_any(task.scorer_tokens.count(), "scorer token"),
        _if_any(task.corpora.count(), "corpus", "corpora"),
        _if_any(unconfirmed, "unconfirmed upload"),
        _if_any(task.questions.count(), "question"),
        "the task's settings and log",
    ]
    return Loss(task.slug, list(filter(None, items)), teams)


def findings_with(test_set: TestSet) -> list[Publication]:
    """Return the findings that rank the test set, whatever address it had then."""
    version_ids = set(test_set.versions.values_list("pk", flat=True))
    return [
        publication
        for publication in test_set.task.publications.defer("results").order_by("number")
        if any(planned.version in version_ids for planned in publication.plan.test_sets)
    ]


def why_test_set_stays(test_set: TestSet) -> str:
    if not findings_with(test_set):
        return ""
    return (
        "This test set is in published findings, which never change, so it cannot be deleted. "
        "It can be hidden."
    )


def why_task_stays(task: Task) -> str:
    if not task.publications.exists():
        return ""
    return (
        "This task has published findings, which never change, so it cannot be deleted. "
        "It can be archived."
    )


def _entries_of_teams(entered: QuerySet[Submission]) -> str:
    return _if_any(entered.filter(team__of_organizers=False).count(), "entry", "entries")


def _baselines(entered: QuerySet[Submission]) -> str:
    return _if_any(entered.filter(team__of_organizers=True, rated_only=False).count(), "baseline")


def _what_others_scored(entered: QuerySet[Submission]) -> list[str]:
    """Return phrases for what came from raters and scorers, which the site cannot make again."""
    rated = entered.filter(rated_only=True).count()
    layers = OutsideScores.objects.exclude(signature__startswith=Round.KEY_PREFIX)
    uploaded = entered.filter(Exists(layers.filter(submission=OuterRef("pk")))).count()
    live = entered.filter(live_scores__step=LiveScores.Step.DONE).values("pk").distinct().count()
    return [
        _if_any(rated, "entry that is only rated", "entries that are only rated"),
        f"the outside scores of {_if_any(uploaded, 'entry', 'entries')}" if uploaded else "",
        f"the live scores of {_if_any(live, 'entry', 'entries')}" if live else "",
    ]


def _rounds(rounds: QuerySet[Round]) -> str:
    if not (how_many := _if_any(rounds.count(), "round")):
        return ""
    return f"{how_many} of human rating with {counted(ratings_in(rounds), 'rating')}"


def ratings_in(rounds: QuerySet[Round]) -> int:
    """Return how many outputs raters have scored in these rounds, whether or not they count."""
    items = Item.objects.filter(assignment__passage__round__in=rounds)
    return items.exclude(answered_at=None).count()


def _if_any(count: int, noun: str, plural: str = "") -> str:
    """Return a phrase such as "2 teams", or nothing if there are none."""
    if count > 1 and plural:
        return f"{count:,} {plural}"
    return counted(count, noun) if count else ""
