"""`deadheat scorer`: compute a metric for a site's entries, on any machine.

`options` has the command itself, and `loop` its work. `site` talks to the site. An entry is scored
by an `engines.Engine`, which is a command (`commands`) or a metric of the library (`plugins`).
Either runs in a process group of its own (`groups`). Nothing here imports Django.
"""

from leaderboard.cli.scorer.options import command

__all__ = ["command"]
