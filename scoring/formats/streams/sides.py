"""An archive that holds the sides of a parallel text, as OPUS and WMT publish them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from scoring.formats.common.languages import is_language, same_language
from scoring.formats.common.limits import Limits
from scoring.formats.common.messages import listed, shown, what_was_read
from scoring.formats.common.model import Selection, SourceMeta, UnclearColumnsError
from scoring.formats.common.names import stem, without_packing
from scoring.formats.streams import archives
from scoring.formats.streams.files import File, base_name

# OPUS puts files with these suffixes beside the sides, to say where each line is from.
_COMPANION_SUFFIXES = ("ids", "xml", "scores")
_SOURCE_WORD = re.compile(r"(?i)(?<![a-z])(src|sources?)(?![a-z])")
_REFERENCE_WORD = re.compile(r"(?i)(?<![a-z])(ref[a-e]?|references?|tgt|trg|targets?)(?![a-z])")
_MOST_NAMED = 12
_HOW_TO_CHOOSE = "Choose with --source-column and --reference-column, by name or by language."


@dataclass(frozen=True)
class ArchivedSide:
    """A file in an archive that may be a side, and its path in there."""

    path: str
    file: File

    @property
    def tag(self) -> str:
        return _tag_of(self.path)


@dataclass(frozen=True)
class ChosenSides:
    """The sides of an archive that are read. A `warning` says that a name was all to go by."""

    source: ArchivedSide | None
    references: list[ArchivedSide]
    warning: str = ""

    def described(self) -> list[str]:
        phrases = [f"source: “{shown(self.source.path)}”"] if self.source else []
        return [*phrases, *(f"reference: “{shown(side.path)}”" for side in self.references)]


@dataclass(frozen=True)
class SideFiles:
    """The files of a test set or a corpus, with the sides of each archive in its place."""

    files: list[File]
    has_source: bool  # Whether the first file is the source.
    selection: Selection  # What is left of the selection for these files.
    readings: list[str]  # A sentence on what was taken from each archive.
    warnings: list[str]
    languages: SourceMeta  # Those that the sides are named after.


def side_files(
    files: Sequence[File], selection: Selection, limits: Limits, *, has_source: bool, streamed: bool
) -> SideFiles:
    """Return the files to read. With `has_source`, the first of `files` was given as the source.

    The first archive gives its source. It gives its references too, unless it is the source and
    other files replace them. A later archive gives only references.
    """
    found: list[File] = []
    choices: dict[str, list[str]] = {}
    warnings: list[str] = []
    languages = SourceMeta()
    left, starts_with_source = selection, has_source
    for at, file in enumerate(files):
        sides = sides_in(file, limits, streamed=streamed)
        if len(sides) < 2:
            # The position of an archive's only file spares its readers the search for it.
            found.append(replace(file, entry=sides[0].file.entry) if sides else file)
            continue
        label = shown(file.name, 300)
        if at > 0:
            taken = _only_references(sides, selection, label, files[0])
        elif has_source and len(files) > 1:
            taken = _beside_references(sides, selection, label, files[1])
        else:
            taken = direction(sides, selection, label, needs_source=has_source)
        if taken.source:
            found.append(taken.source.file)
            left, starts_with_source = replace(left, source=None), True
        if taken.references:
            found += [side.file for side in taken.references if side.file not in found]
            left = replace(left, references=())
        choices[label] = list(dict.fromkeys([*choices.get(label, []), *taken.described()]))
        warnings += filter(None, [taken.warning])
        if taken.source and is_language(taken.source.tag):
            languages["source_lang"] = taken.source.tag
        if taken.references and is_language(taken.references[0].tag):
            languages["target_lang"] = taken.references[0].tag
    readings = [what_was_read(label, phrases) for label, phrases in choices.items()]
    return SideFiles(found, starts_with_source, left, readings, warnings, languages)


def sides_in(file: File, limits: Limits, *, streamed: bool) -> list[ArchivedSide]:
    """Return the files of an archive that may be sides. Any other file has none."""
    entries = archives.without_documentation(archives.files_in(file, limits, streamed=streamed))
    parts = [without_packing(entry.path).rpartition(".") for entry in entries]
    namesakes = Counter(name for name, _, suffix in parts if suffix not in _COMPANION_SUFFIXES)
    return [
        ArchivedSide(entry.path, archives.member(file, entry))
        for entry, (name, _, suffix) in zip(entries, parts, strict=True)
        if suffix not in _COMPANION_SUFFIXES or not name or namesakes[name] < 2
    ]


def direction(
    sides: Sequence[ArchivedSide], selection: Selection, label: str, *, needs_source: bool = True
) -> ChosenSides:
    """Return the source and the references that the selection chooses, or else that names show."""
    source = _chosen(selection.source, sides, label) if selection.source else None
    references = [_chosen(wanted, sides, label) for wanted in selection.references]
    if source in references:
        raise UnclearColumnsError(
            f"{label}: one file cannot be both the source and a reference.", _HOW_TO_CHOOSE
        )
    if selection.lang and not references:
        in_lang = [side for side in _called(selection.lang, sides) if side != source]
        references = in_lang if len(in_lang) == 1 else []
    others = [side for side in sides if side != source and side not in references]
    if len(sides) == len(others) == 2:
        return _by_names(sides, label)
    if len(sides) == 2 and others:
        [other] = others
        if source:
            references = [other]
        elif needs_source or _could_be_source(other, references[0]):
            source = other
    is_complete = bool(source if needs_source else references)
    if not is_complete:
        raise UnclearColumnsError(
            f"{label} holds {len(sides)} files that could be sides: {_names(sides)}.",
            _HOW_TO_CHOOSE,
        )
    return ChosenSides(source, references)


def _only_references(
    sides: Sequence[ArchivedSide], selection: Selection, label: str, first_file: File
) -> ChosenSides:
    """Return the references of an archive that follows another file.

    The choice of a source may be meant for that file. Its language, too, tells the direction.
    """
    hints = [selection.source]
    if not selection.references and not selection.lang:
        hints.append(_tag_of(first_file.name))
    source = next((hint for hint in hints if hint and len(_called(hint, sides)) == 1), None)
    chosen = direction(sides, replace(selection, source=source), label, needs_source=False)
    return replace(chosen, source=None)


def _beside_references(
    sides: Sequence[ArchivedSide], selection: Selection, label: str, reference_file: File
) -> ChosenSides:
    """Return the source of an archive, with only those references that were chosen from it."""
    if selection.references and all(_called(wanted, sides) for wanted in selection.references):
        return direction(sides, selection, label)
    lang = selection.lang or _tag_of(reference_file.name)
    chosen = direction(sides, replace(selection, references=(), lang=lang), label)
    return replace(chosen, references=[])


def _could_be_source(side: ArchivedSide, reference: ArchivedSide) -> bool:
    is_in_other_language = is_language(side.tag) and side.tag != reference.tag
    return is_in_other_language or bool(_SOURCE_WORD.search(side.path))


def _by_names(sides: Sequence[ArchivedSide], label: str) -> ChosenSides:
    """Return the direction of two sides whose names show only one."""
    orders = [(sides[0], sides[1]), (sides[1], sides[0])]
    by_role = [
        (source, reference)
        for source, reference in orders
        if _SOURCE_WORD.search(source.path) and _REFERENCE_WORD.search(reference.path)
    ]
    if len(by_role) == 1:
        source, reference = by_role[0]
        return ChosenSides(source, [reference])
    # The names of the sides go before the archive's, which anyone may have changed.
    for name in (f"{sides[0].path} {sides[1].path}", base_name(label)):
        by_pair = [(one, other) for one, other in orders if _has_pair(name, one.tag, other.tag)]
        if len(by_pair) == 1:
            source, reference = by_pair[0]
            warning = (
                f"{label}: {shown(source.tag)} is taken as the source, by the order in the name, "
                "though OPUS orders a pair by the alphabet. For the other direction, choose the "
                f"source (--source-column {shown(reference.tag)})."
            )
            return ChosenSides(source, [reference], warning)
    raise UnclearColumnsError(
        f"{label} holds {_names(sides)}, and their names do not say which is the source.",
        "Choose it with --source-column, by name or by language.",
    )


def _has_pair(name: str, source: str, target: str) -> bool:
    """Return whether a name has the two tags in this order, as in de-en, de_en, de2en or deen."""
    pair = f"{re.escape(source)}([-_2]|-to-)?{re.escape(target)}"
    return source != target and bool(re.search(f"(?i)(?<![a-z]){pair}(?![a-z])", name))


def _tag_of(path: str) -> str:
    """Return the language in a name such as a.de.txt, a_de or deu_Latn.dev, or its last part."""
    parts = stem(without_packing(base_name(path))).split(".")
    last_word = re.split(r"[-_]", parts[-1])[-1]
    return next(filter(is_language, (parts[-1], last_word, parts[0])), parts[-1])


def _called(wanted: str, sides: Sequence[ArchivedSide]) -> list[ArchivedSide]:
    """Return the sides that fit a path, a name or a language, in the most exact way that any do."""
    return (
        [side for side in sides if side.path == wanted]
        or [side for side in sides if base_name(side.path) == wanted]
        or [side for side in sides if side.tag.lower() == wanted.lower()]
        or [side for side in sides if is_language(side.tag) and same_language(side.tag, wanted)]
    )


def _chosen(wanted: str, sides: Sequence[ArchivedSide], label: str) -> ArchivedSide:
    fitting = _called(wanted, sides)
    if len(fitting) == 1:
        return fitting[0]
    doubt = f"could be {_names(fitting)}" if fitting else f"is none of its files: {_names(sides)}"
    raise UnclearColumnsError(f"{label}: “{shown(wanted)}” {doubt}.", _HOW_TO_CHOOSE)


def _names(sides: Sequence[ArchivedSide]) -> str:
    return listed([side.path for side in sides], _MOST_NAMED)
