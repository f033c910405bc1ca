"""The process in which `plugins.PluginEngine` runs a metric.

It first writes the metric's traits. Then it reads an entry from each line of its input, and writes
a line of JSON with "scores", or with the entry's "error", or with why the metric is "unusable".
"""

import hashlib
import json
import os
import sys
from typing import Any

import numpy as np

from leaderboard.cli.scorer.engines import ClaimedEntry, Traits, UnusableEngineError
from leaderboard.config.lru import LruCache
from scoring.errors import InputError
from scoring.metrics import Metric, get_metric, is_built_in
from scoring.metrics.base import Scorer, Statistics
from scoring.metrics.inputs import index_texts
from scoring.metrics.plugins import Plugin

# An index can hold a test set's embeddings, so only this many are kept.
_MOST_INDEXES = 8
_SAMPLE_REFERENCE = ["one two three four five six seven eight", "nine ten"]
_SAMPLE_OUTPUT = ["one two three four five six seven", "ten"]


class LoadedMetric:
    """One metric for all entries and test sets."""

    def __init__(self, name: str) -> None:
        self._metric = metric = get_metric(name)
        self._indexes: LruCache[Scorer] = LruCache(_MOST_INDEXES)
        self._has_indexed = False
        if is_built_in(metric.name):  # These cost nothing to try, so they are refused at once.
            _checked_as_mean(metric, metric.index([_SAMPLE_REFERENCE])(_SAMPLE_OUTPUT))
        self.traits = Traits(
            higher_is_better=metric.higher_is_better,
            reads_source=metric.reads_source,
            references="all" if metric.reads_reference else "none",
        )

    def score(self, entry: ClaimedEntry) -> list[float]:
        if isinstance(self._metric, Plugin):
            self._metric.set_language(entry.target_lang)
        texts = json.dumps([entry.target_lang, entry.references, entry.sources]).encode()
        scorer = self._indexes.get(hashlib.sha256(texts).digest(), lambda: self._index(entry))
        return _checked_as_mean(self._metric, scorer(entry.output))

    def _index(self, entry: ClaimedEntry) -> Scorer:
        """A metric loads its model with its first index, so a failure then is no entry's fault."""
        try:
            scorer = index_texts(self._metric, entry.references, entry.sources)
        except InputError as error:
            if self._has_indexed:
                raise
            raise UnusableEngineError(str(error)) from None
        self._has_indexed = True
        return scorer


def _checked_as_mean(metric: Metric, statistics: Statistics) -> list[float]:
    """Return the segments' scores. The site ranks by their mean, which must be the metric's own."""
    scores = metric.segment_scores(statistics)
    if not np.isclose(scores.mean(), metric.score(statistics.sum(axis=0)), rtol=1e-5, atol=1e-7):
        raise UnusableEngineError(
            f"A system's {metric.label} is not the mean of its segments' scores, and a scorer can "
            "post only those. Choose it in the test set's settings, so that the site computes it."
        )
    listed: list[float] = scores.tolist()
    return listed


def _reply_to(metric: LoadedMetric, line: str) -> dict[str, Any]:
    try:
        return {"scores": metric.score(ClaimedEntry(**json.loads(line)))}
    except UnusableEngineError as error:
        return {"unusable": str(error)}
    except InputError as error:
        return {"error": str(error)}


def main(name: str) -> None:
    # The two pipes are ours alone, so that whatever the metric prints or reads does no harm.
    with os.fdopen(os.dup(0)) as requests, os.fdopen(os.dup(1), "w") as replies:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        try:
            metric = LoadedMetric(name)
        except InputError as error:
            print(json.dumps({"unusable": str(error)}), file=replies)
            return
        print(json.dumps(vars(metric.traits)), file=replies, flush=True)
        for line in requests:
            print(json.dumps(_reply_to(metric, line)), file=replies, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
