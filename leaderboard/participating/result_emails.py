"""Results by email. Each is written for one reader, with only what that reader may see."""

from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now

from leaderboard.models import Phase, Submission, Task, Version
from leaderboard.results import status
from leaderboard.rules import access, emails, outbox, phase_names

_MOST_AT_ONCE = 50


def send_due() -> None:
    """Queue the emails whose time has come.

    The sweeper calls this, as nothing else happens at the moment that a results date passes.
    """
    for phase in Phase.objects.filter(results_at__lte=Now(), results_announced=False):
        _announce_results(phase)
    with_references = Version.objects.filter(reference_count__gt=0).values("test_set")
    waiting = Submission.objects.filter(mail_result=True, test_set__in=with_references)
    for submission in waiting[:_MOST_AT_ONCE]:
        _report_submission(submission)
    outbox.retry_postponed()


@transaction.atomic
def _announce_results(phase: Phase) -> None:
    """Tell every participant how their primary entries did. Only one sweeper gets to do so."""
    task = phase.task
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


def _report_submission(submission: Submission) -> None:
    """Tell the person who submitted how it did, once it is settled and if they may still know."""
    user, task = submission.submitted_by, submission.test_set.task
    unreported = Submission.objects.filter(pk=submission.pk, mail_result=True)
    if user is None or not access.sees_task(user, task):
        unreported.update(mail_result=False)
        return
    role = access.Role(user, task)
    standing = status.standing(role, submission)
    if not standing.settled:
        return
    with transaction.atomic():
        claimed = unreported.update(mail_result=False)
        if claimed and submission.active and role.owns(submission.team):
            subject = f"{submission}: {standing.label.lower()}"
            lines = [f"“{submission}” on {submission.test_set}:"]
            lines += [_in_words(outcome) for outcome in standing.outcomes]
            text = "\n".join(lines)
            emails.send([user.email], task, subject, text, submission.get_absolute_url())


def _in_words(outcome: status.Outcome) -> str:
    metric, place = outcome.measure.label, outcome.place
    if place is None:
        return f"{metric}: {outcome.label.lower()}"
    best, worst = place.rank
    rank = f"{best} to {worst}" if worst > best else str(best)
    return f"{metric} {place.score:.{outcome.decimals}f}, rank {rank} of {outcome.systems}"
