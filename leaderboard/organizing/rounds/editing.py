"""Correcting a round's name, instructions and criteria. The metrics of a closed one follow."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError

from leaderboard.evaluation import new_versions, rankings
from leaderboard.jobs.lease import Store
from leaderboard.models import Measure, Round, User, Version
from leaderboard.models.validators import validate_fields
from leaderboard.organizing.outside_scores.measures import MeasuresDraft
from leaderboard.organizing.outside_scores.naming import slug_of
from leaderboard.organizing.rounds import metric_labels, results
from leaderboard.rules import audit, locks
from scoring.errors import InputError
from scoring.wording import listed

_IN_WORDS = {"name": "name", "instructions": "instructions", "criteria_fields": "criteria"}


def lacking_measures(round_: Round, version: Version) -> list[Measure]:
    """Return those of a closed round's metrics that were taken off the test set."""
    if round_.is_open:
        return []
    present = {measure.scores_key for measure in version.measures}
    return [one for one in results.new_measures(round_) if one.scores_key not in present]


def change(
    user: User,
    round_: Round,
    values: Mapping[str, Any],
    *,
    official: int | None = None,
    puts_back: bool = False,
) -> None:
    """Give the round these values for its `name`, `instructions` or `criteria_fields`.

    The criterion at the index `official` becomes the official metric. With `puts_back`, the test
    set gets all the `lacking_measures` again. A bad value raises ValidationError by field.
    """

    def prepare(latest: Version) -> Store:
        edited = latest.test_set.rounds.get(pk=round_.pk)
        _set(edited, values)
        if not edited.is_open:
            store_measures = _prepare_measures(user, edited, latest, official, puts_back=puts_back)
        elif official is None:
            store_measures = None
        else:
            raise InputError("The round has no metric until it is closed. Choose it then.")

        def store() -> None:
            _save(user, edited, values)
            if store_measures:
                store_measures()

        return store

    new_versions.build_on_latest(round_.test_set, prepare)
    round_.refresh_from_db(fields=list(_IN_WORDS))


def _set(round_: Round, values: Mapping[str, Any]) -> list[str]:
    """Check the values and put them on the round. Return the names of those that changed."""
    names_before = [slug_of(criterion.name) for criterion in round_.criteria]
    changed = [name for name, value in values.items() if getattr(round_, name) != value]
    for name in changed:
        setattr(round_, name, values[name])
    validate_fields(round_, changed)
    _require_same_places(round_, names_before)
    if set(changed) - {"instructions"}:
        metric_labels.require_free(round_)
    return changed


def _require_same_places(round_: Round, names_before: list[str]) -> None:
    """Refuse more, fewer or reordered criteria, as a score is known only by its place."""
    names = [slug_of(criterion.name) for criterion in round_.criteria]
    if len(names) != len(names_before):
        scores = "one score" if len(names_before) == 1 else f"{len(names_before)} scores"
        fault = f"Each output gets {scores} in this round, so no criterion can be added or removed."
        raise ValidationError({"criteria": fault})
    if any(name in names_before and name != names_before[at] for at, name in enumerate(names)):
        fault = "Keep the criteria in their order, or their scores would be mixed up."
        raise ValidationError({"criteria": fault})


def _save(user: User, edited: Round, values: Mapping[str, Any]) -> None:
    """Check the values again under the lock, as another round may have taken the name since."""
    stored = locks.lock(edited)
    stored.test_set, name_before = edited.test_set, stored.name
    if changed := _set(stored, values):
        stored.save(update_fields=changed)
        what = listed([_IN_WORDS[name] for name in changed])
        now = f" It is “{stored}” now." if "name" in changed else ""
        line = f"Changed the {what} of the round of human rating “{name_before}”.{now}"
        audit.record(user, stored.test_set, line)


def _prepare_measures(
    user: User, round_: Round, latest: Version, official: int | None, *, puts_back: bool
) -> Store | None:
    """Prepare the metrics of a closed round as it is to be, if they differ from the version's."""
    draft = MeasuresDraft(latest)
    wanted = {measure.scores_key: measure for measure in results.new_measures(round_)}
    for before in results.measures_of(round_, latest):
        named = wanted[before.scores_key]
        draft.change(before, replace(before, name=named.name, label=named.label))
    chosen = None
    if official is not None:
        results.require_criterion(round_, official)
        chosen = wanted[round_.scores_key(official)]
    added = [one for one in lacking_measures(round_, latest) if puts_back or one == chosen]
    for measure in added:
        draft.add(measure)
    if chosen:
        draft.make_official(chosen.name)
    if not added and not draft.needs_a_version:
        return None
    metric_labels.require_free(round_)
    store_version = draft.prepare_version(user)

    def store() -> None:
        test_set = latest.test_set
        store_version()
        results.sign_anew(round_)
        if added:
            line = f"Put {listed([measure.label for measure in added])} back among the metrics."
            audit.record(user, test_set, line, public=audit.is_under_way(test_set.phase))
        rankings.request(test_set)

    return store
