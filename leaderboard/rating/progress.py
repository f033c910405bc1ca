"""How far a rater or a round has come. Nothing here writes, or tells of any score."""

from dataclasses import dataclass
from enum import StrEnum

from leaderboard.models import Assignment, Item, Rater, Round, RoundRater
from leaderboard.rating.claims import Claims, is_among, is_paused


class WorkState(StrEnum):
    """Whether a round has work for a rater, or why it has none."""

    HOLDING = "holding"  # They have an unfinished passage.
    AVAILABLE = "available"  # They get a passage if they ask.
    WITH_OTHERS = "with-others"  # Others are at work on the rest, and may yet abandon some.
    # All is finished, or the rater is left out, which they are not told.
    NONE_LEFT = "none-left"
    OWN_TEAM = "own-team"  # Too few of its systems are from other teams than theirs.
    PAUSED = "paused"  # Its test set is hidden or its task archived. Show nothing of the round.
    CLOSED = "closed"


@dataclass(frozen=True)
class RaterProgress:
    """One rater's part in one round. Its items include spoiled copies, so none stands out."""

    round_rater: RoundRater
    state: WorkState
    held: Assignment | None  # This is set only while they are `HOLDING`.
    passages_finished: int
    items_answered: int
    passages_free: int  # that they could still get, besides the one that they hold
    lapsed_ids: set[int]  # of their unfinished assignments that have gone to other raters

    @property
    def has_work(self) -> bool:
        return self.state in (WorkState.HOLDING, WorkState.AVAILABLE)

    @property
    def may_revise(self) -> bool:
        """Return whether they may see their passages, and change their answers."""
        return self.state not in (WorkState.PAUSED, WorkState.CLOSED)


@dataclass(frozen=True)
class WorkAmount:
    passages: int
    segments: int


@dataclass(frozen=True)
class RoundProgress:
    """A round's passages. Each is finished, held or waiting."""

    total: WorkAmount
    finished: WorkAmount  # by a rater who counts
    held: WorkAmount  # by a rater who is at work on them
    waiting: WorkAmount  # fresh or abandoned
    stranded: WorkAmount  # those of the waiting that none of the round's raters may take

    @property
    def is_complete(self) -> bool:
        return self.finished == self.total


def of_rater(rater: Rater) -> list[RaterProgress]:
    """Return the rater's progress in each of their rounds, the oldest first."""
    in_rounds = rater.in_rounds.select_related("round__test_set__task").defer(
        "round__test_set__example", "round__test_set__meta", "round__test_set__origin"
    )
    return [of_round_rater(one) for one in in_rounds.order_by("round_id")]


def of_round_rater(round_rater: RoundRater) -> RaterProgress:
    claims = Claims(round_rater.round)
    held, free = None, 0
    state = _why_kept_from_work(round_rater, claims)
    if state is None:
        held = claims.held_by(round_rater)
        free = claims.free().exclude(is_among(round_rater.assignments.all())).count()
        state = WorkState.HOLDING if held else _state_without_passage(claims, free)
    items = Item.objects.filter(assignment__round_rater=round_rater)
    return RaterProgress(
        round_rater,
        state,
        held,
        passages_finished=round_rater.assignments.exclude(finished_at=None).count(),
        items_answered=items.exclude(answered_at=None).count(),
        passages_free=free,
        lapsed_ids=set(claims.lapsed(round_rater).values_list("pk", flat=True)),
    )


def of_round(round_: Round) -> RoundProgress:
    claims = Claims(round_)
    positions_by_id = round_.passages.values_list("pk", "positions")
    sizes = {pk: len(positions) for pk, positions in positions_by_id}
    claimed = list(claims.assignments().values_list("passage", "finished_at"))
    finished = {passage for passage, finished_at in claimed if finished_at}
    held = {passage for passage, _ in claimed} - finished
    waiting = sizes.keys() - finished - held

    def amount(passages: set[int]) -> WorkAmount:
        return WorkAmount(len(passages), sum(sizes[pk] for pk in passages))

    # A rater who counts has finished none of the waiting passages, and so may take any of them.
    stranded = set() if claims.working_raters().exists() else waiting
    return RoundProgress(
        total=amount(set(sizes)),
        finished=amount(finished),
        held=amount(held),
        waiting=amount(waiting),
        stranded=amount(stranded),
    )


def _why_kept_from_work(round_rater: RoundRater, claims: Claims) -> WorkState | None:
    if is_paused(claims.round):
        return WorkState.PAUSED
    if not claims.round.is_open:
        return WorkState.CLOSED
    if round_rater.pk in claims.own_entries.raters_without_work():
        return WorkState.OWN_TEAM
    if not claims.working_raters().filter(pk=round_rater.pk).exists():
        return WorkState.NONE_LEFT
    return None


def _state_without_passage(claims: Claims, free: int) -> WorkState:
    if free:
        return WorkState.AVAILABLE
    finished = claims.assignments().exclude(finished_at=None)
    is_unfinished = claims.round.passages.exclude(is_among(finished)).exists()
    return WorkState.WITH_OTHERS if is_unfinished else WorkState.NONE_LEFT
