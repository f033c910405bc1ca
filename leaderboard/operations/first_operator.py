"""The first start: how someone becomes the first organizer without a default password."""

from django.conf import settings
from django.db import DatabaseError, transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from leaderboard.models import User


def is_open() -> bool:
    """Return whether the site still has no operator."""
    return not User.objects.filter(is_superuser=True).exists()


def token() -> str:
    """Return the secret of the link. It derives from the secret key, so nothing is stored."""
    return salted_hmac("first organizer", "", algorithm="sha256").hexdigest()[:32]


def accepts(given: str) -> bool:
    return constant_time_compare(given, token()) and is_open()


@transaction.atomic
def claim(user: User, given: str) -> bool:
    """Make `user` the site's operator, if it has none yet."""
    User.objects.select_for_update().order_by(
        "pk"
    ).first()  # This lets one claim through at a time.
    if not accepts(given):
        return False
    User.objects.filter(pk=user.pk).update(is_superuser=True, is_staff=True, is_organizer=True)
    return True


def start_notes(address: str) -> list[str]:
    """Return what the person who starts the server at `address` has to know."""
    notes = []
    try:
        if is_open():
            link = (settings.SITE_URL or address) + reverse("setup", args=[token()])
            notes.append(f"To become the first organizer, open this link and sign up:\n  {link}")
    except DatabaseError:
        notes.append("The database is not ready. Run: python manage.py migrate")
    if settings.REDIS_URL:
        notes.append(
            "REDIS_URL is set, so this process scores nothing. With the same environment, run:\n"
            "  celery -A leaderboard worker"
        )
    return notes
