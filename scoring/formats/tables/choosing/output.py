"""Choosing the column of a table that holds a system's output."""

import re
from itertools import chain

from scoring.formats.checks.gravity import GraveWarning
from scoring.formats.common.model import Selection, TestSetText, UnclearColumnsError
from scoring.formats.tables.choosing import values
from scoring.formats.tables.choosing.layout import Layout, named
from scoring.formats.tables.choosing.meanings import Meanings
from scoring.formats.tables.columns import Column, in_language

# A name with one of these words, such as pred_summary, claims the output from one like summary.
WORDS_OF_AN_OUTPUT = r"pred(ict(ed|ion)?)?s?|gen|generated|hyp(othesis)?|sys(tem)?|mt|decoded"
# Data sets for training give this name to the reference.
_NAME_OF_A_TRAINING_TARGET = "output"
# In the logs of lm-evaluation-harness, the other texts are prompts and copies of this one.
_OUTPUT_OF_LM_EVAL = "filtered_resps"


def output_layout(meanings: Meanings, selection: Selection, test_set: TestSetText | None) -> Layout:
    """Return the layout that reads one system's output."""
    if selection.output and len(meanings.columns) > 1:
        return Layout(sides=[meanings.find(selection.output)])
    by_name = (
        [column for column in meanings.having("output") if not column.items]
        or meanings.having("result")
        or meanings.having("output")
        or (in_language(meanings.having("unknown"), selection.lang) if selection.lang else [])
    )
    others = [one for one in meanings.having("result", "text", "unknown") if one not in by_name]
    texts = [*by_name, *others]
    test_set = test_set or TestSetText(None, [])
    if not texts:
        return _without_a_likely_column(meanings)
    if len(texts) == 1:
        return _only_one_of(texts, meanings)
    references = values.copies_among(texts, chain.from_iterable(test_set.references))
    copies = [*references, *values.copies_among(texts, test_set.sources or ())]
    if len(by_name) != 1:
        candidates = by_name or others
        own = [one for one in candidates if one not in copies]
        return _only_one_of(own or candidates, meanings)
    [column] = by_name
    rivals = [one for one in others if one not in copies and one.sample != column.sample]
    is_reference = column in references if test_set.references else None
    return _named_or_its_rival(column, rivals, is_reference, meanings, selection.lang)


def _without_a_likely_column(meanings: Meanings) -> Layout:
    """Return the layout for a table whose texts are all short, or are named as a test set's."""
    layout = _only_one_of(
        meanings.having("minor") or meanings.having("reference") or meanings.texts, meanings
    )
    is_named_reference = layout.sides[0] in meanings.having("reference")
    if layout.may_be_source or (is_named_reference and len(meanings.columns) > 1):
        layout.warnings.append(
            f"{meanings.label}: {named(layout.sides)} is read as the output, in spite of its name."
        )
    return layout


def _named_or_its_rival(
    column: Column,
    others: list[Column],
    is_reference: bool | None,
    meanings: Meanings,
    lang: str | None,
) -> Layout:
    """Return the layout for a table with one column that is named as an output, among others.

    `is_reference` says whether that column copies a reference, and is None if that is unknown.
    """
    is_sure_name = column in meanings.having("output")
    if is_sure_name and column.name.lower() != _NAME_OF_A_TRAINING_TARGET:
        is_reference = False
    rivals = [one for one in others if is_reference or one in meanings.having("unknown")]
    # A column that is named after another language holds the source, most likely.
    in_lang = in_language(rivals, lang) if lang else []
    in_other_languages = [one for one in rivals if one.language and one not in in_lang]
    rivals = [one for one in rivals if one not in in_other_languages]
    claimants = [one for one in rivals if one.has_word(WORDS_OF_AN_OUTPUT)]
    if is_reference and claimants:
        return _only_one_of(claimants, meanings)
    # A name such as summary is an output's only where the references show that it is not theirs.
    is_claimed = any(one.has_word(re.escape(column.name.lower())) for one in claimants)
    is_unproven = not is_sure_name and (is_reference is None or is_claimed)
    if rivals and (is_reference or is_unproven):
        return _only_one_of([column, *rivals], meanings)
    layout = _only_one_of([column], meanings)
    rivals = rivals or (in_other_languages if is_reference else [])
    if rivals and column.field_name != _OUTPUT_OF_LM_EVAL:
        warning = (
            f"{meanings.label}: {named([column])} is read as the output, but "
            f"{named(rivals, 'or')} could be it too. If so, choose the column (--output-column)."
        )
        layout.warnings.append(GraveWarning(warning))
    return layout


def _only_one_of(candidates: list[Column], meanings: Meanings) -> Layout:
    """Return the layout that reads the first candidate, with a doubt unless all are the same."""
    first, *rest = candidates
    layout = Layout(sides=[first], may_be_source=first in meanings.having("source"))
    if any(column.sample != first.sample for column in rest):
        in_file_order = sorted(candidates, key=meanings.columns.index)
        advice = "" if first.name else " If this is plain text, give it the suffix .txt."
        layout.doubt = UnclearColumnsError(
            f"{meanings.label}: the output could be in {named(in_file_order, 'or')}.",
            f"Choose one with --output-column.{advice}",
        )
    elif first.items:
        layout.doubt = UnclearColumnsError(
            f"{meanings.label}: {named([first])} holds lists, each of which could be several "
            "outputs or the sentences of one.",
            f"Use --output-column {first.items[0].title} for the first item, or --output-column "
            f"{first.title} to join the sentences.",
        )
    return layout
