"""The two ways in which a rater's answers arrive: a screen's plain form, and the script's JSON."""

from collections.abc import Sequence

from django import forms
from django.http import QueryDict
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from leaderboard.models import Item
from leaderboard.rating.answer_checks import HIGHEST_SCORE
from leaderboard.rating.answering import ItemAnswer
from scoring.errors import InputError
from scoring.marked_errors import MarkedError

_NO_SCORE = "Type a whole number from 0 to 100."
# This is the highest whole number that a browser's script holds exactly.
_HIGHEST_REVISION = 2**53 - 1


class ScreenForm(forms.Form):
    """A score for each item and criterion. A blank one is no error, so that the others are kept."""

    def __init__(self, data: QueryDict | None, items: Sequence[Item], criteria: int) -> None:
        super().__init__(data, auto_id="%s")
        self.items = items
        self.criteria = criteria
        for item in items:
            stored = item.scores or [None] * criteria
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
        """Return those that have no mistake.

        A blank clears no score, as that may have come from another tab since the form was shown.
        """
        return [
            ItemAnswer(item.place, [self._typed_or_stored(field) for field in self.fields_of(item)])
            for item in self.items
            if not any(field.errors for field in self.fields_of(item))
        ]

    def require_all(self) -> None:
        """Add an error for each score that is blank."""
        for name in self.fields:
            if name not in self.errors and self.cleaned_data[name] is None:
                self.add_error(name, f"It has no score yet. {_NO_SCORE}")

    def _typed_or_stored(self, field: forms.BoundField) -> int | None:
        typed = self.cleaned_data[field.name]
        score: int | None = field.initial if typed is None else typed
        return score

    def _names(self, item: Item) -> list[str]:
        return [f"score-{item.place}-{number}" for number in range(1, self.criteria + 1)]


class _SentAnswer(BaseModel):
    """The shape of the script's JSON. `rating.answering` checks the values."""

    model_config = ConfigDict(strict=True, extra="forbid")

    place: int
    scores: list[int | None]
    errors: list[MarkedError] | None = None
    revision: int = Field(ge=0, le=_HIGHEST_REVISION)


def read_answer(body: bytes) -> ItemAnswer:
    """Return the one answer that the script has sent."""
    try:
        sent = _SentAnswer.model_validate_json(body)
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "body"
        raise InputError(f"The answer could not be read ({where}: {fault['msg']}).") from None
    return ItemAnswer(sent.place, sent.scores, sent.errors, sent.revision)
