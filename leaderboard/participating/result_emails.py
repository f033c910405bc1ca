"""Results by email. Each is written for one reader, with only what that reader may see."""

from collections import Counter

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Now
from django.urls import reverse

from leaderboard.evaluation import kinds
from leaderboard.models import Phase, Submission, Task, Version
from leaderboard.results import status
from leaderboard.rules import access, emails, locks, outbox, phase_names
from scoring.wording import counted

_MOST_AT_ONCE = 50


def send_due() -> None:
    """Queue the emails whose time has come.

    The sweeper calls this, as nothing else happens at the moment that a results date passes.
    """
    for phase in Phase.objects.filter(results_at__lte=Now(), results_announced=False):
        _announce_results(phase)
    unreported = Submission.objects.filter(mail_result=True)
    waiting = unreported.exclude(test_set__in=_awaiting_references(unreported))
    # The entries of one upload have the same sender and the same time of receipt.
    uploads = waiting.order_by("-received_at").values("team", "submitted_by", "received_at")
    for upload in uploads.distinct()[:_MOST_AT_ONCE]:
        _report_upload(list(waiting.filter(**upload).select_related("test_set", "team")))
    outbox.retry_postponed()


def _awaiting_references(submissions: QuerySet[Submission]) -> list[int]:
    """Return the ids of those of their test sets that nothing can rank until references come."""
    later = Version.objects.filter(test_set=OuterRef("test_set"), number__gt=OuterRef("number"))
    latest = Version.objects.filter(~Exists(later), test_set__in=submissions.values("test_set"))
    without_references = latest.filter(reference_count=0)
    return [version.test_set_id for version in without_references if not kinds.ranked(version)]


@transaction.atomic
def _announce_results(phase: Phase) -> None:
    """Tell every participant how their primary entries did. Only one sweeper gets to do so."""
    task = locks.lock(phase.task)  # A change to the phase would otherwise undo our claim.
    unannounced = Phase.objects.filter(pk=phase.pk, results_announced=False)
    claimed = unannounced.update(results_announced=True)
    if not claimed or not settings.HAS_MAIL_SERVER or task.visibility == Task.Visibility.DRAFT:
        return
    for membership in task.memberships.select_related("user"):
        text = f"The results of “{task}”{phase_names.within(phase)} are out."
        if lines := _primary_results(access.PhaseRole(membership.user, phase)):
            text += "\n\n" + "\n".join(lines)
        emails.send([membership.user.email], task, "Results", text, task.get_absolute_url())


def _primary_results(role: access.PhaseRole) -> list[str]:
    lines = []
    for test_set in role.phase.test_sets.all():
        for standing in status.standings(role, test_set, list(role.own_submissions(test_set))):
            if standing.primary:
                official = _in_words(standing.outcomes[0])
                lines.append(f"{test_set}, “{standing.submission}”: {official}")
    return lines


def _report_upload(latest_first: list[Submission]) -> None:
    """Tell the sender how the entries did, once all are settled and if they may still know."""
    if not latest_first:  # Another sweeper has just done so.
        return
    user, task = latest_first[0].submitted_by, latest_first[0].test_set.task
    ids = [submission.pk for submission in latest_first]
    unreported = Submission.objects.filter(pk__in=ids, mail_result=True)
    if user is None or not access.sees_task(user, task):
        unreported.update(mail_result=False)
        return
    role = access.Role(user, task)
    standings: list[status.Standing] = []
    for submission in latest_first:  # The last to be queued is the likeliest to be unsettled.
        standing = status.standing(role, submission)
        if not standing.settled:
            return
        if submission.active and role.owns(submission.team):
            standings.insert(0, standing)
    with transaction.atomic():
        if unreported.update(mail_result=False) and standings:
            _send_results(role, standings)


def _send_results(role: access.Role, standings: list[status.Standing]) -> None:
    first = standings[0].submission
    states = Counter(standing.label.lower() for standing in standings)
    if len(standings) == 1:
        summary, path = standings[0].label.lower(), first.get_absolute_url()
    else:
        summary = ", ".join(f"{state} on {counted(n, 'test set')}" for state, n in states.items())
        path = reverse("task" if role.organizes else "team", args=[role.task.slug])
    paragraphs = []
    for standing in standings:
        heading = f"“{standing.submission}” on {standing.submission.test_set}:"
        paragraphs.append("\n".join([heading, *map(_in_words, standing.outcomes)]))
    emails.send([role.user.email], role.task, f"{first}: {summary}", "\n\n".join(paragraphs), path)


def _in_words(outcome: status.Outcome) -> str:
    metric, place = outcome.measure.label, outcome.place
    if place is None:
        return f"{metric}: {outcome.label.lower()}"
    best, worst = place.rank
    rank = f"{best} to {worst}" if worst > best else str(best)
    return f"{metric} {place.score:.{outcome.decimals}f}, rank {rank} of {outcome.systems}"
