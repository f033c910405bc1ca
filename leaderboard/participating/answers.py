"""A system's answers to the task's questions. They can be given and changed at any time."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from leaderboard.models import Answer, Question, Submission, System, User
from leaderboard.models.names import fold_name
from leaderboard.models.questions import AnswerValue
from leaderboard.models.validators import LONGEST_ANSWER, MAX_SEED, is_storable
from leaderboard.participating.systems import described
from leaderboard.rules import audit
from scoring.wording import listed

# One system's answers, by the key of their question.
Answers = dict[str, AnswerValue]

_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


@transaction.atomic
def store(user: User | None, system: System, values: Mapping[str, object]) -> None:
    """Set the answers that `values` names by key, and keep the rest. An empty value removes one.

    If any is bad, none is stored, and a ValidationError has a message under each bad key. The
    caller holds the task's lock, which keeps the questions from changing.
    """
    if not values:
        return
    task = system.team.task
    questions = {one.key: one for one in task.questions.all()}
    stored = of(system)
    changed = {
        questions[key]: value
        for key, value in all_checked(questions.values(), values).items()
        if value != stored.get(key)
    }
    system.answers.filter(question__in=changed).delete()
    Answer.objects.bulk_create(
        Answer(system=system, question=question, value=value)
        for question, value in changed.items()
        if value is not None
    )
    if changed:
        asked = listed([f"“{question}”" for question in changed])
        audit.record(user, task, f"Changed the answer to {asked} for {described(system)}.")


def of(system: System) -> Answers:
    return by_system([system]).get(system.pk, {})


def by_system(systems: QuerySet[System] | Iterable[System]) -> dict[int, Answers]:
    """Return all answers, private ones too, by the id of each system that has any."""
    rows = Answer.objects.filter(system__in=systems).order_by("question")
    found: dict[int, Answers] = defaultdict(dict)
    for system_id, key, value in rows.values_list("system", "question__key", "value"):
        found[system_id][key] = value
    return dict(found)


def missing(questions: Iterable[Question], given: Answers) -> list[Question]:
    """Return the required questions that have no answer."""
    return [question for question in questions if question.required and question.key not in given]


def owing(systems: QuerySet[System]) -> set[int]:
    """Return the ids of those systems that are asked for answers: the ones in the running."""
    entered = Submission.objects.filter(Submission.ACTIVE, system__in=systems, derived=False)
    return set(entered.filter(test_set__hidden=False).values_list("system", flat=True))


def all_checked(
    questions: Iterable[Question], values: Mapping[str, object]
) -> dict[str, AnswerValue | None]:
    """Return the values as they would be stored, or raise ValidationError by key.

    The questions need not be saved yet.
    """
    by_key = {question.key: question for question in questions}
    known = f"Its questions are {listed(list(by_key))}." if by_key else "It has none."
    good, problems = {}, {}
    for key, value in values.items():
        if key not in by_key:
            problems[key] = [f"This task has no such question. {known}"]
            continue
        try:
            good[key] = checked(by_key[key], value)
        except ValidationError as error:
            problems[key] = error.messages
    if problems:
        raise ValidationError(problems)
    return good


def checked(question: Question, value: object) -> AnswerValue | None:
    """Return the value as it is stored, or None for no answer. Any kind can be given as text."""
    if isinstance(value, str):
        value = " ".join(value.split())
    if value in (None, "", []):
        return None
    match question.kind:
        case Question.AnswerType.NUMBER:
            return _number(value)
        case Question.AnswerType.YES_NO:
            return _yes_or_no(value)
        case Question.AnswerType.ONE:
            return _options(question, [value])[0]
        case Question.AnswerType.SEVERAL:
            return _options(question, value if isinstance(value, list) else [value])
        case _:
            return _text(value)


def _text(value: object) -> str:
    if not isinstance(value, str) or not is_storable(value):
        raise ValidationError("Answer with a line of text.")
    if len(value) > LONGEST_ANSWER:
        raise ValidationError(f"An answer can have {LONGEST_ANSWER:,} characters at most.")
    return value


def _number(value: object) -> int | float:
    """Return a whole number as an int, so that 7 never shows as 7.0."""
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValidationError("Answer with a number such as 7 or 0.5, with no unit and no comma.")
    return int(number) if number.is_integer() and abs(number) <= MAX_SEED else number


def _yes_or_no(value: object) -> bool:
    word = str(value).lower()
    if word not in _YES_OR_NO:
        raise ValidationError("Answer with yes or no.")
    return _YES_OR_NO[word]


def _options(question: Question, values: list[object]) -> list[str]:
    """Return the options that the values name, in the question's own order and spelling."""
    options = {fold_name(option): option for option in question.options}
    named = {fold_name(" ".join(str(value).split())) for value in values}
    if not named <= options.keys():
        offered = listed([f"“{option}”" for option in question.options], most=12)
        raise ValidationError(f"Choose among {offered}.")
    return [option for folded, option in options.items() if folded in named]
