"""Made-up raters whose scores vary as those of WMT24's annotators do.

A score starts as a sum of normal effects: the rater's harshness, the difficulty of the document and
of the segment, how the system fares on that document, and a rest. The real score at the same
quantile then takes its place, so scores are whole numbers that crowd below 100 with a long tail.
The effects are sized so that these final scores correlate as the real ones do.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy import special

from tests.benchmarks.wmt24_boards import labels
from tests.benchmarks.wmt24_ratings import latest_scores
from tests.shared import DATA

# The quantiles of the normal distribution at which means over it are taken.
_GRID = special.ndtri((np.arange(1000) + 0.5) / 1000)


@dataclass(frozen=True)
class Ratings:
    """Each array has a value for each rating. All but `scores` are numbers from 0."""

    scores: np.ndarray
    raters: np.ndarray
    systems: np.ndarray
    documents: np.ndarray
    segments: np.ndarray

    def correlations(self):
        """Return how alike two scores are, less their systems' means, by what they share.

        That is only the rater, only the document, only the segment, or else the rater, the system
        and the document at once.
        """
        rater, document, segment = self.raters, self.documents, self.segments
        segment_alone = self._pairs(segment) - self._pairs(segment, rater)
        sums = [
            self._pairs(rater) - self._pairs(rater, document),
            self._pairs(document) - self._pairs(document, rater) - segment_alone,
            segment_alone,
            self._pairs(rater, self.systems, document),
        ]
        return np.array([products / count for products, count in sums])

    @cached_property
    def _standardized(self):
        means = np.bincount(self.systems, self.scores) / np.bincount(self.systems)
        centred = self.scores - means[self.systems]
        return centred / centred.std()

    def _pairs(self, *shared):
        """Return the sum of products over the pairs of scores that share these, and how many."""
        groups = np.unique(shared, axis=1, return_inverse=True)[1].ravel()
        values, sizes = self._standardized, np.bincount(groups)
        products = np.square(np.bincount(groups, values)).sum() - np.square(values).sum()
        return np.array([products, (sizes * (sizes - 1)).sum()])


@dataclass(frozen=True)
class RaterModel:
    """The real scores in order, and the variance of each effect. The rest fills those up to 1."""

    real_scores: np.ndarray
    rater: float = 0
    document: float = 0
    segment: float = 0
    system_on_document: float = 0

    def scores(self, generator, documents, raters, leads=0.0):
        """Return `systems x segments` scores, with new raters and new luck for each call.

        `documents` numbers each segment's document, and `raters` the rater of each score. `leads`
        says how much better each system truly is, on the scale of the effects.
        """
        systems, segments = raters.shape
        rest = 1 - self.rater - self.document - self.segment - self.system_on_document

        def effect(variance, *shape):
            return generator.normal(0, np.sqrt(variance), shape)

        count = documents.max() + 1
        return self.on_the_scale(
            effect(self.rater, raters.max() + 1)[raters]
            + effect(self.document, count)[documents]
            + effect(self.segment, segments)
            + effect(self.system_on_document, systems, count)[:, documents]
            + effect(rest, systems, segments)
            + np.reshape(leads, (-1, 1))
        )

    def on_the_scale(self, sums):
        places = special.ndtr(sums) * (len(self.real_scores) - 1)
        return self.real_scores[np.rint(places).astype(int)]

    def leads_for(self, gap):
        """Return the leads of two systems whose true mean scores lie `gap` points apart."""
        lead = np.interp(gap, *self._gaps_and_leads)
        return [lead, -lead]

    @cached_property
    def _gaps_and_leads(self):
        leads = np.linspace(0, 1.5, 100)
        better, worse = (self.on_the_scale(_GRID + sign * leads[:, None]) for sign in (1, -1))
        return (better - worse).mean(axis=1), leads

    def correlation_of_scores(self, of_sums):
        """Return how two scores correlate if their sums of effects do so much."""
        first = self.on_the_scale(_GRID)
        second = self.on_the_scale(of_sums * _GRID[:, None] + np.sqrt(1 - of_sums**2) * _GRID)
        return np.mean((first - first.mean()) * second.mean(axis=1)) / first.var()


def real_ratings(language="hin"):
    latest = latest_scores(language)
    raters, systems, lines = zip(*latest, strict=True)
    documents, _ = labels(DATA / "wmt24" / "en-hi")
    numbered = (np.unique(names, return_inverse=True)[1] for names in (raters, systems))
    return Ratings(np.array([*latest.values()]), *numbered, documents[[*lines]], np.array(lines))


@cache
def fitted():
    """Return the model of the raters of English to Hindi."""
    real = real_ratings()
    scale = RaterModel(np.sort(real.scores))
    tried = np.linspace(0, 0.6, 7)
    given = [scale.correlation_of_scores(one) for one in tried]
    rater, document, segment, all_three = np.interp(real.correlations(), given, tried)
    return RaterModel(
        scale.real_scores, rater, document, segment - document, all_three - rater - document
    )
