"""Loading an existing campaign from files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from django.core.exceptions import ValidationError
from django.db import transaction

from leaderboard.evaluation import kinds, versions
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Submission, Task, TestSet, Upload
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

    @property
    def name(self) -> str:
        """Return as much of the output's name as a submission holds."""
        return str(self.output.name)[: max_length_of(Submission, "name")]


@dataclass(frozen=True, kw_only=True)
class _PreparedSystem(ImportedSystem):
    """A system whose output has its warnings, with the file that is kept for it."""

    upload: Upload


def load(
    task: Task,
    test_set: TestSet,
    text: formats.TestSetText,
    metrics: MetricChoice,
    systems: Sequence[ImportedSystem],
) -> tuple[TestSet, list[Submission]]:
    """Make what is missing of the task and the test set, and enter the systems that are new.

    It is all or nothing, and what is there already must be the same as what is given. The text is
    checked before the transaction, which on SQLite holds up every other writer.
    """
    stored = _same_test_set(task, test_set, text, metrics)
    if stored:
        handed_out, lang = versions.handed_out(stored), stored.target_lang
        systems = [system for system in systems if _is_new(stored, system)]
    else:
        test_set.task = task
        with _naming_the_field("test set"):
            first_version = testsets.prepare(test_set, text, metrics)
        handed_out, lang = replace(text, references=[]), test_set.target_lang
    prepared = [_prepare(system, handed_out, lang) for system in systems]
    with transaction.atomic():
        with _naming_the_field("task"):
            task = Task.objects.filter(slug=task.slug).first() or tasks.create(None, task)
        # Another import may have made the test set, or entered a system, in the meantime.
        stored = stored or _same_test_set(task, test_set, text, metrics)
        if stored is None:
            test_set.task = task
            stored = testsets.store(None, test_set, first_version)
        return stored, _enter_new(stored, prepared)


@contextmanager
def _naming_the_field(subject: str) -> Iterator[None]:
    """Turn a refusal by field into one sentence, as a command line has no form to show it on."""
    try:
        yield
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        name = field.replace("_lang", " language")
        raise InputError(f"The {subject}'s {name}: {messages[0]}") from None


def _prepare(system: ImportedSystem, handed_out: formats.TestSetText, lang: str) -> _PreparedSystem:
    output = submitting.with_warnings(system.output, handed_out, lang)
    # The file itself is not kept, as one in WMT XML may hold the references and every other system.
    return _PreparedSystem(
        output, system.description, upload=submitting.as_upload(system.name, output)
    )


def _enter_new(test_set: TestSet, systems: Sequence[_PreparedSystem]) -> list[Submission]:
    team = teams.of_organizers(test_set.task)
    entered = []
    for system in systems:
        if not _is_new(test_set, system):
            continue
        submission = Submission(
            test_set=test_set, team=team, name=system.name, description=system.description
        )
        with _naming_the_field("system"):
            submitting.enter(submission, system.upload, system.output)
        entered.append(submission)
    if entered:
        audit.record(None, test_set, f"Imported {', '.join(map(str, entered))}.")
    return entered


def _is_new(test_set: TestSet, system: ImportedSystem) -> bool:
    """Return whether the system is not entered yet, and refuse if its name has other text."""
    baselines = test_set.submissions.filter(team__of_organizers=True, withdrawn=False)
    known = baselines.filter(name=system.name).first()
    if known and known.output.segments != system.output.segments:
        raise InputError(
            f"{test_set.slug} already has a system “{system.name}” with other text. "
            "Rename the file, or withdraw that system on the site."
        )
    return known is None


def _same_test_set(
    task: Task, test_set: TestSet, text: formats.TestSetText, metrics: MetricChoice
) -> TestSet | None:
    """Return the stored test set at this address, if there is one, and refuse if it differs."""
    stored = TestSet.objects.filter(task__slug=task.slug, slug=test_set.slug).first()
    if stored:
        _require_same(stored, text, metrics)
    return stored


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
