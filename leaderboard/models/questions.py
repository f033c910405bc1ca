"""What organizers ask about each system, and what the teams answer."""

from django.db import models

from leaderboard.models.systems import System
from leaderboard.models.tasks import Task
from leaderboard.models.validators import validate_options

# An answer is a text, a number, yes or no, one option, or a list of options.
AnswerValue = str | int | float | bool | list[str]


class Question(models.Model):
    class AnswerType(models.TextChoices):
        TEXT = "text", "Text"
        NUMBER = "number", "A number"
        YES_NO = "yes-no", "Yes or no"
        ONE = "one", "One of a list"
        SEVERAL = "several", "Several of a list"

    # What organizers can set and change. The form, the API and the log all follow this list.
    SETTINGS = ("text", "key", "kind", "options", "required", "public")

    task = models.ForeignKey(Task, models.CASCADE, related_name="questions")
    key = models.SlugField(
        "short name",
        max_length=60,
        blank=True,
        help_text="Such as base-model. The API and the exports name the question by it. "
        "If it is left empty, it is made from the question.",
    )
    text = models.CharField(
        "question",
        max_length=200,
        help_text="Such as “Base model” or “Parameters, in billions”. It also heads a column.",
    )
    kind = models.CharField(
        "kind of answer", max_length=20, choices=AnswerType, default=AnswerType.TEXT
    )
    options = models.JSONField(default=list, blank=True, validators=[validate_options])
    required = models.BooleanField(
        default=False, help_text="Teams are asked until they answer. No upload is refused for it."
    )
    public = models.BooleanField(
        default=True, help_text="Otherwise only the team and the organizers see an answer."
    )
    position = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["task", "key"], name="question_key")]

    def __str__(self) -> str:
        return self.text

    @property
    def has_options(self) -> bool:
        return self.kind in (self.AnswerType.ONE, self.AnswerType.SEVERAL)


class Answer(models.Model):
    """What a team says about one system. A question that is not answered has no row."""

    system = models.ForeignKey(System, models.CASCADE, related_name="answers")
    question = models.ForeignKey(Question, models.CASCADE, related_name="answers")
    value = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["system", "question"], name="one_answer")]

    def __str__(self) -> str:
        return f"answer of {self.system}"


def answer_in_words(value: AnswerValue | None) -> str:
    """Return an answer as a page or a cell of a table shows it. No answer is an empty text."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case list():
            return "; ".join(value)
        case _:
            return str(value)
