"""The organizers' page of questions, with what every system has answered."""

from dataclasses import dataclass

from django.core.paginator import Page
from django.db.models import Count
from django.http import QueryDict

from leaderboard.models import Question, System
from leaderboard.models.questions import answer_in_words
from leaderboard.participating import answers
from leaderboard.rules.access import Role
from leaderboard.web.presenters import long_lists
from leaderboard.web.presenters.elements import Link, Switch, with_params

_SYSTEMS_A_PAGE = 100


@dataclass(frozen=True)
class AnswerCell:
    text: str
    is_missing: bool


@dataclass(frozen=True)
class AnswersRow:
    system: System
    cells: list[AnswerCell]


@dataclass(frozen=True)
class QuestionsPage:
    questions: list[Question]  # each with its `answer_count`
    switch: Switch | None
    rows: "Page[AnswersRow]"


def present(role: Role, params: QueryDict) -> QuestionsPage:
    counted = role.task.questions.annotate(answer_count=Count("answers"))
    questions: list[Question] = list(counted.order_by("position", "pk"))
    given, owing = answers.by_system(role.systems), answers.owing(role.systems)
    everyone = list(role.systems.defer("description").order_by("team", "pk"))
    missing = {
        system: answers.missing(questions, given.get(system.pk, {})) if system.pk in owing else []
        for system in everyone
    }
    lacking = [system for system in everyone if missing[system]]
    only_lacking = "lacking" in params
    shown = lacking if only_lacking else everyone

    def row(system: System) -> AnswersRow:
        own = given.get(system.pk, {})
        cells = [
            AnswerCell(answer_in_words(own.get(question.key)), question in missing[system])
            for question in questions
        ]
        return AnswersRow(system, cells)

    all_url, lacking_url = (with_params(params, lacking=flag, page=None) for flag in (None, "1"))
    links = [
        Link(f"All systems ({len(everyone):,})", all_url, not only_lacking),
        Link(f"Lacking a required answer ({len(lacking):,})", lacking_url, only_lacking),
    ]
    return QuestionsPage(
        questions=questions,
        switch=Switch("Systems", links) if any(one.required for one in questions) else None,
        rows=long_lists.page_of(
            range(len(shown)), _SYSTEMS_A_PAGE, params, lambda page: [row(shown[n]) for n in page]
        ),
    )
