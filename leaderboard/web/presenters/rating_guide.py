"""What a rater is told about a round: its languages, its instructions and its scale."""

from dataclasses import dataclass

from leaderboard.config.language_codes import name_of, pair_in_words
from leaderboard.models import Round


@dataclass(frozen=True)
class ScaleAnchor:
    """What a score stands for. The label has to fit under a quarter of a slider on a phone."""

    score: int
    label: str
    meaning: str


_FOR_TRANSLATIONS = (
    ScaleAnchor(0, "Meaning lost", "It says next to nothing of what the source says."),
    ScaleAnchor(33, "Partly right", "Some meaning comes through, but much is wrong or missing."),
    ScaleAnchor(66, "Mostly right", "The meaning comes through, with a few slips or odd wording."),
    ScaleAnchor(100, "Flawless", "It says just what the source says, and reads well."),
)
_GENERAL = (
    ScaleAnchor(0, "Very poor", "It fails altogether."),
    ScaleAnchor(33, "Weak", "Its faults outweigh what it does well."),
    ScaleAnchor(66, "Good", "It does well, with a few faults."),
    ScaleAnchor(100, "Excellent", "You would change nothing."),
)


@dataclass(frozen=True)
class RatingGuide:
    """It leaves out the names of the round and the test set, which could name systems."""

    round: Round

    @property
    def languages(self) -> str:
        test_set = self.round.test_set
        return pair_in_words(test_set.source_lang, test_set.target_lang)

    @property
    def has_named_criteria(self) -> bool:
        return any(criterion.name for criterion in self.round.criteria)

    @property
    def is_of_translations(self) -> bool:
        source, target = self.round.test_set.source_lang, self.round.test_set.target_lang
        return bool(source) and name_of(source) != name_of(target)

    @property
    def anchors(self) -> tuple[ScaleAnchor, ...]:
        if self.is_of_translations and not self.has_named_criteria:
            return _FOR_TRANSLATIONS
        return _GENERAL
