"""Results by email. Each is written for one reader, with only what that reader may see."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now

from leaderboard.jobs import queue
from leaderboard.models import Job, Mail, Submission, Task, Version
from leaderboard.results import status
from leaderboard.rules import access, emails

RETRY_AFTER = timedelta(minutes=10)


def send_due() -> None:
    """For the sweeper, as nothing else happens at the moment that a results date passes."""
    for task in Task.objects.filter(results_at__lte=Now(), results_announced=False):
        _announce(task)
    scorable = Version.objects.filter(reference_count__gt=0).values("test_set")
    for submission in Submission.objects.filter(mail_result=True, test_set__in=scorable)[:50]:
        _report(submission)
    ended = Job.objects.filter(kind=Job.Kind.MAIL).exclude(state__in=Job.UNFINISHED)
    stuck = ended.filter(requested_at__lt=Now() - RETRY_AFTER)
    if settings.HAS_MAIL_SERVER and stuck.exists() and Mail.objects.exists():
        queue.request(Job.Kind.MAIL, emails.OUTBOX)


@transaction.atomic
def _announce(task: Task) -> None:
    claimed = Task.objects.filter(pk=task.pk, results_announced=False).update(
        results_announced=True
    )
    if not claimed or not settings.HAS_MAIL_SERVER or task.visibility == Task.Visibility.DRAFT:
        return
    for membership in task.memberships.select_related("user"):
        role = access.Role(membership.user, task)
        lines = [
            f"{test_set}, “{standing.submission}”: {_outcome(standing.outcomes[0])}"
            for test_set in task.test_sets.all()
            for standing in status.standings(role, test_set, list(role.own_submissions(test_set)))
            if standing.primary
        ]
        text = "\n".join([f"The results of “{task}” are out.", *(["", *lines] if lines else [])])
        emails.send([membership.user.email], task, "Results", text, task.get_absolute_url())


def _report(submission: Submission) -> None:
    user, task = submission.submitted_by, submission.test_set.task
    row = Submission.objects.filter(pk=submission.pk, mail_result=True)
    if user is None or not access.tasks(user).filter(pk=task.pk).exists():
        row.update(mail_result=False)
        return
    role = access.Role(user, task)
    standing = status.standing(role, submission)
    if not standing.settled:
        return
    with transaction.atomic():
        if row.update(mail_result=False) and submission.active and role.owns(submission.team):
            lines = [f"“{submission}” on {submission.test_set}:", *map(_outcome, standing.outcomes)]
            subject = f"{submission}: {standing.label.lower()}"
            emails.send(
                [user.email], task, subject, "\n".join(lines), submission.get_absolute_url()
            )


def _outcome(outcome: status.Outcome) -> str:
    if not (place := outcome.place):
        return f"{outcome.measure.label}: {status.LABELS[outcome.state].lower()}"
    best, worst = place["rank"]
    rank = f"{best} to {worst}" if worst > best else best
    return f"{outcome.measure.label} {place['score']:.2f}, rank {rank} of {outcome.systems}"
