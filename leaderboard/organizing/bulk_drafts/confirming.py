"""Making all the test sets of a bulk draft, or none."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime

from django.db import transaction

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.evaluation.new_versions import PreparedVersion
from leaderboard.models import Submission, Task, TestSet, User
from leaderboard.organizing import imported_baselines, testsets
from leaderboard.organizing.bulk_drafts import editing, phase_offer
from leaderboard.organizing.bulk_drafts.checking import CheckedRow, SetupReview
from leaderboard.participating.new_entries import NewEntry
from leaderboard.participating.wanted_output import WantedOutput
from scoring import formats
from scoring.errors import InputError
from scoring.inference import Method
from scoring.wording import counted


@dataclass(frozen=True)
class CommonSettings:
    """What the organizer sets once for all the test sets."""

    metrics: MetricChoice
    method: Method
    drop_blank: bool = False
    test_opens_at: datetime | None = None  # A new test phase needs this.


@dataclass(frozen=True)
class _PreparedRow:
    phase_key: str
    test_set: TestSet
    first_version: PreparedVersion
    baselines: list[NewEntry]


def confirm(user: User, review: SetupReview, common: CommonSettings) -> list[TestSet]:
    """Make the test sets with their phases and baselines, and delete the draft.

    If any row has a fault, nothing is made. Faults that only the settings bring out are added to
    the review's rows.
    """
    draft, prepared = review.draft, []
    for checked in review.rows:
        if checked.text and not checked.faults:
            with checked.noting_faults():
                prepared.append(_prepare(draft.task, checked, checked.text, common))
    if review.faulty:
        raise InputError(f"Correct or leave out {counted(len(review.faulty), 'test set')} above.")
    if not prepared:
        raise InputError("There is no test set to create.")
    with transaction.atomic():
        editing.discard(draft)
        keys = {one.phase_key for one in prepared}
        phases = phase_offer.make(user, draft.task, keys, common.test_opens_at)
        for one in prepared:
            one.test_set.phase = phases[one.phase_key]
            testsets.store(user, one.test_set, one.first_version)
            imported_baselines.enter_new(user, one.test_set, one.baselines)
    return [one.test_set for one in prepared]


def _prepare(
    task: Task, checked: CheckedRow, text: formats.TestSetText, common: CommonSettings
) -> _PreparedRow:
    test_set = checked.test_set(task)
    test_set.method_options = asdict(common.method)
    lang = test_set.target_lang
    metrics = replace(common.metrics, options=replace(common.metrics.options, lang=lang))
    if common.drop_blank:
        text = formats.drop_blank_segments(text)
    first_version = testsets.prepare(test_set, text, metrics)
    wanted = WantedOutput.of_new(text, lang, resegment=metrics.resegment)
    baselines = [
        imported_baselines.prepare(Submission(name=str(output.name)), output, wanted)
        for output in checked.baselines
    ]
    return _PreparedRow(checked.row.phase, test_set, first_version, baselines)
