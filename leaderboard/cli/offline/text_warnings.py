"""What looks wrong in the texts that a command is about to score."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scoring import formats
from scoring.metrics import Metric, MetricOptions
from scoring.metrics.base import normalized

# These scripts have no spaces: Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
_UNSPACED = (range(0xE00, 0x10A0), range(0x1780, 0x1800), range(0x3040, 0xA000))
_SAMPLED_SEGMENTS = 50
_SAMPLED_CHARACTERS = 2000


def about_texts(
    test_set: formats.TestSetText, outputs: Sequence[formats.SystemOutput], options: MetricOptions
) -> Iterator[str]:
    """Yield what looks wrong in the texts, seen in the Unicode form that the metrics will see."""
    references = [list(normalized(side, options)) for side in test_set.references]
    test_set = replace(test_set, references=references)
    yield from test_set.warnings
    yield from formats.check_references(test_set, lang=options.lang)
    for output in outputs:
        segments = normalized(output.segments, options)
        found = formats.check_output(segments, test_set, lang=options.lang)
        for warning in (*output.warnings, *found):
            yield f"{output.name}: {warning}"


def about_the_tokenizer(
    metrics: Sequence[Metric], options: MetricOptions, test_set: formats.TestSetText
) -> Iterator[str]:
    """Yield a warning if BLEU is left with its default tokenizer on a script without spaces."""
    uses_bleu = any(metric.name == "bleu" for metric in metrics)
    is_default = not options.lang and not options.tokenize
    if uses_bleu and is_default and _is_unspaced(test_set.references[0]):
        yield (
            "The reference is in a script without spaces, where BLEU's default tokenizer takes "
            "whole phrases for words. Give --lang, such as zh, ja or th."
        )


def _is_unspaced(segments: Sequence[str]) -> bool:
    """Return whether over a third of a sample's characters are of scripts without spaces."""
    step = len(segments) // _SAMPLED_SEGMENTS + 1
    sample = "".join(segments[::step])[:_SAMPLED_CHARACTERS]
    unspaced = sum(ord(character) in block for character in sample for block in _UNSPACED)
    return 3 * unspaced > len(sample)
