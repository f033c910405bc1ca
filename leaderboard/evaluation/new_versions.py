"""Adding a version to a test set."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Segment, TestSet, Version
from leaderboard.rules import locks
from scoring import formats
from scoring.errors import InputError


def add(
    test_set: TestSet, text: formats.TestSetText, choice: MetricChoice, note: str = ""
) -> Version:
    """Store `text` as the test set's next version. Only a first version is ready at once."""
    scored = text.scored or [True] * text.size
    if not any(scored):
        raise InputError("No segment would be left to score.")
    measures = choice.measures([text.only_scored(reference) for reference in text.references])
    number = test_set.versions.count() + 1
    version = test_set.versions.create(
        number=number,
        note=note,
        metrics=[asdict(measure) for measure in measures],
        metric_options=asdict(choice.options),
        digest=hashlib.sha256(json.dumps([text.references, scored]).encode()).hexdigest(),
        scored_count=sum(scored),
        reference_count=len(text.references),
        warnings=warnings_about(text, test_set.target_lang),
        ready=number == 1,
    )
    Segment.objects.bulk_create(_segments(version, text), batch_size=2000)
    test_set.reload_history()
    return version


def lock_latest(test_set: TestSet) -> Version:
    """Lock the test set until the transaction ends, and return its latest version.

    Of two changes at once, the second then builds on the first.
    """
    locks.lock(test_set)
    test_set.reload_history()
    return test_set.version


def warnings_about(text: formats.TestSetText, lang: str) -> list[str]:
    """Return what the organizers should know about their files and references, each once."""
    return list(dict.fromkeys([*text.warnings, *formats.check_references(text, lang=lang)]))


def _segments(version: Version, text: formats.TestSetText) -> Iterator[Segment]:
    for position in range(text.size):
        yield Segment(
            version=version,
            number=position + 1,
            label=text.ids[position] if text.ids else "",
            source=text.sources[position] if text.sources else "",
            references=[reference[position] for reference in text.references],
            document=text.documents[position] if text.documents else "",
            domain=text.domains[position] if text.domains else "",
            scored=text.scored[position] if text.scored else True,
        )
