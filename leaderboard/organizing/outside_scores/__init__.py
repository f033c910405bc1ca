"""Per-segment scores that organizers bring, such as COMET or human ratings, as metrics.

Files are read once (`reading`). With an organizer's `answers` they make a `plan`, which a page
shows while the files are kept (`holding`), and which `storing` applies. `undoing` takes an upload
back, and `measures` corrects what is said about a metric.
"""

from leaderboard.organizing.outside_scores.naming import LONGEST_LABEL, metric_name, uploaded
from leaderboard.organizing.outside_scores.sending import upload

__all__ = ["LONGEST_LABEL", "metric_name", "upload", "uploaded"]
