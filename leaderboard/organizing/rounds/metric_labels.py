"""What a round and its criteria may be called, as they will name metrics once it is closed."""

import re
from collections.abc import Sequence
from copy import copy
from itertools import count

from django.core.exceptions import ValidationError

from leaderboard.evaluation.metric_choice import AUTORANK
from leaderboard.models import Round
from leaderboard.models.rounds import (
    LONGEST_CRITERION,
    LONGEST_CRITERION_DESCRIPTION,
    MOST_CRITERIA,
    Criterion,
)
from leaderboard.models.validators import is_storable
from leaderboard.organizing.outside_scores.naming import LONGEST_LABEL, slug_of
from scoring.metrics.registry import taken_names

USUAL_NAME = "Human"
# In a form, this parts the name of a criterion from its description.
COLON = re.compile("[:：]")


def require_free(round_: Round) -> None:
    """Refuse, by field, a name or criteria with which the round could not become metrics.

    A saved round is not in its own way. The answer holds for as long as the test set is locked.
    """
    if fault := _fault_of_criteria(round_.criteria):
        raise ValidationError({"criteria": fault})
    if fault := _fault_of_name(round_) or _clash(round_, _taken_by_others(round_)):
        raise ValidationError({"name": fault})


def free_name(round_: Round, stem: str, ending: str = "") -> str:
    """Return a name for the round such as "Human" or "Human 2". The stem is cut if it must be."""
    taken, trial = _taken_by_others(round_), copy(round_)
    trial.name = ""
    room = LONGEST_LABEL - max(map(len, trial.labels))
    for number in count(1):
        tail = ending if number == 1 else f"{ending} {number}"
        trial.name = stem[: room - len(tail)].rstrip() + tail
        if not _clash(trial, taken):
            break
    return trial.name


def _fault_of_criteria(criteria: Sequence[Criterion]) -> str:
    if len(criteria) > MOST_CRITERIA:
        return f"A round can have {MOST_CRITERIA} criteria at most."
    seen: set[str] = set()
    for number, criterion in enumerate(criteria, 1):
        if not is_storable(criterion.name + criterion.description):
            return f"Criterion {number} holds a control character."
        needs_a_name = len(criteria) > 1 or criterion.name
        if needs_a_name and not slug_of(criterion.name):
            return f"Criterion {number} needs a name with a letter or a digit."
        if COLON.search(criterion.name):
            return f"The name of criterion {number} holds a colon, which would start a description."
        if len(criterion.name) > LONGEST_CRITERION:
            return f"The name of criterion {number} has more than {LONGEST_CRITERION} characters."
        if len(criterion.description) > LONGEST_CRITERION_DESCRIPTION:
            return (
                f"The description of criterion {number} has more than "
                f"{LONGEST_CRITERION_DESCRIPTION} characters. Put the rest in the instructions."
            )
        if slug_of(criterion.name) in seen:
            return f"“{criterion.name}” is there twice. Each criterion needs a name of its own."
        seen.add(slug_of(criterion.name))
    return ""


def _fault_of_name(round_: Round) -> str:
    if not is_storable(round_.name):
        return "The name holds a control character."
    if not slug_of(round_.name):
        return f"The name needs a letter or a digit. Try one like “{USUAL_NAME}”."
    for label in round_.labels:
        if max(len(label), len(slug_of(label))) > LONGEST_LABEL:
            return (
                f"The metric would be called “{label}”, but a metric's name may have "
                f"{LONGEST_LABEL} characters at most."
            )
    return ""


def _clash(round_: Round, taken: dict[str, str]) -> str:
    for label in [round_.name, *round_.labels]:
        if holder := taken.get(slug_of(label)):
            return f"“{label}” is the name of {holder}. Choose another."
    return ""


def _taken_by_others(round_: Round) -> dict[str, str]:
    """Return, by each name that is taken as it stands in an address, words for what has it."""
    test_set = round_.test_set
    taken = dict.fromkeys([*taken_names(), AUTORANK], "a metric that the site computes")
    for measure in test_set.version.measures:
        if measure.scores_key not in round_.scores_keys:
            # A live metric keeps its name when it gets another label.
            for name in (measure.name.lower(), slug_of(measure.label)):
                taken[name] = f"another metric of {test_set}"
    for other in test_set.rounds.exclude(pk=round_.pk):
        taken |= dict.fromkeys(map(slug_of, other.labels), f"a metric of the round “{other}”")
        taken[slug_of(other.name)] = f"another round of {test_set}"
    return taken
