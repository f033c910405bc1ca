"""The public answers that a reader has chosen as further columns of a test set's ranking."""

from dataclasses import dataclass

from django.http import QueryDict

from leaderboard.models import Question
from leaderboard.models.questions import answer_in_words
from leaderboard.results import public_answers
from leaderboard.results.public_answers import PublicAnswers
from leaderboard.results.visible import RankingQuery
from leaderboard.web.presenters.elements import params_except

PARAMETER = "answers"


@dataclass(frozen=True)
class AnswerColumn:
    """It can be hashed, as it is part of the key under which a rendered table is kept."""

    heading: str
    cells: tuple[tuple[str, str], ...]  # the id and the answer of each entry that has one


@dataclass(frozen=True)
class ColumnChooser:
    questions: list[Question]
    chosen: list[Question]
    columns: tuple[AnswerColumn, ...]
    kept_params: list[tuple[str, str]]  # which the form must send again


def present(query: RankingQuery, params: QueryDict) -> ColumnChooser:
    """Return the choice. A key that names no public question is passed over."""
    questions, keys = public_answers.questions(query.role), params.getlist(PARAMETER)
    chosen = [question for question in questions if question.key in keys]
    answers = PublicAnswers.of(query, chosen)
    columns = tuple(_column(answers, question) for question in chosen)
    return ColumnChooser(questions, chosen, columns, params_except(params, [PARAMETER]))


def _column(answers: PublicAnswers, question: Question) -> AnswerColumn:
    given = answers.column(question).items()
    return AnswerColumn(question.text, tuple((one, answer_in_words(value)) for one, value in given))
