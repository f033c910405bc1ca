"""What looks wrong in the texts that a command is about to score."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from scoring import formats
from scoring.metrics import Metric, MetricOptions
from scoring.metrics.base import normalized
from scoring.metrics.error_rates import ErrorRate
from scoring.metrics.suitability import MetricsInUse, is_unspaced

_HOW_TO_SPLIT = "Give --split-sentences."


def about_texts(
    test_set: formats.TestSetText,
    outputs: Sequence[formats.SystemOutput],
    options: MetricOptions,
    *,
    by_document: bool,
) -> Iterator[str]:
    """Yield what looks wrong in the texts, seen in the Unicode form that the metrics will see."""
    check: Callable[..., list[str]] = formats.check_output
    if by_document:
        from scoring.resegmentation import check_by_document  # Other work starts sooner without it.

        check = check_by_document
    references = [list(normalized(side, options)) for side in test_set.references]
    test_set = replace(test_set, references=references)
    yield from test_set.warnings
    yield from formats.check_references(test_set, lang=options.lang)
    for output in outputs:
        segments = normalized(output.segments, options)
        found = check(segments, test_set, lang=options.lang)
        for warning in (*output.warnings, *found):
            yield f"{output.name}: {warning}"


def about_the_tokenizer(
    metrics: Sequence[Metric], options: MetricOptions, test_set: formats.TestSetText
) -> Iterator[str]:
    """Yield a warning if BLEU is left with its default tokenizer on a script without spaces."""
    uses_bleu = any(metric.name == "bleu" for metric in metrics)
    is_default = not options.lang and not options.tokenize
    if uses_bleu and is_default and is_unspaced(test_set.references[0]):
        yield (
            "The reference is in a script without spaces, where BLEU's default tokenizer takes "
            "whole phrases for words. Give --lang, such as zh, ja or th."
        )


def about_the_metrics(
    metrics: Sequence[Metric],
    test_set: formats.TestSetText,
    outputs: Sequence[formats.SystemOutput],
) -> Iterator[str]:
    """Yield a warning for each way in which the metrics' options do not suit the texts."""
    if not metrics:
        return
    in_use = MetricsInUse.of(metrics)
    references = [test_set.only_scored(side) for side in test_set.references]
    texts = {str(output.name): test_set.only_scored(output.segments) for output in outputs}
    yield from in_use.warnings(references, texts, _HOW_TO_SPLIT)
    is_case_for_nothing = in_use.options.lowercase and "bleu" not in in_use.names
    has_error_rate = any(isinstance(metric, ErrorRate) for metric in metrics)
    if is_case_for_nothing and has_error_rate and not in_use.options.wer_lowercase:
        yield "--lowercase is only for BLEU. For WER and CER, give --wer-lowercase."


def about_the_similarity(metric: Metric, pools: Sequence[Sequence[str]]) -> Iterator[str]:
    """Yield a warning if MBR's metric does not suit the candidates, going by each pool's first."""
    first_candidates = [pool[0] for pool in pools if pool]
    for warning in MetricsInUse.of([metric]).warnings([first_candidates], {}, _HOW_TO_SPLIT):
        yield f"MBR takes each candidate for a reference. {warning}"
