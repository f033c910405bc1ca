"""Keeping what was made from the database, for as long as all that it read stays the same.

Nobody has to list what a result depends on, or to tell a cache of a change. The queries are
recorded while the result is made, and it is used again only if they still get the same answers.

revision   whether anything at all has been stored since an earlier look
reads      the queries behind one result, and the check of their answers
results    the kept results themselves
"""

from leaderboard.config.reuse.reads import recording, unrecorded
from leaderboard.config.reuse.results import kept, shared

__all__ = ["kept", "recording", "shared", "unrecorded"]
