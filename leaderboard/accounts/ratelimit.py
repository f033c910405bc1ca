"""Limits on how often one person may do something, shared by all web processes."""

import math
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from leaderboard.models import RateWindow


class TooOftenError(Exception):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"That is too many requests. Try again in {seconds} seconds.")
        self.seconds = seconds


def spend(action: str, who: object, amount: int = 1) -> None:
    """Count uses of an action in `settings.RATE_LIMITS`, or refuse them."""
    most, seconds = settings.RATE_LIMITS[action]
    now = timezone.now()
    fresh = {"count": 0, "ends_at": now + timedelta(seconds=seconds)}
    with transaction.atomic():
        windows = RateWindow.objects.select_for_update()
        window, _ = windows.get_or_create(key=f"{action}:{who}", defaults=fresh)
        if window.ends_at <= now:
            window = RateWindow(pk=window.pk, key=window.key, **fresh)
        if window.count + amount > most:
            raise TooOftenError(math.ceil((window.ends_at - now).total_seconds()))
        window.count += amount
        window.save()


def forget_expired() -> None:
    """Delete the counts that have run out, so that those of passing visitors do not pile up."""
    RateWindow.objects.filter(ends_at__lte=timezone.now()).delete()
