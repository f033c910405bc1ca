"""The scores that files hold, by metric and language pair."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from scoring.formats.common.limits import Limits
from scoring.formats.scores.model import DroppedRows, NumberedScores, PlacedScores, SegmentLayout
from scoring.formats.scores.pairs import LanguagePair
from scoring.formats.scores.placing import place_parts


@dataclass(frozen=True, eq=False)
class ScoreSet:
    """The scores of one metric for one language pair, from any number of files."""

    metric: str  # It is empty if no file names it.
    name_of_files: str  # That of the one file or of the folder, which can stand in for the metric.
    label: str  # What messages call the files.
    languages: LanguagePair
    higher_is_better: bool | None  # It is None if the format does not say.
    by_people: bool
    is_general_table: bool  # Whether no file has the layout of a known tool.
    systems: dict[str, str]  # the file and the line where each first occurs
    dropped: list[DroppedRows]
    readings: list[str]
    warnings: list[str]
    parts: list[NumberedScores] = field(repr=False)
    limits: Limits = field(repr=False)

    @property
    def lang_pair(self) -> str:
        """The language pair as the files spell it, or "" if they name none."""
        return str(self.languages)

    def is_for(self, source_lang: str, target_lang: str) -> bool:
        """Return whether the scores may be for these languages, in whatever codes.

        A language that either side does not state matches any.
        """
        return self.languages.agrees_with(LanguagePair(source_lang, target_lang))

    def place(self, layout: SegmentLayout | None, first_segment: int | None = None) -> PlacedScores:
        """Return the statistics for a test set, or for the segments that have a score.

        `first_segment` is 0 or 1, and answers an `UnclearNumberingError`.
        """
        return place_together([self], layout, first_segment)[0]


@dataclass(frozen=True)
class ScoreFiles:
    sets: list[ScoreSet]
    readings: list[str]  # These are about no set, such as which files were passed over.


def place_together(
    sets: Sequence[ScoreSet], layout: SegmentLayout | None, first_segment: int | None = None
) -> list[PlacedScores]:
    """Place several sets so that all have the same rows, documents and domains."""
    return place_parts([one.parts for one in sets], layout, first_segment, sets[0].limits)
