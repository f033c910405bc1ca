"""Measures whose scores were given by the raters of a round on this site."""

from collections.abc import Mapping
from dataclasses import replace

from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.models import Version
from scoring.inference import Method


class ByRound(Outside):
    """It is ranked and published as uploaded scores are. Each submission has a single layer."""

    name = "round"
    remedy = "Open another round"

    def method_for(self, method: Method) -> Method:
        """Resample by document however few there are, as that is how the ratings were given."""
        return replace(method, unit="document")

    def revisions(self, version: Version) -> Mapping[int, str]:
        return dict(self.layers(version.test_set_id).values_list("submission", "digest"))
