"""A task made of real translations that every install has: Django's own message catalogs."""

import gettext
from dataclasses import replace
from pathlib import Path

import django

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Task, TestSet
from leaderboard.operations import importing
from scoring import formats
from scoring.metrics import MetricOptions

SLUG = "demo"
REFERENCE = "es"
SYSTEMS = {
    "es_AR": "Spanish (Argentina)",
    "es_CO": "Spanish (Colombia)",
    "es_MX": "Spanish (Mexico)",
    "es_VE": "Spanish (Venezuela)",
    "ca": "Catalan",
    "gl": "Galician",
    "it": "Italian",
    "pt_BR": "Portuguese (Brazil)",
}
EXAMPLE = "pt"
MIN_WORDS = 4

DESCRIPTION = f"""\
A demonstration on real text. The sources are the English messages of Django {django.__version__} \
that have {MIN_WORDS} words or more, and the reference is Django's Spanish translation of them.

The “systems” are not machines. They are Django's catalogs for other kinds of Spanish and for \
neighbouring languages, written by its volunteer translators, so a score says how close a catalog \
is to the Spanish one, not how good it is. Where a catalog lacks a message, the English stays.

To try it, sign up, open the test set and submit the sample output, which is the catalog for \
European Portuguese. Django's catalogs are under its BSD licence.
"""


def build() -> None:
    """Enter the demo as `deadheat import` would, unless the site has it already."""
    if Task.objects.filter(slug=SLUG).exists():
        return
    reference = _catalog(REFERENCE)
    sources = [message for message in reference if len(message.split()) >= MIN_WORDS]

    def translate(locale: str) -> str:
        catalog = _catalog(locale)
        return _lines([catalog.get(message, message) for message in sources])

    def system(locale: str, language: str) -> importing.ImportedSystem:
        file = formats.File.from_bytes(f"{locale}.txt", translate(locale).encode())
        output = replace(formats.read_outputs(file, text)[0], name=locale)
        return importing.ImportedSystem(output, f"Django's catalog for {language}")

    text = formats.read_test_set(
        formats.File.from_bytes("en.txt", _lines(sources).encode()),
        [formats.File.from_bytes("es.txt", translate(REFERENCE).encode())],
    )
    importing.load(
        Task(slug=SLUG, title="Demo: translating Django", description=DESCRIPTION),
        TestSet(
            slug="en-es",
            title="English to Spanish",
            source_lang="en",
            target_lang="es",
            example=translate(EXAMPLE),
        ),
        text,
        MetricChoice(["bleu", "chrf", "rouge1", "rouge2", "rougeL"], MetricOptions(lang="es")),
        [system(locale, language) for locale, language in SYSTEMS.items()],
    )


def _catalog(locale: str) -> dict[str, str]:
    """Return Django's translations into one locale, by their English text."""
    messages: dict[str, str] = {}
    root = Path(django.__file__).parent
    for pattern in ("conf", "contrib/*"):
        for path in sorted(root.glob(f"{pattern}/locale/{locale}/LC_MESSAGES/*.mo")):
            with path.open("rb") as stream:
                # gettext has no public way to list a catalog.
                entries = vars(gettext.GNUTranslations(stream))["_catalog"]
            for english, translation in entries.items():
                # Plural forms have tuples as keys, and U+0004 sets a context off.
                if isinstance(english, str) and "\x04" not in english:
                    messages[english] = translation
    return messages


def _lines(messages: list[str]) -> str:
    return "".join(" ".join(message.split()) + "\n" for message in messages)
