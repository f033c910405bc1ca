"""Which test set the scores of each language pair are for."""

from collections.abc import Sequence
from dataclasses import dataclass

from leaderboard.models import TestSet
from leaderboard.organizing.outside_scores.answers import ScoreAnswers
from scoring.formats.scores import ScoreSet
from scoring.wording import listed


@dataclass(frozen=True)
class PairRoute:
    """The scores of one language pair, or of none that the files name, and where they go."""

    lang_pair: str
    sets: list[ScoreSet]
    fitting: list[TestSet]
    test_set: TestSet | None
    is_plain: bool  # The files leave no doubt about its test set.
    is_answered: bool

    @property
    def in_words(self) -> str:
        return f"the scores for {self.lang_pair}" if self.lang_pair else "the scores"

    @property
    def refusal(self) -> str:
        """Return what is still open about it. Scores that fit no test set are just left out."""
        if self.test_set or self.is_answered or not self.fitting:
            return ""
        slugs = listed([test_set.slug for test_set in self.fitting], "or")
        return f"Choose the test set of {self.in_words}: {slugs}."


def route(
    sets: Sequence[ScoreSet], test_sets: Sequence[TestSet], answers: ScoreAnswers
) -> list[PairRoute]:
    by_pair: dict[str, list[ScoreSet]] = {}
    for score_set in sets:
        by_pair.setdefault(score_set.lang_pair, []).append(score_set)
    return [_route(pair, its_sets, test_sets, answers) for pair, its_sets in by_pair.items()]


def _route(
    pair: str, sets: list[ScoreSet], test_sets: Sequence[TestSet], answers: ScoreAnswers
) -> PairRoute:
    fitting = [
        test_set
        for test_set in test_sets
        if not pair or sets[0].is_for(test_set.source_lang, test_set.target_lang)
    ]
    likely = [test_set for test_set in fitting if test_set.slug == answers.sent_from] or fitting
    is_plain = len(likely) == 1
    chosen = likely[0] if is_plain else None
    is_answered = pair in answers.test_sets
    if is_answered:
        slug = answers.test_sets[pair]
        chosen = next((test_set for test_set in test_sets if test_set.slug == slug), None)
        is_answered = slug is None or chosen is not None  # Its test set may be gone since.
    return PairRoute(pair, sets, fitting, chosen, is_plain, is_answered)
