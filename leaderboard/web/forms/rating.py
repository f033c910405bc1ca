"""The two ways in which a rater's answers arrive: a screen's plain form, and the script's JSON."""

from collections.abc import Sequence

from django import forms
from django.http import QueryDict
from django.utils import timezone
from pydantic import BaseModel, ConfigDict, ValidationError

from leaderboard.models import Item
from leaderboard.rating.answer_checks import HIGHEST_REVISION, HIGHEST_SCORE
from leaderboard.rating.answering import ItemAnswer
from scoring.errors import InputError

_NO_SCORE = "Type a whole number from 0 to 100."


class ScreenForm(forms.Form):
    """A score for each item and criterion. A blank one is no error, so that the others are kept."""

    def __init__(self, data: QueryDict | None, items: Sequence[Item], criteria: int) -> None:
        super().__init__(data, auto_id="%s")
        self.items = items
        self.criteria = criteria
        for item in items:
            stored = ItemAnswer.stored_in(item, criteria).scores
            for name, score in zip(self._names(item), stored, strict=True):
                self.fields[name] = forms.IntegerField(
                    initial=score,
                    required=False,
                    min_value=0,
                    max_value=HIGHEST_SCORE,
                    error_messages=dict.fromkeys(("invalid", "min_value", "max_value"), _NO_SCORE),
                )

    def fields_of(self, item: Item) -> list[forms.BoundField]:
        return [self[name] for name in self._names(item)]

    def answers(self) -> list[ItemAnswer]:
        """Return the answers that the form changes, among those that have no mistake.

        Their revision is the time in milliseconds, as the script's is. So an answer that still
        waits in some browser cannot overwrite them.
        """
        now = int(timezone.now().timestamp() * 1000)
        answers = []
        for item in self.items:
            fields = self.fields_of(item)
            if any(field.errors for field in fields):
                continue
            scores = [self.cleaned_data[field.name] for field in fields]
            if scores != [field.initial for field in fields]:
                revision = min(max(now, item.revision + 1), HIGHEST_REVISION)
                answers.append(ItemAnswer(item.place, scores, revision=revision))
        return answers

    def require_all(self) -> None:
        """Add an error for each score that is blank."""
        for name in self.fields:
            if name not in self.errors and self.cleaned_data[name] is None:
                self.add_error(name, f"It has no score yet. {_NO_SCORE}")

    def _names(self, item: Item) -> list[str]:
        return [f"score-{item.place}-{number}" for number in range(1, self.criteria + 1)]


class _SentAnswer(BaseModel):
    """The shape of the script's JSON. `rating.answering` checks the values."""

    model_config = ConfigDict(strict=True, extra="forbid")

    place: int
    scores: list[int | None]
    errors: list[tuple[int | None, int | None, str]] | None = None
    revision: int


def read_answer(body: bytes) -> ItemAnswer:
    """Return the one answer that the script has sent."""
    try:
        sent = _SentAnswer.model_validate_json(body)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "body"
        raise InputError(f"The answer could not be read ({where}: {fault['msg']}).") from None
    return ItemAnswer(sent.place, sent.scores, sent.errors, sent.revision)
