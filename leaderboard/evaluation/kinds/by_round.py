"""Measures whose scores were given by the raters of a round on this site."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from leaderboard.evaluation import versions
from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.evaluation.kinds.base import StatisticsById
from leaderboard.evaluation.kinds.kept_raters import about_a_round
from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, Part, Round, Version
from scoring.errors import InputError
from scoring.inference import Entry, Method
from scoring.metrics import MetricOptions
from scoring.metrics.base import References
from scoring.metrics.mean import has_score
from scoring.rating.significance import fewest_units, round_method
from scoring.wording import counted

# The library's warning that starts so takes the rated segments for the whole test set.
_FEW_UNITS = "The test set has only"


class ByRound(Outside):
    """It is ranked and published as uploaded scores are. Each submission has a single layer."""

    name = "round"
    remedy = "Open another round"
    power_needs = "two systems with different ratings on ten or more of the same segments."
    is_rated_here = True

    def method_in(self, version: Version, usual: Method) -> Method:
        """Ask for documents only if there are ids, or each ranking would warn that they lack."""
        own = round_method(usual)
        return own if versions.documents(version) else replace(own, unit=usual.unit)

    def revisions(self, version: Version) -> Mapping[int, str]:
        return dict(self.layers(version.test_set_id).values_list("submission", "digest"))

    def renewed(self, references: References, options: MetricOptions) -> Measure:
        """Refuse a deleted round, which an old version keeps if it had no other metric."""
        if not Round.objects.filter(pk=Round.id_in(self.measure.scores_key)).exists():
            raise InputError(f"The round of rating behind {self.measure.label} has been deleted.")
        return self.measure

    def change_note(self) -> str:
        return f"Changed the name of {self.measure.label}."

    def statistics(
        self, scored_part: ScoredPart, only: Collection[int] | None = None
    ) -> StatisticsById:
        """Give a tie-break none on the public part. Who is in it tells who leads on the rest."""
        if self.measure.breaks_tie and scored_part.part == Part.PUBLIC:
            return {}
        return super().statistics(scored_part, only)

    def rank(
        self, scored_part: ScoredPart, systems: Sequence[Entry], method: Method
    ) -> BoardRanking:
        """Rank as for uploaded scores, and say what the ratings are."""
        ranking = super().rank(scored_part, systems, method)
        warnings = [
            _about_its_size(ranking) if warning.startswith(_FEW_UNITS) else warning
            for warning in ranking.warnings
        ]
        warnings += about_a_round(ranking, systems)
        return replace(ranking, warnings=warnings, about_round=self._about(scored_part, systems))

    def _about(self, scored_part: ScoredPart, systems: Sequence[Entry]) -> str:
        is_rated = np.zeros(scored_part.size, bool)
        for system in systems:
            is_rated |= has_score(system.statistics)
        text = counted(int(is_rated.sum()), "segment")
        if scored_part.documents:
            documents = set(compress(scored_part.documents, is_rated))
            text += f" of {counted(len(documents), 'document')}"
        ratings = f"blind human ratings from 0 to 100 on {text}"
        raters = counted(self.measure.raters, "rater")
        if not self.measure.breaks_tie:
            return f"{ratings}, from a round with {raters}"
        return (
            f"{ratings} that no earlier round used, from a tie-break with {raters} among only the "
            "systems that were tied for first"
        )


def _about_its_size(ranking: BoardRanking) -> str:
    """Warn of a small round. Its test holds the error rate, so only the intervals are in doubt."""
    only = f"The round has only {counted(ranking.units, ranking.method.unit)}"
    if ranking.units < fewest_units(ranking.method.alpha):
        return f"{only}, which is too few for any difference to be significant."
    return f"{only}, so its intervals are rough."
