"""A small campaign made of real translations that every install has: Django's own catalogs."""

from dataclasses import replace

import django
from django.db import transaction
from django.utils import timezone

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Phase, Task, TestSet
from leaderboard.operations import importing
from leaderboard.operations.demo import catalogs
from leaderboard.organizing import phases, tasks
from leaderboard.rules import slugs
from scoring import formats
from scoring.metrics import MetricOptions

SLUG = "demo"
METRICS = ["bleu", "chrf", "rougeL"]
# These three name Django's locales.
TARGETS = {"es": "Spanish", "pt_BR": "Portuguese (Brazil)", "ca": "Catalan"}
SYSTEMS = {
    "es_AR": "Spanish (Argentina)",
    "es_CO": "Spanish (Colombia)",
    "es_MX": "Spanish (Mexico)",
    "es_VE": "Spanish (Venezuela)",
    "fr": "French",
    "it": "Italian",
    "pt": "Portuguese (Portugal)",
    "ro": "Romanian",
}
SAMPLE = "gl"

DESCRIPTION = f"""\
A demonstration on real text. The sources are the English messages of Django {django.__version__} \
that have {catalogs.MIN_WORDS} words or more, and the references are Django's translations of \
them into Spanish, Brazilian Portuguese and Catalan.

The “systems” are not machines. They are Django's catalogs for other kinds of Spanish and for \
neighbouring languages, written by its volunteer translators. Each is entered unchanged for all \
three languages, so a score says how close a catalog is to the reference, not how good it is. \
Where a catalog lacks a message, the English stays.

The **Dev** phase has the messages of Django's core. It is over, so you can choose a pair of \
systems in one of its rankings and browse their segments. The **Test** phase has the messages of \
Django's bundled apps, and is open. To enter it, sign up and submit the sample archive, which \
holds the Galician catalog. Django's catalogs are under its BSD licence.
"""


@transaction.atomic
def build() -> None:
    """Enter the demo as `deadheat import` would, unless the site has it already."""
    if slugs.task_at(SLUG):
        return
    task = Task(slug=SLUG, title="Demo: translating Django", description=DESCRIPTION)
    dev = Phase(slug="dev", title="Dev", official=False, releases_data=True)
    dev.deadline = dev.results_at = timezone.now()
    tasks.create(None, task, dev)
    test = phases.add(None, Phase(task=task, slug="test", title="Test"))

    dev_sources = catalogs.translated_into(TARGETS, catalogs.CORE)
    # The dev phase gives its references away, so none of its messages may come again.
    in_the_apps = catalogs.translated_into(TARGETS, catalogs.APPS)
    test_sources = [message for message in in_the_apps if message not in dev_sources]
    for locale in TARGETS:
        # The open phase comes first, so that the workers rank it first.
        test_set = _test_set(test, locale)
        test_set.example = catalogs.translate(test_sources, SAMPLE)
        _enter(test_set, test_sources, locale)
    for locale in TARGETS:
        _enter(_test_set(dev, locale, slug_prefix="dev-"), dev_sources, locale)


def _test_set(phase: Phase, locale: str, slug_prefix: str = "") -> TestSet:
    language, _, _ = locale.partition("_")
    return TestSet(
        phase=phase,
        slug=f"{slug_prefix}en-{language}",
        title=f"English to {TARGETS[locale]}",
        source_lang="en",
        target_lang=locale.replace("_", "-"),
    )


def _enter(test_set: TestSet, sources: list[str], reference_locale: str) -> None:
    """Store the test set, with each of the systems as a baseline."""

    def translation(locale: str) -> formats.File:
        return formats.File.from_bytes(
            f"{locale}.txt", catalogs.translate(sources, locale).encode()
        )

    source = formats.File.from_bytes("en.txt", catalogs.as_lines(sources).encode())
    text = formats.read_test_set(source, [translation(reference_locale)])
    systems = []
    for locale, language in SYSTEMS.items():
        output = replace(formats.read_outputs(translation(locale), text)[0], name=locale)
        systems.append(importing.ImportedSystem(output, f"Django's catalog for {language}"))
    metrics = MetricChoice(METRICS, MetricOptions(lang=test_set.target_lang))
    importing.load(test_set.phase.task, test_set, text, metrics, systems)
