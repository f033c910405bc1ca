"""What the site tells people by email. Without a mail server, the pages say it all the same."""

from collections.abc import Iterable

from django.conf import settings
from django.urls import reverse

from leaderboard.accounts import ratelimit
from leaderboard.models import Phase, Publication, Submission, Task, Team, User
from leaderboard.rules import outbox, phase_names


def send(recipients: Iterable[str], task: Task, subject: str, text: str, path: str) -> None:
    """Queue a message that ends with a link to `path`."""
    if not settings.HAS_MAIL_SERVER:
        return
    one_line_subject = " ".join(f"[{task}] {subject}".split())
    outbox.add(recipients, one_line_subject, f"{text}\n\n{settings.SITE_URL}{path}\n")


def invite(user: User, recipients: list[str], task: Task, team: Team | None = None) -> None:
    """Send the invitation link of the team, or else of the task."""
    ratelimit.spend("invitation", user.pk, len(recipients))
    if team:
        text = f"{user} invites you to join the team “{team}” in “{task}”."
        path = reverse("join", args=[team.invitation])
    else:
        text = f"{user} invites you to take part in “{task}”."
        path = reverse("invitation", args=[task.invitation])
    send(recipients, task, "An invitation", text, path)


def made_organizer(user: User, task: Task) -> None:
    path = reverse("manage", args=[task.slug])
    send([user.email], task, "You are an organizer", f"You now organize “{task}”.", path)


def awaits_approval(team: Team) -> None:
    task = team.task
    organizers = task.organizers.values_list("email", flat=True)
    path = reverse("manage-teams", args=[task.slug])
    send(organizers, task, "A team awaits approval", f"The team “{team}” has registered.", path)


def decided(team: Team) -> None:
    _tell_team(team, f"Registration {team.state}", f"The organizers have {team.state} “{team}”.")


def extended(team: Team, phase: Phase, until: str) -> None:
    text = f"The team “{team}” may submit{phase_names.within(phase)} until {until}."
    _tell_team(team, "Your deadline is extended", text)


def disqualified(submission: Submission) -> None:
    reason = submission.disqualified_for
    what = "disqualified" if reason else "reinstated"
    text = f"The organizers have {what} “{submission}”.\n\n{reason}".strip()
    team, path = submission.team, submission.get_absolute_url()
    send(_addresses(team), team.task, f"An entry is {what}", text, path)


def findings_published(publication: Publication) -> None:
    task = publication.task
    participants = task.memberships.values_list("user__email", flat=True)
    text = (
        f"The official rankings of “{task}”{phase_names.within(publication.phase)} are published."
    )
    send(participants, task, "Findings", text, publication.get_absolute_url())


def _tell_team(team: Team, subject: str, text: str) -> None:
    send(_addresses(team), team.task, subject, text, reverse("team", args=[team.task.slug]))


def _addresses(team: Team) -> list[str]:
    return list(team.memberships.values_list("user__email", flat=True))
