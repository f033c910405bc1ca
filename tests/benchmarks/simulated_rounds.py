"""Whole rounds of made-up ratings on WMT24 en-hi's documents, without a site.

They take the product's own draw and test. `tests/leaderboard/rating/test_simulated_rounds.py`
checks that the site gives the same numbers for the same answers.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from scoring.inference.ratings import rank_ratings
from scoring.metrics.mean import Mean
from scoring.rating.passages import draw_passages
from scoring.rating.significance import RatedSegments
from tests.benchmarks.simulated_raters import fitted
from tests.benchmarks.trials import entries
from tests.shared import DATA, lines

RATERS = 6


@dataclass(frozen=True)
class DrawnRound:
    passages: list[list[int]]
    whole: RatedSegments  # the test set

    @classmethod
    def of(cls, whole, size, used=()):
        """Draw from the documents that have none of the `used` positions."""
        taken = {whole.documents[at] for at in used}
        available = [at for at in range(whole.count) if whole.documents[at] not in taken]
        labels = {"documents": whole.documents, "domains": whole.domains}
        return cls(draw_passages(available, size, scored=range(whole.count), **labels), whole)

    @cached_property
    def positions(self):
        return [at for passage in self.passages for at in passage]

    @cached_property
    def segments(self):
        return self.whole.only(self.positions)

    @cached_property
    def passage_numbers(self):
        return np.repeat(np.arange(len(self.passages)), list(map(len, self.passages)))

    @cached_property
    def document_numbers(self):
        return np.unique(self.segments.documents, return_inverse=True)[1]

    def one_rater_each(self, generator, systems):
        """Return the rater of each score. Whoever asks next gets all systems of a passage."""
        raters = generator.integers(RATERS, size=len(self.passages))
        return np.tile(raters[self.passage_numbers], (systems, 1))

    def different_raters(self, generator, systems):
        """Return the rater of each score, if no two systems of a passage have the same one."""
        everyone = np.tile(np.arange(RATERS), (len(self.passages), 1))
        return generator.permuted(everyone, axis=1).T[:systems, self.passage_numbers]

    def rate(self, generator, raters, leads=0.0):
        """Return a `Mean`'s statistics for each system, with a row for each drawn segment."""
        scores = fitted().scores(generator, self.document_numbers, raters, leads)
        return np.stack([scores, np.ones_like(scores)], axis=-1)

    def rank(self, tables, method):
        return rank_ratings(
            Mean("human", "Human", higher_is_better=True),
            entries(tables),
            signature="",
            documents=self.segments.documents,
            domains=self.segments.domains,
            method=method,
        )


@cache
def en_hi():
    rows = [line.split("\t") for line in lines(DATA / "wmt24" / "en-hi" / "documents.tsv")]
    domains, documents = zip(*rows, strict=True)
    return RatedSegments(len(rows), documents, domains)


def reseeded(method, generator):
    """Return the method with a new seed, so that trials are independent."""
    return replace(method, seed=generator.integers(1 << 32))
