"""Reading the scores that a command gave for one entry."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from leaderboard.cli.scorer.engines import ScoringFailedError
from scoring.errors import InputError
from scoring.formats import File, Limits
from scoring.formats.scores import ScoreSet, SegmentLayout, describe_dropped, read_scores
from scoring.wording import counted, listed

_MOST_QUOTED = 80


def read_segment_scores(path: Path, label: str, segments: int) -> list[float]:
    """Return one score for each segment, from a file that messages call `label`."""
    file = replace(File.from_path(path), name=label)
    try:
        found = _only_set(read_scores([file], limits=Limits.from_environment()).sets, label)
        placed = found.place(SegmentLayout(segments))
    except InputError as error:
        # A file that names no system stands for one of its own name.
        cause = str(error).replace(f" for “{label}”", "")
        raise ScoringFailedError(f"{cause}{_how_it_begins(path)}") from None
    [table] = placed.tables.values()
    totals, counts = table.T
    if len(missing := np.flatnonzero(counts == 0)):
        raise ScoringFailedError(
            f"{label} lacks {counted(len(missing), 'score')} of {segments:,}, first for line "
            f"{missing[0] + 1:,} of its input. {describe_dropped(found.dropped)}".rstrip()
        )
    scores: list[float] = (totals / counts).tolist()
    return scores


def _how_it_begins(path: Path) -> str:
    """Quote the first line, as the usual mistake is a message among the numbers."""
    with path.open(encoding="utf-8", errors="replace") as file:
        first = file.readline(_MOST_QUOTED).strip()
    return f" Its first line is “{first}”." if first else ""


def _only_set(sets: list[ScoreSet], label: str) -> ScoreSet:
    names = [one.metric for one in sets] if len(sets) > 1 else list(sets[0].systems)
    if len(names) > 1:
        raise InputError(f"{label} has several lists of scores, for {listed(names)}. Give one.")
    return sets[0]
