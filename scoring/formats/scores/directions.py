"""Noticing scores that are probably ranked the wrong way round."""

import re
from collections.abc import Iterable

from scoring.formats.common.messages import shown
from scoring.formats.scores.model import ScoreTable

_PENALTY = re.compile(r"(?i)(?<![a-z])(metric[ _-]?x|mqm|h?ter|wer|cer|errors?|penalty)(?![a-z])")
# Such a model predicts MQM on a scale where higher is better.
_OTHER_SCALE = re.compile(r"(?i)comet|bleurt|unite")


def doubt_about_direction(name: str, tables: Iterable[ScoreTable], higher_is_better: bool) -> str:
    """Return a warning if the name says that a metric counts errors, and more of them win."""
    if not _PENALTY.search(name) or _OTHER_SCALE.search(name):
        return ""
    total = sum(float(table[:, 0].sum()) for table in tables)
    if total > 0 and higher_is_better:
        return f"{shown(name, 60)} usually counts errors, but its highest scores are ranked first."
    if total < 0 and not higher_is_better:
        return f"{shown(name, 60)} seems to be negated, but its lowest scores are ranked first."
    return ""
