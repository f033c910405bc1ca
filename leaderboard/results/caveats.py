"""The sentences that qualify a ranking's result, on its page and in its downloads."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.utils.text import capfirst

from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.evaluation.kinds import kind_of
from leaderboard.models import Measure, Phase, Round
from leaderboard.results.labelled import Result
from scoring.wording import listed


def not_scored(ranking: BoardRanking, names: Sequence[str]) -> list[str]:
    """Name the entries that lack the metric's score, if there are any."""
    if not names:
        return []
    return [f"{capfirst(ranking.not_scored_by_it)}, and so not ranked: {', '.join(names)}."]


def about_rounds(rankings: Iterable[BoardRanking]) -> list[str]:
    """Say what the scores are in those that come of a round. Its criteria share a sentence."""
    labels = defaultdict(list)
    for ranking in rankings:
        if ranking.about_round and ranking.systems:
            labels[ranking.about_round].append(f"“{ranking.label}”")
    return [
        f"The scores in {listed(own, most=len(own))} are {about}." for about, own in labels.items()
    ]


def about_a_tie_break(measure: Measure, others: Sequence[Measure]) -> list[str]:
    """Lead from a round's ranking to its tie-break, which may have settled the tie shown here."""
    tie_break_ids = [Round.id_in(one.scores_key) for one in others if one.breaks_tie]
    if not tie_break_ids or not kind_of(measure).is_rated_here:
        return []
    found = Round.objects.filter(
        pk__in=tie_break_ids, breaks_tie_of=Round.id_in(measure.scores_key)
    )
    return [f"A tie-break followed this round: see the ranking by “{one}”." for one in found]


def trying_often(live_board: str, result: Result) -> list[str]:
    """Warn where teams can try their entries on the very segments that rank them.

    `live_board` is the phase's `Phase.Board`.
    """
    has_teams = any(not label.baseline for label in result.labels.values())
    # No team can try its entries on a round's raters.
    if live_board != Phase.Board.WHOLE or not has_teams or result.ranking.about_round:
        return []
    return [
        "The live board uses the whole test set, so a team that tries often can gain a lead by "
        "luck alone."
    ]


def not_counting(titles: Sequence[str]) -> list[str]:
    """Name the test sets that the organizers took out of the overall ranking, if there are any."""
    if not titles:
        return []
    return [
        f"By the organizers' choice, the mean does not count {listed(titles, most=len(titles))}."
    ]


def without_entries(titles: Sequence[str]) -> list[str]:
    """Name the test sets that findings leave out, if there are any."""
    if not titles:
        return []
    return [f"Left out, for lack of entries: {', '.join(titles)}."]
