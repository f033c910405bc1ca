"""Loading an existing campaign from files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db import transaction

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Phase, Submission, Task, TestSet
from leaderboard.models.validators import max_length_of
from leaderboard.organizing import imported_baselines, repeats, tasks, testsets
from leaderboard.organizing.bundles import importing as bundle_importing
from leaderboard.organizing.bundles.files import at_path
from leaderboard.organizing.bundles.report import ImportReport
from leaderboard.participating.wanted_output import WantedOutput
from leaderboard.rules import phase_names, slugs
from scoring import formats
from scoring.errors import InputError


@dataclass(frozen=True)
class ImportedSystem:
    output: formats.SystemOutput
    description: str = ""

    def as_submission(self) -> Submission:
        """Return its unsaved entry, with as much of the output's name as that holds."""
        name = str(self.output.name)[: max_length_of(Submission, "name")]
        return Submission(name=name, description=self.description)


def load(
    task: Task,
    test_set: TestSet,
    text: formats.TestSetText,
    metrics: MetricChoice,
    systems: Sequence[ImportedSystem],
    phase: str = "",
) -> tuple[TestSet, list[Submission]]:
    """Make what is missing of the task and the test set, and enter the systems that are new.

    It is all or nothing, and what is there already must be the same as what is given. The text is
    checked before the transaction, which on SQLite holds up every other writer.
    `phase` names one of the task's phases, or the only phase of a task that is new.
    """
    stored = _same_test_set(task, test_set, text, metrics, phase)
    if stored:
        wanted = WantedOutput.of(stored)
    else:
        test_set.task = task
        with _naming_the_field("test set"):
            first_version = testsets.prepare(test_set, text, metrics)
        wanted = WantedOutput.of_new(text, test_set.target_lang, resegment=metrics.resegment)
    prepared = [
        imported_baselines.prepare(system.as_submission(), system.output, wanted)
        for system in systems
    ]
    if stored:
        prepared = repeats.new_baselines(stored, prepared)
    with transaction.atomic():
        with _naming_the_field("task"):
            task = slugs.task_at(task.slug) or _new_task(task, phase)
        # Another import may have made the test set, or entered a system, in the meantime.
        stored = stored or _same_test_set(task, test_set, text, metrics, phase)
        if stored is None:
            test_set.task = task
            if phase:
                test_set.phase = phase_names.named_or_only(task, phase)
            stored = testsets.store(None, test_set, first_version)
        with _naming_the_field("system"):
            return stored, imported_baselines.enter_new(None, stored, prepared)


def load_bundle(path: Path, slug: str, *, dry_run: bool = False) -> ImportReport:
    """Import the bundle in a folder or an archive, into a task that is made if there is none."""
    with _naming_the_field("task"):
        return bundle_importing.load(None, at_path(path), slug, dry_run=dry_run)


@contextmanager
def _naming_the_field(subject: str) -> Iterator[None]:
    """Turn a refusal by field into one sentence, as a command line has no form to show it on."""
    try:
        yield
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        name = field.replace("_lang", " language")
        raise InputError(f"The {subject}'s {name}: {messages[0]}") from None


def _same_test_set(
    task: Task, test_set: TestSet, text: formats.TestSetText, metrics: MetricChoice, phase: str
) -> TestSet | None:
    """Return the stored test set at this address, if there is one, and refuse if it differs."""
    stored = repeats.stored_at(slugs.task_at(task.slug) or task, test_set.slug, text, metrics)
    if stored is None:
        return None
    exists = f"The test set {task.slug}/{stored.slug} exists"
    if differing := repeats.differences(stored, text, metrics):
        raise InputError(
            f"{exists} with other {differing[0]}. "
            "Choose another --test-set, or correct that one on the site."
        )
    if phase and not slugs.find([stored.phase], phase):
        raise InputError(
            f"{exists} in the phase “{stored.phase.slug}”. "
            "Choose another --test-set, or move that one on the site."
        )
    return stored


def _new_task(task: Task, phase: str) -> Task:
    return tasks.create(None, task, Phase(slug=phase, title=phase.capitalize()) if phase else None)
