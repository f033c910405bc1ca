"""What the API's routes share: the stems of their paths, and the types of their fields."""

import re
from typing import Annotated, Any, cast

from django.core.validators import RegexValidator, validate_slug
from django.db import models
from ninja import Schema
from ninja.orm import register_field
from pydantic import AfterValidator, AwareDatetime, ConfigDict, Field

from leaderboard.models.validators import range_of, validate_language

TASK = "/tasks/{slug:task}"
TEST_SET = TASK + "/test-sets/{slug:test_set}"


def _storable(text: str) -> str:
    if any(char == "\0" or "\ud800" <= char <= "\udfff" for char in text):
        raise ValueError("it holds a NUL or half of a surrogate pair")
    return text


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def _single_spaced(text: str) -> str:
    return " ".join(text.split())


def _one_line(text: str) -> str:
    line = _single_spaced(text)
    if not line:
        raise ValueError("it is blank")
    return line


def _pattern(validator: RegexValidator) -> str:
    """Return the validator's pattern as JSON Schema writes it."""
    return cast(re.Pattern[str], validator.regex).pattern.replace(r"\Z", "$")


_Exact = Annotated[str, AfterValidator(_storable)]
Text = Annotated[_Exact, AfterValidator(_tidy)]
Line = Annotated[Text, AfterValidator(_one_line)]
OptionalLine = Annotated[Text, AfterValidator(_single_spaced)]
# The models check these two. Here their patterns only go into the schema.
Slug = Annotated[_Exact, Field(json_schema_extra={"pattern": _pattern(validate_slug)})]
Language = Annotated[_Exact, Field(json_schema_extra={"pattern": _pattern(validate_language)})]

# These are the types that a ModelSchema gives to a model's fields.
register_field("CharField", Text)
register_field("DateTimeField", AwareDatetime)


def like(model: type[models.Model], name: str, **options: Any) -> Any:
    """Return a field with the default, the length and the description of the model's field.

    Use it where a ModelSchema's type would be too wide: there, a field that may be blank may
    also be null, and a choice may be any string. `default=...` makes the field required.
    """
    field: Any = model._meta.get_field(name)
    from_model = {
        "default": field.get_default(),
        "description": field.help_text or None,
        "max_length": None if field.choices else field.max_length,
    }
    return Field(**(from_model | options))


def add_ranges(json_schema: dict[str, Any], model: type[models.Model]) -> None:
    """State the range of each whole number, which the model checks and a ModelSchema leaves out."""
    for field in model._meta.fields:
        if isinstance(field, models.IntegerField) and field.name in json_schema["properties"]:
            least, most = range_of(field)
            json_schema["properties"][field.name] |= {"minimum": least, "maximum": most}


class Change(Schema):
    """A body in which a misspelt field is refused, and not ignored."""

    model_config = ConfigDict(extra="forbid")

    def given(self) -> dict[str, Any]:
        """Return the fields that the request holds, without the defaults of the others."""
        return self.model_dump(exclude_unset=True)
