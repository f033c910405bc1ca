"""Scores and rankings from lists of strings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from reprlib import repr as short

from scoring.arguments import REFERENCES_LAYOUT, as_documents, as_options, as_references, as_strings
from scoring.errors import InputError
from scoring.inference import Entry, Method, Ranking, rank_statistics
from scoring.inference.averaging import require_domains
from scoring.metrics import Metric, MetricOptions, compute_statistics, get_metric
from scoring.metrics.base import Statistics, Unit, resegmented_signature
from scoring.metrics.blocks import check_output, check_references
from scoring.metrics.inputs import aligned_texts, check_texts
from scoring.metrics.plugins import guarded
from scoring.metrics.suitability import MetricsInUse

_HOW_TO_SPLIT = "Give options=MetricOptions(split_sentences=True)."

# This is an output in the system's own segments. A string is an iterable of strings too.
OwnSegments = Iterable[Iterable[str]] | Mapping[str, Iterable[str]]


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
    cut_by: Unit | None = None  # This is the unit of the resegmentation, if there was one.

    def signed(self, signature: str) -> str:
        return resegmented_signature(signature, self.cut_by)


def score(
    output: OwnSegments,
    references: Iterable[Iterable[str]] = (),
    metric: str | Metric = "bleu",
    *,
    sources: Iterable[str] | None = None,
    options: MetricOptions | None = None,
    jobs: int | None = None,
    resegment: bool = False,
    documents: Iterable[str] | None = None,
) -> Score:
    """Score one system's output, which has a string for each segment.

    `references` has one list for each reference, as long as the output; a blank string in it
    means no reference. `sources` has a string for each segment, for a metric that reads them.
    `jobs` is the most processes to use, by default one for each core.

    With `resegment`, the output and `documents` are as for the function of that name. The output
    is cut before it is scored, and the signature says so.
    """
    chosen = _choose_metric(metric, options)
    labelled = {"The output": output}
    if resegment:
        texts = _read_resegmented(chosen, references, sources, labelled, documents, jobs)
    elif documents is None:
        texts = _read_aligned(chosen, references, sources, labelled)
    else:
        raise InputError("documents goes with resegment=True. A score does not depend on them.")
    [statistics] = _statistics(chosen, texts, jobs)
    totals = statistics.sum(axis=0)
    return Score(
        metric=chosen.name,
        score=float(chosen.score(totals)),
        signature=texts.signed(chosen.signature(texts.references)),
        details=chosen.details(totals),
        segment_scores=chosen.segment_scores(statistics).tolist(),
        segment_signature=texts.signed(chosen.segment_signature(texts.references)),
        warnings=_warnings(chosen, texts, ["The output"]),
    )


def rank(
    outputs: Mapping[str, OwnSegments],
    references: Iterable[Iterable[str]] = (),
    metric: str | Metric = "bleu",
    *,
    sources: Iterable[str] | None = None,
    options: MetricOptions | None = None,
    documents: Iterable[str] | None = None,
    domains: Iterable[str] | None = None,
    method: Method | None = None,
    jobs: int | None = None,
    resegment: bool = False,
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
    ids = None if documents is None else as_strings(documents, "documents")
    if resegment:
        texts = _read_resegmented(chosen, references, sources, labelled, ids, jobs)
    else:
        texts = _read_aligned(chosen, references, sources, labelled)
    names = None if domains is None else as_strings(domains, "domains")
    require_domains(names, method or Method(), "Give domains, with a name for each segment.")
    if ids is not None:
        check_output(texts.outputs, ids, "documents")
    statistics = _statistics(chosen, texts, jobs)
    ranking = rank_statistics(
        chosen,
        [Entry(name, name, rows) for name, rows in zip(outputs, statistics, strict=True)],
        signature=texts.signed(chosen.signature(texts.references)),
        documents=ids,
        domains=names,
        method=method or Method(),
    )
    warnings = [*_warnings(chosen, texts, outputs), *ranking.warnings]
    return replace(ranking, warnings=warnings, pairs=list(ranking.pairs))  # Callers get a list.


def _warnings(metric: Metric, texts: _AlignedTexts, names: Iterable[str]) -> list[str]:
    outputs = dict(zip(names, texts.outputs, strict=True))
    return list(MetricsInUse.of([metric]).warnings(texts.references, outputs, _HOW_TO_SPLIT))


def resegment(
    output: OwnSegments,
    references: Iterable[Iterable[str]],
    *,
    documents: Iterable[str] | None = None,
    options: MetricOptions | None = None,
) -> list[str]:
    """Cut an output in its own segments to those of the references, at the fewest errors.

    `documents` has a document id for each segment of the references. The output maps each id to a
    text or a list of texts, or is a list with one of those for each document. Without `documents`
    it is one text, or a list of texts. `options.lang` decides between words and characters.
    """
    [segments], _unit = _cut(
        {"The output": output}, as_references(references), documents, as_options(options), None
    )
    return segments


def _choose_metric(metric: object, options: object) -> Metric:
    if isinstance(metric, str):
        return get_metric(metric, as_options(options))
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
    sides = as_references(references)
    systems = [as_strings(output, name) for name, output in outputs.items()]
    length = len(systems[0])
    one_list_per_segment = length > 1 and len(sides) == length
    some_list_fits_the_output = any(len(side) == length for side in sides)
    if one_list_per_segment and not some_list_fits_the_output:
        raise InputError(
            "references seems to hold a list for each segment. It must hold "
            f"{REFERENCES_LAYOUT}, each with the output's {len(sides)} segments."
        )
    source_side = None if sources is None else as_strings(sources, "sources")
    check_texts([metric], sides, source_side)
    for name, segments in zip(outputs, systems, strict=True):
        check_output(aligned_texts(sides, source_side) or systems, segments, name)
    if not length:
        raise InputError("There are no segments to score.")
    return _AlignedTexts(sides, source_side, systems)


def _read_resegmented(
    metric: Metric,
    references: object,
    sources: object,
    outputs: Mapping[str, object],
    documents: object,
    jobs: int | None,
) -> _AlignedTexts:
    """Do what `_read_aligned` does, for outputs that must first be cut to the references."""
    sides = as_references(references)
    source_side = None if sources is None else as_strings(sources, "sources")
    check_texts([metric], sides, source_side)
    cut, unit = _cut(outputs, sides, documents, metric.options, jobs)
    return _AlignedTexts(sides, source_side, cut, unit)


def _cut(
    outputs: Mapping[str, object],
    references: list[list[str]],
    documents: object,
    options: MetricOptions,
    jobs: int | None,
) -> tuple[list[list[str]], Unit]:
    """Return the outputs in the references' segments, and the unit by which they were cut."""
    from scoring.resegmentation import Resegmenter  # It brings in all of `scoring.formats`.

    check_references(references)
    ids = None if documents is None else as_strings(documents, "documents")
    if ids is not None:
        check_output(references, ids, "documents")
    resegmenter = Resegmenter(references, ids, options)
    systems = []
    for name, output in outputs.items():
        systems.append(as_documents(output, resegmenter.documents if ids else None, name))
        resegmenter.check(systems[-1], name)
    return resegmenter.cut_all(systems, jobs=jobs), resegmenter.unit
