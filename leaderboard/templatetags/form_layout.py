"""Filters for the templates that lay a form out."""

from django import template
from django.forms import BoundField
from django.forms.utils import ErrorList

from leaderboard.web.forms.rendering import Section

register = template.Library()


@register.filter
def is_marked_optional(field: BoundField) -> bool:
    """Return whether the label says "optional". A drop-down list shows that by its choices.

    A field with `data-asked` may stay empty for now, but is asked for later.
    """
    if field.field.widget.attrs.get("data-asked"):
        return False
    return not field.field.required and field.widget_type != "select"


@register.filter
def is_unfolded(section: Section, form_errors: ErrorList) -> bool:
    """Return whether a folded section opens, which it does if an error may be about its fields."""
    return section.has_errors or bool(form_errors)


@register.filter
def is_quiet_button(tags: list[str] | None) -> bool:
    """Return whether one of django-allauth's buttons, by its tags, is not the page's main one."""
    return any(tag in ("secondary", "danger") for tag in tags or ())
