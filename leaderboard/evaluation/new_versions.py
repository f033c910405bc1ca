"""Adding a version to a test set, in two steps.

Reading, checking and hashing the text take seconds, so they happen outside any transaction. On
SQLite a transaction holds up every other writer, and so it only stores what was prepared.
"""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction

from leaderboard.config.json_digests import json_digest
from leaderboard.evaluation import metric_warnings, source_kinds
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.evaluation.resegmenting import setting, signatures
from leaderboard.jobs.lease import Store
from leaderboard.models import Measure, TestSet, TestSetBlock, Version
from leaderboard.models.blocks import BLOCKS_A_STATEMENT
from leaderboard.rules import locks
from scoring import formats
from scoring.errors import InputError


@dataclass(frozen=True)
class PreparedVersion:
    """A version that is not saved yet, and how its text differs from the version before it."""

    version: Version
    new_blocks: list[TestSetBlock]
    ended_block_ids: list[int]


def prepare(
    test_set: TestSet,
    latest: Version | None,
    text: formats.TestSetText,
    choice: MetricChoice,
    note: str = "",
) -> PreparedVersion:
    """Return `text` as the version that follows `latest`. Only a first version is ready at once."""
    scored = text.scored or [True] * text.size
    if not any(scored):
        raise InputError("No segment would be left to score.")
    references = [text.only_scored(reference) for reference in text.references]
    measures = choice.measures(references)
    about_metrics = metric_warnings.for_organizers(measures, choice.options, references)
    version = Version(
        number=latest.number + 1 if latest else 1,
        note=note,
        metrics=[asdict(measure) for measure in measures],
        metric_options=asdict(choice.options),
        digest=json_digest([text.references, scored]),
        scored_count=sum(scored),
        reference_count=len(text.references),
        warnings=[*warnings_about(text, test_set.target_lang), *about_metrics],
        ready=latest is None,
    )
    setting.record(version, latest, text, is_on=choice.resegment)
    unmatched = _block_ids(latest) if latest else {}
    source_kinds.record(version, latest, text)
    new_blocks = []
    for block in TestSetBlock.cut(_columns(version, text, scored)):
        block.digest = hashlib.sha256(block.content).hexdigest()
        is_stored = unmatched.pop((block.column, block.start, block.digest), None) is not None
        if not is_stored:
            new_blocks.append(block)
    return PreparedVersion(version, new_blocks, ended_block_ids=list(unmatched.values()))


def store(test_set: TestSet, prepared: PreparedVersion) -> Version:
    """Save the version, in the transaction that makes the test set or that of `build_on_latest`."""
    version = prepared.version
    version.test_set = test_set
    version.save()
    ended = TestSetBlock.objects.filter(pk__in=prepared.ended_block_ids)
    ended.update(last_version=version.number - 1)
    for block in prepared.new_blocks:
        block.test_set = test_set
        block.first_version = version.number
    TestSetBlock.objects.bulk_create(prepared.new_blocks, BLOCKS_A_STATEMENT)
    test_set.reload_history()
    return version


def add_measures(latest: Version, measures: Sequence[Measure]) -> None:
    """Let measures with scores from outside join the latest version, after those that it has.

    They change no other ranking, and so need no version of their own. Call this in the transaction
    of `build_on_latest`, and ask for the test set's ranking job there.
    """
    added = [signatures.signed(measure, signatures.unit_of(latest)) for measure in measures]
    rewrite_measures(latest, [*latest.measures, *added])
    latest.test_set.reload_history()


def rewrite_measures(version: Version, measures: Sequence[Measure]) -> None:
    """Store these measures in the place of the version's, if they differ.

    Only those with scores from outside may differ, and the caller holds the test set's lock.
    """
    if measures != version.measures:
        version.metrics = [asdict(measure) for measure in measures]
        version.save(update_fields=["metrics"])


def build_on_latest(test_set: TestSet, prepare_change: Callable[[Version], Store]) -> Version:
    """Prepare a change to the latest version, store it under the lock, and return the new latest.

    If another version came meanwhile, the change is prepared again. Of two changes at once, the
    second therefore builds on the first.
    """
    build_on_each([test_set], prepare_change)
    return test_set.version


def build_on_each(test_sets: Sequence[TestSet], prepare_change: Callable[[Version], Store]) -> None:
    """Do as `build_on_latest` does for some test sets of one task, and change all of them or none.

    The task's lock is taken first, so that a change may also move a test set to another phase.
    """
    while True:
        before = [_latest(test_set) for test_set in test_sets]
        stores = [prepare_change(latest) for latest in before]
        with transaction.atomic():
            lock(test_sets)
            now = [_latest(test_set) for test_set in test_sets]
            if list(map(_identity, now)) == list(map(_identity, before)):
                for store_change in stores:
                    store_change()
                return


def warnings_about(text: formats.TestSetText, lang: str) -> list[str]:
    """Return what the organizers should know about their files and references, each once."""
    return list(dict.fromkeys([*text.warnings, *formats.check_references(text, lang=lang)]))


def lock(test_sets: Sequence[TestSet]) -> None:
    """Take the locks under which these test sets of one task get their versions."""
    try:
        locks.lock(test_sets[0].task)
        for test_set in test_sets:
            locks.lock(test_set)
    except ObjectDoesNotExist:
        raise _deleted_meanwhile() from None


def _latest(test_set: TestSet) -> Version:
    test_set.reload_history()
    if not test_set.history:
        raise _deleted_meanwhile()
    return test_set.version


def _identity(version: Version) -> tuple[int, datetime, list[Measure]]:
    """Return what tells a version from any other, and from itself before `add_measures`.

    The id is not enough, as a restore can bring another version with the same one.
    """
    return version.pk, version.created_at, version.measures


def _deleted_meanwhile() -> InputError:
    return InputError("The test set was deleted meanwhile.")


def _block_ids(version: Version) -> dict[tuple[str, int, str], int]:
    """Return the id of each of the version's blocks, by its column, its start and its digest."""
    rows = version.blocks.values_list("column", "start", "digest", "pk")
    return {(column, start, digest): block_id for column, start, digest, block_id in rows}


def _columns(
    version: Version, text: formats.TestSetText, scored: list[bool]
) -> dict[str, Sequence[Any]]:
    columns: dict[str, Sequence[Any]] = {"source": text.sources or [], "scored": scored}
    columns["audio"] = text.audio or []
    columns.update(zip(version.reference_columns, text.references, strict=True))
    optional = {"label": text.ids, "document": text.documents, "domain": text.domains}
    return columns | {name: values for name, values in optional.items() if values and any(values)}
