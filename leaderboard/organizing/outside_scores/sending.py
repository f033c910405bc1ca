"""Adding scores at once, without a preview."""

from collections.abc import Sequence
from contextlib import suppress

from leaderboard.models import ScoresUpload, TestSet, User, Version
from leaderboard.organizing.corrections.applying import OvertakenError
from leaderboard.organizing.outside_scores import remarks, storing
from leaderboard.organizing.outside_scores.answers import LEAVE_OUT, MetricAnswer, ScoreAnswers
from leaderboard.organizing.outside_scores.plan import ScoresPlan
from leaderboard.organizing.outside_scores.reading import SentScores
from scoring.formats import File


def send(
    user: User, files: SentScores, test_sets: Sequence[TestSet], answers: ScoreAnswers
) -> tuple[ScoresPlan, ScoresUpload | None]:
    """Store the scores. If another change comes in between, they are laid over that."""
    while True:
        plan = ScoresPlan(files, test_sets, answers)
        with suppress(OvertakenError):
            return plan, storing.store(user, plan)


def upload(
    user: User,
    test_set: TestSet,
    file: File,
    *,
    label: str,
    higher_is_better: bool,
    official: bool = False,
    skip_unknown: bool = False,
) -> tuple[Version, list[str]]:
    """Add one metric's scores to one test set. Return its latest version, and warnings."""
    files = SentScores.read([file])
    answers = ScoreAnswers(
        metrics=files.answers_for_one(MetricAnswer(label, higher_is_better)),
        unknown=LEAVE_OUT if skip_unknown else "",
        official=files.only_metric(label) if official else None,
    )
    plan, _ = send(user, files, [test_set], answers)
    return test_set.version, remarks.after_storing(plan)
