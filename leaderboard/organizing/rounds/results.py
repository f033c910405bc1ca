"""Turning the answers of a closed round into the scores of its metrics."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from django.db.models import F

from leaderboard.evaluation import new_versions, rankings
from leaderboard.evaluation.kinds.by_round import ByRound
from leaderboard.evaluation.kinds.outside import new_layer
from leaderboard.evaluation.pair_analyses import kept as kept_pairs
from leaderboard.models import Measure, OutsideScores, Round, Version
from leaderboard.organizing.outside_scores.naming import slug_of
from leaderboard.rating import counting
from scoring.errors import InputError


def measures_of(round_: Round, version: Version) -> list[Measure]:
    """Return those of the round's metrics that the version has, in the order of its criteria.

    There are none while it is open, and organizers may have taken some off the test set since.
    """
    by_key = {measure.scores_key: measure for measure in version.measures}
    return [by_key[key] for key in round_.scores_keys if key in by_key]


def new_measures(round_: Round) -> list[Measure]:
    """Return a measure for each criterion. `sign_anew` must follow once a version has it."""
    return [
        Measure(
            name=slug_of(label),
            label=label,
            signature="",
            higher_is_better=True,
            slow=False,
            kind=ByRound.name,
            by_people=True,
            scores_key=key,
            breaks_tie=round_.breaks_tie_of_id is not None,
        )
        for label, key in zip(round_.labels, round_.scores_keys, strict=True)
    ]


def require_criterion(round_: Round, index: int) -> None:
    if not 0 <= index < len(round_.criteria):
        raise InputError(f"The round has no criterion {index + 1}.")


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
    layers.filter(signature__in=round_.scores_keys).only("pk").delete()


def resting_on(round_: Round, version: Version) -> list[Measure]:
    """Return the round's metrics in the version, and those that combine any of them."""
    own = measures_of(round_, version)
    names = {measure.name for measure in own}
    return [*own, *(one for one in version.measures if names.intersection(one.parts))]


def sign_anew(round_: Round) -> None:
    """Have the round's metrics in every version describe the scores as they are now."""
    test_set = round_.test_set
    test_set.reload_history()
    counted = counting.counted_items(round_).order_by()
    raters = counted.values("assignment__round_rater").distinct().count()
    for version in test_set.history:
        signed = {
            one: replace(ByRound(one).signed_anew(version), raters=raters)
            for one in measures_of(round_, version)
        }
        new_versions.rewrite_measures(version, [signed.get(one, one) for one in version.measures])


def _layers(round_: Round) -> Iterator[OutsideScores]:
    """Yield the scores of each submission by each criterion, a table at a time."""
    scores_at: dict[int, dict[int, list[int]]] = defaultdict(dict)
    answers = counting.counted_items(round_).values_list("position", F("counted_ids"), "scores")
    for position, submission_ids, scores in answers:
        for submission_id in submission_ids:
            scores_at[submission_id][position] = scores
    for submission_id, own in scores_at.items():
        for index, key in enumerate(round_.scores_keys):
            table = np.zeros((round_.test_set.segment_count, 2))
            table[list(own)] = [(scores[index], 1) for scores in own.values()]
            yield new_layer(submission_id, key, table)
