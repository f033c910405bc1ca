"""Which column, field or language of a table holds what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from scoring.errors import InputError
from scoring.formats.common.messages import listed, shown
from scoring.formats.common.model import Selection
from scoring.formats.parsed import GivenAs

_TEXT = r"(_?(text|sentence|segment))?"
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
_CODE = re.compile(r"(?=.*\d)[!-~]{1,100}")


@dataclass(frozen=True, eq=False)
class Column:
    key: str  # as a Selection names it
    name: str  # empty where there is no header
    at: int | str  # in a row
    sample: Sequence[str] = ()
    meaning: str | None = None  # where the format tells

    @property
    def title(self) -> str:
        return shown(self.name) or f"column {self.key}"


@dataclass
class Layout:
    source: Column | None = None
    sides: list[Column] = field(default_factory=list)
    id: Column | None = None
    document: Column | None = None
    domain: Column | None = None
    # The columns among which the source and sides were taken by their order alone.
    guessed_from: list[Column] = field(default_factory=list)
    is_pair: bool = False


def meaning_of_name(name: str) -> str | None:
    name = re.sub(r"[\W_]+", "_", name.lower()).strip("_")
    return next((what for what, names in _MEANINGS.items() if re.fullmatch(names, name)), None)


def meaning(column: Column) -> str:
    """By its name, or else by its first values."""
    values = [value for value in column.sample if value]
    named = column.meaning or meaning_of_name(column.name)
    if column.name.lower() == "document" and all(re.fullmatch(r"[!-~]+", v) for v in values):
        return "document"
    if named == "id" and 2 * sum(value.count(" ") > 2 for value in values) > len(values):
        return "unknown"  # Indonesian
    if named:
        return named
    if not values:
        return "label"
    if all(_CODE.fullmatch(value) for value in values):
        is_score = any(_NUMBER.fullmatch(v) and not v.removesuffix(".0").isdigit() for v in values)
        is_distinct = len(set(values)) > 0.6 * len(values)
        return "id" if is_distinct and not is_score and column.at == 0 else "label"
    return "unknown"


def lay_out(columns: Sequence[Column], role: GivenAs, selection: Selection, label: str) -> Layout:
    by_meaning: dict[str, list[Column]] = {}
    for column in columns:
        by_meaning.setdefault(meaning(column), []).append(column)

    def having(*meanings: str) -> list[Column]:
        return [column for what in meanings for column in by_meaning.get(what, ())]

    texts = having("source", "reference", "output", "result", "text", "unknown")
    texts = sorted(texts, key=columns.index) or list(columns[-1:])
    if role is GivenAs.OUTPUT:
        best = having("output") or having("result") or having("text", "unknown")
        best = best or having("reference") or texts
        layout = Layout(sides=best[:1], guessed_from=best if len(best) > 1 else [])
    elif len(texts) == 1 and not _names_any(columns, selection):
        layout = Layout(source=texts[0]) if role.is_source else Layout(sides=texts)
    else:
        layout = Layout()
        if selection.source and role.takes_source:
            layout.source = _find(columns, selection.source, label)
        if role is not GivenAs.SOURCE:
            layout.sides = [_find(columns, key, label) for key in selection.references]
        references = having("reference") or having("result") or having("output")
        _complete(layout, role, texts, having("source") or having("text"), references)

    used = [layout.source, *layout.sides]
    ids = sorted(having("id"), key=lambda column: column.name.lower() != "id")
    layout.id = next((column for column in ids if column not in used), None)
    for what, key in (("document", selection.document), ("domain", selection.domain)):
        found = next((column for column in having(what) if column not in used), None)
        if key is not None and role is not GivenAs.OUTPUT and (role.takes_source or not key):
            found = _find(columns, key, label) if key else None
        setattr(layout, what, found)
    if layout.id in (layout.document, layout.domain):
        layout.id = None
    return layout


def _complete(
    layout: Layout,
    role: GivenAs,
    texts: list[Column],
    sources: list[Column],
    references: list[Column],
) -> None:
    """Fill in what was not chosen: by name where that tells, else the source comes first."""
    if layout.source in layout.sides:
        raise InputError(f"The source and a reference are both {layout.sides[0].title}.")
    layout.source = layout.source or next((c for c in sources if c not in layout.sides), None)
    layout.sides = layout.sides or [column for column in references if column != layout.source]
    left = [column for column in texts if column != layout.source and column not in layout.sides]
    needs_source = not layout.source and (role.is_source or not layout.sides)
    needs_sides = not layout.sides and role is not GivenAs.SOURCE
    if len(left) > 1 and (needs_source or needs_sides):
        layout.guessed_from = list(left)
        layout.is_pair = len(left) == 2 and not layout.source and not layout.sides
    # A spare column with gaps holds remarks, not the source.
    if not layout.source and left and (needs_source or (len(left) == 1 and all(left[0].sample))):
        layout.source = left.pop(0)
    if needs_sides:
        layout.sides = left[:1]
    if not role.takes_source:
        layout.source = None
    if role is GivenAs.SOURCE:
        layout.sides = []


def _names_any(columns: Sequence[Column], selection: Selection) -> bool:
    """A choice is meant for the files that have several texts, and may not fit the others."""
    keys = [selection.source, *selection.references]
    return len(columns) > 1 and any(key and _matches(columns, key) for key in keys)


def _matches(columns: Sequence[Column], key: str) -> list[Column]:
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
