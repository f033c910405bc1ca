"""Changes to references, scored segments or metrics. Each makes a new version."""

import re
from collections.abc import Callable
from dataclasses import replace

from django.conf import settings
from django.db import transaction

from leaderboard.evaluation import rankings, statistics, versions
from leaderboard.evaluation.versions import Scoring
from leaderboard.models import TestSet, User, Version
from leaderboard.organizing import testsets
from leaderboard.rules import audit, entries
from scoring import formats
from scoring.errors import InputError
from scoring.inference import Method

Change = Callable[[formats.TestSetText], formats.TestSetText]


def upload_reference(
    user: User, test_set: TestSet, file: formats.File, replaces: int | None, reason: str = ""
) -> Version:
    """Add the references in `file`, or put its one reference in the place of number `replaces`."""
    handed_out = versions.handed_out(test_set)
    data, suffix = formats.write_source(handed_out, test_set.source_formats[0])
    source = formats.File.from_bytes(f"the source{suffix}", data)
    read = formats.read_test_set(source, [file], limits=settings.LIMITS)
    if not read.references or read.size != handed_out.size:
        raise InputError(f"{file.name} holds no reference for this test set.")

    def change(text: formats.TestSetText) -> formats.TestSetText:
        references = [*text.references, *read.references]
        if replaces is not None:
            _require_reference(text, replaces)
            if len(read.references) > 1:
                raise InputError(f"{file.name} holds {len(read.references)} references, not one.")
            references = list(text.references)
            references[replaces - 1] = read.references[0]
        scored = text.scored
        if not text.references and read.scored:
            scored = [a and b for a, b in zip(scored or read.scored, read.scored, strict=True)]
        return replace(text, references=references, scored=scored, warnings=read.warnings)

    what = "Added a reference." if replaces is None else f"Replaced reference {replaces}."
    return _apply(user, test_set, what, reason, change)


def edit_reference(
    user: User, test_set: TestSet, reference: int, segment: int, wording: str, reason: str = ""
) -> Version:
    if len(wording) > settings.LIMITS.segment_chars:
        raise settings.LIMITS.refusal("segment_chars", "The new text")

    def change(text: formats.TestSetText) -> formats.TestSetText:
        _require_reference(text, reference)
        _require_segment(text, segment)
        references = [list(side) for side in text.references]
        references[reference - 1][segment - 1] = wording.replace("\r\n", "\n").rstrip()
        return replace(text, references=references)

    # No number in the note: whether the public scores move would tell which part it is in.
    return _apply(user, test_set, f"Corrected a segment of reference {reference}.", reason, change)


def set_scored(
    user: User, test_set: TestSet, numbers: str, scored: bool, reason: str = ""
) -> Version:
    """Drop segments such as "3, 10-12" from scoring, or take them back. Outputs keep them."""
    chosen = parse_numbers(numbers, test_set.segment_count)

    def change(text: formats.TestSetText) -> formats.TestSetText:
        flags = list(text.scored or [True] * text.size)
        for number in chosen:
            if scored and text.references and not any(r[number - 1] for r in text.references):
                raise InputError(f"Segment {number} has no reference, so it cannot be scored.")
            flags[number - 1] = scored
        return replace(text, scored=None if all(flags) else flags)

    some = f"{len(chosen):,} segment{'s' * (len(chosen) > 1)}"
    what = f"Took {some} back into scoring." if scored else f"Dropped {some} from scoring."
    return _apply(user, test_set, what, reason, change)


@transaction.atomic
def change_scoring(user: User | None, test_set: TestSet, scoring: Scoring) -> Version:
    """A new version only if a metric, their order or a signature differs."""
    version = latest(test_set)
    measures = scoring.measures(versions.references(version))
    if measures == version.measures:
        return version
    before = {measure.name: measure for measure in version.measures}
    now = {measure.name: measure for measure in measures}
    said = [f"Added {m.label}." for m in measures if m.name not in before]
    said += [f"Removed {m.label}." for m in before.values() if m.name not in now]
    said += [
        f"Replaced the scores of {m.label}." if m.outside else f"Changed how {m.label} is computed."
        for m in measures
        if before.get(m.name, m) != m
    ]
    if measures[0].name != version.measures[0].name:
        said.append(f"Made {measures[0].label} the official metric.")
    note = " ".join(said) or "Put the metrics in another order."
    return _add_version(user, test_set, versions.whole(version), scoring, note)


@transaction.atomic
def reconfigure(
    user: User, test_set: TestSet, details: dict[str, str], scoring: Scoring, method: Method
) -> None:
    """All of a test set's settings at once: its title and languages, metrics and statistics."""
    if changed := {k: v for k, v in details.items() if getattr(test_set, k) != v}:
        vars(test_set).update(changed)
        test_set.save(update_fields=list(changed))
        said = ", ".join(f"{name.replace('_', ' ')} to “{new}”" for name, new in changed.items())
        audit.record(user, test_set, f"Changed {said}.")
    change_scoring(user, test_set, scoring)
    testsets.change_method(user, test_set, method)


def parse_numbers(text: str, count: int) -> set[int]:
    numbers: set[int] = set()
    for item in re.sub(r"\s*[-–]\s*", "-", text).replace(",", " ").split():
        match = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", item)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise InputError(f"“{item}” is not a segment number or a range such as 10-12.")
        first, last = int(match[1]), int(match[2] or match[1])
        if first < 1 or last > count:
            raise InputError(f"“{item}” is out of range: segments run from 1 to {count:,}.")
        numbers.update(range(first, last + 1))
    if not numbers:
        raise InputError("Name at least one segment.")
    return numbers


@transaction.atomic
def _apply(user: User, test_set: TestSet, what: str, reason: str, change: Change) -> Version:
    version = latest(test_set)
    text = versions.whole(version)
    changed = change(text)
    if (changed.references, changed.scored) == (text.references, text.scored):
        raise InputError("That would change nothing.")
    return _add_version(user, test_set, changed, Scoring.of(version), f"{what} {reason}".strip())


def latest(test_set: TestSet) -> Version:
    """With a lock, so that of two corrections at once the second builds on the first."""
    TestSet.objects.select_for_update(no_key=True).only("pk").get(pk=test_set.pk)
    vars(test_set).pop("history", None)
    return test_set.version


def _add_version(
    user: User | None, test_set: TestSet, text: formats.TestSetText, scoring: Scoring, note: str
) -> Version:
    version = versions.store(test_set, text, scoring, note)
    audit.record(user, test_set, f"Version {version.number}: {note}")
    for pk in entries.active(test_set).order_by("pk").values_list("pk", flat=True):
        statistics.request(pk, version)
    rankings.request(test_set)
    return version


def _require_reference(text: formats.TestSetText, number: int) -> None:
    if not 1 <= number <= len(text.references):
        raise InputError(f"There is no reference {number}; there are {len(text.references)}.")


def _require_segment(text: formats.TestSetText, number: int) -> None:
    if not 1 <= number <= text.size:
        raise InputError(f"There is no segment {number}; they run from 1 to {text.size:,}.")
