"""Loading an existing campaign from files."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction

from leaderboard.evaluation import versions
from leaderboard.evaluation.versions import Scoring
from leaderboard.models import Submission, Task, TestSet
from leaderboard.organizing import tasks, testsets
from leaderboard.participating import submitting, teams
from leaderboard.rules import audit
from scoring import formats
from scoring.errors import InputError


@dataclass(frozen=True)
class System:
    output: formats.SystemOutput
    description: str = ""


@transaction.atomic
def load(
    task: Task,
    test_set: TestSet,
    text: formats.TestSetText,
    scoring: Scoring,
    systems: Sequence[System],
) -> tuple[TestSet, list[Submission]]:
    """Make what is missing of the task and the test set, and enter the systems that are new.

    All or nothing: what is there already must be the same as what is given.
    """
    try:
        task = Task.objects.filter(slug=task.slug).first() or tasks.create(None, task)
        test_set.task = task
        test_set.clean_fields(exclude=_FILLED_IN)
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        subject = "test set" if task.pk else "task"
        raise InputError(f"The {subject}'s {field.replace('_', ' ')}: {messages[0]}") from None
    if existing := task.test_sets.filter(slug=test_set.slug).first():
        _require_same(existing, text, scoring)
        test_set = existing
    else:
        testsets.create(None, test_set, text, scoring)
    handed_out = versions.handed_out(test_set)
    team = teams.of_organizers(task)
    entered = []
    for system in systems:
        name = str(system.output.name)[:200]
        if known := team.submissions.filter(test_set=test_set, name=name, withdrawn=False).first():
            if known.output.segments != system.output.segments:
                raise InputError(
                    f"{test_set.slug} already has a system “{name}” with other text. "
                    "Rename the file, or withdraw that system on the site."
                )
            continue
        submission = Submission(
            test_set=test_set, team=team, name=name, description=system.description
        )
        output = submitting.checked(system.output, handed_out, test_set.target_lang)
        # Not the file as given: one in WMT XML may hold the references and every other system.
        entered.append(submitting.enter_text(submission, output))
    if entered:
        audit.record(None, test_set, f"Imported {', '.join(map(str, entered))}.")
    return test_set, entered


_FILLED_IN = [
    *("format", "meta", "source_formats", "segment_count"),
    *("method_options", "origin", "power"),
]


def _require_same(test_set: TestSet, text: formats.TestSetText, scoring: Scoring) -> None:
    version = test_set.version
    stored = versions.whole(version)
    computed = [measure for measure in version.measures if not measure.outside]
    for what, same in (
        ("sources", stored.sources == text.sources),
        ("references", stored.references == text.references),
        ("document ids", stored.documents == text.documents),
        ("metrics", scoring.measures(versions.references(version)) == computed),
    ):
        if not same:
            raise InputError(
                f"The test set {test_set.task.slug}/{test_set.slug} exists with other {what}. "
                "Choose another --test-set, or correct that one on the site."
            )
