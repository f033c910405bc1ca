"""Comparisons of a few texts, for the tests of tokens and of the search."""

from scoring import Method, MetricOptions
from scoring.comparison import Comparison, Side, Texts
from scoring.comparison.ngrams import NgramTally
from scoring.metrics import get_metric


def compare(a, b, references, name="bleu", sources=None, **options):
    metric = get_metric(name, MetricOptions(**options))
    scorer = metric.index(references)
    texts = Texts(range(1, len(a) + 1), references, sources)
    return Comparison(metric, Side("A", a, scorer(a)), Side("B", b, scorer(b)), texts, Method())


def advantages(a, b, references, each, segments_a_block=1000):
    tally = NgramTally()
    for start in range(0, len(a), segments_a_block):
        tally.add([side[start : start + segments_a_block] for side in (a, b, *references)])
    return tally.advantages(each)


def bracketed(text, spans):
    for start, end in reversed(spans):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return text


def plain(text):
    return text.replace("[", "").replace("]", "")
