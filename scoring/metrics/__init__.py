"""The metrics. Each turns segments into statistics, and summed statistics into a score."""

from scoring.metrics.base import Metric
from scoring.metrics.compute import compute_statistics
from scoring.metrics.inputs import index_texts
from scoring.metrics.languages import default_tokenizer
from scoring.metrics.options import ROUGE_TOKENIZERS, SMOOTHING, TOKENIZERS, MetricOptions
from scoring.metrics.registry import BUILT_IN, get_metric, is_built_in, metric_names

__all__ = [
    "BUILT_IN",
    "ROUGE_TOKENIZERS",
    "SMOOTHING",
    "TOKENIZERS",
    "Metric",
    "MetricOptions",
    "compute_statistics",
    "default_tokenizer",
    "get_metric",
    "index_texts",
    "is_built_in",
    "metric_names",
]
