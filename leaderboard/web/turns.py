"""Has the requests for one address take turns at work that needs much memory for a moment.

Python runs one thread at a time anyway, so together they end no later.
"""

import threading

from django.http import HttpRequest

from leaderboard.config.lru import KeyLocks

_locks = KeyLocks()


def of(request: HttpRequest) -> threading.Lock:
    return _locks.of(request.path)
