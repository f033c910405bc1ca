"""Choosing the columns of a table that hold the source and the references."""

from collections.abc import Iterator

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.formats.common.model import Selection, UnclearColumnsError
from scoring.formats.parsed import GivenAs
from scoring.formats.tables.choosing import doubts, values
from scoring.formats.tables.choosing.audio import (
    audio_column,
    audio_warnings,
    has_source_text,
    is_unwanted_text,
)
from scoring.formats.tables.choosing.layout import Layout, named
from scoring.formats.tables.choosing.meanings import Meanings
from scoring.formats.tables.columns import EACH_ITEM, Column, in_language, matches

_OPTIONS = "--source-column and --reference-column"


def parallel_layout(meanings: Meanings, role: GivenAs, selection: Selection) -> Layout:
    """Return the layout that reads a test set's or a corpus's texts."""
    audio = audio_column(meanings, role, selection)
    if audio and (selection.source_is == "audio" or not has_source_text(meanings, role)):
        layout = _beside_audio(audio, meanings, role, selection)
    elif len(meanings.texts) == 1 and not _chooses_any_text(meanings, selection):
        layout = _lone_text(meanings, role)
        layout.warnings += _lone_text_warnings(layout, meanings, role, selection)
    else:
        layout = _chosen_texts(meanings, role, selection)
        _complete_by_name(layout, meanings, selection.lang)
        _complete_by_order(layout, meanings, role)
    if audio and role.is_source and not selection.source_is and not selection.references:
        layout.warnings += audio_warnings(audio, layout, meanings)
    if not role.takes_source or is_unwanted_text(layout, role, selection):
        layout.source = None
    if layout.source and selection.source_is != "text" and values.holds_audio(layout.source):
        layout.has_audio = True
    if role is GivenAs.SOURCE:
        layout.sides = []
    elif not any(matches(meanings.columns, _list_name(key)) for key in selection.references):
        doubts.weigh_rivals(layout, meanings, is_source_chosen=bool(selection.source))
        doubts.open_lists(layout, meanings.label)
        if selection.lang:
            doubts.warn_of_other_language(layout, selection.lang, meanings.label)
    return layout


def _beside_audio(audio: Column, meanings: Meanings, role: GivenAs, selection: Selection) -> Layout:
    """Return the layout with this column for the source, and the texts for the references."""
    is_chosen = _chooses_any_text(meanings, selection)
    layout = _chosen_texts(meanings, role, selection) if is_chosen else Layout()
    layout.source, layout.has_audio = audio, True
    if meanings.has_text:
        _complete_by_name(layout, meanings, selection.lang)
        _complete_by_order(layout, meanings, role)
    return layout


def _chooses_any_text(meanings: Meanings, selection: Selection) -> bool:
    """Return whether the selection names one of these columns as the source or a reference.

    A choice is meant for the files that have several texts, and may not fit the others.
    """
    keys = filter(None, [selection.source, *selection.references])
    columns = meanings.columns
    return len(columns) > 1 and any(matches(columns, _list_name(key)) for key in keys)


def _list_name(key: str) -> str:
    return key.removesuffix(EACH_ITEM)


def _lone_text(meanings: Meanings, role: GivenAs) -> Layout:
    """Return the layout for a table with one text, beside which headlines may be a second."""
    [text] = meanings.texts
    headlines = [
        column
        for column in meanings.having("minor")
        if values.distinct_share(column) > 0.9 and values.mean_words(column) > 1.5
        if not values.has_digits_throughout(column)
    ]
    is_reference = text in meanings.having("reference", "result", "output")
    if len(headlines) != 1 or role is GivenAs.SOURCE or is_reference:
        return Layout(source=text) if role.is_source else Layout(sides=[text])
    if text in meanings.having("source"):
        layout = Layout(source=text, sides=headlines)
        layout.warnings.append(_taken_by_order(layout, meanings))
        return layout
    doubt = UnclearColumnsError(
        f"{meanings.label}: {named(headlines)} could be a label of {named([text])}, or its "
        "reference.",
        f"Choose with {_OPTIONS}.",
    )
    return Layout(source=text, sides=headlines, doubt=doubt)


def _lone_text_warnings(
    layout: Layout, meanings: Meanings, role: GivenAs, selection: Selection
) -> Iterator[str]:
    """Warn where a table's only text is read as the reference, though something says it is none."""
    if layout.source or not layout.sides:
        return
    taken = f"its only text, {named(layout.sides)}, is read as the reference"
    if selection.references and role.takes_source:
        yield f"{meanings.label} has no column “{shown(selection.references[0])}”, so {taken}."
    elif layout.sides[0] in meanings.having("source"):
        yield f"{meanings.label} seems to hold a source, but {taken}."


def _chosen_texts(meanings: Meanings, role: GivenAs, selection: Selection) -> Layout:
    layout = Layout()
    if selection.source and role.takes_source:
        layout.source = meanings.find(selection.source)
    if role is not GivenAs.SOURCE:
        for key in selection.references:
            column = meanings.find(_list_name(key))
            wants_items = key.endswith(EACH_ITEM) or doubts.has_plural_name(column)
            layout.sides += column.items if wants_items and column.items else [column]
    if layout.source in layout.sides:
        raise InputError(f"The source and a reference are both {layout.sides[0].title}.")
    return layout


def _complete_by_name(layout: Layout, meanings: Meanings, lang: str | None) -> None:
    """Fill in the source and the references that were not chosen, where names tell them."""
    if not layout.sides:
        in_lang = in_language(_unused(meanings.texts, layout), lang) if lang else []
        listed = (
            meanings.having("reference")
            or meanings.having("result")
            or (in_lang if len(in_lang) == 1 else [])
            or meanings.having("output")
        )
        layout.sides = _unused(listed, layout)
    if not layout.source:
        sources = _unused(meanings.having("source") or meanings.having("text"), layout)
        layout.source = sources[0] if sources else None


def _complete_by_order(layout: Layout, meanings: Meanings, role: GivenAs) -> None:
    """Fill in what is still missing from the unused texts, of which the source comes first."""
    unused = _unused(meanings.texts, layout) if meanings.has_text or not layout.source else []
    needs_source = not layout.source and (role.is_source or not layout.sides)
    needs_sides = not layout.sides and role is not GivenAs.SOURCE
    is_pair = len(unused) == 2 and not layout.texts
    # A name such as text does not say that the other column is its translation.
    follows_plain_text = (
        needs_sides and len(unused) == 1 and layout.source in meanings.having("text")
    )
    if len(unused) > 1 and (needs_source or needs_sides) and not is_pair:
        layout.doubt = UnclearColumnsError(
            f"{meanings.label} has text in {named(unused)}.", f"Choose with {_OPTIONS}."
        )
    # A spare column with gaps holds remarks, not the source.
    has_spare_source = len(unused) == 1 and all(unused[0].sample)
    if not layout.source and unused and (needs_source or has_spare_source):
        layout.source = unused.pop(0)
    if is_pair or needs_sides:
        layout.sides = unused[:1]
    if is_pair or follows_plain_text:
        layout.warnings.append(_taken_by_order(layout, meanings))


def _taken_by_order(layout: Layout, meanings: Meanings) -> str:
    source, reference = (named([column]) for column in layout.texts)
    return (
        f"{meanings.label}: {source} is taken as the source, and {reference} as the reference. "
        "To read it otherwise, choose the columns (--source-column, --reference-column)."
    )


def _unused(columns: list[Column], layout: Layout) -> list[Column]:
    return [column for column in columns if column not in layout.texts]
