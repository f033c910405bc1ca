"""What a correction does, in sentences for the organizers. Nothing here scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Self

from leaderboard.evaluation import kinds, statistics, without_references
from leaderboard.evaluation.source_kinds import with_same_source
from leaderboard.models import Statistics, TestSet, User, Version
from leaderboard.organizing import public_parts
from leaderboard.organizing.corrections.applying import NextVersion, apply, work_out
from leaderboard.organizing.corrections.base import Correction
from leaderboard.organizing.corrections.differences import TextDifference
from leaderboard.organizing.corrections.likeness import grave_warnings
from leaderboard.rules import disclosure, entries, splits
from scoring import formats
from scoring.wording import counted


@dataclass(frozen=True)
class CorrectionReport:
    version: Version  # It is not saved unless the correction was applied.
    difference: TextDifference
    changes: list[str]
    consequences: list[str]
    entries_to_score: int
    grave_warnings: list[str]
    warnings: list[str]

    @classmethod
    def of(cls, made: NextVersion, grave: list[str]) -> Self:
        test_set = made.follows.test_set
        to_score = _entries_to_score(made)
        return cls(
            version=made.version,
            difference=made.difference,
            changes=[*made.difference.in_numbers(), *_about_metrics(made)],
            consequences=[
                _about_entries(made, to_score),
                *_about_text(test_set, made.difference),
                *_about_findings(test_set),
            ],
            entries_to_score=to_score,
            grave_warnings=grave,
            warnings=[*made.version.warnings, *_advice(test_set, made.difference)],
        )


def dry_run(
    test_set: TestSet, correction: Correction, based_on: int | None = None
) -> CorrectionReport:
    """Return what the correction would do, and change nothing."""
    made = work_out(test_set.version, correction, based_on)
    return CorrectionReport.of(made, grave_warnings(made))


def apply_and_report(
    user: User, test_set: TestSet, correction: Correction, based_on: int | None = None
) -> CorrectionReport:
    """Apply the correction, and return what its preview would have said."""
    made = apply(user, test_set, correction, based_on)
    return CorrectionReport.of(made, grave_warnings(made))


def _entries_to_score(made: NextVersion) -> int:
    """Count the active entries, less those that an earlier version has all the statistics of."""
    history = [one for one in made.follows.test_set.history if one.number <= made.follows.number]
    active = list(entries.active(made.follows.test_set))
    text = made.difference.after
    scored = text.only_scored(range(text.size))
    to_score = set()
    for measure in kinds.scored_by_workers(made.version):
        alike = statistics.versions_alike(history, measure, made.version.digest, scored)
        alike = with_same_source(made.version, measure, alike)
        reusable = Statistics.objects.filter(version__in=alike, signature=measure.signature)
        wanted = {entry.pk for entry in active if kinds.kind_of(measure).is_for(entry)}
        to_score |= wanted - set(reusable.values_list("submission", flat=True))
    return len(to_score)


def _about_metrics(made: NextVersion) -> Iterator[str]:
    before, after = _metrics_in_words(made.follows), _metrics_in_words(made.version)
    if before != after:
        yield f"The metrics go from {before} to {after}."


def _metrics_in_words(version: Version) -> str:
    official, *others = [measure.label for measure in version.measures]
    return ", ".join([f"{official} (official)", *others])


def _about_entries(made: NextVersion, to_score: int) -> str:
    if not kinds.ranked(made.version):
        return (
            "The test set has no reference then. Entries are still accepted, and are scored once "
            "you add one."
        )
    idle = without_references.what_is_idle(made.version)
    return f"{idle} {_about_scoring(made, to_score)}".lstrip()


def _about_scoring(made: NextVersion, to_score: int) -> str:
    scoring = "No entry needs to be scored again."
    if to_score:
        how_many = "1 entry is" if to_score == 1 else f"{to_score:,} entries are"
        scoring = f"{how_many} scored again."
    active = entries.active(made.follows.test_set).filter(rated_only=False).count()
    if not active:
        return scoring
    if 0 < to_score < active:
        scoring += " For the rest, earlier scores are used."
    moved = "the entry has" if active == 1 else f"all {active:,} entries have"
    return f"{scoring} The present ranking shows until {moved} moved to the new version."


def _about_text(test_set: TestSet, difference: TextDifference) -> Iterator[str]:
    before, after = difference.before, difference.after
    has_new_text = any(reference not in before.references for reference in after.references)
    if has_new_text and disclosure.data_is_released(test_set.phase):
        yield "The references are released, so whoever can download them gets the new text at once."
    loses_text = any(reference not in after.references for reference in before.references)
    if loses_text and test_set.phase.releases_data:
        yield (
            "The comparisons of earlier versions still show the old text to whoever gets the "
            "references. If it must stay secret, do not release the data, or hide the test set."
        )
    if before.documents != after.documents:
        yield "Intervals and ties are worked out again, as they depend on the documents."
    if difference.has_other_source:
        yield from _about_source(after)
    elif after.documents and not after.sources and not _had_documents_at_first(test_set):
        if before.documents != after.documents:
            yield "Participants get these document ids with their download."
    elif (before.documents, before.domains) != (after.documents, after.domains):
        yield "The source that participants download stays as it was first entered."


def _had_documents_at_first(test_set: TestSet) -> bool:
    return test_set.history[0].blocks.filter(column="document").exists()


def _about_source(after: formats.TestSetText) -> Iterator[str]:
    what = "this text" if after.sources else "these names of audio"
    if not after.source_lines:
        what = "only the segments' ids and documents"
    yield f"Whoever may download the source gets {what} at once."
    yield "Entries keep their outputs, and no segment moves between the public and the hidden part."


def _about_findings(test_set: TestSet) -> Iterator[str]:
    own_versions = {version.pk for version in test_set.history}
    for publication in test_set.task.publications.defer("results").order_by("number"):
        for planned in publication.plan.test_sets:
            if planned.version in own_versions:
                yield (
                    f"Findings {publication.number} rest on version {planned.version_number}, and "
                    "stay as they are. Only findings that you publish later have this correction."
                )


def _advice(test_set: TestSet, difference: TextDifference) -> Iterator[str]:
    before, after = difference.before, difference.after
    if before.references and not after.references and after.scored:
        dropped = counted(after.scored.count(False), "segment")
        yield (
            f"Scoring still leaves out {dropped}. Take back any that you dropped only because of "
            "the reference."
        )
    if before.documents != after.documents and (divided := _divided_documents(test_set, after)):
        yield (
            "No segment moves between the public and the hidden part, so both have segments of "
            f"{counted(divided, 'document')}. To keep documents whole, draw the public "
            "part again on the Design tab once this is applied."
        )


def _divided_documents(test_set: TestSet, text: formats.TestSetText) -> int:
    """Count the documents that lie in both parts, if a new draw could keep them whole."""
    if not (public_parts.can_draw_again(test_set.phase) and splits.is_split_by_document(text)):
        return 0
    is_public = splits.public_segments(test_set.split, test_set.phase.public_percent)
    documents = text.only_scored(text.documents or [])
    public, hidden = (
        set(compress(documents, text.only_scored(side.tolist())))
        for side in (is_public, ~is_public)
    )
    return len(public & hidden)
