"""A name finds its metric, among the built-in ones first and then among the plug-ins."""

from collections.abc import Callable
from functools import partial

from scoring.errors import InputError
from scoring.metrics import plugins
from scoring.metrics.base import Metric
from scoring.metrics.bleu import Bleu
from scoring.metrics.chrf import Chrf, ChrfPlusPlus
from scoring.metrics.options import DEFAULT_OPTIONS, MetricOptions
from scoring.metrics.rouge import Rouge, rouge_name
from scoring.metrics.ter import Ter

_FACTORIES: dict[str, Callable[[MetricOptions], Metric]] = {
    **{metric.name: metric for metric in (Bleu, Chrf, ChrfPlusPlus, Ter)},
    **{
        rouge_name(kind, measure): partial(Rouge, kind, measure)
        for measure in ("f1", "recall", "precision")
        for kind in ("1", "2", "L", "Lsum")
    },
}
_BY_LOWER_CASE = {name.lower(): factory for name, factory in _FACTORIES.items()}

BUILT_IN = tuple(_FACTORIES)


def get_metric(name: str, options: MetricOptions = DEFAULT_OPTIONS) -> Metric:
    """Return the metric of this name, in any letter case. No plug-in can replace a built-in one."""
    key = name.strip().lower()
    if key in _BY_LOWER_CASE:
        return _BY_LOWER_CASE[key](options)
    if plugin := plugins.load(key, options):
        return plugin
    rouge_variants = {known for known in BUILT_IN if known.endswith(("-recall", "-precision"))}
    choices = [choice for choice in metric_names() if choice not in rouge_variants]
    raise InputError(
        f"Unknown metric {name!r}. Choose from: {', '.join(choices)}. "
        "A ROUGE name also takes -recall or -precision."
    )


def metric_names() -> list[str]:
    """Return the name of every metric, with the plug-ins last. None of them is imported."""
    added = [name for name in plugins.names() if name.lower() not in _BY_LOWER_CASE]
    return [*BUILT_IN, *added]
