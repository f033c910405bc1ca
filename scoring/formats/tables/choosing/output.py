"""Choosing the column of a table that holds a system's output."""

from dataclasses import dataclass
from itertools import chain

from scoring.formats.common.model import Selection, TestSetText, UnclearColumnsError
from scoring.formats.tables.choosing import values
from scoring.formats.tables.choosing.layout import Layout, named
from scoring.formats.tables.choosing.meanings import Meanings
from scoring.formats.tables.columns import Column, in_language

# A name with one of these words, such as pred_summary, claims the output from one like summary.
_WORDS_OF_AN_OUTPUT = r"pred(ict(ed|ion)?)?s?|gen|generated|hyp(othesis)?|sys(tem)?|mt|decoded"
# Data sets for training give this name to the reference.
_NAME_OF_A_TRAINING_TARGET = "output"


@dataclass(frozen=True)
class _Copies:
    """The columns of a table that only repeat the test set's texts."""

    of_source: list[Column]
    of_references: list[Column]
    are_references_known: bool

    def left_out_of(self, columns: list[Column]) -> list[Column]:
        return [one for one in columns if one not in (*self.of_source, *self.of_references)]


def output_layout(meanings: Meanings, selection: Selection, test_set: TestSetText | None) -> Layout:
    """Return the layout that reads one system's output."""
    if selection.output and len(meanings.columns) > 1:
        return Layout(sides=[meanings.find(selection.output)])
    unlisted = meanings.having("unknown")
    by_name = (
        meanings.having("output")
        or meanings.having("result")
        or (in_language(unlisted, selection.lang) if selection.lang else [])
    )
    others = [one for one in meanings.having("result", "text", "unknown") if one not in by_name]
    if len(by_name) + len(others) > 1:
        copies = _find_copies([*by_name, *others], test_set)
        if len(by_name) == 1:
            return _named_or_its_rival(by_name[0], copies, meanings)
        return _only_one_of(_likeliest(by_name or others, copies), meanings)
    last_resort = meanings.having("minor") or meanings.having("reference") or meanings.texts
    return _only_one_of(by_name or others or last_resort, meanings)


def _find_copies(columns: list[Column], test_set: TestSetText | None) -> _Copies:
    if not test_set:
        return _Copies([], [], are_references_known=False)
    return _Copies(
        of_source=values.copies_among(columns, test_set.sources or ()),
        of_references=values.copies_among(columns, chain.from_iterable(test_set.references)),
        are_references_known=bool(test_set.references),
    )


def _likeliest(columns: list[Column], copies: _Copies) -> list[Column]:
    """Return the columns that are no copies, and are in the language of any copied reference."""
    own = copies.left_out_of(columns)
    if not copies.of_references:
        return own or columns
    return [one for one in own if values.are_versions(one, copies.of_references[0])] or columns


def _named_or_its_rival(column: Column, copies: _Copies, meanings: Meanings) -> Layout:
    """Return the layout for a table with one column that is named as an output, among others."""
    is_sure_name = column in meanings.having("output")
    may_be_reference = not is_sure_name or column.name.lower() == _NAME_OF_A_TRAINING_TARGET
    is_reference = may_be_reference and column in copies.of_references
    others = meanings.having("result", "unknown") if is_reference else meanings.having("unknown")
    others = [one for one in copies.left_out_of(others) if one.sample != column.sample]
    claimants = [one for one in others if one.has_word(_WORDS_OF_AN_OUTPUT)]
    rivals = [one for one in others if one in claimants or values.are_versions(one, column)]
    if rivals and is_reference:
        return _only_one_of(rivals, meanings)
    # A name such as summary is an output's only where the references show that it is not theirs.
    if rivals and not is_sure_name and (claimants or not copies.are_references_known):
        return _only_one_of([*rivals, column], meanings)
    layout = _only_one_of([column], meanings)
    if rivals or (others and is_reference):
        why = f"{named(rivals)} could be it too" if rivals else "it equals the reference"
        layout.warnings.append(
            f"{meanings.label}: {named([column])} is read as the output, but {why}. "
            "To choose, use --output-column."
        )
    return layout


def _only_one_of(candidates: list[Column], meanings: Meanings) -> Layout:
    """Return the layout that reads the first candidate, with a doubt unless all are the same."""
    first, *rest = candidates
    layout = Layout(sides=[first], may_be_source=first in meanings.having("source"))
    if any(column.sample != first.sample for column in rest):
        in_file_order = sorted(candidates, key=meanings.columns.index)
        advice = "" if first.name else " If this is plain text, give it the suffix .txt."
        layout.doubt = UnclearColumnsError(
            f"{meanings.label}: the output could be in {named(in_file_order)}.",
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
