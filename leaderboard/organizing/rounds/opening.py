"""Opening a round: storing its plan under the locks, and giving new raters their links."""

from django.core.exceptions import ValidationError
from django.db import transaction

from leaderboard.evaluation import new_versions
from leaderboard.models import Passage, Round, TestSet, User
from leaderboard.organizing.rounds import planning, raters, references, requests
from leaderboard.organizing.rounds.planning import RoundPlan
from leaderboard.organizing.rounds.requests import RoundRequest
from leaderboard.rules import audit
from scoring.errors import InputError
from scoring.wording import counted

_PASSAGES_A_STATEMENT = 100


class NotAsShownError(InputError):
    """The round that would open is not the one that the organizer has looked over."""


def open_round(
    user: User, request: RoundRequest, *, shown: str | None = None
) -> list[raters.NewLink]:
    """Save `request.round`, and return the links of its new raters. They are not shown again.

    `shown` is the digest of a plan that was previewed. A request that comes a second time with its
    `form_key` opens nothing, and gets the round and the links of the first.
    """
    while True:
        try:
            plan = planning.prepare(request)
        except (InputError, ValidationError):  # Its twin may be what has taken the name.
            if not _take_twin(request):
                raise
            return _links_again(request)
        if shown is not None and shown != plan.digest:
            raise NotAsShownError(
                "Something has changed since the estimate, so nothing has opened."
            )
        with transaction.atomic():
            _lock(request.round)
            if _take_twin(request):
                return _links_again(request)
            requests.check(request)
            if planning.basis_of(request) == plan.basis:
                return _store(user, plan)


def _lock(round_: Round) -> None:
    """Lock the task and the test set, and give the round those as they are now."""
    new_versions.lock([round_.test_set])
    test_sets = TestSet.objects.select_related("task", "phase").defer("example", "meta", "origin")
    round_.test_set = test_sets.get(pk=round_.test_set_id)


def _take_twin(request: RoundRequest) -> bool:
    """Make `request.round` the one that the same request has opened, if there is one."""
    still_open = request.test_set.rounds.filter(name=request.round.name, closed_at=None)
    twin = still_open.filter(request_digest=request.digest).first()
    if twin is None or not request.form_key:
        return False
    request.round.pk = twin.pk
    request.round.refresh_from_db()
    return True


def _links_again(request: RoundRequest) -> list[raters.NewLink]:
    return raters.links_made_with(request.test_set.task, _key_of_links(request))


def _key_of_links(request: RoundRequest) -> str:
    """Return a key for this round alone, as a sender may open several with one `form_key`."""
    return f"{request.form_key} {request.round.pk}" if request.form_key else ""


def _store(user: User, plan: RoundPlan) -> list[raters.NewLink]:
    request, submissions = plan.request, list(plan.submissions)
    round_, test_set = request.round, request.test_set
    if plan.new_reference and request.reference:
        entry = references.add_entry(user, test_set, request.reference, plan.new_reference)
        for passage in plan.passages:
            passage.outputs[str(entry.pk)] = passage.outputs.pop(planning.NEW_ENTRY)
        submissions.append(entry)
    round_.asked_segments, round_.request_digest = request.segments, request.digest
    round_.save()
    round_.submissions.set(submissions)
    for passage in plan.passages:
        passage.round = round_
    Passage.objects.bulk_create(plan.passages, _PASSAGES_A_STATEMENT)
    audit.record(user, test_set, _log_line(plan))
    key = _key_of_links(request)
    return raters.enrol(round_, request.earlier_raters, request.new_raters, [], key)


def _log_line(plan: RoundPlan) -> str:
    round_ = plan.request.round
    purpose = f" to break the tie of “{round_.breaks_tie_of}”" if round_.breaks_tie_of else ""
    return (
        f"Opened the round of rating “{round_}”{purpose}: {counted(plan.system_count, 'system')}, "
        f"{counted(len(plan.positions), 'segment')} and "
        f"{counted(plan.request.rater_count, 'rater')}."
    )
