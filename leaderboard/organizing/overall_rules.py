"""The choices for a phase's overall table: which test sets count, and what a missing one does."""

from collections.abc import Mapping

from django.db import transaction

from leaderboard.jobs import queue
from leaderboard.models import Job, Phase, TestSet, User
from leaderboard.organizing import phases
from leaderboard.rules import audit, locks
from scoring.wording import listed


@transaction.atomic
def change(
    user: User | None, phase: Phase, counts: Mapping[str, bool], *, missing_counts_as_worst: bool
) -> None:
    """Make both choices at once. `counts` is as for `choose_test_sets`."""
    if locks.lock_phase(phase).missing_counts_as_worst != missing_counts_as_worst:
        phases.change(user, phase, {"missing_counts_as_worst": missing_counts_as_worst})
    # This goes last. It takes the overall job's row, which a worker takes after a ranking's.
    choose_test_sets(user, phase, counts)


@transaction.atomic
def choose_test_sets(user: User | None, phase: Phase, counts: Mapping[str, bool]) -> None:
    """Set, by their slugs, whether these test sets count. The phase's others stay as they are."""
    phase = locks.lock_phase(phase)
    sentences = []
    for wanted, sentence in ((True, "Added {} to"), (False, "Took {} out of")):
        slugs = [slug for slug, value in counts.items() if value == wanted]
        changing = phase.test_sets.filter(slug__in=slugs, counts_overall=not wanted)
        _note_for_hidden(user, phase, slugs, counts=wanted)
        if titles := [f"“{title}”" for title in changing.values_list("title", flat=True)]:
            changing.update(counts_overall=wanted)
            sentences.append(
                f"{sentence.format(listed(titles, most=len(titles)))} the overall ranking."
            )
    if sentences:
        audit.record(user, phase, " ".join(sentences), public=audit.is_under_way(phase))
        queue.request(Job.Kind.OVERALL, phase.task_id)


def _note_for_hidden(user: User | None, phase: Phase, slugs: list[str], *, counts: bool) -> None:
    """Make the choice for those that are hidden. No table changes until they are shown."""
    hidden = TestSet.all_in(phase).filter(hidden=True, slug__in=slugs)
    for test_set in hidden.exclude(counts_overall=counts):
        test_set.counts_overall = counts
        test_set.save(update_fields=["counts_overall"])
        verb = "counts" if counts else "does not count"
        audit.record(user, test_set, f"Chose that it {verb} overall once it is shown.")
