"""Which column, field or language of a table holds what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from scoring.errors import InputError
from scoring.formats.common.messages import listed, shown
from scoring.formats.common.model import Selection
from scoring.formats.parsed import GivenAs

_TEXT = r"(_?(text|sentence|segment))?"
# The names by which each kind of column is known. The first that fits holds. A label is anything
# to leave aside. A result is a reference or an output, whichever the file was given as.
_MEANINGS = {
    "document": r"doc(ument)?_?(id|name)|doc",
    "domain": r"domain|genre",
    "label": r"(.*_)?lang(uage)?(_.*)?|lp|(dataset|collection|system|sys|model|team|set)(_?id)?"
    r"|prompt.*|video|screenshot|url|date|scores?(_.*)?|comments?|notes?|origlang|split",
    "id": r"(.*_)?id|(seg|segment|sent|sentence|line|tu|u|gu|uu)id|key|idx|index",
    "source": rf"(source|src|input|original|article|dialogue){_TEXT}",
    "reference": rf"(reference|ref|target|tgt|trg|gold){_TEXT}(_?[a-z]|_?\d+)?"
    r"|(refs|references|targets)_.*|(reference|gold)_(summary|translation)|highlights|abstract",
    "output": rf"(hypothesis|hyp|output|prediction|pred|mt|candidate|generated|translated){_TEXT}"
    r"|(system|model|generated|predicted|machine)_(output|summary|translation)",
    "result": r"translation|summary",
    "text": r"text|sentence|segment|content|document",
}
_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?")
# A code is one word of ASCII with a digit in it, such as 17 or doc-3.
_CODE = re.compile(r"(?=.*\d)[!-~]{1,100}")


@dataclass(frozen=True, eq=False)
class Column:
    """A column of a table, a field of JSON records, or a language of a TMX file."""

    key: str  # What a `Selection` calls it.
    name: str  # Empty where there is no header.
    at: int | str  # Its index in a row.
    sample: Sequence[str] = ()  # Its first values.
    meaning: str | None = None  # What it holds, where the format itself tells.

    @property
    def title(self) -> str:
        return shown(self.name) or f"column {self.key}"


@dataclass
class Layout:
    """The columns that are read from a table. The sides are its references or its output."""

    source: Column | None = None
    sides: list[Column] = field(default_factory=list)
    id: Column | None = None
    document: Column | None = None
    domain: Column | None = None
    # The source and the sides were taken from among these columns by their order alone.
    guessed_from: list[Column] = field(default_factory=list)
    # This says that the guess was only which of two columns is the source.
    is_pair: bool = False

    @property
    def texts(self) -> list[Column]:
        """The source, if there is one, and then the sides."""
        return [self.source, *self.sides] if self.source else list(self.sides)


def meaning_of_name(name: str) -> str | None:
    """Return what a column of this name holds, or None if the name is not known."""
    name = re.sub(r"[\W_]+", "_", name.lower()).strip("_")
    return next((what for what, names in _MEANINGS.items() if re.fullmatch(names, name)), None)


def meaning(column: Column) -> str:
    """Return what a column holds, by its name or else by its first values.

    The answer is a key of `_MEANINGS`, or "unknown" for text of which nothing more is known.
    """
    values = [value for value in column.sample if value]
    # In data sets of summaries, a column named "document" holds the text and not an id.
    if column.name.lower() == "document" and all(re.fullmatch(r"[!-~]+", one) for one in values):
        return "document"
    named = column.meaning or meaning_of_name(column.name)
    if named == "id" and _are_mostly_sentences(values):
        return "unknown"  # "id" is also the code of Indonesian.
    if named:
        return named
    if not all(_CODE.fullmatch(value) for value in values):
        return "unknown"
    return "id" if column.at == 0 and _could_be_ids(values) else "label"


def _are_mostly_sentences(values: list[str]) -> bool:
    sentences = sum(value.count(" ") > 2 for value in values)
    return sentences > len(values) / 2


def _could_be_ids(codes: list[str]) -> bool:
    numbers = [code for code in codes if _NUMBER.fullmatch(code)]
    are_scores = any(not number.removesuffix(".0").isdigit() for number in numbers)
    are_mostly_distinct = len(set(codes)) > 0.6 * len(codes)
    return are_mostly_distinct and not are_scores


class _ColumnsByMeaning:
    def __init__(self, columns: Sequence[Column]) -> None:
        self._meanings = {column: meaning(column) for column in columns}
        texts = self.having("source", "reference", "output", "result", "text", "unknown")
        # Where no column looks like text, the last one must be it.
        self.texts = sorted(texts, key=columns.index) or list(columns[-1:])

    def having(self, *meanings: str) -> list[Column]:
        """Return the columns of the first meaning, then those of the second, and so on."""
        return [
            column
            for wanted in meanings
            for column, found in self._meanings.items()
            if found == wanted
        ]


def lay_out(columns: Sequence[Column], role: GivenAs, selection: Selection, label: str) -> Layout:
    """Return the columns to read: those that were chosen, and the likeliest for the rest.

    `label` names the file in a refusal.
    """
    known = _ColumnsByMeaning(columns)
    if role is GivenAs.OUTPUT:
        layout = _output_layout(known)
        if selection.output:
            layout = Layout(sides=[_find(columns, selection.output, label)])
    elif len(known.texts) == 1 and not _chooses_any_text(columns, selection):
        layout = Layout(source=known.texts[0]) if role.is_source else Layout(sides=known.texts)
    else:
        layout = _chosen_texts(columns, role, selection, label)
        _complete_by_name(layout, known)
        _complete_by_order(layout, known, role)
        if not role.takes_source:
            layout.source = None
        if role is GivenAs.SOURCE:
            layout.sides = []

    def label_column(what: str, key: str | None) -> Column | None:
        # A chosen column is looked for only in the file of the source. The choice of no column
        # holds for the files of references too.
        if key and role.takes_source:
            return _find(columns, key, label)
        if key == "" and role is not GivenAs.OUTPUT:
            return None
        return _first_unused(known.having(what), layout.texts)

    layout.document = label_column("document", selection.document)
    layout.domain = label_column("domain", selection.domain)
    # A column named just "id" goes before one such as "speaker_id".
    ids = sorted(known.having("id"), key=lambda column: column.name.lower() != "id")
    layout.id = _first_unused(ids, layout.texts)
    if selection.id is not None:
        layout.id = _find(columns, selection.id, label) if selection.id else None
    if layout.id in (layout.document, layout.domain):
        layout.id = None
    return layout


def _output_layout(known: _ColumnsByMeaning) -> Layout:
    candidates = (
        known.having("output")
        or known.having("result")
        or known.having("text", "unknown")
        or known.having("reference")
        or known.texts
    )
    return Layout(sides=candidates[:1], guessed_from=candidates if len(candidates) > 1 else [])


def _chosen_texts(
    columns: Sequence[Column], role: GivenAs, selection: Selection, label: str
) -> Layout:
    layout = Layout()
    if selection.source and role.takes_source:
        layout.source = _find(columns, selection.source, label)
    if role is not GivenAs.SOURCE:
        layout.sides = [_find(columns, key, label) for key in selection.references]
    if layout.source in layout.sides:
        raise InputError(f"The source and a reference are both {layout.sides[0].title}.")
    return layout


def _complete_by_name(layout: Layout, known: _ColumnsByMeaning) -> None:
    """Fill in the source and the references that were not chosen, where names tell them."""
    if not layout.source:
        sources = known.having("source") or known.having("text")
        layout.source = _first_unused(sources, layout.sides)
    if not layout.sides:
        references = known.having("reference") or known.having("result") or known.having("output")
        layout.sides = [column for column in references if column != layout.source]


def _complete_by_order(layout: Layout, known: _ColumnsByMeaning, role: GivenAs) -> None:
    """Fill in what is still missing from the unused texts, of which the source comes first."""
    unused = [column for column in known.texts if column not in layout.texts]
    needs_source = not layout.source and (role.is_source or not layout.sides)
    needs_sides = not layout.sides and role is not GivenAs.SOURCE
    if len(unused) > 1 and (needs_source or needs_sides):
        layout.guessed_from = list(unused)
        layout.is_pair = len(unused) == 2 and not layout.texts
    # A spare column with gaps holds remarks, not the source.
    has_spare_source = len(unused) == 1 and all(unused[0].sample)
    if not layout.source and unused and (needs_source or has_spare_source):
        layout.source = unused.pop(0)
    if needs_sides:
        layout.sides = unused[:1]


def _first_unused(columns: Sequence[Column], used: Sequence[Column]) -> Column | None:
    return next((column for column in columns if column not in used), None)


def _chooses_any_text(columns: Sequence[Column], selection: Selection) -> bool:
    """Return whether the selection names one of these columns as the source or a reference.

    A choice is meant for the files that have several texts, and may not fit the others.
    """
    keys = [selection.source, *selection.references]
    return len(columns) > 1 and any(key and _matches(columns, key) for key in keys)


def _matches(columns: Sequence[Column], key: str) -> list[Column]:
    """Return the columns with this key, or else this name, or else a name such as de-AT for de."""
    wanted = key.strip().lower()
    return (
        [column for column in columns if column.key == key]
        or [column for column in columns if column.name.lower() == wanted]
        or [column for column in columns if column.name.lower().startswith(f"{wanted}-")]
    )


def _find(columns: Sequence[Column], key: str, label: str) -> Column:
    found = _matches(columns, key)
    if len(found) != 1:
        raise InputError(
            f"{label} has {'more than one' if found else 'no'} column, field or language "
            f"“{shown(key)}”. It has {listed([column.title for column in columns], 20)}."
        )
    return found[0]
