"""Finding the segments of score files among a test set's."""

from collections.abc import Mapping

from django.conf import settings

from leaderboard.evaluation import versions
from leaderboard.models import Version
from scoring.errors import InputError
from scoring.formats.scores import PlacedScores, ScoreSet, SegmentLayout, UnclearNumberingError

# A score for one segment takes a row for each, so a small file could fill the memory. An upload
# may take as many rows as this many systems have on the largest test set.
MOST_FULL_SYSTEMS = 50


class Placer:
    """It notes what stands in the way of each set, so that a preview can still show the others."""

    def __init__(self, first_segments: Mapping[str, int]) -> None:
        self._first_segments = first_segments
        self._rows = 0
        self.faults: list[str] = []
        # These say, by language pair, why the number of the first segment cannot be told.
        self.doubts: dict[str, str] = {}

    def place(self, score_set: ScoreSet, layout: SegmentLayout) -> PlacedScores | None:
        self._rows += len(score_set.systems) * layout.size
        if self._rows > (most := MOST_FULL_SYSTEMS * settings.LIMITS.segments):
            self.faults.append(
                f"The systems times the metrics times the segments may come to {most:,} in one "
                "upload. Send the files in several, or check that their columns are named rightly."
            )
            return None
        try:
            return score_set.place(layout, self._first_segments.get(score_set.lang_pair))
        except UnclearNumberingError as error:
            self.doubts.setdefault(score_set.lang_pair, error.doubt)
        except InputError as error:
            self.faults.append(str(error))
        return None


def layout_of(version: Version) -> SegmentLayout:
    """Return all of the version's segments, also those that it has dropped from scoring."""
    test_set, columns = version.test_set, version.columns("document", "domain")
    handed_out = versions.handed_out(test_set)
    documents = columns.get("document") or handed_out.documents
    return SegmentLayout(test_set.segment_count, handed_out.ids, documents, columns.get("domain"))
