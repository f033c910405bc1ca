"""How forms are laid out, and how a refusal gets onto one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from django import forms
from django.core.exceptions import ValidationError
from django.forms.renderers import TemplatesSetting

from leaderboard.accounts.ratelimit import TooOftenError
from leaderboard.rules import unclear_columns
from scoring.errors import InputError


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


@dataclass(frozen=True)
class Section:
    """Fields under one heading. A folded section stays closed unless it has an error."""

    title: str
    fields: list[forms.BoundField]
    folded: bool = False
    # A folded section can end in these. Each can be folded, and starts so if it says so.
    groups: Sequence["Section"] = ()

    @property
    def has_errors(self) -> bool:
        return any(field.errors for one in (self, *self.groups) for field in one.fields)


def section(form: forms.BaseForm, title: str, names: str, *, folded: bool = False) -> Section:
    """Return a section of the named fields, less those that this form has dropped."""
    return Section(title, [form[name] for name in names.split() if name in form.fields], folded)


@contextmanager
def refusals(form: forms.BaseForm, field: str | None = None) -> Iterator[None]:
    """Show a refusal on the form, which keeps what was typed, and go on after the block."""
    try:
        yield
    except (InputError, TooOftenError) as error:
        form.add_error(field, unclear_columns.without_options(error))
    except ValidationError as error:
        for name, messages in error.message_dict.items():
            form.add_error(name if name in form.fields else None, ValidationError(messages))
