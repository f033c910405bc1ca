"""Correcting the reason that was given for a version. It is public, and no findings hold it."""

from django.db import transaction

from leaderboard.evaluation import new_versions
from leaderboard.models import User, Version
from leaderboard.rules import audit
from scoring.errors import InputError


def what_was_done(version: Version) -> str:
    """Return the part of the version's note that the site wrote."""
    return version.note.removesuffix(version.reason).rstrip()


@transaction.atomic
def change(user: User, version: Version, reason: str) -> bool:
    """Give the version another reason, or none. Return whether that changed anything."""
    if version.number == 1:
        raise InputError("The first version is no correction, so it has no reason.")
    new_versions.lock([version.test_set])
    version.refresh_from_db(fields=["note", "reason"])
    if reason == version.reason:
        return False
    version.note = f"{what_was_done(version)} {reason}".strip()
    version.reason = reason
    version.save(update_fields=["note", "reason"])
    line = f"Changed the reason of version {version.number} to “{reason}”."
    if not reason:
        line = f"Removed the reason of version {version.number}."
    audit.record(user, version.test_set, line)
    return True
