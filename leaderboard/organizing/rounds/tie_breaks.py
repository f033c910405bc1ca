"""A tie-break: a new round for those still tied for first, on documents that no round has used.

Where a round has several criteria, `criterion` is the index of the one whose ranking counts.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError

from leaderboard.evaluation import versions
from leaderboard.models import Round, Submission, User
from leaderboard.organizing.rounds import (
    choosing,
    drawing,
    metric_labels,
    opening,
    planning,
    requests,
    results,
)
from leaderboard.organizing.rounds.planning import RoundPlan
from leaderboard.organizing.rounds.requests import RoundRequest
from leaderboard.rules import entries
from scoring.errors import InputError
from scoring.rating.significance import fewest_units

_ENDING = " tie-break"
_EARLIER_ENDING = re.compile(rf"{_ENDING}( \d+)?\Z")


@dataclass(frozen=True)
class Lead:
    """Who is tied for first in a round's own ranking, best first, or else why nobody is."""

    tied: list[Submission] = field(default_factory=list)
    why_no_tie: str = ""
    # A worker has yet to bring the ranking up to date.
    is_awaited: bool = False
    # A human reference is ahead of all who are tied.
    is_behind_a_reference: bool = False


def lead_of(round_: Round, criterion: int = 0) -> Lead:
    """Read the round's ranking of all its entries, on the part that decides."""
    if round_.is_open:
        return Lead(why_no_tie="Who is tied is known only once the round is closed.")
    version, key = round_.test_set.version, round_.scores_key(criterion)
    measures = [one for one in results.measures_of(round_, version) if one.scores_key == key]
    if not measures:
        return Lead(why_no_tie=f"{round_.test_set} no longer has this metric.")
    ranking = choosing.deciding_ranking(version, measures[0], entries.Filter())
    running = {str(pk) for pk in entries.rankable(round_.test_set).values_list("pk", flat=True)}
    if (
        ranking is None
        or ranking.signature != measures[0].signature
        or any(system.id not in running for system in ranking.systems)
    ):
        return Lead(why_no_tie="The ranking is being made. Try again soon.", is_awaited=True)
    if len(ranking.systems) < 2:
        return Lead(why_no_tie="Fewer than two systems are ranked, so there is no tie.")
    leaders = choosing.leaders(round_.test_set, ranking)
    if not leaders:
        return Lead(why_no_tie="Each system is beaten by another, so none is tied for first.")
    unbeaten = {system.id for system in ranking.systems if system.unbeaten}
    is_behind = str(leaders[0].pk) not in unbeaten
    if len(leaders) == 1:
        apart = ", apart from the human reference" if is_behind else ""
        return Lead(why_no_tie=f"“{leaders[0]}” alone is unbeaten{apart}. No tie is left to break.")
    return Lead(leaders, is_behind_a_reference=is_behind)


def plan_for(round_: Round, lead: Lead) -> RoundPlan:
    """Return the tie-break as it would open now, or refuse with the reason that there is none."""
    with _in_a_sentence():
        return planning.prepare(_request_for(round_, lead))


def open_tie_break(
    user: User, round_: Round, criterion: int = 0, *, shown: set[int] | None = None
) -> Round:
    """Open the round's tie-break and return it, or return the one that it has.

    `shown` has the ids of the submissions that the organizer was told are tied.
    """
    results.require_criterion(round_, criterion)
    lead = lead_of(round_, criterion)
    try:
        request = _request_for(round_, lead)
        if shown is not None and shown != {entry.pk for entry in lead.tied}:
            raise InputError("Others are tied for first now, so nothing has opened.")
        with _in_a_sentence():
            opening.open_round(user, request)
    except InputError:  # A second click may have come before the first was done.
        if existing := round_.tie_breaks.first():
            return existing
        raise
    return request.round


def _request_for(round_: Round, lead: Lead) -> RoundRequest:
    """Return the request for a round like this one among those who are tied, or refuse."""
    if reason := lead.why_no_tie or _why_too_few_are_left(round_):
        raise InputError(reason)
    settings = {name: getattr(round_, name) for name in requests.SETTINGS}
    new = Round(test_set=round_.test_set, breaks_tie_of=round_, **settings)
    new.name = metric_labels.free_name(new, _EARLIER_ENDING.sub("", round_.name), _ENDING)
    trusted = round_.raters.filter(left_out=False).exclude(rater__digest="")
    raters = [one.rater for one in trusted.select_related("rater")]
    return RoundRequest(new, lead.tied, round_.asked_segments, earlier_raters=raters)


@contextmanager
def _in_a_sentence() -> Iterator[None]:
    """Turn a refusal by field into a plain one, as a tie-break has no fields to fill in."""
    try:
        yield
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None


def _why_too_few_are_left(round_: Round) -> str:
    version = round_.test_set.version
    left, needed = drawing.count_unused(version), fewest_units(round_.test_set.method.alpha)
    if left >= needed:
        return ""
    units = "documents" if versions.documents(version) else "segments"
    return (
        f"It takes {needed} {units} that no round has used to break a tie, and this test set has "
        f"{f'only {left}' if left else 'none'} left."
    )
