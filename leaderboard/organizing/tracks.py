"""Giving a track another name. Its entries and systems keep it, so no ranking changes."""

from django.core.exceptions import ValidationError
from django.db import transaction

from leaderboard.evaluation import rankings
from leaderboard.models import Submission, System, Task, User
from leaderboard.models.validators import validate_tracks
from leaderboard.rules import audit, emails, locks


@transaction.atomic
def rename(user: User, task: Task, old: str, new: str) -> bool:
    """Rename the track, and return False if it has that name already."""
    task = locks.lock_whole(task)
    if new in task.tracks and (old == new or old not in task.tracks):
        return False
    if old not in task.tracks:
        raise ValidationError({"old": f"This task has no track “{old}”."})
    task.tracks = [new if track == old else track for track in task.tracks]
    try:
        validate_tracks(task.tracks)
    except ValidationError as error:
        raise ValidationError({"new": error.messages}) from None
    task.save(update_fields=["tracks"])
    entered = Submission.objects.filter(team__task=task, track=old)
    members = task.memberships.filter(team__in=entered.values("team"))
    addresses = list(members.values_list("user__email", flat=True))
    entered.update(track=new)
    System.objects.filter(team__task=task, track=old).update(track=new)
    audit.record(user, task, f"Renamed the track “{old}” to “{new}”.")
    text = f"The track “{old}” is now called “{new}”. Your entries stay in it."
    emails.send(addresses, task, "A track has a new name", text, task.get_absolute_url())
    rankings.request_all(task)
    return True
