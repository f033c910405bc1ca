"""Reading the message catalogs that come with Django."""

import gettext
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import django

MIN_WORDS = 4
# These are the folders of Django that hold catalogs.
CORE, APPS = "conf", "contrib/*"


def translated_into(locales: Iterable[str], folder: str) -> list[str]:
    """Return the folder's English messages that are long enough, and that all the locales have."""
    first, *others = (_catalog(locale, folder) for locale in locales)
    return [
        message
        for message in first
        if len(message.split()) >= MIN_WORDS and all(message in other for other in others)
    ]


def translate(messages: list[str], locale: str) -> str:
    """Return a line for each message, in English where the locale lacks it."""
    catalog = _catalog(locale, CORE) | _catalog(locale, APPS)
    return as_lines([catalog.get(message, message) for message in messages])


def as_lines(messages: list[str]) -> str:
    return "".join(" ".join(message.split()) + "\n" for message in messages)


@cache
def _catalog(locale: str, folder: str) -> dict[str, str]:
    """Return Django's translations into one locale, by their English text."""
    messages: dict[str, str] = {}
    root = Path(django.__file__).parent
    for path in sorted(root.glob(f"{folder}/locale/{locale}/LC_MESSAGES/*.mo")):
        with path.open("rb") as stream:
            # gettext has no public way to list a catalog.
            entries = vars(gettext.GNUTranslations(stream))["_catalog"]
        for english, translation in entries.items():
            # Plural forms have tuples as keys, and U+0004 sets a context off.
            if isinstance(english, str) and "\x04" not in english:
                messages[english] = translation
    return messages
