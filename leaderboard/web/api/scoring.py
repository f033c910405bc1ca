"""The schemas of a test set's metrics and method, which can also be set for many at once."""

from dataclasses import asdict, fields, replace
from typing import Any

from ninja import Schema
from pydantic import Field

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Version
from leaderboard.models.validators import MAX_SEED
from leaderboard.web.api.base import Change, Text
from scoring.inference import Method
from scoring.metrics import MetricOptions


class MetricInfo(Schema):
    name: str
    label: str
    signature: str
    higher_is_better: bool
    parts: list[str] = Field(description="The metrics that AutoRank combines; empty for any other.")


class MetricSettings(Change):
    """The options of `deadheat score`. The language is always the test set's own."""

    tokenize: Text | None = Field(None, description="BLEU's tokenizer; by the language if null.")
    lowercase: bool = MetricOptions.lowercase
    smooth: Text = MetricOptions.smooth
    smooth_value: float | None = None
    normalize: Text | None = Field(None, description="“nfc”, or null to leave the text as it is.")
    rouge_tokenize: Text = MetricOptions.rouge_tokenize
    stem: bool = MetricOptions.stem
    split_sentences: bool = Field(False, description="For ROUGE-Lsum.")
    ter_case_sensitive: bool = MetricOptions.ter_case_sensitive
    ter_normalized: bool = MetricOptions.ter_normalized
    ter_no_punct: bool = MetricOptions.ter_no_punct
    ter_asian_support: bool = MetricOptions.ter_asian_support
    wer_lowercase: bool = Field(False, description="For WER and CER.")
    wer_no_punct: bool = Field(False, description="For WER and CER.")

    @classmethod
    def of(cls, options: MetricOptions) -> "MetricSettings":
        return cls(**{name: value for name, value in asdict(options).items() if name != "lang"})


class ScoringSettings(Change):
    """Only the fields that are given change."""

    metrics: list[Text] = Field([], description="The official one first.")
    autorank: list[Text] = Field(
        [],
        description="The metrics that AutoRank combines. It joins `metrics` as “autorank” if it is "
        "not there, and an empty list removes it.",
    )
    metric_options: MetricSettings = Field(
        default_factory=lambda: MetricSettings.of(MetricOptions())
    )
    test: Text = Method.test
    unit: Text = Method.unit
    correction: Text = Method.correction
    alpha: float = Method.alpha
    resamples: int = Method.resamples
    seed: int = Field(Method.seed, ge=0, le=MAX_SEED)
    average: Text = Method.average

    def method_changes(self) -> dict[str, Any]:
        given = self.given()
        return {field.name: given[field.name] for field in fields(Method) if field.name in given}

    def choose_metrics(self, latest: Version) -> MetricChoice:
        """Return the version's metrics with the changes that the request holds."""
        given, metrics = self.given(), MetricChoice.of(latest)
        options = replace(metrics.options, **given.get("metric_options", {}))
        chosen = replace(metrics, names=given.get("metrics", metrics.names), options=options)
        return chosen.with_autorank(self.autorank) if "autorank" in given else chosen
