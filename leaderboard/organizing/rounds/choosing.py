"""Which of a test set's entries a round can rate, and the usual choices among them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from leaderboard.evaluation import stored_pairs
from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.models import Measure, Submission, TestSet, Version
from leaderboard.rules import entries, splits
from scoring.inference.pairs import PairList


def why_unfit(entry: Submission) -> str:
    """Return why no round can rate the entry, or nothing if one can."""
    if not entry.active:
        return f"“{entry}” (no. {entry.pk}) is no longer in the running."
    if entry.derived:
        return "The consensus cannot be rated, as it is deleted when its baselines change."
    if not entry.has_output:
        return f"“{entry}” (no. {entry.pk}) has no text to rate."
    return ""


def candidates(test_set: TestSet) -> list[Submission]:
    """Return the entries that a round can rate, latest first."""
    return _fit(entries.rankable(test_set).defer("warnings"))


def primaries(test_set: TestSet) -> list[Submission]:
    """Return the primary entries and the baselines.

    Those that are only rated are left out, as raters see a reference only if that is asked for.
    """
    return [entry for entry in _fit(entries.official(test_set)) if not entry.rated_only]


def in_track(primary_entries: list[Submission], track: str) -> list[Submission]:
    """Return those of the `primaries` that the track's ranking has."""
    among = entries.Filter(track=track)
    return [entry for entry in primary_entries if among.admits(entry, set())]


def officially_tied(test_set: TestSet) -> list[Submission]:
    """Return the entries that are tied for first in the official ranking, if there is a tie."""
    version = test_set.shown_version
    ranking = deciding_ranking(version, version.measures[0], entries.Filter(primary=True))
    tied = _fit(leaders(test_set, ranking)) if ranking else []
    return tied if len(tied) > 1 else []


@stored_pairs.from_one_run
def deciding_ranking(
    version: Version, measure: Measure, among: entries.Filter
) -> BoardRanking | None:
    """Return the stored ranking on the part that decides, or None if no worker has made it yet."""
    part = splits.final_part(version.test_set.phase)
    stored = version.rankings.filter(metric=measure.name, segments=part, systems=among.key)
    for row in stored_pairs.rows_of(stored, pairs=True):
        ranking, table = BoardRanking.from_summary(row.summary), stored_pairs.table_of(row)
        assert table is not None
        return replace(ranking, pairs=PairList(table, ranking.systems))
    return None


def leaders(test_set: TestSet, ranking: BoardRanking) -> list[Submission]:
    """Return the unbeaten entries, best first. The ranking's page calls them tied for first.

    A human reference competes for no place. So if the lead is held only by entries that are only
    rated, these are the systems that no other system beats.
    """
    by_id = {str(one.pk): one for one in test_set.submissions.select_related("team")}
    unbeaten = [by_id[one.id] for one in ranking.systems if one.unbeaten and one.id in by_id]
    if not unbeaten or not all(entry.rated_only for entry in unbeaten):
        return unbeaten
    competes = [one.id in by_id and not by_id[one.id].rated_only for one in ranking.systems]
    pairs = PairList.of(ranking.pairs, ranking.systems).among(np.array(competes))
    decided = pairs.table[pairs.table["significant"]]
    # The higher placed of two is the worse if it is behind on the segments that they share.
    beaten = set(np.where(decided["delta"] < 0, decided["a"], decided["b"]).tolist())
    best = [by_id[one.id] for place, one in enumerate(pairs.systems) if place not in beaten]
    return best or unbeaten


def _fit(submissions: Iterable[Submission]) -> list[Submission]:
    return [entry for entry in submissions if not why_unfit(entry)]
