"""The fields of a round that can still be edited once it is open."""

from dataclasses import asdict
from typing import Any

from django import forms

from leaderboard.models import Round
from leaderboard.models.rounds import Criterion
from leaderboard.organizing.rounds.metric_labels import COLON
from leaderboard.web.forms.fields import Text, from_model, text_area


class Criteria(Text):
    """A criterion on each line, with any description after a colon.

    Its value, also its initial one, is what `Round.criteria_fields` holds.
    """

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        criteria = (Criterion(**fields) for fields in value)
        return "\n".join(
            f"{one.name}: {one.description}" if one.description else one.name for one in criteria
        )

    def clean(self, value: Any) -> list[dict[str, str]]:
        lines = (" ".join(line.split()) for line in super().clean(value).splitlines())
        parted = (COLON.split(line, maxsplit=1) for line in lines if line)
        return [asdict(Criterion(*map(str.strip, parts))) for parts in parted]


def field_of_round(name: str, **options: Any) -> Any:
    """Return the form field for one of a round's own fields."""
    model_field: Any = Round._meta.get_field(name)
    return from_model(model_field, **options)


class RoundDetailsForm(forms.Form):
    """It saves nothing, and `organizing.rounds.metric_labels` checks the name and the criteria."""

    name = field_of_round("name")
    instructions = field_of_round("instructions", widget=text_area(rows=5))
    criteria = Criteria(
        required=False,
        help_text="Leave this empty for one score for quality. Or put one on each line, such as "
        "“Coherence: The sentences follow from each other.” Each becomes a metric.",
    )

    @staticmethod
    def initial_of(round_: Round) -> dict[str, Any]:
        """Return what the fields hold for a stored round."""
        return {
            "name": round_.name,
            "instructions": round_.instructions,
            "criteria": round_.criteria_fields,
        }
