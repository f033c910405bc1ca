"""What speaks against references that no user chose: a rival, a list, or the scored language."""

import re

from scoring.formats.common.messages import shown
from scoring.formats.common.model import UnclearColumnsError
from scoring.formats.tables.choosing import values
from scoring.formats.tables.choosing.layout import Layout, named
from scoring.formats.tables.choosing.meanings import Meanings
from scoring.formats.tables.choosing.output import WORDS_OF_AN_OUTPUT
from scoring.formats.tables.columns import EACH_ITEM, Column, in_language, words_of_name

# A list under one of these names holds several references, and not the sentences of one.
_PLURALS = ("refs", "references", "targets", "translations", "summaries")
# A list under one of these is read as several references too, with a warning.
_SINGULAR = re.compile(r"(?i)(ref|reference|target|tgt|trg|gold)(_?(text|sentence|segment))?")
# A name with one of these words, such as human_de, claims the reference from one like translation.
_WORDS_OF_A_REFERENCE = r"ref(erence)?|gold|human|truth|expected|target"


def weigh_rivals(layout: Layout, meanings: Meanings, *, is_source_chosen: bool) -> None:
    """Doubt or warn where another text could be the reference as well as one with a listed name."""
    if not layout.sides or layout.doubt or layout.sides[0] in meanings.having("unknown", "minor"):
        return
    reference, source = layout.sides[0], layout.source
    # An abstract is the reference of a paper, but the source of a shorter summary.
    is_abstract = reference.name.lower() == "abstract"
    is_sure_name = reference in meanings.having("reference") and not is_abstract
    texts = meanings.having("unknown", "result") if is_abstract else meanings.having("unknown")
    rivals = [one for one in texts if one.sample != reference.sample and one not in layout.sides]
    claimants = [one for one in rivals if one.has_word(_WORDS_OF_A_REFERENCE)]
    rivals = [one for one in rivals if not one.has_word(WORDS_OF_AN_OUTPUT)]
    # A text that was taken for the source only because it was left over is a rival too.
    if source and (is_source_chosen or is_sure_name or _looks_like_source(source, reference)):
        rivals = [one for one in rivals if one is not source]
    if is_source_chosen:
        claimants = [one for one in claimants if one is not source]
    # Data sets for training call the reference "output". Any other such name says it is none.
    if reference in meanings.having("output") and reference.name.lower() != "output":
        claimants = claimants or [one for one in rivals if one is not source]
    if claimants and not is_sure_name:
        layout.doubt = UnclearColumnsError(
            f"{meanings.label}: the reference could be in {named([reference, *claimants], 'or')}.",
            "Choose with --reference-column.",
        )
    elif rivals:
        layout.warnings.append(
            f"{meanings.label}: {named(layout.sides)} is read as the reference, but "
            f"{named(rivals, 'or')} could be one too. If so, choose the columns "
            "(--reference-column)."
        )


def _looks_like_source(column: Column, reference: Column) -> bool:
    return bool(column.language) or values.mean_words(column) > 2 * values.mean_words(reference)


def has_plural_name(column: Column) -> bool:
    return "".join(words_of_name(column.name)[-1:]) in _PLURALS


def open_lists(layout: Layout, label: str) -> None:
    """Take the items of each list as references, with a doubt unless its name says so."""
    for column in layout.sides:
        if not column.items or has_plural_name(column):
            continue
        both_readings = UnclearColumnsError(
            f"{label}: {named([column])} holds lists, each of which could be several "
            "references or the sentences of one.",
            f"Use --reference-column '{column.title}{EACH_ITEM}' for several references, or "
            f"--reference-column {column.title} to join the sentences.",
        )
        if _SINGULAR.fullmatch(column.name):
            layout.warnings.append(str(both_readings))
        else:
            layout.doubt = layout.doubt or both_readings
    layout.sides = [item for column in layout.sides for item in column.items or [column]]


def warn_of_other_language(layout: Layout, lang: str, label: str) -> None:
    """Warn where the columns' names say that the reference is not in the scored language."""
    if not layout.sides or in_language(layout.sides, lang):
        return
    # The source of a summary is in that language too.
    is_translation = layout.sides[0].has_word("translations?")
    if layout.sides[0].language or (is_translation and in_language(layout.texts, lang)):
        layout.warnings.append(
            f"{label}: {named(layout.sides)} is read as the reference, though it does not seem to "
            f"be in {shown(lang)}. To read another, choose the columns (--reference-column)."
        )
