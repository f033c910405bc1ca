"""Settings that spare the tests' processes work that no test looks at.

Python runs this first in each process that a test starts, as tests/settings.py arranges, and
tests/conftest.py imports it.
"""

import gc
import sys
import threading


def reserve_stack(function):
    """Give the calls that this function makes half a megabyte of stack in one piece.

    CPython 3.11 takes its stack from the system in pieces of 16 kB, and gives each back at once.
    Django's deep calls cross their edges so often that this takes a seventh of a request's time.
    """
    function.__code__ = function.__code__.replace(co_stacksize=70_000)


reserve_stack(threading.Thread.run)

# By default, a tenth of the time goes to looking for garbage.
gc.set_threshold(50_000, 50, 100)

if "serve" in sys.orig_argv:
    from django.contrib.auth.hashers import PBKDF2PasswordHasher

    # A million iterations take a second. A stored hash names its own number, and still needs that.
    PBKDF2PasswordHasher.iterations = 1000
