"""What the site tells people by email. Without a mail server, the pages say it all the same."""

import hashlib
from collections.abc import Iterable

from django.conf import settings
from django.db import transaction
from django.urls import reverse

from leaderboard.accounts import ratelimit
from leaderboard.models import Phase, Publication, Task, Team, User
from leaderboard.rules import access, outbox, phase_names


def send(recipients: Iterable[str], task: Task, subject: str, text: str, path: str) -> None:
    """Queue a message that ends with a link to `path`."""
    if not settings.HAS_MAIL_SERVER:
        return
    one_line_subject = " ".join(f"[{task}] {subject}".split())
    outbox.add(recipients, one_line_subject, f"{text}\n\n{settings.SITE_URL}{path}\n")


def is_first_time(user: User, *content: object) -> bool:
    """Note that this person sends such a message, and return False if they just have."""
    digest = hashlib.sha256(repr((user.pk, content)).encode()).hexdigest()
    try:
        ratelimit.spend("same_message", digest)
    except ratelimit.TooOftenError:
        return False
    return True


@transaction.atomic
def invite(user: User, recipients: list[str], task: Task, team: Team | None = None) -> bool:
    """Send the link of the team, or else of the task. Return False if they have just got it."""
    if not is_first_time(user, (team or task).invitation, sorted(recipients)):
        return False
    ratelimit.spend("invitation", user.pk, len(recipients))
    if team:
        text = f"{user} invites you to join the team “{team}” in “{task}”."
        path = reverse("join", args=[team.invitation])
    else:
        text = f"{user} invites you to take part in “{task}”."
        path = reverse("invitation", args=[task.invitation])
    send(recipients, task, "An invitation", text, path)
    return True


def made_organizer(user: User, task: Task) -> None:
    path = reverse("manage", args=[task.slug])
    send([user.email], task, "You are an organizer", f"You now organize “{task}”.", path)


def awaits_approval(team: Team) -> None:
    task = team.task
    organizers = task.organizers.values_list("email", flat=True)
    path = reverse("manage-teams", args=[task.slug])
    send(organizers, task, "A team awaits approval", f"The team “{team}” has registered.", path)


def decided(team: Team, *, has_entries: bool) -> None:
    text = f"The organizers have {team.state} “{team}”."
    if has_entries and team.state == Team.Approval.DECLINED:
        text += " Its entries are left out of the rankings."
    tell_team(team, f"Registration {team.state}", f"{text}\n\n{team.declined_for}".strip())


def added(user: User, team: Team, news: str) -> None:
    """Tell someone whom the organizers have put into a team, and what is left for them to do."""
    task, sentences = team.task, [news]
    if task.visibility == Task.Visibility.DRAFT:
        sentences.append("The task is still a draft, so the link below does not work yet.")
    if task.terms:
        sentences.append("To take part, accept the task's terms on your team's page.")
    if task.anonymity == Task.Anonymity.OPTIONAL and team.anonymous:
        sentences.append("The team is set to keep its entries anonymous until the results date.")
    path = reverse("team", args=[task.slug])
    send([user.email], task, "You are in a team", " ".join(sentences), path)


def extended(team: Team, phase: Phase, until: str) -> None:
    text = f"The team “{team}” may submit{phase_names.within(phase)} until {until}."
    tell_team(team, "Your deadline is extended", text)


def extension_changed(team: Team, phase: Phase, until: str) -> None:
    text = f"The extension of “{team}”{phase_names.within(phase)} now ends on {until}."
    tell_team(team, "Your extension has changed", text)


def extension_taken_back(team: Team, phase: Phase, deadline: str) -> None:
    text = f"The organizers have taken back the extension of “{team}”{phase_names.within(phase)}."
    if deadline:
        text += f" Its deadline is the same as everyone's, {deadline}."
    tell_team(team, "Your extension is taken back", text)


def findings_published(publication: Publication) -> None:
    task = publication.task
    participants = task.memberships.values_list("user__email", flat=True)
    text = (
        f"The official rankings of “{task}”{phase_names.within(publication.phase)} are published."
    )
    send(participants, task, "Findings", text, publication.get_absolute_url())


def tell_outsider(user: User, task: Task, subject: str, text: str) -> None:
    """Write to someone who is in no team now, and who may no longer see the task."""
    path = task.get_absolute_url() if access.sees_task(user, task) else reverse("home")
    send([user.email], task, subject, text, path)


def tell_team(team: Team, subject: str, text: str, path: str = "") -> None:
    """Write to the team's members, with a link to `path` or else to the team's page."""
    addresses = team.memberships.values_list("user__email", flat=True)
    send(addresses, team.task, subject, text, path or reverse("team", args=[team.task.slug]))
