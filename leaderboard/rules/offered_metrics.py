"""Which metrics organizers may choose on this site."""

from collections.abc import Iterable

from django.conf import settings

from scoring.errors import InputError


def is_offered(name: str) -> bool:
    """Return whether a test set may take up this metric.

    A neural metric takes a worker minutes, so the operator decides on it and on its model.
    """
    return name.lower() != "bertscore" or bool(settings.BERTSCORE_MODEL)


def require_offered(names: Iterable[str]) -> None:
    for name in names:
        if not is_offered(name):
            raise InputError(f"This site's operator has allowed no model for {name}.")
