"""Turning the answers of a closed round into the scores of its metrics."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from leaderboard.evaluation import arrays, new_versions, rankings
from leaderboard.evaluation.kinds.by_round import ByRound
from leaderboard.evaluation.pair_analyses import kept as kept_pairs
from leaderboard.models import Measure, OutsideScores, Round, Version
from leaderboard.rating import counting


def measures_of(round_: Round, version: Version) -> list[Measure]:
    """Return those of the round's metrics that the version has, in the order of its criteria.

    There are none while it is open, and organizers may have taken some off the test set since.
    """
    by_key = {measure.scores_key: measure for measure in version.measures}
    return [by_key[key] for key in scores_keys(round_) if key in by_key]


def scores_keys(round_: Round) -> list[str]:
    return [round_.scores_key(index) for index in range(len(round_.criteria))]


def store_scores(round_: Round) -> None:
    """Count the answers anew, under the locks of the task, the test set and the round."""
    test_set = round_.test_set
    test_set.reload_history()
    drop_scores(round_)
    for layer in _layers(round_):
        layer.save()
    sign_anew(round_)
    rankings.request(test_set)


def drop_scores(round_: Round) -> None:
    """Delete the round's scores, and the analyses of pairs that hold copies of them."""
    test_set = round_.test_set
    names = {one.name for version in test_set.history for one in resting_on(round_, version)}
    kept_pairs.drop_those_by(test_set, names)
    layers = OutsideScores.objects.filter(submission__test_set=test_set)
    layers.filter(signature__in=scores_keys(round_)).only("pk").delete()


def resting_on(round_: Round, version: Version) -> list[Measure]:
    """Return the round's metrics in the version, and those that combine any of them."""
    own = measures_of(round_, version)
    names = {measure.name for measure in own}
    return [*own, *(one for one in version.measures if names.intersection(one.parts))]


def sign_anew(round_: Round) -> None:
    """Have the round's metrics in every version describe the scores as they are now."""
    test_set = round_.test_set
    test_set.reload_history()
    for version in test_set.history:
        signed = {one: ByRound(one).signed_anew(version) for one in measures_of(round_, version)}
        new_versions.rewrite_measures(version, [signed.get(one, one) for one in version.measures])


def _layers(round_: Round) -> Iterator[OutsideScores]:
    """Yield the scores of each submission by each criterion, a table at a time."""
    scores_at: dict[int, dict[int, list[int]]] = defaultdict(dict)
    answers = counting.counted_items(round_).values_list("position", "submission_ids", "scores")
    for position, submission_ids, scores in answers:
        for submission_id in submission_ids:
            scores_at[submission_id][position] = scores
    for submission_id, own in scores_at.items():
        for index, key in enumerate(scores_keys(round_)):
            table = np.zeros((round_.test_set.segment_count, 2))
            table[list(own)] = [(scores[index], 1) for scores in own.values()]
            npy = arrays.pack(table)
            digest = hashlib.sha256(npy).hexdigest()
            yield OutsideScores(submission_id=submission_id, signature=key, npy=npy, digest=digest)
