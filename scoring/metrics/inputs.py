"""Each metric is given the texts that it reads besides the output, and no others."""

from collections.abc import Callable, Sequence

from scoring.errors import InputError
from scoring.metrics.base import Metric, References, Scorer
from scoring.metrics.blocks import check_references

Sources = Sequence[str]


def index_texts(metric: Metric, references: References, sources: Sources | None) -> Scorer:
    """Return the scorer of any metric, whichever of these texts it reads."""
    check_texts([metric], references, sources)
    references = references_for(metric, references)
    if not metric.reads_source:
        return metric.index(references)
    index: Callable[..., Scorer] = metric.index
    return index(references, sources)


def references_for(metric: Metric, references: References) -> References:
    """Return the references, or none for a metric whose numbers must not depend on them."""
    return references if metric.reads_reference else []


def check_texts(metrics: Sequence[Metric], references: References, sources: Sources | None) -> None:
    """Refuse texts that differ in length, or that lack something that a metric reads."""
    if len(references) or any(metric.reads_reference for metric in metrics):
        check_references(references)
    if sources is None:
        if reader := next((metric for metric in metrics if metric.reads_source), None):
            raise InputError(f"{reader.label} reads the source, and no sources were given.")
    elif len(references) and len(sources) != len(references[0]):
        raise InputError(
            f"The sources have the wrong number of segments: {len(sources)} given, "
            f"{len(references[0])} expected."
        )


def aligned_texts(references: References, sources: Sources | None) -> References:
    """Return the texts that an output must be as long as. There may be none."""
    return list(references) if sources is None else [*references, sources]


def check_as_similarity(metric: Metric) -> None:
    """Refuse a metric that cannot score one candidate with nothing but another as its reference."""
    if metric.reads_source or not metric.reads_reference:
        fault = "reads the source" if metric.reads_source else "reads no reference"
        raise InputError(
            f"MBR compares the candidates only with each other, and {metric.label or metric.name} "
            f"{fault}. Choose another metric, such as chrf."
        )
