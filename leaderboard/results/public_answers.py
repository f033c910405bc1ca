"""The answers that stand beside a test set's ranking, as far as one visitor may see them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

from leaderboard.config import reuse
from leaderboard.models import Answer, Question
from leaderboard.models.questions import AnswerValue
from leaderboard.results.labelled import Result
from leaderboard.results.visible import RankingQuery
from leaderboard.rules.access import Role


def questions(role: Role) -> list[Question]:
    return _public_questions(role.task.pk)


@reuse.shared
def _public_questions(task_id: int) -> list[Question]:
    return list(Question.objects.filter(task=task_id, public=True))


@dataclass(frozen=True)
class PublicAnswers:
    """The answers to some public questions.

    An entry whose name is hidden from the visitor has none, as they could tell whose it is.
    """

    questions: list[Question]
    by_entry: dict[str, dict[str, AnswerValue]]  # by its id in a ranking, and then by key

    @classmethod
    def of(cls, query: RankingQuery, asked: list[Question] | None = None) -> Self:
        """Return the answers to these public questions, or else to all of them."""
        asked = questions(query.role) if asked is None else asked
        if not asked:
            return cls([], {})
        entered = query.test_set.submissions.all()
        rows = Answer.objects.filter(
            question__in=asked, question__public=True, system__in=entered.values("system")
        ).order_by("question")
        by_system: dict[int, dict[str, AnswerValue]] = defaultdict(dict)
        for system_id, key, value in rows.values_list("system", "question__key", "value"):
            by_system[system_id][key] = value
        by_entry = {
            str(entry.pk): by_system[entry.system_id] if query.role.sees_name(entry.team) else {}
            for entry in query.submissions
        }
        return cls(asked, by_entry)

    def added_to(self, result: Result) -> Result:
        """Return the result with the answers in its JSON."""
        return result.with_answers(self.by_entry) if self.questions else result

    def column(self, question: Question) -> dict[str, AnswerValue]:
        """Return the answers to one question, by the id of each entry that has one."""
        by_entry = self.by_entry.items()
        return {one: given[question.key] for one, given in by_entry if question.key in given}
