"""Entries that are only rated, such as a human reference. No metric scores them.

They are baselines that are ranked by uploaded scores alone, and they need have no text. Ratings
usually come after the results, so such an entry is official whenever it is added.
"""

from django.db import transaction

from leaderboard.evaluation import rankings, statistics, versions
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.pair_analyses import kept as kept_pairs
from leaderboard.models import Job, Output, Screening, Submission, TestSet, Upload, User
from leaderboard.models.names import fold_name
from leaderboard.models.validators import validate_fields
from leaderboard.organizing import baseline_deletion
from leaderboard.participating import new_entries, systems, teams
from leaderboard.participating.entry_changes import steps
from leaderboard.rules import audit, entries, locks, schedule
from scoring import formats
from scoring.errors import InputError


def reference_text(test_set: TestSet, number: int) -> formats.SystemOutput:
    """Return a reference as an output. A later correction leaves that copy as it was rated."""
    version = test_set.version
    if not 1 <= number <= version.reference_count:
        raise InputError(f"{test_set} has no reference {number}.")
    return formats.SystemOutput(None, versions.whole(version).references[number - 1], [])


def add_without_output(user: User, test_set: TestSet, name: str) -> Submission:
    """Add a system whose ratings the organizers have, but not its text."""
    return add(user, test_set, name, None)


def add(
    user: User,
    test_set: TestSet,
    name: str,
    output: formats.SystemOutput | None,
    description: str = "",
) -> Submission:
    """Add an entry that is only rated, or return the one that has this name and text already."""
    return enter(user, test_set, Submission(name=name, description=description), output)


@transaction.atomic
def enter(
    user: User | None, test_set: TestSet, entry: Submission, output: formats.SystemOutput | None
) -> Submission:
    """Do as `add` does with an unsaved entry, which may have a track too."""
    entry.test_set, entry.submitted_by, entry.rated_only = test_set, user, True
    validate_fields(entry, ["name", "description", "track"])
    locks.lock(test_set)
    if namesake := _namesake(entry):
        if namesake.rated_only and _has_text(namesake, output):
            return namesake
        raise InputError(
            f"There is a baseline “{namesake}” already. Choose another name, or change that entry "
            "on its page."
        )
    entry.team = teams.of_organizers(test_set.task)
    systems.attach(entry)
    entry.save()
    _store_output(entry, output)
    audit.record(user, test_set, f"Added “{entry}” (no. {entry.pk}), which is only rated.")
    rankings.request(test_set)
    return entry


def why_output_is_fixed(entry: Submission) -> str:
    """Return why the entry's text cannot be given, replaced or removed."""
    if not entry.rated_only:
        return "Only an entry that is only rated can get another text."
    if _was_scored(entry):
        return "Metrics have scored this text before, so it stays. Add another entry instead."
    if rounds := baseline_deletion.rounds_with(entry):
        return f"This text is rated in {rounds}, so it stays. Add another entry instead."
    return ""


@transaction.atomic
def set_output(user: User, entry: Submission, output: formats.SystemOutput | None) -> str:
    """Give the entry this text or none, and return a sentence that says so. Its ratings stay."""
    _lock(entry)
    if reason := why_output_is_fixed(entry):
        raise InputError(reason)
    if not _has_text(entry, output):
        _store_output(entry, output)
        done = "Set" if output else "Removed"
        audit.record(user, entry.test_set, f"{done} the text of “{entry}” (no. {entry.pk}).")
        rankings.request(entry.test_set)
    return f"The text of “{entry}” is {'saved' if output else 'removed'}."


def why_always_scored(entry: Submission) -> str:
    """Return why the entry cannot be marked as only rated."""
    if not entry.team.of_organizers:
        return "Only a baseline can be marked as only rated."
    return "The consensus is made by the site, and is always scored." if entry.derived else ""


@transaction.atomic
def mark(user: User, entry: Submission) -> str:
    """Take a baseline out of the metrics' rankings, and return the sentences that say so."""
    _lock(entry)
    if reason := why_always_scored(entry):
        raise InputError(reason)
    consensus = list(baseline_deletion.made_from(entry))
    also = "The consensus, which may have held its lines, is deleted." if consensus else ""
    if not entry.rated_only:
        baseline_deletion.erase(consensus)
        # A job that has failed would keep the entry out of every ranking.
        Job.objects.filter(kind__in=Job.SCORING_KINDS, target=entry.pk).delete()
        event = steps.joined(f"Marked “{entry}” (no. {entry.pk}) as only rated.", also)
        steps.save(user, entry, {"rated_only": True, "after_results": False}, event)
    return steps.joined(f"“{entry}” is only rated, so no metric scores it.", also)


@transaction.atomic
def unmark(user: User, entry: Submission) -> str:
    """Let the metrics score the entry as any baseline, and return a sentence that says so."""
    _lock(entry)
    if not entry.has_output:
        raise InputError(f"“{entry}” has no text for a metric to score. Give it one first.")
    if entry.rated_only:
        is_late = schedule.is_standing(entry.test_set.phase, entry.received_at)
        # Its scoring jobs come first, as a worker too locks those before the ranking job.
        entry.rated_only = False
        statistics.request_missed(entry)
        event = f"Let the metrics score “{entry}” (no. {entry.pk})."
        steps.save(user, entry, {"rated_only": False, "after_results": is_late}, event)
    return f"The metrics score “{entry}”."


def _lock(entry: Submission) -> None:
    steps.lock(entry)
    entry.refresh_from_db(fields=["rated_only", "after_results", "upload"])


def _was_scored(entry: Submission) -> bool:
    """Return whether a worker or a scorer scored its text, before it was marked as only rated."""
    its_metrics = (
        (version, kind_of(measure))
        for version in entry.test_set.history
        for measure in version.measures
        if not measure.parts and not kind_of(measure).is_for(entry)
    )
    is_revised = any(entry.pk in kind.revisions(version) for version, kind in its_metrics)
    return is_revised or entry.statistics.exists()


def _namesake(entry: Submission) -> Submission | None:
    """Return the baseline in the running whose name a score file could not tell from this one's."""
    baselines = entries.active(entry.test_set).filter(team__of_organizers=True)
    for pk, name in baselines.values_list("pk", "name"):
        if fold_name(name) == fold_name(entry.name):
            return baselines.get(pk=pk)
    return None


def _has_text(entry: Submission, output: formats.SystemOutput | None) -> bool:
    """Return whether the entry's text is this output, or whether both are absent."""
    stored = Output.objects.filter(submission=entry).values_list("segments", flat=True).first()
    return bool(stored == (output.segments if output else None))


def _store_output(entry: Submission, output: formats.SystemOutput | None) -> None:
    """Put the output in the place of the entry's text, and delete all that came of the old one.

    The file that it came in is not kept, as one in WMT XML may hold other systems.
    """
    old_upload_id = entry.upload_id
    # A job that is running would store a cut of the old text, and a failed one bar the new.
    Job.objects.filter(kind__in=Job.CUTTING_KINDS, target=entry.pk).delete()
    Output.objects.filter(submission=entry).delete()
    Screening.objects.filter(submission=entry).delete()
    entry.cuts.all().delete()
    kept_pairs.drop_those_of([entry.pk])
    entry.upload, entry.warnings, entry.reading, entry.digest = None, [], "", ""
    if output:
        upload = new_entries.as_upload(entry.name, output)
        upload.task = entry.test_set.task
        upload.save()
        new_entries.output_row(entry.pk, output).save(force_insert=True)
        entry.upload, entry.warnings, entry.reading = upload, output.warnings, output.reading
    entry.save(update_fields=["upload", "warnings", "reading", "digest"])
    if old_upload_id:
        Upload.objects.filter(pk=old_upload_id, submissions=None).delete()
