"""The fields of the metrics' options, in a group for each metric."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django import forms

from leaderboard.web.forms import editing
from leaderboard.web.forms.rendering import Section, section
from scoring import metrics


@dataclass(frozen=True)
class _OptionGroup:
    """The fields that concern the metrics whose names start with one of the prefixes."""

    title: str
    prefixes: tuple[str, ...]
    fields: str


_GROUPS = (
    _OptionGroup("BLEU", ("bleu",), "tokenize lowercase smooth smooth_value"),
    _OptionGroup("ROUGE", ("rouge",), "rouge_tokenize stem split_sentences"),
    _OptionGroup(
        "TER", ("ter",), "ter_case_sensitive ter_normalized ter_no_punct ter_asian_support"
    ),
    _OptionGroup("WER and CER", ("wer", "cer"), "wer_lowercase wer_no_punct"),
)
# A program that posts the form may have been written before these boxes were added.
_LATER_BOXES = (
    "split_sentences",
    "ter_case_sensitive",
    "ter_normalized",
    "ter_no_punct",
    "ter_asian_support",
    "wer_lowercase",
    "wer_no_punct",
)


def _as_choices(names: Iterable[str]) -> list[tuple[str, str]]:
    return [(name, name) for name in names]


def _box(label: str, help_text: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, help_text=help_text)


class MetricOptionFields(forms.Form):
    """The fields of `MetricOptions`, but for the language, which is the test set's own."""

    normalize = forms.TypedChoiceField(
        label="Unicode form",
        choices=[("", "Leave the text as it is"), ("nfc", "Normalize to NFC")],
        required=False,
        empty_value=None,
    )
    tokenize = forms.TypedChoiceField(
        label="BLEU's tokenizer",
        choices=[("", "By the target language"), *_as_choices(metrics.TOKENIZERS)],
        required=False,
        empty_value=None,
    )
    lowercase = _box("BLEU ignores letter case")
    smooth = forms.ChoiceField(label="BLEU's smoothing", choices=_as_choices(metrics.SMOOTHING))
    smooth_value = forms.FloatField(
        label="Smoothing value", required=False, help_text="For floor and add-k."
    )
    rouge_tokenize = forms.ChoiceField(
        label="ROUGE reads",
        choices=[("unicode", "Every script"), ("ascii", "ASCII only, as rouge-score does")],
    )
    stem = _box("ROUGE stems English words")
    split_sentences = _box(
        "ROUGE-Lsum splits lines into sentences",
        "Without this, it equals ROUGE-L on summaries of one line.",
    )
    ter_case_sensitive = _box("TER tells upper case from lower")
    ter_normalized = _box("TER splits punctuation off words")
    ter_no_punct = _box("TER drops punctuation")
    ter_asian_support = _box(
        "TER supports Chinese and Japanese",
        "The two options above then cover their punctuation. Splitting it off also makes a word of "
        "each Han character.",
    )
    wer_lowercase = _box("WER and CER ignore letter case")
    wer_no_punct = _box("WER and CER drop punctuation")

    def options_section(self, chosen: Sequence[str]) -> Section:
        """Return the folded section, within which only the chosen metrics' groups are open."""
        groups = [
            section(
                self,
                group.title,
                group.fields,
                folded=not any(name.startswith(group.prefixes) for name in chosen),
            )
            for group in _GROUPS
        ]
        return Section("Metric options", [self["normalize"]], folded=True, groups=groups)

    def options_left_out(self, stored: metrics.MetricOptions) -> dict[str, bool]:
        """Return the stored value of each later box that a program's post does not name."""
        if not isinstance(self, editing.EditingForm) or editing.FIELD in self.data:
            return {}
        return {name: getattr(stored, name) for name in _LATER_BOXES if name not in self.data}
