"""Correcting a test set. Each correction makes a new version, as no version ever changes.

The kinds of `Correction` are in `references`, `sources`, `segments` and `metrics`. `applying` turns
one into a version, `preview` says what that would do, and `holding` keeps one while an organizer
looks at it.
"""

from leaderboard.organizing.corrections.applying import prepare_version

__all__ = ["LONGEST_NUMBERS", "LONGEST_REASON", "prepare_version"]

# The most characters in the reason for a correction, and in a list of segment numbers.
LONGEST_REASON = 500
LONGEST_NUMBERS = 20_000
