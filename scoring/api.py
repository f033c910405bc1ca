"""Scores and rankings from lists of strings."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from reprlib import repr as short
from typing import Any

from scoring.errors import InputError
from scoring.inference import Entry, Method, Ranking, rank_statistics
from scoring.inference.averaging import require_domains
from scoring.metrics import Metric, MetricOptions, compute_statistics, get_metric
from scoring.metrics.base import Statistics
from scoring.metrics.blocks import check_output
from scoring.metrics.inputs import aligned_texts, check_texts
from scoring.metrics.plugins import guarded
from scoring.metrics.suitability import MetricsInUse

_HOW_TO_SPLIT = "Give options=MetricOptions(split_sentences=True)."


@dataclass(frozen=True)
class Score:
    """One output's score on one metric."""

    metric: str
    score: float
    signature: str
    details: dict[str, float]
    """The parts of the score, such as BLEU's precisions and brevity penalty."""
    segment_scores: list[float] = field(repr=False)
    segment_signature: str = field(repr=False)
    warnings: list[str] = field(default_factory=list, repr=False)
    """Each says why the metric, with these options, may not suit the texts."""


@dataclass(frozen=True)
class _AlignedTexts:
    """Lists of strings that all have one length."""

    references: list[list[str]]
    sources: list[str] | None
    outputs: list[list[str]]


def score(
    output: Iterable[str],
    references: Iterable[Iterable[str]] = (),
    metric: str | Metric = "bleu",
    *,
    sources: Iterable[str] | None = None,
    options: MetricOptions | None = None,
    jobs: int | None = None,
) -> Score:
    """Score one system's output, which has a string for each segment.

    `references` has one list for each reference, as long as the output; a blank string in it
    means no reference. `sources` has a string for each segment, for a metric that reads them.
    `jobs` is the most processes to use, by default one for each core.
    """
    chosen = _choose_metric(metric, options)
    texts = _read_aligned(chosen, references, sources, {"The output": output})
    [statistics] = _statistics(chosen, texts, jobs)
    totals = statistics.sum(axis=0)
    return Score(
        metric=chosen.name,
        score=float(chosen.score(totals)),
        signature=chosen.signature(texts.references),
        details=chosen.details(totals),
        segment_scores=chosen.segment_scores(statistics).tolist(),
        segment_signature=chosen.segment_signature(texts.references),
        warnings=_warnings(chosen, texts, ["The output"]),
    )


def rank(
    outputs: Mapping[str, Iterable[str]],
    references: Iterable[Iterable[str]] = (),
    metric: str | Metric = "bleu",
    *,
    sources: Iterable[str] | None = None,
    options: MetricOptions | None = None,
    documents: Iterable[str] | None = None,
    domains: Iterable[str] | None = None,
    method: Method | None = None,
    jobs: int | None = None,
) -> Ranking:
    """Rank systems, given by name, with intervals, ties and a test of every pair.

    `documents` has a document id for each segment, and `domains` a domain, for
    `Method(average="domains")`. The other arguments are as for `score`.
    """
    chosen = _choose_metric(metric, options)
    if not isinstance(method, Method | None):
        raise InputError(f"method must be like Method(test='koehn'), not {short(method)}.")
    if not isinstance(outputs, Mapping) or not outputs:
        raise InputError(
            "outputs must map each system's name to its segments, like {'A': a, 'B': b}, "
            f"not {short(outputs)}."
        )
    for name in outputs:
        if not isinstance(name, str):
            raise InputError(f"A system's name must be a string, not {short(name)}.")
    labelled = {f"System {name!r}": output for name, output in outputs.items()}
    texts = _read_aligned(chosen, references, sources, labelled)
    names = None if domains is None else _as_strings(domains, "domains")
    require_domains(names, method or Method(), "Give domains, with a name for each segment.")
    ids = None
    if documents is not None:
        ids = _as_strings(documents, "documents")
        check_output(texts.outputs, ids, "documents")
    statistics = _statistics(chosen, texts, jobs)
    ranking = rank_statistics(
        chosen,
        [Entry(name, name, rows) for name, rows in zip(outputs, statistics, strict=True)],
        signature=chosen.signature(texts.references),
        documents=ids,
        domains=names,
        method=method or Method(),
    )
    return replace(ranking, warnings=[*_warnings(chosen, texts, outputs), *ranking.warnings])


def _warnings(metric: Metric, texts: _AlignedTexts, names: Iterable[str]) -> list[str]:
    outputs = dict(zip(names, texts.outputs, strict=True))
    return list(MetricsInUse.of([metric]).warnings(texts.references, outputs, _HOW_TO_SPLIT))


def _choose_metric(metric: object, options: object) -> Metric:
    if not isinstance(options, MetricOptions | None):
        raise InputError(f"options must be like MetricOptions(lang='zh'), not {short(options)}.")
    if isinstance(metric, str):
        return get_metric(metric, options or MetricOptions())
    if not isinstance(metric, Metric):
        raise InputError(
            f"metric must be one name, like 'chrf', or an instance of Metric, not {short(metric)}."
        )
    if options is not None:
        raise InputError("A Metric has its own options. Give them to its constructor.")
    return guarded(metric)


def _statistics(metric: Metric, texts: _AlignedTexts, jobs: int | None) -> list[Statistics]:
    """Return the statistics of each output."""
    [statistics] = compute_statistics(
        [metric], texts.references, texts.outputs, sources=texts.sources, jobs=jobs
    )
    return statistics


def _read_aligned(
    metric: Metric, references: object, sources: object, outputs: Mapping[str, object]
) -> _AlignedTexts:
    """Return the caller's texts, once they are known to fit each other and the metric.

    The keys of `outputs` are what an error message calls them.
    """
    layout = "a list for each reference, like [reference] or [first, second]"
    given = _as_list(references, "references", layout)
    if any(isinstance(side, str) for side in given):
        raise InputError(f"references is a flat list of strings. It must hold {layout}.")
    sides = [_as_strings(side, f"Reference {number}") for number, side in enumerate(given, 1)]
    systems = [_as_strings(output, name) for name, output in outputs.items()]
    length = len(systems[0])
    one_list_per_segment = length > 1 and len(sides) == length
    some_list_fits_the_output = any(len(side) == length for side in sides)
    if one_list_per_segment and not some_list_fits_the_output:
        raise InputError(
            f"references seems to hold a list for each segment. It must hold {layout}, "
            f"each with the output's {len(sides)} segments."
        )
    source_side = None if sources is None else _as_strings(sources, "sources")
    check_texts([metric], sides, source_side)
    for name, segments in zip(outputs, systems, strict=True):
        check_output(aligned_texts(sides, source_side) or systems, segments, name)
    if not length:
        raise InputError("There are no segments to score.")
    return _AlignedTexts(sides, source_side, systems)


def _as_strings(value: object, what: str) -> list[str]:
    items = _as_list(value, what, "a string for each segment")
    for number, item in enumerate(items, 1):
        if not isinstance(item, str):
            raise InputError(f"{what}, segment {number}: expected a string, not {short(item)}.")
    return items


def _as_list(value: object, what: str, content: str) -> list[Any]:
    """Return the value as a list. Text, mappings and sets can be iterated too, but are refused."""
    if isinstance(value, str | bytes | Mapping | Set) or not isinstance(value, Iterable):
        raise InputError(f"{what} must be a list that holds {content}, not {short(value)}.")
    return list(value)
