"""Loading an existing campaign from files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction

from leaderboard.evaluation import kinds, versions
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Submission, Task, Team, TestSet
from leaderboard.models.validators import max_length_of
from leaderboard.organizing import tasks, testsets
from leaderboard.participating import submitting, teams
from leaderboard.rules import audit
from scoring import formats
from scoring.errors import InputError


@dataclass(frozen=True)
class ImportedSystem:
    output: formats.SystemOutput
    description: str = ""


@transaction.atomic
def load(
    task: Task,
    test_set: TestSet,
    text: formats.TestSetText,
    metrics: MetricChoice,
    systems: Sequence[ImportedSystem],
) -> tuple[TestSet, list[Submission]]:
    """Make what is missing of the task and the test set, and enter the systems that are new.

    It is all or nothing, and what is there already must be the same as what is given.
    """
    with _naming_the_field("task"):
        task = Task.objects.filter(slug=task.slug).first() or tasks.create(None, task)
    if existing := task.test_sets.filter(slug=test_set.slug).first():
        _require_same(existing, text, metrics)
        test_set = existing
    else:
        test_set.task = task
        with _naming_the_field("test set"):
            testsets.create(None, test_set, text, metrics)
    team = teams.of_organizers(task)
    entered = []
    for system in systems:
        if submission := _enter_if_new(test_set, team, system):
            entered.append(submission)
    if entered:
        audit.record(None, test_set, f"Imported {', '.join(map(str, entered))}.")
    return test_set, entered


@contextmanager
def _naming_the_field(subject: str) -> Iterator[None]:
    """Turn a refusal by field into one sentence, as a command line has no form to show it on."""
    try:
        yield
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        name = field.replace("_lang", " language")
        raise InputError(f"The {subject}'s {name}: {messages[0]}") from None


def _enter_if_new(test_set: TestSet, team: Team, system: ImportedSystem) -> Submission | None:
    name = str(system.output.name)[: max_length_of(Submission, "name")]
    known = team.submissions.filter(test_set=test_set, name=name, withdrawn=False).first()
    if known:
        if known.output.segments != system.output.segments:
            raise InputError(
                f"{test_set.slug} already has a system “{name}” with other text. "
                "Rename the file, or withdraw that system on the site."
            )
        return None
    submission = Submission(test_set=test_set, team=team, name=name, description=system.description)
    output = submitting.with_warnings(system.output, test_set)
    # The file itself is not kept, as one in WMT XML may hold the references and every other system.
    with _naming_the_field("system"):
        return submitting.enter_text(submission, output)


def _require_same(test_set: TestSet, text: formats.TestSetText, metrics: MetricChoice) -> None:
    version = test_set.version
    stored = versions.whole(version)
    # Metrics that no worker computes were added on the site, and the command cannot name them.
    computed = [measure for measure in version.measures if kinds.kind_of(measure).has_scoring_job]
    is_same = {
        "sources": stored.sources == text.sources,
        "references": stored.references == text.references,
        "document ids": stored.documents == text.documents,
        "metrics": metrics.measures(versions.references(version)) == computed,
    }
    for what, same in is_same.items():
        if not same:
            raise InputError(
                f"The test set {test_set.task.slug}/{test_set.slug} exists with other {what}. "
                "Choose another --test-set, or correct that one on the site."
            )
