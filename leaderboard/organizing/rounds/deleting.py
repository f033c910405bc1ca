"""Deleting a round for good, with its ratings and its metrics. Published findings stay."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from leaderboard.evaluation import new_versions, rankings
from leaderboard.models import Measure, OverallRanking, Rater, Round, RoundRater, User
from leaderboard.organizing import findings_under_way
from leaderboard.organizing.removal import losses
from leaderboard.organizing.rounds import results
from leaderboard.rules import audit
from scoring.errors import InputError
from scoring.wording import listed


@dataclass(frozen=True)
class RoundLoss:
    """All that goes with a round."""

    ratings: int
    measures: list[Measure]  # those of the latest version
    next_official: Measure | None  # if the official metric is among them
    raters: int  # who are in no other round
    is_noted_publicly: bool

    @classmethod
    def of(cls, round_: Round) -> "RoundLoss":
        latest = round_.test_set.version
        own = results.measures_of(round_, latest)
        others = [measure for measure in latest.measures if measure not in own]
        return cls(
            ratings=losses.ratings_in(Round.objects.filter(pk=round_.pk)),
            measures=own,
            next_official=others[0] if others and latest.measures[0] in own else None,
            raters=_raters_of_no_other(round_).count(),
            # To discard an unwelcome result is as bad as to stop at a lucky moment.
            is_noted_publicly=not round_.is_open and audit.is_under_way(round_.test_set.phase),
        )


def why_kept(round_: Round) -> str:
    """Return why the round cannot be deleted now, with what to do about it."""
    if tie_breaks := [f"“{one}”" for one in round_.tie_breaks.all()]:
        return f"The tie-break {listed(tie_breaks)} rests on this round. Delete that first."
    latest = round_.test_set.version
    own = results.measures_of(round_, latest)
    resting = results.resting_on(round_, latest)
    if combined := [measure.label for measure in resting if measure not in own]:
        return (
            f"{listed(combined)} combines this round with other metrics. Take the round out of it "
            "in the test set's settings first."
        )
    if len(own) == len(latest.measures):
        return "The test set has no other metric. Add one in its settings first."
    if not round_.is_open and findings_under_way.in_task(round_.test_set.task):
        return findings_under_way.ADVICE
    return ""


@transaction.atomic
def delete(user: User, round_: Round) -> None:
    """Delete the round, unless someone else just has."""
    test_set = round_.test_set
    new_versions.lock([test_set])
    found = test_set.rounds.select_for_update().filter(pk=round_.pk).first()
    if found is None:
        return
    test_set.reload_history()
    if reason := why_kept(found):
        raise InputError(reason)
    loss = RoundLoss.of(found)
    line = f"Deleted the {'open' if found.is_open else 'closed'} round of human rating “{found}”."
    if loss.next_official:
        line += f" {loss.next_official.label} is the official metric now."
    audit.record(user, test_set, line, public=loss.is_noted_publicly)
    if not found.is_open:
        _drop_metrics(found)
    _raters_of_no_other(found).delete()
    found.delete()


def _drop_metrics(round_: Round) -> None:
    """Take them out of every version. An old one that has no others keeps them, without scores."""
    test_set = round_.test_set
    rankings.request(test_set)  # This waits for a worker that is storing rankings, so those go too.
    results.drop_scores(round_)
    in_overall = [one.name for one in results.resting_on(round_, test_set.shown_version)]
    for version in test_set.history:
        gone = results.resting_on(round_, version)
        if others := [measure for measure in version.measures if measure not in gone]:
            new_versions.rewrite_measures(version, others)
        version.rankings.filter(metric__in=[measure.name for measure in gone]).only("pk").delete()
    if test_set.counts_overall and not test_set.hidden:
        tables = OverallRanking.objects.filter(phase=test_set.phase_id, metric__in=in_overall)
        tables.only("pk").delete()


def _raters_of_no_other(round_: Round) -> QuerySet[Rater]:
    elsewhere = RoundRater.objects.exclude(round=round_).values("rater")
    return Rater.objects.filter(in_rounds__round=round_).exclude(pk__in=elsewhere)
