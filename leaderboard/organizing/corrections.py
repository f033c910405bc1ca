"""Correcting a test set's references, or which segments are scored. Each makes a new version."""

import re
from collections.abc import Callable
from dataclasses import replace

from django.conf import settings
from django.template.defaultfilters import pluralize

from leaderboard.evaluation import new_versions, rankings, statistics, versions
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.jobs.lease import Store
from leaderboard.models import TestSet, User, Version
from leaderboard.rules import audit, entries
from scoring import formats
from scoring.errors import InputError

# The most characters in the reason for a correction, and in a list of segment numbers.
LONGEST_REASON = 500
LONGEST_NUMBERS = 20_000

TextEdit = Callable[[formats.TestSetText], formats.TestSetText]


def upload_reference(
    user: User,
    test_set: TestSet,
    file: formats.File,
    replaces: int | None,
    reason: str = "",
    *,
    drop_blank: bool = False,
) -> Version:
    """Add the references in `file`, or put its one reference in the place of number `replaces`.

    With `drop_blank`, the segments whose references are then all blank are no longer scored.
    """
    uploaded = _read_references(test_set, file)

    def correct(edit: TextEdit, what: str) -> Version:
        def edit_and_drop(text: formats.TestSetText) -> formats.TestSetText:
            return formats.drop_blank_segments(edit(text))

        return _correct(user, test_set, edit_and_drop if drop_blank else edit, what, reason)

    def add(text: formats.TestSetText) -> formats.TestSetText:
        references = [*text.references, *uploaded.references]
        scored = text.scored
        # The first references may lack some segments, which then cannot be scored.
        if not text.references and uploaded.scored:
            so_far = text.scored or [True] * text.size
            scored = [was and has for was, has in zip(so_far, uploaded.scored, strict=True)]
        return replace(text, references=references, scored=scored, warnings=uploaded.warnings)

    if replaces is None:
        return correct(add, "Added a reference.")

    def swap(text: formats.TestSetText) -> formats.TestSetText:
        _require_reference(text, replaces)
        if len(uploaded.references) > 1:
            raise InputError(f"{file.name} holds {len(uploaded.references)} references, not one.")
        references = list(text.references)
        references[replaces - 1] = uploaded.references[0]
        return replace(text, references=references, warnings=uploaded.warnings)

    return correct(swap, f"Replaced reference {replaces}.")


def edit_reference(
    user: User, test_set: TestSet, reference: int, segment: int, wording: str, reason: str = ""
) -> Version:
    """Give one segment of one reference a new wording. Both are counted from 1."""
    if len(wording) > settings.LIMITS.segment_chars:
        raise settings.LIMITS.refusal("segment_chars", "The new text")

    def edit(text: formats.TestSetText) -> formats.TestSetText:
        _require_reference(text, reference)
        if not 1 <= segment <= text.size:
            raise InputError(f"There is no segment {segment}; they run from 1 to {text.size:,}.")
        references = [list(segments) for segments in text.references]
        references[reference - 1][segment - 1] = wording.replace("\r\n", "\n").rstrip()
        return replace(text, references=references)

    # The note names no segment, as whether the public scores move would tell which part it is in.
    return _correct(user, test_set, edit, f"Corrected a segment of reference {reference}.", reason)


def set_scored(
    user: User, test_set: TestSet, numbers: str, scored: bool, reason: str = ""
) -> Version:
    """Drop segments such as "3, 10-12" from scoring, or take them back. Outputs keep them."""
    chosen = parse_numbers(numbers, test_set.segment_count)

    def edit(text: formats.TestSetText) -> formats.TestSetText:
        flags = list(text.scored or [True] * text.size)
        for number in chosen:
            has_reference = any(reference[number - 1] for reference in text.references)
            if scored and text.references and not has_reference:
                raise InputError(f"Segment {number} has no reference, so it cannot be scored.")
            flags[number - 1] = scored
        return replace(text, scored=None if all(flags) else flags)

    segments = f"{len(chosen):,} segment{pluralize(len(chosen))}"
    what = f"Took {segments} back into scoring." if scored else f"Dropped {segments} from scoring."
    return _correct(user, test_set, edit, what, reason)


def prepare_version(
    user: User, latest: Version, text: formats.TestSetText, metrics: MetricChoice, note: str
) -> Store:
    """Prepare the version that follows `latest`, for `new_versions.build_on_latest`.

    The function that it returns stores and logs it, and has every active entry scored against it.
    """
    test_set = latest.test_set
    prepared = new_versions.prepare(test_set, latest, text, metrics, note)

    def store() -> None:
        version = new_versions.store(test_set, prepared)
        audit.record(user, test_set, f"Version {version.number}: {note}")
        active_ids = entries.active(test_set).order_by("pk").values_list("pk", flat=True)
        statistics.request_many(list(active_ids), version)
        rankings.request(test_set)

    return store


def _correct(user: User, test_set: TestSet, edit: TextEdit, what: str, reason: str) -> Version:
    """Make a new version from the latest one's text, as `edit` changes it."""
    note = f"{what} {reason}".strip()

    def prepare(latest: Version) -> Store:
        text = versions.whole(latest)
        edited = edit(text)
        if edited.references == text.references and edited.scored == text.scored:
            raise InputError("That would change nothing.")
        return prepare_version(user, latest, edited, MetricChoice.of(latest), note)

    return new_versions.build_on_latest(test_set, prepare)


def _read_references(test_set: TestSet, file: formats.File) -> formats.TestSetText:
    """Read `file` beside the source that participants download, as at the first upload."""
    handed_out = versions.handed_out(test_set)
    data, suffix = formats.write_source(handed_out, test_set.source_formats[0])
    source = formats.File.from_bytes(f"the source{suffix}", data)
    text = formats.read_test_set(source, [file], limits=settings.LIMITS)
    if not text.references or text.size != handed_out.size:
        raise InputError(f"{file.name} holds no reference for this test set.")
    return text


def _require_reference(text: formats.TestSetText, number: int) -> None:
    if not 1 <= number <= len(text.references):
        raise InputError(f"There is no reference {number}; there are {len(text.references)}.")


def parse_numbers(text: str, segment_count: int) -> set[int]:
    """Return the segments that a list such as "3, 10-12" names."""
    numbers: set[int] = set()
    with_plain_dashes = re.sub(r"\s*[-–]\s*", "-", text)
    reached = 0
    for item in sorted(with_plain_dashes.replace(",", " ").split(), key=_parse_range):
        first, last = _parse_range(item)
        if first < 1 or last > segment_count:
            raise InputError(f"“{item}” is out of range: segments run from 1 to {segment_count:,}.")
        numbers.update(range(max(first, reached + 1), last + 1))  # Overlaps cost no time.
        reached = max(reached, last)
    if not numbers:
        raise InputError("Name at least one segment.")
    return numbers


def _parse_range(item: str) -> tuple[int, int]:
    if match := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", item):
        first, last = int(match[1]), int(match[2] or match[1])
        if first <= last:
            return first, last
    raise InputError(f"“{item}” is not a segment number or a range such as 10-12.")
