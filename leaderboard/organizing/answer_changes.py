"""What becomes of the answers that teams have given when their question changes."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError

from leaderboard.models import Answer, Question
from leaderboard.models.questions import AnswerValue, answer_in_words
from leaderboard.participating import answers


@dataclass
class AnswerChanges:
    """The stored answers as a changed question would hold them."""

    rewritten: list[Answer] = field(default_factory=list)
    # Nothing of these answers fits.
    emptied: list[Answer] = field(default_factory=list)
    # Each text that fits no longer, with the number of systems that gave it.
    unfit: Counter[str] = field(default_factory=Counter)
    replaced: Counter[str] = field(default_factory=Counter)

    def save(self) -> None:
        Answer.objects.bulk_update(self.rewritten, ["value"], batch_size=500)
        Answer.objects.filter(pk__in=[answer.pk for answer in self.emptied]).delete()


def under(question: Question, replacements: Mapping[str, str]) -> AnswerChanges:
    """Read each stored answer anew under the question, which has its new values. Save nothing.

    An answer is carried over as the text that a page shows for it, so the text "7" can become a
    number, and "Llama" an option. `replacements` first puts one such text in the place of another.
    """
    changes = AnswerChanges()
    for answer in question.answers.all():
        texts = _texts(question, answer.value)
        unfit = [text for text in texts if not _fits(question, replacements.get(text, text))]
        changes.unfit.update(unfit)
        changes.replaced.update(set(texts).intersection(replacements).difference(unfit))
        kept = [replacements.get(text, text) for text in texts if text not in unfit]
        if not kept:
            changes.emptied.append(answer)
            continue
        several = question.kind == Question.AnswerType.SEVERAL
        answer.value = answers.checked(question, kept if several else kept[0])
        changes.rewritten.append(answer)
    return changes


def _texts(question: Question, value: AnswerValue) -> list[str]:
    """Return each option of a list that stays a list, and of any other answer its one text."""
    if isinstance(value, list) and question.kind == Question.AnswerType.SEVERAL:
        return value
    return [answer_in_words(value)]


def _fits(question: Question, text: str) -> bool:
    try:
        return answers.checked(question, text) is not None
    except ValidationError:
        return False
