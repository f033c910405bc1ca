"""Deleting a baseline for good, as an output that was uploaded by mistake may be secret."""

from django.db import transaction
from django.db.models import QuerySet

from leaderboard.evaluation import rankings
from leaderboard.evaluation.pair_analyses import kept as kept_pairs
from leaderboard.models import Job, ScoresUpload, Submission, System, Upload, User
from leaderboard.participating.entry_changes import steps
from leaderboard.rules import audit
from scoring.errors import InputError
from scoring.wording import listed


def why_kept(entry: Submission) -> str:
    """Return why the entry cannot be deleted."""
    if not entry.team.of_organizers:
        return "Only a baseline can be deleted. A team's entry can be withdrawn or disqualified."
    for publication in entry.test_set.task.publications.defer("results").reverse():
        planned = (system for one in publication.plan.test_sets for system in one.systems)
        if any(system.id == entry.pk for system in planned):
            return (
                f"The findings no. {publication.number} hold this baseline, and they never change. "
                "So it cannot be deleted."
            )
    if rounds := rounds_with(entry):
        return f"It is rated in {rounds}. Delete that first, or withdraw the baseline instead."
    return ""


def rounds_with(entry: Submission) -> str:
    """Return words for the rounds of rating that hold a copy of the entry's text, if any do."""
    names = [f"“{round_}”" for round_ in entry.rounds.all()]
    return f"the {'rounds' if names[1:] else 'round'} {listed(names)}" if names else ""


def made_from(entry: Submission) -> QuerySet[Submission]:
    """Return each consensus that may hold lines of the baseline."""
    if entry.derived or entry.after_results or entry.rated_only:
        return Submission.objects.none()
    return entry.test_set.submissions.filter(derived=True, received_at__gte=entry.received_at)


def shares_its_file(entry: Submission) -> bool:
    others = Submission.objects.exclude(pk=entry.pk)
    return entry.has_output and others.filter(upload=entry.upload_id).exists()


@transaction.atomic
def delete(user: User, entry: Submission) -> str:
    """Delete the baseline with its file, text and scores, and return the sentences that say so."""
    steps.lock(entry)
    if reason := why_kept(entry):
        raise InputError(reason)
    consensus = list(made_from(entry))
    also = "The consensus, which may have held its lines, is deleted too." if consensus else ""
    event = f"Deleted the baseline “{entry}” (no. {entry.pk})."
    audit.record(user, entry.test_set, steps.joined(event, also))
    erase([entry, *consensus])
    rankings.request(entry.test_set)
    return steps.joined(f"The baseline “{entry}” is deleted.", also)


def erase(doomed: list[Submission]) -> None:
    """Delete the entries with their jobs, and the uploads and systems that no other entry has."""
    ids = [entry.pk for entry in doomed]
    Job.objects.filter(kind__in=Job.SCORING_KINDS, target__in=ids).delete()
    kept_pairs.drop_those_of(ids)
    uploads_of_scores = list(
        ScoresUpload.objects.filter(layers__submission__in=ids)
        .values_list("pk", flat=True)
        .distinct()
    )
    Submission.objects.filter(pk__in=ids).delete()
    ScoresUpload.objects.filter(pk__in=uploads_of_scores, layers=None).delete()
    Upload.objects.filter(pk__in=[one.upload_id for one in doomed], submissions=None).delete()
    System.objects.filter(pk__in=[one.system_id for one in doomed], submissions=None).delete()
