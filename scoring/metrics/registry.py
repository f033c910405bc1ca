"""Metrics by name."""

from collections.abc import Callable
from functools import partial

from scoring.errors import InputError
from scoring.metrics import plugins
from scoring.metrics.base import Metric
from scoring.metrics.bleu import Bleu
from scoring.metrics.chrf import Chrf, ChrfPlusPlus
from scoring.metrics.options import DEFAULT_OPTIONS, MetricOptions
from scoring.metrics.rouge import Rouge
from scoring.metrics.ter import Ter

_FACTORIES: dict[str, Callable[[MetricOptions], Metric]] = {
    **{metric.name: metric for metric in (Bleu, Chrf, ChrfPlusPlus, Ter)},
    **{
        f"rouge{kind}{suffix}": partial(Rouge, kind, suffix[1:] or "f1")
        for suffix in ("", "-recall", "-precision")
        for kind in ("1", "2", "L", "Lsum")
    },
}
_BY_LOWER_CASE = {name.lower(): factory for name, factory in _FACTORIES.items()}

BUILT_IN = tuple(_FACTORIES)


def get_metric(name: str, options: MetricOptions = DEFAULT_OPTIONS) -> Metric:
    """The metric of this name, in any letter case. No plug-in can replace a built-in one."""
    key = name.strip().lower()
    if key in _BY_LOWER_CASE:
        return _BY_LOWER_CASE[key](options)
    if plugin := plugins.load(key, options):
        return plugin
    choices = [choice for choice in metric_names() if choice not in BUILT_IN or "-" not in choice]
    raise InputError(
        f"Unknown metric {name!r}. Choose from: {', '.join(choices)}. "
        "A ROUGE name also takes -recall or -precision."
    )


def metric_names() -> list[str]:
    """Every metric, with the installed plug-ins last. None of them is imported."""
    return [*BUILT_IN, *(name for name in plugins.names() if name.lower() not in _BY_LOWER_CASE)]
