"""From an uploaded file to a submission that waits for a worker."""

import hashlib
import json
from dataclasses import replace
from datetime import datetime

from django.conf import settings
from django.db import transaction

from leaderboard.accounts import ratelimit
from leaderboard.evaluation import kinds, rankings, statistics, versions
from leaderboard.models import Output, Submission, Team, TestSet, Upload
from leaderboard.models.validators import validate_fields
from leaderboard.participating import systems, teams
from leaderboard.rules import audit, entries, locks, quotas, schedule
from leaderboard.rules.access import Role
from scoring import formats
from scoring.errors import InputError


def check(role: Role, test_set: TestSet, upload: Upload) -> formats.SystemOutput:
    """Return the file's one output, with all warnings. It reads no reference and uses no quota."""
    role.in_phase(test_set.phase).require_source()
    if not role.organizes:
        ratelimit.spend("upload", role.user.pk)
    file = formats.File.from_bytes(upload.name, bytes(upload.content))
    handed_out = versions.handed_out(test_set)
    outputs = formats.read_outputs(file, handed_out, limits=settings.LIMITS)
    if len(outputs) > 1:
        names = ", ".join(str(output.name) for output in outputs)
        raise InputError(
            f"{upload.name} holds {len(outputs)} systems ({names}). Submit one at a time."
        )
    return with_warnings(outputs[0], handed_out, test_set.target_lang)


def with_warnings(
    output: formats.SystemOutput, handed_out: formats.TestSetText, lang: str
) -> formats.SystemOutput:
    """Return the output with the warnings added that a look at it beside the source gives."""
    found = formats.check_output(output.segments, handed_out, lang=lang)
    return replace(output, warnings=list(dict.fromkeys([*output.warnings, *found])))


def submit(role: Role, submission: Submission, upload: Upload, at: datetime) -> Submission:
    """Accept a file received at `at`. Sent twice in a row, it is one submission."""
    test_set = submission.test_set
    if reason := role.in_phase(test_set.phase).why_no_entries(at):
        raise InputError(reason)
    _require_track(role, submission.track)
    output = check(role, test_set, upload)
    submission.after_results = schedule.is_standing(test_set.phase, at)
    submission.chosen = submission.chosen and not submission.after_results
    with transaction.atomic():
        # The lock makes counting and saving one step, so uploads at once can't beat a quota.
        team = locks.lock(teams.for_submitting(role))
        if original := _repeated_submission(team, submission, upload):
            if submission.chosen and not original.chosen and not team.of_organizers:
                entries.make_primary(role.user, original)
            return original
        if refusal := quotas.allowance(test_set, team, at).refusal:
            raise InputError(refusal)
        submission.team = team
        submission.submitted_by = role.user
        submission.received_at = at
        submission.mail_result = submission.mail_result and settings.HAS_MAIL_SERVER
        if submission.chosen:
            entries.forget_choice(submission)
        enter(submission, upload, output)
        event = f"Submitted “{submission}” (no. {submission.pk}) for the team “{team}”."
        audit.record(role.user, test_set, event)
    return submission


def enter_text(submission: Submission, output: formats.SystemOutput) -> Submission:
    """Store an organizers' entry whose output came in no file of its own, and have it scored."""
    enter(submission, as_upload(submission.name, output), output)
    return submission


def as_upload(name: str, output: formats.SystemOutput) -> Upload:
    """Return a file that holds the output, as a row that is not saved yet."""
    data, suffix = formats.write_segments(output.segments)
    return Upload(name=name + suffix, content=data)


@transaction.atomic
def enter(submission: Submission, upload: Upload, output: formats.SystemOutput) -> None:
    """Store a submission that the rules have let in, and have it scored."""
    validate_fields(submission, ["name", "description", "track"])
    test_set = submission.test_set
    upload.task = test_set.task
    upload.save()
    submission.upload = upload
    submission.digest = _digest(submission, upload)
    submission.warnings = output.warnings
    systems.attach(submission)
    submission.save()
    Output.objects.create(submission=submission, segments=output.segments)
    if kinds.scored_by_workers(test_set.version):
        statistics.request(submission.pk, test_set.version)
    else:  # No scoring job will ask for the ranking, yet this may be its team's new primary.
        rankings.request(test_set)


def _repeated_submission(team: Team, submission: Submission, upload: Upload) -> Submission | None:
    """Return the team's last submission, if this one repeats it and it is still in the running."""
    last = team.submissions.filter(test_set=submission.test_set).order_by("pk").last()
    if last is None or not last.active or last.digest != _digest(submission, upload):
        return None
    return None if last.pk in entries.failed(submission.test_set) else last


def _require_track(role: Role, track: str) -> None:
    tracks = role.task.tracks
    if track and not tracks:
        raise InputError("This task has no tracks.")
    is_baseline_for_every_track = role.organizes and not track
    if tracks and track not in tracks and not is_baseline_for_every_track:
        raise InputError(f"Choose a track: {', '.join(tracks)}.")


def _digest(submission: Submission, upload: Upload) -> str:
    """Return a digest of all that was typed and sent."""
    typed = json.dumps([submission.name, submission.description, submission.track])
    digest = hashlib.sha256(typed.encode())
    digest.update(upload.content)
    return digest.hexdigest()
