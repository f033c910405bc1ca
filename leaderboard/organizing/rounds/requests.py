"""What an organizer asks of a new round, and the checks that the page and the API share."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from leaderboard.config.json_digests import json_digest
from leaderboard.models import Rater, Round, Submission, TestSet
from leaderboard.models.validators import validate_fields
from leaderboard.organizing.rounds import choosing, metric_labels
from leaderboard.organizing.rounds.raters import why_too_many
from leaderboard.rating import links
from leaderboard.rules import entries
from scoring.errors import InputError

USUAL_SEGMENTS = 200
USUAL_RATERS = 2

MOST_SYSTEMS = 100
MOST_SEGMENTS = 10_000
# This limits the systems times the segments times the criteria.
MOST_SCORES = 200_000

# These are the fields of a round that an organizer sets, besides its name.
SETTINGS = ("instructions", "criteria_fields", "marks_errors", "spoiled_percent")


@dataclass(frozen=True)
class RoundRequest:
    """What an organizer asks for. `round` is not saved yet."""

    round: Round
    submissions: Sequence[Submission]
    segments: int
    new_raters: int = 0
    earlier_raters: Sequence[Rater] = ()
    # This is the number of a reference to rate beside the submissions, counted from 1.
    reference: int | None = None
    # This is a secret that only the sender holds. With it, a request that comes twice counts once.
    form_key: str = ""

    @property
    def test_set(self) -> TestSet:
        return self.round.test_set

    @property
    def rater_count(self) -> int:
        return self.new_raters + len(self.earlier_raters)

    @property
    def digest(self) -> str:
        """Return a digest of all that is asked for, and of the sender's key."""
        settings = [getattr(self.round, name) for name in ("name", *SETTINGS)]
        systems = sorted(entry.pk for entry in self.submissions), self.reference
        raters = sorted(rater.pk for rater in self.earlier_raters), self.new_raters
        return json_digest([self.form_key, settings, systems, self.segments, raters])


def why_no_rounds(test_set: TestSet) -> str:
    """Return why the test set can have no new round, whatever its settings."""
    if test_set.task.archived:
        return "The task is archived. Take it out of the archive to open a round."
    if not choosing.candidates(test_set):
        return "There is nothing to rate yet. A round can open once the test set has entries."
    return ""


def check(request: RoundRequest) -> None:
    """Refuse a request with which no round can open. This reads no text, and so is quick."""
    if reason := why_no_rounds(request.test_set):
        raise InputError(reason)
    if request.round.breaks_tie_of_id:
        _require_first_tie_break(request)
    validate_fields(request.round, ["name", *SETTINGS])
    metric_labels.require_free(request.round)
    faults = {
        "submissions": _fault_of_systems(request),
        "reference": _fault_of_reference(request),
        "segments": _fault_of_size(request),
        "raters": _fault_of_raters(request),
    }
    if any(faults.values()):
        raise ValidationError({field: fault for field, fault in faults.items() if fault})


def require_enough_systems(count: int) -> None:
    if count < 2:
        raise ValidationError(
            {"submissions": "Choose at least two systems, or one and a human reference."}
        )


def _require_first_tie_break(request: RoundRequest) -> None:
    tied_round = request.test_set.rounds.filter(pk=request.round.breaks_tie_of_id or 0).first()
    if tied_round is None:
        raise InputError("The round has just been deleted.")
    if tied_round.tie_breaks.exists():
        raise InputError(f"“{tied_round}” has a tie-break already.")


def _system_count(request: RoundRequest) -> int:
    return len(request.submissions) + (request.reference is not None)


def _fault_of_systems(request: RoundRequest) -> str:
    if (count := _system_count(request)) > MOST_SYSTEMS:
        return f"A round can rate {MOST_SYSTEMS} systems at most, and these are {count:,}."
    ids = [entry.pk for entry in request.submissions]
    stored = request.test_set.submissions.select_related("team").in_bulk(ids)
    failed = entries.failed(request.test_set)
    for pk in ids:
        if pk not in stored:
            return f"{request.test_set} has no entry no. {pk}."
        if ids.count(pk) > 1:
            return f"“{stored[pk]}” (no. {pk}) is there twice."
        if reason := choosing.why_unfit(stored[pk]):
            return reason
        if pk in failed:
            return f"Scoring “{stored[pk]}” (no. {pk}) has failed, so no ranking would have it."
    return ""


def _fault_of_reference(request: RoundRequest) -> str:
    numbers = range(1, request.test_set.version.reference_count + 1)
    if request.reference is not None and request.reference not in numbers:
        return f"{request.test_set} has no reference {request.reference}."
    return ""


def _fault_of_size(request: RoundRequest) -> str:
    if not 1 <= request.segments <= MOST_SEGMENTS:
        return f"A round has from 1 to {MOST_SEGMENTS:,} segments."
    scores_a_segment = _system_count(request) * len(request.round.criteria)
    scores = scores_a_segment * min(request.segments, request.test_set.version.scored_count)
    if scores > MOST_SCORES:
        return (
            f"That is {scores:,} scores to give, and a round can have {MOST_SCORES:,}. With these "
            f"systems and criteria, ask for {MOST_SCORES // scores_a_segment:,} segments at most."
        )
    return ""


def _fault_of_raters(request: RoundRequest) -> str:
    if reason := why_too_many(request.rater_count):
        return reason
    # A tie-break may have lost all of its raters, and gets others on its page.
    if not request.rater_count and not request.round.breaks_tie_of_id:
        return "A round needs at least one rater."
    ids = set(links.holders_in(request.test_set.task).values_list("pk", flat=True))
    for rater in request.earlier_raters:
        if rater.pk not in ids:
            return f"“{rater}” has no link to this task that works."
    return ""
