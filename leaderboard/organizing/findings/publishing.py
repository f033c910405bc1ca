"""Publishing: fixing what the findings rest on, once nothing is missing from them."""

from dataclasses import asdict

from django.db import transaction

from leaderboard.jobs import queue
from leaderboard.models import Job, Phase, Publication, User
from leaderboard.organizing.findings.preview import FindingsPreview
from leaderboard.rules import audit, locks, phase_names
from scoring.errors import InputError


@transaction.atomic
def publish(user: User, phase: Phase, previewed: str = "") -> Publication:
    """Fix what the findings rest on now, and ask a worker to compute them.

    `previewed` is the digest of the preview that the organizer saw, if there was one. If nothing
    has changed since the last findings, those are returned.
    """
    task = locks.lock_whole(phase.task)
    phase = locks.lock_phase(phase)
    preview = FindingsPreview(phase)
    if previewed and previewed != preview.digest:
        raise InputError(
            "Nothing was published, because the task has changed since you opened the preview. "
            "Look it over again."
        )
    if obstacles := preview.obstacles:
        raise InputError(" ".join(obstacles))
    publication = preview.already_published()
    if publication is None:
        number = task.publications.count() + 1
        publication = task.publications.create(
            phase=phase, number=number, plan_json=asdict(preview.plan)
        )
        audit.record(user, phase, f"Published findings no. {number}{phase_names.within(phase)}.")
    if publication.results is None:
        queue.request(Job.Kind.PUBLISH, publication.pk)
    return publication
