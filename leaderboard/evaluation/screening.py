"""Finding outputs that are mostly empty or copy a reference, so that the organizers can look.

The first kind can probe the references a line at a time, and the second shows that they leaked.
"""

from collections.abc import Sequence

from django.db.models import F, Q

from leaderboard.config.lru import LruCache
from leaderboard.evaluation import versions
from leaderboard.evaluation.resegmenting import cuts
from leaderboard.models import Screening, Submission, Task, TestSet, Version

_references: LruCache[list[tuple[str, ...]]] = LruCache(12)
_FOR_A_BASELINE = " If it is there for people to rate, mark it as only rated."


def screen_new(version: Version) -> list[Screening]:
    """Return an unsaved screening of each entry that was not yet held against this version.

    An entry that is out of the running is screened only once, unless it is flagged as a copy: the
    reference that it equals may have been removed since.
    """
    is_copy = Q(screening__copied__gt=F("screening__version__scored_count") / 2)
    out_of_date = (Submission.ACTIVE | is_copy) & Q(screening__version__number__lt=version.number)
    with_output = version.test_set.submissions.exclude(upload=None).exclude(
        pk__in=cuts.uncut(version)
    )
    due = with_output.filter(Q(screening=None) | out_of_date)
    return [_screen(version, submission_id) for submission_id in due.values_list("pk", flat=True)]


def save(screenings: Sequence[Screening]) -> None:
    """Store the screenings, each in the place of the entry's earlier one."""
    Screening.objects.bulk_create(
        screenings,
        update_conflicts=True,
        unique_fields=["submission"],
        update_fields=["version", "empty", "copied"],
    )


def flags(subject: Task | TestSet) -> dict[Submission, str]:
    """Return a remark on each entry of which over half is empty, or copies a reference.

    An entry that is only rated gets none, as no metric holds it against the references.
    """
    path = "submission__test_set" if isinstance(subject, TestSet) else "submission__test_set__task"
    half = F("version__scored_count") / 2
    flagged = Screening.objects.filter(Q(empty__gt=half) | Q(copied__gt=half), **{path: subject})
    flagged = flagged.filter(submission__rated_only=False)
    return {
        screening.submission: _in_words(screening)
        for screening in flagged.select_related("submission__team", "version").order_by("pk")
    }


def _in_words(screening: Screening) -> str:
    scored = f"{screening.version.scored_count:,} scored segments"
    if screening.copied > screening.empty:
        entry = screening.submission
        advice = _FOR_A_BASELINE if entry.team.of_organizers and not entry.derived else ""
        return f"It equals a reference in {screening.copied:,} of the {scored}.{advice}"
    return f"It is empty in {screening.empty:,} of the {scored}."


def _screen(version: Version, submission_id: int) -> Screening:
    output = [bare(segment) for segment in versions.output(version, submission_id)]
    references = _references.get((version.pk, version.created_at), lambda: _by_segment(version))
    empty = copied = 0
    for segment, its_references in zip(output, references, strict=True):
        if segment and segment in its_references:
            copied += 1
        elif not segment and segment not in its_references:
            empty += 1
    return Screening(submission_id=submission_id, version=version, empty=empty, copied=copied)


def _by_segment(version: Version) -> list[tuple[str, ...]]:
    """Return the bare references of each scored segment."""
    references = [map(bare, reference) for reference in versions.references(version)]
    return list(zip(*references, strict=True)) if references else [()] * version.scored_count


def bare(text: str) -> str:
    """Drop spaces and letter case, which a copy can change at little or no cost to its scores."""
    return "".join(text.split()).casefold()
