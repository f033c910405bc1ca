"""What organizers ask about each system, and what the teams answer."""

from django.db import models

from leaderboard.models.systems import System
from leaderboard.models.tasks import Task


class Question(models.Model):
    class AnswerType(models.TextChoices):
        TEXT = "text", "Text"
        NUMBER = "number", "A number"
        YES_NO = "yes-no", "Yes or no"
        ONE = "one", "One of a list"
        SEVERAL = "several", "Several of a list"

    task = models.ForeignKey(Task, models.CASCADE, related_name="questions")
    key = models.SlugField(max_length=60)
    text = models.CharField(max_length=200)
    kind = models.CharField(max_length=20, choices=AnswerType, default=AnswerType.TEXT)
    options = models.JSONField(default=list, blank=True)
    required = models.BooleanField(default=False)
    public = models.BooleanField(default=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["task", "key"], name="question_key")]

    def __str__(self) -> str:
        return self.text


class Answer(models.Model):
    system = models.ForeignKey(System, models.CASCADE, related_name="answers")
    question = models.ForeignKey(Question, models.CASCADE, related_name="answers")
    value = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["system", "question"], name="one_answer")]

    def __str__(self) -> str:
        return f"answer of {self.system}"
