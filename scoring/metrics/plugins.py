"""Other packages add metrics through the entry point group `deadheat.metrics`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from scoring.errors import InputError
from scoring.metrics.base import Metric, References, Scorer, Scores, Statistics, normalized
from scoring.metrics.blocks import BlockMetric, check_output
from scoring.metrics.inputs import Sources, aligned_texts, check_texts, index_texts, references_for
from scoring.metrics.options import MetricOptions

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "deadheat.metrics"


def names() -> list[str]:
    """Return the names of the installed plug-ins, once each whatever their letter case."""
    by_key = {entry.name.lower(): entry.name for entry in _entry_points()}
    return sorted(by_key.values())


def is_installed(key: str) -> bool:
    """Return whether a plug-in has this name in lower case. The answer is kept for a path."""
    return key in _keys_on(tuple(sys.path))


@lru_cache(1)
def _keys_on(path: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(str.lower, names()))


def names_a_package(signature: str) -> bool:
    """Return whether a signature is that of another package's plug-in."""
    return "|package:" in signature


def load(key: str, options: MetricOptions) -> Metric | None:
    """Return the plug-in whose name in lower case is `key`, or None if there is none."""
    entries = [entry for entry in _entry_points() if entry.name.lower() == key]
    if len(entries) > 1:
        sources = " and ".join(sorted(entry.value for entry in entries))
        raise InputError(f"Several plug-ins define the metric {key}: {sources}. Keep one.")
    if not entries:
        return None
    [entry] = entries
    with _blame(entry.name, entry.value, "could not be loaded"):
        metric = entry.load()(options)
        if not isinstance(metric, Metric):
            raise TypeError("the entry point must name a subclass of scoring.Metric")
        metric.name, metric.options = entry.name, options
    return Plugin(metric, entry.value, _package_in_signature(entry))


def _package_in_signature(entry: "EntryPoint") -> str | None:
    # Our own plug-ins state their own version, so that an upgrade keeps their stored statistics.
    if entry.module.startswith("scoring."):
        return None
    return f"{entry.dist.name}-{entry.dist.version}" if entry.dist else entry.module


def guarded(metric: Metric) -> Metric:
    """Wrap a caller's own metric, so that it is checked as a plug-in is."""
    if isinstance(metric, BlockMetric | Plugin):
        return metric
    return Plugin(metric, f"{type(metric).__module__}:{type(metric).__qualname__}")


def _entry_points() -> list["EntryPoint"]:
    # The import and the scan take longer than scoring a small file.
    from importlib.metadata import entry_points

    return list(entry_points(group=GROUP))


class Plugin(Metric):
    """Another package's metric, held to the rules that rankings and stored statistics rely on."""

    def __init__(self, metric: Metric, source: str, package: str | None = None) -> None:
        super().__init__(metric.options)
        self.name = metric.name or type(metric).__name__
        self.label = metric.label or self.name
        self.higher_is_better = bool(metric.higher_is_better)
        self.worst_score = metric.worst_score
        self.reads_source = bool(metric.reads_source)
        self.reads_reference = bool(metric.reads_reference)
        self._metric, self._source, self._package = metric, source, package

    def set_language(self, lang: str) -> None:
        """Have it serve another language from now on, with the model that it has loaded."""
        self.options = self._metric.options = replace(self.options, lang=lang)

    def signature(self, references: References) -> str:
        with self._blame("gave no signature"):
            return self._sign(self._metric.signature(references_for(self, references)))

    def segment_signature(self, references: References) -> str:
        with self._blame("gave no signature"):
            return self._sign(self._metric.segment_signature(references_for(self, references)))

    def index(self, references: References, sources: Sources | None = None) -> Scorer:
        check_texts([self], references, sources)
        references = [normalized(side, self.options) for side in references]
        if sources is not None:
            sources = normalized(sources, self.options)
        texts = aligned_texts(references, sources)
        with self._blame(f"failed on the {'references' if self.reads_reference else 'sources'}"):
            scorer = index_texts(self._metric, references, sources)

        def statistics(output: Sequence[str]) -> Statistics:
            if texts:
                check_output(texts, output)
            with self._blame("failed on an output"):
                return _checked_statistics(scorer(normalized(output, self.options)), len(output))

        return statistics

    def score(self, totals: Statistics) -> Scores:
        with self._blame("failed to score"):
            return _checked_scores(self._metric.score(totals), totals)

    def segment_scores(self, statistics: Statistics) -> Scores:
        with self._blame("failed to score segments"):
            return _checked_scores(self._metric.segment_scores(statistics), statistics)

    def details(self, totals: Statistics) -> dict[str, float]:
        with self._blame("failed to give details"):
            return {key: float(value) for key, value in self._metric.details(totals).items()}

    def _sign(self, signature: str) -> str:
        """Add the name, the Unicode form and the package, where the signature lacks them."""
        fields = signature.removeprefix("|").split("|")
        if fields[0] != self.name:
            fields.insert(0, self.name)
        unicode_form = f"unicode:{self.options.normalize}"
        if self.options.normalize and unicode_form not in fields:
            fields.append(unicode_form)
        if self._package:
            fields.append(f"package:{self._package}")
        return "|".join(fields)

    def _blame(self, what: str) -> AbstractContextManager[None]:
        return _blame(self.name, self._source, what)


@contextmanager
def _blame(name: str, source: str, what: str) -> Iterator[None]:
    """Turn any failure within the block into an InputError that names the plug-in."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(
            f"The plug-in metric {name} ({source}) {what}: {type(error).__name__}: {error}"
        ) from error


def _checked_statistics(statistics: Statistics, segments: int) -> Statistics:
    statistics = np.array(statistics, np.float64)
    if statistics.ndim != 2 or len(statistics) != segments or not statistics.size:
        raise ValueError(f"statistics of shape {statistics.shape}, not ({segments}, k)")
    finite = np.isfinite(statistics).all(axis=1)
    if not finite.all():
        raise ValueError(f"the statistics of segment {finite.argmin() + 1} are not finite")
    return statistics


def _checked_scores(scores: Scores, statistics: Statistics) -> Scores:
    scores, expected = np.asarray(scores, np.float64), np.shape(statistics)[:-1]
    if scores.shape != expected:
        raise ValueError(f"scores of shape {scores.shape}, not {expected}")
    if not np.isfinite(scores).all():
        raise ValueError("a score is not finite")
    return scores
