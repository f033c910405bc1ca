"""Adding, changing, ordering and deleting the questions that a task asks about each system.

Bad values raise ValidationError by field. Nothing loses or publishes an answer unless told to.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max
from django.shortcuts import get_object_or_404
from django.utils.text import slugify

from leaderboard.models import Question, Task, User
from leaderboard.models.validators import is_storable
from leaderboard.organizing import answer_changes, setting_changes
from leaderboard.organizing.setting_changes import Problems
from leaderboard.rules import audit, locks
from scoring.errors import InputError
from scoring.wording import counted, listed

MOST_QUESTIONS = 50


@dataclass(frozen=True)
class AnswerHandling:
    """What the organizer says is to become of the answers to a question that changes."""

    # An answer with the first text gets the second, as when an option is renamed.
    replace_answers: Mapping[str, str] = field(default_factory=dict)
    discard_answers: bool = False  # those that fit no longer
    publish_answers: bool = False  # those that were given in private


class AnswersAtStake(ValidationError):
    """A change would lose or publish answers, and the organizer has not said that it may."""

    def __init__(self, problems: dict[str, str], unfit: Counter[str], private_count: int) -> None:
        super().__init__(problems)
        # These count all that is at stake, also what the organizer has decided about.
        self.unfit, self.private_count = unfit, private_count


@transaction.atomic
def add(user: User | None, question: Question) -> Question:
    """Save a new question of the task that it names, after all the others.

    If the task asks that very question already, as when it is sent twice, that one is returned.
    """
    others = locks.lock(question.task).questions
    if twin := _asked_already(question):
        return twin
    if others.count() >= MOST_QUESTIONS:
        raise InputError(f"A task can have {MOST_QUESTIONS} questions at most.")
    _require_valid(question)
    question.position = others.aggregate(last=Max("position", default=0))["last"] + 1
    question.save()
    audit.record(user, question.task, f"Added the question “{question}”.")
    return question


@transaction.atomic
def change(
    user: User | None,
    question: Question,
    values: Mapping[str, object],
    handling: AnswerHandling | None = None,
) -> Question:
    """Set some of `Question.SETTINGS`, carry the answers over, and return the question as it is."""
    handling = handling or AnswerHandling()
    before = _lock(question)
    after = copy(before)
    for name, value in values.items():
        setattr(after, name, value)
    after.key = after.key or before.key
    if "options" not in values and not after.has_options:
        after.options = []
    _require_valid(after)

    changes = answer_changes.under(after, handling.replace_answers)
    private_count = before.answers.count() if after.public and not before.public else 0
    if problems := _undecided(changes.unfit, private_count, handling):
        raise AnswersAtStake(problems, changes.replaced + changes.unfit, private_count)
    after.save()
    changes.save()

    where = f" in the question “{after}”"
    events = [event for _, event in setting_changes.describe(before, after, after.task, where)]
    for old in changes.replaced:
        events.append(f"Replaced the answer “{old}” with “{handling.replace_answers[old]}”{where}.")
    events += [f"Discarded the answer “{text}”{where}." for text in changes.unfit]
    for event in events:
        audit.record(user, after.task, event)
    return after


def _undecided(unfit: Counter[str], private_count: int, handling: AnswerHandling) -> dict[str, str]:
    """Return what the organizer still has to say, under the name of the option that says it."""
    problems = {}
    if unfit and not handling.discard_answers:
        texts = listed([f"“{text}” ({counted(n, 'system')})" for text, n in unfit.items()])
        problems["discard_answers"] = (
            f"These answers would no longer fit: {texts}. Replace them, or have them deleted."
        )
    if private_count and not handling.publish_answers:
        problems["publish_answers"] = (
            f"This would publish the private answer of {counted(private_count, 'system')}. "
            "Confirm that the teams agree."
        )
    return problems


@transaction.atomic
def delete(user: User | None, question: Question, *, discard_answers: bool = False) -> None:
    question = _lock(question)
    count = question.answers.count()
    if count and not discard_answers:
        lost = f"The answer of {counted(count, 'system')} would be lost."
        raise ValidationError({"discard_answers": f"{lost} Confirm that you mean this."})
    event = f"Deleted the question “{question}”, with {counted(count, 'answer')}."
    audit.record(user, question.task, event)
    question.delete()


@transaction.atomic
def reorder(user: User | None, task: Task, keys: Sequence[str]) -> None:
    """Put the questions with these keys first, in this order. Any others keep theirs."""
    questions = list(locks.lock(task).questions.all())
    places = {key: place for place, key in enumerate(keys)}
    if unknown := places.keys() - {question.key for question in questions}:
        raise InputError(f"This task has no question “{min(unknown)}”.")
    ordered = sorted(questions, key=lambda question: places.get(question.key, len(keys)))
    if ordered == questions:
        return
    for position, question in enumerate(ordered, start=1):
        question.position = position
    Question.objects.bulk_update(ordered, ["position"])
    audit.record(user, task, "Changed the order of the questions.")


@transaction.atomic
def move(user: User | None, question: Question, position: int) -> None:
    """Make it the task's question with this number, counted from 1."""
    question = _lock(question)
    keys = [other.key for other in question.task.questions.exclude(pk=question.pk)]
    reorder(user, question.task, [*keys[: max(position - 1, 0)], question.key])


def problems_by_itself(question: Question) -> Problems:
    """Tidy the question's texts, and return what is wrong with it. It need not have its task."""
    question.text = " ".join(question.text.split())
    if isinstance(question.options, list):
        question.options = [
            " ".join(option.split()) if isinstance(option, str) else option
            for option in question.options
        ]
    if problems := setting_changes.problems_with_fields(question):
        return problems
    if not is_storable(question.text):
        return {"text": ["A question is one line of text."]}
    if question.has_options and not question.options:
        return {"options": ["List the options to choose from."]}
    if question.options and not question.has_options:
        return {"options": ["Delete the options, or choose one of the two lists as the kind."]}
    return {}


def _asked_already(question: Question) -> Question | None:
    """Return the task's question with all of the same settings, unless this one has its own key."""
    if question.key or problems_by_itself(question):
        return None
    compared = [name for name in Question.SETTINGS if name != "key"]
    for other in question.task.questions.filter(text=question.text):
        if all(getattr(other, name) == getattr(question, name) for name in compared):
            return other
    return None


def _require_valid(question: Question) -> None:
    if problems := problems_by_itself(question):
        raise ValidationError(problems)
    others = question.task.questions.exclude(pk=question.pk)
    taken = set(others.values_list("key", flat=True))
    if question.key in taken:
        raise ValidationError({"key": "Another question has this short name."})
    question.key = question.key or _free_key(question.text, taken)


def _free_key(text: str, taken: set[str]) -> str:
    stem = slugify(text)[:50].strip("-") or "question"  # This leaves room for a number.
    keys = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
    return next(key for key in keys if key not in taken)


def _lock(question: Question) -> Question:
    """Take the task's lock, which also holds up answers, and return a fresh copy."""
    return get_object_or_404(locks.lock(question.task).questions, pk=question.pk)
