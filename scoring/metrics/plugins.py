"""Metrics from other packages, found through the entry point group `deadheat.metrics`."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

import numpy as np

from scoring.errors import InputError
from scoring.metrics.base import Metric, References, Scorer, Scores, Statistics, normalized
from scoring.metrics.blocks import BlockMetric, check_output, check_references
from scoring.metrics.options import MetricOptions

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "deadheat.metrics"


def names() -> list[str]:
    return sorted({entry.name.lower(): entry.name for entry in _entry_points()}.values())


def load(key: str, options: MetricOptions) -> Metric | None:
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
    package = f"{entry.dist.name}-{entry.dist.version}" if entry.dist else entry.module
    # Our own plug-ins state their own version, so that an upgrade keeps their stored statistics.
    return Plugin(metric, entry.value, None if entry.module.startswith("scoring.") else package)


def guarded(metric: Metric) -> Metric:
    """A caller's own metric, checked as a plug-in is."""
    if isinstance(metric, BlockMetric | Plugin):
        return metric
    return Plugin(metric, f"{type(metric).__module__}:{type(metric).__qualname__}")


def _entry_points() -> list["EntryPoint"]:
    # The import and the scan take longer than scoring a small file.
    from importlib.metadata import entry_points

    return list(entry_points(group=GROUP))


class Plugin(Metric):
    """Holds another package's metric to the rules that rankings and stored statistics rely on."""

    def __init__(self, metric: Metric, source: str, package: str | None = None) -> None:
        super().__init__(metric.options)
        self.name = metric.name or type(metric).__name__
        self.label = metric.label or self.name
        self.higher_is_better = bool(metric.higher_is_better)
        self._metric, self._source, self._package = metric, source, package

    def signature(self, references: References) -> str:
        with self._blame("gave no signature"):
            return self._sign(self._metric.signature(references))

    def segment_signature(self, references: References) -> str:
        with self._blame("gave no signature"):
            return self._sign(self._metric.segment_signature(references))

    def index(self, references: References) -> Scorer:
        check_references(references)
        with self._blame("failed on the references"):
            scorer = self._metric.index([normalized(side, self.options) for side in references])

        def statistics(output: Sequence[str]) -> Statistics:
            check_output(references, output)
            with self._blame("failed on an output"):
                result = np.array(scorer(normalized(output, self.options)), np.float64)
                if result.ndim != 2 or len(result) != len(output) or not result.size:
                    raise ValueError(f"statistics of shape {result.shape}, not ({len(output)}, k)")
                if not np.isfinite(result).all():
                    segment = np.isfinite(result).all(axis=1).argmin() + 1
                    raise ValueError(f"the statistics of segment {segment} are not finite")
            return result

        return statistics

    def score(self, totals: Statistics) -> Scores:
        with self._blame("failed to score"):
            return _checked(self._metric.score(totals), totals)

    def segment_scores(self, statistics: Statistics) -> Scores:
        with self._blame("failed to score segments"):
            return _checked(self._metric.segment_scores(statistics), statistics)

    def details(self, totals: Statistics) -> dict[str, float]:
        with self._blame("failed to give details"):
            return {key: float(value) for key, value in self._metric.details(totals).items()}

    def _sign(self, signature: str) -> str:
        fields = signature.removeprefix("|").split("|")
        if fields[0] != self.name:
            fields.insert(0, self.name)
        if self.options.normalize and (form := f"unicode:{self.options.normalize}") not in fields:
            fields.append(form)
        if self._package:
            fields.append(f"package:{self._package}")
        return "|".join(fields)

    def _blame(self, what: str) -> AbstractContextManager[None]:
        return _blame(self.name, self._source, what)


@contextmanager
def _blame(name: str, source: str, what: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(
            f"The plug-in metric {name} ({source}) {what}: {type(error).__name__}: {error}"
        ) from error


def _checked(scores: Scores, statistics: Statistics) -> Scores:
    scores, expected = np.asarray(scores, np.float64), np.shape(statistics)[:-1]
    if scores.shape != expected:
        raise ValueError(f"scores of shape {scores.shape}, not {expected}")
    if not np.isfinite(scores).all():
        raise ValueError("a score is not finite")
    return scores
