"""From an uploaded file to a submission that waits for a worker."""

import hashlib
import json
from datetime import datetime

from django.conf import settings
from django.db import transaction

from leaderboard.accounts import ratelimit
from leaderboard.evaluation import rankings, statistics, versions
from leaderboard.models import Output, Submission, Team, TestSet, Upload
from leaderboard.participating import teams
from leaderboard.rules import audit, entries, quotas
from leaderboard.rules.access import Role
from scoring import formats
from scoring.errors import InputError


def check(role: Role, test_set: TestSet, upload: Upload) -> formats.SystemOutput:
    """The one output in a file, with all warnings. Reads no reference and uses no quota."""
    role.require_source()
    if not role.organizes:
        ratelimit.spend("upload", role.user.pk)
    text = versions.handed_out(test_set)
    file = formats.File.from_bytes(upload.name, bytes(upload.content))
    outputs = formats.read_outputs(file, text, limits=settings.LIMITS)
    if len(outputs) > 1:
        names = ", ".join(str(output.name) for output in outputs)
        raise InputError(
            f"{upload.name} holds {len(outputs)} systems ({names}). Submit one at a time."
        )
    return checked(outputs[0], text, test_set.target_lang)


def checked(
    output: formats.SystemOutput, text: formats.TestSetText, lang: str
) -> formats.SystemOutput:
    warnings = [*output.warnings, *formats.check_output(output.segments, text, lang=lang)]
    return formats.SystemOutput(output.name, output.segments, list(dict.fromkeys(warnings)))


def submit(role: Role, submission: Submission, upload: Upload, at: datetime) -> Submission:
    """Accept a file received at `at`. Sent twice in a row, it is one submission."""
    test_set = submission.test_set
    if reason := role.why_no_entries(at):
        raise InputError(reason)
    _require_track(role, submission.track)
    output = check(role, test_set, upload)
    with transaction.atomic():
        # The lock makes counting and saving one step, so uploads at once can't beat a quota.
        team = Team.objects.select_for_update(no_key=True).get(pk=teams.for_submitting(role).pk)
        own = team.submissions.filter(test_set=test_set)
        last = own.order_by("pk").last()
        repeat = last and last.active and last.digest == _digest(submission, upload)
        if last and repeat and last.pk not in entries.failed(test_set):
            if submission.chosen and not last.chosen and not team.of_organizers:
                entries.make_primary(role.user, last)
            return last
        if refusal := quotas.allowance(test_set, team, at).refusal:
            raise InputError(refusal)
        submission.team, submission.submitted_by, submission.received_at = team, role.user, at
        submission.mail_result = submission.mail_result and settings.HAS_MAIL_SERVER
        if submission.chosen:
            own.update(chosen=False)
        enter(submission, upload, output)
        event = f"Submitted “{submission}” (no. {submission.pk}) for the team “{team}”."
        audit.record(role.user, test_set, event)
    return submission


@transaction.atomic
def enter(submission: Submission, upload: Upload, output: formats.SystemOutput) -> Submission:
    """Store a submission that the rules have let in, and have it scored."""
    if upload.pk is None:
        upload.task = submission.test_set.task
        upload.save()
    submission.upload = upload
    submission.digest = _digest(submission, upload)
    submission.warnings = output.warnings
    submission.save()
    Output.objects.create(submission=submission, segments=output.segments)
    statistics.request(submission.pk, submission.test_set.version)
    if not statistics.computed(submission.test_set.version):
        rankings.request(submission.test_set)  # it may be its team's new primary
    return submission


def enter_text(submission: Submission, output: formats.SystemOutput) -> Submission:
    """As `enter`, for an output that came in no file of its own."""
    data, suffix = formats.write_segments(output.segments)
    return enter(submission, Upload(name=submission.name + suffix, content=data), output)


def _require_track(role: Role, track: str) -> None:
    tracks = role.task.tracks
    if track and not tracks:
        raise InputError("This task has no tracks.")
    if tracks and track not in tracks and (track or not role.organizes):
        raise InputError(f"Choose a track: {', '.join(tracks)}.")


def _digest(submission: Submission, upload: Upload) -> str:
    typed = json.dumps([submission.name, submission.description, submission.track])
    digest = hashlib.sha256(typed.encode())
    digest.update(upload.content)
    return digest.hexdigest()
