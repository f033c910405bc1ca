"""The settings that change a metric's numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields

from scoring.errors import InputError

TOKENIZERS = (
    "13a",
    "intl",
    "zh",
    "char",
    "none",
    "ja-mecab",
    "ko-mecab",
    "flores101",
    "flores200",
    "spBLEU-1K",
    "spm",
)
SMOOTHING = ("exp", "none", "floor", "add-k")
ROUGE_TOKENIZERS = ("unicode", "ascii")
DEFAULT_SMOOTH_VALUES = {"floor": 0.1, "add-k": 1.0}


@dataclass(frozen=True)
class MetricOptions:
    """Settings for all metrics. Each metric reads those that concern it."""

    lang: str = ""
    """The output's language. It picks BLEU's tokenizer where `tokenize` is not given."""
    tokenize: str | None = None
    """BLEU's tokenizer, by sacreBLEU's name for it."""
    lowercase: bool = False
    """Whether BLEU ignores letter case."""
    smooth: str = "exp"
    """BLEU's smoothing: exp, none, floor or add-k."""
    smooth_value: float | None = None
    """The value for the smoothing floor (0.1 if not given) or add-k (1 if not given)."""
    normalize: str | None = None
    """With "nfc", every metric sees all text in that Unicode form."""
    rouge_tokenize: str = "unicode"
    """With "ascii", ROUGE drops every other character, as the rouge-score package does."""
    stem: bool = False
    """Whether ROUGE stems English words."""
    ter_case_sensitive: bool = False
    """Whether TER tells upper case from lower."""
    ter_normalized: bool = False
    """Whether TER splits punctuation off words, as Tercom's normalization does."""
    ter_no_punct: bool = False
    """Whether TER drops punctuation."""
    ter_asian_support: bool = False
    """Whether the two settings above also cover Chinese and Japanese characters and marks."""
    wer_lowercase: bool = False
    """Whether WER and CER ignore letter case."""
    wer_no_punct: bool = False
    """Whether WER and CER drop punctuation."""
    split_sentences: bool = False
    """Whether ROUGE-Lsum splits each line into its sentences."""

    def __post_init__(self) -> None:
        if not isinstance(self.lang, str):
            raise InputError(f"lang must be a language code such as 'de', not {self.lang!r}.")
        for field in fields(self):
            value = getattr(self, field.name)
            if field.type is bool and not isinstance(value, bool):
                raise InputError(f"{field.name} must be True or False, not {value!r}.")
        self._choose("smooth", SMOOTHING, "smoothing")
        self._choose("rouge_tokenize", ROUGE_TOKENIZERS, "ROUGE tokenizer")
        if self.tokenize is not None:
            self._choose("tokenize", TOKENIZERS, "tokenizer")
        if self.normalize is not None:
            self._choose("normalize", ("nfc",), "normalization")
        if self.smooth_value is not None:
            self._check_smooth_value(self.smooth_value)

    def _choose(self, field: str, choices: Sequence[str], what: str) -> None:
        """Give the field the spelling of its choice, whatever its letter case, or refuse it."""
        value = getattr(self, field)
        for choice in choices:
            if isinstance(value, str) and value.lower() == choice.lower():
                object.__setattr__(self, field, choice)
                return
        raise InputError(f"Unknown {what} {value!r}. Choose from: {', '.join(choices)}.")

    def _check_smooth_value(self, value: float) -> None:
        if self.smooth not in DEFAULT_SMOOTH_VALUES:
            raise InputError(
                f"A smoothing value needs the smoothing floor or add-k; {self.smooth} takes none."
            )
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise InputError(f"The smoothing value must be a number, not {value!r}.")
        if not 0 <= value < math.inf:
            raise InputError(f"The smoothing value must be finite and 0 or more, not {value}.")
        if self.smooth == "floor" and value > 1:
            raise InputError(
                f"A floor of {value} would count a miss above a match. Give a value from 0 to 1."
            )


DEFAULT_OPTIONS = MetricOptions()
