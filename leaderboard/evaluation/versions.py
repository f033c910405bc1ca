"""A test set's text, between `scoring.formats` and the rows of a version."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import compress
from typing import Any

from django.conf import settings
from django.db.models import QuerySet

from leaderboard.config.lru import LruCache
from leaderboard.models import Measure, Segment, Submission, TestSet, Version
from scoring import formats
from scoring.errors import InputError
from scoring.metrics import Metric, MetricOptions, get_metric
from scoring.metrics.mean import Mean

_handed_out: LruCache[formats.TestSetText] = LruCache(8)


@dataclass(frozen=True)
class Scoring:
    """Metrics by name, the official one first, and the fields of a `MetricOptions`."""

    names: list[str]
    options: dict[str, Any] = field(default_factory=dict)
    outside: dict[str, Measure] = field(default_factory=dict)

    @classmethod
    def of(cls, version: Version) -> "Scoring":
        measures = {measure.name: measure for measure in version.measures}
        outside = {name: measure for name, measure in measures.items() if measure.outside}
        return cls(list(measures), version.metric_options, outside)

    def metric(self, name: str) -> Metric:
        if measure := self.outside.get(name):
            return Mean(name, measure.label, measure.higher_is_better)
        return get_metric(name, MetricOptions(**self.options))

    def measures(self, references: Sequence[Sequence[str]]) -> list[Measure]:
        if not self.names:
            raise InputError("Choose at least one metric.")
        metrics = {metric.name: metric for metric in map(self.metric, self.names)}
        return [
            self.outside.get(name)
            or Measure(name, m.label, m.signature(references), m.higher_is_better, m.slow)
            for name, m in metrics.items()
        ]


def is_offered(name: str) -> bool:
    """A neural metric takes a worker minutes, so the operator decides on it and on its model."""
    return name.lower() != "bertscore" or bool(settings.BERTSCORE_MODEL)


def offered(names: list[str], in_use: Sequence[str] = ()) -> list[str]:
    for name in names:
        if name not in in_use and not is_offered(name):
            raise InputError(f"This site's operator has allowed no model for {name}.")
    return names


def store(
    test_set: TestSet, text: formats.TestSetText, scoring: Scoring, note: str = ""
) -> Version:
    """Add `text` as the test set's next version."""
    blank = [""] * text.size
    scored = text.scored or [True] * text.size
    if not any(scored):
        raise InputError("No segment would be left to score.")
    number = test_set.versions.count() + 1
    measures = scoring.measures([text.only_scored(side) for side in text.references])
    version = test_set.versions.create(
        number=number,
        note=note,
        metrics=list(map(asdict, measures)),
        metric_options=scoring.options,
        digest=hashlib.sha256(json.dumps([text.references, scored]).encode()).hexdigest(),
        scored_count=sum(scored),
        reference_count=len(text.references),
        warnings=warnings_about(text, test_set.target_lang),
        ready=number == 1,
    )
    vars(test_set).pop("history", None)
    columns: dict[str, Sequence[Any]] = {
        "number": range(1, text.size + 1),
        "label": text.ids or blank,
        "source": text.sources or blank,
        "references": [[side[at] for side in text.references] for at in range(text.size)],
        "document": text.documents or blank,
        "domain": text.domains or blank,
        "scored": scored,
    }
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    Segment.objects.bulk_create([Segment(version=version, **row) for row in rows], batch_size=2000)
    return version


def warnings_about(text: formats.TestSetText, lang: str) -> list[str]:
    return list(dict.fromkeys([*text.warnings, *formats.check_references(text, lang=lang)]))


def handed_out(test_set: TestSet) -> formats.TestSetText:
    """What participants have. It holds no reference, so nothing made from it can leak one."""
    first = test_set.history[0]
    return _handed_out.get((first.pk, first.created_at), lambda: _without_references(first))


def whole(version: Version) -> formats.TestSetText:
    return replace(_without_references(version), references=_references(version.segments.all()))


def references(version: Version) -> list[list[str]]:
    """Of the scored segments, one list for each reference."""
    return _references(version.segments.filter(scored=True))


def documents(version: Version) -> list[str] | None:
    """Of the scored segments."""
    names = list(version.segments.filter(scored=True).values_list("document", flat=True))
    return names if any(names) else None


def sources(version: Version) -> list[str]:
    """Of the scored segments."""
    return list(version.segments.filter(scored=True).values_list("source", flat=True))


def output(version: Version, submission: Submission) -> list[str]:
    """Of the scored segments."""
    segments: list[str] = submission.output.segments
    if version.scored_count == len(segments):
        return segments
    return list(compress(segments, version.segments.values_list("scored", flat=True)))


def _references(segments: QuerySet[Segment]) -> list[list[str]]:
    rows = segments.values_list("references", flat=True)
    return [list(column) for column in zip(*rows, strict=True)]


def _without_references(version: Version) -> formats.TestSetText:
    rows = version.segments.values_list("source", "label", "document", "domain", "scored")
    sources, labels, documents, domains, scored = map(list, zip(*rows, strict=True))
    return formats.TestSetText(
        sources=sources,
        references=[],
        ids=labels if any(labels) else None,
        documents=documents if any(documents) else None,
        domains=domains if any(domains) else None,
        scored=None if all(scored) else scored,
        format=version.test_set.format,
        meta=version.test_set.meta,
    )
