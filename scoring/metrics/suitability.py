"""Warnings that a metric, as it is set up, does not suit the text that it scores."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from scoring.metrics.base import Metric, References, is_blank
from scoring.metrics.options import MetricOptions
from scoring.metrics.sentence_splitting import sentence_language, sentences

# These scripts have no spaces: Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
_UNSPACED = (range(0xE00, 0x10A0), range(0x1780, 0x1800), range(0x3040, 0xA000))
_SAMPLED_SEGMENTS = 50
_SAMPLED_CHARACTERS = 2000
# A text is said to have a layout if at least this share of its sampled segments have it.
_NOTABLE_SHARE = 0.25
_BY_LINES = "ROUGE-Lsum takes each line for a sentence"
OUTPUT_RUNS_ON = (
    f"{_BY_LINES}, and this output has several sentences on one line, which tends to lower that "
    "score. Send JSON Lines with a line break after each sentence, or ask the organizers to have "
    "the site split sentences."
)


@dataclass(frozen=True)
class MetricsInUse:
    """The names of the metrics that are computed, and their options."""

    names: Collection[str]
    options: MetricOptions

    @classmethod
    def of(cls, metrics: Sequence[Metric]) -> "MetricsInUse":
        """Describe one or more metrics that have the same options."""
        return cls([metric.name for metric in metrics], metrics[0].options)

    @property
    def takes_lines_for_sentences(self) -> bool:
        has_lsum = any(name.startswith("rougeLsum") for name in self.names)
        return has_lsum and not self.options.split_sentences

    def warnings(
        self, references: References, outputs: Mapping[str, Sequence[str]], how_to_split: str
    ) -> Iterator[str]:
        """Yield the warnings for someone who may see the references and can change the options.

        The keys of `outputs` start their warnings. `how_to_split` is the sentence that tells this
        reader how to have sentences split.
        """
        if "wer" in self.names and any(map(is_unspaced, references)):
            yield (
                "The reference is in a script without spaces, where WER takes whole phrases for "
                "words. Use CER instead."
            )
        if self.takes_lines_for_sentences:
            for fault in self._faults_in_lines(references, outputs):
                yield f"{fault} {how_to_split}"

    def participant_warnings(self, output: Sequence[str]) -> Iterator[str]:
        """Yield the warnings about an output that rest on no reference."""
        if self.takes_lines_for_sentences and self._runs_on(output):
            yield OUTPUT_RUNS_ON

    def _faults_in_lines(
        self, references: References, outputs: Mapping[str, Sequence[str]]
    ) -> Iterator[str]:
        run_on = any(map(self._runs_on, references))
        if run_on:
            yield (
                f"{_BY_LINES}, but the reference has several sentences on one line. It then equals "
                "ROUGE-L on outputs of one line, and is below published scores."
            )
        have_lines = any(map(_has_lines, references))
        for name, output in outputs.items():
            if have_lines and self._runs_on(output):
                yield f"{name}: {_BY_LINES}, and the reference has line breaks that this lacks."
            elif run_on and _has_lines(output):
                yield f"{name}: {_BY_LINES}, and this has line breaks that the reference lacks."

    def _runs_on(self, segments: Sequence[str]) -> bool:
        """Return whether many segments are one line of several sentences."""
        language, sample = sentence_language(self.options.lang), _sample(segments)
        lines = [text[:_SAMPLED_CHARACTERS] for text in sample if "\n" not in text]
        return _is_notable(sum(len(sentences(line, language)) > 1 for line in lines), sample)


def is_unspaced(segments: Sequence[str]) -> bool:
    """Return whether over a third of a sample's characters are of scripts without spaces."""
    sample = "".join(_sample(segments))[:_SAMPLED_CHARACTERS]
    unspaced = sum(ord(character) in block for character in sample for block in _UNSPACED)
    return 3 * unspaced > len(sample)


def _has_lines(segments: Sequence[str]) -> bool:
    sample = _sample(segments)
    return _is_notable(sum("\n" in text for text in sample), sample)


def _sample(segments: Sequence[str]) -> list[str]:
    step = len(segments) // _SAMPLED_SEGMENTS + 1
    return [text.strip() for text in segments[::step] if not is_blank(text)]


def _is_notable(count: int, sample: Sequence[str]) -> bool:
    return count > 0 and count >= _NOTABLE_SHARE * len(sample)
