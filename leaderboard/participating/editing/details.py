"""What editing a system and editing an entry share: checking details, and writing them to entries.

A name, a description and the answers can change at any time. A track follows the phase's dates.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from django.core.exceptions import ValidationError

from leaderboard.jobs import queue
from leaderboard.models import Job, Submission, System
from leaderboard.models.validators import validate_fields
from leaderboard.participating import answers, systems
from leaderboard.rules.access import Role
from scoring.errors import InputError

# The fault of an answer is reported under this, followed by the key of its question.
ANSWER_PREFIX = "answers."


def changed(role: Role, row: System | Submission, values: Mapping[str, str]) -> dict[str, str]:
    """Return those values that the row does not have yet, or raise ValidationError by field."""
    new = {name: value for name, value in values.items() if value != getattr(row, name)}
    validate_fields(System(**new), new)
    if "track" in new:
        require_track(role, row, new["track"])
    return new


def require_track(role: Role, row: System | Submission, track: str) -> None:
    try:
        systems.require_track(role.task, track, is_baseline=row.team.of_organizers)
    except InputError as error:
        raise ValidationError({"track": str(error)}) from None


def fixed_tracks(role: Role, entered: Iterable[Submission], at: datetime) -> dict[Submission, str]:
    """Return those entries whose track the visitor could not change at `at`, with the reason."""
    reasons: dict[tuple[int, bool], str] = {}
    fixed = {}
    for entry in entered:
        phase = entry.test_set.phase
        alike = phase.pk, entry.after_results
        if alike not in reasons:
            reasons[alike] = role.in_phase(phase).why_no_change(entry, at)
        if reasons[alike]:
            fixed[entry] = reasons[alike]
    return fixed


def why_no_new_track(role: Role, entered: Sequence[Submission], at: datetime) -> str:
    """Return why the track of none of these entries can change, or nothing if one can."""
    fixed = fixed_tracks(role, entered, at)
    if not entered or len(fixed) < len(entered):
        return ""
    return f"{fixed[entered[0]]} Ask the organizers to change the track."


def write(entered: Sequence[Submission], detail: str, value: str) -> None:
    """Set one detail of these entries. The caller has checked it, and holds the locks."""
    rows = Submission.objects.filter(pk__in=[entry.pk for entry in entered])
    if detail == "track":
        for entry in entered:
            _give_way(entry, value)
    rows.update(**{detail: value})
    if detail != "description":
        # The same file under the old name or track is no repeat of these entries any more.
        rows.update(digest="")
        rank_again(entered)


def rank_again(entered: Iterable[Submission]) -> None:
    queue.request_many(Job.Kind.RANK, sorted({entry.test_set_id for entry in entered}))


def _give_way(entry: Submission, new_track: str) -> None:
    """Undo the choice of an entry that moves to a track in which its team has chosen another."""
    chosen = Submission.objects.filter(team=entry.team_id, test_set=entry.test_set_id, chosen=True)
    if entry.chosen and chosen.filter(Submission.ACTIVE, track=new_track).exists():
        chosen.filter(pk=entry.pk).update(chosen=False)


def store_answers(role: Role, system: System, values: Mapping[str, object]) -> None:
    """Do as `answers.store` does, but keep its faults apart from those of the details."""
    try:
        answers.store(role.user, system, values)
    except ValidationError as error:
        by_key = error.message_dict.items()
        raise ValidationError({ANSWER_PREFIX + key: faults for key, faults in by_key}) from None


def in_words(row: System | Submission, new: Mapping[str, str]) -> list[str]:
    """Return a phrase for the log about each change that is about to be made to the row."""
    return [
        f"the {name}"
        if name == "description"
        else f"the {name} from “{getattr(row, name)}” to “{value}”"
        for name, value in new.items()
    ]
