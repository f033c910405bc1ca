"""Files of per-segment scores that were made elsewhere, by a model or by people.

`read_scores` gives a `ScoreSet` for each metric and language pair in the files. A set names its
segments as its files do, and `ScoreSet.place` finds those among a test set's.
"""

from scoring.formats.scores.model import (
    DroppedRows,
    PlacedScores,
    SegmentLayout,
    UnclearNumberingError,
    describe_dropped,
)
from scoring.formats.scores.reading import read_scores
from scoring.formats.scores.sets import ScoreFiles, ScoreSet, place_together
from scoring.formats.scores.writing import write_scores

__all__ = [
    "DroppedRows",
    "PlacedScores",
    "ScoreFiles",
    "ScoreSet",
    "SegmentLayout",
    "UnclearNumberingError",
    "describe_dropped",
    "place_together",
    "read_scores",
    "write_scores",
]
