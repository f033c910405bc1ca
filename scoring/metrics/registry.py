"""A name finds its metric, among the built-in ones first and then among the plug-ins.

WER and CER are the exception. They were built in after plug-ins could take those names, and so a
plug-in of either name keeps it, and its numbers.
"""

from collections.abc import Callable
from functools import partial

from scoring.errors import InputError
from scoring.metrics import plugins
from scoring.metrics.base import Metric
from scoring.metrics.bleu import Bleu
from scoring.metrics.chrf import Chrf, ChrfPlusPlus
from scoring.metrics.error_rates import Cer, Wer
from scoring.metrics.options import DEFAULT_OPTIONS, MetricOptions
from scoring.metrics.rouge import Rouge, rouge_name
from scoring.metrics.ter import Ter

_FACTORIES: dict[str, Callable[[MetricOptions], Metric]] = {
    **{metric.name: metric for metric in (Bleu, Chrf, ChrfPlusPlus, Ter, Wer, Cer)},
    **{
        rouge_name(kind, measure): partial(Rouge, kind, measure)
        for measure in ("f1", "recall", "precision")
        for kind in ("1", "2", "L", "Lsum")
    },
}
_BY_LOWER_CASE = {name.lower(): factory for name, factory in _FACTORIES.items()}
_YIELDING = (Wer.name, Cer.name)

BUILT_IN = tuple(_FACTORIES)
RESERVED = tuple(name for name in BUILT_IN if name not in _YIELDING)
"""No plug-in, and no scores from outside, can have one of these names."""


def get_metric(name: str, options: MetricOptions = DEFAULT_OPTIONS) -> Metric:
    """Return the metric of this name, in any letter case."""
    key = name.strip().lower()
    if is_built_in(key):
        return _BY_LOWER_CASE[key](options)
    if plugin := plugins.load(key, options):
        return plugin
    rouge_variants = {known for known in BUILT_IN if known.endswith(("-recall", "-precision"))}
    choices = [choice for choice in metric_names() if choice not in rouge_variants]
    raise InputError(
        f"Unknown metric {name!r}. Choose from: {', '.join(choices)}. "
        "A ROUGE name also takes -recall or -precision."
    )


def metric_behind(name: str, signature: str, options: MetricOptions) -> Metric:
    """Return the metric that gave a stored signature, though plug-ins may have come or gone since.

    A plug-in and the built-in metric of its name cannot read each other's statistics.
    """
    key = name.lower()
    if key not in _YIELDING:
        return get_metric(name, options)
    if not plugins.names_a_package(signature):
        return _BY_LOWER_CASE[key](options)
    if plugin := plugins.load(key, options):
        return plugin
    raise InputError(
        f"The plug-in metric {name} is no longer installed. To use the built-in {key.upper()} "
        "instead, remove the metric from the test set, save, and add it again."
    )


def is_built_in(name: str) -> bool:
    """Return whether the name, in any letter case, means a built-in metric here."""
    key = name.lower()
    return key in _BY_LOWER_CASE and not (key in _YIELDING and plugins.is_installed(key))


def metric_names() -> list[str]:
    """Return the name of every metric, with the plug-ins last. None of them is imported."""
    added = [name for name in plugins.names() if not is_built_in(name)]
    return [*filter(is_built_in, BUILT_IN), *added]


def taken_names() -> list[str]:
    """Return, in lower case, the names that scores from outside cannot have."""
    return [name.lower() for name in (*RESERVED, *plugins.names())]
