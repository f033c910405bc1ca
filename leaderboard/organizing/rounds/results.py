"""Turning the answers of a closed round into the scores of its metrics."""

import hashlib

import numpy as np

from leaderboard.evaluation import arrays, new_versions, rankings
from leaderboard.evaluation.kinds.by_round import ByRound
from leaderboard.models import OutsideScores, Round
from leaderboard.rating import counting


def store_scores(round_: Round) -> None:
    """Count the answers anew, under the locks of the task, the test set and the round."""
    test_set = round_.test_set
    keys = [round_.scores_key(index) for index in range(len(round_.criteria))]
    tables: dict[tuple[str, int], np.ndarray] = {}
    answers = counting.counted_items(round_).values_list("position", "submission_ids", "scores")
    for position, submission_ids, scores in answers:
        for key, score in zip(keys, scores, strict=True):
            for submission_id in submission_ids:
                empty = np.zeros((test_set.segment_count, 2))
                tables.setdefault((key, submission_id), empty)[position] = score, 1
    OutsideScores.objects.filter(signature__in=keys).delete()
    for (key, submission_id), table in tables.items():
        npy = arrays.pack(table)
        digest = hashlib.sha256(npy).hexdigest()
        OutsideScores.objects.create(
            submission_id=submission_id, signature=key, npy=npy, digest=digest
        )
    test_set.reload_history()
    for version in test_set.history:
        signed = [
            ByRound(one).signed_anew(version) if one.scores_key in keys else one
            for one in version.measures
        ]
        new_versions.rewrite_measures(version, signed)
    rankings.request(test_set)
